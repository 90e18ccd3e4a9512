/* Checks the VM against the game: each instruction runs in both from the same state, and the results are
 * compared. Since every instruction starts afresh from the game's state, one difference causes no others. */
#pragma once

#include "live/live.h"

enum { DIFFERENCES_LIMIT = 200, MISMATCHES_LIMIT = 8 };

typedef struct {
    Span span;
    int64_t before, ours, theirs;
} Mismatch;

/* An instruction whose results differ, as it was first seen. */
typedef struct {
    Site site;
    uint64_t step, times;
    Buffer bytes;
    char *instruction;
    Mismatch mismatches[MISMATCHES_LIMIT];
    size_t mismatch_count;
} Disagreement;

typedef struct {
    uint64_t agreed, differed;
    uint64_t
        skipped; /* those that ran another script, or differ only after the stub had to guess an answer */
    ARRAY(Disagreement) differences;
} Verdict;

/* Runs `count` calls of the game's dispatcher, or until something else stops the run. */
bool live_verify(Debugger *debugger, uint64_t count, const Progress *progress, Verdict *verdict,
                 Error *error);
void verdict_free(Verdict *verdict);
