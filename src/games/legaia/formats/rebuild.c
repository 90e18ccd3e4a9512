#include "games/legaia/formats/rebuild.h"

#include "base/map.h"
#include "games/legaia/formats/iso9660.h"
#include "games/legaia/formats/sector.h"

static uint8_t *sector_at(const Rebuild *rebuild, size_t number)
{
    const Image *image = &rebuild->archive.file.image;
    return rebuild->bytes.items + image->start + number * image->stride;
}

static size_t sector_count(const Rebuild *rebuild)
{
    const Image *image = &rebuild->archive.file.image;
    return (rebuild->bytes.count - image->start) / image->stride;
}

static void seal(Rebuild *rebuild, size_t number)
{
    const Image *image = &rebuild->archive.file.image;
    if (image->stride == SECTOR_SIZE) return;

    /* One layout leaves the header out. */
    size_t absent = image->stride < RAW_SECTOR_SIZE ? SECTOR_HEADER_SIZE : 0;
    uint8_t raw[RAW_SECTOR_SIZE] = {0};
    memcpy(raw + absent, sector_at(rebuild, number), sizeof raw - absent);
    sector_seal(raw, image->skip == SECTOR_HEADER_SIZE ? 1 : 2);
    memcpy(sector_at(rebuild, number), raw + absent, sizeof raw - absent);
}

/* What would lie past the end of the image is dropped. */
static void write_sectors(Rebuild *rebuild, size_t number, Bytes bytes)
{
    for (; bytes.size && number < sector_count(rebuild); number++, bytes = bytes_from(bytes, SECTOR_SIZE)) {
        uint8_t *data = sector_at(rebuild, number) + rebuild->archive.file.image.skip;
        size_t size = MIN(bytes.size, SECTOR_SIZE);
        if (memcmp(data, bytes.data, size) == 0) continue;
        memcpy(data, bytes.data, size);
        seal(rebuild, number);
    }
}

/* Sectors are being inserted before `at`. */
typedef struct {
    Rebuild *rebuild;
    uint32_t at, count;
    IntList directories; /* the first sector of each that has been met */
    Map met;
} Growth;

static uint32_t moved(const Growth *growth, uint32_t sector)
{
    return sector >= growth->at ? sector + growth->count : sector;
}

static Buffer read_sectors(const Growth *growth, size_t first, size_t size)
{
    Buffer bytes = {0};
    extent_read(&(Extent){growth->rebuild->archive.file.image, first, MIN(size, DIRECTORY_LIMIT)}, 0, size,
                &bytes);
    return bytes;
}

static void write_back(Growth *growth, size_t first, Buffer *bytes)
{
    write_sectors(growth->rebuild, first, buffer_bytes(bytes));
    array_free(bytes);
}

/* ISO 9660 stores most numbers in both byte orders. */
static void store_both(uint8_t *at, uint32_t value)
{
    store_le(at, 4, value);
    store_le(at + 4, 4, __builtin_bswap32(value));
}

static uint32_t move_sector_number(const Growth *growth, uint8_t *at, bool big_endian)
{
    uint32_t old = load_le(at, 4), new = moved(growth, big_endian ? __builtin_bswap32(old) : old);
    store_le(at, 4, big_endian ? __builtin_bswap32(new) : new);
    return new;
}

static void mend_record(Growth *growth, uint8_t *record)
{
    uint32_t first = moved(growth, load_le(record + RECORD_SECTOR, 4)),
             size = load_le(record + RECORD_SIZE, 4);
    store_both(record + RECORD_SECTOR, first);
    if (first < growth->at && (uint64_t)(growth->at - first) * SECTOR_SIZE < size)
        store_both(record + RECORD_SIZE, size + growth->count * SECTOR_SIZE);
    if (!(record[RECORD_FLAGS] & RECORD_IS_FOLDER) || map_find(&growth->met, first)) return;
    map_put(&growth->met, first, size);
    array_push(&growth->directories, (int)first);
}

static void mend_directory(Growth *growth, uint32_t first)
{
    Buffer records = read_sectors(growth, first, *map_find(&growth->met, first));
    for (size_t at = 0; at + RECORD_NAME < records.count;) {
        size_t size = records.items[at];
        if (size) mend_record(growth, records.items + at);
        at += size ? size : SECTOR_SIZE - at % SECTOR_SIZE;
    }
    write_back(growth, first, &records);
}

