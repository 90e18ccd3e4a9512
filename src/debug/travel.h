/* Running backwards, and going straight to a moment. Each leaves its stop in the debugger, as a run does. */
#pragma once

#include "base/progress.h"
#include "debug/debugger.h"

/* GOAL_STEP, GOAL_NEXT, GOAL_FINISH or GOAL_CONTINUE, backwards. Points stop it exactly where they would stop
 * a run forwards. */
bool travel_back(Debugger *debugger, Goal goal, const Progress *progress, Error *error);

/* These pass over points. One that history does not reach goes to its nearer end, and returns false. */
bool travel_to_moment(Debugger *debugger, uint64_t moment);
bool travel_to_step(Debugger *debugger, uint64_t step);
bool travel_to_frame(Debugger *debugger, uint64_t frame);
