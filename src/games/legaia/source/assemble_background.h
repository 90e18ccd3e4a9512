/* The records of source that are no field scripts: rows of idle motion, and effect programs. */
#pragma once

#include "games/legaia/source/assemble.h"

/* For each set, its records one after another, and where each starts. */
typedef struct {
    Buffer bytes[SET_COUNT];
    IntList starts[SET_COUNT];
} BackgroundDraft;

/* Begins the set's next record, and takes the `[N]` that may say which that is. */
bool background_parse_index(BackgroundDraft *draft, FormSet set, Lexer *lexer, int *index);

/* Takes the attributes of a `.record` line, and appends the header that they stand for. */
bool background_parse_header(BackgroundDraft *draft, FormSet set, const InstructionSource *source);

/* Appends the chain of rows, with its end if it is to be `closed`. */
void background_add_idle_rows(const BackgroundDraft *draft, bool closed, Buffer *section);

/* Checks the records' sizes, and appends the prescript if there is one. */
bool background_finish(const BackgroundDraft *draft, Buffer *prescript, Error *error);
void background_free(BackgroundDraft *draft);
