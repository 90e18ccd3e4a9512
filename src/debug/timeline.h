/* What each context was doing in each tick near the present. It is made by replay, and only when asked for,
 * so running costs nothing. */
#pragma once

#include "debug/debugger.h"

enum { TIMELINE_TICKS = 512 };

/* In order of how much each deserves the one cell that a lane has for a tick. */
typedef enum {
    DID_NOTHING,
    DID_WAIT,
    DID_MOVE,
    DID_RUN,
    DID_SPEAK,
    DID_RECEIVE,
    DID_CROSS,
    DID_WRITE_FLAG
} Doing;

typedef struct {
    int context;
    Doing doing;
    uint64_t step; /* the arrival at the instruction that did it; only from DID_RUN up */
} Deed;

typedef struct {
    Clock start;
    int scene;
    ARRAY(Deed) deeds; /* at most one for each context */
} TimelineTick;

/* A zeroed Timeline is empty. */
typedef struct {
    ARRAY(TimelineTick) ticks; /* the last is still under way */
    Snapshot *tail;            /* how far the replay has got */
    uint64_t branches;
} Timeline;

/* Makes it cover the present moment, and as much as fits around it. It must always be given the same
 * debugger. */
void timeline_update(Timeline *timeline, Debugger *debugger);
void timeline_free(Timeline *timeline);
