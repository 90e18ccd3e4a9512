/* Legaia's LZS: a flag byte for each eight items, and copies by absolute position in a ring of 4096 bytes. */
#pragma once

#include "base/bytes.h"

enum {
    LZS_RING_SIZE = 4096,
    LZS_RING_START = 0xFEE,
    LZS_SHORTEST = 3,
    LZS_LONGEST = 18,
    LZS_FARTHEST = 4078
};

/* The most input that `size` bytes of output can need. */
static inline size_t lzs_bound(size_t size)
{
    return size + size / 8 + 2;
}

/* Fills `output`, and says how much of the input that took. False if the input runs out first. */
bool lzs_unpack(Bytes input, uint8_t *output, size_t size, size_t *used);

/* Appends the shortest stream for `input` among those that keep to what is known to work in the game: no copy
 * reaches further back than LZS_FARTHEST, before the start or past the end. */
void lzs_pack(Bytes input, Buffer *out);
