/* An earlier state of a machine, against which changes are shown. A zeroed Baseline has none. */
#pragma once

#include "debug/debugger.h"

typedef struct {
    int id;
    uint32_t address;
} Lodging;

typedef struct {
    Snapshot *state;
    int scene;
    ARRAY(Lodging) contexts; /* where each one's struct lay */
} Baseline;

/* `neighbour` is another of the same machine, to share memory with; or NULL. */
Baseline baseline_take(const Machine *machine, const Baseline *neighbour);

/* The state one unit of work ago, by replay. */
Baseline baseline_recall(Debugger *debugger);
void baseline_free(Baseline *baseline);

/* Whether a context was there then, in the same struct. If not, its fields held nothing of its own. */
bool baseline_had_context(const Baseline *baseline, const Machine *machine, int id);
