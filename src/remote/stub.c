#include "remote/stub.h"

#include "base/clock.h"
#include "remote/mips.h"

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

static const char *reply(const Stub *stub)
{
    return text_string(&stub->reply);
}

static bool reply_is_stop(const Stub *stub)
{
    return (*reply(stub) == 'S' || *reply(stub) == 'T') && hex_decode(reply(stub) + 1, &(uint8_t){0}, 1);
}

static bool reply_is_console_output(const Stub *stub)
{
    return *reply(stub) == 'O' && !same(reply(stub), "OK");
}

/* Data has an even number of digits, so E001 is two bytes. */
static bool reply_is_error(const Stub *stub)
{
    return stub->reply.count == 0 || (stub->reply.count == 3 && *reply(stub) == 'E');
}

static bool timed_out(Stub *stub)
{
    return link_break(&stub->link, "no answer in %g s", stub->link.timeout / 1000.0);
}

static bool garbled(Stub *stub, const char *what)
{
    return link_break(&stub->link, "a garbled reply: `%.16s` is not %s", reply(stub), what);
}

static bool await_reply(Stub *stub)
{
    int64_t deadline = milliseconds_now() + stub->link.timeout;
    while (milliseconds_now() < deadline && link_receive(&stub->link, deadline, &stub->reply))
        if (!reply_is_stop(stub) && !reply_is_console_output(stub)) return true;
    return timed_out(stub);
}

/* An older DuckStation answers a step with OK first, and the oldest with nothing. */
static bool await_stop(Stub *stub, int milliseconds)
{
    int64_t deadline = milliseconds_now() + milliseconds;
    while (link_receive(&stub->link, deadline, &stub->reply)) {
        if (reply_is_stop(stub)) return true;
        if (!*reply(stub))
            return link_break(&stub->link, "the emulator cannot step; DuckStation can since March 2025");
        if (*reply(stub) != 'O') return garbled(stub, "a stop");
        if (milliseconds_now() >= deadline) break;
    }
    return false;
}

PRINTF_LIKE(2, 3) static bool ask(Stub *stub, const char *format, ...)
{
    if (stub->link.broken) return false;
    Text request = {0};
    text_add_formatted(&request, format);
    link_send(&stub->link, text_string(&request));
    array_free(&request);
    return await_reply(stub);
}

/* Memory. */

bool stub_read(Stub *stub, uint32_t address, uint8_t *bytes, size_t size)
{
    for (size_t done = 0, got; done < size; done += got) {
        size_t wanted = MIN(size - done, stub->dialect->read_size);
        if (!ask(stub, "m%x,%zx", address + (uint32_t)done, wanted) || reply_is_error(stub)) return false;
        got = stub->reply.count / 2;
        if (stub->reply.count % 2 || got > wanted || !hex_decode(reply(stub), bytes + done, got))
            return garbled(stub, "the memory that was asked for");
    }
    return true;
}

bool stub_write(Stub *stub, uint32_t address, Bytes bytes)
{
    Text digits = {0};
    bool ok = true;
    for (uint32_t done = 0; ok && done < bytes.size; done += WRITE_SIZE) {
        Bytes part = bytes_slice(bytes, done, WRITE_SIZE);
        uint8_t stored[WRITE_SIZE];
        text_truncate(&digits, 0);
        text_add_bytes(&digits, part, "");
        ok = ask(stub, "M%x,%zx:%s", address + done, part.size, text_string(&digits)) &&
             stub_read(stub, address + done, stored, part.size) &&
             bytes_equal(part, (Bytes){stored, part.size});
    }
    array_free(&digits);
    return ok;
}

