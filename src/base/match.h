/* Comparing strings as people expect. Except in folded text, only ASCII letters have a case here. */
#pragma once

#include "base/text.h"

/* Where `part` first is in `string`, in upper or lower case; NULL if it is not there. */
const char *find_any_case(const char *string, const char *part);

/* Whether a shell pattern matches `string`, in upper or lower case. */
bool glob_matches_any_case(const char *pattern, const char *string);

/* Appends text as it is searched: in lower case, with the marks of a keyboard, single spaces and no double
 * quotes. */
void text_add_folded(Text *folded, const char *string);

/* Whether a game's text has those words, once both are folded. */
bool has_words(const char *text, const char *words);

/* As strcmp, but runs of digits compare as numbers, so "P2[9]" comes before "P2[10]". */
int natural_order(const char *a, const char *b);
