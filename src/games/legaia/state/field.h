/* A field machine. Its block holds the PlayStation's RAM, then the scratchpad, then the Host. */
#pragma once

#include "games/legaia/isa/program.h"
#include "games/legaia/state/engine_state.h"
#include "games/legaia/state/pilot.h"
#include "machine/memory.h"

enum { OP_ARGS_LIMIT = 9, OP_CACHE_SIZE = 2048 };

/* An instruction ready to run. It does not depend on where it lies. */
struct Op {
    uint64_t raw; /* the eight bytes that it was decoded from */
    Semantics *execute;
    const Form *form;
    int16_t advance[OUTCOME_COUNT]; /* what each outcome adds to the pc */
    int32_t args[OP_ARGS_LIMIT];    /* the operands that are read; an array or text gives its offset */
    int16_t prefix;                 /* as in Decoded */
    uint8_t prefixed;
    bool cancels_motion; /* the one instruction that a busy target accepts */
};

typedef enum {
    SLICE_RUNNER,     /* an engaged context's turn */
    SLICE_AFTER_TEXT, /* the control or choice that follows a page */
    SLICE_PROLOGUE,   /* at scene load */
    SLICE_NESTED,     /* a prologue that runs from inside an instruction */
    SLICE_BARE,
    SLICE_EFFECT, /* these two are not of a field script */
    SLICE_IDLE,
} SliceKind;

typedef enum { SLICE_GOING, SLICE_ENDED, SLICE_STALLED, SLICE_AT_TEXT } SliceResult;

/* One context's run of instructions. */
typedef struct {
    SliceKind kind;
    SliceResult result;
    Node node;
    uint32_t base;
    int record;
    int32_t resume_pc; /* where it goes on when the slice above it ends; for idle motion, where it restarts */
    int32_t executed;  /* of instructions that are no steps */
    int copy;          /* of a background program: how many others run the same record */
    uint64_t first_step;
} Slice;

static inline bool slice_is_script(const Slice *slice)
{
    return slice->kind < SLICE_EFFECT;
}

typedef enum {
    PHASE_NO_SCENE,
    PHASE_LOAD,
    PHASE_LOAD_PLACEMENTS,
    PHASE_LOAD_OBJECTS,
    PHASE_LOAD_SYSTEM,
    PHASE_LOAD_END,
    PHASE_BETWEEN_TICKS,
    PHASE_PLAYER,
    PHASE_BOX,
    PHASE_NEXT_NODE,
    PHASE_SYSTEM_DONE,
    PHASE_ACTOR_MOTION,
    PHASE_ACTOR_CLIP,
    PHASE_TICK_END,
} Phase;

/* What a script has asked to happen when the tick ends. */
typedef enum { REQUEST_NONE, REQUEST_SCENE, REQUEST_MINIGAME, REQUEST_RETURN, REQUEST_TITLE } Request;

/* The player is free when the scene's count of engagements is 0. These are the ways to lose a share of it. */
typedef enum { LEAK_NONE, LEAK_DIED, LEAK_DISENGAGED, LEAK_RESPAWNED, LEAK_RETURN } LeakKind;

typedef struct {
    LeakKind kind;
    Node node;
    Site site;
} Leak;

/* What the user has told the stub to answer. */
typedef struct {
    bool lose_battles, lose_minigames, wrong_code, auto_choices;
} Policy;

/* Effects start one another, each inside the last, until the pool is empty. */
enum { NESTING_LIMIT = 8, SLICE_DEPTH_LIMIT = NESTING_LIMIT + POOL_NODES };
enum { CHOICE_MEMORY = 64, VRAM_WIDTH = 1024, VRAM_HEIGHT = 512 };

