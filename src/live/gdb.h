/* An emulator's GDB server, as the same few operations whichever emulator it is. docs/how-to/attach.md lists
 * how they differ. Everything but gdb_advance and gdb_pause needs the game to be stopped, unless the dialect
 * is `by_frame`. */
#pragma once

#include "game/live.h"
#include "live/link.h"

typedef struct {
    const char *name;
    const char *feature; /* how its answer to qSupported gives it away */
    uint32_t read_size;
    bool slow;          /* reading all of memory takes seconds */
    bool by_frame;      /* it answers once a frame, all that has come by then, and even while the game runs */
    bool leaves_breaks; /* a plain `c` gets it off a breakpoint */
    bool stops_after;   /* at a watchpoint, the access has been made */
    bool watches_bytes; /* a watchpoint covers one address, and its stop looks like any other */
    const char *deafness; /* what to do if it accepts breakpoints and never stops at them */
} Dialect;

/* A breakpoint; a watchpoint on writes to an aligned word; and one on reads of a byte. */
typedef enum { TRAP_BREAK, TRAP_WRITE, TRAP_READ, TRAP_KINDS } Trap;

/* One whose reply has not been taken yet. */
typedef struct {
    enum { REQUEST_PLAIN, REQUEST_TRAP, REQUEST_MEMORY } kind;
    Range range;
} GdbRequest;

typedef struct {
    uint32_t address;
    Buffer bytes;
} FetchedBytes;

typedef enum {
    HALT_ASKED, /* by us */
    HALT_STEP,  /* one instruction on from a trap */
    HALT_TRAP,  /* at a breakpoint or a watchpoint */
    HALT_USER,  /* in the emulator */
} Halt;

typedef struct {
    Link link;
    const Dialect *dialect;
    Text reply;
    ARRAY(GdbRequest) unanswered;
    AddressList traps[TRAP_KINDS]; /* those that are set */
    bool running;
    bool stop_came; /* among the replies to other requests */

    ARRAY(FetchedBytes) fetched; /* ahead of need, since the game last moved */
    RangeList expected;          /* to be fetched ahead at each stop, along with the registers */

    /* The last stop. */
    Halt halt;
    const LiveProcessor *processor;
    Registers registers;
    uint32_t last_store;           /* the due store that this step has run, or 0 */
    uint32_t due_store, due_watch; /* the instruction that is about to write a watched word, or 0 */
} GdbServer;

static inline uint32_t gdb_pc(const GdbServer *server)
{
    return server->registers[server->processor->pc];
}

/* Connects, and stops the game. The stub must be closed even if this fails. */
bool gdb_open(GdbServer *server, const LiveProcessor *processor, const char *name, int timeout);

/* Removes every trap and lets the game run, as far as the link allows. A second call does nothing. */
void gdb_close(GdbServer *server);

/* Where each request costs a frame, asks for memory that will soon be read, without waiting for it. What
 * comes serves gdb_read until the next stop, write or gdb_forget. */
void gdb_fetch_ahead(GdbServer *server, const RangeList *ranges);
void gdb_forget(GdbServer *server);

/* False, with the link still good, if the emulator refuses. A write counts only if it reads back. */
bool gdb_read(GdbServer *server, uint32_t address, uint8_t *bytes, size_t size);
bool gdb_write(GdbServer *server, uint32_t address, Bytes bytes);

/* Whether there is real memory at `address`. Some emulators read zeros and drop writes instead of failing. */
bool gdb_has_memory(GdbServer *server, uint32_t address);

/* Makes these the only traps of that kind. */
void gdb_set_traps(GdbServer *server, Trap trap, const AddressList *addresses);

/* Whether the instruction would write a watched word, given the registers of the last stop. Returns that word
 * or 0. */
uint32_t gdb_watch_hit_by(const GdbServer *server, uint32_t instruction);

/* Lets the game go on, and waits at most `milliseconds`. True if it has come to a new stop. */
bool gdb_advance(GdbServer *server, int milliseconds);

/* Stops the game, even if it was resumed in the emulator. */
bool gdb_pause(GdbServer *server);
