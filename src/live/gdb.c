#include "live/gdb.h"

#include "base/clock.h"
#include "base/match.h"

/* PCSX-Redux drops one write of 0x800 bytes, so ours are smaller. */
enum { WRITE_SIZE = 256, INTERRUPT_WAIT = 500 };

static const Dialect dialects[] = {
    {"PCSX-Redux", "PacketSize=47ff", 8192, .slow = true,
     .deafness = "start it with -interpreter -debugger, or tick Enable Debugger and untick Dynarec CPU"},
    {"DuckStation", "PacketSize=4000", 8192},
    {"an older DuckStation", "", 2048, .slow = true, .watches_bytes = true},
    {"a GDB stub", NULL, 2048},
};

/* Packets. */

static const char *reply(const GdbServer *server)
{
    return text_string(&server->reply);
}

static bool reply_is_stop(const GdbServer *server)
{
    return (*reply(server) == 'S' || *reply(server) == 'T') &&
           hex_decode(reply(server) + 1, &(uint8_t){0}, 1);
}

static bool reply_is_console_output(const GdbServer *server)
{
    return *reply(server) == 'O' && !same(reply(server), "OK");
}

/* Data has an even number of digits, so E001 is two bytes. */
static bool reply_is_error(const GdbServer *server)
{
    return server->reply.count == 0 || (server->reply.count == 3 && *reply(server) == 'E');
}

static bool timed_out(GdbServer *server)
{
    return link_break(&server->link, "no answer in %g s", server->link.timeout / 1000.0);
}

static bool garbled(GdbServer *server, const char *what)
{
    return link_break(&server->link, "a garbled reply: `%.16s` is not %s", reply(server), what);
}

static bool await_reply(GdbServer *server)
{
    int64_t deadline = milliseconds_now() + server->link.timeout;
    while (milliseconds_now() < deadline && link_receive(&server->link, deadline, &server->reply))
        if (!reply_is_stop(server) && !reply_is_console_output(server)) return true;
    return timed_out(server);
}

/* An older DuckStation answers a step with OK first, and the oldest with nothing. */
static bool await_stop(GdbServer *server, int milliseconds)
{
    int64_t deadline = milliseconds_now() + milliseconds;
    while (link_receive(&server->link, deadline, &server->reply)) {
        if (reply_is_stop(server)) return true;
        if (!*reply(server))
            return link_break(&server->link, "the emulator cannot step; DuckStation can since March 2025");
        if (*reply(server) != 'O') return garbled(server, "a stop");
        if (milliseconds_now() >= deadline) break;
    }
    return false;
}

PRINTF_LIKE(2, 3) static bool ask(GdbServer *server, const char *format, ...)
{
    if (server->link.broken) return false;
    SCOPED Text request = {0};
    text_add_formatted(&request, format);
    link_send(&server->link, text_string(&request));
    return await_reply(server);
}

/* Memory. */

bool gdb_read(GdbServer *server, uint32_t address, uint8_t *bytes, size_t size)
{
    for (size_t done = 0, got; done < size; done += got) {
        size_t wanted = MIN(size - done, server->dialect->read_size);
        if (!ask(server, "m%x,%zx", address + (uint32_t)done, wanted) || reply_is_error(server)) return false;
        got = server->reply.count / 2;
        if (server->reply.count % 2 || got > wanted || !hex_decode(reply(server), bytes + done, got))
            return garbled(server, "the memory that was asked for");
    }
    return true;
}

bool gdb_write(GdbServer *server, uint32_t address, Bytes bytes)
{
    SCOPED Text digits = {0};
    bool ok = true;
    for (uint32_t done = 0; ok && done < bytes.size; done += WRITE_SIZE) {
        Bytes part = bytes_slice(bytes, done, WRITE_SIZE);
        uint8_t stored[WRITE_SIZE];
        text_truncate(&digits, 0);
        text_add_bytes(&digits, part, "");
        ok = ask(server, "M%x,%zx:%s", address + done, part.size, text_string(&digits)) &&
             gdb_read(server, address + done, stored, part.size) &&
             bytes_equal(part, (Bytes){stored, part.size});
    }
    return ok;
}

