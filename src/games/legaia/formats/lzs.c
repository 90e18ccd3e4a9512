#include "games/legaia/formats/lzs.h"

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
        if (distance <= out && distance >= LZS_LONGEST && size - out >= LZS_LONGEST) {
            memcpy(output + out, output + out - distance, LZS_LONGEST); /* a fixed size needs no loop */
            out = end;
        }
        for (; out < end; out++)
            output[out] = out >= distance ? output[out - distance] : 0;
    }
    *used = in;
    return true;
}

enum { LITERAL_BITS = 9, COPY_BITS = 17, HASH_BITS = 15 };

/* What is known of one position of the input. */
typedef struct {
    uint32_t earlier; /* one more than the last position before it with the same hash, or 0 */
    uint32_t source;  /* of its longest match */
    uint32_t bits;    /* that the rest of the input needs from here */
    uint8_t length;   /* of that match, and later of the item chosen */
} Position;

static void find_longest_match(Bytes input, Position *positions, size_t at)
{
    Position *here = &positions[at];
    size_t most = MIN(LZS_LONGEST, input.size - at);
    for (uint32_t link = here->earlier; link && at - (link - 1) <= LZS_FARTHEST && here->length < most;) {
        size_t source = link - 1, length = 0;
        while (length < most && input.data[source + length] == input.data[at + length])
            length++;
        if (length > here->length) {
            here->length = (uint8_t)length;
            here->source = (uint32_t)source;
        }
        link = positions[source].earlier;
    }
}

static void find_matches(Bytes input, Position *positions)
{
    SCOPED uint32_t *latest = allocate(1 << HASH_BITS, sizeof *latest);
    for (size_t at = 0; at + LZS_SHORTEST <= input.size; at++) {
        uint32_t *chain = &latest[load_le(input.data + at, LZS_SHORTEST) * 0x9E3779B1U >> (32 - HASH_BITS)];
        positions[at].earlier = *chain;
        *chain = (uint32_t)at + 1;
        find_longest_match(input, positions, at);
    }
}

/* A copy costs the same from anywhere, so the prefixes of the longest match are all the choices there are. */
static void choose_items(Position *positions, size_t size)
{
    for (size_t at = size; at--;) {
        Position *here = &positions[at];
        uint8_t longest = here->length;
        here->length = 1;
        here->bits = LITERAL_BITS + here[1].bits;
        for (uint8_t length = LZS_SHORTEST; length <= longest; length++) {
            if (COPY_BITS + here[length].bits > here->bits) continue;
            here->length = length;
            here->bits = COPY_BITS + here[length].bits;
        }
    }
}

void lzs_pack(Bytes input, Buffer *out)
{
    SCOPED Position *positions = allocate(input.size + 1, sizeof *positions);
    find_matches(input, positions);
    choose_items(positions, input.size);
    for (size_t at = 0, item = 0, flags = 0; at < input.size; at += positions[at].length, item++) {
        if (item % 8 == 0) {
            flags = out->count;
            array_push(out, 0);
        }
        if (positions[at].length == 1) {
            out->items[flags] |= (uint8_t)(1 << item % 8);
            array_push(out, input.data[at]);
        } else {
            uint32_t ring = (LZS_RING_START + positions[at].source) % LZS_RING_SIZE;
            array_push(out, (uint8_t)ring);
            array_push(out, (uint8_t)((ring >> 4 & 0xF0) | (positions[at].length - LZS_SHORTEST)));
        }
    }
}
