/* What both assemblers do alike: read a file line by line, as often as it takes for labels to be known,
 * and report the first error as file:line:column. */
#pragma once

#include "base/map.h"
#include "source/lexer.h"

#define CODE_SIZE_LIMIT (16 * MIB) /* of plain bytecode, assembled or read */

typedef struct {
    Word name;
    int scope;
    int64_t value;
} Label;

typedef struct {
    const char *path;
    Bytes text;
    Error *error;
    bool final; /* the last pass, in which every label must be known */
    int line_number;
    Lexer lexer; /* at the present line */
    ARRAY(Label) labels;
    Map label_index;
    size_t name_count;
} Assembly;

/* Calls `statement` for each line that is not blank, and checks that it took the whole line. */
bool assembly_pass(Assembly *assembly, bool final, bool (*statement)(void *data), void *data);

/* If the line goes on with `name:`, takes that and defines the label. Each scope has its own labels. */
bool assembly_take_labels(Assembly *assembly, int scope, int64_t value);

/* NULL if there is none yet. */
const Label *assembly_find_label(const Assembly *assembly, int scope, const Word *name);

/* Takes the name of a label. Before the last pass, one that is not yet known gives `guess`. */
bool assembly_label(Assembly *assembly, int scope, int64_t guess, int64_t *value);

/* Takes the rest of a `.byte` line. */
bool assembly_bytes(Lexer *lexer, Buffer *out);
/* Fails if the source defines too many. */
bool assembly_count_name(Assembly *assembly);

void assembly_free(Assembly *assembly);
