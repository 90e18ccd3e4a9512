/* A scene's ground, cut into zones. A player who stands in a zone can walk to any part of it. The terrain
 * never leaves out a way that the player has, and says of each whether it is sure. */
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

/* Cells are half a tile wide. One is numbered by its z and then its x. */
enum { GROUND_CELLS = 256 };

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

/* Declares `x` and `z`, each cell of an area that is on the ground. */
#define cells_each(x, z, area)                                                                               \
    for (int(z) = MAX((area).z0, 0); (z) <= MIN((area).z1, GROUND_CELLS - 1); (z)++)                         \
        for (int(x) = MAX((area).x0, 0); (x) <= MIN((area).x1, GROUND_CELLS - 1); (x)++)

typedef ARRAY(Location) LocationList;

/* What keeps the player out of a zone; or for a script, from staying there. */
typedef struct {
    ObstacleKind kind;
    int zone;
    int x, z;             /* one of its cells */
    int record;           /* who stands there, or whose turn runs the setters; or NOWHERE */
    bool may_miss;        /* a player who hops down a ledge onto it does not set it off */
    LocationList lifters; /* any of these takes it away */
    LocationList setters; /* if it has any, it is there only if the record's first turn runs one */
} Barrier;

typedef enum {
    LINK_BORDER,   /* from `zone`, the player can step into `other`, on the tile */
    LINK_CORNER,   /* or cut into it between two triggers that meet at a corner, and set off neither */
    LINK_TELEPORT, /* to step into `zone` is to land in `other` */
    LINK_TRIGGER,  /* to step into `zone` starts the record of `at` */
    LINK_NEAR,     /* from `zone`, they can engage record `other`, once any `at` has put it on the tile */
    LINK_LANDING,  /* `at` leaves them in `zone` */
    LINK_BOX,  /* the test `at` takes way `other` when they are in `zone`, and only if they are in one such */
    LINK_HINT, /* the same, but it may go that way for other reasons too */
    LINK_RETURN, /* after `at`, an item of the menu takes them to the tile of the scene numbered `other` */
} LinkKind;

/* A link's zone may also be this, or NOWHERE for a landing in solid wall. */
enum { ANY_ZONE = -2 };

typedef struct {
    LinkKind kind;
    int zone, other;
    Location at;
    int x, z; /* a tile */
    bool doubtful;
} ZoneLink;

typedef struct {
    int first, zone; /* the zone of the cells from `first` up to the next run; NOWHERE for mere wall */
} ZoneRun;

typedef struct {
    int zone_count;
    int open_zones; /* the later ones lie within walls: they have no borders, but the player may be put there
                     */
    ARRAY(ZoneRun) runs;
    ARRAY(Barrier) barriers;
    ARRAY(ZoneLink) links;
} Terrain;

int terrain_zone_at(const Terrain *terrain, int x, int z);

/* The zones that have a cell in the area, each once. The caller frees the list. */
IntList terrain_zones_in(const Terrain *terrain, Area area);

/* The same for a player who is put there. From the edge of a wall, they can step to the floor beside it. */
IntList terrain_landing(const Terrain *terrain, Area area);
void terrain_free(Terrain *terrain);
