/* Effect programs, which animate sparks, glows and sounds. The stub draws none of that, but cutscenes wait
 * for the story flags that they write. Everything is a 16-bit word, and programs write to their own words. */
#include "games/legaia/ops/ops.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/ambient.h"
#include "games/legaia/turn/dispatch.h"

enum { TIMER_STEPS = 8, LOOP_COUNT = 4, LOOP_COUNT_LIMIT = 40000 };

static void run(Field *f, Node effect)
{
    f->host->slices[f->host->depth++] = effect_slice(f, effect);
}

Outcome effect_start(Field *f, int32_t record, Node at)
{
    uint32_t prescript = peek32(f, RAM_PRESCRIPT);
    if (record < 1 || record >= peek_s16(f, prescript)) {
        f->fault = "it starts an effect program that this scene does not have";
        return OUTCOME_FAULT;
    }
    Node effect = f->host->depth < SLICE_DEPTH_LIMIT ? node_create(f, RAM_EFFECT_LIST, TICK_EFFECT) : 0;
    if (!effect) return OUTCOME_NEXT;
    write32(f, effect + EFFECT_RECORD, prescript + peek16(f, prescript + 2 + 2 * (uint32_t)record));
    write16(f, effect + EFFECT_PC, EFFECT_HEADER_SIZE / 2);
    node_copy_pose(f, effect, at);
    run(f, effect);
    machine_notify(&f->machine, EVENT_SPAWN, ID_EFFECTS + record);
    return OUTCOME_NESTED;
}

void effect_tick(Field *f, Node effect)
{
    increase16(f, effect + EFFECT_TIMER, -TIMER_STEPS * frames_per_tick(f));
    if (peek_s16(f, effect + EFFECT_TIMER) < 0) run(f, effect);
}

static Outcome op_fx_halt(Field *f, const Op *op, Node c)
{
    node_kill(f, c);
    return OUTCOME_STAY;
}

static Outcome op_fx_wait(Field *f, const Op *op, Node c)
{
    write16(f, c + EFFECT_TIMER, (int64_t)TIMER_STEPS * op->args[0]);
    return OUTCOME_YIELD;
}

static Outcome op_fx_loop(Field *f, const Op *op, Node c)
{
    write16(f, c + op->form->does.address, f->machine.site.at.pc / 2);
    write16(f, c + op->form->does.address + LOOP_COUNT, op->args[0]);
    return OUTCOME_NEXT;
}

static Outcome op_fx_repeat(Field *f, const Op *op, Node c)
{
    enum { OPENER_WORDS = 2 };
    uint32_t opener = c + op->form->does.address, count = opener + LOOP_COUNT;
    if (!(peek16(f, count) & LOOP_FOR_EVER)) {
        increase16(f, count, -1);
        if (peek16(f, count) > LOOP_COUNT_LIMIT) return OUTCOME_NEXT;
    }
    return ambient_go_to(f, 2 * (int16_t)(peek16(f, opener) + OPENER_WORDS));
}

static Outcome op_fx_spawn(Field *f, const Op *op, Node c)
{
    return effect_start(f, op->args[0], c);
}

static Outcome op_fx_jump_if_clear(Field *f, const Op *op, Node c)
{
    return jump_if(!flag_test(f, op->args[0]));
}

static Outcome op_fx_switch(Field *f, const Op *op, Node c)
{
    write32(f, RAM_EFFECT_SWITCH, op->form->does.value);
    return OUTCOME_NEXT;
}

/* Each test has a twin that jumps in the other case. */
static Outcome jump_as_asked(const Op *op, bool outcome)
{
    return jump_if(outcome == op->form->does.value);
}

static Outcome op_fx_test_switch(Field *f, const Op *op, Node c)
{
    return jump_as_asked(op, read32(f, RAM_EFFECT_SWITCH));
}

static bool is_between(int32_t coordinate, int32_t a, int32_t b)
{
    coordinate -= TILE_SIZE / 2;
    return coordinate >= MIN(a, b) * TILE_SIZE && coordinate <= MAX(a, b) * TILE_SIZE;
}

