/* Walks the player by the pad alone. In each tick it tries the eight directions by the game's rules, and
 * holds the one that does best. When a script has had the player, it finds a new path from where they were
 * left. */
#include "games/legaia/play/carrying.h"
#include "games/legaia/play/path.h"
#include "games/legaia/play/play.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/runner.h"

enum { COMPASS_POINTS = 8, TICKS_AT_EASE = 3, PLAN_LIMIT = 256 };

/* Ticks without headway before it looks for another path, and before it takes the way to be shut. */
enum { SHORT_STALL = 8, LONG_STALL = 30 * SHORT_STALL };

void pilot_cancel(Field *f)
{
    memset(&f->host->world.pilot, 0, sizeof f->host->world.pilot);
    memset(&f->host->pilot, 0, sizeof f->host->pilot);
}

void pilot_start(Field *f, Aim aim)
{
    PilotState *pilot = &f->host->world.pilot;
    pilot_cancel(f);
    pilot->active = true;
    pilot->scene = f->host->world.scene;
    pilot->aim = aim;
}

/* An object has no place to walk to without its map. */
static bool needs_no_walk(const Field *f, const Body *target)
{
    return target->is_object && !peek16(f, target->node + NODE_X) && !peek16(f, target->node + NODE_Z);
}

static void give_up(Field *f, Setback blocker)
{
    f->host->world.pilot.outcome = WALK_BLOCKED;
    f->host->pilot.blocker = blocker;
}

static void note_setback(Field *f, Setback setback)
{
    PilotMemory *memory = &f->host->pilot;
    array_each (known, &memory->setbacks) {
        if (known->record != setback.record ||
            (!known->anywhere && (known->x != setback.x || known->z != setback.z)))
            continue;
        known->times += setback.times;
        return;
    }
    if (memory->setbacks.count == SETBACK_LIMIT)
        give_up(f, setback);
    else
        memory->setbacks.items[memory->setbacks.count++] = setback;
}

static MapPoint here(const Field *f)
{
    return node_point(f, player(f));
}

static bool is_on_goal(const Field *f)
{
    const Aim *aim = &f->host->world.pilot.aim;
    return aim->kind == AIM_TILE && here(f).x >> 7 == aim->x && here(f).z >> 7 == aim->z;
}

/* What has had the player. A cutscene that is already over stays in its list for a little while. */
static Setback find_holder(const Field *f)
{
    MapPoint at = f->host->world.pilot.expected;
    list_each (node, f, RAM_SYSTEM_LIST)
        if (peek32(f, node + NODE_TICK) == TICK_ACTOR)
            return (Setback){OBSTACLE_SCRIPT, node_record(f, node), at.x >> 7, at.z >> 7, false, 1};
    bool is_own_doing = is_teleporting(f) || node_with_tick(f, TICK_LEDGE);
    return (Setback){
        is_own_doing ? OBSTACLE_OTHER : OBSTACLE_SCRIPT, NOWHERE, at.x >> 7, at.z >> 7, false, 1};
}

/* Notes what a step is about to set off, since a script may be over before the next tick. */
static void expect(Field *f, const Stride *stride)
{
    PilotState *pilot = &f->host->world.pilot;
    int x = stride->at.x >> 7, z = stride->at.z >> 7;
    bool enters = x != here(f).x >> 7 || z != here(f).z >> 7;
    int record = enters ? trigger_on_tile(f, x, z) : NOWHERE;
    Body body;
    pilot->expected = stride->at;
    if (pilot->aim.kind == AIM_TILE && x == pilot->aim.x && z == pilot->aim.z &&
        (record != NOWHERE || (enters && map_row_at(resident_map(f), TRIGGER_TELEPORT, x, z))))
        pilot->outcome = WALK_ARRIVED;
    else if (stride->engaged && body_of(f, stride->engaged, &body))
        pilot->cause =
            (Setback){OBSTACLE_CONTEXT, node_record(f, body.node), body.at.x >> 7, body.at.z >> 7, true, 1};
    else if (record != NOWHERE)
        pilot->cause = (Setback){OBSTACLE_SCRIPT, record, x, z, true, 1};
}