bool stub_has_memory(Stub *stub, uint32_t address)
{
    uint8_t old = 0;
    return stub_read(stub, address, &old, 1) && stub_write(stub, address, (Bytes){&(uint8_t){old ^ 1}, 1}) &&
           stub_write(stub, address, (Bytes){&old, 1});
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
static void put_trap(Stub *stub, Trap trap, uint32_t address, bool on)
{
    uint32_t size = trap == TRAP_WATCH && stub->dialect->watches_bytes ? 1 : WORD_SIZE;
    for (uint32_t at = 0; at < WORD_SIZE && !(on && stub->link.broken); at += size) {
        char request[32];
        FORMAT(request, "%c%d,%x,%x", on ? 'Z' : 'z', trap, address + at, size);
        link_send(&stub->link, request);
        if (await_reply(stub) && on && !same(reply(stub), "OK"))
            link_break(&stub->link, "the emulator cannot set a %s at 0x%08x",
                       trap == TRAP_BREAK ? "breakpoint" : "watchpoint", address);
    }
}

static AddressList *traps_of(Stub *stub, Trap trap)
{
    return trap == TRAP_BREAK ? &stub->breaks : &stub->watches;
}

/* Each is set once and removed once: PCSX-Redux would keep a duplicate, and delete the user's own. */
static void add_trap(Stub *stub, Trap trap, uint32_t address)
{
    if (holds(traps_of(stub, trap), address) || stub->link.broken) return;
    put_trap(stub, trap, address, true);
    array_push(traps_of(stub, trap), address);
}

/* False if it was not set. */
static bool remove_trap(Stub *stub, Trap trap, uint32_t address)
{
    AddressList *set = traps_of(stub, trap);
    for (size_t i = 0; i < set->count; i++) {
        if (set->items[i] != address) continue;
        put_trap(stub, trap, address, false);
        array_remove(set, i);
        return true;
    }
    return false;
}

static void set_traps(Stub *stub, Trap trap, const AddressList *wanted)
{
    const AddressList *set = traps_of(stub, trap);
    for (size_t i = set->count; i--;)
        if (!holds(wanted, set->items[i])) remove_trap(stub, trap, set->items[i]);
    array_each (address, wanted)
        add_trap(stub, trap, *address);
}

static void put_all_traps(Stub *stub, bool on)
{
    array_each (address, &stub->breaks)
        put_trap(stub, TRAP_BREAK, *address, on);
    array_each (address, &stub->watches)
        put_trap(stub, TRAP_WATCH, *address, on);
}

/* PCSX-Redux and QEMU stop before a store, which may be in the delay slot of the instruction at pc. */
static void find_due_store(Stub *stub)
{
    uint32_t pc = stub->registers[REG_PC], code[2] = {0}, address = 0;
    stub->due_store = 0;
    if (!stub->watches.count || !stub_read(stub, pc, (uint8_t *)code, sizeof code)) return;
    bool delayed = mips_branches(code[0]);
    if (!mips_stores(code[delayed], stub->registers, &address)) return;
    array_each (word, &stub->watches) {
        if (!mips_same_word(*word, address)) continue;
        stub->due_store = pc + WORD_SIZE * delayed;
        stub->due_watch = *word;
    }
}

void stub_set_breaks(Stub *stub, const AddressList *addresses)
{
    set_traps(stub, TRAP_BREAK, addresses);
}

void stub_set_watches(Stub *stub, const AddressList *words)
{
    set_traps(stub, TRAP_WATCH, words);
    find_due_store(stub);
}

/* Stopping and going. */

static bool is_at_trap(const Stub *stub)
{
    return stub->due_store || holds(&stub->breaks, stub->registers[REG_PC]);
}

/* Most stop replies give no cause, so it is worked out from the registers and the code. */
static bool take_stop(Stub *stub, Halt expected)
{
    bool watched = strstr(reply(stub), "watch:") || (stub->dialect->watches_bytes && stub->watches.count);
    uint32_t stepped_store = expected == HALT_STEP ? stub->due_store : 0;
    stub->running = false;
    if (!ask(stub, "g")) return false;
    for (size_t i = 0; i < stub->reply.count; i++)
        if (stub->reply.items[i] == 'x') stub->reply.items[i] = '0';
    if (!hex_decode(reply(stub), (uint8_t *)stub->registers, sizeof stub->registers))
        return garbled(stub, "the registers of a MIPS processor");

    stub->last_store = stepped_store ? stepped_store : stub->registers[REG_PC] - WORD_SIZE;
    find_due_store(stub);
    stub->halt = expected == HALT_USER && (watched || is_at_trap(stub)) ? HALT_TRAP : expected;
    return !stub->link.broken;
}

/* A plain `c` would stop at the same trap again. */
static bool step_off_trap(Stub *stub)
{
    uint32_t pc = stub->registers[REG_PC];
    bool at_break = remove_trap(stub, TRAP_BREAK, pc);
    bool at_watch = stub->due_store && remove_trap(stub, TRAP_WATCH, stub->due_watch);
    link_send(&stub->link, "s");
    if (!await_stop(stub, stub->link.timeout)) return timed_out(stub);
    if (at_break) add_trap(stub, TRAP_BREAK, pc);
    if (at_watch) add_trap(stub, TRAP_WATCH, stub->due_watch);
    return take_stop(stub, HALT_STEP);
}

bool stub_advance(Stub *stub, int milliseconds)
{
    if (stub->link.broken) return false;
    if (!stub->running && is_at_trap(stub)) return step_off_trap(stub);
    if (!stub->running) link_send(&stub->link, "c");
    stub->running = true;
    return await_stop(stub, milliseconds) && take_stop(stub, HALT_USER);
}

/* PCSX-Redux answers S00 while the game runs. QEMU forgets its traps when it is asked. */
static bool insist_on_stop(Stub *stub)
{
    for (int64_t deadline = milliseconds_now() + stub->link.timeout;; link_interrupt(&stub->link)) {
        link_send(&stub->link, "?");
        if (!await_stop(stub, stub->link.timeout)) return timed_out(stub);
        if (!same(reply(stub), "S00")) break;
        if (milliseconds_now() >= deadline) return link_break(&stub->link, "the game does not pause");
    }
    put_all_traps(stub, false);
    put_all_traps(stub, true);
    return true;
}

bool stub_pause(Stub *stub)
{
    if (stub->link.broken) return false;
    link_interrupt(&stub->link); /* a game that is already paused does not answer */
    bool stopped = !stub->running || await_stop(stub, INTERRUPT_WAIT) || insist_on_stop(stub);
    return stopped && take_stop(stub, HALT_ASKED);
}

static const Dialect *recognise(const char *features)
{
    const Dialect *dialect = dialects;
    while (dialect->feature &&
           !(*dialect->feature ? strcasestr(features, dialect->feature) != NULL : !*features))
        dialect++;
    return dialect;
}

bool stub_open(Stub *stub, const char *name, int timeout)
{
    *stub = (Stub){0};
    if (!link_open(&stub->link, name, timeout) || !ask(stub, "qSupported:")) return false;
    stub->dialect = recognise(reply(stub));
    if (strstr(reply(stub), "QStartNoAckMode+") && ask(stub, "QStartNoAckMode"))
        stub->link.acknowledges = !same(reply(stub), "OK");
    return insist_on_stop(stub) && take_stop(stub, HALT_ASKED);
}

void stub_close(Stub *stub)
{
    if (stub->link.socket >= 0) {
        if (stub->running && !stub_pause(stub)) link_interrupt(&stub->link);
        put_all_traps(stub, false);
        link_send(&stub->link, "c");
    }
    link_close(&stub->link);
    stub->running = false;
    array_free(&stub->breaks);
    array_free(&stub->watches);
    array_free(&stub->reply);
}
