/* Long work reports how far it is, and learns whether the user has cancelled it. */
#pragma once

#include "base/error.h"

/* A zeroed Progress, or a null pointer to one, never cancels. */
typedef struct {
    bool (*report)(void *data, const char *task, uint64_t done, uint64_t total);
    void *data;
} Progress;

/* False, with the message "interrupted", if the work should be abandoned. */
static inline bool progress_report(const Progress *progress, const char *task, uint64_t done, uint64_t total,
                                   Error *error)
{
    if (!progress || !progress->report || progress->report(progress->data, task, done, total)) return true;
    return fail_as(error, ERROR_INTERRUPTED, "interrupted");
}

/* The same for a loop of small steps: only one in a few thousand reports. */
static inline bool progress_step(const Progress *progress, const char *task, uint64_t step, uint64_t steps,
                                 Error *error)
{
    return (step + 1) % 4096 || progress_report(progress, task, step, steps, error);
}

/* One of the parts of a task. Whatever the work within it reports, the user is shown how many are done. */
typedef struct {
    const Progress *whole;
    const char *task;
    uint64_t done, total;
} ProgressPart;

static inline bool progress_report_part(void *data, const char *task, uint64_t done, uint64_t total)
{
    const ProgressPart *part = data;
    return progress_report(part->whole, part->task, part->done, part->total, IGNORED);
}
