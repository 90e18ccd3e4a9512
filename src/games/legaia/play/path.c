/* A search over cells, each of which a player can cross by its middle. */
#include "games/legaia/play/path.h"

#include "base/heap.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"

enum { CELL_COUNT = GROUND_CELLS * GROUND_CELLS, WAYS = 4 };

enum {
    COST_TURN = 1,
    COST_STEP = 4,
    COST_OFF_CENTRE =
        64, /* scripts take a tile to begin at its middle, so the far corner is the one to end on */
    COST_TELEPORT = 128,
    COST_WANDERER = 512,
    COST_CUTSCENE = 4096,
    COST_DOOR = 2 * COST_CUTSCENE,
    COST_CARRIER = 4 * COST_CUTSCENE, /* to get past a script that may well move the player */
    COST_EXIT = 16 * COST_CUTSCENE,
    COST_OBSTACLE = 1 << 18, /* these two only while looking for what to blame */
    COST_WALL = 1 << 19,
    IMPASSABLE = 1 << 30,
};

enum { TILE_TELEPORTS = 1, TILE_STARTS = 2, TILE_TRIED = 4 };

typedef struct {
    int32_t cost; /* plus one, so that 0 is unseen */
    Cell parent;
    uint8_t way;
    bool carried; /* the step from the parent set off something that put the player here */
} Visit;

typedef struct {
    const Field *f;
    Bytes map;
    const Aim *aim;
    Body target;
    MapPoint goal;
    bool blames;
    Bodies bodies;
    uint8_t tiles[MAP_TILES][MAP_TILES];
    bool near_body[CELL_COUNT];
    Visit visits[CELL_COUNT];
    Heap frontier;
} Pathfinder;

int trigger_on_tile(const Field *f, int x, int z)
{
    Trigger row;
    const Man *man = loaded_man(f);
    if (!map_trigger_at(resident_map(f), TRIGGER_RECORD, x, z, &row) || !row.gate ||
        row.record >= man->counts[PARTITION_CUTSCENES])
        return NOWHERE;
    int record = man_flat_index(man, PARTITION_CUTSCENES, row.record);
    SCOPED ReferenceList gates = {0};
    Code code = program_code(f->machine.program, f->host->world.scene, record);
    field_gates(&code, &gates);
    array_each (gate, &gates)
        if (flag_peek(f, gate->id) != gate->value) return NOWHERE;
    return record;
}

/* The setback that rules out a record, or a tile. */
static const Setback *setback_at(const Pathfinder *finder, int record, MapPoint at)
{
    array_each (setback, &finder->f->host->pilot.setbacks)
        if (setback->times >= TRIES &&
            (setback->anywhere ? setback->record == record
                               : setback->x == at.x >> 7 && setback->z == at.z >> 7))
            return setback;
    return NULL;
}

static void survey(Pathfinder *finder)
{
    enum { SHADOW = 3 }; /* cells on each side of a body from which a step can meet it */
    Trigger row;
    for (TriggerKind kind = TRIGGER_TELEPORT; kind <= TRIGGER_RECORD; kind++)
        for (size_t i = 0; map_trigger(finder->map, kind, i, &row); i++)
            if (row.x < MAP_TILES && row.z < MAP_TILES)
                finder->tiles[row.z][row.x] |= kind == TRIGGER_TELEPORT ? TILE_TELEPORTS : TILE_STARTS;
    array_each (setback, &finder->f->host->pilot.setbacks)
        finder->tiles[setback->z & OFF_STAGE][setback->x & OFF_STAGE] |= TILE_TRIED;

    bodies_of_scene(finder->f, &finder->bodies);
    array_each (body, &finder->bodies)
        for (int32_t z = -SHADOW; z <= SHADOW; z++)
            for (int32_t x = -SHADOW; x <= SHADOW; x++)
                finder->near_body[cell_at(point_moved(body->at, (MapPoint){x, z}, CELL_SIZE))] = true;
}

static MapPoint way_numbered(int way)
{
    return way_of_compass(2 * way);
}

static Cell cell_beyond(Cell cell, int way)
{
    return cell_at(point_moved(cell_centre(cell), way_numbered(way), CELL_SIZE));
}

/* To stop a little short of a cell's middle is to have got there. */
static bool blocks_step(const Body *body, Cell from, int way)
{
    enum { SHORT_OF_MIDDLE = 10 };
    MapPoint at = cell_centre(from), step = way_numbered(way);
    return body_blocks(body, at, step) ||
           body_blocks(body, point_moved(at, step, CELL_SIZE - SHORT_OF_MIDDLE), step);
}

static void offer(Pathfinder *finder, Cell cell, Visit step, int32_t cost)
{
    const Visit *parent = &finder->visits[step.parent];
    if (cost >= IMPASSABLE - parent->cost) return;
    step.cost = parent->cost + cost + COST_STEP + (step.way != parent->way) * COST_TURN;
    if (finder->visits[cell].cost && finder->visits[cell].cost <= step.cost) return;
    finder->visits[cell] = step;
    MapPoint at = cell_centre(cell);
    int32_t left = (abs(at.x - finder->goal.x) + abs(at.z - finder->goal.z)) / CELL_SIZE;
    heap_push(&finder->frontier, step.cost + (int64_t)left * (COST_STEP + COST_TURN), cell);
}

