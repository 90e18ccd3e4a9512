/* Running backwards, and going straight to a moment. Each leaves its stop in the debugger, as a run does. */
#pragma once

#include "debug/debugger.h"

/* GOAL_STEP, GOAL_NEXT, GOAL_FINISH or GOAL_CONTINUE, backwards. Points stop it exactly where they would stop
 * a run forwards. */
bool travel_back(Debugger *debugger, Goal goal, const Progress *progress, Error *error);

typedef struct {
    enum { WHEN_MOMENT, WHEN_STEP, WHEN_FRAME } unit;
    uint64_t value;
} When;

/* Passes over points. If history does not reach that far, it goes to the nearer end and returns false. */
bool travel_to(Debugger *debugger, When when);

/* The same for a mere visit: only the machine moves, and the last stop stands. */
bool when_seek(Debugger *debugger, When when);
