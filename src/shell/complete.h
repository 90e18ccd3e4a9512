/* Completion of a half-typed command, from the command table and the game's own tables. */
#pragma once

#include "shell/session.h"

typedef struct {
    size_t start;          /* where in the line the word being completed begins */
    StringList candidates; /* whole words, sorted; those that end an argument end with a space */
} Completion;

/* `line` is the text before the cursor. The caller frees the candidates. */
Completion session_complete(const Session *session, const char *line);
