/* An act is something that a user does to a machine. History, recordings and steering deal in acts; a command
 * is only how one is typed and shown. */
#pragma once

#include "machine/machine.h"
#include "program/relocation.h"

enum { VERB_ARGS_LIMIT = 4, SET_ITEMS_LIMIT = 4096 };

/* The arguments of a verb, in the order of its usage: a number, or the index of a keyword or a scene. */
typedef struct {
    int64_t values[VERB_ARGS_LIMIT];
    int count;
    bool force;
    Location at; /* its RECORD */
} VerbArgs;

/* What a verb is to those who play a game without knowing it. */
typedef enum {
    VERB_PLAIN,
    VERB_CHOOSE,     /* answers the question that has stopped the run with an option, counted from 1 */
    VERB_ACCEPT,     /* with no arguments, lets the run go on from that question */
    VERB_ASK,        /* with its first keyword, makes questions stop the run */
    VERB_ENGAGE,     /* takes a context, and starts its script as the player would */
    VERB_PLACE,      /* takes a tile, and puts the player there */
    VERB_WALK,       /* takes a tile or a context, and has the player go there in the runs that follow */
    VERB_VISIT,      /* the same for a context, which they then engage */
    VERB_PRESS,      /* takes a keyword, and presses that button */
    VERB_BUY,        /* takes an item of the shop that has stopped the run */
    VERB_LOAD_SCENE, /* takes a scene */
    VERB_USE_STUB,   /* with its first keyword, has the stub take over from the game's own code */
    VERB_ENTER,      /* takes an address, and starts the subroutine there */
    VERB_CONTEST,    /* sets up what the game's Contest scores */
    VERB_SHUFFLE,    /* takes a number from 1, and has all chance fall as that seed says */
} VerbRole;

/* An argument as it was typed, with its value if it is an expression. */
typedef struct {
    const char *text;
    bool is_number;
    int64_t number;
} VerbWord;

/* Something that only one game lets the user do, such as `talk`. It becomes a command. `perform` either
 * succeeds, or fails and changes nothing. A table of them ends with a null name. */
typedef struct {
    const char *name, *usage, *summary, *details;
    bool (*perform)(Machine *machine, const VerbArgs *args, Error *error);
    VerbRole role;

    /* Optional, where arguments may be the game's own names. Appends what a word of the usage stands for. If
     * that is no expression, `error` already says why. */
    bool (*read)(const Machine *machine, VerbWord word, VerbArgs *args, Error *error);

    /* Optional. Appends what the user is told once it is done. */
    void (*report)(const Machine *machine, Text *text);
} Verb;

typedef enum {
    GOAL_CONTINUE,
    GOAL_STEP,
    GOAL_UNIT,
    GOAL_NEXT,
    GOAL_FINISH,
    GOAL_UNTIL,
    GOAL_TICK,
    GOAL_FRAME
} GoalKind;

typedef struct {
    GoalKind kind;
    uint64_t count; /* 0 stands for 1 */
    Location until;
    StopReason expected; /* any other stop is a failure; or STOP_NONE */
    bool from_afar;      /* the run begins in another scene than that of `until` */
} Goal;

/* The first three change the machine, and take one moment. The others run it, and so need a debugger. */
typedef enum {
    ACT_SET,   /* `item` becomes `value` */
    ACT_WRITE, /* `bytes` go to `address` */
    ACT_VERB,
    ACT_RUN,   /* to `goal` */
    ACT_CALL,  /* `verb` enters a subroutine, which then runs to its return */
    ACT_WALK,  /* `verb` starts a walk, which then runs to its end */
    ACT_LIMIT, /* runs may take `value` frames */
} ActKind;

typedef struct {
    ActKind kind;
    Span item;
    int64_t value;
    uint32_t address;
    Buffer bytes;
    const Verb *verb;
    VerbArgs args; /* for a set of a pc, `args.at` is the instruction that it means */
    Goal goal;
    StopReason reason; /* at which a recorded run stopped, and `value` says for which time; or STOP_NONE */

    /* These are for a recorded act, which must follow an edit. */
    Location place; /* the instruction, the record or only the scene that it names; or nowhere */
    bool is_lost;   /* that is gone */
} Act;

typedef ARRAY(Act) ActList;

/* Whether every item of a span can be set to the value. `typed` is what the user called the span. */
bool act_can_set(const Machine *machine, const Span *span, const char *typed, int64_t value, Error *error);
Act act_set(const Machine *machine, Span item, int64_t value);

/* A verb with one argument, and one with none. */
Act act_verb(const Verb *verb, int64_t value);
Act act_plain_verb(const Verb *verb);

static inline Act act_run(Goal goal)
{
    return (Act){ACT_RUN, .goal = goal};
}

static inline bool act_runs(const Act *act)
{
    return act->kind >= ACT_RUN;
}

static inline bool verb_walks(const Verb *verb)
{
    return verb->role == VERB_WALK || verb->role == VERB_VISIT;
}

static inline bool act_has_role(const Act *act, VerbRole role)
{
    return act->kind == ACT_VERB && act->verb->role == role;
}

/* For an act that does not run. A failure changes nothing. */
bool act_perform(const Act *act, Machine *machine, Error *error);

/* The same for a set or a write, as part of whatever the machine is doing. */
bool act_store(const Act *act, Machine *machine, Error *error);
bool act_equal(const Act *a, const Act *b);

/* Appends the command that does it. */
void act_add_command(Program *program, const Act *act, Text *text);

/* Sets the `place` of an act that is about to be done to the machine; and has it name another instead. */
void act_find_place(Act *act, const Machine *machine);
void act_move(Act *act, const Program *program, Location to);

Act act_copy(const Act *act);
void act_free(Act *act);
void acts_free(ActList *acts);
