/* Drives a machine along a route by the acts that a user would do, so all that it does is history.
 * Each condition is forced only as the script comes to it, and only if it fails. */
#pragma once

#include "analysis/route/route.h"
#include "drive/driver.h"

/* From the gentlest way to the roughest. */
typedef enum {
    APPROACH_PRESENT, /* go on from where the scripts stand */
    APPROACH_RELOAD,  /* load the scene again first */
    APPROACH_HURRIED, /* the same, and do not wait for other scripts to free the player */
    APPROACH_INSIDE,  /* enter the innermost subroutine of the route at once */
    APPROACH_COUNT,
} Approach;

typedef struct Steering {
    Driver driver;
    ActList acts;  /* all that were done */
    Error failure; /* why it did not arrive */

    bool minds_obstacles;
    StringList passed; /* with that, what would have kept a player from walking to each start */

    /* Optional. Hears of each test that the route has come to, and leaves the machine as it found it. */
    void (*on_test)(void *data, struct Steering *steering, const RouteStep *step);
    void *data;
    const struct Steering *trunk; /* that it was forked from, whose acts come first */

    Approach approach;
    const Flowchart *chart;
    int record;          /* the one that the route is in */
    uint64_t last_visit; /* the step at which it last arrived somewhere */
    Map answers;         /* by location, the option last given to a choice that is not on the route */
    bool is_rested;      /* the machine is known to be at rest, until the next act */
    bool released;       /* it has ended a wait by force */
    bool limited;        /* some run needed the shorter limit in order to stop */
} Steering;

/* Whether an approach can be tried at all. */
bool approach_applies(Approach approach, const Machine *machine, int scene);

/* Runs the driver's machine up to a vertex. `steering` has only its driver set, and is freed by the caller.
 */
bool steer_to(Steering *steering, const Flowchart *chart, int target, Approach approach);

/* The same along a route that has been found already. */
bool steer_along(Steering *steering, const Flowchart *chart, const Route *route, Approach approach);

/* A steering that goes on from where another is, and is freed before that one goes on. */
Steering steering_fork(const Steering *trunk);

/* Makes the test that is due take this edge. */
bool steer_aside(Steering *steering, const Edge *edge);

/* Loads a scene. */
bool steer_into_scene(Steering *steering, int scene);

/* Brings a start of a scene about, as the player. Without `force`, it fails where the game would refuse. */
bool steer_start(Steering *steering, int scene, const Start *start, bool force);

/* Runs until nothing more happens, answering each choice with its options in turn. */
StopReason steer_to_rest(Steering *steering);
void steering_free(Steering *steering);

/* The acts that do the same again. The caller frees them. */
ActList steering_script(const Steering *steering);
