/* Run control for one machine. Nothing here blocks: a run is started, then resumed a budget at a time. */
#pragma once

#include "base/progress.h"
#include "debug/crossings.h"
#include "debug/points.h"

typedef struct Debugger Debugger;

/* What makes a machine move: its own interpreter, or an emulator that the machine mirrors. Either way the
 * debugger sees the machine's bytes, and hears of what happens through the machine's observer. */
typedef struct {
    bool has_history;

    /* Optional. Refuses a point that could never be hit. */
    bool (*admits)(const Debugger *debugger, const Point *point, Error *error);

    /* Optional. Called before a run and after it, when the points and the goal are settled. */
    bool (*begin)(Debugger *debugger, Error *error);
    void (*end)(Debugger *debugger);

    /* Does at most `budget` units, or waits briefly. False if the run was halted or stopped. */
    bool (*run)(Debugger *debugger, uint64_t budget);

    /* As history_act. */
    bool (*act)(Debugger *debugger, const Act *act, bool *branched, Error *error);
    void (*close)(Debugger *debugger);
} Target;

/* An open-ended run that has not come to rest within either bound stops as `limit`. */
typedef struct {
    uint64_t frames, moments;
} RunLimits;

/* A few milliseconds of work. */
enum { RUN_BUDGET = 200000 };

#define DEFAULT_RUN_LIMITS ((RunLimits){.frames = 216000, .moments = 2000000000})

struct Debugger {
    Machine *machine;
    const Target *target;
    void *target_data;
    History history;
    Points points;
    RunLimits limits;
    Crossings crossings;
    int context;       /* the selected one; each stop selects the context that it names */
    int context_scene; /* in which that was selected */

    /* Optional. Hears each engine call once, when it is first made. */
    void (*on_call)(void *data, const Debugger *debugger, const Call *call);
    void *on_call_data;

    /* The run that is under way. */
    bool running;
    bool is_shown; /* a screen follows it, so a mirror has to be kept fresh */
    bool muted;    /* no point fires, up to the end of the next run */
    Goal goal;
    Clock began;
    int followed, depth; /* the context that was selected when it began, and its depth of calls */
    Clock at_rest;       /* when it last began to look for one */

    /* The last stop: the points that were hit, and whatever else ended the run at that moment. */
    HitList hits;
    Stop stop;

    Machine *scratch; /* for looking one instruction ahead */
};

/* Takes over the machine, and unless `in_place` runs it up to its first instruction. */
Debugger *debugger_new(Machine *machine, bool in_place);

/* The same for a machine that mirrors something else. */
Debugger *debugger_new_mirror(Machine *machine, const Target *target, void *target_data);
void debugger_free(Debugger *debugger);

bool debugger_start(Debugger *debugger, Goal goal, Error *error);

/* For a goal that follows the selected context: notes which, or fails if it has no script. */
bool debugger_follow(Debugger *debugger, Goal goal, Error *error);

/* As points_match, but for the user's own acts, which set off nothing. */
void debugger_match(Debugger *debugger, const Event *event, HitList *hits);

/* Counts the hits from `first` on, and drops those that are being ignored. True if any is left. */
bool debugger_count_hits(Debugger *debugger, size_t first);

/* Runs for at most `budget` units. True while there is more to do. */
bool debugger_resume(Debugger *debugger, uint64_t budget);

/* Goes on toward the same goal, after a stop that only points caused. */
bool debugger_carry_on(Debugger *debugger, Error *error);
void debugger_interrupt(Debugger *debugger);

/* Records a stop at the instruction that is due, and selects its context. */
void debugger_stop_here(Debugger *debugger, StopReason reason, const char *message);

/* The reason and the site that the user is told: a hit comes before anything but a fault. */
StopReason debugger_reason(const Debugger *debugger);
Site debugger_site(const Debugger *debugger);
const Hit *debugger_main_hit(const Debugger *debugger);

/* For an act that does not run. The user's own acts set off no points. */
bool debugger_act(Debugger *debugger, const Act *act, bool *branched, Error *error);

/* Appends what a hit was, as in "watch 1: flag[0x142] 0 -> 1"; and the lines that say why the run stopped. */
void debugger_add_hit(const Debugger *debugger, const Hit *hit, Text *text);
void debugger_add_stop(const Debugger *debugger, Text *text);

Scope debugger_scope(const Debugger *debugger);

/* Where the selected context stands; nowhere if there is none. */
Location debugger_here(const Debugger *debugger);

/* Where the selected context will stand once the instruction that is due has run. False if none is due. */
bool debugger_foresee(Debugger *debugger, Location *after);

/* The same, or the instruction of machine code that it has called and that is due. */
Location debugger_innermost(const Debugger *debugger);
