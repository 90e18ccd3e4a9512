/* Comparing strings as people expect. Only ASCII letters have a case here, whatever the locale. */
#pragma once

#include "base/base.h"

/* Where `part` first is in `string`, in upper or lower case; NULL if it is not there. */
const char *find_any_case(const char *string, const char *part);

/* Whether a shell pattern matches `string`, in upper or lower case. */
bool glob_matches_any_case(const char *pattern, const char *string);

/* As strcmp, but runs of digits compare as numbers, so "P2[9]" comes before "P2[10]". */
int natural_order(const char *a, const char *b);
