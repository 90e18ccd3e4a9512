/* The loaded scene's tiles, as the Stage shows them. */
#pragma once

#include "game/stage.h"

extern const TileSort tile_sorts[];
void ground_tiles(const Machine *machine, uint8_t *tiles);
