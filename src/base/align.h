/* Lines two sequences up by their longest common subsequence. */
#pragma once

#include "base/array.h"

typedef ARRAY(uint64_t) HashList;

typedef struct {
    size_t before, after;
} Match;

typedef ARRAY(Match) MatchList;

/* With more insertions and deletions than this, only the common start and end are matched. */
enum { ALIGN_EDIT_LIMIT = 2048 };

/* The indexes of the items that stay, ascending. The caller frees the list. */
MatchList align(const HashList *before, const HashList *after);
