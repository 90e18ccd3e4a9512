/* A copy of a machine on which to try things. It keeps no history, only the acts that would do the same to
 * the original, and it can go back to a checkpoint. */
#pragma once

#include "drive/driver.h"
#include "game/play.h"
#include "machine/snapshot.h"

/* Some scenes never come to rest, so runs go in stretches. Ten minutes of play are enough for any walk. */
enum { STRETCH_FRAMES = 1200, WALK_FRAMES = 36000 };

typedef struct {
    Driver driver;
    Machine *machine;
    ActList acts;
    uint64_t stretch; /* frames after which a run stops as `limit` */
    bool cancelled;   /* by the user; every act fails from then on */
    Error failure;    /* of the last act to fail */

    /* Optional. Hears of each instruction that is about to run. True ends the run there, which must not have
     * passed that place before. */
    bool (*on_arrive)(void *data, Location at);
    void *data;

    Observer inner; /* the debugger's own */
    uint64_t ticks;
    bool held_up; /* by `on_arrive` */
} Sandbox;

Sandbox *sandbox_new(const Machine *original, const Progress *progress);
void sandbox_free(Sandbox *sandbox);

static inline void sandbox_release(Sandbox **sandbox)
{
    sandbox_free(*sandbox);
}

bool sandbox_do(Sandbox *sandbox, Act act);

/* The same for an act that runs. It gives STOP_NONE for a failure. */
StopReason sandbox_run(Sandbox *sandbox, Act act);

typedef struct {
    Snapshot *snapshot;
    size_t acts;
} Checkpoint;

/* It shares what it can with `neighbour`, which may be null. The caller frees the snapshot. */
Checkpoint sandbox_checkpoint(const Sandbox *sandbox, const Checkpoint *neighbour);

/* The checkpoint must be from the way by which the sandbox has come. */
void sandbox_go_back(Sandbox *sandbox, const Checkpoint *checkpoint);

/* Does a walk to its end, or until a script asks something of the player. */
WalkOutcome sandbox_walk(Sandbox *sandbox, Act walk, Obstacle *obstacle);

/* Tries a walk on a copy, and fails with the obstacle if there is one. */
bool walk_is_possible(const Machine *machine, const Act *walk, const Progress *progress, Error *error);
