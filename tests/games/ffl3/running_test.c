/* Stepping, watching and going back on an acc24 machine. */
#include "games/ffl3/gameboy/state.h"
#include "support/ffl3_game.h"

/* A ROM hacker's fragment from a forum, with its targets moved to RAM. */
static void open_fragment(int timer)
{
    run("open --bare %s", write_text("post.acc24", "word[c947] = 0xdc80\n"
                                                   "byte[c995] = byte[[c947]] & 3\n"
                                                   "call d020\ncall d030\ngoto d050\n"
                                                   ".org d020\nreturn\n"
                                                   ".org d030\nif (byte[[c947]] <= 2)\ngoto d040\nreturn\n"
                                                   ".org d040\nreturn\n"
                                                   ".org d050\nend\n"));
    run("set byte[dc80] = %d", timer);
}

TEST(the_fragment_leaves_the_registers_as_the_game_does)
{
    static const char *const columns[] = {"pc",  "dest", "dtype", "cmp",       "acc",
                                          "arg", "left", "sp",    "word[cc11]"};
    static const int64_t trace[][COUNT(columns)] = {
        {0xD006, 0xC947, 1, 0x00, 0xDC80, 0xDC80, 0, 0xCC11, 0},
        {0xD00D, 0xC995, 0, 0x00, 2, 3, 0, 0xCC11, 0},
        {0xD020, 0xC995, 0, 0x00, 2, 3, 0, 0xCC13, 0xD010},
        {0xD010, 0xC995, 0, 0x00, 2, 3, 0, 0xCC11, 0xD010},
        {0xD030, 0xC995, 0, 0x00, 2, 3, 0, 0xCC13, 0xD013},
        {0xD035, 0xC995, 0, 0x0F, 2, 2, 2, 0xCC13, 0xD013},
        {0xD040, 0xC995, 0, 0x0F, 2, 2, 2, 0xCC13, 0xD013},
        {0xD013, 0xC995, 0, 0x0F, 2, 2, 2, 0xCC11, 0xD013},
        {0xD050, 0xC995, 0, 0x0F, 2, 2, 2, 0xCC11, 0xD013},
    };
    open_fragment(2);
    assert_memory(0xD000, "2047ec80dc1f00956c47c5031f0520d00530d00250d0");
    for (size_t row = 0; row < COUNT(trace); row++) {
        run("step");
        for (size_t i = 0; i < COUNT(columns); i++)
            ck_assert_msg(value_of("%s", columns[i]) == trace[row][i], "%s, after command %zu", columns[i],
                          row + 1);
    }
    run("assert word[c947] == 0xdc80 && byte[c995] == 2");
    ck_assert_int_eq(json_get_number(run_to("end", "continue"), "step"), COUNT(trace));
}

TEST(the_fragment_skips_with_a_later_timer)
{
    open_fragment(6);
    run("step 6");
    run("assert pc == 0xd038 && left == 6");
    ck_assert_int_eq(json_get_number(run_to("end", "continue"), "step"), 8);
}

TEST(the_fragment_jumps_for_three_of_sixteen)
{
    open_fragment(0);
    run("step");
    run("write 0xd040 071006");
    const json_t *outcomes =
        json_object_get(run("call d030 for byte[dc80] in 0..15 count byte[c910]"), "outcomes");
    ck_assert_int_eq(json_get_number(json_array_get(outcomes, 1), "value"), 1);
    ck_assert_int_eq(json_get_number(json_array_get(outcomes, 1), "count"), 3);
}

static const char sum[] = "word[c910] = 2 + 3 * 4\ninc byte[c920]\ninc byte[c921]\nend\n";

TEST(stepi_goes_by_operator)
{
    static const struct {
        int acc;
        const char *term;
    } stages[] = {{0, "load 2"}, {2, "add 3"}, {5, "mul 4"}, {20, "store"}};
    open_acc24(sum);
    for (size_t i = 0; i < COUNT(stages); i++) {
        const json_t *stop = run_to("step", "stepi");
        ck_assert_str_eq(json_get_text(stop, "term"), stages[i].term);
        ck_assert_int_eq(json_get_number(stop, "accumulator"), stages[i].acc);
        run("assert pc == 0xc100 && word[c910] == 0");
    }
    ck_assert_ptr_null(json_object_get(run_to("step", "stepi"), "term"));
    run("assert word[c910] == 20 && step == 1");
}

TEST(step_finishes_a_command_that_is_under_way)
{
    open_acc24(sum);
    run("stepi 2");
    run("set acc = 7");
    run("step");
    run("assert word[c910] == 40 && byte[c920] == 0");
    run("step");
    run("record save inputs");
    open_acc24(sum);
    run("source inputs");
    run("assert word[c910] == 40 && byte[c920] == 1 && byte[c921] == 0");
}

