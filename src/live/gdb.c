#include "live/gdb.h"

#include "base/clock.h"
#include "base/match.h"

/* PCSX-Redux hangs up if 256 bytes come at once. The limit leaves room for an interrupt, and a write fits it.
 */
enum { BURST_LIMIT = 254, WRITE_SIZE = 96, INTERRUPT_WAIT = 500 };

static const Dialect dialects[] = {
    {"PCSX-Redux", "PacketSize=47ff", 0x7000, .slow = true, .by_frame = true, .leaves_breaks = true,
     .deafness = "start it with -interpreter -debugger, or tick Enable Debugger and untick Dynarec CPU"},
    {"DuckStation", "PacketSize=4000", 8192, .leaves_breaks = true, .stops_after = true},
    {"an older DuckStation", "", 2048, .slow = true, .stops_after = true, .watches_bytes = true},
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
    while (milliseconds_now() < deadline && link_receive(&server->link, deadline, &server->reply)) {
        if (!reply_is_stop(server) && !reply_is_console_output(server)) return true;
        server->stop_came |= server->running && reply_is_stop(server);
    }
    return timed_out(server);
}

/* An older DuckStation answers a step with OK first, and the oldest with nothing. */
static bool await_stop(GdbServer *server, int milliseconds)
{
    if (server->stop_came) return true;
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

/* Requests. A server that answers once a frame gets as many at a time as it can take. */

/* Returns how many bytes the reply holds: 0 if it is a refusal or is garbled. */
static size_t decode_memory(GdbServer *server, uint8_t *bytes, size_t wanted)
{
    size_t got = server->reply.count / 2;
    if (reply_is_error(server)) return 0;
    if (server->reply.count % 2 || got > wanted || !hex_decode(reply(server), bytes, got))
        return garbled(server, "the memory that was asked for");
    return got;
}

static void keep_fetched(GdbServer *server, Range range)
{
    FetchedBytes piece = {range.address};
    buffer_extend(&piece.bytes, range.size);
    piece.bytes.count = decode_memory(server, piece.bytes.items, range.size);
    array_push(&server->fetched, piece);
}

/* The last one stays in `reply`. */
static bool take_replies(GdbServer *server)
{
    array_each (request, &server->unanswered) {
        if (!await_reply(server)) break;
        if (request->kind == REQUEST_MEMORY) keep_fetched(server, request->range);
        if (request->kind == REQUEST_TRAP && !same(reply(server), "OK"))
            link_break(&server->link, "the emulator cannot set a breakpoint or watchpoint at 0x%08x",
                       request->range.address);
    }
    server->unanswered.count = 0;
    return !server->link.broken;
}

static void send_packet(GdbServer *server, const char *payload)
{
    if (!link_has_room(&server->link, payload)) take_replies(server);
    link_send(&server->link, payload);
}

static void post(GdbServer *server, GdbRequest request, const char *payload)
{
    send_packet(server, payload);
    array_push(&server->unanswered, request);
    if (!server->link.burst_limit) take_replies(server);
}

/* For a packet that is answered by a stop. */
static void command(GdbServer *server, const char *payload)
{
    send_packet(server, payload);
    take_replies(server);
}

PRINTF_LIKE(2, 3) static bool ask(GdbServer *server, const char *format, ...)
{
    if (server->link.broken) return false;
    SCOPED Text request = {0};
    text_add_formatted(&request, format);
    post(server, (GdbRequest){REQUEST_PLAIN}, text_string(&request));
    return take_replies(server);
}

/* Memory. */

static Bytes fetched_from(const GdbServer *server, uint32_t address)
{
    array_each (piece, &server->fetched)
        if (address - piece->address < piece->bytes.count)
            return bytes_from(buffer_bytes(&piece->bytes), address - piece->address);
    return (Bytes){0};
}

static void fetch_ahead(GdbServer *server, Range range)
{
    if (!server->dialect->by_frame) return;
    for (uint32_t done = 0, size; done < range.size && !server->link.broken; done += size) {
        size = (uint32_t)fetched_from(server, range.address + done).size;
        if (size) continue;
        size = MIN(range.size - done, server->dialect->read_size);
        char request[32];
        FORMAT(request, "m%x,%x", range.address + done, size);
        post(server, (GdbRequest){REQUEST_MEMORY, {range.address + done, size}}, request);
    }
}

void gdb_fetch_ahead(GdbServer *server, const RangeList *ranges)
{
    array_each (range, ranges)
        fetch_ahead(server, *range);
}

void gdb_forget(GdbServer *server)
{
    array_each (request, &server->unanswered)
        if (request->kind == REQUEST_MEMORY) request->kind = REQUEST_PLAIN;
    array_each (piece, &server->fetched)
        array_free(&piece->bytes);
    array_free(&server->fetched);
}

bool gdb_read(GdbServer *server, uint32_t address, uint8_t *bytes, size_t size)
{
    if (!fetched_from(server, address).size) take_replies(server);
    fetch_ahead(server, (Range){address, (uint32_t)size});
    if (!take_replies(server)) return false;
    for (size_t done = 0, got; done < size; done += got) {
        uint32_t at = address + (uint32_t)done;
        size_t wanted = MIN(size - done, server->dialect->read_size);
        Bytes known = fetched_from(server, at);
        if ((got = MIN(known.size, wanted)))
            memcpy(bytes + done, known.data, got);
        else if (!ask(server, "m%x,%zx", at, wanted) || !(got = decode_memory(server, bytes + done, wanted)))
            return false;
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
        gdb_forget(server);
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

/* A removal is sent even on a broken link, since an older DuckStation keeps a lost client's traps. */
static void put_trap(GdbServer *server, Trap trap, uint32_t address, bool on)
{
    static const char types[] = {[TRAP_BREAK] = '0', [TRAP_WRITE] = '2', [TRAP_READ] = '3'};
    uint32_t whole = trap == TRAP_READ ? 1 : WORD_SIZE;
    uint32_t size = trap == TRAP_WRITE && server->dialect->watches_bytes ? 1 : whole;
    for (uint32_t at = 0; at < whole && !(on && server->link.broken); at += size) {
        char request[32];
        FORMAT(request, "%c%c,%x,%x", on ? 'Z' : 'z', types[trap], address + at, size);
        post(server, (GdbRequest){on ? REQUEST_TRAP : REQUEST_PLAIN, {address}}, request);
    }
}

/* Each is set once and removed once: PCSX-Redux would keep a duplicate, and delete the user's own. */
static void add_trap(GdbServer *server, Trap trap, uint32_t address)
{
    if (addresses_have(&server->traps[trap], address) || server->link.broken) return;
    put_trap(server, trap, address, true);
    array_push(&server->traps[trap], address);
}

/* False if it was not set. */
static bool remove_trap(GdbServer *server, Trap trap, uint32_t address)
{
    AddressList *set = &server->traps[trap];
    for (size_t i = 0; i < set->count; i++) {
        if (set->items[i] != address) continue;
        put_trap(server, trap, address, false);
        array_remove(set, i);
        return true;
    }
    return false;
}

static void put_all_traps(GdbServer *server, bool on)
{
    for (Trap trap = 0; trap < TRAP_KINDS; trap++)
        array_each (address, &server->traps[trap])
            put_trap(server, trap, *address, on);
}

uint32_t gdb_watch_hit_by(const GdbServer *server, uint32_t instruction)
{
    uint32_t address = 0;
    if (!server->processor->stores(instruction, server->registers, &address)) return 0;
    array_each (word, &server->traps[TRAP_WRITE])
        if (!word_holding((*word ^ address) & server->processor->address_mask)) return *word;
    return 0;
}

/* PCSX-Redux and QEMU stop before an access, which may be in the delay slot of the instruction at pc. Returns
 * that instruction's address, or 0. */
static uint32_t read_due_instruction(GdbServer *server, uint32_t *instruction)
{
    uint32_t code[2] = {0};
    if (!gdb_read(server, gdb_pc(server), (uint8_t *)code, sizeof code)) return 0;
    bool delayed = server->processor->has_delay_slot(code[0]);
    *instruction = code[delayed];
    return gdb_pc(server) + WORD_SIZE * delayed;
}

static void find_due_store(GdbServer *server)
{
    uint32_t instruction = 0,
             at = server->traps[TRAP_WRITE].count ? read_due_instruction(server, &instruction) : 0;
    server->due_watch = at ? gdb_watch_hit_by(server, instruction) : 0;
    server->due_store = server->due_watch ? at : 0;
}

/* PCSX-Redux widens each watchpoint to four bytes, and a load may be as wide. */
static bool is_at_watched_load(GdbServer *server)
{
    uint32_t instruction = 0, address = 0;
    if (!server->traps[TRAP_READ].count || !read_due_instruction(server, &instruction) ||
        !server->processor->loads(instruction, server->registers, &address))
        return false;
    array_each (byte, &server->traps[TRAP_READ])
        if (((address - *byte + WORD_SIZE) & server->processor->address_mask) < 2 * WORD_SIZE) return true;
    return false;
}

void gdb_set_traps(GdbServer *server, Trap trap, const AddressList *addresses)
{
    const AddressList *set = &server->traps[trap];
    bool changed = false;
    for (size_t i = set->count; i--;)
        if (!addresses_have(addresses, set->items[i])) changed |= remove_trap(server, trap, set->items[i]);
    size_t kept = set->count;
    array_each (address, addresses)
        add_trap(server, trap, *address);
    if (trap == TRAP_WRITE && (changed || set->count > kept)) find_due_store(server);
}

/* Stopping and going. */

static bool is_at_break(const GdbServer *server)
{
    return addresses_have(&server->traps[TRAP_BREAK], gdb_pc(server));
}

/* Most stop replies give no cause, so it is worked out from the registers and the code. */
static bool take_stop(GdbServer *server, Halt expected)
{
    bool watched = strstr(reply(server), "watch:") ||
                   (server->dialect->watches_bytes && server->traps[TRAP_WRITE].count);
    server->last_store = expected == HALT_STEP ? server->due_store : 0;
    server->running = server->stop_came = false;
    gdb_forget(server);
    gdb_fetch_ahead(server, &server->expected);
    if (!ask(server, "g")) return false;
    for (size_t i = 0; i < server->reply.count; i++)
        if (server->reply.items[i] == 'x') server->reply.items[i] = '0';
    if (!hex_decode(reply(server), (uint8_t *)server->registers,
                    server->processor->register_count * WORD_SIZE))
        return garbled(server, "the registers of the game's processor");

    find_due_store(server);
    server->halt = expected;
    if (expected == HALT_USER &&
        (watched || server->due_store || is_at_break(server) || is_at_watched_load(server)))
        server->halt = HALT_TRAP;
    return !server->link.broken;
}

/* A plain `c` would stop at the same trap again. */
static bool step_off_trap(GdbServer *server)
{
    uint32_t pc = gdb_pc(server);
    bool at_break = remove_trap(server, TRAP_BREAK, pc);
    bool at_watch = server->due_store && remove_trap(server, TRAP_WRITE, server->due_watch);
    command(server, "s");
    if (!await_stop(server, server->link.timeout)) return timed_out(server);
    if (at_break) add_trap(server, TRAP_BREAK, pc);
    if (at_watch) add_trap(server, TRAP_WRITE, server->due_watch);
    return take_stop(server, HALT_STEP);
}

bool gdb_advance(GdbServer *server, int milliseconds)
{
    if (server->link.broken) return false;
    bool is_held = server->due_store || (is_at_break(server) && !server->dialect->leaves_breaks);
    if (!server->running && is_held) return step_off_trap(server);
    if (!server->running) command(server, "c");
    server->running = true;
    return await_stop(server, milliseconds) && take_stop(server, HALT_USER);
}

/* PCSX-Redux answers S00 while the game runs. QEMU forgets its traps when it is asked. */
static bool insist_on_stop(GdbServer *server)
{
    for (int64_t deadline = milliseconds_now() + server->link.timeout;; link_interrupt(&server->link)) {
        command(server, "?");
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
    server->link.burst_limit = server->dialect->by_frame && !server->link.acknowledges ? BURST_LIMIT : 0;
    return insist_on_stop(server) && take_stop(server, HALT_ASKED);
}

void gdb_close(GdbServer *server)
{
    if (server->link.socket >= 0) {
        if (server->running && !gdb_pause(server)) link_interrupt(&server->link);
        put_all_traps(server, false);
        command(server, "c");
    }
    link_close(&server->link);
    server->running = false;
    for (Trap trap = 0; trap < TRAP_KINDS; trap++)
        array_free(&server->traps[trap]);
    gdb_forget(server);
    array_free(&server->expected);
    array_free(&server->unanswered);
    array_free(&server->reply);
}
