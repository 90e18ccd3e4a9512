/* What the user can do as the player, and what they can tell the stub to answer. */
#include "games/legaia/engine/engine.h"
#include "games/legaia/ops/ops.h"
#include "games/legaia/play/play.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/runner.h"

#include <math.h>

#define BUTTONS "up|down|left|right|cross|circle|square|triangle"
static const uint32_t buttons[] = {PAD_UP,    PAD_DOWN,   PAD_LEFT,   PAD_RIGHT,
                                   PAD_CROSS, PAD_CIRCLE, PAD_SQUARE, PAD_TRIANGLE};

enum { TALKING_DISTANCE = 96, EARSHOT = 160 };

static bool has_world(const Field *f, Error *error)
{
    if (f->machine.bare) return fail(error, "a bare machine has no player and no scene around it");
    return f->host->phase > PHASE_LOAD || fail(error, "no scene is loaded; pick one with `scene NAME`");
}

static bool player_may_act(const Field *f, bool force, Error *error)
{
    if (!has_world(f, error)) return false;
    return force || !player_is_locked(f) ||
           fail(error, "a script has the player locked; `info contexts` says which, and --force overrides");
}

/* Many scripts test where the player is, so a talk starts from beside the actor. */
static void approach(Field *f, Node actor)
{
    int32_t x = peek_s16(f, actor + NODE_X), z = peek_s16(f, actor + NODE_Z);
    bool near = abs(x - peek_s16(f, player(f) + NODE_X)) <= EARSHOT &&
                abs(z - peek_s16(f, player(f) + NODE_Z)) <= EARSHOT;
    if (near || x <= 0 || x / TILE_SIZE >= OFF_STAGE) return;
    double angle = peek16(f, actor + NODE_HEADING) * 2 * M_PI / FULL_TURN;
    write16(f, player(f) + NODE_X, x - lround(sin(angle) * TALKING_DISTANCE));
    write16(f, player(f) + NODE_Z, z - lround(cos(angle) * TALKING_DISTANCE));
    write16(f, player(f) + NODE_HEADING, node_bearing(f, player(f), actor));

    player_note_tile(f);
    regions_refresh_at_player(f, 0);
    view_follow_player(f);
}

/* 0 if the player cannot go up to it. */
static Node find_actor(Field *f, const VerbArgs *args, Error *error)
{
    int32_t id = (int32_t)CLAMP(args->values[0], -1, UINT16_MAX);
    Node actor = id == ID_PLAYER || id == ID_SYSTEM ? 0 : node_resolve(f, id);
    if (!actor && f->host->phase < PHASE_LOAD_SYSTEM)
        return fail_with(0, error, "the scene is still loading; `tick` finishes that");
    if (!actor || node_is_dead(f, actor))
        return fail_with(0, error, "no actor or object has the id 0x%02x; `info contexts` lists them", id);
    return actor;
}

static bool talk(Machine *machine, const VerbArgs *args, Error *error)
{
    Field *f = as_field(machine);
    Node actor = player_may_act(f, args->force, error) ? find_actor(f, args, error) : 0;
    if (!actor) return false;
    if (!args->force && peek32(f, actor + NODE_FLAGS) & CFLAG_NO_CONTACT)
        return fail(error, "context 0x%02x ignores contact (cflag 0 is set); --force overrides",
                    node_id(f, actor));
    pilot_cancel(f);
    approach(f, actor);
    if (peek32(f, actor + NODE_FLAGS) & CFLAG_UNSEEN) put_cflags(f, actor, CFLAG_UNSEEN, false);
    runner_engage(f, actor);
    return true;
}

static bool is_tile(const VerbArgs *args, Error *error)
{
    return ((uint64_t)args->values[0] <= OFF_STAGE && (uint64_t)args->values[1] <= OFF_STAGE) ||
           fail(error, "tiles run from 0 to %d", OFF_STAGE);
}

