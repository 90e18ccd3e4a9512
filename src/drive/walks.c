#include "drive/walks.h"

#include "drive/sandbox.h"

enum { TILES_TRIED = 8, ANSWERS_BY_ITSELF = 1 };

static Act act_on_tile(const Machine *machine, VerbRole role, int x, int z)
{
    Act act = act_verb(game_verb(machine->game, role), x);
    act.args.values[act.args.count++] = z;
    return act;
}

static Sandbox *unattended_copy(const Machine *machine, const Progress *progress)
{
    Sandbox *sandbox = sandbox_new(machine, progress);
    sandbox_do(sandbox, act_verb(game_verb(machine->game, VERB_ASK), ANSWERS_BY_ITSELF));
    return sandbox;
}

/* To be stopped by another tile of the same record is to have got there. */
static Obstacle walk_to_start(Sandbox *sandbox, const Start *start)
{
    const Machine *machine = sandbox->machine;
    Act walk =
        start->kind == START_TILE
            ? act_on_tile(machine, VERB_WALK, start->x, start->z)
            : act_verb(game_verb(machine->game, VERB_WALK),
                       program_record_at(machine->program, machine_scene(machine), start->record)->context);
    Obstacle obstacle = {0};
    bool is_blocked = sandbox_walk(sandbox, walk, &obstacle) == WALK_BLOCKED;
    return is_blocked && obstacle.by.record != start->record ? obstacle : (Obstacle){OBSTACLE_NONE};
}

Obstacle obstacle_before(const Machine *machine, const Start *start, const Progress *progress)
{
    SCOPED_BY(sandbox_release) Sandbox *sandbox = unattended_copy(machine, progress);
    return walk_to_start(sandbox, start);
}

static int forbid_scripts(void *data, int rule)
{
    const Logic *logic = data;
    return logic_atom(logic, logic->rules.items[rule].from)->kind == ATOM_CODE ? FORBIDDEN : 0;
}

static void add_changes(Walk *walk, const LocationList *changes, bool opens)
{
    array_each (change, changes) {
        bool is_listed = false;
        array_each (known, &walk->walls)
            is_listed |= location_equal(known->at, *change);
        if (!is_listed) array_push(&walk->walls, (WallChange){*change, opens});
    }
}

static void list_walls(const Logic *logic, const Machine *machine, int record, Walk *walk)
{
    int start = logic->scenes.items[machine_scene(machine)].first_record + record;
    SCOPED_BY(reckoning_free) Reckoning reckoning = reckoning_new(logic);
    reckoning_begin(&reckoning, machine,
                    (Terms){TRUST_SURE, LENIENCY_AT_A_PRICE, forbid_scripts, .data = (void *)logic});
    reckoning_seed_present(&reckoning, false);
    reckoning_run(&reckoning);
    SCOPED IntList way = reckoning_has(&reckoning, start) ? reckoning_way(&reckoning, start) : (IntList){0};
    array_each (rule, &way) {
        int needed = logic->rules.items[*rule].needs;
        const Barrier *barrier = logic_barrier(logic, needed);
        if (!barrier || barrier->kind != OBSTACLE_WALL || reckoning_has(&reckoning, needed)) continue;
        add_changes(walk, &barrier->setters, false);
        add_changes(walk, &barrier->lifters, true);
    }
}

static void try_walk(const Logic *logic, Sandbox *sandbox, const SceneIndex *indexed, int record, Walk *walk)
{
    Checkpoint before = sandbox_checkpoint(sandbox, NULL);
    int tried = 0;
    walk->result = WALK_SHUT;
    array_each (start, &indexed->starts) {
        if (start->record != record || start->kind != START_TILE || !walk->result || tried == TILES_TRIED)
            continue;
        Obstacle obstacle = walk_to_start(sandbox, start);
        if (!tried++) walk->obstacle = obstacle;
        if (!obstacle.kind) walk->result = WALK_OPEN;
        sandbox_go_back(sandbox, &before);
    }
    snapshot_free(before.snapshot);
    if (walk->result == WALK_OPEN) return;
    list_walls(logic, sandbox->machine, record, walk);
    if (walk->obstacle.kind == OBSTACLE_WALL && !walk->walls.count) walk->result = WALK_IMPOSSIBLE;
}

static void list_entrances(const Logic *logic, int scene, WalkList *walks)
{
    array_each (place, &logic->destinations) {
        int exit = place->scene == scene ? logic_code_at(logic, place->by) : NOWHERE;
        bool is_new = exit != NOWHERE && logic_atom(logic, exit)->leaves;
        array_each (other, walks)
            is_new =
                is_new && (other->entrance.record == NOWHERE || other->x != place->x || other->z != place->z);
        if (is_new) array_push(walks, (Walk){place->by, place->x, place->z});
    }
}

/* Scripts paint walls as a scene loads, so each walk starts a tick after that. */
bool walks_find(const Logic *logic, const Machine *machine, const SceneIndex *indexed, int record,
                WalkList *walks, const Progress *progress, Error *error)
{
    SCOPED_BY(sandbox_release) Sandbox *sandbox = unattended_copy(machine, progress);
    bool is_loaded = machine_scene(machine) == indexed->scene;
    if (!is_loaded) sandbox_do(sandbox, act_verb(game_verb(machine->game, VERB_LOAD_SCENE), indexed->scene));
    sandbox_do(sandbox, act_run((Goal){GOAL_TICK}));
    if (machine_scene(sandbox->machine) != indexed->scene) return true;

    Area here = machine->game->play->whereabouts(sandbox->machine);
    array_push(walks, (Walk){{indexed->scene, NOWHERE, 0}, here.x0 / 2, here.z0 / 2});
    list_entrances(logic, indexed->scene, walks);
    if (!is_loaded && walks->count > 1) array_remove(walks, 0);

    Checkpoint loaded = sandbox_checkpoint(sandbox, NULL);
    array_each (walk, walks) {
        Act place = act_on_tile(machine, VERB_PLACE, walk->x, walk->z);
        place.args.force = true;
        if (walk->entrance.record != NOWHERE) sandbox_do(sandbox, place);
        try_walk(logic, sandbox, indexed, record, walk);
        sandbox_go_back(sandbox, &loaded);
    }
    snapshot_free(loaded.snapshot);
    return !sandbox->cancelled || fail_as(error, ERROR_INTERRUPTED, "interrupted");
}

void walks_free(WalkList *walks)
{
    array_each (walk, walks)
        array_free(&walk->walls);
    array_free(walks);
}
