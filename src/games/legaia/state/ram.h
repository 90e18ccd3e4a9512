/* The PlayStation's memory by address. Elsewhere, which includes a null pointer's reach, reads give 0 and
 * writes are dropped. read and write are the game's accesses and trip watchpoints; peek is the stub's own
 * looking. */
#pragma once

#include "games/legaia/state/field.h"

/* RAM's mirrors and the scratchpad's. The offset is RAM_NOWHERE if the bytes are not all in memory. */
#define RAM_NOWHERE UINT32_MAX
__attribute__((const)) uint32_t ram_offset_of_alias(uint32_t address, uint32_t size);

static ALWAYS_INLINE uint32_t ram_offset(uint32_t address, uint32_t size)
{
    if (!UNLIKELY(address - RAM_START > RAM_SIZE - size || size > RAM_SIZE)) return address - RAM_START;
    if (address - SCRATCHPAD_START <= SCRATCHPAD_SIZE - size && size <= SCRATCHPAD_SIZE)
        return address - SCRATCHPAD_START + SCRATCHPAD_OFFSET;
    return ram_offset_of_alias(address, size);
}

static ALWAYS_INLINE uint32_t read_bits(Field *f, uint32_t address, uint32_t size, uint32_t mask)
{
    uint32_t offset = ram_offset(address, size);
    return offset == RAM_NOWHERE ? 0 : memory_read(&f->machine, offset, size, mask);
}

static ALWAYS_INLINE void write_bits(Field *f, uint32_t address, uint32_t size, uint32_t mask, uint32_t value)
{
    uint32_t offset = ram_offset(address, size);
    if (offset != RAM_NOWHERE) memory_write(&f->machine, offset, size, mask, value);
}

static ALWAYS_INLINE uint32_t peek(const Field *f, uint32_t address, uint32_t size)
{
    uint32_t offset = ram_offset(address, size);
    return offset == RAM_NOWHERE ? 0 : load_le(f->machine.bytes + offset, size);
}

/* clang-format off */
static ALWAYS_INLINE uint32_t peek8(const Field *f, uint32_t address)   { return peek(f, address, 1); }
static ALWAYS_INLINE uint32_t peek16(const Field *f, uint32_t address)  { return peek(f, address, 2); }
static ALWAYS_INLINE int32_t peek_s16(const Field *f, uint32_t address) { return (int16_t)peek(f, address, 2); }
static ALWAYS_INLINE uint32_t peek32(const Field *f, uint32_t address)  { return peek(f, address, 4); }

static ALWAYS_INLINE uint32_t read8(Field *f, uint32_t address)   { return read_bits(f, address, 1, UINT8_MAX); }
static ALWAYS_INLINE uint32_t read16(Field *f, uint32_t address)  { return read_bits(f, address, 2, UINT16_MAX); }
static ALWAYS_INLINE int32_t read_s16(Field *f, uint32_t address) { return (int16_t)read16(f, address); }
static ALWAYS_INLINE uint32_t read32(Field *f, uint32_t address)  { return read_bits(f, address, 4, UINT32_MAX); }

/* A store keeps the low bits of any integer. */
static ALWAYS_INLINE void write8(Field *f, uint32_t address, int64_t value)  { write_bits(f, address, 1, UINT8_MAX, (uint32_t)value); }
static ALWAYS_INLINE void write16(Field *f, uint32_t address, int64_t value) { write_bits(f, address, 2, UINT16_MAX, (uint32_t)value); }
static ALWAYS_INLINE void write32(Field *f, uint32_t address, int64_t value) { write_bits(f, address, 4, UINT32_MAX, (uint32_t)value); }

/* Context, local and global flags, by mask. A test gives those of the bits that are set. */
static ALWAYS_INLINE uint32_t cflags(Field *f, Node c, uint32_t mask) { return read_bits(f, c + NODE_FLAGS, 4, mask); }
static ALWAYS_INLINE uint32_t lflags(Field *f, Node c, uint32_t mask) { return read_bits(f, c + NODE_LOCAL_FLAGS, 2, mask & UINT16_MAX); }
static ALWAYS_INLINE uint32_t gflags(Field *f, uint32_t mask)         { return read_bits(f, RAM_GLOBAL_FLAGS, 4, mask); }
static ALWAYS_INLINE void put_cflags(Field *f, Node c, uint32_t mask, bool on) { write_bits(f, c + NODE_FLAGS, 4, mask, on ? mask : 0); }
static ALWAYS_INLINE void put_lflags(Field *f, Node c, uint32_t mask, bool on) { write_bits(f, c + NODE_LOCAL_FLAGS, 2, mask & UINT16_MAX, on ? mask : 0); }
static ALWAYS_INLINE void put_gflags(Field *f, uint32_t mask, bool on)         { write_bits(f, RAM_GLOBAL_FLAGS, 4, mask, on ? mask : 0); }

static ALWAYS_INLINE Node player(const Field *f)             { return peek32(f, RAM_PLAYER); }
static ALWAYS_INLINE uint32_t scene_block(const Field *f)    { return peek32(f, RAM_SCENE_BLOCK); }
static ALWAYS_INLINE int32_t script_id(const Field *f, Node c) { return (int32_t)peek16(f, c + NODE_ID); }
static ALWAYS_INLINE int32_t frames_per_tick(Field *f)       { return (int32_t)read8(f, RAM_DT); }
/* clang-format on */

/* What a prefix calls the node. The player's own id field is 0. */
static inline int32_t node_id(const Field *f, Node c)
{
    return c == player(f) ? ID_PLAYER : script_id(f, c);
}

static inline void increase16(Field *f, uint32_t address, int32_t amount)
{
    write16(f, address, (int64_t)read16(f, address) + amount);
}

/* A store of a word that does not trip a watch in each tick in which it changes nothing. */
static inline void settle(Field *f, uint32_t address, uint32_t value)
{
    if (peek32(f, address) != value) write32(f, address, value);
}

/* The game does not check a story flag's number, so one outside the bank reaches the memory around it.
 * No operand reaches out of RAM, and the cast tells the compiler so. */
static ALWAYS_INLINE uint32_t flag_address(int32_t flag)
{
    return RAM_STORY_FLAGS + (uint32_t)(int16_t)(flag >> 3);
}

static ALWAYS_INLINE bool flag_test(Field *f, int32_t flag)
{
    return read_bits(f, flag_address(flag), 1, 0x80U >> (flag & 7));
}

static inline bool flag_peek(const Field *f, int32_t flag)
{
    return peek8(f, flag_address(flag)) & 0x80U >> (flag & 7);
}

static ALWAYS_INLINE void flag_put(Field *f, int32_t flag, bool on)
{
    write_bits(f, flag_address(flag), 1, 0x80U >> (flag & 7), on ? UINT8_MAX : 0);
}

void write_sized(Field *f, uint32_t address, uint32_t size, int64_t value);

/* Null data stands for zeros. */
void write_bytes(Field *f, uint32_t address, Bytes bytes);

/* Main RAM from `address` to its end, for decoding in place; empty if the address is not in RAM. */
Bytes ram_bytes(const Field *f, uint32_t address);

/* Only the low five bits of a flag's number count. */
static inline uint32_t flag_mask(int32_t bit)
{
    return 1U << (bit & 31);
}
