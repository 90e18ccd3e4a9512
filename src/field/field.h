/* A field machine. Its block holds the PlayStation's RAM, then the scratchpad, then the Host. */
#pragma once

#include "field/program.h"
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
} SliceKind;

typedef enum { SLICE_GOING, SLICE_ENDED, SLICE_STALLED, SLICE_AT_TEXT } SliceResult;

/* One context's run of instructions. */
typedef struct {
    SliceKind kind;
    SliceResult result;
    Node node;
    uint32_t base;
    int record;
    int32_t resume_pc; /* where it goes on when the slice above it ends */
    uint64_t first_step;
} Slice;

typedef enum {
    PHASE_NO_SCENE,
    PHASE_LOAD,
    PHASE_LOAD_PLACEMENTS,
    PHASE_LOAD_OBJECTS,
    PHASE_LOAD_SYSTEM,
    PHASE_LOAD_END,
    PHASE_BETWEEN_TICKS,
    PHASE_PLAYER,
    PHASE_SYSTEM,
    PHASE_CUTSCENES,
    PHASE_NODE_SCRIPT,
    PHASE_NODE_MOTION,
    PHASE_SERVICES,
    PHASE_TICK_END,
} Phase;

/* What a script has asked to happen when the tick ends. */
typedef enum { REQUEST_NONE, REQUEST_SCENE, REQUEST_MINIGAME, REQUEST_RETURN, REQUEST_TITLE } Request;

typedef enum { TIMER_FREE, TIMER_STORE, TIMER_HOP, TIMER_CRAWL, TIMER_PALETTE, TIMER_TELEPORT } TimerKind;

/* Engine work that takes time. When it is up, a value is stored or an actor lands, and contexts are released.
 */
typedef struct {
    TimerKind kind;
    int32_t frames;
    Node owner, also_released;
    uint32_t address, size;
    int32_t values[3];
} Timer;

/* What the user has told the stub to answer. */
typedef struct {
    bool lose_battles, lose_minigames, wrong_code, auto_choices;
} Policy;

enum { SLICE_DEPTH_LIMIT = 8, TIMER_LIMIT = 128, CHOICE_MEMORY = 64, VRAM_WIDTH = 1024, VRAM_HEIGHT = 512 };

/* All that the scheduler and the host stub remember. It holds no host pointers. */
typedef struct {
    /* The part that can change what scripts do later. */
    struct {
        int scene;
        uint32_t code_address; /* of the scene's file */
        Request request;
        char next_scene[40];
        Policy policy;
        uint32_t random;
        uint32_t held_buttons, tapped_buttons;
        bool prompting; /* a script waits for confirm or cancel */
        int32_t glide_frames, box_frames;
        int answer; /* to the choice on offer, from 1 */
        struct {
            uint32_t address, turn;
        } choices[CHOICE_MEMORY];
        int32_t morph_frames[POOL_NODES + 1];
        Timer timers[TIMER_LIMIT];
        int timer_end; /* none from here on is in use */
    } world;

    Phase phase;
    int cursor;    /* the next record or trigger row to load */
    uint32_t list; /* the list being walked, and the node reached */
    Node node;
    int visited; /* nodes of that list so far, in case it is circular */
    Site request_site;
    Slice slices[SLICE_DEPTH_LIMIT];
    int depth;
    uint32_t stalled_at[POOL_NODES + 1]; /* the instruction that each context will retry, or 0 */
    int save_block;                      /* of the card's save that was loaded, or 0 */
    bool unsettled;                   /* it was opened with gaps, which the first run fills by assumption */
    uint8_t learned[SAVE_BLOCK_SIZE]; /* see Machine */
    uint16_t vram[VRAM_HEIGHT][VRAM_WIDTH];
} Host;

#define SCRATCHPAD_OFFSET RAM_SIZE
#define HOST_OFFSET (RAM_SIZE + 4096U)
#define HOST_FIELD(member) (HOST_OFFSET + (uint32_t)offsetof(Host, member))

/* How an open-ended run notices that nothing new can happen. Times are frames plus one, so that 0 is never.
 */
typedef struct {
    Map seen;
    uint64_t last_free, last_pad_read, last_clip_read[POOL_NODES + 1];
    uint64_t stalls, last_stall; /* in a row, and the step of the last; a bare machine has no ticks */
} Watchdog;

struct Field {
    Machine machine;
    Host *host;
    const FieldProgram *program;

    /* The instruction being executed. */
    Node caller;
    uint32_t base;
    bool retrying;
    const char *fault; /* why it gave OUTCOME_FAULT */

    Watchdog watchdog;
    Op long_op; /* one of more than eight bytes, which is decoded anew each time */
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
Machine *field_new_machine(Program *program, bool bare);

/* Makes `scene` the next thing that the machine does. A bare machine runs its first record.
 * NOWHERE leaves it with no scene. */
void field_enter_scene(Field *f, int scene);