static Outcome op_fx_test_box(Field *f, const Op *op, Node c)
{
    return jump_as_asked(op, is_between(read_s16(f, player(f) + NODE_X), op->args[0], op->args[2]) &&
                                 is_between(read_s16(f, player(f) + NODE_Z), op->args[1], op->args[3]));
}

static Outcome op_fx_test_nodes(Field *f, const Op *op, Node c)
{
    return jump_if_compared(op, POOL_NODES - 1 - (int32_t)peek32(f, RAM_FREE_TOP), op->args[0]);
}

static Outcome op_fx_test_distance(Field *f, const Op *op, Node c)
{
    int64_t dx = read_s16(f, player(f) + NODE_X) - peek_s16(f, c + NODE_X),
            dz = read_s16(f, player(f) + NODE_Z) - peek_s16(f, c + NODE_Z), limit = op->args[0];
    Location at = f->machine.site.at;
    if (machine_marks(&f->machine, at).first_run[at.pc] == f->machine.clock.moment)
        HOST_CALL(f, "effect_distance", "", .assumption = "the effect is still where it was started");
    return jump_if(ORDER(dx * dx + dz * dz, limit * limit) == op->form->does.value);
}

/* The address of a word, counted from the end of the instruction. */
static uint32_t word_after(const Field *f, const Op *op, int32_t index)
{
    return instruction_address(f) + (uint32_t)(op->advance[OUTCOME_NEXT] + 2 * index);
}

static Outcome op_fx_store_random(Field *f, const Op *op, Node c)
{
    int32_t draw = ambient_random(f, c);
    write16(f, word_after(f, op, op->args[2]), op->args[0] + (op->args[1] ? draw % op->args[1] : draw));
    return OUTCOME_NEXT;
}

static Outcome op_fx_store_either(Field *f, const Op *op, Node c)
{
    write16(f, word_after(f, op, op->args[2]), op->args[ambient_random(f, c) & 1 ? 0 : 1]);
    return OUTCOME_NEXT;
}

static Outcome op_fx_add(Field *f, const Op *op, Node c)
{
    increase16(f, word_after(f, op, op->args[0]), op->args[1]);
    return OUTCOME_NEXT;
}

static Outcome op_fx_copy(Field *f, const Op *op, Node c)
{
    for (int32_t i = 0; i < op->args[2]; i++)
        write16(f, word_after(f, op, op->args[1] + i), read16(f, word_after(f, op, op->args[0] + i)));
    return OUTCOME_NEXT;
}

static Outcome store_position(Field *f, Node node, uint32_t address)
{
    for (uint32_t axis = 0; node && axis < 3 * 2; axis += 2)
        write16(f, address + axis, peek16(f, node + NODE_X + axis));
    return OUTCOME_NEXT;
}

static Outcome op_fx_store_position(Field *f, const Op *op, Node c)
{
    return store_position(f, c, word_after(f, op, op->args[0]));
}

static Outcome op_fx_store_actor(Field *f, const Op *op, Node c)
{
    Node actor = node_resolve(f, man_flat_index(loaded_man(f), PARTITION_PLACEMENTS, op->args[0] + 1));
    return store_position(f, actor, word_after(f, op, op->args[1]));
}

static Outcome op_fx_store_bearing(Field *f, const Op *op, Node c)
{
    write16(f, word_after(f, op, op->args[0]), node_bearing(f, c, player(f)));
    return OUTCOME_NEXT;
}

/* clang-format off */
#define FORM(name, encoding, flow, does, ...) {"fx." name, encoding, "", flow, CHECKED, does, __VA_ARGS__}
#define DRAW(words, opcodes)                                                                                 \
    {"fx.draw" #words, "op:hex=" opcodes " 00 args:s16[" #words "]", "", FLOW_NEXT, CHECKED, RUN(nop),       \
     "Draws, moves or sounds. The stub passes over it.", {.traits = INERT}}
#define EXTRA(words, subs)                                                                                   \
    {"fx.extra" #words, "2F 00 op:hex=" subs " 00 args:s16[" #words "]", "", FLOW_NEXT, CHECKED, RUN(nop),   \
     "The same, from the second table of opcodes.", {.traits = INERT}}

