/* A copy of a disc image, or of a bare PROT.DAT, whose entries can be rewritten and can grow. */
#pragma once

#include "games/legaia/formats/archive.h"

typedef struct {
    Buffer bytes;    /* the whole image file */
    Archive archive; /* in those bytes; it borrows the original's blocks */
} Rebuild;

/* `file` holds the archive. The caller frees the bytes, whatever the result. */
bool rebuild_open(Rebuild *rebuild, const File *file, const Archive *original, const Progress *progress,
                  Error *error);

/* Rewrites an entry from its start, with the EDC and parity of each sector that changes. If the contents need
 * more sectors, everything after the entry moves, and the archive's table and the disc's directories follow
 * it. */
bool rebuild_entry(Rebuild *rebuild, int entry, Bytes contents, Error *error);
