/* Legaia's archive: PROT.DAT holds numbered entries, and CDNAME.TXT names blocks of them. */
#pragma once

#include "games/legaia/formats/image.h"

enum {
    ARCHIVE_ENTRY_LIMIT = 65536,
    ARCHIVE_BLOCK_LIMIT = 2048,
    ARCHIVE_NAME_LIMIT = 31,
    ARCHIVE_FIRST_ENTRY_WORD = 8,
    ARCHIVE_NAMES_LIMIT = 1024 * 1024
};

typedef struct {
    char name[ARCHIVE_NAME_LIMIT + 1];
    int first, end; /* entries, the end excluded */
} Block;

typedef struct {
    Extent file;
    int entry_count;
    size_t names_size;   /* of CDNAME.TXT */
    ARRAY(Block) blocks; /* by ascending entry */
} Archive;

/* Whether the file starts with a sound table of entries. */
bool archive_recognise(const Extent *file);

bool archive_open(Archive *archive, const Extent *file, Bytes names, Error *error);

/* Opens the two files in a disc's root. */
bool archive_open_disc(Archive *archive, const Image *image, Error *error);
void archive_close(Archive *archive);

/* An absent or damaged entry has size 0. */
Extent archive_entry(const Archive *archive, int entry);

/* Whether the table has it run backwards, or past the end of the file. */
bool archive_entry_is_lost(const Archive *archive, int entry);

/* NULL if no block has this name, ignoring case. */
const Block *archive_block(const Archive *archive, const char *name);
