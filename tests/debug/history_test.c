/* Going back, on scripts chosen for it. */
#include "support/test.h"

static void finish_demo(void)
{
    run("open --vm field");
    run_to("choice", "continue");
    run("choose 1");
    run_to("idle", "continue");
}

static const json_t *why(const char *place)
{
    return json_object_get(run("why %s", place), "write");
}

TEST(why_names_the_change_and_later_writes_never_hide_it)
{
    open_source("flag.set 5\nflag.set 5\nflag.set 6\nflag.set 5\n");
    run_to("end", "continue");
    const json_t *data = run("why flag[5]"), *write = json_object_get(data, "write");
    ck_assert(json_get_number(write, "step") == 1 && json_get_number(write, "pc") == 0 &&
              json_get_number(write, "new") == 1);
    ck_assert_int_eq(json_array_size(json_object_get(data, "later")), 2);
    ck_assert_int_eq(json_array_size(json_object_get(run("history flag[5]"), "writes")), 3);
    ck_assert(json_is_null(why("gold")));
    assert_contains(run_text("why gold"), "gold = 500: it came with the opened file");
}

TEST(a_write_by_the_stub_or_the_user_says_so)
{
    finish_demo();
    run("set gold = 7");
    assert_contains(run_text("why gold"), "you: set gold = 7");
    ck_assert_str_eq(json_get_text(why("king.z"), "by"), "host");
}

TEST(history_spans_scene_changes)
{
    open_fixture_scene("opdawn");
    run_to("stuck", "continue");
    ck_assert_str_eq(json_get_text(why("gflag[5]"), "scene"), "harbor");
    run("catch scene");
    ck_assert_str_eq(json_get_text(run_to("catch", "reverse-continue"), "scene"), "opdawn");
    ck_assert(!last_call("bgm_start"));
    run_to("start", "reverse-continue");
}

TEST(acts_replay_until_a_new_one_starts_a_new_future)
{
    finish_demo();
    run("bookmark crowned");
    run("seek start");
    run_to("idle", "continue");
    ck_assert_int_eq(value_of("oath_sworn"), 1);

    run("seek 18");
    run("step");
    run("reverse-step");
    assert_contains(run_text("set gold = 1"), "new future");
    assert_contains(run_error("seek crowned"), "no bookmark");
    run_to("choice", "continue");
    run("choose 2");
    run_to("idle", "continue");
    ck_assert_int_eq(value_of("oath_sworn"), 0);
}

TEST(next_and_finish_go_back_within_a_context)
{
    finish_demo();
    run("watch king_crowned");
    run_to("watch", "reverse-continue");
    run("delete");
    ck_assert_str_eq(json_get_text(run_to("step", "reverse-next 2"), "instruction"),
                     "@king lflag.wait_set clip_end");
    ck_assert_str_eq(json_get_text(run_to("step", "reverse-finish"), "location"), "P2[0]+0x06");
    ck_assert_int_eq(json_get_number(run_to("step", "seek frame 100"), "frame"), 100);
    ck_assert_int_eq(json_get_number(run_to("step", "seek 500"), "step"), 500);
}

TEST(a_write_by_the_very_last_instruction_is_found)
{
    run("open --hex 5142");
    run_to("step", "stepi");
    run("watch flag[0x142]");
    run_to("watch", "reverse-continue");
    run_to("start", "reverse-continue");
}

static bool cancel(void *calls, const char *task, uint64_t done, uint64_t total)
{
    return ++*(int *)calls < 3;
}

TEST(a_long_run_is_thinned_searched_and_interrupted)
{
    run("open --bare --hex '51 42 4c cb 00 01 00 35 d0 07 01 26 f6 ff'");
    session_debugger(the_session())->history.density = 4; /* as when memory is short */
    run("step 12000000");
    ck_assert_int_lt(session_debugger(the_session())->history.checkpoints.count, 20);
    ck_assert_int_eq(json_get_number(why("flag[0x142]"), "step"), 1);
    run("seek 3001");
    ck_assert_int_eq(value_of("var[0]"), 1000);
    ck_assert_int_eq(json_array_size(json_object_get(run("calls"), "calls")), 1000);

    run("seek end");
    int calls = 0;
    the_session()->progress = (Progress){cancel, &calls};
    run("rwatch flag[0x142]"); /* no summary has the reads */
    ck_assert_int_gt(json_get_number(run_to("interrupt", "reverse-continue"), "step"), 1);
}

TEST(coverage_is_that_of_the_moment)
{
    finish_demo();
    assert_contains(run_text("info coverage coronation"), "@guard hop");
    assert_lacks(run_text("info coverage coronation"), "oath_sworn");
    run("seek 15");
    assert_contains(run_text("info coverage coronation"), "oath_sworn");
}

TEST(a_recording_replays_after_the_script_is_edited)
{
    const char *scene = ".record P1\nidle: yield\njump idle\n.record P1\n%sagain: text \"Secret?\"\nchoice.2 "
                        "no, yes\ntext \"No\"\ntext \"Yes\"\n"
                        "yes: gold.add 1\nno: yield\njump again\n";
    open_source(format(scene, ""));
    for (int option = 1; option <= 2; option++) {
        run_to("idle", "continue");
        run("talk 1");
        run_to("choice", "continue");
        run("choose %d", option);
    }
    run("continue");
    run("record save inputs");
    assert_lacks((const char *)read_file("inputs").data, "Secret");
    assert_contains(run_error("record save inputs"), "--force");

    open_source(format(scene, "wait 90\nflag.set 1\n"));
    run("source inputs");
    ck_assert(value_of("gold") == 501 && value_of("flag[1]"));
    open_source(format(scene, "gflag.set 1\ngflag.wait_clear 1\n"));
    assert_contains(run_error("source inputs"), "stopped as stuck, not as choice");
}

