/* Cuts a map into zones: the connected runs of floor, or of wall, on which the same features lie. */
#pragma once

#include "game/terrain.h"
#include "games/legaia/play/carrying.h"

typedef enum {
    FEATURE_OPENS, /* `at` clears these walls */
    FEATURE_SHUTS,
    FEATURE_BODY, /* of the record of `at` */
    FEATURE_TRIGGER,
    FEATURE_TELEPORT,
    FEATURE_BOX,  /* that `at` tests */
    FEATURE_HINT, /* where a player may well pass the test `at` */
    FEATURE_NEAR, /* from here someone can be engaged; it parts walls only, and so comes last */
} FeatureKind;

enum { WHOLE_TILES = 15 };

typedef struct {
    FeatureKind kind;
    Area area;
    Location at;
    unsigned quarters; /* of each tile, the cells that it covers: bit 2 * (z & 1) + (x & 1) */
    MapPoint landing;  /* of a teleport */
    bool jumps;        /* of a test, for a player who is within it */
} Feature;

typedef ARRAY(Feature) FeatureList;

static inline bool feature_covers(const Feature *feature, int x, int z)
{
    return area_holds(feature->area, x, z) && feature->quarters >> (2 * (z & 1) + (x & 1)) & 1;
}

static inline Area area_of_tract(Tract tract)
{
    return (Area){(tract.low.x - 1) >> 6, tract.low.z >> 6, (tract.high.x - 1) >> 6, tract.high.z >> 6};
}

/* Gives a terrain its zones and their borders. Returns the first cell of each zone, for the caller to free.
 */
IntList zones_cut(Terrain *terrain, Bytes map, const FeatureList *features);
