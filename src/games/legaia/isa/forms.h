/* The instruction table, from which decoding, listing, assembling, execution and help all follow.
 *
 * A form's encoding lists its bytes in order. `4C` is a fixed byte and `name:type` an operand; `=00-0F,FF`
 * after an operand limits the byte that selects the form. An operand called `_` is never read but must be
 * kept, one called `n` counts the items of a later array, and one named after a Kind takes names of that
 * kind.
 *
 * The game has three such tables: for field scripts, for effect programs and for idle motion.
 *
 * In a field script, an opcode with bit 7 set that starts no form is *prefixed*: the next byte is the id of
 * the context that it acts on, and the rest reads as if neither were there. */
#pragma once

#include "game/analysis.h"
#include "games/legaia/isa/kinds.h"
#include "games/legaia/isa/ram_map.h"

typedef struct Field Field;
typedef struct Op Op;

/* What an instruction does to the pc. All but the first two leave it alone, or involve the scheduler. */
typedef enum {
    OUTCOME_NEXT,
    OUTCOME_JUMP,
    OUTCOME_STAY,
    OUTCOME_YIELD,
    OUTCOME_TEXT,
    OUTCOME_NESTED, /* another script runs before the next instruction */
    OUTCOME_DERAIL, /* it stays, but after a prefix it lands on the id byte */
    OUTCOME_MOVED,  /* it has set the pc itself */
    OUTCOME_FAULT,
    OUTCOME_COUNT,
} Outcome;

/* `c` is the context acted on: the caller, or the one that a prefix names. */
typedef Outcome Semantics(Field *f, const Op *op, Node c);

/* One tick of a motion that `op` began on `actor`. True when it is over. */
typedef bool Motion(Field *f, const Op *op, Node actor);

/* FLOW_PARK starts a motion: it waits only if the context is already busy. */
typedef enum {
    FLOW_NEXT,
    FLOW_JUMP,
    FLOW_BRANCH,
    FLOW_WAIT,
    FLOW_PARK,
    FLOW_YIELD,
    FLOW_TEXT,
    FLOW_CHOICE,
    FLOW_STOP,
    FLOW_INVALID,
    FLOW_PAUSE,   /* an effect or idle motion lets time pass */
    FLOW_RESTART, /* back to the start of the variant */
    FLOW_HALT,
} FormFlow;

/* Whether the source project ran the game's own code, read it, or concluded it from other evidence. */
typedef enum { CHECKED, DOCUMENTED, INFERRED } Certainty;

enum { BELOW = -1, ABOVE = 1 };

/* What a form does to the flags, items and other things that its operands name. */
typedef enum {
    ONLY_NAMES,
    SETS,
    CLEARS,
    TESTS, /* it jumps if the flag is set, or the thing is there */
    TESTS_CLEAR,
    AWAITS_SET,
    AWAITS_CLEAR,
    GIVES,
    TAKES,
    STARTS,
} Access;

enum {
    INERT = 1 << 0,        /* nothing would be lost if it never ran */
    TIMED = 1 << 1,        /* it waits for as many frames as its first operand says */
    RELOCATES = 1 << 2,    /* it changes where its actor is */
    TO_TILE = 1 << 3,      /* and its operands x and z say where to */
    HANDS_OVER = 1 << 4,   /* the scene may end, or another script take over */
    CALLS_ENGINE = 1 << 5, /* a battle, minigame or menu follows, in which the engine writes its own flags */
    BINDS_CLIP = 1 << 6,
    DROPS_CLIP = 1 << 7,
    DERAILS = 1 << 8, /* with a prefix it cannot wait: see OUTCOME_DERAIL */
    SIGNALS = 1 << 9, /* it writes something that other programs test, and that has no name */
    TURNS = 1 << 10,  /* it changes at once which way its actor faces */
};

/* What its operands mean, where their kinds do not say. */
typedef enum {
    CONCERN_NONE,
    CONCERN_STORE,   /* it writes `does.address` */
    CONCERN_MONEY,   /* it adds to that, down to `does.value` */
    CONCERN_NUMBER,  /* it compares that */
    CONCERN_COUNTER, /* it sets a counter, or adds `does.value` times its operand */
    CONCERN_LEVEL,
    CONCERN_WORN,
    CONCERN_BOX,
    CONCERN_FINE_BOX,
    CONCERN_PLAYER_BOX, /* `does.value` says whether it jumps for a player who is within it */
    CONCERN_REGION,
    CONCERN_POINT,  /* it puts its actor at x and z, in units */
    CONCERN_SOURCE, /* or where another is */
    CONCERN_BUTTON,
    CONCERN_DIRECTION,
    CONCERN_OPEN_WALLS,
    CONCERN_SHUT_WALLS,
    CONCERN_SCENE,
    CONCERN_MOVIE,
    CONCERN_RETURN_POINT,
    CONCERN_BATTLE,
    CONCERN_CUTSCENE,
    CONCERN_PLACEMENT,
    CONCERN_EFFECT, /* it starts the effect program numbered by its operand plus `does.value` */
    CONCERN_SHOP,
    CONCERN_PICKER,
    CONCERN_BOARD,
    CONCERN_COIN_COUNTER,
    CONCERN_COUNTDOWN,
    CONCERN_SPLIT,
    CONCERN_CRAWL,
    CONCERN_FADE,
    CONCERN_SHOT,
    CONCERN_OWN_CAMERA, /* it ends a shot */
    CONCERN_LIGHT,      /* it may take the data block after it, and so jump over that */
    CONCERN_FLOOR_WAVE,
    CONCERN_IDLE_BIT,
    CONCERN_LOOP_START, /* `does.address` says which loop */
    CONCERN_LOOP_END,
} Concern;

/* Flags that a form uses without naming them: `count` of them from `first`. */
typedef struct {
    Kind kind;
    Use use;
    uint16_t first, count;
    bool maybe;
} Implied;

/* All that cross-references, checks and explanations know of a form. */
typedef struct {
    Access access;
    unsigned traits;
    Concern concern;
    const char *words;      /* what it waits for; for a motion, what that is called */
    const Implied *implied; /* they end with a count of 0 */
} Effects;

typedef struct {
    const char *mnemonic, *encoding, *aliases;
    FormFlow flow;
    Certainty certainty;
    struct {
        Semantics *execute;
        Motion *motion;
        const char *call; /* the rest are parameters, for functions that serve several forms */
        uint32_t address, size;
        int32_t value;
    } does;
    const char *summary;
    Effects effects;
} Form;

typedef enum { SET_FIELD, SET_EFFECT, SET_IDLE, SET_COUNT } FormSet;

/* The forms before `first_plain` apply only in their own setting; the rest are tried in order. */
typedef struct {
    const Form *forms;
    size_t count, first_plain;
} FormTable;

enum { FORM_COUNTED_TEXT, FORM_LEFTOVER_TEXT, FORM_BOX_HIDE, FORM_FIRST_PLAIN };

enum { FORM_LAST_VARIANT, FORM_VARIANT, FORM_FIRST_MOTION };

extern const Form field_forms[];
extern const FormTable field_table, effect_table, idle_table;
