/* Routes: how a run can get from a record's start to an instruction, and what must hold on the way. */
#pragma once

#include "analysis/flowchart.h"

typedef enum { TRUTH_NO, TRUTH_YES, TRUTH_UNKNOWN } Truth;

/* Whether a condition of a script in `scene` holds in the machine now. */
Truth condition_truth(const Machine *machine, int scene, const Condition *condition);

/* The present value of a CONDITION_RANGE's place; false if there is none. */
bool condition_value(const Machine *machine, const Condition *condition, int64_t *value);

/* Appends the acts that would make it hold; none if there is no way. */
void condition_remedy(const Machine *machine, const Condition *condition, ActList *acts);

typedef enum {
    STEP_START,  /* `start` happens: first, and again whenever a script's turn is over */
    STEP_SPAWN,  /* the instruction starts another record */
    STEP_GATE,   /* the record that is being started has the `condition` */
    STEP_BRANCH, /* the instruction tests it */
    STEP_WAIT,   /* the instruction waits for it */
    STEP_CALL,   /* the instruction calls the subroutine that the route goes on in */
    STEP_ARRIVE,
} StepKind;

typedef struct {
    StepKind kind;
    Location at; /* a choice's is the page before it */
    Start start;
    Condition condition;
    Truth truth;
    bool given;   /* the route has already asked for it, or brought it about */
    bool always;  /* no route does without it */
    bool clashes; /* nothing can make it true after what the route has asked for or done */
    bool changed; /* the route may change what it tests, in a way that is not worked out */
    Edge edge;
    size_t distance; /* how many edges the route has taken before it */
} RouteStep;

typedef ARRAY(RouteStep) Route;

/* The route with the fewest turns, and then the fewest conditions that the machine fails; through a
 * developers' menu only if there is no other. It is empty if flow never gets to the vertex. With
 * `from_present`, the loaded scene's scripts go on from where they stand. A record that nothing starts gets a
 * START_UNKNOWN. The caller frees the route. */
Route route_find(const Flowchart *chart, const Machine *machine, int target, bool from_present);

/* The same for a route whose last edge is `last`. */
Route route_find_along(const Flowchart *chart, const Machine *machine, const Edge *last, bool from_present);

/* For route_find: takes back the `truth` of each test that the edges of `path` before it may have upset. */
void route_invalidate(const Flowchart *chart, const EdgeList *path, Route *route);

/* Fills in `always`, for a route that is not from the present. */
void route_mark_needs(const Flowchart *chart, int target, Route *route);

static inline bool step_has_condition(const RouteStep *step)
{
    return step->kind == STEP_GATE || step->kind == STEP_BRANCH || step->kind == STEP_WAIT;
}
