/* The one path by which scripts, the host stub and the user reach a machine's bytes, and so the one place
 * where watchpoints live and writes are counted. An access names the bits that it means, and is an event if
 * any is trapped. */
#pragma once

#include "machine/machine.h"

__attribute__((cold)) void memory_trap(Machine *machine, EventKind kind, uint32_t offset, uint32_t size,
                                       uint32_t mask, uint32_t new);

/* The bits of `mask`, still in their positions. */
static ALWAYS_INLINE uint32_t memory_read(Machine *machine, uint32_t offset, uint32_t size, uint32_t mask)
{
    if (UNLIKELY(load_le(machine->read_traps + offset, size) & mask))
        memory_trap(machine, EVENT_READ, offset, size, mask, 0);
    return load_le(machine->bytes + offset, size) & mask;
}

/* The rare half of memory_write: the bits are trapped, or their tally is not at its home. */
__attribute__((cold)) void memory_write_slowly(Machine *machine, uint32_t offset, uint32_t size,
                                               uint32_t mask, uint32_t value);

/* Stores the bits of `mask` from `value` and keeps the others. */
static ALWAYS_INLINE void memory_write(Machine *machine, uint32_t offset, uint32_t size, uint32_t mask,
                                       uint32_t value)
{
    mask &= mask_of_size(size);
    uint8_t *bytes = machine->bytes + offset;
    uint32_t old = load_le(bytes, size), new = (old & ~mask) | (value & mask);
    if (UNLIKELY(load_le(machine->write_traps + offset, size) & mask ||
                 !tally_quickly(&machine->writes, offset, mask, old ^ new)))
        memory_write_slowly(machine, offset, size, mask, value);
    else
        store_le(bytes, size, new);
}

/* For a place that an interpreter writes all the time. Before its run returns, it must give those
 * writes to memory_count_writes or tally_excuse. */
static ALWAYS_INLINE void memory_write_uncounted(Machine *machine, uint32_t offset, uint32_t size,
                                                 uint32_t value)
{
    if (UNLIKELY(load_le(machine->write_traps + offset, size)))
        memory_trap(machine, EVENT_WRITE, offset, size, mask_of_size(size), value & mask_of_size(size));
    store_le(machine->bytes + offset, size, value);
}

static ALWAYS_INLINE void memory_count_writes(Machine *machine, uint32_t offset, uint32_t size,
                                              uint64_t count)
{
    if (!count) return;
    WriteTally *tally = tally_find(&machine->writes, offset, mask_of_size(size));
    tally->count += (uint32_t)count;
    tally->changed = tally->mask;
}

/* Writes a run of bytes, such as a file being loaded. Null data stands for zeros. */
void memory_copy(Machine *machine, uint32_t offset, Bytes bytes);

/* Whether the opened file held these bits, or the user has set them since. */
bool place_is_known(const Machine *machine, Place place);

static inline bool memory_known(const Machine *machine, uint32_t offset, uint32_t size)
{
    return place_is_known(machine, (Place){offset, size, mask_of_size(size), false});
}

/* Notes that the user has set these bits. */
void memory_learn(Machine *machine, Place place);

/* Looks without tripping a watch. */
static inline int64_t memory_peek(const Machine *machine, Place place)
{
    return place_value(place, load_le(machine->bytes + place.offset, place.size));
}

/* What `place` held before the write that `event` reports. */
int64_t memory_peek_before(const Machine *machine, Place place, const Event *event);

/* Adds the bits of `place` to the read or write traps, or takes them out. */
void memory_set_trap(Machine *machine, EventKind kind, Place place, bool on);

static inline bool place_is_watched(const Machine *machine, Place place)
{
    return (load_le(machine->write_traps + place.offset, place.size) |
            load_le(machine->read_traps + place.offset, place.size)) &
           place.mask;
}

/* Whether two places share a bit. */
bool places_overlap(Place a, Place b);
