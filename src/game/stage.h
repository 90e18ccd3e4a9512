/* What a game supplies if its actors stand on a grid of tiles. */
#pragma once

#include "game/analysis.h"

enum { STAGE_TILES = 128 };

typedef enum { LOOK_OPEN, LOOK_SHADED, LOOK_SOLID, LOOK_MARKED } TileLook;

typedef struct {
    TileLook look;
    char mark;
    const char *meaning;
} TileSort;

typedef struct Stage {
    const TileSort *sorts;

    /* Fills STAGE_TILES rows of STAGE_TILES, by z and then x, with indexes of `sorts`. */
    void (*tiles)(const Machine *machine, uint8_t *tiles);
} Stage;