/* All that the scheduler and the host stub remember. It holds no host pointers. */
typedef struct {
    /* The part that can change what scripts do later. */
    struct {
        int scene;
        uint32_t code_address; /* of the scene's file */
        Request request;
        char next_scene[40];
        Policy policy;
        uint32_t held_buttons, tapped_buttons;
        bool prompting; /* a script waits for confirm or cancel */
        int32_t box_frames;
        int answer; /* to the choice on offer, from 1 */
        struct {
            uint32_t address, turn;
        } choices[CHOICE_MEMORY];
        PilotState pilot;
    } world;

    uint32_t random;
    Phase phase;
    int cursor;  /* the next record or tile to load */
    size_t list; /* the list being walked, the node reached and its successor */
    Node node, next;
    int visited; /* nodes of that list so far, in case it is circular */
    bool has_map;
    bool knows_view;    /* the game's own camera has kept CFLAG_UNSEEN up to date */
    bool lacks_effects; /* and a script has started one */
    bool must_land;     /* at this place, when the load or the return ends */
    MapPoint landing;
    Leak leak;
    PilotMemory pilot;
    Site request_site;
    Slice slices[SLICE_DEPTH_LIMIT];
    int depth;
    uint32_t stalled_at[POOL_NODES + 1]; /* the instruction that each context will retry, or 0 */
    int save_block;                      /* of the card's save that was loaded, or 0 */
    bool unsettled;                   /* it was opened with gaps, which the first run fills by assumption */
    uint8_t learned[SAVE_BLOCK_SIZE]; /* see Machine */
    EngineState engine;
    uint16_t vram[VRAM_HEIGHT][VRAM_WIDTH];
} Host;

#define HOST_OFFSET (RAM_SIZE + 4096U)
#define HOST_FIELD(member) (HOST_OFFSET + (uint32_t)offsetof(Host, member))

/* How an open-ended run notices that nothing new can happen. Times are frames plus one; 0 is never. */
typedef struct {
    Map seen;
    uint64_t last_news, last_free, last_at_ease, last_pad_read, last_cutscene, last_draw;
    int cutscene;                       /* the record that was last started */
    int free_ticks;                     /* in a row */
    uint64_t last_look[POOL_NODES + 1]; /* at a node's position or clip, by a program that tests it */
    uint64_t draws[POOL_NODES + 1];     /* of random numbers, by its effect or idle motion */
    Map signals;                 /* by scene and record: whether an effect or idle program writes any flag */
    uint64_t stalls, last_stall; /* in a row, and the step of the last; a bare machine has no ticks */
} Watchdog;

struct Field {
    Machine machine;
    Host *host;
    const FieldProgram *program;

    /* The instruction being executed. */
    int copy; /* of a background program: how many others run the same record */
    Node caller;
    uint32_t base;
    bool retrying;
    const char *fault; /* why it gave OUTCOME_FAULT */

    Watchdog watchdog;
    struct EngineTools *tools; /* or NULL */
    Op long_op;                /* one of more than eight bytes, which is decoded anew each time */
    Op cache[OP_CACHE_SIZE];
};

static inline Field *as_field(Machine *machine)
{
    return (Field *)machine;
}

static inline const Field *as_const_field(const Machine *machine)
{
    return (const Field *)machine;
}

/* A machine with zeroed memory. Unless bare, it has a new game's state and no scene. */
extern const MachineType stub_machines;

Machine *field_new_machine(Program *program, bool bare);

/* Makes `scene` the next thing that the machine does. A bare machine runs its first record.
 * NOWHERE leaves it with no scene. */
void field_enter_scene(Field *f, int scene);

/* The slice that is running or has just ended; NULL if there is none. */
static inline Slice *slice_top(const Field *f)
{
    return f->host->depth ? &f->host->slices[f->host->depth - 1] : NULL;
}

static inline const Man *loaded_man(const Field *f)
{
    return &field_scene(f->machine.program, f->host->world.scene)->man;
}

enum { VERB_TALK, VERB_SPAWN, VERB_MOVE }; /* the first three of the game's verbs */

/* The game's variables and structs, as users name them in expressions. */
extern const Variable field_variables[];
enum { STRUCT_CONTEXT, STRUCT_CHARACTER };
extern const StructType field_structs[];
