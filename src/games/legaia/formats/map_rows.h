/* The rows of a map that source can change: teleports, trigger tiles and the scripts of objects.
 *
 * A set of rows is a byte, and then a MapRow for each. The byte says whether they are all that the map is to
 * have. If not, each takes the place of the map's own on its tile. No bytes at all leave a map as it is. */
#pragma once

#include "games/legaia/formats/map.h"

enum { MAP_ROWS_LIMIT = (MAP_SIZE - MAP_TRIGGERS) / sizeof(Trigger) };

typedef struct {
    uint8_t kind; /* TRIGGER_TELEPORT or TRIGGER_RECORD */
    Trigger trigger;
} MapRow;

static inline bool rows_are_whole(Bytes rows)
{
    return bytes_le(rows, 0, 1);
}

static inline size_t rows_count(Bytes rows)
{
    return rows.size / sizeof(MapRow);
}

static inline MapRow rows_at(Bytes rows, size_t index)
{
    MapRow row;
    memcpy(&row, rows.data + 1 + index * sizeof row, sizeof row);
    return row;
}

static inline void rows_add(Buffer *rows, MapRow row)
{
    if (!rows->count) array_push(rows, false);
    buffer_add(rows, (Bytes){(const uint8_t *)&row, sizeof row});
}

/* Equal for rows of which the game would find only the first. */
static inline uint64_t row_key(MapRow row)
{
    return (uint64_t)row.kind << 16 | (uint64_t)row.trigger.x << 8 | row.trigger.z;
}

/* The index of the first with the key of `row`, or else their count. */
size_t rows_find(Bytes rows, MapRow row);

/* All of a map's, with those of a kind in the order that the game searches them. The caller frees them. */
Buffer map_rows(Bytes map);

/* Changes a map of MAP_SIZE bytes, and marks the cells under its new rows. If there is no room for them, it
 * is false and changes nothing. */
bool map_put_rows(Buffer *map, Bytes rows);
