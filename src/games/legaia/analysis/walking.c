/* Whether the player can walk to the tiles that start a record. Actors in the way, and ledges, are not
 * considered. */
#include "games/legaia/analysis/ground.h"

enum { CELL_COUNT = GROUND_CELLS * GROUND_CELLS, UNSEEN = -2 };

/* Declares `x` and `z`, each cell of an area that is on the ground. */
#define cells_each(x, z, area)                                                                               \
    for (int(z) = MAX((area).z0, 0); (z) <= MIN((area).z1, GROUND_CELLS - 1); (z)++)                         \
        for (int(x) = MAX((area).x0, 0); (x) <= MIN((area).x1, GROUND_CELLS - 1); (x)++)

enum { OPENABLE = 1, GOAL = 2, PASSAGE = 4 };

typedef struct {
    Location at;
    GroundEffect effect;
} Paint;

typedef struct {
    const Program *program;
    const WalkQuestion *question;
    Ground ground;
    ARRAY(Paint) paints;
    uint8_t marks[GROUND_CELLS][GROUND_CELLS];
    int parent[CELL_COUNT]; /* the cell from which the flood came; NOWHERE where it began */
    IntList open, shut;     /* the flood's edge: cells to go on from, and walls to try once those run out */
    WalkList *walks;
} Walker;

static bool effect_of(const Walker *walker, const Placed *placed, GroundEffect *effect)
{
    Code code = program_code(walker->program, placed->at.scene, placed->at.record);
    return ground_effect(&code, &placed->instruction, effect);
}

static bool paints_cell(const GroundEffect *effect, int x, int z)
{
    return area_holds(effect->area, x, z) && effect->quarters >> (2 * (z & 1) + (x & 1)) & 1;
}

/* A script that moves the player is a door, entered wherever it starts. A touch is from the next tile. */
static void add_door(Walker *walker, int record, Area to)
{
    array_each (start, walker->question->starts) {
        if (start->record != record || start->x == NOWHERE) continue;
        int reach = start->kind == START_TALK ? 3 : 0;
        Area tile = area_of_tile(start->x, start->z);
        array_push(&walker->ground.passages,
                   (Passage){{tile.x0 - reach, tile.z0 - reach, tile.x1 + reach, tile.z1 + reach}, to});
    }
}

static void read_scripts(Walker *walker)
{
    array_each (placed, &walker->question->runnable) {
        GroundEffect effect;
        if (!effect_of(walker, placed, &effect)) continue;
        if (effect.kind == GROUND_MOVES_PLAYER) add_door(walker, placed->at.record, effect.area);
        if (effect.kind == GROUND_OPENS || effect.kind == GROUND_SHUTS)
            array_push(&walker->paints, (Paint){placed->at, effect});
    }
}

static void mark_cells(Walker *walker, int record)
{
    array_each (paint, &walker->paints)
        cells_each (x, z, paint->effect.area)
            if (paint->effect.kind == GROUND_OPENS && paints_cell(&paint->effect, x, z))
                walker->marks[z][x] |= OPENABLE;
    array_each (passage, &walker->ground.passages)
        cells_each (x, z, passage->from)
            walker->marks[z][x] |= PASSAGE;
    array_each (start, walker->question->starts)
        cells_each (x, z, area_of_tile(start->x, start->z))
            if (start->record == record && start->kind == START_TILE) walker->marks[z][x] |= GOAL;
}

static void enter(Walker *walker, Area area, int from)
{
    cells_each (x, z, area) {
        int cell = z * GROUND_CELLS + x;
        CellSort kind = walker->ground.cells[z][x];
        if (walker->parent[cell] != UNSEEN || (kind == CELL_WALL && !(walker->marks[z][x] & OPENABLE)))
            continue;
        walker->parent[cell] = from;
        IntList *edge = kind == CELL_FLOOR ? &walker->open : &walker->shut;
        array_push(edge, cell);
    }
}

/* Floods all that can be walked to without crossing more wall. Returns a cell that starts the record, or
 * NOWHERE. */
static int spread(Walker *walker)
{
    for (size_t next = 0; next < walker->open.count; next++) {
        int cell = walker->open.items[next], x = cell % GROUND_CELLS, z = cell / GROUND_CELLS;
        if (walker->marks[z][x] & GOAL) return cell;
        enter(walker, (Area){x - 1, z, x + 1, z}, cell);
        enter(walker, (Area){x, z - 1, x, z + 1}, cell);
        if (!(walker->marks[z][x] & PASSAGE)) continue;
        array_each (passage, &walker->ground.passages)
            if (area_holds(passage->from, x, z)) enter(walker, passage->to, cell);
    }
    return NOWHERE;
}

static void list_walls(const Walker *walker, int goal, Walk *walk)
{
    array_each (paint, &walker->paints) {
        bool opens = paint->effect.kind == GROUND_OPENS, matters = false;
        for (int cell = goal; cell != NOWHERE; cell = walker->parent[cell]) {
            int x = cell % GROUND_CELLS, z = cell / GROUND_CELLS;
            CellSort kind = walker->ground.cells[z][x];
            matters |=
                (opens ? kind != CELL_FLOOR : kind == CELL_PAINTED) && paints_cell(&paint->effect, x, z);
        }
        if (matters) array_push(&walk->barriers, (Barrier){paint->at, opens});
    }
}

static void add_walk(Walker *walker, Location entrance, Area from)
{
    Walk walk = {entrance, from.x1 / 2, from.z1 / 2, WALK_OPEN};
    array_each (other, walker->walks)
        if (other->x == walk.x && other->z == walk.z && other->entrance.record != NOWHERE) return;
    for (int cell = 0; cell < CELL_COUNT; cell++)
        walker->parent[cell] = UNSEEN;
    walker->open.count = walker->shut.count = 0;
    enter(walker, from, NOWHERE);

    int goal = spread(walker);
    while (goal == NOWHERE && walker->shut.count) {
        IntList spent = walker->open;
        walker->open = walker->shut;
        walker->shut = spent;
        walker->shut.count = 0;
        walk.result = WALK_SHUT;
        goal = spread(walker);
    }
    if (goal == NOWHERE) walk.result = WALK_IMPOSSIBLE;
    if (walk.result == WALK_SHUT) list_walls(walker, goal, &walk);
    static const char *const verdicts[] = {"the player can walk there", "a wall is in the way",
                                           "no way to walk there is known"};
    walk.verdict = verdicts[walk.result];
    array_push(walker->walks, walk);
}

void ground_find_walks(const Machine *machine, const WalkQuestion *question, WalkList *walks)
{
    SCOPED Walker *walker = allocate(1, sizeof *walker);
    walker->program = machine->program;
    walker->question = question;
    walker->walks = walks;
    ground_read(machine, &walker->ground);
    read_scripts(walker);
    mark_cells(walker, question->record);

    SCOPED ContextList contexts = machine_contexts(machine);
    array_each (context, &contexts)
        if (context->at.record == NOWHERE && context->on_stage)
            add_walk(walker, (Location){machine_scene(machine), NOWHERE, 0},
                     area_of_tile(context->x, context->z));
    array_each (entrance, &question->entrances) {
        GroundEffect effect;
        if (effect_of(walker, entrance, &effect)) add_walk(walker, entrance->at, effect.area);
    }

    array_free(&walker->ground.passages);
    array_free(&walker->paints);
    array_free(&walker->open);
    array_free(&walker->shut);
}
