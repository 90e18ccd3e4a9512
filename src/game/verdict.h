/* What `verify` finds, in an emulator or on the game's own code. Each instruction or tick runs in both from
 * the game's state, so one difference causes no others. */
#pragma once

#include "machine/machine.h"

enum { DIFFERENCES_LIMIT = 200, MISMATCHES_LIMIT = 8 };

typedef struct {
    Span span;
    int64_t before, ours, theirs;
} Mismatch;

/* An instruction or a tick whose results differ, as it was first seen. */
typedef struct {
    Site site;
    uint64_t step, times;
    uint64_t frame;
    bool is_tick;
    Buffer bytes;
    char *instruction; /* if it may have gone from memory since */
    Mismatch mismatches[MISMATCHES_LIMIT];
    size_t mismatch_count;
} Disagreement;

typedef struct {
    uint64_t agreed, differed;
    uint64_t skipped; /* those that ran another script, or differ only where the stub has to guess */
} Agreement;

typedef struct {
    Agreement instructions, ticks;
    ARRAY(Disagreement) differences;
} Verdict;

static inline uint64_t agreement_total(Agreement score)
{
    return score.agreed + score.differed + score.skipped;
}

/* The state before, and the two results. */
typedef struct {
    Machine *before, *ours;
    const Machine *theirs;
    Disagreement difference;
} Outcomes;

/* Notes the place if the results differ there. Ours then takes the game's value, so that another name for the
 * same bits is not reported too. */
void outcomes_compare_place(Outcomes *outcomes, Span span, Place place);

/* The same for every variable, and every field of a struct or a context. */
void outcomes_compare_named(Outcomes *outcomes);

/* Counts the difference. Returns the verdict's copy of it, or NULL if it is known already or one too many. */
Disagreement *verdict_add(Verdict *verdict, const Outcomes *outcomes);
void verdict_free(Verdict *verdict);
