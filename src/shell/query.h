/* What `xref` is asked: a kind and perhaps an id, as in `flag 0x142`, or a place as a pane prints it. */
#pragma once

#include "analysis/xref.h"
#include "shell/command.h"

/* `which` may be null. `title` gets the question as it was understood. The caller frees both, even on
 * failure. */
bool query_parse(const Debugger *debugger, const char *what, const char *which, Query *query, Text *title,
                 Error *error);

typedef struct {
    const char *word;
    QueryType type;
    Kind kind;
} QueryWord;

typedef ARRAY(QueryWord) QueryWords;

/* The words that can be KIND in this game. The caller frees the list. */
QueryWords query_words(const Program *program);
