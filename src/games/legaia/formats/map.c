#include "games/legaia/formats/map.h"

enum { TILE = 128, CELL_DESCRIPTOR = 0x1FF };
enum { DESCRIPTOR_SIZE = 32, DESCRIPTOR_X = 0, DESCRIPTOR_Z = 4, DESCRIPTOR_KEY = 6, DESCRIPTOR_BOX = 0x0E };
enum { DESCRIPTOR_FLAGS = 0x12, DESCRIPTOR_PLACED = 4, DESCRIPTOR_BOX_ON_TILE = 8, BOX_UNIT = 16 };

static size_t rows_offset(Bytes block, TriggerKind kind)
{
    return bytes_le(block, 2 + 4 * (size_t)kind, 2);
}

static size_t rows_size(Bytes block, TriggerKind kind)
{
    return (size_t)bytes_le(block, 4 + 4 * (size_t)kind, 2) * trigger_row_size(kind);
}

bool triggers_valid(Bytes block)
{
    size_t expected = TRIGGER_HEADER_SIZE;
    for (TriggerKind kind = 0; kind < TRIGGER_KINDS; kind++) {
        if (rows_offset(block, kind) != expected) return false;
        expected += rows_size(block, kind) + 2;
    }
    return bytes_le(block, 0, 2) == expected;
}

bool block_has_map(const Archive *archive, const Block *block)
{
    return block->first < block->end && archive_entry(archive, block->first).size == MAP_FILE_SIZE;
}

bool block_has_extra_triggers(const Archive *archive, const Block *block)
{
    SCOPED Buffer bytes = {0};
    Extent entry = archive_entry(archive, block->first + 1);
    if (block->first + 1 < block->end) extent_read(&entry, 0, SECTOR_SIZE, &bytes);
    return triggers_valid(buffer_bytes(&bytes));
}

bool block_read_map(const Archive *archive, const Block *block, Buffer *map)
{
    size_t start = map->count;
    Extent file = archive_entry(archive, block->first), extra = archive_entry(archive, block->first + 1);
    bool has_map = block_has_map(archive, block);
    if (has_map) extent_read(&file, 0, MAP_FILE_SIZE, map);
    buffer_extend(map, start + MAP_FILE_SIZE - map->count);

    if (block->first + 1 < block->end) extent_read(&extra, 0, MAP_SIZE - MAP_FILE_SIZE, map);
    if (!triggers_valid(bytes_from(buffer_bytes(map), start + MAP_FILE_SIZE)))
        map->count = start + MAP_FILE_SIZE;
    buffer_extend(map, start + MAP_SIZE - map->count);
    return has_map;
}

Bytes map_block_rows(Bytes map, size_t which, TriggerKind kind)
{
    Bytes block = bytes_slice(map, map_block_start(which), map_block_room(which));
    return triggers_valid(block) ? bytes_slice(block, rows_offset(block, kind), rows_size(block, kind))
                                 : (Bytes){0};
}

bool map_trigger(Bytes map, TriggerKind kind, size_t index, Trigger *trigger)
{
    for (size_t block = 0; block < TRIGGER_BLOCKS; block++) {
        Bytes rows = map_block_rows(map, block, kind);
        size_t count = rows.size / sizeof *trigger;
        if (index < count) {
            memcpy(trigger, rows.data + index * sizeof *trigger, sizeof *trigger);
            return true;
        }
        index -= count;
    }
    return false;
}

const uint8_t *map_row_at(Bytes map, TriggerKind kind, int x, int z)
{
    for (size_t block = 0; block < TRIGGER_BLOCKS; block++) {
        Bytes rows = map_block_rows(map, block, kind);
        for (size_t at = 0; at + sizeof(Trigger) <= rows.size; at += sizeof(Trigger))
            if (rows.data[at] == x && rows.data[at + 1] == z) return rows.data + at;
    }
    return NULL;
}

bool map_trigger_at(Bytes map, TriggerKind kind, int x, int z, Trigger *trigger)
{
    const uint8_t *row = map_row_at(map, kind, x, z);
    if (row) memcpy(trigger, row, sizeof *trigger);
    return row;
}

static MapRegion region_of_row(const uint8_t *row)
{
    return (MapRegion){MIN(row[0], row[2]), MIN(row[1], row[3]) - 2 * (row[1] == row[3]),
                       MAX(row[0], row[2]) - 1 + 2 * (row[0] == row[2]), MAX(row[1], row[3]) - 1,
                       row[4] & 31};
}

bool map_region(Bytes map, size_t index, MapRegion *region)
{
    Bytes rows = map_block_rows(map, 0, TRIGGER_REGION);
    if (index >= rows.size / REGION_ROW_SIZE) return false;
    *region = region_of_row(rows.data + index * REGION_ROW_SIZE);
    return true;
}

uint32_t map_regions_at(Bytes map, int x, int z)
{
    uint32_t types = 0;
    Bytes rows = map_block_rows(map, 0, TRIGGER_REGION);
    for (size_t at = 0; at + REGION_ROW_SIZE <= rows.size; at += REGION_ROW_SIZE) {
        MapRegion region = region_of_row(rows.data + at);
        if (x >= region.x0 && x <= region.x1 && z >= region.z0 && z <= region.z1) types |= 1U << region.type;
    }
    return types;
}

