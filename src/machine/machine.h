/* A machine is a running program. All of its state is one block of bytes and a clock:
 *
 *     | the game's address space, packed | the private state: scheduler, host stub |
 *
 * so a snapshot is a copy and a run is deterministic. An *offset* is an index into that block; the game maps
 * its addresses to offsets. A game embeds Machine at the start of its own struct. */
#pragma once

#include "machine/context.h"
#include "machine/conversation.h"
#include "machine/tally.h"
#include "program/isa.h"

typedef struct {
    uint64_t moment; /* units of work done: instructions, retries, host phases, the user's acts */
    uint64_t step;   /* instructions begun, not counting retries of a wait */
    uint64_t frame;
    uint64_t calls;
} Clock;

typedef enum {
    EVENT_ARRIVE, /* the next unit begins the instruction at `site`; sent at a break mark or the step alarm */
    EVENT_PASS,  /* the same in a background program, where it is no step; sent at a break mark or an alarm of
                    0 */
    EVENT_READ,  /* of trapped bits: `place`, `old` */
    EVENT_WRITE, /* of trapped bits, once they have changed: `place`, `old`, `new` */
    EVENT_EXECUTE, /* the instruction at `site` has begun */
    EVENT_CROSS,   /* it has acted on the context `target` */
    EVENT_CALL,    /* `call` */
    EVENT_TEXT,    /* `call` shows dialogue; see machine_say */
    EVENT_SPAWN,   /* the context `target` was started */
    EVENT_FINISH,  /* the script at `site` has ended its turn; `target` is 1 if it restarts by itself */
    EVENT_SCENE,   /* a scene was asked for */
    EVENT_LAYOUT,  /* contexts have come, gone or moved in memory */
    EVENT_TICK,    /* a pass of the game loop has ended */
} EventKind;

#define EVENT_BIT(kind) (1U << (kind))
#define ARRIVALS (EVENT_BIT(EVENT_ARRIVE) | EVENT_BIT(EVENT_PASS))

/* Whether it comes before a unit of work, and not during one. */
static inline bool event_is_arrival(EventKind kind)
{
    return kind == EVENT_ARRIVE || kind == EVENT_PASS;
}

