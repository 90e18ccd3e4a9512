/* Where the game begins and ends, how the player travels, and what they have on the way. */
#include "games/legaia/isa/tables.h"
#include "games/legaia/play/path.h"
#include "games/legaia/play/play.h"
#include "games/legaia/play/zones.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"

static Area area_at(MapPoint point)
{
    return area_of_tract(tract_around(point, 0));
}

/* No write of the arrival point is known for a movie. */
static bool arrival(const Code *code, const Instruction *exit, Area *area)
{
    Reading reading = reading_of(code, exit);
    if (reading.form->effects.concern != CONCERN_SCENE) return false;
    *area = area_at(
        (MapPoint){tile_centre(reading_value(&reading, "x")), tile_centre(reading_value(&reading, "z"))});
    return true;
}

static WarpList warps(const Program *program)
{
    WarpList list = {0};
    WindDoor door;
    for (size_t i = 0; table_wind_door(field_program(program), i, &door); i++)
        array_push(&list, (Warp){reference_to(KIND_FLAG, door.flag, USE_SET), door.scene,
                                 area_at((MapPoint){tile_centre(door.x), tile_centre(door.z)})});
    return list;
}

/* The game's own scene of this name; or else the first, or the last, that is named like its kind. */
static int scene_like(Program *program, const char *name, bool wants_last)
{
    enum { PREFIX = 2 };
    int found = program_find_scene(program, name);
    if (found != NOWHERE || !program->has_archive) return found;
    SCOPED IntList scenes = program_all_scenes(program);
    array_each (scene, &scenes) {
        const char *other = program_scene(program, *scene)->name;
        if (strncasecmp(other, name, PREFIX) == 0 && (wants_last || found == NOWHERE))
            found = program_find_scene(program, other);
    }
    return found;
}

static int opening(Program *program, Area *area)
{
    *area = area_at((MapPoint){FIRST_X, FIRST_Z});
    return scene_like(program, "opdeene", false);
}

static int ending(Program *program)
{
    return scene_like(program, "edlast", true);
}

static int32_t price(const Program *program, int32_t item, Condition *money)
{
    int32_t gold = table_price(field_program(program), item);
    *money = (Condition){CONDITION_RANGE,
                         {variable_named(field_variables, "gold"), .count = 1},
                         gold,
                         INT32_MAX,
                         reference_to(KIND_VARIABLE, (int32_t)RAM_GOLD, USE_TEST)};
    FORMAT(money->words, "gold is at least %d", gold);
    return gold == NOWHERE ? 0 : gold ? gold : NOWHERE;
}

static bool is_loading(const Field *f)
{
    return f->host->phase <= PHASE_LOAD;
}

static Area whereabouts(const Machine *machine)
{
    const Field *f = as_const_field(machine);
    return area_at(is_loading(f)
                       ? (MapPoint){(int32_t)peek32(f, RAM_ARRIVAL_X), (int32_t)peek32(f, RAM_ARRIVAL_Z)}
                       : node_point(f, player(f)));
}

static bool is_in_way(const Machine *machine, const Barrier *barrier)
{
    const Field *f = as_const_field(machine);
    if (f->host->phase < PHASE_BETWEEN_TICKS) return true; /* what the load does is read from the scripts */
    if (barrier->kind == OBSTACLE_WALL) return map_cell_is_wall(resident_map(f), barrier->x, barrier->z);
    MapPoint centre = cell_centre((Cell)(barrier->z * GROUND_CELLS + barrier->x));
    Body body;
    list_each (node, f, RAM_ACTOR_LIST)
        if (script_id(f, node) == barrier->record && body_of(f, node, &body) &&
            point_distance(body.at, centre) <= PERSON_REACH)
            return true;
    return false;
}

static uint64_t possessions(const Machine *machine)
{
    static const uint32_t ranges[][2] = {{RAM_GOLD, RAM_GOLD + 4},
                                         {RAM_COINS, RAM_COINS + 4},
                                         {RAM_STORY_FLAGS, RAM_BAG + 2 * BAG_SLOTS},
                                         {RAM_VARS, RAM_IDLE_CLIPS}};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT(ranges); i++)
        hash = bytes_hash(
            bytes_slice(ram_bytes(as_const_field(machine), ranges[i][0]), 0, ranges[i][1] - ranges[i][0]),
            hash);
    return hash;
}

static const Verb *verb_named(const Machine *machine, const char *name)
{
    const Verb *verb = machine->game->verbs;
    while (!same(verb->name, name))
        verb++;
    return verb;
}

/* The first keyword of each setting is the one that a winner has. */
static void get_ready(const Machine *machine, ActList *acts)
{
    const Host *host = as_const_field(machine)->host;
    const Policy *policy = &host->world.policy;
    if (policy->auto_choices) array_push(acts, act_verb(verb_named(machine, "set choices"), 0));
    if (policy->lose_battles) array_push(acts, act_verb(verb_named(machine, "set battle"), 0));
    if (policy->lose_minigames) array_push(acts, act_verb(verb_named(machine, "set minigame"), 0));
    if (policy->wrong_code) array_push(acts, act_verb(verb_named(machine, "set lock"), 0));
    if (host->world.held_buttons || host->world.pilot.active)
        array_push(acts, act_plain_verb(verb_named(machine, "release")));
}

const Play field_play = {
    .terrain = field_terrain,
    .arrival = arrival,
    .warps = warps,
    .opening = opening,
    .ending = ending,
    .price = price,
    .holding = field_holding,
    .walk_outcome = pilot_outcome,
    .whereabouts = whereabouts,
    .is_in_way = is_in_way,
    .possessions = possessions,
    .get_ready = get_ready,
};
