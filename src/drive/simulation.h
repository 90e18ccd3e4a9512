/* Playing a game's contest many times on copies of a machine. Run N has the dice of seed N, so the results do
 * not depend on the number of threads, and any run can be played again. */
#pragma once

#include "debug/debugger.h"
#include "game/contest.h"

/* A run that takes more units of work than this is given up. */
enum { SIMULATION_LIMIT = 1000000, CONTEST_MOMENTS = 1 << 25 };

typedef struct {
    Score score;
    int64_t value; /* of what is measured */
} SimulatedRun;

typedef struct {
    const Act *opening;   /* what sets the contest up; NULL for the one that is under way */
    const Expr *measured; /* at the end of each run; may be null */
    int context;          /* in which it is evaluated */
    uint64_t count;
    int threads; /* 0 for one to a core */
} Simulation;

/* The acts that bring a machine to the start of a run, counted from 1. The caller frees the list. */
ActList simulation_opening(const Simulation *simulation, const Game *game, uint64_t run);

/* Returns `count` runs, for the caller to free; NULL on an error. */
SimulatedRun *simulation_run(const Simulation *simulation, const Machine *machine, const Progress *progress,
                             Error *error);
