/* Where the player can walk: the map's walls and teleports, and the instructions that change them. */
#include "field/facts.h"
#include "field/host.h"
#include "field/ops.h"
#include "formats/map.h"

void field_ground(const Machine *machine, Ground *ground)
{
    Bytes map = resident_map(as_const_field(machine));
    Buffer stored = {0};
    field_read_map(field_program(machine->program),
                   field_scene(machine->program, machine->vm->scene(machine)), &stored);
    for (int z = 0; z < GROUND_CELLS; z++)
        for (int x = 0; x < GROUND_CELLS; x++)
            ground->cells[z][x] = !map_cell_is_wall(map, x, z)                    ? CELL_FLOOR
                                  : map_cell_is_wall(buffer_bytes(&stored), x, z) ? CELL_WALL
                                                                                  : CELL_PAINTED;
    array_free(&stored);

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

bool field_ground_effect(const Code *code, const Instruction *instruction, GroundEffect *effect)
{
    const Form *form = form_of(instruction);
    Subject subject = form->effects.subject;
    bool paints = subject == SUBJECT_OPEN_WALLS || subject == SUBJECT_SHUT_WALLS;
    bool moves = instruction->prefix == ID_PLAYER && form->effects.traits & TO_TILE;
    if (!paints && !moves && subject != SUBJECT_SCENE) return false;

    Reading reading = reading_of(code, instruction);
    if (!paints) {
        *effect = (GroundEffect){moves ? GROUND_MOVES_PLAYER : GROUND_EXIT, area_around(&reading), 0};
        bool is_hop = form->flow == FLOW_PARK && !form->does.motion; /* on the spot for 0, 0 */
        return !is_hop || reading_value(&reading, "x") || reading_value(&reading, "z");
    }
    *effect =
        (GroundEffect){subject == SUBJECT_OPEN_WALLS ? GROUND_OPENS : GROUND_SHUTS,
                       {2 * reading_value(&reading, "x0"), 2 * reading_value(&reading, "z0"),
                        2 * reading_value(&reading, "x1") + 1, 2 * reading_value(&reading, "z1") + 1},
                       (unsigned)(form->does.value ? form->does.value : reading_value(&reading, "mask"))};
    return true;
}
