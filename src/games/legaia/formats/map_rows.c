#include "games/legaia/formats/map_rows.h"

#include "base/map.h"

enum { OWN_BLOCK, EXTRA_BLOCK, ROW_GAP = 2 };

/* The game puts this on the cells of the second block's rows as it loads them. */
enum { CELL_MARK = 0x400 };

Buffer map_rows(Bytes map)
{
    Buffer rows = {0};
    array_push(&rows, true);
    for (TriggerKind kind = TRIGGER_TELEPORT; kind <= TRIGGER_RECORD; kind++) {
        MapRow row = {(uint8_t)kind};
        for (size_t i = 0; map_trigger(map, kind, i, &row.trigger); i++)
            rows_add(&rows, row);
    }
    return rows;
}

size_t rows_find(Bytes rows, MapRow row)
{
    size_t index = 0;
    while (index < rows_count(rows) && row_key(rows_at(rows, index)) != row_key(row))
        index++;
    return index;
}

static void merge_rows(Buffer *all, Bytes changes)
{
    for (size_t i = 0; i < rows_count(changes); i++) {
        MapRow row = rows_at(changes, i);
        size_t index = rows_find(buffer_bytes(all), row);
        if (index < rows_count(buffer_bytes(all)))
            memcpy(all->items + 1 + index * sizeof row, &row, sizeof row);
        else
            rows_add(all, row);
    }
}

typedef struct {
    Buffer rows[TRIGGER_KINDS];
} BlockDraft;

static void drafts_free(BlockDraft (*drafts)[TRIGGER_BLOCKS])
{
    for (size_t block = 0; block < TRIGGER_BLOCKS; block++)
        for (TriggerKind kind = 0; kind < TRIGGER_KINDS; kind++)
            array_free(&(*drafts)[block].rows[kind]);
}

static size_t draft_size(const BlockDraft *draft)
{
    size_t size = TRIGGER_HEADER_SIZE;
    for (TriggerKind kind = 0; kind < TRIGGER_KINDS; kind++)
        size += draft->rows[kind].count + ROW_GAP;
    return size;
}

static void count_tiles(Bytes map, size_t block, Map *counts)
{
    for (TriggerKind kind = TRIGGER_TELEPORT; kind <= TRIGGER_RECORD; kind++) {
        Bytes rows = map_block_rows(map, block, kind);
        for (size_t at = 0; at < rows.size; at += sizeof(Trigger))
            map_count_up(counts, row_key((MapRow){(uint8_t)kind, {rows.data[at], rows.data[at + 1]}}));
    }
}

/* A tile's rows stay in the blocks that had them, so that the same rows give the same bytes. A new tile's go
 * in the map's own block until that is full. */
static void share_out(Bytes map, Bytes rows, BlockDraft *drafts)
{
    SCOPED_BY(map_free) Map own = {0}, extra = {0};
    count_tiles(map, OWN_BLOCK, &own);
    count_tiles(map, EXTRA_BLOCK, &extra);
    for (size_t block = 0; block < TRIGGER_BLOCKS; block++)
        for (TriggerKind kind = TRIGGER_HEIGHT; kind < TRIGGER_KINDS; kind++)
            buffer_add(&drafts[block].rows[kind], map_block_rows(map, block, kind));

    for (size_t i = 0; i < rows_count(rows); i++) {
        MapRow row = rows_at(rows, i);
        uint64_t *left = map_find(&own, row_key(row));
        bool stays = left && *left,
             is_full = draft_size(&drafts[OWN_BLOCK]) + sizeof(Trigger) > map_block_room(OWN_BLOCK);
        if (stays) --*left;
        size_t block = is_full || (!stays && map_find(&extra, row_key(row))) ? EXTRA_BLOCK : OWN_BLOCK;
        buffer_add(&drafts[block].rows[row.kind], (Bytes){(const uint8_t *)&row.trigger, sizeof(Trigger)});
    }
}

static void write_block(Buffer *map, size_t block, const BlockDraft *draft)
{
    bool is_same = true;
    for (TriggerKind kind = 0; kind < TRIGGER_KINDS; kind++)
        is_same &=
            bytes_equal(buffer_bytes(&draft->rows[kind]), map_block_rows(buffer_bytes(map), block, kind));
    if (is_same) return;

    SCOPED Buffer bytes = {0};
    buffer_extend(&bytes, TRIGGER_HEADER_SIZE);
    for (size_t kind = 0; kind < TRIGGER_KINDS; kind++) {
        store_le(bytes.items + 2 + 4 * kind, 2, (uint32_t)bytes.count);
        store_le(bytes.items + 4 + 4 * kind, 2,
                 (uint32_t)(draft->rows[kind].count / trigger_row_size((TriggerKind)kind)));
        buffer_add(&bytes, buffer_bytes(&draft->rows[kind]));
        buffer_extend(&bytes, ROW_GAP);
    }
    store_le(bytes.items, 2, (uint32_t)bytes.count);
    memcpy(map->items + map_block_start(block), bytes.items, bytes.count);
}

static bool is_stepped_on(MapRow row)
{
    return (row.kind == TRIGGER_TELEPORT || row.trigger.gate) &&
           MAX(row.trigger.x, row.trigger.z) < MAP_TILES;
}

/* The game looks for a row only on a marked cell. */
static void mark_cells(Buffer *map, Bytes old, Bytes new)
{
    for (size_t i = 0; i < rows_count(new); i++) {
        MapRow row = rows_at(new, i);
        size_t before = rows_find(old, row);
        if (!is_stepped_on(row) || (before < rows_count(old) && is_stepped_on(rows_at(old, before))))
            continue;
        uint8_t *cell = map->items + MAP_CELLS + 2 * (size_t)(row.trigger.z * MAP_TILES + row.trigger.x);
        if (!(load_le(cell, 2) & CELL_HAS_TRIGGER)) store_le(cell, 2, load_le(cell, 2) | CELL_MARK);
    }
}

bool map_put_rows(Buffer *map, Bytes rows)
{
    if (!rows.size) return true;
    SCOPED Buffer old = map_rows(buffer_bytes(map)), new = {0};
    buffer_add(&new, rows_are_whole(rows) ? rows : buffer_bytes(&old));
    if (!rows_are_whole(rows)) merge_rows(&new, rows);

    SCOPED_BY(drafts_free) BlockDraft drafts[TRIGGER_BLOCKS] = {0};
    share_out(buffer_bytes(map), buffer_bytes(&new), drafts);
    if (draft_size(&drafts[OWN_BLOCK]) > map_block_room(OWN_BLOCK) ||
        draft_size(&drafts[EXTRA_BLOCK]) > map_block_room(EXTRA_BLOCK))
        return false;
    for (size_t block = 0; block < TRIGGER_BLOCKS; block++)
        write_block(map, block, &drafts[block]);
    mark_cells(map, buffer_bytes(&old), buffer_bytes(&new));
    return true;
}
