/* What the processor finds at an address. RAM opens the machine's block, and the scratchpad follows it. The
 * ports of the hardware and the BIOS's ROM are there in name only: they ignore writes, and read as idle. */
#pragma once

#include "games/legaia/isa/ram_map.h"
#include "games/legaia/playstation/r3000.h"
#include "machine/memory.h"

/* In place of an offset. */
#define BUS_HOLLOW (UINT32_MAX - 1)
#define BUS_NOTHING UINT32_MAX

static ALWAYS_INLINE uint32_t bus_physical(uint32_t address)
{
    return address & 0x1FFFFFFF;
}

/* RAM is seen four times over in each of three segments. */
static ALWAYS_INLINE bool bus_is_ram(uint32_t address)
{
    return (address & 0x7F800000) == 0 || address >> 23 == 0xA0000000 >> 23;
}

static ALWAYS_INLINE uint32_t bus_offset(uint32_t address)
{
    enum { PORTS = 0x1F801000, PORTS_SIZE = 0x2000, ROM = 0x1FC00000, ROM_SIZE = 0x80000 };
    if (!UNLIKELY(!bus_is_ram(address))) return address % RAM_SIZE;
    uint32_t physical = bus_physical(address);
    if (physical - SCRATCHPAD_START < SCRATCHPAD_SIZE) return SCRATCHPAD_OFFSET + physical - SCRATCHPAD_START;
    return physical - PORTS < PORTS_SIZE || physical - ROM < ROM_SIZE ? BUS_HOLLOW : BUS_NOTHING;
}

/* An access of `size` bytes that lie within one word. */
typedef struct {
    Machine *machine;
    bool heeds_traps; /* if not, one refuses the access */
    uint32_t meant;   /* see r3000_step */
} Bus;

static ALWAYS_INLINE bool bus_fetch(Bus bus, uint32_t address, uint32_t *word)
{
    *word = load_le(bus.machine->bytes + (address & (RAM_SIZE - 4)), 4);
    return bus_is_ram(address) && address % 4 == 0;
}

static ALWAYS_INLINE R3000Result bus_load(Bus bus, uint32_t address, uint32_t size, uint32_t *value)
{
    enum { GPU_STATUS = 0x1F801814, GPU_READY = 0x1C000000 };
    uint32_t offset = bus_offset(address);
    if (UNLIKELY(offset >= BUS_HOLLOW)) {
        *value = bus_physical(address) == GPU_STATUS ? GPU_READY & mask_of_size(size) : 0;
        return offset == BUS_HOLLOW ? R3000_RAN : R3000_NO_MEMORY;
    }
    if (bus.heeds_traps)
        memory_read(bus.machine, offset, size, bus.meant & mask_of_size(size));
    else if (UNLIKELY(load_le(bus.machine->read_traps + offset, size)))
        return R3000_WATCHED;
    *value = load_le(bus.machine->bytes + offset, size);
    return R3000_RAN;
}

static ALWAYS_INLINE R3000Result bus_store(Bus bus, uint32_t address, uint32_t size, uint32_t value)
{
    uint32_t offset = bus_offset(address), mask = mask_of_size(size);
    if (UNLIKELY(offset >= BUS_HOLLOW)) return offset == BUS_HOLLOW ? R3000_RAN : R3000_NO_MEMORY;
    if (bus.heeds_traps)
        mask &= bus.meant | (value ^ load_le(bus.machine->bytes + offset, size));
    else if (UNLIKELY(load_le(bus.machine->write_traps + offset, size)))
        return R3000_WATCHED;
    memory_write(bus.machine, offset, size, mask, value);
    return R3000_RAN;
}
