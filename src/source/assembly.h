/* What both assemblers do alike: read a source line by line, as often as it takes for labels to be known,
 * keep its labels and constants, and report errors as file:line:column. */
#pragma once

#include "program/source_map.h"
#include "source/amount.h"

#define CODE_SIZE_LIMIT (16 * MIB) /* of plain bytecode, assembled or read */

typedef struct {
    Word name;
    int scope;
    int64_t value;
} Label;

typedef struct {
    Word name;
    int64_t value;
    bool is_bits;     /* as in an Amount */
    size_t statement; /* the one that defines it */
} Constant;

typedef struct {
    int line;
    Error error;
} Mistake;

struct Assembly {
    Source source;
    Error *error;
    const Symbols *defined, *known; /* the source's own names come first; either may be null */
    int scope;                      /* of the labels that the present line sees */

    bool final;     /* the last pass, in which every label must be known */
    bool can_go_on; /* a statement sets this if the lines after it can be read though it fails */
    int line_number;
    size_t statement; /* counts through a pass */
    Lexer lexer;      /* at the present line */

    ARRAY(Label) labels;
    ARRAY(Constant) constants;
    Map label_index, constant_index;
    size_t name_count;
    SourceMarks marks; /* of the last pass, if the source has a map */
    ARRAY(Mistake) mistakes;
};

/* Calls `statement` for each line that is not blank or a `.const`, and checks that it took the whole line.
 * In a source with a map, it gathers several errors, a line for each, and so may fail only in the last pass.
 */
bool assembly_pass(Assembly *assembly, bool final, bool (*statement)(void *data), void *data);

/* Offers the directives that every assembler has. */
void assembly_offer_directives(Suggestion *suggestion);

/* Puts a place in front of the error, for one that is found between passes or after them. */
void assembly_locate_error(Assembly *assembly, int line, int column);
#define assembly_fail_at(...) (assembly_locate_error(__VA_ARGS__), false)

/* If the line goes on with `name:`, takes that and defines the label in the present scope. */
bool assembly_take_labels(Assembly *assembly, int64_t value);

/* NULL if there is none yet. */
const Label *assembly_find_label(const Assembly *assembly, int scope, const Word *name);

/* Gives NULL for a name that is no constant of the lexer's assembly. Fails for one that is defined too late.
 */
bool assembly_find_constant(Lexer *lexer, const Word *name, const Constant **constant);

/* Call it for each name that the source defines. Fails if there are too many, or a constant has that name. */
bool assembly_claim_name(Assembly *assembly, const Word *name);

/* Says what the statement that starts at `start`, in the present line, has become. Call it at its end. */
void assembly_mark(Assembly *assembly, MarkKind kind, const char *start, size_t offset, size_t size);

void assembly_free(Assembly *assembly);