bool map_recognise(Bytes map)
{
    size_t marked = 0;
    Trigger row;
    if (map.size < MAP_FILE_SIZE || !triggers_valid(bytes_from(map, MAP_TRIGGERS))) return false;
    for (TriggerKind kind = TRIGGER_TELEPORT; kind <= TRIGGER_RECORD; kind++) {
        for (size_t i = 0; map_trigger(map, kind, i, &row); i++) {
            if (kind == TRIGGER_RECORD && !row.gate) continue;
            if (!(bytes_le(map, MAP_CELLS + 2 * (size_t)(row.z * MAP_TILES + row.x), 2) & CELL_HAS_TRIGGER))
                return false;
            marked++;
        }
    }
    return marked;
}

static int32_t descriptor_field(Bytes map, int descriptor, size_t offset, size_t size)
{
    return sign_extend(bytes_le(map, (size_t)descriptor * DESCRIPTOR_SIZE + offset, size), size);
}

static MapPoint descriptor_pair(Bytes map, int descriptor, size_t offset)
{
    return (MapPoint){descriptor_field(map, descriptor, offset, 1),
                      descriptor_field(map, descriptor, offset + 1, 1)};
}

/* How far the object stands from the centre of its tile. */
static MapPoint descriptor_shift(Bytes map, int descriptor)
{
    return (MapPoint){descriptor_field(map, descriptor, DESCRIPTOR_X, 2),
                      -descriptor_field(map, descriptor, DESCRIPTOR_Z, 2)};
}

MapPoint map_object_box(Bytes map, int descriptor, MapPoint position)
{
    MapPoint key = descriptor_pair(map, descriptor, DESCRIPTOR_KEY),
             fine = descriptor_pair(map, descriptor, DESCRIPTOR_BOX), shift = {0, 0};
    if (descriptor_field(map, descriptor, DESCRIPTOR_FLAGS, 2) & DESCRIPTOR_BOX_ON_TILE)
        shift = descriptor_shift(map, descriptor);
    return (MapPoint){position.x + TILE * key.x + BOX_UNIT * fine.x - shift.x,
                      position.z + TILE * key.z + BOX_UNIT * fine.z - shift.z};
}

static int object_record(Bytes map, int key_x, int key_z)
{
    Trigger row;
    bool on_map = MIN(key_x, key_z) >= 0 && MAX(key_x, key_z) < MAP_TILES;
    return on_map && map_trigger_at(map, TRIGGER_RECORD, key_x, key_z, &row) ? row.record : MAP_SCENERY;
}

bool map_next_object(Bytes map, int *cursor, MapObject *object)
{
    for (int tile = *cursor, previous = -1; tile < MAP_TILES * MAP_TILES; tile++) {
        int descriptor = (int)bytes_le(map, MAP_CELLS + 2 * (size_t)tile, 2) & CELL_DESCRIPTOR;
        if (descriptor == previous) continue; /* most of a map is runs of empty tiles */
        previous = descriptor;
        if (!(descriptor_field(map, descriptor, DESCRIPTOR_FLAGS, 2) & DESCRIPTOR_PLACED)) continue;
        int x = tile % MAP_TILES, z = tile / MAP_TILES;
        *cursor = tile + 1;
        MapPoint key = descriptor_pair(map, descriptor, DESCRIPTOR_KEY),
                 shift = descriptor_shift(map, descriptor);
        MapPoint position = {TILE * x + TILE / 2 + shift.x, TILE * z + TILE / 2 + shift.z};
        *object = (MapObject){descriptor, object_record(map, x + key.x, z + key.z), position,
                              map_object_box(map, descriptor, position)};
        return true;
    }
    return false;
}

/* Three probes go side by side. Cells round X up and Z down, and the reach makes up for that. */
bool map_wall_ahead(Bytes map, MapPoint at, MapPoint way)
{
    enum { SPACING = 16 };
    int32_t reach = way.x > 0 || way.z < 0 ? 48 : 47;
    for (int32_t side = -SPACING; side <= SPACING; side += SPACING) {
        int32_t x = at.x + (way.x ? reach * way.x : side), z = at.z + (way.z ? reach * way.z : side);
        if (map_wall_at(map, (MapPoint){x, z})) return true;
    }
    return false;
}

void map_make_flat(int objects, Buffer *map)
{
    enum { RECORD_LIMIT = UINT8_MAX + 1 };
    uint32_t count = (uint32_t)MIN(objects, RECORD_LIMIT), end = TRIGGER_HEADER_SIZE;
    map->count = 0;
    uint8_t *bytes = buffer_extend(map, MAP_SIZE), *block = bytes + MAP_TRIGGERS;
    for (size_t kind = 0; kind < TRIGGER_KINDS; kind++) {
        uint32_t rows = kind == TRIGGER_RECORD ? count : 0;
        store_le(block + 2 + 4 * kind, 4, rows << 16 | end);
        end += rows * (uint32_t)sizeof(Trigger) + 2;
    }
    store_le(block, 2, end);

    /* Each has a tile of its own, and a descriptor that moves it from there to the corner. */
    for (size_t i = 0; i < count; i++) {
        Trigger row = {i % MAP_TILES, (uint8_t)(i / MAP_TILES), .record = (uint8_t)i};
        uint8_t *descriptor = bytes + (i + 1) * DESCRIPTOR_SIZE;
        store_le(descriptor + DESCRIPTOR_X, 2, (uint32_t) - (TILE * row.x + TILE / 2));
        store_le(descriptor + DESCRIPTOR_Z, 2, TILE * row.z + TILE / 2);
        store_le(descriptor + DESCRIPTOR_FLAGS, 2, DESCRIPTOR_PLACED);
        store_le(bytes + MAP_CELLS + 2 * i, 2, (uint32_t)i + 1);
        memcpy(block + rows_offset((Bytes){block, end}, TRIGGER_RECORD) + i * sizeof row, &row, sizeof row);
    }
}
