#include "games/legaia/analysis/ground.h"

#include "games/legaia/analysis/analysis.h"
#include "games/legaia/formats/map.h"
#include "games/legaia/ops/ops.h"

void ground_read(const Machine *machine, Ground *ground)
{
    Bytes map = resident_map(as_const_field(machine));
    SCOPED Buffer stored = {0};
    field_read_map(field_program(machine->program), field_scene(machine->program, machine_scene(machine)),
                   &stored);
    for (int z = 0; z < GROUND_CELLS; z++)
        for (int x = 0; x < GROUND_CELLS; x++)
            ground->cells[z][x] = !map_cell_is_wall(map, x, z)                    ? CELL_FLOOR
                                  : map_cell_is_wall(buffer_bytes(&stored), x, z) ? CELL_WALL
                                                                                  : CELL_PAINTED;

    Trigger row;
    for (size_t i = 0; map_trigger(map, TRIGGER_TELEPORT, i, &row); i++)
        array_push(&ground->passages,
                   (Passage){area_of_tile(row.x, row.z), {row.to_x, row.to_z, row.to_x + 1, row.to_z + 1}});
}

/* The four cells around the point that a pair of tile bytes stands for. */
static Area area_around(const Reading *reading)
{
    int x = tile_centre(reading_value(reading, "x")) / (TILE_SIZE / 2),
        z = tile_centre(reading_value(reading, "z")) / (TILE_SIZE / 2);
    return (Area){x - 1, z - 1, x, z};
}

bool ground_effect(const Code *code, const Instruction *instruction, GroundEffect *effect)
{
    const Form *form = form_of(instruction);
    Concern concern = form->effects.concern;
    bool paints = concern == CONCERN_OPEN_WALLS || concern == CONCERN_SHUT_WALLS;
    bool moves = instruction->prefix == ID_PLAYER && form->effects.traits & TO_TILE;
    if (!paints && !moves && concern != CONCERN_SCENE) return false;

    Reading reading = reading_of(code, instruction);
    if (!paints) {
        *effect = (GroundEffect){moves ? GROUND_MOVES_PLAYER : GROUND_EXIT, area_around(&reading), 0};
        bool is_hop = form->flow == FLOW_PARK && !form->does.motion; /* on the spot for 0, 0 */
        return !is_hop || reading_value(&reading, "x") || reading_value(&reading, "z");
    }
    *effect =
        (GroundEffect){concern == CONCERN_OPEN_WALLS ? GROUND_OPENS : GROUND_SHUTS,
                       {2 * reading_value(&reading, "x0"), 2 * reading_value(&reading, "z0"),
                        2 * reading_value(&reading, "x1") + 1, 2 * reading_value(&reading, "z1") + 1},
                       (unsigned)(form->does.value ? form->does.value : reading_value(&reading, "mask"))};
    return true;
}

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
