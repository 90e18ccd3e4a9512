#include "formats/lzs.h"

bool lzs_unpack(Bytes input, uint8_t *output, size_t size, size_t *used)
{
    size_t in = 0, out = 0;
    for (unsigned flags = 1; out < size; flags >>= 1) {
        if (flags == 1 && in < input.size) flags = 0x100 | input.data[in++];
        if (in + (flags & 1 ? 1 : 2) > input.size) return false;
        if (flags & 1) {
            output[out++] = input.data[in++];
            continue;
        }
        size_t position = input.data[in] | (size_t)(input.data[in + 1] & 0xF0) << 4;
        size_t end = MIN(size, out + (input.data[in + 1] & 0x0F) + LZS_SHORTEST);
        in += 2;

        /* The ring holds the last 4096 bytes of output, and zeros before the first. */
        size_t distance = (LZS_RING_START + out - position - 1) % LZS_RING_SIZE + 1;
        for (; out < end; out++)
            output[out] = out >= distance ? output[out - distance] : 0;
    }
    *used = in;
    return true;
}
