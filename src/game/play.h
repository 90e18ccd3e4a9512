/* What a game supplies if it has a player who walks about. */
#pragma once

#include "game/terrain.h"

typedef struct {
    ObstacleKind kind;
    int x, z;    /* its tile */
    Location by; /* the record that is to blame, if any is */
    char words[200];
} Obstacle;

typedef enum { WALK_UNDER_WAY, WALK_ARRIVED, WALK_BLOCKED } WalkOutcome;

typedef struct {
    Location at;
    const Instruction *instruction;
} Placed;

typedef ARRAY(Placed) PlacedList;

/* A way to travel from anywhere that no script shows, as by an item. */
typedef struct {
    Reference flag; /* that must be set */
    int number;     /* of the scene */
    Area area;
} Warp;

typedef ARRAY(Warp) WarpList;

typedef struct Play {
    /* Scenes. */

    /* `runnable` has the scene's instructions that can run. */
    Terrain (*terrain)(const Program *program, int scene, const StartList *starts,
                       const PlacedList *runnable);

    /* Where an exit puts the player in the scene that it names; false if that is not known. */
    bool (*arrival)(const Code *code, const Instruction *exit, Area *area);
    WarpList (*warps)(const Program *program);

    /* The scene in which a new game begins, and where in it; or NOWHERE. */
    int (*opening)(Program *program, Area *area);

    /* The scene that a player who has won comes to; or NOWHERE. */
    int (*ending)(Program *program);

    /* What a shop asks for an item; NOWHERE if none sells it. `*money` is the variable that pays. */
    int32_t (*price)(const Program *program, int32_t item, Condition *money);

    /* The condition that the player has an item, or has none of it. */
    Condition (*holding)(const Program *program, int32_t item, bool value);

    /* The present. */

    /* How the last act of VERB_WALK or VERB_VISIT has gone so far. */
    WalkOutcome (*walk_outcome)(const Machine *machine, Obstacle *obstacle);

    /* The player's cell. Until the scene has loaded, it is where they will arrive. */
    Area (*whereabouts)(const Machine *machine);

    /* For a wall or a context of the loaded scene's terrain. */
    bool (*is_in_way)(const Machine *machine, const Barrier *barrier);

    /* A hash of what the player takes from scene to scene. */
    uint64_t (*possessions)(const Machine *machine);

    /* Appends the acts after which choices are asked, battles are won and no button is held. */
    void (*get_ready)(const Machine *machine, ActList *acts);
} Play;
