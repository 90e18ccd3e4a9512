#include "games/ffl3/formats/rom_patch.h"

#include <zlib.h>

enum { IPS_EOF = 0x454F46, IPS_RECORD_HEADER_SIZE = 5, BPS_FOOTER_SIZE = 12 };
enum { SOURCE_READ, TARGET_READ, SOURCE_COPY, TARGET_COPY };

/* Records may overwrite each other, so a small file could otherwise ask for a great deal of work. */
#define IPS_WRITE_LIMIT (16 * ROM_SIZE_LIMIT)

static bool too_large(Error *error)
{
    return fail(error, "the patch makes a ROM of more than %zu MiB", ROM_SIZE_LIMIT / MIB);
}

static uint32_t read_be(Reader *reader, size_t size)
{
    return __builtin_bswap32(read_le(reader, size)) >> (32 - 8 * size);
}

static bool apply_ips(Bytes patch, Bytes source, Buffer *target, Error *error)
{
    buffer_add(target, source);
    Reader reader = {patch, sizeof "PATCH" - 1};
    size_t written = 0;
    for (size_t start = reader.at, offset; (offset = read_be(&reader, 3)) != IPS_EOF; start = reader.at) {
        Bytes data = read_bytes(&reader, read_be(&reader, 2));
        size_t size = data.size ? data.size : read_be(&reader, 2);
        int fill = data.size ? 0 : (int)read_be(&reader, 1);
        if (reader.overrun) return fail(error, "the IPS patch is cut short, in the record at 0x%zx", start);
        if (offset + size > ROM_SIZE_LIMIT || (written += size) > IPS_WRITE_LIMIT) return too_large(error);
        if (offset + size > target->count) buffer_extend(target, offset + size - target->count);
        if (data.size)
            memcpy(target->items + offset, data.data, size);
        else
            memset(target->items + offset, fill, size);
    }
    size_t kept = read_be(&reader, 3);
    if (!reader.overrun && reader.at == patch.size) target->count = MIN(target->count, kept);
    return true;
}

/* No number in a sound patch takes more than five bytes. */
static uint64_t read_number(Reader *reader)
{
    uint64_t value = 0;
    for (uint64_t scale = 1; scale <= UINT32_MAX; scale <<= 7, value += scale) {
        uint32_t byte = read_le(reader, 1);
        value += (byte & 0x7F) * scale;
        if (byte & 0x80) return value;
    }
    reader->overrun = true;
    return 0;
}

typedef struct {
    Reader reader;
    Bytes source;
    Buffer *target;
    uint64_t target_size, source_cursor, target_cursor;
} Beat;

static bool apply_bps_action(Beat *beat)
{

    uint64_t action = read_number(&beat->reader), method = action & 3, size = (action >> 2) + 1;
    Buffer *target = beat->target;
    if (size > beat->target_size - target->count) return false;
    if (method == TARGET_READ) {
        buffer_add(target, read_bytes(&beat->reader, size));
        return !beat->reader.overrun;
    }

    uint64_t from = target->count;
    if (method != SOURCE_READ) {
        uint64_t *cursor = method == SOURCE_COPY ? &beat->source_cursor : &beat->target_cursor;
        uint64_t move = read_number(&beat->reader);
        from = move & 1 ? *cursor - (move >> 1) : *cursor + (move >> 1);
        *cursor = from + size;
    }
    if (method == TARGET_COPY ? from >= target->count : !bytes_hold(beat->source, from, size)) return false;
    uint8_t *to = buffer_extend(target, size);
    const uint8_t *origin = (method == TARGET_COPY ? target->items : beat->source.data) + from;
    for (size_t i = 0; i < size; i++) /* a copy within the target may read what it has just written */
        to[i] = origin[i];
    return !beat->reader.overrun;
}

static uint32_t checksum(Bytes bytes)
{
    return (uint32_t)crc32_z(0, bytes.data, bytes.size);
}