TEST(why_explains_two_contexts_that_wait_for_each_other)
{
    open_source(".record P1\nnop.25\nscript.spawn a\nscript.spawn b\nrest: yield\njump rest\n"
                ".record P1 keeper\nflag.set 0x20\nyield\n"
                ".record P2 a\nflag.wait_set 0x20\nflag.set 0x21\nyield\n.record P2 b\nflag.wait_set "
                "0x21\nflag.set 0x20\nyield\n");
    run_to("stuck", "continue");
    const char *text = run_text("why");
    assert_contains(text, "0x03 b is itself waiting for flag[0x021] to be set");
    assert_contains(text, "0x01 keeper runs only when it is talked to or engaged, and the player is locked");
    assert_contains(text, "0x02 a and 0x03 b wait for each other");
}

TEST(diff_compares_moments_and_machines)
{
    finish_demo();
    run("bookmark crowned");
    run("talk guard");
    run("continue");
    const char *text = run_text("diff crowned");
    assert_contains(text, "flag[0x143] guard_rewarded");
    assert_contains(text, "0x21 royal_seal");
    assert_contains(text, "context 0x01 guard");
    assert_lacks(text, "king_crowned");
    ck_assert(json_is_true(json_object_get(run("diff end now"), "same")));
    run("open --add --vm field");
    assert_contains(run_text("diff machine 1 machine 2"), "king_crowned");
    assert_contains(run_error("diff 0 999"), "does not reach");
}

TEST(diff_compares_saves)
{
    const char *card = data_path("legaia/cards/card.mcr"),
               *text = run_text("diff \"%s:1\" \"%s:6\"", card, card);
    assert_contains(text, "flag[0x2a4]");
    assert_contains(text, "48211");
    assert_contains(text, "mill01");
    assert_contains(run_error("diff \"%s\" \"%s:6\"", card, card), "name a block");
}

TEST(a_recording_keeps_the_tick_of_an_idle_stop)
{
    const char *scene =
        ".record P1\nnop.25\nyield\nagain: flag.set 1\nyield\nflag.clear 1\nyield\njump again\n"
        ".record P1\nflag.jump_if_set 1, done\ngold.add 100\ndone: yield\n";
    for (int ticks = 1; ticks <= 4; ticks++) {
        open_source(scene);
        run("tick %d", ticks);
        run_to("idle", "continue");
        run("talk 1");
        run("continue");
        int64_t gold = value_of("gold"), frame = value_of("frame");
        run("record save inputs --force");
        open_source(scene);
        run("source inputs");
        ck_assert(value_of("gold") == gold && value_of("frame") == frame);
    }
}

TEST(a_recording_selects_its_machine)
{
    run("open");
    run("machine 2");
    run("set roll = 3");
    run("record save inputs");
    ck_assert_int_eq(run_program("-b -x inputs -e 'assert roll == 3'").status, 0);
}

TEST(a_past_choice_can_be_answered_differently)
{
    run("open");
    int64_t step = json_get_number(run_to("choice", "continue"), "step");
    run("choose 1");
    run_to("idle", "continue");
    assert_contains(run_error("choose 2"), format("seek %d", (int)step));
    run("seek %d", (int)step);
    assert_contains(run_error("choose 3"), "2");
    assert_contains(run_text("choose 2"), "new future");
    run_to("idle", "continue");
    ck_assert(!value_of("oath_sworn") && value_of("king_crowned"));
}

TEST(history_lists_each_flag_that_one_write_changes)
{
    run("open --hex '50 05 50 09 4c 32'");
    run("continue");
    const char *text = run_text("history flag[0..31]");
    assert_contains(text, "flag[0x005] 1 -> 0");
    assert_contains(text, "flag[0x009] 1 -> 0");
}

TEST(a_walk_is_put_down_to_the_instruction_that_began_it)
{
    finish_demo();
    const json_t *write = json_object_get(run("why king.z"), "write");
    ck_assert_str_eq(json_get_text(write, "by"), "host");
    assert_contains(json_get_text(write, "instruction"), "@king walk_to");
    assert_contains(run_error("why ctx[99].x"), "no ctx[0x63]");
}

TEST(inputs_and_bookmarks_are_listed)
{
    run("open --vm field");
    run("step 3");
    run("bookmark third");
    run("hold up");
    run("release");
    assert_contains(run_text("info inputs"), "hold up\n3     0      release");
    assert_contains(run_text("info bookmarks"), "third  3");
}

TEST(calls_that_have_left_the_window_are_made_again)
{
    open_source(".record P1\ntop: sfx.play 1\nvar.add 0, 1\nyield\njump top\n");
    run("tick %d", 2 * CALL_LOG_WINDOW);
    const json_t *calls = json_object_get(run("calls sfx* --last %d", 2 * CALL_LOG_WINDOW), "calls");
    ck_assert_int_eq((int64_t)json_array_size(calls), value_of("var[0]"));
    ck_assert_int_gt(value_of("var[0]"), CALL_LOG_WINDOW);
}