/* A walk waits until the player is free, and so for the scene to load. */
static bool set_out(Field *f, const VerbArgs *args, AimKind kind, Error *error)
{
    bool is_loading = f->host->phase < PHASE_LOAD_SYSTEM;
    if (!has_world(f, error) ||
        !(kind == AIM_TILE ? is_tile(args, error) : is_loading || find_actor(f, args, error)))
        return false;
    int first = (int)CLAMP(args->values[0], -1, UINT16_MAX);
    pilot_start(f, kind == AIM_TILE ? (Aim){kind, first, (int)args->values[1]} : (Aim){kind, .id = first});
    return true;
}

static bool walk(Machine *machine, const VerbArgs *args, Error *error)
{
    return set_out(as_field(machine), args, args->count > 1 ? AIM_TILE : AIM_BESIDE, error);
}

static bool visit(Machine *machine, const VerbArgs *args, Error *error)
{
    return set_out(as_field(machine), args, AIM_ENGAGE, error);
}

static bool spawn(Machine *machine, const VerbArgs *args, Error *error)
{
    Field *f = as_field(machine);
    if (!player_may_act(f, args->force, error)) return false;
    const Record *record = program_record(machine->program, args->at);
    if (!record) return fail(error, "that record is gone");
    if (args->at.scene != f->host->world.scene)
        return fail(error, "%s is in another scene; `scene NAME` loads it", record->label);
    if (!starts_with(record->label, "P2"))
        return fail(error, "%s is no cutscene; `talk ID` starts an actor or object", record->label);
    if (record->problem) return fail(error, "%s is damaged: %s", record->label, record->problem);
    if (!peek32(f, RAM_SYSTEM_LIST))
        return fail(error, "the scene's scripts are not running; `scene NAME` starts them");
    if (peek32(f, RAM_FREE_TOP) >= POOL_NODES || !peek32(f, RAM_FREE_STACK + 4 * peek32(f, RAM_FREE_TOP)))
        return fail(error, "all %d nodes are in use", POOL_NODES);
    return node_spawn_cutscene(f, args->at.record, args->force, error) ||
           fail(error, "%s cannot start: %s; --force overrides", record->label, error->message);
}

static bool move(Machine *machine, const VerbArgs *args, Error *error)
{
    Field *f = as_field(machine);
    if (!player_may_act(f, args->force, error) || !is_tile(args, error)) return false;
    pilot_cancel(f);
    write16(f, player(f) + NODE_X, tile_centre((int32_t)args->values[0]));
    write16(f, player(f) + NODE_Z, tile_centre((int32_t)args->values[1]));
    regions_refresh_at_player(f, 0);
    view_follow_player(f);
    return true;
}

static bool press(Machine *machine, const VerbArgs *args, Error *error)
{
    if (!has_world(as_field(machine), error)) return false;
    as_field(machine)->host->world.tapped_buttons |= buttons[args->values[0]];
    return true;
}

static bool hold(Machine *machine, const VerbArgs *args, Error *error)
{
    if (!has_world(as_field(machine), error)) return false;
    as_field(machine)->host->world.held_buttons |= buttons[args->values[0]];
    return true;
}

static bool release(Machine *machine, const VerbArgs *args, Error *error)
{
    if (!args->count) pilot_cancel(as_field(machine));
    as_field(machine)->host->world.held_buttons &= args->count ? ~buttons[args->values[0]] : 0;
    return true;
}

static bool choose(Machine *machine, const VerbArgs *args, Error *error)
{
    Field *f = as_field(machine);
    int options = machine->bare ? 0 : box_options(f);
    if (options == 0) return fail(error, "no choice is on offer");
    if (args->values[0] < 1 || args->values[0] > options) return fail(error, "choose from 1 to %d", options);
    f->host->world.answer = (int)args->values[0];
    return true;
}

static bool scene(Machine *machine, const VerbArgs *args, Error *error)
{
    Field *f = as_field(machine);
    if (machine->bare) return has_world(f, error);
    pilot_cancel(f);
    field_enter_scene(f, (int)args->values[0]);
    scene_load_until_script(f);
    return true;
}

