#include "base/bytes.h"

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

uint64_t bytes_hash(Bytes bytes, uint64_t seed)
{
    uint64_t hash = mix(seed, bytes.size + 1);
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= bytes.size; at += sizeof word) {
        memcpy(&word, bytes.data + at, sizeof word);
        hash = mix(hash, word);
    }
    for (; at < bytes.size; at++)
        hash = mix(hash, bytes.data[at]);
    return hash;
}

uint8_t *buffer_extend(Buffer *buffer, size_t size)
{
    array_reserve(buffer, size);
    uint8_t *start = memset(buffer->items + buffer->count, 0, size);
    buffer->count += size;
    return start;
}

void buffer_add(Buffer *buffer, Bytes bytes)
{
    if (bytes.size) memcpy(buffer_extend(buffer, bytes.size), bytes.data, bytes.size);
}

void buffer_add_le(Buffer *buffer, size_t size, uint32_t value)
{
    store_le(buffer_extend(buffer, size), size, value);
}

Bytes read_bytes(Reader *reader, size_t size)
{
    Bytes part = bytes_slice(reader->bytes, reader->at, size);
    reader->at += part.size;
    reader->overrun |= part.size < size;
    return part;
}

uint32_t read_le(Reader *reader, size_t size)
{
    return bytes_le(read_bytes(reader, size), 0, size);
}
