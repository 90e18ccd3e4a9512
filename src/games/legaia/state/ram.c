#include "games/legaia/state/ram.h"

uint32_t ram_offset_of_alias(uint32_t address, uint32_t size)
{
    enum { NULL_REACH = 0x10000, MIRRORS = 4 };
    uint32_t segment = address >> 29, physical = address & 0x1FFFFFFF;
    if ((segment != 0 && segment != 4 && segment != 5) || address < NULL_REACH) return RAM_NOWHERE;
    if (physical < MIRRORS * RAM_SIZE && size <= RAM_SIZE - physical % RAM_SIZE) return physical % RAM_SIZE;
    uint32_t within = physical - SCRATCHPAD_START;
    return within < SCRATCHPAD_SIZE && size <= SCRATCHPAD_SIZE - within ? SCRATCHPAD_OFFSET + within
                                                                        : RAM_NOWHERE;
}

void write_sized(Field *f, uint32_t address, uint32_t size, int64_t value)
{
    write_bits(f, address, size, mask_of_size(size), (uint32_t)value);
}

void write_bytes(Field *f, uint32_t address, Bytes bytes)
{
    uint32_t offset = ram_offset(address, (uint32_t)bytes.size);
    if (offset != RAM_NOWHERE) memory_copy(&f->machine, offset, bytes);
}

Bytes ram_bytes(const Field *f, uint32_t address)
{
    return bytes_from((Bytes){f->machine.bytes, RAM_SIZE}, ram_offset(address, 1));
}
