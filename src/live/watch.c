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

static void fetch_words(Emulator *emulator)
{
    const WatchedWord *words = emulator->words.items;
    for (size_t first = 0, last; first < emulator->words.count; first = last + 1) {
        for (last = first;
             last + 1 < emulator->words.count && words[last + 1].address - words[last].address <= FETCH_GAP;)
            last++;
        mirror_fetch(emulator,
                     (Range){words[first].address, words[last].address + WORD_SIZE - words[first].address});
    }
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

    SCOPED AddressList addresses = {0};
    array_each (word, &emulator->words) {
        if (addresses.count && *array_last(&addresses) == word->address) continue;
        emulator->words.items[addresses.count] = *word;
        array_push(&addresses, word->address);
    }
    emulator->words.count = addresses.count;
    gdb_set_watches(&emulator->server, &addresses);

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

static Site find_writer(Emulator *emulator)
{
    Machine *mirror = emulator->mirror;
    Dispatch found;
    if (!emulator->calls.count && !emulator->tracking &&
        emulator->live->blame(mirror, emulator->server.registers, &found))
        array_push(&emulator->calls, found);
    if (emulator->calls.count) return array_last(&emulator->calls)->site;
    Site site = site_of_nobody(BY_NATIVE, machine_scene(mirror));
    site.native_address = emulator->server.last_store;
    return site;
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
    if (writes.count && machine_wants(mirror, EVENT_WRITE)) {
        mirror_refresh(emulator);
        mirror->site = find_writer(emulator);
        array_each (write, &writes)
            store_le(mirror->bytes + write->place.offset, WORD_SIZE, write->new);
        array_each (write, &writes)
            mirror->observer.notify(mirror->observer.data, write);
    }
}
