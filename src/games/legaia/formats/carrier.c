#include "games/legaia/formats/carrier.h"

#include "games/legaia/formats/clips.h"
#include "games/legaia/formats/lzs.h"
#include "games/legaia/formats/man.h"
#include "games/legaia/formats/map.h"
#include "games/legaia/formats/prescript.h"

enum { BUNDLE_TOTAL = 4, LAST_ASSET_TYPE = ASSET_STREAM_FOLLOWS };

/* A scene's block starts with its map, its triggers, its prescript, its bundle and its stream. */
enum { ENTRIES_TO_PRESCRIPT = 3, ENTRIES_TO_STREAM = 5 };

/* No block of the game has more than two MANs, and a few bytes of table can ask for any number. */
enum {
    MANS_PER_BLOCK_LIMIT = 16,
    KEPT_PER_BLOCK_LIMIT = 4 * MAN_SIZE_LIMIT,
    UNPACKINGS_PER_BLOCK_LIMIT = 64
};

typedef struct {
    CarriedManList mans;
    LostManList rejected; /* assets of the MAN's type that are none */
    size_t kept;
    int unpackings;
    bool overflowed; /* a limit has left some out */
} CarrierSearch;

static void reject(CarrierSearch *search, int entry, const char *problem)
{
    if (search->rejected.count < MANS_PER_BLOCK_LIMIT)
        array_push(&search->rejected, (LostMan){entry, problem});
}