/* A script that has left the player where they were is no setback, unless it is a door's. */
static void take_stock(Field *f)
{
    PilotState *pilot = &f->host->world.pilot;
    bool displaced = point_distance(here(f), pilot->expected) > CELL_SIZE / 2;
    if (displaced && !pilot->cause.kind && pilot->plans) pilot->cause = find_holder(f);
    if (pilot->cause.kind) pilot->corner = 0;
    if (pilot->cause.kind == OBSTACLE_CONTEXT || (pilot->cause.kind == OBSTACLE_SCRIPT && displaced))
        note_setback(f, pilot->cause);
    pilot->cause = (Setback){OBSTACLE_NONE};
    pilot->expected = here(f);
}

/* The pad that engages the target in this tick; false if none does. */
static bool find_engaging(const Field *f, const Bodies *bodies, const Body *target, Pad *pad)
{
    uint32_t confirm = peek32(f, RAM_CONFIRM_BUTTONS), button = confirm & PAD_CROSS ? PAD_CROSS : confirm;
    if (target->on_touch) button = 0;
    for (int direction = 0; direction <= COMPASS_POINTS; direction++) {
        *pad =
            (Pad){button | (direction < COMPASS_POINTS ? pad_of_way(way_of_compass(direction)) : 0), button};
        Stride stride = footing_stride(f, bodies, *pad);
        bool enters = stride.at.x >> 7 != here(f).x >> 7 || stride.at.z >> 7 != here(f).z >> 7;
        if (stride.engaged == target->node &&
            !(enters && map_row_at(resident_map(f), TRIGGER_TELEPORT, stride.at.x >> 7, stride.at.z >> 7)))
            return true;
    }
    return false;
}

static int32_t distance_along(MapPoint way, MapPoint from, MapPoint to)
{
    return (to.x - from.x) * way.x + (to.z - from.z) * way.z;
}

/* How far a point is from the end of a stretch. To stray from its line counts for more. */
static int32_t shortfall(MapPoint at, MapPoint to, MapPoint way)
{
    enum { STRAYING = 3 };
    return abs(to.x - at.x) * (way.z ? STRAYING : 1) + abs(to.z - at.z) * (way.x ? STRAYING : 1);
}

/* The direction that gets nearest to a point, without going back or engaging anyone; 0 if none gets nearer.
 */
static uint32_t head_for(const Field *f, const Bodies *bodies, MapPoint to, MapPoint way, Stride *best)
{
    int32_t least = shortfall(here(f), to, way);
    uint32_t held = pad_of_way(way);
    *best = footing_stride(f, bodies, (Pad){held});
    bool is_on_line = abs(way.x ? to.z - best->at.z : to.x - best->at.x) <= CELL_SIZE / 8;
    if (is_on_line && !best->bumped && shortfall(best->at, to, way) < least) return held;

    held = 0;
    for (int direction = 0; direction < COMPASS_POINTS; direction++) {
        Stride stride = footing_stride(f, bodies, (Pad){pad_of_way(way_of_compass(direction))});
        if (stride.engaged || distance_along(way, here(f), stride.at) < 0 ||
            shortfall(stride.at, to, way) >= least)
            continue;
        least = shortfall(stride.at, to, way);
        held = pad_of_way(way_of_compass(direction));
        *best = stride;
    }
    return held;
}

/* Someone who moves about gets time to go. Any other place that cannot be passed is left out of the path. */
static void stall(Field *f, const Stride *push, MapPoint way)
{
    PilotState *pilot = &f->host->world.pilot;
    if (++pilot->stalls % SHORT_STALL) return;
    pilot->corner = 0;
    Body body;
    bool by_body = push->bumped && body_of(f, push->bumped, &body);
    if (by_body && peek32(f, body.node + NODE_IDLE_MOTION) && pilot->stalls < LONG_STALL) return;
    MapPoint at = point_moved(here(f), way, CELL_SIZE);
    note_setback(f, (Setback){by_body ? OBSTACLE_CONTEXT : OBSTACLE_WALL,
                              by_body ? node_record(f, body.node) : NOWHERE, at.x >> 7, at.z >> 7, false, 1});
}