typedef struct {
    EventKind kind;
    Place place;
    uint32_t old, new; /* all `place.size` bytes */
    int target;
    const Call *call;
    const char *text; /* that is shown */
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
    X(STOP_SHOP, "shop") X(STOP_FAULT, "fault") X(STOP_LIMIT, "limit")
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

/* Answers engine calls in place of the stub. It may write to memory. */
typedef struct {
    int32_t (*answer)(void *data, const Call *call, Answering answering);
    void *data;
} CallHandler;

typedef ARRAY(Site) SiteList;

/* How a game runs. Members marked optional may be null. */
typedef struct {
    Machine *(*create)(Program *program, bool bare);
    void (*free)(Machine *machine); /* optional; frees only what the game added */

    /* Does units of work until the moment reaches the machine's deadline. Before it compares the two, it
     * sends EVENT_ARRIVE if the next unit is a step at a break mark or past the alarm, except at the moment
     * at which the run began. A machine that cannot go on calls machine_stop without advancing. */
    void (*run)(Machine *machine);

    /* Optional. Says that an open-ended run begins, so that it looks for repeats afresh. */
    void (*begin_open_run)(Machine *machine);

    /* Optional. Fails, saying what to do, if a long run from here would have no meaning. */
    bool (*is_ready)(const Machine *machine, Error *error);

    /* The instruction that is due, if any. True if the next unit begins it, as a step. */
    bool (*next_site)(const Machine *machine, Site *site);

    /* Optional. Whether an instruction of several units is partly done. `step` then finishes it first. */
    bool (*under_way)(const Machine *machine);

    /* Both optional. The calls in progress, innermost first; and the depth that `next` must not exceed. */
    void (*backtrace)(const Machine *machine, SiteList *frames);
    int (*call_depth)(const Machine *machine);

    /* Optional. Appends the names of the game's routines that a stub has stood in for since a moment. */
    void (*stubbed)(const Machine *machine, uint64_t since, StringList *names);

    /* The offset of `size` bytes at a game address; false if they are not all in memory. */
    bool (*translate)(const Machine *machine, uint32_t address, uint32_t size, uint32_t *offset);

    /* Optional. The loaded scene, or NOWHERE; by default, the first. */
    int (*scene)(const Machine *machine);

    /* The address of a record's first byte; false if it is not in memory. */
    bool (*record_address)(const Machine *machine, int scene, int record, uint32_t *address);
    void (*contexts)(const Machine *machine, ContextList *contexts);

    const Variable *variables;
    const Variable *memory_words; /* optional; the game's own ways to write a number in memory */
    const StructType *structs;
    uint32_t events;       /* the EVENT_BIT of each that can be caught */
    uint32_t memory_start; /* where the Memory pane opens */
} MachineType;

/* For a machine that mirrors something else, and fetches most of its bytes only when they are wanted. */
typedef struct {
    void (*fetch)(void *data, uint32_t offset, uint32_t size);
    void *data;
} Supplier;

struct Machine {
    uint8_t *bytes;
    uint8_t *write_traps, *read_traps; /* for each byte, the bits whose access is an event */
    TallyTable writes;
    Clock clock;
    uint64_t deadline;   /* a run returns when the moment reaches this */
    uint64_t step_alarm; /* from this step on, every arrival is an event */
    Site site;
    Observer observer;
    bool halted;     /* by an observer, as opposed to stopped by the game; whoever asks clears it */
    bool open_ended; /* the game is to stop as idle or stuck once nothing new can happen */

    Program *program;
    const Game *game;
    const MachineType *type;
    size_t size;
    bool bare;                             /* no world around the VM */
    bool from_state;                       /* it began as a game in progress */
    uint32_t unknown_offset, unknown_size; /* what the opened file did not hold */
    uint32_t
        learned_offset; /* of a mask, in the block, of the bits there that the user has set since; or 0 */
    Stop stop;          /* why the game itself ended the last run, if it did */
    CallLog *log;
    Conversation conversation;
    CallHandler handler;
    Supplier supplier;
    ARRAY(Marks) marks; /* by scene + 1, so that code in no scene has some too */
    uint64_t newest_first_run;
};

/* For a game: a zeroed machine of `struct_size` bytes whose block has `size`. It retains the program. */
Machine *machine_new(Program *program, const MachineType *type, size_t struct_size, size_t size);
void machine_free(Machine *machine);

/* Gives `to` the state of `from`, a machine of the same game. */
void machine_copy_state(Machine *to, const Machine *from);

/* For a game: marks part of the block as unknown, with room for its mask. It clears `unknown_size` once it
 * has had to assume what is there. */
void machine_set_unknown(Machine *machine, uint32_t offset, uint32_t size, uint32_t learned_offset);

/* An independent machine in the same state, with an empty log. */
Machine *machine_clone(const Machine *machine);

/* Runs until the moment reaches `deadline`, an observer halts the run, or the game stops it. */
void machine_run(Machine *machine, uint64_t deadline);

static inline int machine_scene(const Machine *machine)
{
    return machine->type->scene ? machine->type->scene(machine) : 0;
}

static inline bool machine_next_site(const Machine *machine, Site *site)
{
    return machine->type->next_site(machine, site);
}

static inline bool machine_translate(const Machine *machine, int64_t address, uint32_t size, uint32_t *offset)
{
    return address == (uint32_t)address && machine->type->translate(machine, (uint32_t)address, size, offset);
}

/* The same, for bytes that the user is about to see. */
static inline bool machine_consult(const Machine *machine, int64_t address, uint32_t size, uint32_t *offset)
{
    if (!machine_translate(machine, address, size, offset)) return false;
    if (machine->supplier.fetch) machine->supplier.fetch(machine->supplier.data, *offset, size);
    return true;
}

static inline bool machine_require_byte(const Machine *machine, int64_t address, uint32_t *offset,
                                        Error *error)
{
    return machine_consult(machine, address, 1, offset) ||
           fail(error, "0x%llx is not in the game's memory", (unsigned long long)address);
}

static inline int machine_call_depth(const Machine *machine)
{
    return machine->type->call_depth ? machine->type->call_depth(machine) : 0;
}

static inline bool machine_under_way(const Machine *machine)
{
    return machine->type->under_way && machine->type->under_way(machine);
}

/* A record's bytes as they are in the machine now; the program's if its scene is not loaded. */
Code machine_code(const Machine *machine, int scene, int record);

/* The record and pc of a game address; false if no loaded record holds it. */
bool machine_locate(const Machine *machine, uint32_t address, Location *location);

/* Adds the routines that a stub has stood in for since a moment, unless they are in the list. */
void machine_add_stubbed(const Machine *machine, uint64_t since, StringList *names);

/* How a run is watched and ended; each member is as in a Machine. */
typedef struct {
    Observer observer;
    uint64_t step_alarm;
    bool open_ended;
} RunMode;

/* Returns the mode that it replaces, for putting back. */
RunMode machine_swap_mode(Machine *machine, RunMode mode);

/* Has an open-ended run look for repeats afresh. */
void machine_begin_open_run(Machine *machine);

/* Ends the run after the present unit, or before the instruction that has just arrived. */
static inline void machine_halt(Machine *machine)
{
    machine->deadline = 0;
    machine->halted = true;
}

/* For a game: halts with a reason, blaming the present site. */
PRINTF_LIKE(3, 4) void machine_stop(Machine *machine, StopReason reason, const char *format, ...);

static inline bool machine_wants(const Machine *machine, EventKind kind)
{
    return machine->observer.wanted & EVENT_BIT(kind);
}

static inline void machine_notify(Machine *machine, EventKind kind, int target)
{
    if (kind == EVENT_LAYOUT) machine->writes.rest.moved = true;
    if (machine_wants(machine, kind))
        machine->observer.notify(machine->observer.data, &(Event){.kind = kind, .target = target});
}

static inline Site site_of_nobody(Agent agent, int scene)
{
    return (Site){agent, NO_CONTEXT, {scene, NOWHERE, 0}, 0};
}

/* For a game: logs an engine call in two parts, so that the arguments go straight into the log.
 * The second returns the stub's `answer`, or the one that an embedder gives instead. */
Call *machine_begin_call(Machine *machine, const char *name, const char *signature);
int32_t machine_end_call(Machine *machine, Call *call, int32_t answer);

/* The two halves of machine_end_call, for a call whose arguments say what was answered. */
int32_t machine_ask(Machine *machine, Call *call, Answering answering);
void machine_announce_call(Machine *machine, const Call *call);

/* The marks of a record, indexed by pc. Any pc of 16 bits, signed or not, is within them. */
typedef struct {
    uint8_t *flags;
    uint64_t *first_run;
} RecordMarks;

RecordMarks machine_marks(Machine *machine, Location location);

/* Forgets what has run, and where the breakpoints are. It is for a copy that has no use for either. */
void machine_drop_marks(Machine *machine);

/* For a game: notes that the instruction at `pc` runs in the present unit. */
static inline void machine_mark_run(Machine *machine, RecordMarks marks, int32_t pc)
{
    if (!(marks.flags[pc] & MARK_FRESH)) return;
    marks.flags[pc] &= (uint8_t)~MARK_FRESH;
    marks.first_run[pc] = machine->newest_first_run = machine->clock.moment;
}

/* Whether the instruction had run by the present moment. */
bool machine_has_run(Machine *machine, Location location);

/* Forgets what ran and was said from the present moment on, when the future changes. */
void machine_forget_future(Machine *machine);