static const Form forms[] = {
    FORM("halt", "08 00", FLOW_HALT, RUN(fx_halt), "Ends the effect."),
    FORM("wait", "09 00 frames:s16", FLOW_PAUSE, RUN(fx_wait), "Ends the turn, and goes on after a number of frames."),
    FORM("loop_a", "18 00 count:u16", FLOW_NEXT, USING(fx_loop, .address = EFFECT_LOOP_A),
         "Opens a loop that runs `count` + 1 times, or for ever if that is 16384.", {.concern = CONCERN_LOOP_START}),
    FORM("repeat_a", "19 00", FLOW_NEXT, USING(fx_repeat, .address = EFFECT_LOOP_A),
         "Closes that loop.", {.concern = CONCERN_LOOP_END}),
    FORM("loop_b", "1A 00 count:u16", FLOW_NEXT, USING(fx_loop, .address = EFFECT_LOOP_B),
         "Opens a second loop, which can lie inside the first.", {.concern = CONCERN_LOOP_START}),
    FORM("repeat_b", "1B 00", FLOW_NEXT, USING(fx_repeat, .address = EFFECT_LOOP_B),
         "Closes that loop.", {.concern = CONCERN_LOOP_END}),
    FORM("spawn", "25 00 index:fx16", FLOW_NEXT, RUN(fx_spawn),
         "Starts the effect program FX[`index`] here.", {.concern = CONCERN_EFFECT}),
    FORM("sound", "1D 00 cue:s16", FLOW_NEXT, RUN(nop), "Plays a sound.", {.traits = INERT}),

    FORM("flag_set", "2F 00 1C 00 flag:s16", FLOW_NEXT, RUN(flag_set), "Sets a story flag.", {SETS}),
    FORM("flag_clear", "2F 00 1D 00 flag:s16", FLOW_NEXT, RUN(flag_clear), "Clears a story flag.", {CLEARS}),
    FORM("jump_if_set", "2F 00 13 00 flag:s16 to:words", FLOW_BRANCH, RUN(flag_jump_if_set),
         "Jumps if a story flag is set.", {TESTS}),
    FORM("jump_if_clear", "2F 00 14 00 flag:s16 to:words", FLOW_BRANCH, RUN(fx_jump_if_clear),
         "Jumps if a story flag is clear.", {TESTS_CLEAR}),
    FORM("switch_on", "2F 00 08 00", FLOW_NEXT, USING(fx_switch, .value = true),
         "Turns on the one switch that all effects share.", {.traits = SIGNALS}),
    FORM("switch_off", "2F 00 09 00", FLOW_NEXT, RUN(fx_switch), "Turns it off.", {.traits = SIGNALS}),
    FORM("jump_if_on", "2F 00 0A 00 to:words", FLOW_BRANCH, USING(fx_test_switch, .value = true), "Jumps if it is on."),
    FORM("jump_if_off", "2F 00 0B 00 to:words", FLOW_BRANCH, RUN(fx_test_switch), "Jumps if it is off."),
    FORM("jump_if_outside", "2F 00 06 00 x0:s16 z0:s16 x1:s16 z1:s16 to:words", FLOW_BRANCH, RUN(fx_test_box),
         "Jumps unless the player is between the centres of two tiles.", {.concern = CONCERN_PLAYER_BOX}),
    FORM("jump_if_inside", "2F 00 07 00 x0:s16 z0:s16 x1:s16 z1:s16 to:words", FLOW_BRANCH, USING(fx_test_box, .value = true),
         "Jumps if the player is between the centres of two tiles.", {.concern = CONCERN_PLAYER_BOX}),
    FORM("jump_if_crowded", "2F 00 36 00 nodes:s16 to:words", FLOW_BRANCH, USING(fx_test_nodes, .value = ABOVE),
         "Jumps if more of the 143 nodes are in use. The stub has no scenery, so it counts too few."),
    FORM("jump_if_roomy", "2F 00 37 00 nodes:s16 to:words", FLOW_BRANCH, USING(fx_test_nodes, .value = BELOW),
         "Jumps if fewer are in use."),
    FORM("jump_if_far", "2F 00 38 00 distance:s16 to:words", FLOW_BRANCH, USING(fx_test_distance, .value = ABOVE),
         "Jumps if the player is farther from the effect."),
    FORM("jump_if_near", "2F 00 39 00 distance:s16 to:words", FLOW_BRANCH, USING(fx_test_distance, .value = BELOW),
         "Jumps if the player is nearer to the effect."),

    FORM("store_random", "2F 00 05 00 least:s16 range:s16 at:s16", FLOW_NEXT, RUN(fx_store_random),
         "Stores a random number in the program itself. `at` counts words from the next instruction."),
    FORM("store_either", "2F 00 30 00 a:s16 b:s16 at:s16", FLOW_NEXT, RUN(fx_store_either), "Stores one of two numbers, by chance."),
    FORM("add", "2F 00 1E 00 at:s16 amount:s16", FLOW_NEXT, RUN(fx_add), "Adds to a word of the program."),
    FORM("copy", "2F 00 1B 00 from:s16 at:s16 words:s16", FLOW_NEXT, RUN(fx_copy), "Copies words within the program."),
    FORM("store_position", "2F 00 04 00 at:s16", FLOW_NEXT, RUN(fx_store_position), "Stores the effect's x, y and z."),
    FORM("store_bearing", "2F 00 3A 00 at:s16", FLOW_NEXT, RUN(fx_store_bearing), "Stores the heading from the effect to the player."),
    FORM("store_actor", "2F 00 3B 00 index:actor16 at:s16", FLOW_NEXT, RUN(fx_store_actor), "Stores the x, y and z of P1[`index` + 1]."),

    FORM("draw0", "op:hex=22,30,33,3A,3B,43 00", FLOW_NEXT, RUN(nop), "Draws, moves or sounds. The stub passes over it.", {.traits = INERT}),
    DRAW(1, "02,03,06,0D-12,15,16,1C,28-2A,31,32,38,3E,3F,41"),
    DRAW(2, "24,27,35-37"),
    DRAW(3, "00,01,04,05,07,2B,2D,2E,39,44,46"),
    DRAW(4, "14,26,2C"),
    DRAW(5, "0C"),
    DRAW(6, "21,40"),
    DRAW(7, "1E,1F,45"),
    DRAW(8, "34"),
    DRAW(12, "23"),
    DRAW(14, "42"),
    DRAW(15, "13"),
    FORM("rows_0a", "0A 00 arg:s16 n:s16 rows:s16[3*n]", FLOW_NEXT, RUN(nop), "Draws from rows of three words.", {.traits = INERT}),
    FORM("rows_3c", "3C 00 n:s16 rows:s16[6*n]", FLOW_NEXT, RUN(nop), "Draws from rows of six words.", {.traits = INERT}),
    FORM("rows_3d", "3D 00 arg:s16 n:s16 rows:s16[6*n]", FLOW_NEXT, RUN(nop), "Draws from rows of six words.", {.traits = INERT}),

    FORM("extra0", "2F 00 op:hex=01-03,0F-11,15,16 00", FLOW_NEXT, RUN(nop), "The same, from the second table of opcodes.", {.traits = INERT}),
    EXTRA(1, "0C,0D,25-27,2F,31,32,34,35"),
    EXTRA(3, "18,1F-22,28,29"),
    EXTRA(4, "23,2B,2D,33,3C"),
    EXTRA(5, "2C"),
    EXTRA(6, "12,17,19,1A,24,2A"),
    EXTRA(9, "0E"),
    EXTRA(11, "2E"),
    EXTRA(14, "00"),
    FORM("skip", "2F 00", FLOW_NEXT, RUN(nop), "Does nothing: the next word is none of the second table's opcodes.", {.traits = INERT}),
    FORM("invalid", "op:hex=00-FF high:hex", FLOW_INVALID, RUN(invalid), "Undefined, or meant for a battle."),
};
/* clang-format on */

const FormTable effect_table = {forms, COUNT(forms), 0};
