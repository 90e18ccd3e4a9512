/* The interpreter's access to memory. Nothing is cached, since scripts can overwrite the VM's registers. */
#pragma once

#include "games/ffl3/gameboy/bus.h"

/* It is passed by value into inline code, so the loop is compiled once with watches and once without. */
typedef struct {
    Machine *machine;
    uint8_t *bytes;
    bool watched;
} Core;

static ALWAYS_INLINE Acc24Host *host_of(Core core)
{
    return (Acc24Host *)(void *)(core.bytes + SPACE_SIZE);
}

/* Code is not data, so no watch sees it being read. */
static ALWAYS_INLINE uint32_t code_at(Core core, uint16_t address, unsigned size)
{
    return core.bytes[address] | (size == 2 ? (uint32_t)core.bytes[(uint16_t)(address + 1)] << 8 : 0);
}

/* One access of 1 to 3 bytes to plain RAM. Three bytes go as two and one, which the processor can forward. */
static ALWAYS_INLINE uint32_t look(Core core, uint32_t offset, unsigned size)
{
    if (size == 1) return core.bytes[offset];
    return load_le(core.bytes + offset, 2) | (size == 3 ? (uint32_t)core.bytes[offset + 2] << 16 : 0);
}

static ALWAYS_INLINE uint32_t get(Core core, uint32_t offset, unsigned size)
{
    if (core.watched && UNLIKELY(load_le(core.machine->read_traps + offset, 4) & mask_of_size(size)))
        return memory_read(core.machine, offset, size, mask_of_size(size));
    return look(core, offset, size);
}

/* The registers that nearly every unit writes. Counting those writes would cost more than it saves. */
static ALWAYS_INLINE bool is_scratch(uint32_t offset)
{
    return offset - REG_DEST < REG_SP - REG_DEST || offset == REG_TMP || offset == HOST_FIELD(pc);
}

static inline void excuse_scratch(Machine *machine)
{
    tally_excuse(&machine->writes, REG_DEST, REG_SP - REG_DEST);
    tally_excuse(&machine->writes, REG_TMP, 1);
    tally_excuse(&machine->writes, HOST_FIELD(pc), 2);
}

static ALWAYS_INLINE void put(Core core, uint32_t offset, unsigned size, uint32_t value)
{
    uint32_t mask = mask_of_size(size);
    bool counts = !__builtin_constant_p(offset) || !is_scratch(offset);
    if (UNLIKELY((core.watched && load_le(core.machine->write_traps + offset, 4) & mask) ||
                 (counts && !tally_quickly(&core.machine->writes, offset, mask,
                                           (look(core, offset, size) ^ value) & mask)))) {
        memory_write_slowly(core.machine, offset, size, mask, value);
    } else if (size == 1) {
        core.bytes[offset] = (uint8_t)value;
    } else {
        store_le(core.bytes + offset, 2, value);
        if (size == 3) core.bytes[offset + 2] = (uint8_t)(value >> 16);
    }
}

/* Whether three bytes from here are RAM that is clear of `acc` and `arg`, so that their order cannot show. */
static ALWAYS_INLINE bool is_plain(uint32_t address)
{
    return address - WORK_RAM < ECHO_RAM - 2 - WORK_RAM &&
           address - (REG_ACC - 2) >= REG_SIGN - (REG_ACC - 2);
}

static ALWAYS_INLINE uint16_t read_word(Core core, uint16_t address)
{
    if (is_plain(address)) return (uint16_t)get(core, address, 2);
    uint8_t low = script_read(core.machine, address);
    return (uint16_t)(script_read(core.machine, address + 1) << 8 | low);
}

static ALWAYS_INLINE void write_word(Core core, uint16_t address, uint16_t value)
{
    if (is_plain(address)) {
        put(core, address, 2, value);
    } else {
        script_write(core.machine, address, (uint8_t)value);
        script_write(core.machine, address + 1, value >> 8);
    }
}

/* As the game copies: lowest byte first, one at a time. */
static inline void copy_bytewise(Machine *machine, uint16_t to, uint16_t from, unsigned size)
{
    for (; size; size--)
        script_write(machine, to++, script_read(machine, from++));
}
