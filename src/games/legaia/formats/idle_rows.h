/* The idle motion in a MAN is a chain of rows, which a count of 0 ends:
 *
 *     | k | 16-bit distance to the next row | k pairs of actor and mode | variants |
 *
 * A variant is | the flag that selects it | distance to the next variant | code |. The last has no flag. */
#pragma once

#include "base/bytes.h"

enum { IDLE_ROW_ACTORS = 3, VARIANT_HEADER_SIZE = 4, LAST_VARIANT = 0xFFFF };

typedef struct {
    Bytes bytes, actors, variants;
} IdleRow;

/* Takes the row at the start of `rows`. False at the chain's end, or where it is broken. */
static inline bool idle_row_take(Bytes *rows, IdleRow *row)
{
    size_t actors = 2 * (size_t)bytes_le(*rows, 0, 1), size = bytes_le(*rows, 1, 2);
    if (actors == 0 || size < IDLE_ROW_ACTORS + actors || size > MIN(rows->size, INT16_MAX)) return false;
    row->bytes = bytes_slice(*rows, 0, size);
    row->actors = bytes_slice(row->bytes, IDLE_ROW_ACTORS, actors);
    row->variants = bytes_from(row->bytes, IDLE_ROW_ACTORS + actors);
    *rows = bytes_from(*rows, size);
    return true;
}

/* What follows the last row. */
static inline Bytes idle_rows_end(Bytes rows)
{
    for (IdleRow row; idle_row_take(&rows, &row);)
        continue;
    return rows;
}