static void offer_landing(Pathfinder *finder, Tract to, Visit step, int32_t cost)
{
    step.carried = true;
    if (!tract_is_anywhere(to))
        offer(finder, cell_at((MapPoint){(to.low.x + to.high.x) / 2, (to.low.z + to.high.z) / 2}), step,
              cost);
}

static int32_t cost_if_blaming(const Pathfinder *finder, int32_t cost)
{
    return finder->blames ? cost : IMPASSABLE;
}

/* Offers the places to which a script may carry the player, and returns the cost of getting past it. */
static int32_t set_off(Pathfinder *finder, int record, Visit step, int32_t cost)
{
    const Field *f = finder->f;
    MapPoint at = cell_centre(cell_beyond(step.parent, step.way));
    if (setback_at(finder, record, at)) {
        if (!finder->blames) return IMPASSABLE;
        cost += COST_OBSTACLE;
    }
    Carriage carriage = carriage_of(f->machine.program, f->host->world.scene, record, tract_around(at, 0));
    if (carriage.may_leave) cost += COST_EXIT;
    array_each (carry, &carriage.carries)
        offer_landing(finder, carry->to, step, cost);
    if (carriage.carries.count) cost += COST_CARRIER;
    array_free(&carriage.carries);
    return cost;
}

static bool moves_about(const Field *f, Node node)
{
    return peek32(f, node + NODE_IDLE_MOTION) || peek32(f, node + NODE_FLAGS) & CFLAG_BUSY;
}

static const Body *body_in_way(const Pathfinder *finder, Visit step)
{
    const Body *found = NULL;
    if (!finder->near_body[step.parent]) return NULL;
    array_each (body, &finder->bodies)
        if (blocks_step(body, step.parent, step.way) && (!found || found->on_touch)) found = body;
    return found;
}

static int32_t cost_of_body(Pathfinder *finder, Visit step)
{
    const Body *body = body_in_way(finder, step);
    if (!body) return 0;
    int record = node_record(finder->f, body->node);
    if (body->on_touch && record != NOWHERE) return set_off(finder, record, step, COST_DOOR);
    return moves_about(finder->f, body->node) ? COST_WANDERER : cost_if_blaming(finder, COST_OBSTACLE);
}

static bool same_tile(MapPoint a, MapPoint b)
{
    return a.x >> 7 == b.x >> 7 && a.z >> 7 == b.z >> 7;
}

static bool is_goal_tile(const Pathfinder *finder, MapPoint at)
{
    return finder->aim->kind == AIM_TILE && same_tile(at, finder->goal);
}

/* The tile's bits, if the step enters it and is not there to end the walk. */
static unsigned tile_entered(const Pathfinder *finder, Visit step)
{
    MapPoint to = cell_centre(cell_beyond(step.parent, step.way));
    return same_tile(cell_centre(step.parent), to) || is_goal_tile(finder, to)
               ? 0
               : finder->tiles[to.z >> 7][to.x >> 7];
}

static int32_t cost_of_tile(Pathfinder *finder, Visit step, int32_t so_far)
{
    MapPoint at = cell_centre(cell_beyond(step.parent, step.way));
    unsigned bits = tile_entered(finder, step);
    Trigger row;
    if (bits & TILE_TRIED && setback_at(finder, NOWHERE, at)) return cost_if_blaming(finder, COST_OBSTACLE);
    if (bits & TILE_TELEPORTS && map_trigger_at(finder->map, TRIGGER_TELEPORT, at.x >> 7, at.z >> 7, &row)) {
        offer_landing(finder, tract_around(teleport_landing(row), 0), step, so_far + COST_TELEPORT);
        return cost_if_blaming(finder, COST_OBSTACLE);
    }
    int record = bits & TILE_STARTS ? trigger_on_tile(finder->f, at.x >> 7, at.z >> 7) : NOWHERE;
    return record == NOWHERE ? 0 : set_off(finder, record, step, so_far + COST_CUTSCENE) - so_far;
}

static void spread(Pathfinder *finder, Cell from)
{
    for (int way = 0; way < WAYS; way++) {
        Visit step = {.parent = from, .way = (uint8_t)way};
        Cell to = cell_beyond(from, way);
        if (point_distance(cell_centre(from), cell_centre(to)) > CELL_SIZE) continue; /* off the map */
        int64_t cost = cost_of_body(finder, step);
        if (map_wall_at(finder->map, cell_centre(to))) cost += cost_if_blaming(finder, COST_WALL);
        if (cost < IMPASSABLE) cost += cost_of_tile(finder, step, (int32_t)cost);
        offer(finder, to, step, (int32_t)MIN(cost, IMPASSABLE));
    }
}