bool gdb_has_memory(GdbServer *server, uint32_t address)
{
    uint8_t old = 0;
    return gdb_read(server, address, &old, 1) &&
           gdb_write(server, address, (Bytes){&(uint8_t){old ^ 1}, 1}) &&
           gdb_write(server, address, (Bytes){&old, 1});
}

/* Traps. */

typedef enum { TRAP_BREAK = 0, TRAP_WATCH = 2 } Trap;

static bool holds(const AddressList *list, uint32_t address)
{
    array_each (member, list)
        if (*member == address) return true;
    return false;
}

/* A removal is sent even on a broken link, since an older DuckStation keeps a lost client's traps. */
static void put_trap(GdbServer *server, Trap trap, uint32_t address, bool on)
{
    uint32_t size = trap == TRAP_WATCH && server->dialect->watches_bytes ? 1 : WORD_SIZE;
    for (uint32_t at = 0; at < WORD_SIZE && !(on && server->link.broken); at += size) {
        char request[32];
        FORMAT(request, "%c%d,%x,%x", on ? 'Z' : 'z', trap, address + at, size);
        link_send(&server->link, request);
        if (await_reply(server) && on && !same(reply(server), "OK"))
            link_break(&server->link, "the emulator cannot set a %s at 0x%08x",
                       trap == TRAP_BREAK ? "breakpoint" : "watchpoint", address);
    }
}

static AddressList *traps_of(GdbServer *server, Trap trap)
{
    return trap == TRAP_BREAK ? &server->breaks : &server->watches;
}

/* Each is set once and removed once: PCSX-Redux would keep a duplicate, and delete the user's own. */
static void add_trap(GdbServer *server, Trap trap, uint32_t address)
{
    if (holds(traps_of(server, trap), address) || server->link.broken) return;
    put_trap(server, trap, address, true);
    array_push(traps_of(server, trap), address);
}

/* False if it was not set. */
static bool remove_trap(GdbServer *server, Trap trap, uint32_t address)
{
    AddressList *set = traps_of(server, trap);
    for (size_t i = 0; i < set->count; i++) {
        if (set->items[i] != address) continue;
        put_trap(server, trap, address, false);
        array_remove(set, i);
        return true;
    }
    return false;
}

static void set_traps(GdbServer *server, Trap trap, const AddressList *wanted)
{
    const AddressList *set = traps_of(server, trap);
    for (size_t i = set->count; i--;)
        if (!holds(wanted, set->items[i])) remove_trap(server, trap, set->items[i]);
    array_each (address, wanted)
        add_trap(server, trap, *address);
}

static void put_all_traps(GdbServer *server, bool on)
{
    array_each (address, &server->breaks)
        put_trap(server, TRAP_BREAK, *address, on);
    array_each (address, &server->watches)
        put_trap(server, TRAP_WATCH, *address, on);
}

/* PCSX-Redux and QEMU stop before a store, which may be in the delay slot of the instruction at pc. */
static void find_due_store(GdbServer *server)
{
    uint32_t pc = gdb_pc(server), code[2] = {0}, address = 0;
    server->due_store = 0;
    if (!server->watches.count || !gdb_read(server, pc, (uint8_t *)code, sizeof code)) return;
    bool delayed = server->processor->has_delay_slot(code[0]);
    if (!server->processor->stores(code[delayed], server->registers, &address)) return;
    array_each (word, &server->watches) {
        if (word_holding((*word ^ address) & server->processor->address_mask)) continue;
        server->due_store = pc + WORD_SIZE * delayed;
        server->due_watch = *word;
    }
}

void gdb_set_breaks(GdbServer *server, const AddressList *addresses)
{
    set_traps(server, TRAP_BREAK, addresses);
}

void gdb_set_watches(GdbServer *server, const AddressList *words)
{
    set_traps(server, TRAP_WATCH, words);
    find_due_store(server);
}

/* Stopping and going. */

static bool is_at_trap(const GdbServer *server)
{
    return server->due_store || holds(&server->breaks, gdb_pc(server));
}

