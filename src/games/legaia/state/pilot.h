/* What the pilot remembers. It works the pad for `walk` and `visit`, and so serves any engine. */
#pragma once

#include "game/play.h"
#include "games/legaia/formats/map.h"

enum { CELL_SIZE = 64 };
typedef uint16_t Cell;

typedef enum { AIM_TILE, AIM_BESIDE, AIM_ENGAGE } AimKind;

typedef struct {
    AimKind kind;
    int x, z; /* the tile */
    int id;   /* or the context */
} Aim;

/* Something that has got in the way. */
typedef struct {
    ObstacleKind kind;
    int record;    /* or NOWHERE */
    int x, z;      /* its tile */
    bool anywhere; /* it is the record that hinders, on whichever tile it starts */
    int times;
} Setback;

enum { CORNER_LIMIT = 64, SETBACK_LIMIT = 32 };

/* The start, and then the end of each straight stretch. */
typedef struct {
    Cell items[CORNER_LIMIT];
    int count;
} Corners;

typedef struct {
    bool active; /* until the player is at ease after the outcome */
    WalkOutcome outcome;
    int scene;
    Aim aim;
    int corner;        /* the one that it heads for; 0 if it needs a new path */
    int32_t nearest;   /* that it has been to that corner */
    int stalls;        /* ticks in a row with no headway */
    int plans;         /* paths found so far */
    int easy_ticks;    /* since the outcome */
    MapPoint expected; /* where its last step led */
    Setback cause;     /* what has had the player since then, if anything has */
} PilotState;

typedef struct {
    Corners path;
    struct {
        Setback items[SETBACK_LIMIT];
        int count;
    } setbacks;
    Setback blocker; /* with WALK_BLOCKED */
} PilotMemory;
