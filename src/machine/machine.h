/* A machine is a running program. All of its state is one block of bytes and a clock:
 *
 *     | the game's address space, packed | the VM's private state: scheduler, host stub |
 *
 * so a snapshot is a copy and a run is deterministic. An *offset* is an index into that block; the VM maps
 * the game's addresses to offsets. A VM embeds Machine at the start of its own struct. */
#pragma once

#include "machine/calls.h"

/* Some bits of the block. The mask is one run of bits within the `size` bytes, which are at most four. */
typedef struct {
    uint32_t offset, size, mask;
    bool is_signed;
} Place;

static inline int64_t place_value(Place place, uint32_t raw)
{
    if (place.is_signed) return sign_extend(raw, place.size);
    return (raw & place.mask) >> __builtin_ctz(place.mask);
}

typedef struct {
    uint64_t moment; /* units of work done: instructions, retries, host phases, the user's acts */
    uint64_t step;   /* instructions begun, not counting retries of a wait */
    uint64_t frame;
    uint64_t calls;
} Clock;

typedef enum {
    EVENT_ARRIVE, /* the next unit begins the instruction at `site`; sent at a break mark or the step alarm */
    EVENT_READ,   /* of trapped bits: `place`, `old` */
    EVENT_WRITE,  /* of trapped bits, once they have changed: `place`, `old`, `new` */
    EVENT_EXECUTE, /* the instruction at `site` has begun */
    EVENT_CROSS,   /* it has acted on the context `target` */
    EVENT_CALL,    /* `call` */
    EVENT_TEXT,    /* dialogue is shown */
    EVENT_SPAWN,   /* the context `target` was started */
    EVENT_FINISH,  /* the script at `site` has ended its turn; `target` is 1 if it will start again by itself
                    */
    EVENT_SCENE,   /* a scene was asked for */
    EVENT_LAYOUT,  /* contexts have come, gone or moved in memory */
    EVENT_TICK,    /* a pass of the game loop has ended */
} EventKind;

#define EVENT_BIT(kind) (1U << (kind))

typedef struct {
    EventKind kind;
    Place place;
    uint32_t old, new; /* all `place.size` bytes */
    int target;
    const Call *call;
} Event;

/* Hears the kinds of event in `wanted`. It may call machine_halt, and must not change the machine's state. */
typedef struct {
    void (*notify)(void *data, const Event *event);
    void *data;
    uint32_t wanted;
} Observer;

/* clang-format off */
#define STOP_REASONS(X)                                                                             \
    X(STOP_NONE, "none") X(STOP_STEP, "step") X(STOP_BREAKPOINT, "breakpoint") X(STOP_WATCH, "watch") \
    X(STOP_CATCH, "catch") X(STOP_INTERRUPT, "interrupt") X(STOP_CHOICE, "choice") X(STOP_IDLE, "idle") \
    X(STOP_STUCK, "stuck") X(STOP_SCENE, "scene") X(STOP_END, "end") X(STOP_START, "start")           \
    X(STOP_FAULT, "fault") X(STOP_LIMIT, "limit")
/* clang-format on */

#define STOP_CONSTANT(constant, word) constant,
typedef enum { STOP_REASONS(STOP_CONSTANT) } StopReason;

const char *stop_reason_word(StopReason reason);

typedef struct {
    StopReason reason;
    Site site;
    char message[768];
} Stop;

/* One byte and one moment for each byte of a scene. Neither is state: they outlive a restore. */
enum { MARK_BREAK = 1, MARK_FRESH = 2, MARKS_MARGIN = 0x10000 };

typedef struct {
    uint8_t *flags;      /* MARK_FRESH until the instruction first runs */
    uint64_t *first_run; /* the moment at which it did */
    size_t size;         /* with a margin at both ends, for a pc that leaves its record */
} Marks;

/* An embedder's answers to engine calls. It is asked once for each call; a replay reuses what it said. */
typedef struct {
    int32_t (*answer)(void *data, const Call *call, int32_t stub_answer);
    void *data;
    uint64_t asked; /* the ordinal of the last call that it saw */
    Map answers;    /* those that differ from the stub's, by ordinal */
} CallHandler;

