#include "games/legaia/ops/ops.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/runner.h"

/* clang-format off */
#define RAM_ENCOUNTER_STEPS 0x8007B5FCU
#define RAM_MINIGAME        0x8007BA34U
#define RAM_MINIGAME_STATE  0x8007BAC0U
#define RAM_TIME_SNAPSHOT   0x800845DCU
#define RAM_RETURN_X        0x80084624U
#define RAM_RETURN_SCENE    0x80084628U
#define RAM_RETURN_Z        0x8008462CU
/* clang-format on */

enum { FIRST_MINIGAME = 100, RESPAWN_PROLOGUE = 0x25 };

static bool is_in_partition(const Field *f, int32_t record, Partition partition)
{
    int index = 0;
    return record < loaded_man(f)->total && man_partition(loaded_man(f), record, &index) == partition;
}

Outcome op_script_spawn(Field *f, const Op *op, Node c)
{
    if (!f->machine.bare && !is_in_partition(f, op->args[0], PARTITION_CUTSCENES)) {
        f->fault = "script.spawn names no cutscene record of this scene";
        return OUTCOME_FAULT;
    }
    call_with_operands(f, op, "record_spawn");
    if (!f->machine.bare) node_spawn_cutscene(f, op->args[0], false, NULL);
    return OUTCOME_NEXT;
}

static bool nests_too_deep(Field *f)
{
    f->fault = "a runaway: prologues keep starting one another";
    return f->host->depth >= NESTING_LIMIT;
}

Outcome op_actor_spawn(Field *f, const Op *op, Node c)
{
    if (node_resolve(f, op->args[0])) return OUTCOME_NEXT;
    if (nests_too_deep(f)) return OUTCOME_FAULT;
    if (!f->machine.bare && !is_in_partition(f, op->args[0], PARTITION_PLACEMENTS)) {
        f->fault = "actor.spawn names no placement of this scene";
        return OUTCOME_FAULT;
    }
    write16(f, scene_block(f) + SCENE_LOADING, 1);
    call_with_operands(f, op, "placement_spawn");
    Node node = f->machine.bare ? 0 : node_spawn_placement(f, op->args[0]);
    if (node) machine_notify(&f->machine, EVENT_SPAWN, op->args[0]);
    if (runner_prologue(f, SLICE_NESTED, node)) return OUTCOME_NESTED;
    write16(f, scene_block(f) + SCENE_LOADING, 0);
    return OUTCOME_NEXT;
}

Outcome op_respawn(Field *f, const Op *op, Node c)
{
    if (nests_too_deep(f)) return OUTCOME_FAULT;
    HOST_CALL(f, "actor_respawn", "actor:context", {node_id(f, c)});
    if (f->machine.bare || !node_reset(f, c) || peek8(f, node_due_address(f, c)) != RESPAWN_PROLOGUE)
        return OUTCOME_NEXT;
    write16(f, scene_block(f) + SCENE_LOADING, 1);
    slice_push(f, SLICE_NESTED, c);
    return OUTCOME_NESTED;
}

Outcome op_actor_jump_if_absent(Field *f, const Op *op, Node c)
{
    return jump_if(!node_resolve(f, op->args[0]));
}

Outcome op_scene_change(Field *f, const Op *op, Node c)
{
    write32(f, RAM_ARRIVAL_X, tile_centre(op->args[3]));
    write32(f, RAM_ARRIVAL_Z, tile_centre(op->args[4]));
    write32(f, RAM_ARRIVAL_HEADING, read_s16(f, RAM_COMPASS + 2 * (uint32_t)(op->args[5] & 7)));
    Bytes spelt =
        bytes_slice(ram_bytes(f, instruction_address(f) + (uint32_t)op->args[2]), 0, (size_t)op->args[1]);
    SCOPED char *name = copy_chars((const char *)spelt.data, spelt.size);
    HOST_CALL(f, "scene_change", "name:text index", {op->args[0]}, .text = name);
    host_request_scene(f, name);
    return OUTCOME_NEXT;
}

/* The game keeps the player's region tile where others keep their height. */
static void forget_region(Field *f)
{
    write16(f, player(f) + NODE_HEIGHT, -1);
}

