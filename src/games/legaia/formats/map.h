/* A scene's map: 128 x 128 tiles with their walls and objects, then two blocks of trigger rows.
 * The second block is the scene's .PCH file, which the game loads straight after the map. */
#pragma once

#include "games/legaia/formats/archive.h"

enum { MAP_TILES = 128, MAP_WALLS = 0x4000, MAP_CELLS = 0x8000, MAP_TRIGGERS = 0x10000 };
enum { MAP_FILE_SIZE = 0x12000, MAP_SIZE = MAP_FILE_SIZE + SECTOR_SIZE };
enum { TRIGGER_HEADER_SIZE = 0x12, TRIGGER_BLOCKS = 2, REGION_ROW_SIZE = 8, CELL_HAS_TRIGGER = 0x600 };

typedef enum { TRIGGER_TELEPORT, TRIGGER_RECORD, TRIGGER_HEIGHT, TRIGGER_REGION, TRIGGER_KINDS } TriggerKind;

/* A row of any of the first three kinds. */
typedef struct {
    uint8_t x, z;
    union {
        struct {
            uint8_t to_x, to_z; /* in half tiles */
        };
        struct {
            uint8_t record; /* with a gate, the cutscene to start; without, the flat index of an object's
                               script */
            uint8_t gate;
        };
        struct {
            int8_t step;           /* of the floor, in 32 units */
            uint8_t quarter_steps; /* two bits for each cell, in 16 units */
        };
    };
} Trigger;

static inline size_t trigger_row_size(TriggerKind kind)
{
    return kind == TRIGGER_REGION ? REGION_ROW_SIZE : sizeof(Trigger);
}

/* Block 0 is the map's own. */
static inline size_t map_block_start(size_t block)
{
    return block ? MAP_FILE_SIZE : MAP_TRIGGERS;
}

static inline size_t map_block_room(size_t block)
{
    return (block ? MAP_SIZE : MAP_FILE_SIZE) - map_block_start(block);
}

/* The rows of a kind in one block; none if that is not valid. */
Bytes map_block_rows(Bytes map, size_t which, TriggerKind kind);

bool block_has_map(const Archive *archive, const Block *block);
bool block_has_extra_triggers(const Archive *archive, const Block *block);

/* Appends MAP_SIZE bytes, zero where the block has no such file. False if it has no map. */
bool block_read_map(const Archive *archive, const Block *block, Buffer *map);

/* Makes `map` one with no walls or triggers, and an object at (0,0) for each of the first records. */
void map_make_flat(int objects, Buffer *map);

bool triggers_valid(Bytes block);

/* Row `index` of a kind, counting through both blocks in the order that the game searches them. */
bool map_trigger(Bytes map, TriggerKind kind, size_t index, Trigger *trigger);

/* The first row of a kind on a tile. */
bool map_trigger_at(Bytes map, TriggerKind kind, int x, int z, Trigger *trigger);

/* Where that row lies in the map, or NULL. */
const uint8_t *map_row_at(Bytes map, TriggerKind kind, int x, int z);

typedef struct {
    int x0, z0, x1, z1; /* tiles, all included */
    int type;
} MapRegion;

/* False past the last one. */
bool map_region(Bytes map, size_t index, MapRegion *region);

/* A bit for each type of region that holds the tile. */
uint32_t map_regions_at(Bytes map, int x, int z);

/* Whether the bytes are a map, as far as chance could not make them: its triggers are sound, and lie on tiles
 * that are marked for them. */
bool map_recognise(Bytes map);

typedef struct {
    int32_t x, z;
} MapPoint; /* in world units, 128 to a tile */

enum { MAP_SCENERY = -1 };

/* An object takes its script from the first kind-1 row on its key tile, whatever that row's gate. */
typedef struct {
    int descriptor;
    int record; /* a flat index; or MAP_SCENERY if there is no such row, and so no context */
    MapPoint position, box;
} MapObject;

/* The placed objects in the order that the game spawns them. `cursor` starts at 0. */
bool map_next_object(Bytes map, int *cursor, MapObject *object);

/* The centre of the box that blocks the player, for an object of this descriptor at `position`. */
MapPoint map_object_box(Bytes map, int descriptor, MapPoint position);

static inline MapPoint teleport_landing(Trigger row)
{
    return (MapPoint){(row.to_x + 1) * 64, (row.to_z + 1) * 64};
}

/* A tile's descriptor, and the bits above that. */
static inline unsigned map_tile_bits(Bytes map, int x, int z)
{
    return bytes_le(map, MAP_CELLS + 2 * (size_t)(z * MAP_TILES + x), 2);
}

/* Which quarters of a tile are wall, as four bits. */
static inline unsigned map_walls(Bytes map, int x, int z)
{
    return bytes_le(map, MAP_WALLS + (size_t)(z * MAP_TILES + x), 1) >> 4;
}

/* Whether a cell of half a tile is wall. Collision reads the row after the one stood on, and wraps. */
static inline bool map_cell_is_wall(Bytes map, int x, int z)
{
    return map_walls(map, x >> 1 & (MAP_TILES - 1), ((z >> 1) + 1) & (MAP_TILES - 1)) >>
               (2 * (z & 1) + (x & 1)) &
           1;
}

static inline bool map_wall_at(Bytes map, MapPoint point)
{
    return map_cell_is_wall(map, (point.x - 1) >> 6, point.z >> 6);
}

/* Whether a wall keeps the player at `at` from a step along one axis, such as {0, -1}. */
bool map_wall_ahead(Bytes map, MapPoint at, MapPoint way);
