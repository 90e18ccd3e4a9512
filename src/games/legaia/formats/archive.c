#include "games/legaia/formats/archive.h"

#include "base/lines.h"

enum { COUNT_WORD = 4, OVERLAP_LIMIT = 8 };

bool archive_recognise(const Extent *file)
{
    size_t count = extent_word(file, COUNT_WORD);
    size_t table_size = (size_t)extent_word(file, ARCHIVE_FIRST_ENTRY_WORD) * SECTOR_SIZE;
    return count >= 1 && count <= ARCHIVE_ENTRY_LIMIT && 4 * (count + 3) <= table_size &&
           table_size <= file->size;
}

/* Reads `#define name number`. */
static bool parse_name(const char *line, Block *block)
{
    line = skip_spaces(line);
    if (!starts_with(line, "#define")) return false;
    const char *name = skip_spaces(line + strlen("#define"));
    size_t length = strcspn(name, " \t");
    char *end = NULL;
    long number = strtol(name + length, &end, 10);
    if (end == name + length || length > ARCHIVE_NAME_LIMIT || number < 0 || number > ARCHIVE_ENTRY_LIMIT)
        return false;
    *block = (Block){.first = (int)number};
    memcpy(block->name, name, length);
    return true;
}

/* While sorting, `end` holds the line number. */
static int by_entry_then_line(const void *a, const void *b)
{
    const Block *first = a, *second = b;
    return first->first != second->first ? ORDER(first->first, second->first)
                                         : ORDER(first->end, second->end);
}

static void read_blocks(Archive *archive, Bytes names)
{
    SCOPED_BY(lines_close) Lines lines = lines_open(names);
    Block block;
    for (const char *line; (line = lines_next(&lines));) {
        if (!parse_name(line, &block)) continue;
        block.end = lines.number;
        array_push(&archive->blocks, block);
    }

    /* Of two names for one number, the earlier is left with an empty block. */
    array_sort(&archive->blocks, by_entry_then_line);
    array_each (each, &archive->blocks) {
        int end = each == array_last(&archive->blocks) ? archive->entry_count : each[1].first;
        each->end = MAX(each->first, MIN(end, archive->entry_count));
    }
}

static size_t entry_start(const Archive *archive, int entry)
{
    return (size_t)extent_word(&archive->file, ARCHIVE_FIRST_ENTRY_WORD + 4 * (size_t)entry) * SECTOR_SIZE;
}

/* Entries overlap only where the table is damaged. */
static size_t entries_size(const Archive *archive)
{
    size_t sum = 0;
    for (int entry = 0; entry < archive->entry_count; entry++)
        sum += archive_entry(archive, entry).size;
    return sum;
}

bool archive_open(Archive *archive, const Extent *file, Bytes names, Error *error)
{
    *archive = (Archive){.file = *file, .names_size = names.size};
    if (!archive_recognise(file)) return fail(error, "PROT.DAT does not start with a table of entries");
    archive->entry_count = (int)extent_word(file, COUNT_WORD);

    /* One wild word in the table is damage to an entry, and not to the whole. */
    size_t end = entry_start(archive, archive->entry_count), size = MIN(file->size, end);
    if (end > file->size &&
        (entry_start(archive, archive->entry_count - 1) >= file->size || file->size % SECTOR_SIZE))
        return fail(error, "the archive is cut short: it has %zu bytes, and its last entry ends at byte %zu",
                    file->size, end);
    size_t needed = size ? extent_image_offset(file, size - 1) + 1 : 0;
    if (needed > file->image.bytes.size)
        return fail(error, "the image is cut short: it has %zu bytes, and PROT.DAT ends at byte %zu",
                    file->image.bytes.size, needed);
    if (entries_size(archive) > OVERLAP_LIMIT * MIN(file->size, file->image.bytes.size))
        return fail(error, "PROT.DAT's table is damaged: its entries cover it more than %d times over",
                    OVERLAP_LIMIT);
    if (names.size > ARCHIVE_NAMES_LIMIT)
        return fail(error, "CDNAME.TXT may have %d bytes", (int)ARCHIVE_NAMES_LIMIT);
    read_blocks(archive, names);
    if (archive->blocks.count > ARCHIVE_BLOCK_LIMIT)
        return fail(error, "CDNAME.TXT may have %d names, and this has %zu", ARCHIVE_BLOCK_LIMIT,
                    archive->blocks.count);
    return archive->blocks.count ||
           fail(error, looks_like_text(names) ? "CDNAME.TXT has no `#define name number` lines"
                                              : "CDNAME.TXT is " NOT_TEXT);
}

bool archive_open_disc(Archive *archive, const Image *image, Error *error)
{
    *archive = (Archive){0};
    Extent file, names;
    if (!image_find_file(image, "PROT.DAT", &file) || !image_find_file(image, "CDNAME.TXT", &names))
        return fail(error,
                    "not a Legend of Legaia disc, or cut short: its root lacks PROT.DAT or CDNAME.TXT");
    SCOPED Buffer text = {0};
    extent_read(&names, 0, ARCHIVE_NAMES_LIMIT + 1, &text);
    return text.count < MIN(names.size, ARCHIVE_NAMES_LIMIT)
               ? fail(error, "the image is cut short: CDNAME.TXT lies past its end")
               : archive_open(archive, &file, buffer_bytes(&text), error);
}

void archive_close(Archive *archive)
{
    array_free(&archive->blocks);
}

Extent archive_entry(const Archive *archive, int entry)
{
    Extent extent = {archive->file.image, 0, 0};
    if (entry < 0 || entry >= archive->entry_count) return extent;
    size_t start = entry_start(archive, entry), end = entry_start(archive, entry + 1);
    if (start == 0 || end <= start || end > archive->file.size) return extent;
    extent.sector = archive->file.sector + start / SECTOR_SIZE;
    extent.size = end - start;
    return extent;
}

bool archive_entry_is_lost(const Archive *archive, int entry)
{
    size_t start = entry_start(archive, entry), end = entry_start(archive, entry + 1);
    return start && end && start != end && archive_entry(archive, entry).size == 0;
}

const Block *archive_block(const Archive *archive, const char *name)
{
    array_each (block, &archive->blocks)
        if (strcasecmp(block->name, name) == 0) return block;
    return NULL;
}