static Policy *policy(Machine *machine)
{
    return &as_field(machine)->host->world.policy;
}

static bool set_battle(Machine *machine, const VerbArgs *args, Error *error)
{
    policy(machine)->lose_battles = args->values[0];
    return true;
}

static bool set_minigame(Machine *machine, const VerbArgs *args, Error *error)
{
    policy(machine)->lose_minigames = args->values[0];
    return true;
}

static bool set_lock(Machine *machine, const VerbArgs *args, Error *error)
{
    policy(machine)->wrong_code = args->values[0];
    return true;
}

static bool set_choices(Machine *machine, const VerbArgs *args, Error *error)
{
    policy(machine)->auto_choices = args->values[0];
    return true;
}

static bool set_engine(Machine *machine, const VerbArgs *args, Error *error)
{
    if (as_field(machine)->host->engine.runs) engine_ask_to_leave(as_field(machine));
    return true;
}

const Verb field_verbs[] = {
    [VERB_TALK] = {"talk", "ID [--force]", "Talk to an actor, or touch an object.",
                   "The player is put beside it, and its script starts with the next run.", talk,
                   VERB_ENGAGE},
    [VERB_SPAWN] = {"spawn", "RECORD [--force]", "Start a cutscene record, such as P2[3].",
                    "Its gates apply, as when a tile or a script starts it.", spawn},
    [VERB_MOVE] = {"move", "X Z [--force]", "Put the player on a tile.",
                   "A trigger on that tile fires in the next tick. Walls are not checked.", move, VERB_PLACE},
    {"walk", "X|ID [Z] [--later]", "Walk to a tile, or up to an actor, as the player can.",
     "It works the pad in game time, and runs until the player is there and free. Doors, triggers and "
     "teleports are kept clear of unless they are the only way. If there is none, it names the obstacle and "
     "changes nothing. With --later, the walk takes place in the next run.",
     walk, VERB_WALK},
    {"visit", "ID [--later]", "Walk up to an actor and talk to it, or to an object and touch it.",
     "It is `walk ID` and then the button, and runs until the player is free again.", visit, VERB_VISIT},
    {"buy", "ITEM [N]", "Buy from the shop that is open.", NULL, shop_buy, VERB_BUY},
    {"give", "ITEM [N]", "Put an item in the bag.", "`held(ITEM)` says how many the party has.",
     bag_give_verb},
    {"take", "ITEM [N]", "Take an item out of the bag.", NULL, bag_take_verb},
    {"press", BUTTONS, "Press a button for the next tick.", NULL, press, VERB_PRESS},
    {"hold", BUTTONS, "Hold a button down until `release`.", NULL, hold},
    {"release", "[" BUTTONS "]", "Let go of a held button, or of all of them.",
     "With no button, it also ends a walk that is under way.", release},
    {"choose", "N", "Answer the choice that is on offer, counting from 1.",
     "To answer an earlier one differently, `seek` its step first.", choose, VERB_CHOOSE},
    {"scene", "SCENE", "Load another scene.",
     "Story flags, the party and the bag carry over. The machine stops before the scene's first instruction.",
     scene, VERB_LOAD_SCENE, .report = engine_add_stand_ins},
    {"set battle", "win|lose", "Say how battles end.",
     "A loss is a game over unless flag 0x000 is set. The default is win.", set_battle},
    {"set minigame", "win|lose", "Say how minigames end.",
     "The result goes to flag 0x50a. The default is win.", set_minigame},
    {"set lock", "right|wrong", "Say whether the player enters the right code in a code lock.",
     "The result goes to flag 0x009. The default is right.", set_lock},
    {"set choices", "ask|auto", "Stop at each choice, or answer it.",
     "With auto, each return to the same choice takes its next option, and shops are left at once. The "
     "default is ask.",
     set_choices, VERB_ASK},
    {"set engine", "stub", "Go over from the game's own code to the host stub.",
     "A tick that is under way ends first. Only going back in history returns to the game's code.",
     set_engine, VERB_USE_STUB},
    {0},
};
