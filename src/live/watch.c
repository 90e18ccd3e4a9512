/* Watchpoints in an emulator. A stub watches whole words and says little of a stop, so the words are compared
 * with what they were, and only a change is a write. */
#include "live/emulator.h"

/* Words that lie closer than this are fetched with one read. */
enum { FETCH_GAP = 256 };

static int by_offset(const void *a, const void *b)
{
    return ORDER(((const WatchedWord *)a)->offset, ((const WatchedWord *)b)->offset);
}

static uint32_t present_value(const Emulator *emulator, const WatchedWord *word)
{
    return load_le(emulator->mirror->bytes + word->offset, WORD_SIZE);
}

static uint32_t trapped_bits(const Emulator *emulator, const WatchedWord *word)
{
    return load_le(emulator->mirror->write_traps + word->offset, WORD_SIZE);
}

void watches_add_ranges(const Emulator *emulator, RangeList *ranges)
{
    const WatchedWord *words = emulator->words.items;
    for (size_t first = 0, last; first < emulator->words.count; first = last + 1) {
        for (last = first;
             last + 1 < emulator->words.count && words[last + 1].address - words[last].address <= FETCH_GAP;)
            last++;
        array_push(ranges,
                   (Range){words[first].address, words[last].address + WORD_SIZE - words[first].address});
    }
}

static void fetch_words(Emulator *emulator)
{
    SCOPED RangeList ranges = {0};
    watches_add_ranges(emulator, &ranges);
    gdb_fetch_ahead(&emulator->server, &ranges);
    array_each (range, &ranges)
        mirror_fetch(emulator, *range);
}

static void add_words(Emulator *emulator, Place place)
{
    for (WatchedWord word = {.offset = word_holding(place.offset)}; word.offset < place.offset + place.size;
         word.offset += WORD_SIZE)
        if (mirror_address(emulator, word.offset, &word.address)) array_push(&emulator->words, word);
}

void watches_arm(Emulator *emulator, const Points *points)
{
    emulator->words.count = 0;
    array_each (point, &points->all)
        if (point->enabled && point->event == EVENT_WRITE)
            array_each (watched, &point->places)
                add_words(emulator, watched->place);
    array_sort(&emulator->words, by_offset);

    WatchedWord *words = emulator->words.items;
    size_t kept = 0;
    array_each (word, &emulator->words)
        if (!kept || words[kept - 1].address != word->address) words[kept++] = *word;
    emulator->words.count = kept;

    fetch_words(emulator);
    array_each (word, &emulator->words)
        word->value = present_value(emulator, word);
    mirror_stand(emulator);
}

bool watches_need_tracking(const Emulator *emulator)
{
    array_each (word, &emulator->words)
        if (!emulator->live->can_blame(emulator->mirror, (Place){word->offset, WORD_SIZE})) return true;
    return false;
}

static uint32_t code_at(const Emulator *emulator, uint32_t address)
{
    uint32_t offset = 0;
    return machine_translate(emulator->mirror, address, WORD_SIZE, &offset)
               ? load_le(emulator->mirror->bytes + offset, WORD_SIZE)
               : 0;
}

/* A store in the delay slot of a jump to the pc. Any routine's return could be one, so the search starts in
 * the routine that was called just before the pc. */
static uint32_t find_delayed_store(const Emulator *emulator)
{
    const GdbServer *server = &emulator->server;
    const LiveProcessor *processor = server->processor;
    Range ram = emulator->live->ram;
    uint32_t pc = gdb_pc(server), call = pc - 2 * WORD_SIZE;
    uint32_t start = word_holding(processor->destination(code_at(emulator, call), call, server->registers));
    for (uint32_t done = 0; done < ram.size; done += WORD_SIZE) {
        uint32_t at = ram.address + (start - ram.address + done) % ram.size, jump = code_at(emulator, at);
        if (processor->has_delay_slot(jump) && processor->destination(jump, at, server->registers) == pc &&
            gdb_watch_hit_by(server, code_at(emulator, at + WORD_SIZE)))
            return at + WORD_SIZE;
    }
    return 0;
}

/* The store that has just written a watched word; 0 if the game did not stop at one. */
static uint32_t find_store(Emulator *emulator)
{
    GdbServer *server = &emulator->server;
    if (server->last_store || !server->dialect->stops_after) return server->last_store;
    uint32_t before = gdb_pc(server) - WORD_SIZE, instruction = 0;
    gdb_read(server, before, (uint8_t *)&instruction, sizeof instruction);
    return gdb_watch_hit_by(server, instruction) ? before : find_delayed_store(emulator);
}

/* Sets the mirror's site. False if nobody was seen to write. */
static bool find_writer(Emulator *emulator)
{
    Machine *mirror = emulator->mirror;
    Dispatch found;
    if (emulator->server.running) return false;
    if (!emulator->calls.count && emulator->live->blame(mirror, emulator->server.registers, &found)) {
        array_push(&emulator->calls, found);
        emulator->unfollowed = (Dispatch){0};
    }
    if (emulator->calls.count && array_last(&emulator->calls)->stage == DISPATCH_RUNNING) {
        mirror->site = array_last(&emulator->calls)->site;
        return true;
    }
    mirror->site = site_of_nobody(BY_NATIVE, machine_scene(mirror));
    mirror->site.native_address = find_store(emulator);
    return mirror->site.native_address;
}

void watches_report(Emulator *emulator)
{
    Machine *mirror = emulator->mirror;
    SCOPED ARRAY(Event) writes = {0};
    fetch_words(emulator);
    array_each (word, &emulator->words) {
        uint32_t now = present_value(emulator, word),
                 changed = (now ^ word->value) & trapped_bits(emulator, word);
        if (changed)
            array_push(&writes, (Event){EVENT_WRITE, {word->offset, WORD_SIZE, changed}, word->value, now});
        word->value = now;
    }
    if (!writes.count || !machine_wants(mirror, EVENT_WRITE)) return;
    mirror_refresh(emulator);
    if (!find_writer(emulator)) {
        mirror->site = site_of_nobody(BY_HOST, machine_scene(mirror));
        machine_stop(mirror, STOP_INTERRUPT,
                     "a watched value has changed, and the emulator did not say who wrote it. "
                     "A loaded state or DMA does that, and so does turning its debugger off");
        return;
    }
    array_each (write, &writes)
        store_le(mirror->bytes + write->place.offset, WORD_SIZE, write->new);
    array_each (write, &writes)
        mirror->observer.notify(mirror->observer.data, write);
}
