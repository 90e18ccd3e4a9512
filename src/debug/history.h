/* A machine's past: checkpoints, and the inputs between them. Any moment is a checkpoint plus a replay.
 * Checkpoints are dense near the present and near the newest moment, and thin out with distance: the more
 * memory they take, the sooner. */
#pragma once

#include "debug/ledger.h"
#include "game/game.h"
#include "machine/snapshot.h"

typedef struct {
    Clock clock; /* just before it */
    Act act;
} Input;

/* Where the VM itself stopped a run, as at a choice. */
typedef struct {
    Clock clock;
    StopReason reason;
} Rest;

typedef struct {
    char *name;
    Clock clock;
} Bookmark;

typedef ARRAY(Bookmark) BookmarkList;

/* The moments between two checkpoints, where they are densest. A replay of that takes a few milliseconds, and
 * a checkpoint about a twentieth of that. */
enum { CHECKPOINT_INTERVAL = 1 << 19 };

typedef struct History History;

/* An embedder, who is asked about each engine call when it is first made, and may call history_store. */
typedef struct {
    int32_t (*answer)(void *data, History *history, const Call *call, Answering answering);
    void *data;
} Embedder;

/* What they did about one, where that was not just to agree with the stub. */
typedef struct {
    uint64_t call; /* its ordinal */
    int32_t answer;
    ActList writes;
} Response;

struct History {
    Machine *machine;
    Embedder embedder;
    ARRAY(Snapshot *) checkpoints; /* by ascending moment; the first is the machine as it was opened */
    ARRAY(Input) inputs;           /* likewise */
    ARRAY(Rest) rests;             /* likewise */
    ARRAY(Response) responses;     /* likewise; any after the end are stale */
    Ledger ledger;
    ARRAY(TallyTable) set_aside; /* the present's writes, while the machine visits other moments */
    uint64_t interval;           /* CHECKPOINT_INTERVAL, or any other power of two */
    uint64_t density;            /* checkpoints for each doubling of their distance */
    BookmarkList bookmarks;
    ARRAY(uint64_t) branches; /* each moment from which a future has been dropped */
    Clock start;              /* the earliest that the user can go back to: the first instruction */
    Clock end;                /* the furthest that the machine has been */
};

/* Takes the first checkpoint, then unless `in_place` runs the machine up to its first instruction. */
void history_open(History *history, Machine *machine, bool in_place);
void history_close(History *history);

/* Runs toward `deadline` and applies the recorded inputs on the way. False if something halted it first. */
bool history_run(History *history, uint64_t deadline);

/* Performs an act that does not run. In the past, any act but the one recorded there drops the old future
 * and sets `branched`. */
bool history_act(History *history, const Act *act, bool *branched, Error *error);

/* Drops the future, as an act in the past does. */
void history_branch(History *history);

/* Whether a moment is still the one that it was when there had been `branches` of them. */
bool history_holds(const History *history, uint64_t moment, size_t branches);

/* The history must not be moved afterwards. A zeroed embedder is none. */
void history_attach(History *history, Embedder embedder);

/* For the embedder, while they are being asked: does a set or a write as part of that call. */
bool history_store(History *history, const Act *act, Error *error);

/* Notes that the VM has stopped the run here, unless the machine has been further. */
void history_note_rest(History *history, StopReason reason);

/* NULL if there is none. */
Bookmark *history_bookmark(const History *history, const char *name);

/* The first input at or after `moment`, or NULL. */
const Input *history_next_input(const History *history, uint64_t moment);

/* The last checkpoint at or before `moment`. */
const Snapshot *history_checkpoint(const History *history, uint64_t moment);

/* Runs on to `moment`, or until `observer` halts the run. The VM's own stops are passed over, and the
 * machine's own observer hears nothing. `step_alarm` is as in Machine. False if it was halted or could not go
 * on. */
bool history_replay(History *history, uint64_t moment, const Observer *observer, uint64_t step_alarm);

/* Puts the machine at `moment`, silently. */
void history_seek(History *history, uint64_t moment);
