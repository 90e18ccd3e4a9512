/* Doing one piece of work many times, each on a copy of a machine, on all of the processor's cores. */
#pragma once

#include "base/progress.h"
#include "machine/machine.h"

enum { THREADS_LIMIT = 256 };

/* What one thread works on. */
typedef struct {
    Machine *before; /* in the original's state, for the work to prepare */
    Machine *after;  /* see copy_begin */
    struct CopyQueue *queue;
} MachineCopy;

typedef struct {
    const char *task;
    uint64_t count;
    int threads; /* 0 for one to a core */

    /* It runs on several threads at once, in no fixed order. */
    bool (*work)(void *data, MachineCopy *copy, uint64_t index, Error *error);
    void *data;
} CopyJob;

/* Of several failures, that of the lowest index is reported, however many threads there are. */
bool copies_work(const CopyJob *job, const Machine *original, const Progress *progress, Error *error);

/* Gives `after` the state of `before`, and returns it. */
Machine *copy_begin(MachineCopy *copy);

/* Runs `after` until it stops or is halted; or else until it is `moments` past `before`, which stops it as
 * `limit`. It also returns if the work is cancelled. */
void copy_run(MachineCopy *copy, uint64_t moments);