/* Takes over `bytes`. Nearly anything unpacks, so only the MAN's own frame proves that it is one. */
static void offer(CarrierSearch *search, const Carrier *carrier, Buffer bytes)
{
    Man man;
    bool has_room =
        search->mans.count < MANS_PER_BLOCK_LIMIT && search->kept + bytes.count <= KEPT_PER_BLOCK_LIMIT;
    search->overflowed |= !has_room;
    if (has_room && man_parse(buffer_bytes(&bytes), &man, IGNORED)) {
        array_push(&search->mans, (CarriedMan){*carrier, bytes});
        search->kept += bytes.count;
        return;
    }
    if (has_room)
        reject(search, carrier->entry,
               carrier->packed ? "its LZS stream does not unpack to a scene"
                               : "its tables are not a scene's");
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

/* Where the bundle at `table` has its first descriptor of a type, or 0. */
static size_t find_descriptor(const Extent *entry, size_t table, uint32_t type)
{
    for (size_t i = 0, count = bundle_count(entry, table); i < count; i++)
        if (asset_type(extent_word(entry, descriptor_offset(table, i))) == type)
            return descriptor_offset(table, i);
    return 0;
}

static size_t stream_offset(const Extent *entry, size_t table, size_t index)
{
    return table + extent_word(entry, descriptor_offset(table, index) + 4);
}

static void locate_payload(const Extent *entry, Carrier *carrier)
{
    size_t table = carrier->table_offset, end = entry->size;
    carrier->payload_offset = table + extent_word(entry, carrier->word_offset + 4);
    for (size_t i = 0; i < extent_word(entry, table); i++)
        if (stream_offset(entry, table, i) > carrier->payload_offset)
            end = MIN(end, stream_offset(entry, table, i));
    carrier->budget = end - carrier->payload_offset;
}

/* Empty if the input runs out. */
static Buffer unpack_payload(const Extent *entry, size_t offset, size_t size, size_t *stored_size)
{
    SCOPED Buffer packed = {0};
    Buffer bytes = {0};
    extent_read(entry, offset, lzs_bound(size), &packed);
    if (!lzs_unpack(buffer_bytes(&packed), buffer_extend(&bytes, size), size, stored_size)) bytes.count = 0;
    return bytes;
}

static void unpack_descriptor(const Extent *entry, Carrier carrier, CarrierSearch *search)
{
    size_t size = asset_size(extent_word(entry, carrier.word_offset));
    locate_payload(entry, &carrier);
    if (size > MAN_SIZE_LIMIT || (size && carrier.payload_offset >= entry->size)) {
        reject(search, carrier.entry, "its bundle gives it an impossible size or place");
        return;
    }
    if (size == 0 || search->unpackings++ >= UNPACKINGS_PER_BLOCK_LIMIT) return;
    Buffer bytes = unpack_payload(entry, carrier.payload_offset, size, &carrier.stored_size);
    offer(search, &carrier, bytes);
}

static bool search_bundle(const Extent *entry, int number, size_t table, CarrierSearch *search)
{
    size_t count = bundle_count(entry, table);
    for (size_t i = 0; i < count; i++) {
        Carrier carrier = {number, true, table, descriptor_offset(table, i), 0, 0, 0};
        if (asset_type(extent_word(entry, carrier.word_offset)) == ASSET_MAN)
            unpack_descriptor(entry, carrier, search);
    }
    return count > 0;
}

/* A stream is chunks of a type word and that many bytes. Start with a zeroed one. */
typedef struct {
    size_t payload, size;
    uint32_t type;
} Chunk;

static bool next_chunk(const Extent *entry, Chunk *chunk)
{
    size_t at = chunk->payload + (chunk->size & ~(size_t)3);
    uint32_t word = extent_word(entry, at);
    *chunk = (Chunk){at + 4, asset_size(word), asset_type(word)};
    return chunk->size && chunk->payload + chunk->size <= entry->size;
}

static void search_stream(const Extent *entry, int number, CarrierSearch *search)
{
    for (Chunk chunk = {0}; next_chunk(entry, &chunk);) {
        if (chunk.type != ASSET_MAN || chunk.size > MAN_SIZE_LIMIT) continue;
        Buffer bytes = {0};
        extent_read(entry, chunk.payload, chunk.size, &bytes);
        offer(search, &(Carrier){number, false, 0, chunk.payload - 4, chunk.payload, chunk.size, chunk.size},
              bytes);
    }
}

static bool is_prescript(const Extent *entry)
{
    SCOPED Buffer table = {0};
    extent_read(entry, 0, 2 + 2 * MIN(extent_word(entry, 0) & UINT16_MAX, PRESCRIPT_RECORD_LIMIT), &table);
    return prescript_count(buffer_bytes(&table), entry->size);
}

/* Rebuilt archives may put a bundle behind a prescript or a trigger block, in the same entry. */
static void search_embedded(const Extent *entry, int number, CarrierSearch *search)
{
    SCOPED Buffer start = {0};
    extent_read(entry, 0, SECTOR_SIZE, &start);
    if (is_prescript(entry) || triggers_valid(buffer_bytes(&start)))
        for (size_t table = SECTOR_SIZE; table < entry->size; table += SECTOR_SIZE)
            search_bundle(entry, number, table, search);
}

static int bundles_first(const void *a, const void *b)
{
    const Carrier *first = a, *second = b;
    if (first->packed != second->packed) return first->packed ? -1 : 1;
    return first->entry != second->entry ? ORDER(first->entry, second->entry)
                                         : ORDER(first->word_offset, second->word_offset);
}

/* After a bundle with the marker the game loads the block's stream, and each MAN replaces the one before. */
static void prefer_stream(const Archive *archive, const Block *block, CarriedManList *mans)
{
    if (!mans->count || !mans->items[0].carrier.packed) return;
    const Carrier *bundle = &mans->items[0].carrier;
    Extent entry = archive_entry(archive, bundle->entry);
    if (!find_descriptor(&entry, bundle->table_offset, ASSET_STREAM_FOLLOWS)) return;
    for (size_t i = mans->count; i--;) {
        CarriedMan man = mans->items[i];
        if (man.carrier.packed || man.carrier.entry != block->first + ENTRIES_TO_STREAM - 1) continue;
        memmove(mans->items + 1, mans->items, i * sizeof man);
        mans->items[0] = man;
        return;
    }
}

int block_find_prescript(const Archive *archive, const Block *block)
{
    for (int number = block->first; number < block->end; number++) {
        Extent entry = archive_entry(archive, number);
        if (is_prescript(&entry)) return number;
    }
    return -1;
}

/* Other data has the MAN's type too, so that is missed only where a scene's would lie. */
static void list_lost(const Archive *archive, const Block *block, const CarrierSearch *search,
                      LostManList *lost)
{
    size_t before = lost->count;
    for (int number = block->first; number < MIN(block->end, block->first + ENTRIES_TO_STREAM); number++)
        if (archive_entry_is_lost(archive, number))
            array_push(lost, (LostMan){number, "the archive's table gives it an impossible place"});
    if (search->overflowed || search->unpackings > UNPACKINGS_PER_BLOCK_LIMIT)
        array_push(lost, (LostMan){-1, "it has more scene files than the limit, and the rest are left out"});
    if (search->mans.count && !search->rejected.count) return;

    bool has_map = block->first < block->end && archive_entry(archive, block->first).size == MAP_FILE_SIZE;
    int prescript = block_find_prescript(archive, block);
    bool prescripted = prescript >= 0 && prescript < block->first + ENTRIES_TO_PRESCRIPT;
    int earliest =
        block->first + (has_map ? ENTRIES_TO_PRESCRIPT : 0); /* a map can read as a stream by chance */
    array_each (rejected, &search->rejected)
        if ((has_map || prescripted) && rejected->entry >= earliest &&
            rejected->entry < block->first + ENTRIES_TO_STREAM)
            array_push(lost, *rejected);
    if (!search->mans.count && lost->count == before && has_map && prescripted)
        array_push(lost, (LostMan){-1, "it has a map and a prescript, but no entry holds its scripts"});
}

CarriedManList block_find_mans(const Archive *archive, const Block *block, LostManList *lost)
{
    CarrierSearch search = {0};
    for (int number = block->first; number < block->end; number++) {
        Extent entry = archive_entry(archive, number);
        if (!search_bundle(&entry, number, 0, &search)) search_stream(&entry, number, &search);
    }
    for (int number = block->first; number < block->end && search.mans.count == 0; number++) {
        Extent entry = archive_entry(archive, number);
        search_embedded(&entry, number, &search);
    }
    array_sort(&search.mans, bundles_first);
    prefer_stream(archive, block, &search.mans);
    if (lost) list_lost(archive, block, &search, lost);
    array_free(&search.rejected);
    return search.mans;
}

void carried_mans_free(CarriedManList *list)
{
    array_each (man, list)
        array_free(&man->bytes);
    array_free(list);
}

/* Clips. */

#define CLIP_BANK_LIMIT MIB /* half of the console's memory */

/* Takes over `bytes`. */
static bool offer_clips(Buffer bytes, Buffer *bank)
{
    size_t size = clip_bank_size(buffer_bytes(&bytes));
    buffer_add(bank, bytes_slice(buffer_bytes(&bytes), 0, size));
    array_free(&bytes);
    return size > 0;
}

static bool unpack_clips(const Extent *entry, size_t descriptor, Buffer *bank)
{
    size_t size = asset_size(extent_word(entry, descriptor)), stored_size = 0;
    return size && size <= CLIP_BANK_LIMIT &&
           offer_clips(unpack_payload(entry, extent_word(entry, descriptor + 4), size, &stored_size), bank);
}

static bool read_bundle_clips(const Extent *entry, Buffer *bank)
{
    size_t descriptor = find_descriptor(entry, 0, ASSET_CLIPS);
    return descriptor && unpack_clips(entry, descriptor, bank);
}

static bool read_stream_clips(const Extent *entry, Buffer *bank)
{
    if (bundle_count(entry, 0)) return false;
    for (Chunk chunk = {0}; next_chunk(entry, &chunk);) {
        if (chunk.type != ASSET_CLIPS || chunk.size > CLIP_BANK_LIMIT) continue;
        Buffer bytes = {0};
        extent_read(entry, chunk.payload, chunk.size, &bytes);
        if (offer_clips(bytes, bank)) return true;
    }
    return false;
}

bool block_read_clips(const Archive *archive, const Block *block, Buffer *bank)
{
    static bool (*const readers[])(const Extent *, Buffer *) = {read_bundle_clips, read_stream_clips};
    for (size_t i = 0; i < COUNT(readers); i++) {
        for (int number = block->first; number < MIN(block->end, block->first + ENTRIES_TO_STREAM);
             number++) {
            Extent entry = archive_entry(archive, number);
            if (readers[i](&entry, bank)) return true;
        }
    }
    return false;
}

bool archive_read_party_clips(const Archive *archive, Buffer *bank)
{
    enum { PARTY_ENTRY = 876, PARTY_DESCRIPTOR = 1 };
    Extent entry = archive_entry(archive, PARTY_ENTRY);
    return bundle_count(&entry, 0) > PARTY_DESCRIPTOR &&
           unpack_clips(&entry, descriptor_offset(0, PARTY_DESCRIPTOR), bank);
}

/* Writing back. */

static size_t aligned(size_t size)
{
    return (size + 3) & ~(size_t)3;
}

/* Replaces `old_size` bytes at `offset`. What is past `used` may be lost; what is given up becomes zeros. */
static void splice(Buffer *entry, size_t offset, size_t old_size, Bytes new, size_t used)
{
    size_t tail = used - offset - old_size, end = offset + new.size + tail;
    if (end > entry->count) buffer_extend(entry, end - entry->count);
    memmove(entry->items + offset + new.size, entry->items + offset + old_size, tail);
    memcpy(entry->items + offset, new.data, new.size);
    if (end < used) memset(entry->items + end, 0, used - end);
}

/* Only unpacking the streams from `first` on tells where they end. */
static size_t bundle_end(const Extent *entry, size_t table, size_t first)
{
    size_t end = first;
    for (size_t i = 0; i < extent_word(entry, table); i++) {
        size_t start = stream_offset(entry, table, i), used = 0;
        size_t size = asset_size(extent_word(entry, descriptor_offset(table, i)));
        if (start < first || start > entry->size) continue;
        SCOPED uint8_t *unpacked = allocate(size, 1);
        bool whole = lzs_unpack(bytes_from(entry->image.bytes, start), unpacked, size, &used);
        end = MAX(end, whole ? start + used : entry->size);
    }
    return end;
}

static void add_to_word(Buffer *entry, size_t offset, size_t amount)
{
    store_le(entry->items + offset, 4, load_le(entry->items + offset, 4) + (uint32_t)amount);
}

static void put_in_bundle(Carrier carrier, Bytes man, Buffer *entry)
{
    Extent old = extent_of_bytes(buffer_bytes(entry));
    locate_payload(&old, &carrier);
    size_t table = carrier.table_offset,
           growth = man.size - asset_size(extent_word(&old, carrier.word_offset));
    size_t next = carrier.payload_offset + carrier.budget;
    SCOPED Buffer packed = {0};
    lzs_pack(man, &packed);
    if (packed.count <= carrier.budget) {
        memcpy(entry->items + carrier.payload_offset, packed.items, packed.count);
    } else {
        size_t used = bundle_end(&old, table, next), excess = packed.count - carrier.budget;
        size_t shift = used > next ? aligned(excess) : excess;
        for (size_t i = 0; i < extent_word(&old, table); i++)
            if (stream_offset(&old, table, i) >= next)
                add_to_word(entry, descriptor_offset(table, i) + 4, shift);
        buffer_extend(&packed, shift - excess);
        splice(entry, carrier.payload_offset, carrier.budget, buffer_bytes(&packed), used);
    }
    add_to_word(entry, carrier.word_offset, growth);
    add_to_word(entry, table + BUNDLE_TOTAL, growth);
}

/* The room in a stream is the zeros at the end of its entry, after the word that stops it. */
static size_t stream_end(Bytes entry)
{
    size_t at = 0, end = entry.size;
    for (size_t size; (size = asset_size(bytes_le(entry, at, 4)));)
        at += 4 + (size & ~(size_t)3);
    while (end > at + 4 && entry.data[end - 1] == 0)
        end--;
    return end;
}

static void put_in_stream(const Carrier *carrier, Bytes man, Buffer *entry)
{
    SCOPED Buffer padded = {0};
    buffer_add(&padded, man);
    buffer_extend(&padded, aligned(man.size) - man.size);
    splice(entry, carrier->payload_offset, carrier->stored_size & ~(size_t)3, buffer_bytes(&padded),
           stream_end(buffer_bytes(entry)));
    store_le(entry->items + carrier->word_offset, 3, (uint32_t)padded.count);
}

void carrier_put_man(const Carrier *carrier, Bytes man, Buffer *entry)
{
    if (carrier->packed)
        put_in_bundle(*carrier, man, entry);
    else
        put_in_stream(carrier, man, entry);
}

int64_t carrier_spare(const Carrier *carrier, Bytes entry, Bytes man)
{
    if (!carrier->packed)
        return (int64_t)(entry.size - stream_end(entry)) +
               (man.size ? (int64_t)(carrier->stored_size & ~(size_t)3) - (int64_t)aligned(man.size) : 0);
    SCOPED Buffer packed = {0};
    lzs_pack(man, &packed);
    Extent extent = extent_of_bytes(entry);
    size_t next = carrier->payload_offset + carrier->budget,
           used = bundle_end(&extent, carrier->table_offset, next);
    size_t size = man.size ? packed.count : carrier->stored_size;
    if (size > carrier->budget && used > next) size = carrier->budget + aligned(size - carrier->budget);
    return (int64_t)(entry.size - used + carrier->budget) - (int64_t)size;
}
