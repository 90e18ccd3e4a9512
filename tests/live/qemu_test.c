/* The live commands against QEMU's own stub. */
#include "support/qemu.h"
#include "support/terminal.h"

static void assert_stop_at(const json_t *stop, const char *mnemonic)
{
    assert_contains(json_get_text(stop, "instruction"), mnemonic);
}

static const char *const guests[] = {"", "-DGAME_CALLS"};

static int attach(const char *defines)
{
    int port = qemu_start(defines);
    assert_contains(run_text("attach %d --timeout 60", port), "paused in mill");
    return port;
}

TEST(a_flag_watch_names_the_instruction)
{
    attach("");
    ck_assert_int_eq(value_of("flag[0x142]"), 0);
    run("watch flag[0x142]");
    run("set flag[0x140] = 1");

    /* Flag 0x143 shares its byte and is set first. */
    const json_t *stop = run_to("watch", "continue");
    assert_stop_at(stop, "flag.set ground");
    ck_assert_str_eq(json_get_text(stop, "record"), "P1[0]");
    ck_assert_int_eq(json_get_number(stop, "context"), 0xFB);
    ck_assert(json_get_number(stop, "old") == 0 && json_get_number(stop, "new") == 1);
    ck_assert_int_eq(value_of("gold"), 500);
    assert_contains(run_text("list . 1"), "gold.add");
}

TEST_EACH(a_watch_tells_scripts_from_the_engine, COUNT(guests))
{
    attach(guests[index]);
    run("watch flag[*]");
    run("set var[255] = 0x140");
    const json_t *stop = run_to("watch", "continue");
    ck_assert_str_eq(json_get_text(stop, "by"), "native");
    ck_assert_int_eq(json_get_number(stop, "native_address"), GUEST_FLAG_STORE);
    ck_assert_str_eq(json_get_text(stop, "place"), "flag[0x140]");

    static const char *const writers[] = {"flag.set swept", "flag.set ground", "flag.set sails_up",
                                          "flag.clear swept"};
    for (size_t i = 0; i < COUNT(writers); i++)
        ck_assert_str_eq(json_get_text(run_to("watch", "continue"), "instruction"), writers[i]);
    assert_contains(run_text("list . 1"), "var.add");
}

TEST(watches_on_other_places_and_conditions)
{
    attach("-DGAME_CALLS");
    run("set flag[0x140] = 1");
    run("watch gold if new > 515");
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "new"), 521);
    run("delete");
    run("watch gflag[20]");
    run("set ctx[1].cflag[8] = 1");
    const json_t *stop = run_to("watch", "continue");
    ck_assert_str_eq(json_get_text(stop, "context_name"), "miller");
    assert_stop_at(stop, "gflag.set");
}

TEST(a_breakpoint_stops_once_for_each_arrival)
{
    attach("");
    run("set flag[0x140] = 1");
    run("break P1[0]+0x0b");
    for (int pass = 0; pass < 3; pass++) {
        assert_stop_at(run_to("breakpoint", "continue"), "wait 6");
        ck_assert_int_eq(value_of("var[3]"), pass);
    }
    run("condition 1 var[3] == 5");
    run_to("breakpoint", "continue");
    ck_assert_int_eq(value_of("gold"), 535);
}

TEST(steps_go_as_they_do_under_the_stub)
{
    attach("");
    run("set flag[0x140] = 1");
    run_to("step", "until P1[0]+0x09");
    run("fork");
    for (int step = 0; step < 12; step++) {
        run("machine 2");
        const json_t *live = run_to("step", "step");
        int64_t gold = value_of("gold");
        run("machine 3");
        const json_t *local = run_to("step", "step");
        ck_assert_str_eq(json_get_text(live, "location"), json_get_text(local, "location"));
        ck_assert_int_eq(json_get_number(live, "step"), json_get_number(local, "step"));
        ck_assert_int_eq(gold, value_of("gold"));
    }
}

TEST(a_breakpoint_just_after_a_watch_is_hit_with_it)
{
    attach("-DGAME_CALLS");
    run("set flag[0x140] = 1");
    run("watch flag[0x142]");
    run("break P1[0]+0x13");
    assert_contains(json_get_text(run_to("watch", "continue"), "message"), "breakpoint 2");
    run_to("breakpoint", "continue");
    ck_assert_int_eq(value_of("var[3]"), 1);
}

TEST(the_other_ways_to_run)
{
    attach("");
    run("set flag[0x140] = 1");
    run("catch cross 1");
    const json_t *stop = run_to("catch", "continue");
    assert_stop_at(stop, "@miller lflag.set");
    ck_assert_int_eq(json_get_number(stop, "target"), 1);
    ck_assert_int_eq(value_of("ctx[1].lflag[5]"), 1);
    run("delete");
    assert_stop_at(run_to("step", "next"), "gold.add");
    assert_stop_at(run_to("step", "stepi"), "flag.jump_if_set");
    assert_stop_at(run_to("step", "finish"), "yield");

    int64_t frame = json_get_number(run_to("step", "tick"), "frame");
    ck_assert_int_eq(json_get_number(run_to("step", "tick 5"), "frame"), frame + 10);
    run("catch op gold.*");
    assert_stop_at(run_to("catch", "continue"), "gold.add");
}

