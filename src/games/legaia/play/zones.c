#include "games/legaia/play/zones.h"

enum { CELL_COUNT = GROUND_CELLS * GROUND_CELLS };
enum { SORT_WALL, SORT_FLOOR };

/* Cells of one sort have the same features. */
typedef struct {
    bool is_open; /* or can be */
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
            CellSort whole = cutter->sorts.items[*sort];
            if (whole.split_by != number) {
                cutter->sorts.items[*sort] = (CellSort){whole.is_open, number, (int)cutter->sorts.count};
                array_push(&cutter->sorts, (CellSort){whole.is_open || feature->kind == FEATURE_OPENS});
            }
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

static void add_border(Terrain *terrain, const Cutter *cutter, int from, int to, Map *known)
{
    int zone = cutter->zone_of[from], other = cutter->zone_of[to];
    uint64_t pair = (uint64_t)zone << 32 | (uint32_t)other;
    if (zone == other || zone == NOWHERE || other == NOWHERE || map_find(known, pair)) return;
    map_put(known, pair, true);
    array_push(&terrain->links, (ZoneLink){LINK_BORDER, zone, other, NO_LOCATION, to % GROUND_CELLS / 2,
                                           to / GROUND_CELLS / 2});
}

static void add_borders(Terrain *terrain, const Cutter *cutter)
{
    SCOPED_BY(map_free) Map known = {0};
    for (int cell = 0; cell < CELL_COUNT; cell++) {
        const int earlier[] = {cell % GROUND_CELLS ? cell - 1 : cell,
                               cell >= GROUND_CELLS ? cell - GROUND_CELLS : cell};
        for (size_t i = 0; i < COUNT(earlier); i++) {
            if (cutter->zone_of[earlier[i]] == cutter->zone_of[cell]) continue;
            add_border(terrain, cutter, cell, earlier[i], &known);
            add_border(terrain, cutter, earlier[i], cell, &known);
        }
    }
}

IntList zones_cut(Terrain *terrain, Bytes map, const FeatureList *features)
{
    SCOPED Cutter *cutter = reallocate(NULL, 1, sizeof *cutter);
    memset(&cutter->sorts, 0, sizeof cutter->sorts);
    memset(cutter->zone_of, NOWHERE, sizeof cutter->zone_of);
    sort_cells(cutter, map, features);

    IntList firsts = {0};
    SCOPED IntList queue = {0};
    for (int cell = 0; cell < CELL_COUNT; cell++) {
        if (cutter->zone_of[cell] == NOWHERE && cutter->sorts.items[cutter->sort_of[cell]].is_open) {
            flood_zone(cutter, cell, terrain->zone_count++, &queue);
            array_push(&firsts, cell);
        }
        if (!cell || cutter->zone_of[cell] != cutter->zone_of[cell - 1])
            array_push(&terrain->runs, (ZoneRun){cell, cutter->zone_of[cell]});
    }
    add_borders(terrain, cutter);
    array_free(&cutter->sorts);
    return firsts;
}
