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

typedef struct {
    Location at;
    Instruction instruction;
} Placed;

typedef ARRAY(Placed) PlacedList;

/* Can the player walk to the tiles that start a record of the loaded scene? */
typedef struct {
    int record;
    const StartList *starts;
    PlacedList runnable;  /* the scene's instructions that can run */
    PlacedList entrances; /* those of any scene that lead into it */
} WalkQuestion;

/* An instruction that opens the way, or has shut it. */
typedef struct {
    Location at;
    bool opens;
} Barrier;

typedef enum { WALK_OPEN, WALK_SHUT, WALK_IMPOSSIBLE } WalkResult;

typedef struct {
    Location entrance; /* its record is NOWHERE for where the player stands */
    int x, z;
    WalkResult result;
    const char *verdict;     /* the same in words */
    ARRAY(Barrier) barriers; /* when it is shut: those on the way that is nearest to open */
} Walk;

typedef ARRAY(Walk) WalkList;

typedef struct Stage {
    const TileSort *sorts;

    /* Fills STAGE_TILES rows of STAGE_TILES, by z and then x, with indexes of `sorts`. */
    void (*tiles)(const Machine *machine, uint8_t *tiles);

    /* Appends a walk from where the player stands, and one from each entrance. */
    void (*find_walks)(const Machine *machine, const WalkQuestion *question, WalkList *walks);
} Stage;
