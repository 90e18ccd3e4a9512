#include "scenedbg/scenedbg.h"
#include "support/test.h"

TEST(runs_and_watches_the_demo)
{
    scenedbg *debugger = scenedbg_new();
    scenedbg_stop stop;
    ck_assert(scenedbg_open(debugger, NULL, NULL));
    assert_contains(scenedbg_command(debugger, "set choices auto"), "\"ok\":true");
    int watch = scenedbg_watch(debugger, "king_crowned");
    ck_assert(scenedbg_continue(debugger, &stop));
    ck_assert(stop.point == watch && stop.old_value == 0 && stop.new_value == 1);

    scenedbg_instruction instruction;
    ck_assert(scenedbg_decode(debugger, format("%s", stop.location), &instruction));
    ck_assert_str_eq(instruction.text, "flag.set king_crowned");
    ck_assert(!scenedbg_break(debugger, "P2[9]"));
    assert_contains(scenedbg_error(debugger), "no record P2[9]");
    scenedbg_free(debugger);
}

static int32_t rig_the_dice(void *asked, const scenedbg_call *call)
{
    *(int *)asked += same(call->name, "rand");
    return same(call->name, "rand") ? 0 : call->stub_answer;
}

TEST(a_handler_answers_engine_calls)
{
    scenedbg *debugger = scenedbg_new();
    size_t size = 0;
    uint8_t *code = scenedbg_assemble(
        debugger, write_text("dice.s", "random.jump_if_above 0, over\ngold.add 7\nover:\n"), &size);
    int asked = 0;
    scenedbg_on_call(debugger, rig_the_dice, &asked);
    scenedbg_stop stop;
    int64_t gold = 0;
    ck_assert(scenedbg_open_bytes(debugger, "field", code, size, false) && scenedbg_set(debugger, "gold", 1));
    ck_assert(scenedbg_step(debugger, 2, &stop) && scenedbg_evaluate(debugger, "gold", &gold));
    ck_assert_int_eq(gold, 8);
    ck_assert_int_eq(asked, 1);
    free(code);
    scenedbg_free(debugger);
}