TEST(a_script_that_runs_inside_an_instruction)
{
    attach("");
    run("watch var[4]");
    run("set ctx[2].cflag[8] = 1");
    ck_assert_str_eq(json_get_text(run_to("watch", "continue"), "context_name"), "sack");
    assert_contains(run_text("backtrace"), "respawn");
    run("fork");
    run("tick");
    ck_assert_int_eq(value_of("gold"), 501);

    run("machine 2");
    const json_t *verdict = run("verify 3");
    ck_assert(json_get_number(verdict, "agreed") == 2 && json_get_number(verdict, "skipped") == 1);
    ck_assert_int_eq(value_of("gold"), 501);
}

TEST(a_fork_runs_ahead_and_back_alone)
{
    attach("");
    run("set flag[0x140] = 1");
    run("watch flag[0x142]");
    run_to("watch", "continue");
    ck_assert_int_eq(json_get_number(run("fork"), "machine"), 3);
    run("tick 30");
    ck_assert_int_gt(value_of("gold"), 550);
    run_to("start", "reverse-continue");
    ck_assert_int_eq(value_of("gold"), 500);
    run("set gold = 1");
    run("machine 2");
    run("refresh");
    ck_assert_int_eq(value_of("gold"), 500);
}

TEST(what_cannot_work_points_to_fork)
{
    static const char *const commands[] = {
        "reverse-step",
        "why gold",
        "talk 1",
        "rwatch gold",
        "catch call",
        "catch text",
        "catch spawn",
        "catch scene",
        "watch vram[0]",
        "set vram[0] = 1",
        "break P1[1]+0x0a",
        "until P1[1]+0x1b",
        "watch u8[0x80010000..0x80020000]",
        "set ctx[0xfb].pc = 9",
    };
    attach("");
    run("set flag[0x140] = 1");
    run("until P1[0]+0x0e");
    for (size_t i = 0; i < COUNT(commands); i++)
        assert_contains(run_error("%s", commands[i]), "`fork`");
    run("break P1[1]+0x1c");
    assert_stop_at(run_to("step", "step"), "flag.set ground");
}

TEST_EACH(verify_passes_a_right_guest, COUNT(guests))
{
    attach(guests[index]);
    run("set flag[0x140] = 1");
    run("set ctx[1].cflag[8] = 1");
    const json_t *verdict = run("verify 60");
    ck_assert_int_eq(json_get_number(verdict, "agreed"), 60);
    ck_assert_int_eq(value_of("flag[0x200]"), 1);
}

TEST(verify_catches_a_wrong_guest)
{
    int port = qemu_start("-DWRONG");
    Ran ran = run_program("-b -e 'attach %d --timeout 60' -e 'set flag[0x140] = 1' -e 'verify 40'", port);
    ck_assert_int_eq(ran.status, 1);
    assert_contains(ran.out, "In mill, 0xfb system at P1[0]+0x13: gold.add 7\nbytes 3a 07 00 00; differed");
    assert_contains(ran.out, "ctx[0xfb].pc");
    assert_lacks(ran.out, "flag.set");
    assert_contains(ran.err, "differ");
}

TEST(the_game_runs_on_after_detach)
{
    int port = attach("");
    assert_contains(run_error("attach 127.0.0.1:%d", port), "already");
    run("break P1[0]+0x09");
    run("set flag[0x140] = 1");
    run_to("breakpoint", "continue");
    assert_contains(run_text("detach"), "runs on");
    assert_contains(run_error("detach"), "no machine");
    for (int tries = 0; value_of("var[3]") < 2; tries++) {
        ck_assert_int_lt(tries, 100);
        if (tries) run("detach");
        run("attach 127.0.0.1:%d --timeout 60", port);
    }
}

TEST(a_free_run_selects_the_script_that_is_under_way)
{
    attach("");
    run("context 2");
    Reply reply = session_execute(the_session(), "continue");
    session_resume(the_session(), &reply, RUN_BUDGET);
    ck_assert_int_eq(session_debugger(the_session())->context, 0xFB);
    session_interrupt(the_session(), &reply);
    reply_free(&reply);
}

TEST(a_battle_and_a_new_scene_are_followed)
{
    attach("");
    run("set u16[0x8007b83c] = 21");
    ck_assert_int_eq(json_array_size(json_object_get(run("info contexts"), "contexts")), 0);
    assert_contains(run_text("fork"), "in a battle");
    run("machine 2");

    /* A change in the record table makes it another file. */
    run("write 0x80084548 6c6f667400");
    run("set u8[0x8011002e] = u8[0x8011002e] + 1");
    run("set u16[0x8007b83c] = 3");
    assert_contains(run_text("machine"), "loft");
}

TEST(a_step_gives_up_when_no_script_moves)
{
    run("attach %d --timeout 2", qemu_start(""));
    assert_contains(json_get_text(run_to("idle", "step"), "message"), "no script has moved");
    assert_contains(run_text("list . 1"), "flag.wait_set go");
}

TEST(the_screen_follows_a_running_game)
{
    Terminal terminal = terminal_start(120, 40, format("-e 'attach %d --timeout 60'", qemu_start("")));
    terminal_expect(&terminal, "flag.wait_set");
    terminal_type(&terminal, "set var[255] = 0x140\rcontinue\r");
    terminal_expect(&terminal, "more frame");
    terminal_expect(&terminal, "flag  0x140 ■■■");
    terminal_type(&terminal, "\003");
    terminal_expect(&terminal, "interrupt");
    terminal_type(&terminal, "quit\r");
    ck_assert_int_eq(terminal_finish(&terminal), 0);
}
