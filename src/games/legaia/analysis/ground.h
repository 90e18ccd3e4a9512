/* Where the player can walk: the map's walls and teleports, and the instructions that change them. */
#pragma once

#include "game/stage.h"
#include "games/legaia/state/pilot.h"

/* The ground, in cells of half a tile. CELL_PAINTED is a wall that the scene's file does not have. */
typedef enum { CELL_FLOOR, CELL_WALL, CELL_PAINTED } CellSort;

typedef struct {
    int x0, z0, x1, z1; /* in cells, all included */
} Area;

static inline Area area_of_tile(int x, int z)
{
    return (Area){2 * x, 2 * z, 2 * x + 1, 2 * z + 1};
}

static inline bool area_holds(Area area, int x, int z)
{
    return x >= area.x0 && x <= area.x1 && z >= area.z0 && z <= area.z1;
}

/* Whoever walks into `from` is put in `to`. */
typedef struct {
    Area from, to;
} Passage;

typedef struct {
    uint8_t cells[GROUND_CELLS][GROUND_CELLS]; /* by z, then x */
    ARRAY(Passage) passages;
} Ground;

/* What an instruction does to where the player can walk. An exit's area is in the scene that it names. */
typedef struct {
    enum { GROUND_OPENS, GROUND_SHUTS, GROUND_MOVES_PLAYER, GROUND_EXIT } kind;
    Area area;
    unsigned quarters; /* of each tile, the cells that it opens or shuts: bit 2 * (z & 1) + (x & 1) */
} GroundEffect;

/* The loaded scene's ground as it is now. */
void ground_read(const Machine *machine, Ground *ground);

/* False if the instruction has no effect on the ground. */
bool ground_effect(const Code *code, const Instruction *instruction, GroundEffect *effect);

extern const TileSort tile_sorts[];
void ground_tiles(const Machine *machine, uint8_t *tiles);
void ground_find_walks(const Machine *machine, const WalkQuestion *question, WalkList *walks);
