/* Where a script can leave the player, found by reading it. */
#pragma once

#include "games/legaia/analysis/analysis.h"
#include "games/legaia/formats/map.h"

/* Points of the ground, with both corners included. */
typedef struct {
    MapPoint low, high;
} Tract;

static inline Tract tract_around(MapPoint at, int32_t reach)
{
    return (Tract){{at.x - reach, at.z - reach}, {at.x + reach, at.z + reach}};
}

static inline Tract tract_of_tile(int x, int z)
{
    return (Tract){{x * TILE_SIZE + 1, z * TILE_SIZE}, {(x + 1) * TILE_SIZE - 1, (z + 1) * TILE_SIZE - 1}};
}

#define ANYWHERE ((Tract){{0, 0}, {MAP_TILES * TILE_SIZE - 1, MAP_TILES * TILE_SIZE - 1}})

/* The far corner of the map, where scripts keep those who are not in the scene. */
static inline bool point_is_off_stage(MapPoint at)
{
    return MIN(at.x, at.z) >= OFF_STAGE * TILE_SIZE;
}

static inline bool tract_is_anywhere(Tract tract)
{
    return tract.high.x - tract.low.x >= MAP_TILES * TILE_SIZE - 1 ||
           tract.high.z - tract.low.z >= MAP_TILES * TILE_SIZE - 1;
}

/* Where an instruction puts an actor who was within `tract`; false if it moves no one. */
bool reading_relocates(const Reading *reading, Tract *tract);

typedef struct {
    Location by; /* the last instruction to move them */
    Tract to;
} Carry;

typedef struct {
    ARRAY(Carry) carries;
    bool may_leave; /* for another scene */
} Carriage;

/* For a record that starts with the player within `from`, and for those that it starts. */
Carriage carriage_of(const Program *program, int scene, int record, Tract from);
