/* What differs between the states of two machines of one game. */
#pragma once

#include "machine/span.h"

typedef struct {
    char *what, *before, *after;
} Difference;

typedef ARRAY(Difference) DifferenceList;

/* Flags, variables, named memory, structs and contexts, in that order. */
DifferenceList compare_machines(const Machine *a, const Machine *b);
void differences_free(DifferenceList *list);
