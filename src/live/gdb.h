/* An emulator's GDB server, as the same few operations whichever emulator it is. docs/live.md lists how they
 * differ. Everything but stub_advance and stub_pause needs the game to be stopped. */
#pragma once

#include "game/live.h"
#include "live/link.h"

typedef struct {
    const char *name;
    const char *feature; /* how its answer to qSupported gives it away */
    uint32_t read_size;
    bool slow;            /* reading all of memory takes seconds */
    bool watches_bytes;   /* a watchpoint covers one address, and its stop looks like any other */
    const char *deafness; /* what to do if it accepts breakpoints and never stops at them */
} Dialect;

typedef ARRAY(uint32_t) AddressList;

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
    AddressList breaks, watches; /* those that are set; a watch is an aligned word */
    bool running;

    /* The last stop. */
    Halt halt;
    const LiveProcessor *processor;
    Registers registers;
    uint32_t last_store;           /* the instruction that did it, if a watched word has just changed */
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

/* False, with the link still good, if the emulator refuses. A write counts only if it reads back. */
bool gdb_read(GdbServer *server, uint32_t address, uint8_t *bytes, size_t size);
bool gdb_write(GdbServer *server, uint32_t address, Bytes bytes);

/* Whether there is real memory at `address`. Some emulators read zeros and drop writes instead of failing. */
bool gdb_has_memory(GdbServer *server, uint32_t address);

/* Each makes these the only traps of its kind. */
void gdb_set_breaks(GdbServer *server, const AddressList *addresses);
void gdb_set_watches(GdbServer *server, const AddressList *words);

/* Lets the game go on, and waits at most `milliseconds`. True if it has come to a new stop. */
bool gdb_advance(GdbServer *server, int milliseconds);

/* Stops the game, even if it was resumed in the emulator. */
bool gdb_pause(GdbServer *server);
