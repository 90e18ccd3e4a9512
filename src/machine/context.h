/* A context is a script that is running, or could: an actor, a cutscene, an effect. */
#pragma once

#include "machine/calls.h"
#include "machine/span.h"

/* clang-format off */
#define CONTEXT_STATES(X)                                                                         \
    X(CONTEXT_IDLE, "idle")  X(CONTEXT_READY, "ready")  X(CONTEXT_RUNNING, "running")             \
    X(CONTEXT_WAITING, "waiting")  X(CONTEXT_TEXT, "text")                                        \
    X(CONTEXT_FREE, "free")  X(CONTEXT_LOCKED, "locked") /* the player is one of these two */
/* clang-format on */

#define CONTEXT_STATE_CONSTANT(constant, word) constant,
typedef enum { CONTEXT_STATES(CONTEXT_STATE_CONSTANT) } ContextState;

const char *context_state_word(ContextState state);

typedef struct {
    int id;
    const char *role; /* what to call it when it has no name */
    Location at;
    ContextState state;
    char waits_for[200];
    char doing[80];     /* a motion that is under way, or empty */
    Span awaited;       /* the flag whose change would release it; its variable is NULL if there is none */
    int held_by;        /* the context that it is waiting on, or NO_CONTEXT */
    bool is_hopeless;   /* it waits for something that the game never does by itself */
    bool in_background; /* as its instruction set is */
    bool is_moved;      /* by the instruction at `motion` */
    Site motion;
    bool on_stage, has_goal;
    int facing;               /* in eighths of a turn from +z toward +x */
    int x, z, goal_x, goal_z; /* in tiles */
} Context;

typedef ARRAY(Context) ContextList;

/* Whether it is a script in the middle of a turn. */
static inline bool context_is_engaged(const Context *context)
{
    return context->at.record != NOWHERE && !context->in_background && context->state != CONTEXT_IDLE;
}

static inline bool context_is_player(const Context *context)
{
    return context->state == CONTEXT_FREE || context->state == CONTEXT_LOCKED;
}

/* Each gives NULL if the list has none. */
const Context *contexts_find(const ContextList *contexts, int id);
const Context *contexts_player(const ContextList *contexts);

/* The caller frees the list. */
ContextList machine_contexts(const Machine *machine);

/* The context with this id; false if there is none. */
bool machine_context(const Machine *machine, int id, Context *context);

/* A context's name, or else its record's nickname, or its role. */
const char *context_name(const Machine *machine, const Context *context);

/* What to call whoever acts at a site: their name, or else their record's nickname or label. */
const char *site_name(const Machine *machine, const Site *site);
