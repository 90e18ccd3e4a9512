/* Finds a way across the loaded scene as it is now. */
#pragma once

#include "games/legaia/play/carrying.h"
#include "games/legaia/world/footing.h"

static inline Cell cell_at(MapPoint point)
{
    return (Cell)((point.z >> 6 & (GROUND_CELLS - 1)) * GROUND_CELLS +
                  ((point.x - 1) >> 6 & (GROUND_CELLS - 1)));
}

static inline MapPoint cell_centre(Cell cell)
{
    return (MapPoint){cell % GROUND_CELLS * CELL_SIZE + CELL_SIZE / 2,
                      cell / GROUND_CELLS * CELL_SIZE + CELL_SIZE / 2};
}

/* What has got in the way this often is not tried again. */
enum { TRIES = 2 };

/* The cutscene that a step onto a tile would start now, or NOWHERE. */
int trigger_on_tile(const Field *f, int x, int z);

/* The way keeps off doors, triggers and teleports if it can, and otherwise ends at the first that may carry
 * the player on. False, with what is most likely to blame, if there is none. */
bool path_find(const Field *f, Corners *path, Setback *blocker);
