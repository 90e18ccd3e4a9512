/* Whether the player can walk to the tiles that start a record. Actors in the way, and ledges, are not
 * considered. */
#pragma once

#include "analysis/census.h"

/* An instruction that opens, or has painted, a wall that stands in the way. */
typedef struct {
    Location at;
    bool opens;
} WallChange;

typedef enum { WALK_OPEN, WALK_SHUT, WALK_IMPOSSIBLE } WalkResult;

typedef struct {
    Location entrance; /* the exit of another scene that leads here; its record is NOWHERE for where the
                          player stands */
    int x, z;
    WalkResult result;
    ARRAY(WallChange) walls; /* when it is shut: those on the way that crosses least wall */
} Walk;

typedef ARRAY(Walk) WalkList;

/* Appends a walk from where the player stands and from each entrance. The machine has the census's scene
 * loaded. */
bool walks_find(const Machine *machine, const Census *census, int record, WalkList *walks,
                const Progress *progress, Error *error);
void walks_free(WalkList *walks);
