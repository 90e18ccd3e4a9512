/* Keeping the mirror's bytes and the game's the same. */
#include "live/emulator.h"

enum { PROGRESS_STEP = 0x10000 };

static uint32_t offset_of(const Emulator *emulator, Range range)
{
    uint32_t offset = 0;
    machine_translate(emulator->mirror, range.address, range.size, &offset);
    return offset;
}

bool mirror_address(const Emulator *emulator, uint32_t offset, uint32_t *address)
{
    const Range memories[] = {emulator->live->ram, emulator->live->extra};
    for (size_t i = 0; i < COUNT(memories); i++) {
        uint32_t within = offset - offset_of(emulator, memories[i]);
        *address = memories[i].address + within;
        if (within < memories[i].size) return memory_known(emulator->mirror, offset, 1);
    }
    return false;
}

/* The mirror takes the bytes only once they have all come, so a failure leaves the last state. */
void mirror_fetch(void *data, Range range)
{
    Emulator *emulator = data;
    uint32_t offset = offset_of(emulator, range);
    if (!memory_known(emulator->mirror, offset, 1)) return;
    if (emulator->refreshing) array_push(&emulator->usual, range);
    SCOPED uint8_t *bytes = allocate(range.size, 1);
    if (gdb_read(&emulator->server, range.address, bytes, range.size))
        memcpy(emulator->mirror->bytes + offset, bytes, range.size);
    else
        link_break(&emulator->server.link,
                   "the emulator cannot read 0x%08x; is it running a PlayStation game?", range.address);
}

bool mirror_is_state(const Emulator *emulator, uint32_t address)
{
    for (const Range *range = emulator->live->state; range->size; range++)
        if (address - range->address < range->size) return true;
    return false;
}

static void supply_byte(Emulator *emulator, uint32_t offset)
{
    uint32_t address = 0;
    if (!mirror_address(emulator, offset, &address) || mirror_is_state(emulator, address)) return;
    Range page = {address - address % PAGE_BYTES, PAGE_BYTES};
    if (addresses_have(&emulator->current, page.address)) return;
    array_push(&emulator->current, page.address);
    mirror_fetch(emulator, page);
    mirror_stand(emulator);
}

/* `verify` fetches for itself, since what it compares must all be of one moment. */
void mirror_supply(void *data, uint32_t offset, uint32_t size)
{
    Emulator *emulator = data;
    if (emulator->all_current || emulator->inspect || emulator->server.running ||
        emulator->server.link.broken)
        return;
    supply_byte(emulator, offset);
    supply_byte(emulator, offset + size - 1);
}

void mirror_outdate(Emulator *emulator)
{
    emulator->fresh = emulator->all_current = false;
    emulator->current.count = 0;
}

bool mirror_fetch_ram(Emulator *emulator, const Progress *progress, Error *error)
{
    Range ram = emulator->live->ram;
    bool wanted = true;
    for (uint32_t done = 0; done < ram.size && wanted; done += PROGRESS_STEP) {
        mirror_fetch(emulator, (Range){ram.address + done, MIN(PROGRESS_STEP, ram.size - done)});
        wanted = progress_report(progress, "reading the game's memory", done, ram.size, error);
    }
    emulator->all_current = wanted;
    mirror_stand(emulator);
    return emulator_check(emulator, error) && wanted;
}

void mirror_probe_extra(Emulator *emulator)
{
    Range extra = emulator->live->extra;
    uint8_t *bytes = allocate(extra.size, 1), any = 0;
    bool readable = gdb_read(&emulator->server, extra.address, bytes, extra.size);
    for (uint32_t i = 0; i < extra.size; i++)
        any |= bytes[i];
    free(bytes);
    if (readable && (any || gdb_has_memory(&emulator->server, extra.address))) return;
    emulator->mirror->unknown_offset = offset_of(emulator, extra);
    emulator->mirror->unknown_size = extra.size;
}

void mirror_stand(Emulator *emulator)
{
    emulator->live->stand(emulator->mirror, emulator->calls.items, emulator->calls.count);
}

void mirror_refresh(Emulator *emulator)
{
    if (emulator->fresh || emulator->server.link.broken) return;
    emulator->fresh = true;
    Machine *mirror = emulator->mirror;
    gdb_fetch_ahead(&emulator->server, &emulator->usual);
    emulator->usual.count = 0;
    emulator->refreshing = true;
    emulator->live->refresh(mirror, &emulator->game, !emulator->missed_some);
    emulator->refreshing = false;
    emulator->missed_some = emulator->server.running && !emulator->tracking;
    mirror_stand(emulator);

    /* Loading a save can turn the game's counter back. */
    uint32_t frames =
        load_le(mirror->bytes + offset_of(emulator, (Range){emulator->live->frame_counter, 4}), 4);
    if (frames > emulator->frames) mirror->clock.frame += frames - emulator->frames;
    emulator->frames = frames;
}

static bool store(Emulator *emulator, uint32_t address, Bytes wanted, const uint8_t *in_mirror, Error *error)
{
    mirror_stand(emulator);
    if (!bytes_equal(wanted, (Bytes){in_mirror, wanted.size}))
        return fail(error, "the game holds the running context's pc in a register, and would overwrite the "
                           "change; `fork` gives a machine in which it works");
    return gdb_write(&emulator->server, address, wanted) ||
           fail(error, "the emulator did not store the bytes at 0x%08x: they read back differently", address);
}

bool mirror_write(Emulator *emulator, const Act *act, Error *error)
{
    Place place = {.size = (uint32_t)act->bytes.count};
    if (act->kind == ACT_SET ? !span_place(emulator->mirror, &act->item, 0, &place, error)
                             : !machine_require_byte(emulator->mirror, act->address, &place.offset, error))
        return false;
    Range range = {.size = place.size};
    uint32_t last = 0;
    if (!mirror_address(emulator, place.offset, &range.address) ||
        !mirror_address(emulator, place.offset + range.size - 1, &last) ||
        last != range.address + range.size - 1)
        return fail(error,
                    "that is not in the memory that the emulator serves; `fork` gives a machine that has it");

    const uint8_t *in_mirror = emulator->mirror->bytes + place.offset;
    mirror_fetch(emulator, range); /* the bits around it must be the game's present ones */
    if (emulator->server.link.broken) return false;
    act_perform(act, emulator->mirror, error);
    SCOPED Buffer wanted = {0};
    buffer_add(&wanted, (Bytes){in_mirror, range.size});
    bool ok = store(emulator, range.address, buffer_bytes(&wanted), in_mirror, error);
    mirror_fetch(emulator, range);
    emulator->fresh = false;
    mirror_refresh(emulator);
    return ok;
}
