/* The newest instructions by which one context has acted on another. Most of them leave no trace of the
 * caller in the machine's state. */
#pragma once

#include "debug/history.h"

enum { CROSSINGS_KEPT = 256 };

typedef struct {
    Clock clock;
    size_t branches; /* as history_holds takes them */
    Site site;
    int target;
} Crossing;

typedef struct {
    bool wanted; /* runs note them only when asked to */
    Crossing ring[CROSSINGS_KEPT];
    uint64_t count;
} Crossings;

static inline void crossings_note(Crossings *crossings, const History *history, int target)
{
    const Machine *machine = history->machine;
    crossings->ring[crossings->count++ % CROSSINGS_KEPT] =
        (Crossing){machine->clock, history->branches.count, machine->site, target};
}

/* The last to act on a context before the present moment, or NULL. */
static inline const Crossing *crossings_last(const Crossings *crossings, const History *history, int target)
{
    const Crossing *last = NULL;
    for (size_t i = 0; i < MIN(crossings->count, CROSSINGS_KEPT); i++) {
        const Crossing *each = &crossings->ring[i];
        uint64_t done = each->clock.moment + 1;
        if (each->target == target && done <= history->machine->clock.moment &&
            (!last || done > last->clock.moment) && history_holds(history, done, each->branches))
            last = each;
    }
    return last;
}
