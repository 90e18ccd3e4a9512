/* Why the rules lead nowhere: what is lacking, what the one who could give it lacks, and so on to the root.
 */
#pragma once

#include "analysis/logic/reckoning.h"

typedef struct {
    int atom;
    bool is_barrier;
    Location at;         /* where a fact is needed; nowhere for the goal */
    char *words;         /* such as "item 0x91 is held", or "the wall at 3, 4" */
    LocationList givers; /* the instructions that could bring it about; the nearest is first */
} Lack;

typedef enum {
    CAUSE_CYCLE,    /* the last lack is one that came earlier */
    CAUSE_NOBODY,   /* nothing gives it */
    CAUSE_WALL,     /* no one can walk there */
    CAUSE_ONE_WAY,  /* it is given where there is no way back */
    CAUSE_MENU,     /* only a developers' menu gives it */
    CAUSE_NO_START, /* nothing leads to the scene or the script */
    CAUSE_TOO_FEW,  /* the way spends more of an item than there is */
    CAUSE_BEYOND,   /* it takes something that scenedbg does not play */
} Cause;

typedef struct {
    ARRAY(Lack) lacks;
    Cause cause;
    char *words; /* a sentence about the root */
} Impasse;

const char *cause_word(Cause cause);

/* Appends a place of the whole game, which may be a whole scene or nowhere. */
void impasse_add_place(Program *program, Location at, Text *text);

#define LENIENT_TERMS ((Terms){TRUST_THROUGH_WALLS, LENIENCY_AT_A_PRICE})

/* Both have run from the same seeds, the second on LENIENT_TERMS. The first has not got to the atom. */
Impasse impasse_explain(const Reckoning *strict, const Reckoning *lenient, int atom);
void impasse_free(Impasse *impasse);
