/* What a game supplies if it has a player who walks about. */
#pragma once

#include "game/analysis.h"

typedef enum {
    OBSTACLE_NONE,
    OBSTACLE_WALL,
    OBSTACLE_CONTEXT, /* someone or something stands there */
    OBSTACLE_TELEPORT,
    OBSTACLE_SCRIPT, /* a record turns the player back */
    OBSTACLE_EXIT,   /* or takes them to another scene */
    OBSTACLE_OTHER,
} ObstacleKind;

typedef struct {
    ObstacleKind kind;
    int x, z;    /* its tile */
    Location by; /* the record that is to blame, if any is */
    char words[200];
} Obstacle;

typedef enum { WALK_UNDER_WAY, WALK_ARRIVED, WALK_BLOCKED } WalkOutcome;

typedef struct Play {
    /* How the last act of VERB_WALK or VERB_VISIT has gone so far. */
    WalkOutcome (*walk_outcome)(const Machine *machine, Obstacle *obstacle);
} Play;
