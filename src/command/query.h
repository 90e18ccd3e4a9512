/* Reads what `xref` is asked: a kind and perhaps an id, as in `flag 0x142`, or a place as a pane prints it.
 */
#pragma once

#include "analysis/xref.h"
#include "command/command.h"

/* `which` may be null. `title` gets the question as it was understood. The caller frees both, even on
 * failure. */
bool query_parse(const Debugger *debugger, const char *what, const char *which, Query *query, Text *title,
                 Error *error);

/* The words that can be KIND, and the kind of name that follows each; NULL past the last. */
const char *query_kind_word(size_t index, Kind *kind);