static void turn_to(PilotState *pilot, int corner)
{
    pilot->corner = corner;
    pilot->nearest = INT32_MAX;
}

/* False at the end of the path. Where no direction gets nearer, it pushes on: a door may open, and a slide
 * along a wall leads round it. */
static bool follow_path(Field *f, const Bodies *bodies, Pad *pad)
{
    PilotState *pilot = &f->host->world.pilot;
    const Corners *path = &f->host->pilot.path;
    for (; pilot->corner < path->count; turn_to(pilot, pilot->corner + 1)) {
        MapPoint from = cell_centre(path->items[pilot->corner - 1]),
                 to = cell_centre(path->items[pilot->corner]),
                 way = {ORDER(to.x, from.x), ORDER(to.z, from.z)};
        Stride stride;
        int32_t left = distance_along(way, here(f), to);
        pad->held = head_for(f, bodies, to, way, &stride);
        if (left < CELL_SIZE / 2 && (!pad->held || pilot->stalls >= SHORT_STALL / 2)) continue;
        if (!pad->held) pad->held = pad_of_way(way);
        expect(f, &stride);
        if (left >= pilot->nearest)
            stall(f, &stride, way);
        else if (pilot->nearest != INT32_MAX)
            pilot->stalls = 0;
        pilot->nearest = MIN(pilot->nearest, left);
        return true;
    }
    pad->held = 0;
    return false;
}

/* At the end of the path, there may be a little way left to someone, or over the edge of a tile. */
static bool close_in(Field *f, const Bodies *bodies, MapPoint to, Pad *pad)
{
    Stride stride;
    if (is_on_goal(f) || point_distance(here(f), to) > 2 * TILE_SIZE) return false;
    pad->held = head_for(f, bodies, to, (MapPoint){0}, &stride);
    if (pad->held) expect(f, &stride);
    return pad->held;
}

/* True once it has come up to the target, or cannot. */
static bool meet(Field *f, const Bodies *bodies, Body *target, Pad *pad)
{
    PilotState *pilot = &f->host->world.pilot;
    Node node = node_resolve(f, pilot->aim.id);
    Pad engaging = {0};
    if (!node || !body_of(f, node, target) || point_is_off_stage(target->at)) {
        give_up(f, (Setback){OBSTACLE_OTHER, node ? node_record(f, node) : NOWHERE});
    } else if (needs_no_walk(f, target)) {
        pilot->outcome = WALK_ARRIVED;
        if (pilot->aim.kind == AIM_ENGAGE) runner_engage(f, node);
    } else if (point_distance(here(f), target->at) < 2 * TILE_SIZE &&
               find_engaging(f, bodies, target, &engaging)) {
        pilot->outcome = WALK_ARRIVED;
        if (pilot->aim.kind == AIM_ENGAGE) *pad = engaging;
    }
    return pilot->outcome != WALK_UNDER_WAY;
}

static Pad steer(Field *f)
{
    PilotState *pilot = &f->host->world.pilot;
    PilotMemory *memory = &f->host->pilot;
    Pad pad = {0};
    Bodies bodies;
    Body target = {0};
    bodies_near(f, &bodies);
    take_stock(f);
    if (pilot->outcome || (pilot->aim.kind != AIM_TILE && meet(f, &bodies, &target, &pad))) return pad;

    Setback blocker = {OBSTACLE_OTHER, NOWHERE};
    if (!pilot->corner && (++pilot->plans > PLAN_LIMIT || !path_find(f, &memory->path, &blocker))) {
        give_up(f, blocker);
        return pad;
    }
    if (!pilot->corner) turn_to(pilot, 1);
    MapPoint end = target.node ? target.at : cell_centre(*array_last(&memory->path));
    if (follow_path(f, &bodies, &pad) || close_in(f, &bodies, end, &pad)) return pad;
    pilot->corner = 0;
    if (is_on_goal(f)) pilot->outcome = WALK_ARRIVED;
    return pad;
}

