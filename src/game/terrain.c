#include "game/terrain.h"

static const ZoneRun *run_at(const Terrain *terrain, int cell)
{
    size_t low = 0, high = terrain->runs.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(terrain->runs.items[middle].first <= cell ? &low : &high) = middle;
    }
    return &terrain->runs.items[low];
}

int terrain_zone_at(const Terrain *terrain, int x, int z)
{
    return (unsigned)(x | z) < GROUND_CELLS ? run_at(terrain, z * GROUND_CELLS + x)->zone : NOWHERE;
}

IntList terrain_zones_in(const Terrain *terrain, Area area)
{
    IntList zones = {0};
    SCOPED bool *seen = allocate((size_t)terrain->zone_count + 1, sizeof *seen);
    int x0 = MAX(area.x0, 0), x1 = MIN(area.x1, GROUND_CELLS - 1);
    for (int z = MAX(area.z0, 0); z <= MIN(area.z1, GROUND_CELLS - 1) && x0 <= x1; z++) {
        const ZoneRun *last = run_at(terrain, z * GROUND_CELLS + x1);
        for (const ZoneRun *run = run_at(terrain, z * GROUND_CELLS + x0); run <= last; run++) {
            if (run->zone == NOWHERE || seen[run->zone]) continue;
            seen[run->zone] = true;
            array_push(&zones, run->zone);
        }
    }
    return zones;
}

IntList terrain_landing(const Terrain *terrain, Area area)
{
    IntList zones = terrain_zones_in(terrain, area);
    array_each (zone, &zones)
        if (*zone < terrain->open_zones) return zones;

    SCOPED IntList around =
        terrain_zones_in(terrain, (Area){area.x0 - 1, area.z0 - 1, area.x1 + 1, area.z1 + 1});
    array_each (zone, &around)
        if (*zone < terrain->open_zones) array_push(&zones, *zone);
    return zones;
}

void terrain_free(Terrain *terrain)
{
    array_each (barrier, &terrain->barriers) {
        array_free(&barrier->lifters);
        array_free(&barrier->setters);
    }
    array_free(&terrain->runs);
    array_free(&terrain->barriers);
    array_free(&terrain->links);
}
