/* Looks into the past by replay, and comes back to the present. */
#pragma once

#include "debug/debugger.h"

/* Between these two, the points are lifted and the machine may be anywhere in its history. The second frees
 * the snapshot. */
Snapshot *recall_leave(Debugger *debugger);
void recall_return(Debugger *debugger, Snapshot *present);

/* A replay of the past, newest stretch first, that goes back only as far as it must. */
typedef struct {
    Observer observer;
    uint64_t step_alarm;
    Points *points; /* to be kept in their places as contexts move; may be null */

    /* Called after each stretch, which is replayed forwards. True if the search is over. */
    bool (*found)(void *data);
    const char *task;
    const Progress *progress;

    /* Optional. Offered each chapter in which the points' watches may have been written. True if it has
     * learned enough from the summary, and needs no replay. */
    bool (*takes_summary)(void *data, const WriteSummary *summary);
    uint64_t reached; /* everything after this moment has been seen */
} Search;

/* Covers the units that end in moments `floor` to `ceiling`. False if the user cancelled it. If the points
 * are all watches on writes, it passes over the stretches that wrote none of them. */
bool recall_search(Debugger *debugger, Search *search, uint64_t floor, uint64_t ceiling, Error *error);

/* Visits engine calls `first` to `last`, by their ordinals, even those that have left the log's window. */
bool recall_calls(Debugger *debugger, uint64_t first, uint64_t last,
                  void (*visit)(void *data, const Call *call), void *data, const Progress *progress,
                  Error *error);

typedef struct {
    Clock clock;
    Site site;
    Span item;
    int64_t old, new;
} Write;

typedef struct {
    ARRAY(Write) newest; /* oldest first */
    uint64_t count;      /* of all that were seen, listed or not */
    bool changed;        /* `change` is set */
    Write change;        /* the last write that changed a value; the others then all came after it */
} Writes;

/* Lists the last `limit` writes to a span. With `to_change`, it goes back only to the last change. */
bool recall_writes(Debugger *debugger, const Span *span, bool to_change, size_t limit,
                   const Progress *progress, Writes *writes, Error *error);
