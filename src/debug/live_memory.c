/* Keeping the mirror's bytes and the game's the same. */
#include "debug/live_emulator.h"

enum { PROGRESS_STEP = 0x10000 };

static uint32_t offset_of(const Emulator *emulator, Range range)
{
    uint32_t offset = 0;
    emulator->mirror->vm->translate(emulator->mirror, range.address, range.size, &offset);
    return offset;
}

bool mirror_address(const Emulator *emulator, uint32_t offset, uint32_t *address)
{
    const Range memories[] = {emulator->live->ram, emulator->live->scratchpad};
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
    uint8_t *bytes = allocate(range.size, 1);
    if (stub_read(&emulator->stub, range.address, bytes, range.size))
        memcpy(emulator->mirror->bytes + offset, bytes, range.size);
    else
        link_break(&emulator->stub.link, "the emulator cannot read 0x%08x; is it running a PlayStation game?",
                   range.address);
    free(bytes);
}

bool mirror_fetch_ram(Emulator *emulator, const Progress *progress, Error *error)
{
    Range ram = emulator->live->ram;
    bool wanted = true;
    for (uint32_t done = 0; done < ram.size && wanted; done += PROGRESS_STEP) {
        mirror_fetch(emulator, (Range){ram.address + done, MIN(PROGRESS_STEP, ram.size - done)});
        wanted = progress_report(progress, "reading the game's memory", done, ram.size, error);
    }
    mirror_stand(emulator);
    return emulator_check(emulator, error) && wanted;
}

void mirror_probe_scratchpad(Emulator *emulator)
{
    Range scratchpad = emulator->live->scratchpad;
    uint8_t *bytes = allocate(scratchpad.size, 1), any = 0;
    bool readable = stub_read(&emulator->stub, scratchpad.address, bytes, scratchpad.size);
    for (uint32_t i = 0; i < scratchpad.size; i++)
        any |= bytes[i];
    free(bytes);
    if (readable && (any || stub_has_memory(&emulator->stub, scratchpad.address))) return;
    emulator->mirror->unknown_offset = offset_of(emulator, scratchpad);
    emulator->mirror->unknown_size = scratchpad.size;
}

void mirror_stand(Emulator *emulator)
{
    emulator->live->stand(emulator->mirror, emulator->calls.items, emulator->calls.count);
}

void mirror_refresh(Emulator *emulator)
{
    if (emulator->fresh || emulator->stub.link.broken) return;
    emulator->fresh = true;
    Machine *mirror = emulator->mirror;
    emulator->live->refresh(mirror, &emulator->game, emulator->tracking);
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
    return stub_write(&emulator->stub, address, wanted) ||
           fail(error, "the emulator did not store the bytes at 0x%08x: they read back differently", address);
}

bool mirror_write(Emulator *emulator, const Act *act, Error *error)
{
    Range range = {.size = act->kind == ACT_WRITE ? (uint32_t)act->bytes.count : act->place.size};
    uint32_t last = 0;
    if (!mirror_address(emulator, act->place.offset, &range.address) ||
        !mirror_address(emulator, act->place.offset + range.size - 1, &last) ||
        last != range.address + range.size - 1)
        return fail(error,
                    "that is not in the memory that the emulator serves; `fork` gives a machine that has it");

    const uint8_t *in_mirror = emulator->mirror->bytes + act->place.offset;
    mirror_fetch(emulator, range); /* the bits around it must be the game's present ones */
    if (emulator->stub.link.broken) return false;
    act_perform(act, emulator->mirror, error);
    Buffer wanted = {0};
    buffer_add(&wanted, (Bytes){in_mirror, range.size});
    bool ok = store(emulator, range.address, buffer_bytes(&wanted), in_mirror, error);
    array_free(&wanted);
    mirror_fetch(emulator, range);
    emulator->fresh = false;
    mirror_refresh(emulator);
    return ok;
}
