#include "games/legaia/formats/image.h"

#include "base/match.h"
#include "games/legaia/formats/iso9660.h"

#include <ctype.h>

/* At most a sector, valid until the next look. It is empty if it can no longer be read. */
static Bytes image_look(const Image *image, size_t offset, size_t size)
{
    Bytes piece = bytes_slice(image->bytes, offset, size);
    const uint8_t *data =
        image->pager && piece.size ? pager_peek(image->pager, offset, piece.size) : piece.data;
    return data ? (Bytes){data, piece.size} : (Bytes){piece.data, 0};
}

static bool find_layout(Bytes bytes, Pager *pager, size_t start_sectors, Image *image)
{
    static const struct {
        size_t stride, skip;
    } layouts[] = {{RAW_SECTOR_SIZE, 24}, {SECTOR_SIZE, 0}, {RAW_SECTOR_SIZE, 16}, {2336, 8}, {2448, 24}};
    for (size_t i = 0; i < COUNT(layouts); i++) {
        *image = (Image){bytes, start_sectors * layouts[i].stride, layouts[i].stride, layouts[i].skip, pager};
        if (BYTES_MATCH(
                image_look(image, image->start + VOLUME_SECTOR * image->stride + image->skip, SECTOR_SIZE), 0,
                "\1CD001"))
            return true;
    }
    return false;
}

bool image_recognise(Bytes bytes, size_t start_sectors, Image *image)
{
    return find_layout(bytes, NULL, start_sectors, image);
}

bool image_of_file(const File *file, size_t start_sectors, Image *image)
{
    return find_layout(file_bytes(file), file->pager, start_sectors, image);
}

Extent extent_of_file(const File *file)
{
    Extent extent = extent_of_bytes(file_bytes(file));
    extent.image.pager = file->pager;
    return extent;
}

Extent extent_of_bytes(Bytes bytes)
{
    return (Extent){{bytes, 0, SECTOR_SIZE, 0}, 0, bytes.size};
}

size_t extent_image_offset(const Extent *extent, size_t offset)
{
    const Image *image = &extent->image;
    size_t sector = extent->sector + offset / SECTOR_SIZE;
    return image->start + sector * image->stride + image->skip + offset % SECTOR_SIZE;
}

/* As much from `offset` as lies in one piece. */
static Bytes extent_piece(const Extent *extent, size_t offset)
{
    size_t size = offset < extent->size ? MIN(SECTOR_SIZE - offset % SECTOR_SIZE, extent->size - offset) : 0;
    return image_look(&extent->image, extent_image_offset(extent, offset), size);
}

void extent_read(const Extent *extent, size_t offset, size_t size, Buffer *out)
{
    for (Bytes piece; (piece = bytes_slice(extent_piece(extent, offset), 0, size)).size;) {
        buffer_add(out, piece);
        offset += piece.size;
        size -= piece.size;
    }
}

uint32_t extent_word(const Extent *extent, size_t offset)
{
    uint32_t word = 0;
    for (size_t i = 0; i < 4; i++)
        word |= bytes_le(extent_piece(extent, offset + i), 0, 1) << (8 * i);
    return word;
}

static Extent record_extent(const Image *image, Bytes record)
{
    return (Extent){*image, bytes_le(record, RECORD_SECTOR, 4), bytes_le(record, RECORD_SIZE, 4)};
}

/* Appends the files and folders in a folder, which is taken by value since it may be in the list. `room` is
 * how many bytes of directories may still be read. */
static bool list_folder(DiscFile folder, DiscFileList *files, size_t *room)
{
    if (folder.extent.size > *room) return false;
    *room -= folder.extent.size;
    for (size_t at = 0; at < folder.extent.size;) {
        Bytes rest = extent_piece(&folder.extent, at);
        Bytes record = bytes_slice(rest, 0, bytes_le(rest, 0, 1));
        Bytes name = bytes_slice(record, RECORD_NAME, bytes_le(record, RECORD_NAME_LENGTH, 1));
        at += record.size ? record.size : SECTOR_SIZE - at % SECTOR_SIZE;
        if (bytes_le(name, 0, 1) <= 1) continue; /* nothing, the folder itself, or its parent */

        DiscFile file = {record_extent(&folder.extent.image, record),
                         bytes_le(record, RECORD_FLAGS, 1) & RECORD_IS_FOLDER};
        FORMAT(file.path, "%s%.*s%s", folder.path, (int)name.size, (const char *)name.data,
               file.is_folder ? "/" : "");
        file.path[strcspn(file.path, ";")] = '\0';
        array_push(files, file);
    }
    return true;
}

static DiscFile root_of(const Image *image)
{
    Bytes volume = extent_piece(&(Extent){*image, VOLUME_SECTOR, SECTOR_SIZE}, 0);
    return BYTES_MATCH(volume, 0, "\1CD001")
               ? (DiscFile){record_extent(image, bytes_from(volume, ROOT_RECORD))}
               : (DiscFile){0};
}

bool image_list_files(const Image *image, DiscFileList *files, Error *error)
{
    size_t room = DIRECTORY_LIMIT;
    bool fits = list_folder(root_of(image), files, &room);
    for (size_t i = 0; fits && i < files->count; i++)
        fits = !files->items[i].is_folder || list_folder(files->items[i], files, &room);
    return fits ||
           fail(error, "the disc's directories are damaged, or take over %zu MiB", DIRECTORY_LIMIT / MIB);
}

bool image_find_file(const Image *image, const char *name, Extent *file)
{
    SCOPED DiscFileList files = {0};
    DiscFile root = root_of(image);
    root.extent.size = MIN(root.extent.size, DIRECTORY_LIMIT);
    list_folder(root, &files, &(size_t){DIRECTORY_LIMIT});
    size_t i = 0;
    while (i < files.count && strcasecmp(files.items[i].path, name) != 0)
        i++;
    bool found = i < files.count;
    if (found) *file = files.items[i].extent;
    return found;
}

void image_serial(const Image *image, char *serial, size_t size)
{
    Extent file;
    SCOPED Buffer text = {0};
    if (image_find_file(image, "SYSTEM.CNF", &file)) extent_read(&file, 0, SECTOR_SIZE, &text);
    array_push(&text, 0);

    const char *boot = find_any_case((const char *)text.items, "cdrom:");
    boot = boot ? boot + strlen("cdrom:") : "";
    size_t length = 0;
    for (boot += strspn(boot, "\\"); length + 1 < size && isgraph((uint8_t)*boot) && *boot != ';'; boot++)
        if (*boot != '.') serial[length++] = (char)(*boot == '_' ? '-' : toupper((uint8_t)*boot));
    serial[length] = '\0';
}