static bool can_engage_from(const Pathfinder *finder, Cell cell)
{
    const Body *target = &finder->target;
    for (int way = 0; way < WAYS && finder->near_body[cell]; way++)
        if (target->on_touch ? blocks_step(target, cell, way)
                             : body_hears(target, cell_centre(cell), way_numbered(way)) ||
                                   (blocks_step(target, cell, way) &&
                                    !map_wall_at(finder->map, cell_centre(cell_beyond(cell, way)))))
            return true;
    return false;
}

/* Returns the cell at which the best way ends, or NOWHERE. An item past the cells stands for ending on one.
 */
static int search(Pathfinder *finder)
{
    Cell start = cell_at(node_point(finder->f, player(finder->f)));
    finder->visits[start] = (Visit){1, start};
    SCOPED bool *done = allocate(CELL_COUNT, sizeof *done);
    for (heap_push(&finder->frontier, 0, start); finder->frontier.count;) {
        HeapEntry next = heap_pop(&finder->frontier);
        if (next.item >= CELL_COUNT) return next.item - CELL_COUNT;
        Cell cell = (Cell)next.item;
        if (done[cell]) continue;
        done[cell] = true;
        if (finder->aim->kind == AIM_TILE ? cell == cell_at(finder->goal) : can_engage_from(finder, cell))
            return cell;
        if (is_goal_tile(finder, cell_centre(cell)))
            heap_push(&finder->frontier, next.cost + COST_OFF_CENTRE, CELL_COUNT + cell);
        spread(finder, cell);
    }
    return NOWHERE;
}

/* The cells of a way, from its end back to the one after its start. */
static IntList cells_back_from(const Pathfinder *finder, Cell end)
{
    IntList cells = {0};
    for (Cell cell = end; finder->visits[cell].cost > 1 && cells.count < CELL_COUNT;
         cell = finder->visits[cell].parent)
        array_push(&cells, cell);
    return cells;
}

static void list_corners(const Pathfinder *finder, Cell end, Corners *path)
{
    SCOPED IntList cells = cells_back_from(finder, end);
    *path = (Corners){{cell_at(node_point(finder->f, player(finder->f)))}, 1};
    for (int way = NOWHERE; cells.count;) {
        const Visit *step = &finder->visits[cells.items[--cells.count]];
        if (step->way != way && path->count == CORNER_LIMIT) return;
        path->count += step->way != way;
        path->items[path->count - 1] = cell_beyond(step->parent, way = step->way);
        if (step->carried) return;
    }
}

/* Of kind OBSTACLE_NONE if nothing hinders the step. */
static Setback blame_step(const Pathfinder *finder, Visit step)
{
    const Field *f = finder->f;
    MapPoint at = cell_centre(cell_beyond(step.parent, step.way));
    const Body *body = body_in_way(finder, step);
    unsigned bits = tile_entered(finder, step);
    int record = body                 ? node_record(f, body->node)
                 : bits & TILE_STARTS ? trigger_on_tile(f, at.x >> 7, at.z >> 7)
                                      : NOWHERE;
    const Setback *tried = body || bits ? setback_at(finder, record, at) : NULL;
    if (tried) return *tried;
    if (step.carried) return (Setback){OBSTACLE_NONE};
    if (body && !body->on_touch && !moves_about(f, body->node))
        return (Setback){OBSTACLE_CONTEXT, record, body->at.x >> 7, body->at.z >> 7};
    ObstacleKind kind = map_wall_at(finder->map, at) ? OBSTACLE_WALL
                        : bits & TILE_TELEPORTS      ? OBSTACLE_TELEPORT
                                                     : OBSTACLE_NONE;
    return (Setback){kind, NOWHERE, at.x >> 7, at.z >> 7};
}

static Setback find_blame(Pathfinder *finder)
{
    memset(finder->visits, 0, sizeof finder->visits);
    finder->blames = true;
    int end = search(finder);
    SCOPED IntList cells = end == NOWHERE ? (IntList){0} : cells_back_from(finder, (Cell)end);
    while (cells.count) {
        Setback blame = blame_step(finder, finder->visits[cells.items[--cells.count]]);
        if (blame.kind) return blame;
    }
    return (Setback){OBSTACLE_OTHER, NOWHERE};
}

bool path_find(const Field *f, Corners *path, Setback *blocker)
{
    const Aim *aim = &f->host->world.pilot.aim;
    SCOPED Pathfinder *finder = allocate(1, sizeof *finder);
    finder->f = f;
    finder->map = resident_map(f);
    finder->aim = aim;
    finder->goal = cell_centre((Cell)((2 * aim->z + 1) * GROUND_CELLS + 2 * aim->x + 1));
    if (aim->kind != AIM_TILE && body_of(f, node_resolve(f, aim->id), &finder->target))
        finder->goal = finder->target.at;
    survey(finder);

    int end = search(finder);
    if (end == NOWHERE)
        *blocker = find_blame(finder);
    else
        list_corners(finder, (Cell)end, path);
    array_free(&finder->frontier);
    return end != NOWHERE;
}