TEST(a_watch_on_acc_stops_at_each_operator)
{
    open_acc24(sum);
    run("watch acc");
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "new"), 2);
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "new"), 5);
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "new"), 20);
    ck_assert_int_eq(json_get_number(run_to("watch", "reverse-continue"), "new"), 5);
    run("delete");
    run("reverse-step");
    run("assert step == 0 && acc == 0");
}

TEST(watches_see_pointers_mirrors_and_carries)
{
    open_acc24("word[c910] = 0xf010\nword[[c910]] = 0x1234\nbyte[c920] := 255\ninc word[c920]\n"
               "byte[c930] = byte[d011]\nend\n");
    run("watch combatant[0].hp if new > 255");
    run("watch byte[c921]");
    run("rwatch byte[d011]");
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "new"), 0x1234);
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "id"), 2);
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "id"), 3);
    assert_contains(run_text("info struct combatant 0"), "4660");
    assert_contains(run_error("info struct combatant 14"), "no combatant[14]");
    assert_contains(run_error("info struct combatan 1"), "did you mean");
}

TEST(next_finish_and_backtrace_follow_the_stack)
{
    open_acc24("call outer\nback: end\nouter: call inner\nafter: return\ninner: inc byte[c910]\nreturn\n");
    run("step 2");
    const json_t *frames = json_object_get(run("backtrace"), "frames");
    ck_assert_uint_eq(json_array_size(frames), 3);
    ck_assert_int_eq(json_get_number(json_array_get(frames, 1), "pc"), value_of("after"));
    ck_assert_int_eq(json_get_number(json_array_get(frames, 2), "pc"), value_of("back"));
    run("finish");
    run("assert pc == after");
    run("reverse-next");
    run("assert pc == outer && byte[c910] == 0");
    run("next");
    run("assert pc == after && byte[c910] == 1");
    run("reverse-finish");
    run("assert step == 0");
}

TEST(frames_and_the_timer_advance_on_schedule)
{
    open_acc24("spin: goto spin\n");
    run("step %d", COMMANDS_PER_FRAME - 1);
    run("assert frame == 0 && frame_counter == 0 && byte[dc80] == 0");
    run("step");
    run("assert frame == 1 && frame_counter == 1 && byte[dc80] == 1");
    run("tick 256");
    run("assert step == %d && word[ff93] == 257 && byte[dc80] == 1", 257 * COMMANDS_PER_FRAME);

    run("open --bare test.acc24");
    run("step 1000");
    run("assert frame == 0 && frame_counter == 0 && byte[dc80] == 0");
}

static const char *const faults[][2] = {
    {"return\n", "a return with no call"},
    {"if (0 > 1)\nresume acc + 1\nend\n", "crashes the game"},
    {"call 5dcf\n", "none is open"},
    {"goto d000\n", "no closing byte"},
    {"byte[2000] := 3\nend\n", "maps ROM bank 03"},
};

TEST_EACH(what_would_crash_the_game_is_a_fault, COUNT(faults))
{
    open_acc24(faults[index][0]);
    assert_contains(json_get_text(run_to("fault", "continue"), "message"), faults[index][1]);
    run("seek start");
    run_to("fault", "continue");
}

TEST(the_demo_robot_wins_and_replays)
{
    run("open");
    run("machine 2");
    int64_t steps = json_get_number(run_to("end", "continue"), "step");
    run("assert byte[outcome] == 1 && combatant[5].hp == 0");
    run("seek start");
    ck_assert_int_eq(json_get_number(run_to("end", "continue"), "step"), steps);
}

TEST(a_range_that_crosses_a_mirror_loses_no_write)
{
    open_acc24("byte[!de10] = 7\nbyte[!c910] = 5\nend\n");
    run("watch u8[0xde00..0xe9ff]");
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "new"), 7);
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "new"), 5);
    assert_contains(run_text("history u8[0xde00..0xe400]"), "u8[0xde10]");
    assert_contains(run_text("history u8[0xc000..0xffff]"), "u8[0xc910]");
}

TEST(a_fork_runs_as_its_original_does)
{
    run("open --vm acc24 --hex 0700");
    run("write 0xc102 07011f");
    run("fork");
    int64_t steps = json_get_number(run_to("end", "continue"), "step");
    run("machine 1");
    ck_assert_int_eq(json_get_number(run_to("end", "continue"), "step"), steps);
}

TEST(the_other_game_has_no_say)
{
    open_acc24("end\n");
    assert_contains(run_error("break P2[0]"), "unknown location");
    assert_contains(run_error("xref flag 1"), "the acc24 VM has no kind or name `flag`; its kinds are ");
    assert_contains(run_error("catch cross"), "never happens");
    run("name byte[c910] no_header");
    ck_assert_int_eq(value_of("&no_header"), 0xC910);
}
