/* Breakpoints, watchpoints and catchpoints, and which of them an event sets off. */
#pragma once

#include "expr/expr.h"

enum { POINTS_LIMIT = 10000, WATCHED_ITEMS_LIMIT = 2 * SPAN_LIMIT };

typedef struct {
    Place place;
    uint32_t item; /* of the watch's span */
} WatchedPlace;

/* A context that a point names, and its record in the scene where the point was set. */
typedef struct {
    int id;
    Location at;
} NamedContext;

typedef ARRAY(NamedContext) NamedContexts;

typedef struct {
    int id;
    EventKind event; /* ARRIVE for a breakpoint, WRITE or READ for a watch, any other for a catch */
    bool enabled, temporary;
    bool trace; /* it reports, and the run goes on */
    uint64_t hits, ignore;
    Expr *condition;
    StringList commands;
    bool resumes; /* its commands end with `continue` */

    Location at;                /* a breakpoint's */
    Span span;                  /* a watch's */
    ARRAY(WatchedPlace) places; /* where that span lies now, by ascending offset */
    int target;                 /* the one context that a catch is about, or NO_CONTEXT */
    char *pattern;              /* of a call's name, an instruction or shown words; NULL for all */
    FormList forms;             /* those that the pattern names */
    NamedContexts contexts;     /* of its span, its target and its condition */
} Point;

/* One point set off by one event. */
typedef struct {
    int id;
    StopReason reason;
    Site site;
    bool has_change;
    Span item; /* the one flag or field of a watch that was touched */
    int64_t old, new;
    int target;
    uint64_t call; /* its ordinal, or 0 */
    bool condition_failed;
} Hit;

typedef ARRAY(Hit) HitList;

typedef struct {
    Machine *machine;
    ARRAY(Point) all; /* by ascending id */
    int last_id;
    Map breaks;      /* a location to the index of its first enabled breakpoint */
    IntList sharing; /* for each point, the next breakpoint at the same location, or -1 */
    uint32_t wanted; /* the kinds of event that the points need */
    Error error;     /* why the last condition that failed did so */
} Points;

/* A point that is enabled and has no target. */
static inline Point point_on(EventKind event)
{
    return (Point){.event = event, .enabled = true, .target = NO_CONTEXT};
}

/* Fails if the point would pass a limit. */
bool points_have_room(const Points *points, const Point *point, Error *error);

/* Takes the point over and gives it its id. The pointer is valid until the list next changes. */
Point *points_add(Points *points, Point point);
Point *points_find(const Points *points, int id);
void points_remove(Points *points, int id);
void points_free(Points *points);
void point_free(Point *point);

/* Brings its `contexts` up to date after its condition has changed. */
void point_find_contexts(Point *point, const Machine *machine);

/* Gives it the ids that the records of its `contexts` have now. */
void point_renumber(Point *point, const Program *program);

/* Finds the watched structs again. Needed whenever contexts may have moved, as after a restore. */
void points_relocate(Points *points);

/* Lifts every trap and mark, so that someone else can use them; and sets them all afresh. */
void points_disarm(Points *points);
void points_rearm(Points *points);

/* Appends a hit for each enabled point that the event sets off and whose condition holds or cannot be
 * evaluated. It counts nothing, so it serves a search backwards as well as a run. */
void points_match(Points *points, const Event *event, HitList *hits);

/* How many items of a watch share a bit with `place`. */
size_t point_count_items(const Point *point, Place place);

/* The first breakpoint at a location, enabled or not; NULL if there is none. */
const Point *points_break_at(const Points *points, Location location);

/* Whether a run goes on after a hit: the point is a trace, or its commands continue. */
static inline bool point_passes(const Point *point)
{
    return point->trace || point->resumes;
}

/* "breakpoint", "watch", "rwatch" or "catch". */
const char *point_kind_word(const Point *point);

/* Appends what the point is on, as its command takes it, with any name. */
void point_add_subject(const Machine *machine, const Point *point, Text *text);
