#include "machine/memory.h"

void memory_trap(Machine *machine, EventKind kind, uint32_t offset, uint32_t size, uint32_t mask,
                 uint32_t new)
{
    if (!machine_wants(machine, kind)) return;
    uint32_t old = load_le(machine->bytes + offset, size);
    Event event = {kind, {offset, size, mask, false}, old, kind == EVENT_WRITE ? new : old, 0, NULL};
    store_le(machine->bytes + offset, size, event.new); /* so that a watch's condition sees the new value */
    machine->observer.notify(machine->observer.data, &event);
}

void memory_write_slowly(Machine *machine, uint32_t offset, uint32_t size, uint32_t mask, uint32_t value)
{
    uint32_t old = load_le(machine->bytes + offset, size), new = (old & ~mask) | (value & mask);
    WriteTally *tally = tally_find(&machine->writes, offset, mask);
    tally->count++;
    tally->changed |= old ^ new;
    if (load_le(machine->write_traps + offset, size) & mask)
        memory_trap(machine, EVENT_WRITE, offset, size, mask, new);
    store_le(machine->bytes + offset, size, new);
}

void memory_copy(Machine *machine, uint32_t offset, Bytes bytes)
{
    bool is_bulk = bytes.size >= 4 * BLUR_BYTES;
    if (is_bulk) tally_blur(&machine->writes, offset, (uint32_t)bytes.size);

    /* By aligned words, so that a watched field sees one write and not one for each of its bytes. */
    for (uint32_t done = 0, size; done < bytes.size; done += size) {
        size = (uint32_t)MIN(4 - (offset + done) % 4, bytes.size - done);
        uint32_t value = bytes.data ? load_le(bytes.data + done, size) : 0;
        if (size == 4 && is_bulk)
            memory_write_uncounted(machine, offset + done, 4, value);
        else
            memory_write(machine, offset + done, size, mask_of_size(size), value);
    }
}

bool place_is_known(const Machine *machine, Place place)
{
    for (uint32_t i = 0; machine->unknown_size && i < place.size; i++) {
        uint32_t within = place.offset + i - machine->unknown_offset;
        if (within >= machine->unknown_size) continue;
        uint8_t learned = machine->learned_offset ? machine->bytes[machine->learned_offset + within] : 0;
        if ((uint8_t)(place.mask >> (8 * i)) & ~learned) return false;
    }
    return true;
}

void memory_learn(Machine *machine, Place place)
{
    for (uint32_t i = 0; machine->learned_offset && i < place.size; i++) {
        uint32_t within = place.offset + i - machine->unknown_offset;
        if (within < machine->unknown_size)
            machine->bytes[machine->learned_offset + within] |= (uint8_t)(place.mask >> (8 * i));
    }
}

int64_t memory_peek_before(const Machine *machine, Place place, const Event *event)
{
    uint32_t raw = 0;
    for (uint32_t i = 0; i < place.size; i++) {
        uint32_t within = place.offset + i - event->place.offset;
        raw |= (within < event->place.size ? event->old >> (8 * within) & 0xFF
                                           : machine->bytes[place.offset + i])
               << (8 * i);
    }
    return place_value(place, raw);
}

void memory_set_trap(Machine *machine, EventKind kind, Place place, bool on)
{
    uint8_t *traps = (kind == EVENT_READ ? machine->read_traps : machine->write_traps) + place.offset;
    uint32_t bits = load_le(traps, place.size);
    store_le(traps, place.size, on ? bits | place.mask : bits & ~place.mask);
}

bool places_overlap(Place a, Place b)
{
    if (a.offset > b.offset) return places_overlap(b, a);
    uint32_t distance = b.offset - a.offset;
    return distance < a.size && (a.mask >> (8 * distance) & b.mask);
}
