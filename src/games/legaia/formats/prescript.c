#include "games/legaia/formats/prescript.h"

/* A count of 1 would match the game's tables of sounds. */
size_t prescript_count(Bytes start, size_t size)
{
    size_t count = bytes_le(start, 0, 2), previous = 2 + 2 * count;
    if (count < 2 || count > PRESCRIPT_RECORD_LIMIT || bytes_le(start, 2, 2) != previous) return 0;
    for (size_t record = 0; record < count; record++) {
        size_t offset = prescript_offset(start, record);
        if (offset % 2 || offset < previous || offset >= size) return 0;
        previous = offset;
    }
    return count;
}

Bytes prescript_trimmed(Bytes prescript)
{
    size_t last = prescript_offset(prescript, bytes_le(prescript, 0, 2) - 1U),
           size = prescript.size & ~(size_t)1;
    while (size > last + EFFECT_HEADER_SIZE && bytes_le(prescript, size - 2, 2) == 0)
        size -= 2;
    return bytes_slice(prescript, 0, size);
}
