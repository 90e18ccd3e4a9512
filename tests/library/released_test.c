/* A program that was compiled with the header of release 0.1.0, and runs with today's library. */
#include "library/released/scenedbg/scenedbg.h"
#include "support/test.h"

#include <stdio.h>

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
    ck_assert(scenedbg_decode(debugger, stop.location, &instruction));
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

TEST(nothing_is_written_past_the_released_structs)
{
    struct {
        scenedbg_stop stop;
        uint64_t after_stop;
        scenedbg_instruction instruction;
        uint64_t after_instruction;
    } all = {.after_stop = UINT64_MAX, .after_instruction = UINT64_MAX};
    scenedbg *debugger = scenedbg_new();
    ck_assert(scenedbg_open(debugger, NULL, NULL));
    int point = scenedbg_break(debugger, "coronation");
    ck_assert(scenedbg_continue(debugger, &all.stop) && scenedbg_decode(debugger, ".", &all.instruction));
    ck_assert(all.after_stop == UINT64_MAX && all.after_instruction == UINT64_MAX);
    ck_assert(all.stop.point == point && all.stop.step > 0 && all.stop.frame == 0);
    ck_assert_str_eq(all.stop.reason, "breakpoint");
    ck_assert_str_eq(all.stop.message, "breakpoint 1");
    ck_assert_str_eq(all.stop.location, format("P2[0]+0x%02x", all.instruction.pc));
    ck_assert_str_eq(all.instruction.mnemonic, "bgm.start");
    ck_assert_uint_eq(all.instruction.size, 4);
    scenedbg_free(debugger);
}

TEST_EACH(the_released_example_runs_when_built_with_either_header, 2)
{
    const char *program =
        format("%s/tests/library/example_%s", getenv("SCENEDBG_BUILD"), index ? "rebuilt" : "as_released");
    FILE *pipe = popen(program, "r");
    char output[4096] = "";
    ck_assert(fread(output, 1, sizeof output - 1, pipe) && pclose(pipe) == 0);
    assert_contains(output, "    0 bgm_start id=2016 entry=1006\n");
    assert_contains(output, "dialogue \"Long live the king!\"\nidle after ");
}
