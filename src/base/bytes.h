/* Binary data: a borrowed slice, an owned buffer, and a reader that cannot run off the end. */
#pragma once

#include "base/array.h"

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

typedef ARRAY(uint8_t) Buffer;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "load_le and store_le copy the host's bytes");

/* Little-endian integers of one to four bytes, at any alignment. */
static ALWAYS_INLINE uint32_t load_le(const uint8_t *at, size_t size)
{
    uint32_t value = 0;
    if (__builtin_constant_p(size)) {
        memcpy(&value, at, size);
        return value;
    }

    /* A call to memcpy, or even a loop, would cost more. */
    if (size > 0) value = at[0];
    if (size > 1) value |= (uint32_t)at[1] << 8;
    if (size > 2) value |= (uint32_t)at[2] << 16;
    if (size > 3) value |= (uint32_t)at[3] << 24;
    return value;
}

static ALWAYS_INLINE void store_le(uint8_t *at, size_t size, uint32_t value)
{
    memcpy(at, &value, size);
}

static ALWAYS_INLINE uint32_t mask_of_size(size_t size)
{
    return (uint32_t)((UINT64_C(1) << (8 * size)) - 1);
}

static ALWAYS_INLINE int32_t sign_extend(uint32_t value, size_t size)
{
    uint32_t sign = mask_of_size(size) / 2 + 1;
    return (int32_t)(((value & mask_of_size(size)) ^ sign) - sign);
}

static inline bool bytes_hold(Bytes bytes, size_t offset, size_t size)
{
    return offset <= bytes.size && size <= bytes.size - offset;
}

/* The part of `bytes` that lies in the given range; it may be shorter than asked, or empty. */
static inline Bytes bytes_slice(Bytes bytes, size_t offset, size_t size)
{
    if (offset >= bytes.size) return (Bytes){bytes.data, 0};
    return (Bytes){bytes.data + offset, MIN(size, bytes.size - offset)};
}

static inline Bytes bytes_from(Bytes bytes, size_t offset)
{
    return bytes_slice(bytes, offset, SIZE_MAX);
}

/* The integer at `offset`, or 0 if it is not wholly inside. */
static inline uint32_t bytes_le(Bytes bytes, size_t offset, size_t size)
{
    return size && bytes_hold(bytes, offset, size) ? load_le(bytes.data + offset, size) : 0;
}

static inline bool bytes_match(Bytes bytes, size_t offset, const void *magic, size_t size)
{
    return bytes_hold(bytes, offset, size) && (size == 0 || memcmp(bytes.data + offset, magic, size) == 0);
}

#define BYTES_MATCH(bytes, offset, literal) bytes_match(bytes, offset, literal, sizeof(literal) - 1)

static inline bool bytes_equal(Bytes a, Bytes b)
{
    return a.size == b.size && bytes_match(a, 0, b.data, b.size);
}

static inline Bytes bytes_of_string(const char *string)
{
    return (Bytes){(const uint8_t *)string, strlen(string)};
}

/* A quick hash for tables and fingerprints; chain calls through `seed`. */
uint64_t bytes_hash(Bytes bytes, uint64_t seed);

static inline Bytes buffer_bytes(const Buffer *buffer)
{
    return (Bytes){buffer->items, buffer->count};
}

/* Appends `size` zeros and returns where they start. */
uint8_t *buffer_extend(Buffer *buffer, size_t size);
void buffer_add(Buffer *buffer, Bytes bytes);
void buffer_add_le(Buffer *buffer, size_t size, uint32_t value);

/* Past the end, a reader gives zeros and sets `overrun`, so a parser can check once. */
typedef struct {
    Bytes bytes;
    size_t at;
    bool overrun;
} Reader;

Bytes read_bytes(Reader *reader, size_t size);
uint32_t read_le(Reader *reader, size_t size);
