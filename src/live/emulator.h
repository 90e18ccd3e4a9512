/* What the parts of the live target share. */
#pragma once

#include "live/gdb.h"
#include "live/live.h"

enum { WATCHED_WORDS_LIMIT = 1024 };

typedef struct {
    uint32_t address, offset, value;
} WatchedWord;

typedef struct {
    GdbServer server;
    const Live *live;
    Machine *mirror;
    Fetcher game;
    uint32_t frames; /* the game's counter when it was last read */
    bool fresh;      /* the state has been read since the game last moved */
    RangeList usual; /* what the last refresh read */
    bool refreshing;
    AddressList current; /* the other pages that have been read since the game last moved */
    bool all_current;

    ARRAY(Dispatch) calls;    /* of the dispatcher, outermost first; only the last can be due or returned */
    bool tracking;            /* the game stops at every one */
    bool missed_some;         /* since the last refresh */
    bool closing_in;          /* the next one may be of an awaited instruction */
    Dispatch unfollowed;      /* one whose return has no breakpoint, while its stage is DISPATCH_RUNNING */
    Location arrived_early;   /* the next one, if its arrival has been announced already */
    ARRAY(WatchedWord) words; /* by ascending offset */

    /* Optional. Sees each call just before it runs, and as it returns. */
    void (*inspect)(void *data, const Dispatch *dispatch);
    void *inspect_data;

    bool followed_is_engaged; /* the context that `next` or `finish` follows */
    bool is_deaf;             /* it accepts traps, and none fires */
    int64_t next_look, last_progress;
} Emulator;

static inline Emulator *emulator_of(const Debugger *debugger)
{
    return debugger->target_data;
}

/* mirror.c */

/* The game's address of an offset in the mirror; false if only the stub has such a thing. */
bool mirror_address(const Emulator *emulator, uint32_t offset, uint32_t *address);

/* The Fetcher's `fetch`, whose data is the emulator. */
void mirror_fetch(void *data, Range range);

/* The Supplier's `fetch`, likewise. */
void mirror_supply(void *data, uint32_t offset, uint32_t size);

/* Notes that the game has moved, or may have. */
void mirror_outdate(Emulator *emulator);

/* Whether a refresh reads that address. */
bool mirror_is_state(const Emulator *emulator, uint32_t address);
bool mirror_fetch_ram(Emulator *emulator, const Progress *progress, Error *error);

/* Marks the extra memory unknown if the emulator does not serve it. */
void mirror_probe_extra(Emulator *emulator);

/* Brings the state up to date, unless it is. */
void mirror_refresh(Emulator *emulator);

/* Puts back what the mirror knows from the calls in progress, after a fetch or a change in them. */
void mirror_stand(Emulator *emulator);

/* Makes the user's change in the game. */
bool mirror_write(Emulator *emulator, const Act *act, Error *error);

/* watch.c */

/* Lists the words that the points watch, and notes their values. */
void watches_arm(Emulator *emulator, const Points *points);

/* Adds the reads that cover those words. */
void watches_add_ranges(const Emulator *emulator, RangeList *ranges);

/* Whether it takes a stop at every dispatch to say who wrote. */
bool watches_need_tracking(const Emulator *emulator);

/* Sends an event for each watched word whose trapped bits have changed. */
void watches_report(Emulator *emulator);

/* traps.c */

/* Has the emulator stop wherever the run may need it to, and nowhere else. */
void traps_set(Debugger *debugger);

/* Whether the game is to stop as the call returns. */
bool traps_follow(const Debugger *debugger, const Dispatch *call);

/* Whether a breakpoint or `until` is at the call's instruction. */
bool traps_await(const Emulator *emulator, const Dispatch *call);

/* Says what to read along with the registers: all of the state, or only its small parts. */
void traps_expect(Emulator *emulator, bool whole_state);

/* Lets the game run to a trap that it cannot miss, and sets `is_deaf` if it does miss it. */
bool traps_probe(Emulator *emulator, const Progress *progress, Error *error);

/* run.c */

/* Stops the game and finds out where it is, with no events. It may have been resumed in the emulator. */
void emulator_take_stock(Emulator *emulator);

/* These serve the Target. */
void emulator_begin(Debugger *debugger);
bool emulator_run(Debugger *debugger, uint64_t budget);
void emulator_halt(Debugger *debugger);

/* live.c */

/* False, with the game let go as far as that is possible, if the link has failed. */
bool emulator_check(Emulator *emulator, Error *error);
