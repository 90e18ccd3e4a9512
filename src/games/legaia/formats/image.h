/* CD images: 2048-byte data sectors in one of five layouts, and an ISO 9660 root. */
#pragma once

#include "base/file.h"
#include "base/text.h"

enum { SECTOR_SIZE = 2048, RAW_SECTOR_SIZE = 2352 };

/* The data of sector n is at start + n * stride + skip. */
typedef struct {
    Bytes bytes;
    size_t start, stride, skip;
    Pager *pager; /* of the file, if `bytes` is not all there; so read it only through an Extent */
} Image;

/* A run of sector data, such as a file on a disc or an entry of an archive. */
typedef struct {
    Image image;
    size_t sector, size;
} Extent;

/* Finds the sector layout of a disc whose first track starts `start_sectors` into the file. */
bool image_recognise(Bytes bytes, size_t start_sectors, Image *image);
bool image_of_file(const File *file, size_t start_sectors, Image *image);

/* A plain file as an extent. */
Extent extent_of_bytes(Bytes bytes);
Extent extent_of_file(const File *file);

/* Where byte `offset` of the extent lies in the image file. */
size_t extent_image_offset(const Extent *extent, size_t offset);

/* Appends up to `size` bytes from `offset`; fewer if the extent or the image ends first. */
void extent_read(const Extent *extent, size_t offset, size_t size, Buffer *out);

/* The little-endian word at `offset`, or 0 outside the extent. */
uint32_t extent_word(const Extent *extent, size_t offset);

typedef struct {
    Extent extent;
    bool is_folder;
    char path[96]; /* from the root, such as MOV/MV1.STR; a folder's ends with a slash */
} DiscFile;

typedef ARRAY(DiscFile) DiscFileList;

/* Appends the files and folders of a disc; none for a plain file. It fails if the directories are too large,
 * as when folders hold each other. */
bool image_list_files(const Image *image, DiscFileList *files, Error *error);

/* Finds a file in the disc's root, ignoring case. */
bool image_find_file(const Image *image, const char *name, Extent *file);

/* The serial that SYSTEM.CNF boots, such as SCUS-94254; empty if there is none. */
void image_serial(const Image *image, char *serial, size_t size);
