/* Whether the player can walk to where a record starts, found by walking there on a copy. */
#pragma once

#include "analysis/logic/reckoning.h"

/* An instruction that opens the way, or has shut it. */
typedef struct {
    Location at;
    bool opens;
} WallChange;

typedef enum { WALK_OPEN, WALK_SHUT, WALK_IMPOSSIBLE } WalkResult;

typedef struct {
    Location entrance; /* its record is NOWHERE for where the player stands */
    int x, z;
    WalkResult result;
    Obstacle obstacle;
    ARRAY(WallChange) walls; /* those on the way that is nearest to open */
} Walk;

typedef ARRAY(Walk) WalkList;

/* One walk from where the player stands, and one from each exit that leads into the scene. */
bool walks_find(const Logic *logic, const Machine *machine, const SceneIndex *indexed, int record,
                WalkList *walks, const Progress *progress, Error *error);
void walks_free(WalkList *walks);

/* What would keep a player from walking to a start of the loaded scene; of kind OBSTACLE_NONE if nothing. */
Obstacle obstacle_before(const Machine *machine, const Start *start, const Progress *progress);