typedef struct Machine {
    uint8_t *bytes;
    uint8_t *write_traps, *read_traps; /* for each byte, the bits whose access is an event */
    Clock clock;
    uint64_t deadline;   /* a run returns when the moment reaches this */
    uint64_t step_alarm; /* from this step on, every arrival is an event */
    Site site;
    Observer observer;
    bool halted;     /* by an observer, as opposed to stopped by the VM; whoever asks clears it */
    bool open_ended; /* the VM is to stop as idle or stuck once nothing new can happen */

    Program *program;
    const Vm *vm;
    size_t size;
    bool bare;                             /* no world around the VM */
    bool resumed;                          /* from a game in progress, so it opens just where that was */
    uint32_t unknown_offset, unknown_size; /* what the opened file did not hold */
    uint32_t
        learned_offset; /* of a mask, in the block, of the bits there that the user has set since; or 0 */
    Stop stop;          /* why the VM itself ended the last run, if it did */
    CallLog *log;
    CallHandler handler;
    ARRAY(Marks) marks; /* by scene + 1, so that code in no scene has some too */
    uint64_t newest_first_run;
} Machine;

/* For a VM: a zeroed machine of `struct_size` bytes whose block has `size`. It retains the program. */
Machine *machine_new(Program *program, size_t struct_size, size_t size);
void machine_free(Machine *machine);

/* Gives `to` the state of `from`, a machine of the same VM. */
void machine_copy_state(Machine *to, const Machine *from);

/* For a VM: marks part of the block as unknown, with room for its mask. It clears `unknown_size` once it has
 * had to assume what is there. */
void machine_set_unknown(Machine *machine, uint32_t offset, uint32_t size, uint32_t learned_offset);

/* An independent machine in the same state, with an empty log. */
Machine *machine_clone(const Machine *machine);

/* Runs until the moment reaches `deadline`, an observer halts the run, or the VM stops it. */
void machine_run(Machine *machine, uint64_t deadline);

/* Ends the run after the present unit, or before the instruction that has just arrived. */
static inline void machine_halt(Machine *machine)
{
    machine->deadline = 0;
    machine->halted = true;
}

/* For a VM: halts with a reason, blaming the present site. */
PRINTF_LIKE(3, 4) void machine_stop(Machine *machine, StopReason reason, const char *format, ...);

static inline bool machine_wants(const Machine *machine, EventKind kind)
{
    return machine->observer.wanted & EVENT_BIT(kind);
}

static inline void machine_notify(Machine *machine, EventKind kind, int target)
{
    if (machine_wants(machine, kind))
        machine->observer.notify(machine->observer.data, &(Event){.kind = kind, .target = target});
}

static inline Site site_of_nobody(Agent agent, int scene)
{
    return (Site){agent, NO_CONTEXT, {scene, NOWHERE, 0}, 0};
}

/* For a VM: logs an engine call in two parts, so that the arguments go straight into the log.
 * The second returns the stub's `answer`, or the one that an embedder gives instead. */
Call *machine_begin_call(Machine *machine, const char *name, const char *signature);
int32_t machine_end_call(Machine *machine, Call *call, int32_t answer);

/* The marks of a record, indexed by pc. Any pc of 16 bits, signed or not, is within them. */
typedef struct {
    uint8_t *flags;
    uint64_t *first_run;
} RecordMarks;

RecordMarks machine_marks(Machine *machine, Location location);

/* For a VM: notes that the instruction at `pc` runs in the present unit. */
static inline void machine_mark_run(Machine *machine, RecordMarks marks, int32_t pc)
{
    if (!(marks.flags[pc] & MARK_FRESH)) return;
    marks.flags[pc] &= (uint8_t)~MARK_FRESH;
    marks.first_run[pc] = machine->newest_first_run = machine->clock.moment;
}

/* Whether the instruction had run by the present moment. */
bool machine_has_run(Machine *machine, Location location);

/* Forgets what ran and what was answered from the present moment on, when the future changes. */
void machine_forget_future(Machine *machine);
