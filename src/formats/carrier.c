#include "formats/carrier.h"

#include "formats/lzs.h"
#include "formats/man.h"
#include "formats/map.h"

enum { LAST_ASSET_TYPE = 0x14, PRESCRIPT_RECORD_LIMIT = 4096, MANS_PER_BLOCK_LIMIT = 16 };

/* Takes over `bytes`. Nearly anything unpacks, so only the MAN's own frame proves that it is one. */
static void offer(CarriedManList *found, const Carrier *carrier, Buffer bytes)
{
    Man man;
    Error ignored;
    if (found->count < MANS_PER_BLOCK_LIMIT && man_parse(buffer_bytes(&bytes), &man, &ignored))
        array_push(found, (CarriedMan){*carrier, bytes});
    else
        array_free(&bytes);
}

static size_t descriptor_offset(size_t table, size_t index)
{
    return table + BUNDLE_TABLE + BUNDLE_DESCRIPTOR_SIZE * index;
}

/* The number of descriptors of the bundle at `table`, or 0 if there is none. */
static size_t bundle_count(const Extent *entry, size_t table)
{
    size_t count = extent_word(entry, table);
    if (count > BUNDLE_DESCRIPTOR_LIMIT) return 0;
    if (extent_word(entry, descriptor_offset(table, 0) + 4) != descriptor_offset(0, count)) return 0;
    for (size_t i = 0; i < count; i++)
        if (asset_type(extent_word(entry, descriptor_offset(table, i))) > LAST_ASSET_TYPE) return 0;
    return count;
}

static void unpack_descriptor(const Extent *entry, Carrier carrier, size_t count, CarriedManList *found)
{
    size_t size = asset_size(extent_word(entry, carrier.word_offset));
    carrier.payload_offset = carrier.table_offset + extent_word(entry, carrier.word_offset + 4);
    if (size == 0 || size > MAN_SIZE_LIMIT || carrier.payload_offset >= entry->size) return;

    size_t end = entry->size;
    for (size_t i = 0; i < count; i++) {
        size_t other =
            carrier.table_offset + extent_word(entry, descriptor_offset(carrier.table_offset, i) + 4);
        if (other > carrier.payload_offset) end = MIN(end, other);
    }
    carrier.budget = end - carrier.payload_offset;

    Buffer packed = {0}, bytes = {0};
    extent_read(entry, carrier.payload_offset, lzs_bound(size), &packed);
    if (!lzs_unpack(buffer_bytes(&packed), buffer_extend(&bytes, size), size, &carrier.stored_size))
        bytes.count = 0;
    offer(found, &carrier, bytes);
    array_free(&packed);
}

static bool search_bundle(const Extent *entry, int number, size_t table, CarriedManList *found)
{
    size_t count = bundle_count(entry, table);
    for (size_t i = 0; i < count; i++) {
        Carrier carrier = {number, true, table, descriptor_offset(table, i), 0, 0, 0};
        if (asset_type(extent_word(entry, carrier.word_offset)) == ASSET_MAN)
            unpack_descriptor(entry, carrier, count, found);
    }
    return count > 0;
}

static void search_stream(const Extent *entry, int number, CarriedManList *found)
{
    for (size_t at = 0;;) {
        uint32_t word = extent_word(entry, at);
        size_t size = asset_size(word);
        if (size == 0 || at + 4 + size > entry->size) return;
        if (asset_type(word) == ASSET_MAN && size <= MAN_SIZE_LIMIT) {
            Buffer bytes = {0};
            extent_read(entry, at + 4, size, &bytes);
            offer(found, &(Carrier){number, false, 0, at, at + 4, size, size}, bytes);
        }
        at += 4 + (size & ~(size_t)3);
    }
}

IntList prescript_offsets(const Extent *entry)
{
    IntList offsets = {0};
    size_t count = extent_word(entry, 0) & 0xFFFF, previous = 2 + 2 * count;
    if (count < 2 || count > PRESCRIPT_RECORD_LIMIT || extent_word(entry, 0) >> 16 != previous)
        return offsets;
    for (size_t i = 0; i < count; i++) {
        size_t offset = extent_word(entry, 2 * i) >> 16;
        if (offset % 2 || offset < previous || offset >= entry->size) {
            array_free(&offsets);
            break;
        }
        array_push(&offsets, (int)(previous = offset));
    }
    return offsets;
}

/* Rebuilt archives may put a bundle behind a prescript or a trigger block, in the same entry. */
static void search_embedded(const Extent *entry, int number, CarriedManList *found)
{
    IntList offsets = prescript_offsets(entry);
    Buffer start = {0};
    extent_read(entry, 0, SECTOR_SIZE, &start);
    if (offsets.count || triggers_valid(buffer_bytes(&start)))
        for (size_t table = SECTOR_SIZE; table < entry->size; table += SECTOR_SIZE)
            search_bundle(entry, number, table, found);
    array_free(&start);
    array_free(&offsets);
}

static int bundles_first(const void *a, const void *b)
{
    const Carrier *first = a, *second = b;
    if (first->packed != second->packed) return first->packed ? -1 : 1;
    return first->entry != second->entry ? ORDER(first->entry, second->entry)
                                         : ORDER(first->word_offset, second->word_offset);
}

CarriedManList block_find_mans(const Archive *archive, const Block *block)
{
    CarriedManList found = {0};
    for (int number = block->first; number < block->end; number++) {
        Extent entry = archive_entry(archive, number);
        if (!search_bundle(&entry, number, 0, &found)) search_stream(&entry, number, &found);
    }
    for (int number = block->first; number < block->end && found.count == 0; number++) {
        Extent entry = archive_entry(archive, number);
        search_embedded(&entry, number, &found);
    }
    array_sort(&found, bundles_first);
    return found;
}
