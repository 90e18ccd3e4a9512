#include "games/legaia/analysis/ground.h"

#include "games/legaia/formats/map.h"
#include "games/legaia/state/host.h"

enum { TILE_FLOOR, TILE_PART_WALL, TILE_WALL, TILE_TRIGGER, TILE_TELEPORT };

const TileSort tile_sorts[] = {
    [TILE_FLOOR] = {LOOK_OPEN, 0, ""},
    [TILE_PART_WALL] = {LOOK_SHADED, 0, "partly wall"},
    [TILE_WALL] = {LOOK_SOLID, 0, "wall"},
    [TILE_TRIGGER] = {LOOK_MARKED, '!', "starts a cutscene"},
    [TILE_TELEPORT] = {LOOK_MARKED, '>', "teleports"},
};

void ground_tiles(const Machine *machine, uint8_t *tiles)
{
    Bytes map = resident_map(as_const_field(machine));
    for (int z = 0; z < STAGE_TILES; z++) {
        for (int x = 0; x < STAGE_TILES; x++) {
            unsigned walls = map_walls(map, x, z + 1); /* collision reads the row after the one stood on */
            tiles[z * STAGE_TILES + x] = walls == 15 ? TILE_WALL : walls ? TILE_PART_WALL : TILE_FLOOR;
        }
    }
    Trigger row;
    for (TriggerKind kind = TRIGGER_TELEPORT; kind <= TRIGGER_RECORD; kind++)
        for (size_t i = 0; map_trigger(map, kind, i, &row); i++)
            if (row.x < STAGE_TILES && row.z < STAGE_TILES && (kind == TRIGGER_TELEPORT || row.gate))
                tiles[row.z * STAGE_TILES + row.x] = kind == TRIGGER_TELEPORT ? TILE_TELEPORT : TILE_TRIGGER;
}