static bool apply_bps(Bytes patch, Bytes source, Buffer *target, Error *error)
{
    size_t footer = patch.size - BPS_FOOTER_SIZE;
    if (patch.size < sizeof "BPS1" + BPS_FOOTER_SIZE ||
        checksum(bytes_slice(patch, 0, patch.size - 4)) != bytes_le(patch, footer + 8, 4))
        return fail(error, "the BPS patch is damaged or cut short: its own checksum is wrong");
    uint32_t source_sum = bytes_le(patch, footer, 4), target_sum = bytes_le(patch, footer + 4, 4);
    if (checksum(source) != source_sum)
        return checksum(source) == target_sum
                   ? fail(error, "the ROM already has this patch")
                   : fail(error, "the patch is for another base ROM, with CRC-32 %08x; this one has %08x",
                          source_sum, checksum(source));

    Beat beat = {{bytes_slice(patch, 0, footer), sizeof "BPS1" - 1}, source, target};
    bool ok = read_number(&beat.reader) == source.size;
    beat.target_size = read_number(&beat.reader);
    if (beat.target_size > ROM_SIZE_LIMIT) return too_large(error);
    read_bytes(&beat.reader, read_number(&beat.reader));
    while (ok && !beat.reader.overrun && beat.reader.at < footer)
        ok = apply_bps_action(&beat);
    if (!ok || beat.reader.overrun)
        return fail(error, "the BPS patch is damaged before 0x%zx", beat.reader.at);
    return (target->count == beat.target_size && checksum(buffer_bytes(target)) == target_sum) ||
           fail(error, "the BPS patch does not give the ROM that it promises");
}

bool rom_patch_recognise(Bytes patch)
{
    return BYTES_MATCH(patch, 0, "PATCH") || BYTES_MATCH(patch, 0, "BPS1");
}

bool rom_patch_apply(Bytes patch, Buffer *rom, Error *error)
{
    if (!rom_patch_recognise(patch)) return fail(error, "not an IPS or BPS patch");
    Buffer target = {0};
    bool ok = (*patch.data == 'P' ? apply_ips : apply_bps)(patch, buffer_bytes(rom), &target, error);
    array_free(ok ? rom : &target);
    if (ok) *rom = target;
    return ok;
}

/* Writing. */

/* Where the run of bytes from `at` ends that are all as in the source, or all not. */
static size_t run_end(Bytes source, Bytes target, size_t at, bool unchanged)
{
    while (at < target.size && (at < source.size && source.data[at] == target.data[at]) == unchanged)
        at++;
    return at;
}

/* The same for a change, which takes in any gap that is shorter than what it costs to start another. */
static size_t change_end(Bytes source, Bytes target, size_t at, size_t cost)
{
    for (;;) {
        size_t end = run_end(source, target, at, false);
        at = run_end(source, target, end, true);
        if (at == target.size || at - end >= cost) return end;
    }
}

static void add_be(Buffer *buffer, size_t size, size_t value)
{
    buffer_add_le(buffer, size, __builtin_bswap32((uint32_t)value) >> (32 - 8 * size));
}

void ips_write(Bytes source, Bytes target, Buffer *patch)
{
    buffer_add(patch, bytes_of_string("PATCH"));
    for (size_t at = 0, size; (at = run_end(source, target, at, true)) < target.size; at += size) {
        size_t end = change_end(source, target, at, IPS_RECORD_HEADER_SIZE);
        if (at == IPS_EOF) at--; /* that offset would end the patch */
        size = MIN(end - at, UINT16_MAX);
        add_be(patch, 3, at);
        add_be(patch, 2, size);
        buffer_add(patch, bytes_slice(target, at, size));
    }
    add_be(patch, 3, IPS_EOF);
    if (target.size < source.size) add_be(patch, 3, target.size);
}

static void add_number(Buffer *patch, uint64_t value)
{
    for (; value > 0x7F; value = (value >> 7) - 1)
        array_push(patch, value & 0x7F);
    array_push(patch, (uint8_t)(value | 0x80));
}

void bps_write(Bytes source, Bytes target, Buffer *patch)
{
    enum { PAIR_OF_ACTIONS = 2 };
    buffer_add(patch, bytes_of_string("BPS1"));
    add_number(patch, source.size);
    add_number(patch, target.size);
    add_number(patch, 0); /* of metadata */
    for (size_t at = 0, end; at < target.size; at = end) {
        end = run_end(source, target, at, true);
        bool changed = end == at;
        if (changed) end = change_end(source, target, at, PAIR_OF_ACTIONS);
        add_number(patch, (end - at - 1) << 2 | (changed ? TARGET_READ : SOURCE_READ));
        if (changed) buffer_add(patch, bytes_slice(target, at, end - at));
    }
    buffer_add_le(patch, 4, checksum(source));
    buffer_add_le(patch, 4, checksum(target));
    buffer_add_le(patch, 4, checksum(buffer_bytes(patch)));
}