static void mend_path_table(Growth *growth, uint32_t first, size_t size, bool big_endian)
{
    Buffer rows = read_sectors(growth, first, size);
    for (size_t at = 0; at + PATH_NAME < rows.count && rows.items[at];
         at += PATH_NAME + (rows.items[at] + 1U) / 2 * 2)
        move_sector_number(growth, rows.items + at + PATH_SECTOR, big_endian);
    write_back(growth, first, &rows);
}

static void mend_file_system(Growth *growth)
{
    Buffer volume = read_sectors(growth, VOLUME_SECTOR, SECTOR_SIZE);
    store_both(volume.items + VOLUME_SIZE, load_le(volume.items + VOLUME_SIZE, 4) + growth->count);
    for (size_t i = 0; i < PATH_TABLE_COUNT; i++) {
        bool big_endian = i >= PATH_TABLE_COUNT / 2;
        uint32_t first = move_sector_number(growth, volume.items + PATH_TABLES + 4 * i, big_endian);
        if (first) mend_path_table(growth, first, load_le(volume.items + PATH_TABLE_SIZE, 4), big_endian);
    }
    mend_record(growth, volume.items + ROOT_RECORD);
    write_back(growth, VOLUME_SECTOR, &volume);
    for (size_t i = 0; i < growth->directories.count; i++)
        mend_directory(growth, (uint32_t)growth->directories.items[i]);
    array_free(&growth->directories);
    map_free(&growth->met);
}

static void mend_archive_table(Growth *growth, int entry)
{
    Extent *file = &growth->rebuild->archive.file;
    Buffer table = {0};
    extent_read(file, 0, ARCHIVE_FIRST_ENTRY_WORD + 4 * ((size_t)growth->rebuild->archive.entry_count + 1),
                &table);
    for (size_t at = ARCHIVE_FIRST_ENTRY_WORD + 4 * ((size_t)entry + 1); at < table.count; at += 4) {
        uint32_t first = load_le(table.items + at, 4);
        if (first) store_le(table.items + at, 4, first + growth->count);
    }
    write_back(growth, file->sector, &table);
    file->size += (size_t)growth->count * SECTOR_SIZE;
}

/* The new sectors are copies of the one before, which gives them a sound frame. */
static void insert_sectors(const Growth *growth)
{
    Rebuild *rebuild = growth->rebuild;
    Image *image = &rebuild->archive.file.image;
    size_t tail = rebuild->bytes.count - (size_t)(sector_at(rebuild, growth->at) - rebuild->bytes.items);
    buffer_extend(&rebuild->bytes, growth->count * image->stride);
    image->bytes = buffer_bytes(&rebuild->bytes);
    memmove(sector_at(rebuild, growth->at + growth->count), sector_at(rebuild, growth->at), tail);
    for (size_t i = 0; i < growth->count; i++)
        memcpy(sector_at(rebuild, growth->at + i), sector_at(rebuild, growth->at - 1), image->stride);
    for (size_t i = growth->at; image->stride == RAW_SECTOR_SIZE && i < sector_count(rebuild); i++)
        sector_readdress(sector_at(rebuild, i), i);
}

bool rebuild_open(Rebuild *rebuild, const File *file, const Archive *original, const Progress *progress,
                  Error *error)
{
    *rebuild = (Rebuild){.archive = *original};
    if (!file_add_all(file, &rebuild->bytes, progress, error)) return false;
    rebuild->archive.file.image.bytes = buffer_bytes(&rebuild->bytes);
    rebuild->archive.file.image.pager = NULL;
    return true;
}

bool rebuild_entry(Rebuild *rebuild, int entry, Bytes contents, Error *error)
{
    Extent old = archive_entry(&rebuild->archive, entry);
    size_t had = old.size / SECTOR_SIZE, needs = (contents.size + SECTOR_SIZE - 1) / SECTOR_SIZE;
    if (needs > had && old.image.stride > RAW_SECTOR_SIZE)
        return fail(error, "an image with subchannel data cannot be rebuilt; use a plain .bin");
    if (needs > had) {
        /* The entry's last sector stays its last, as it may be marked as the end of the file. */
        Growth growth = {rebuild, (uint32_t)(old.sector + had - 1), (uint32_t)(needs - had)};
        insert_sectors(&growth);
        mend_archive_table(&growth, entry);
        if (rebuild->archive.file.sector > VOLUME_SECTOR) mend_file_system(&growth);
    }
    write_sectors(rebuild, old.sector, contents);
    return true;
}