static bool pad_is_heeded(const Field *f)
{
    return !(peek32(f, player(f) + NODE_FLAGS) & CFLAG_LOCKED) && !pad_is_held(f) &&
           !peek16(f, scene_block(f) + SCENE_ENGAGEMENTS) && !peek8(f, scene_block(f) + SCENE_QUIET_FRAMES) &&
           !(peek32(f, RAM_GLOBAL_FLAGS) & (GFLAG_FREEZE_ACTORS | GFLAG_SCENE_CHANGE)) &&
           !flag_peek(f, FLAG_SCRIPTED_BATTLE);
}

static void describe_blocker(const Field *f, const Setback *blocker, Text *text)
{
    const Program *program = f->machine.program;
    const PilotState *pilot = &f->host->world.pilot;
    const Record *record = program_record(program, (Location){pilot->scene, blocker->record, 0});
    if (record && blocker->kind != OBSTACLE_SCRIPT)
        symbols_add_both(&program->symbols, text, KIND_CONTEXT, record->context, pilot->scene);
    else if (record)
        text_add(text, record->label);
    switch (blocker->kind) {
    case OBSTACLE_WALL: text_add(text, "a wall is in the way"); break;
    case OBSTACLE_TELEPORT: text_add(text, "a teleport is in the way"); break;
    case OBSTACLE_CONTEXT:
        text_add(text, blocker->anywhere ? " does not let the player through" : " is in the way");
        break;
    case OBSTACLE_SCRIPT: text_printf(text, "%s turns the player back", record ? "" : "a script"); break;
    case OBSTACLE_EXIT:
        text_printf(text, "%s takes the player to another scene", record ? "" : "a script");
        break;
    default:
        text_add(text, record ? " ignores contact, or is off the stage" : "no way there was found");
        return;
    }
    text_printf(text, " at %d, %d", blocker->x, blocker->z);
}

WalkOutcome pilot_outcome(const Machine *machine, Obstacle *obstacle)
{
    const Field *f = as_const_field(machine);
    const PilotState *pilot = &f->host->world.pilot;
    const Setback *blocker = &f->host->pilot.blocker;
    *obstacle = (Obstacle){blocker->kind, blocker->x, blocker->z, {pilot->scene, blocker->record, 0}};
    SCOPED Text words = {0};
    if (pilot->outcome == WALK_BLOCKED) describe_blocker(f, blocker, &words);
    FORMAT(obstacle->words, "%s", text_string(&words));
    return pilot->outcome;
}

static void finish(Field *f)
{
    Obstacle obstacle;
    f->host->world.pilot.active = false;
    if (!f->machine.open_ended) return;
    if (pilot_outcome(&f->machine, &obstacle) == WALK_BLOCKED)
        machine_stop(&f->machine, STOP_IDLE, "the walk is given up: %s", obstacle.words);
    else
        machine_stop(&f->machine, STOP_IDLE, "the player is free, on tile %d, %d of %s", here(f).x >> 7,
                     here(f).z >> 7, program_scene(f->machine.program, f->host->world.scene)->name);
}

static void watch_for_exit(Field *f)
{
    const PilotState *pilot = &f->host->world.pilot;
    if (pilot->outcome || pilot->scene == f->host->world.scene) return;
    give_up(f, (Setback){OBSTACLE_EXIT, pilot->cause.kind ? pilot->cause.record : NOWHERE,
                         pilot->expected.x >> 7, pilot->expected.z >> 7});
}

void pilot_tick(Field *f, uint32_t *held, uint32_t *pressed)
{
    PilotState *pilot = &f->host->world.pilot;
    if (!pilot->active) return;
    watch_for_exit(f);
    if (!pad_is_heeded(f)) {
        pilot->easy_ticks = 0;
        if (pilot->outcome || pilot->cause.kind || !pilot->plans) return;
        pilot->cause = find_holder(f);
        if (is_on_goal(f)) pilot->outcome = WALK_ARRIVED;
    } else if (!pilot->outcome) {
        Pad pad = steer(f);
        *held |= pad_turned(pad.held, -peek32(f, RAM_PAD_ROTATION) % COMPASS_POINTS);
        *pressed |= pad.pressed;
    } else if (++pilot->easy_ticks == TICKS_AT_EASE) {
        finish(f);
    }
}
