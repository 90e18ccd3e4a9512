/* Finds out why the scripts that are mid-way do not go on. */
#pragma once

#include "analysis/index.h"
#include "debug/recall.h"

/* Something that could give a flag the value that is waited for, and why it does not. */
typedef struct {
    Usage usage;
    char *obstacle;
} Releaser;

typedef struct {
    bool was_written; /* `write` is set */
    Write write;      /* the last change to the flag */
    bool was_searched;
    ARRAY(Releaser) releasers;
} Awaiting;

/* A way out of a loop that is not open now. */
typedef struct {
    Location at;
    Condition condition;
    Awaiting flag;
} ShutExit;

typedef struct {
    Context context;
    Awaiting flag;
    bool in_loop, is_endless;
    ARRAY(ShutExit) exits;
    bool is_deadlocked; /* it needs itself, through others */
} Waiter;

typedef struct {
    ARRAY(Waiter) waiters;
    bool player_locked;
} Standstill;

Standstill standstill_explain(Debugger *debugger, const Progress *progress);
void standstill_free(Standstill *standstill);