/* Most stop replies give no cause, so it is worked out from the registers and the code. */
static bool take_stop(GdbServer *server, Halt expected)
{
    bool watched =
        strstr(reply(server), "watch:") || (server->dialect->watches_bytes && server->watches.count);
    uint32_t stepped_store = expected == HALT_STEP ? server->due_store : 0;
    server->running = false;
    if (!ask(server, "g")) return false;
    for (size_t i = 0; i < server->reply.count; i++)
        if (server->reply.items[i] == 'x') server->reply.items[i] = '0';
    if (!hex_decode(reply(server), (uint8_t *)server->registers,
                    server->processor->register_count * WORD_SIZE))
        return garbled(server, "the registers of the game's processor");

    server->last_store = stepped_store ? stepped_store : gdb_pc(server) - WORD_SIZE;
    find_due_store(server);
    server->halt = expected == HALT_USER && (watched || is_at_trap(server)) ? HALT_TRAP : expected;
    return !server->link.broken;
}

/* A plain `c` would stop at the same trap again. */
static bool step_off_trap(GdbServer *server)
{
    uint32_t pc = gdb_pc(server);
    bool at_break = remove_trap(server, TRAP_BREAK, pc);
    bool at_watch = server->due_store && remove_trap(server, TRAP_WATCH, server->due_watch);
    link_send(&server->link, "s");
    if (!await_stop(server, server->link.timeout)) return timed_out(server);
    if (at_break) add_trap(server, TRAP_BREAK, pc);
    if (at_watch) add_trap(server, TRAP_WATCH, server->due_watch);
    return take_stop(server, HALT_STEP);
}

bool gdb_advance(GdbServer *server, int milliseconds)
{
    if (server->link.broken) return false;
    if (!server->running && is_at_trap(server)) return step_off_trap(server);
    if (!server->running) link_send(&server->link, "c");
    server->running = true;
    return await_stop(server, milliseconds) && take_stop(server, HALT_USER);
}

/* PCSX-Redux answers S00 while the game runs. QEMU forgets its traps when it is asked. */
static bool insist_on_stop(GdbServer *server)
{
    for (int64_t deadline = milliseconds_now() + server->link.timeout;; link_interrupt(&server->link)) {
        link_send(&server->link, "?");
        if (!await_stop(server, server->link.timeout)) return timed_out(server);
        if (!same(reply(server), "S00")) break;
        if (milliseconds_now() >= deadline) return link_break(&server->link, "the game does not pause");
    }
    put_all_traps(server, false);
    put_all_traps(server, true);
    return true;
}

bool gdb_pause(GdbServer *server)
{
    if (server->link.broken) return false;
    link_interrupt(&server->link); /* a game that is already paused does not answer */
    bool stopped = !server->running || await_stop(server, INTERRUPT_WAIT) || insist_on_stop(server);
    return stopped && take_stop(server, HALT_ASKED);
}

static const Dialect *recognise(const char *features)
{
    const Dialect *dialect = dialects;
    while (dialect->feature &&
           !(*dialect->feature ? find_any_case(features, dialect->feature) != NULL : !*features))
        dialect++;
    return dialect;
}

bool gdb_open(GdbServer *server, const LiveProcessor *processor, const char *name, int timeout)
{
    *server = (GdbServer){0};
    server->processor = processor;
    if (!link_open(&server->link, name, timeout) || !ask(server, "qSupported:")) return false;
    server->dialect = recognise(reply(server));
    if (strstr(reply(server), "QStartNoAckMode+") && ask(server, "QStartNoAckMode"))
        server->link.acknowledges = !same(reply(server), "OK");
    return insist_on_stop(server) && take_stop(server, HALT_ASKED);
}

void gdb_close(GdbServer *server)
{
    if (server->link.socket >= 0) {
        if (server->running && !gdb_pause(server)) link_interrupt(&server->link);
        put_all_traps(server, false);
        link_send(&server->link, "c");
    }
    link_close(&server->link);
    server->running = false;
    array_free(&server->breaks);
    array_free(&server->watches);
    array_free(&server->reply);
}
