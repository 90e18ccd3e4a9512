#include "games/legaia/play/zones.h"

enum { CELL_COUNT = GROUND_CELLS * GROUND_CELLS };
enum { SORT_WALL, SORT_FLOOR };

/* Cells of one sort have the same features. */
typedef struct {
    bool is_open; /* or can be */
    bool is_trap; /* a step onto it sets something off */
    bool matters; /* a player who is put there can set something off, even from within a wall */
    int split_by; /* the last feature to lie on some of them, counted from 1 */
    int part;     /* and the sort that those became */
} CellSort;

typedef struct {
    int sort_of[CELL_COUNT], zone_of[CELL_COUNT];
    ARRAY(CellSort) sorts;
} Cutter;

/* The tiles of one trigger, which follow each other in the list, count as one feature. */
static bool continues(const Feature *feature, const Feature *before)
{
    return feature->kind == FEATURE_TRIGGER && before->kind == FEATURE_TRIGGER &&
           feature->at.record == before->at.record;
}

static void split_sort(Cutter *cutter, int sort, FeatureKind by, int number)
{
    CellSort *whole = &cutter->sorts.items[sort];
    CellSort part = {whole->is_open, whole->is_trap, whole->matters};
    part.is_open |= by == FEATURE_OPENS;
    part.is_trap |= by == FEATURE_TRIGGER || by == FEATURE_TELEPORT;
    part.matters |= by == FEATURE_TRIGGER || by == FEATURE_BOX || by == FEATURE_NEAR;
    bool stays = whole->is_open && by == FEATURE_NEAR;
    whole->split_by = number;
    whole->part = stays ? sort : (int)cutter->sorts.count;
    if (!stays) array_push(&cutter->sorts, part);
}

static void sort_cells(Cutter *cutter, Bytes map, const FeatureList *features)
{
    array_push(&cutter->sorts, (CellSort){.is_open = false});
    array_push(&cutter->sorts, (CellSort){.is_open = true});
    for (int cell = 0; cell < CELL_COUNT; cell++)
        cutter->sort_of[cell] =
            map_cell_is_wall(map, cell % GROUND_CELLS, cell / GROUND_CELLS) ? SORT_WALL : SORT_FLOOR;

    int number = 0;
    array_each (feature, features) {
        number += feature == features->items || !continues(feature, feature - 1);
        cells_each (x, z, feature->area) {
            int *sort = &cutter->sort_of[z * GROUND_CELLS + x];
            if (!feature_covers(feature, x, z)) continue;
            if (cutter->sorts.items[*sort].split_by != number)
                split_sort(cutter, *sort, feature->kind, number);
            *sort = cutter->sorts.items[*sort].part;
        }
    }
}

static void flood_zone(Cutter *cutter, int first, int zone, IntList *queue)
{
    cutter->zone_of[first] = zone;
    for (array_push(queue, first); queue->count;) {
        int cell = queue->items[--queue->count], x = cell % GROUND_CELLS;
        const int neighbours[] = {x ? cell - 1 : cell, x + 1 < GROUND_CELLS ? cell + 1 : cell,
                                  cell - GROUND_CELLS, cell + GROUND_CELLS};
        for (size_t i = 0; i < COUNT(neighbours); i++) {
            int next = neighbours[i];
            if ((unsigned)next >= CELL_COUNT || cutter->zone_of[next] != NOWHERE ||
                cutter->sort_of[next] != cutter->sort_of[first])
                continue;
            cutter->zone_of[next] = zone;
            array_push(queue, next);
        }
    }
}

static void add_border(Terrain *terrain, const Cutter *cutter, LinkKind kind, int from, int to, Map *known)
{
    int zone = cutter->zone_of[from], other = cutter->zone_of[to];
    uint64_t pair = (uint64_t)zone << 32 | (uint32_t)other;
    if (zone == other || zone == NOWHERE || other == NOWHERE || map_find(known, pair)) return;
    map_put(known, pair, true);
    array_push(&terrain->links,
               (ZoneLink){kind, zone, other, NO_LOCATION, to % GROUND_CELLS / 2, to / GROUND_CELLS / 2});
}

static bool is_trap(const Cutter *cutter, int cell)
{
    const CellSort *sort = &cutter->sorts.items[cutter->sort_of[cell]];
    return sort->is_open && sort->is_trap;
}

/* The game looks at the player's tile once a tick, and a slanting step may pass a corner in less. */
static void add_corners(Terrain *terrain, const Cutter *cutter, Map *known)
{
    for (int z = 2; z < GROUND_CELLS; z += 2)
        for (int x = 2; x < GROUND_CELLS; x += 2) {
            int last = z * GROUND_CELLS + x;
            const int round[] = {last - GROUND_CELLS - 1, last - GROUND_CELLS, last, last - 1};
            for (size_t i = 0; i < COUNT(round); i++)
                if (is_trap(cutter, round[(i + 1) % 4]) && is_trap(cutter, round[(i + 3) % 4]))
                    add_border(terrain, cutter, LINK_CORNER, round[i], round[(i + 2) % 4], known);
        }
}

static void add_borders(Terrain *terrain, const Cutter *cutter)
{
    SCOPED_BY(map_free) Map known = {0};
    for (int cell = 0; cell < CELL_COUNT; cell++) {
        const int earlier[] = {cell % GROUND_CELLS ? cell - 1 : cell,
                               cell >= GROUND_CELLS ? cell - GROUND_CELLS : cell};
        for (size_t i = 0; i < COUNT(earlier); i++) {
            if (cutter->zone_of[earlier[i]] == cutter->zone_of[cell]) continue;
            add_border(terrain, cutter, LINK_BORDER, cell, earlier[i], &known);
            add_border(terrain, cutter, LINK_BORDER, earlier[i], cell, &known);
        }
    }
    add_corners(terrain, cutter, &known);
}

static void add_zones(Terrain *terrain, Cutter *cutter, bool of_walls, IntList *firsts)
{
    SCOPED IntList queue = {0};
    for (int cell = 0; cell < CELL_COUNT; cell++) {
        const CellSort *sort = &cutter->sorts.items[cutter->sort_of[cell]];
        if (cutter->zone_of[cell] != NOWHERE || !(of_walls ? sort->matters : sort->is_open)) continue;
        flood_zone(cutter, cell, terrain->zone_count++, &queue);
        array_push(firsts, cell);
    }
}

IntList zones_cut(Terrain *terrain, Bytes map, const FeatureList *features)
{
    SCOPED Cutter *cutter = reallocate(NULL, 1, sizeof *cutter);
    memset(&cutter->sorts, 0, sizeof cutter->sorts);
    memset(cutter->zone_of, NOWHERE, sizeof cutter->zone_of);
    sort_cells(cutter, map, features);

    IntList firsts = {0};
    add_zones(terrain, cutter, false, &firsts);
    terrain->open_zones = terrain->zone_count;
    add_borders(terrain, cutter);
    add_zones(terrain, cutter, true, &firsts);
    for (int cell = 0; cell < CELL_COUNT; cell++)
        if (!cell || cutter->zone_of[cell] != cutter->zone_of[cell - 1])
            array_push(&terrain->runs, (ZoneRun){cell, cutter->zone_of[cell]});
    array_free(&cutter->sorts);
    return firsts;
}