Outcome op_battle_start(Field *f, const Op *op, Node c)
{
    Node system = node_resolve(f, ID_SYSTEM);
    forget_region(f);
    HOST_CALL(f, "battle_start", "row:battle kind:hex", {op->args[1], op->args[0]});
    if (!system || read32(f, RAM_DEVELOPER)) return OUTCOME_NEXT;

    uint32_t row = (uint32_t)op->args[1] * read8(f, scene_block(f) + SCENE_FORMATION_SIZE);
    write16(f, system + NODE_BATTLE, BATTLE_ASKED);
    write32(f, system + NODE_MOTION, read32(f, scene_block(f) + SCENE_FORMATIONS) + row + 1);
    flag_put(f, FLAG_SCRIPTED_BATTLE, true);
    f->host->request_site = f->machine.site;
    return op_encounter_reroll(f, op, c);
}

Outcome op_minigame_start(Field *f, const Op *op, Node c)
{
    forget_region(f);
    write16(f, RAM_MINIGAME, op->args[0] - FIRST_MINIGAME);
    write16(f, RAM_MODE, MODE_MINIGAME);
    write32(f, RAM_WINNINGS, 0);
    write32(f, RAM_MINIGAME_STATE, 0);
    put_cflags(f, player(f), CFLAG_LOCKED, false);
    flag_put(f, FLAG_SCRIPTED_BATTLE, true);
    HOST_CALL(f, "minigame_start", "game", {op->args[0] - FIRST_MINIGAME});
    host_request(f, REQUEST_MINIGAME);
    return OUTCOME_NEXT;
}

const char *fmv_destination(int32_t movie)
{
    static const char *const scenes[] = {NULL, "town0b", "map01", "chitei2", "map02",
                                         "",   "jou",    "uru2",  "town0e"};
    return (size_t)movie < COUNT(scenes) ? scenes[movie] : "";
}

void fmv_request_sequel(Field *f, int32_t movie)
{
    const char *scene = fmv_destination(movie);
    if (scene && *scene)
        host_request_scene(f, scene);
    else
        host_request(f, scene ? REQUEST_RETURN : REQUEST_TITLE);
}

Outcome op_fmv_play(Field *f, const Op *op, Node c)
{
    write16(f, RAM_MOVIE, op->args[0]);
    write16(f, RAM_MODE, MODE_MOVIE);
    HOST_CALL(f, "fmv_play", "id:fmv", {op->args[0]},
              .assumption =
                  (uint32_t)op->args[0] > LAST_MOVIE ? "an unknown movie returns to the scene" : NULL);
    fmv_request_sequel(f, op->args[0]);
    return OUTCOME_NEXT;
}

Outcome op_game_over(Field *f, const Op *op, Node c)
{
    HOST_CALL(f, "game_over", "");
    host_request(f, REQUEST_TITLE);
    return OUTCOME_NEXT;
}

Outcome op_mode_switch(Field *f, const Op *op, Node c)
{
    bool inward = op->form->does.value, loading = read32(f, RAM_STAGED) != inward && !f->machine.bare;
    if (loading) write32(f, RAM_STAGED, inward);
    if (HOST_CALL(f, "mode_switch", "inward", {inward}, .answer = loading,
                  .assumption = loading ? "the load takes one tick" : NULL))
        return OUTCOME_STAY;
    if (!inward) write8(f, RAM_ROSTER_STALE, 0);
    return OUTCOME_NEXT;
}

Outcome op_encounter_reroll(Field *f, const Op *op, Node c)
{
    write32(f, RAM_ENCOUNTER_STEPS, host_encounter_roll(f));
    return OUTCOME_NEXT;
}

Outcome op_warp_return_point(Field *f, const Op *op, Node c)
{
    write32(f, RAM_RETURN_SCENE, op->args[0]);
    write32(f, RAM_RETURN_X, op->args[1]);
    write32(f, RAM_RETURN_Z, op->args[2]);
    return OUTCOME_NEXT;
}

Outcome op_clock_snapshot(Field *f, const Op *op, Node c)
{
    write32(f, RAM_TIME_SNAPSHOT, read32(f, RAM_PLAY_TIME));
    return OUTCOME_NEXT;
}

Outcome op_scene_byte61(Field *f, const Op *op, Node c)
{
    write8(f, scene_block(f) + SCENE_BYTE61, op->args[0]);
    return OUTCOME_NEXT;
}

Outcome op_scene_set_triple(Field *f, const Op *op, Node c)
{
    for (uint32_t i = 0; i < 3; i++)
        write16(f, scene_block(f) + SCENE_TRIPLE + 2 * i, op->args[i]);
    return OUTCOME_NEXT;
}
