/* Inputs and bookmarks survive any edit. */
#include "support/test.h"

static void play_the_demo(void)
{
    run("open --vm field");
    run("continue");
    run("bookmark asked");
    run("choose 1");
    run("continue");
    run("talk guard");
    run("bookmark talking");
    run("continue");
    ck_assert_int_eq(value_of("gold"), 750);
}

static void assert_all_is_back(void)
{
    ck_assert_int_eq(value_of("gold"), 750);
    ck_assert_uint_eq(json_array_size(json_object_get(run("info inputs"), "inputs")), 2);
    run("seek talking");
    ck_assert_int_eq(value_of("king_crowned"), 1);
    ck_assert_int_eq(value_of("gold"), 500);
    run("seek asked");
    run_to("step", "stepi");
    ck_assert_int_eq(value_of("king_crowned"), 0);
}

TEST_EACH(inputs_that_no_longer_fit_wait_for_the_next_edit, 2)
{
    play_the_demo();
    const char *reply = run_text("edit P2[0]+0x1c yield");
    assert_contains(reply, "no longer fits");
    assert_contains(reply, "2 inputs and 2 bookmarks wait for `replay`.");
    assert_contains(run_text("info inputs"), "talk 0x01");
    assert_contains(run_text("info bookmarks"), "talking");
    assert_contains(run_error("seek talking"), "no replay has reached");
    run("tick 5");
    run("edit P2[0]+0x1c nop.24");
    run("edit P2[0]+0x1c yield");
    for (int i = 0; i < 3 * index; i++)
        run("undo");
    if (!index) run("edit P2[0]+0x1c wait 30");
    assert_all_is_back();
}

TEST(nothing_is_lost_wherever_an_edit_is_interrupted)
{
    play_the_demo();
    int left = -1, interrupted_replays = 0;
    for (int reports = 0; left < 0; reports++) {
        left = reports;
        the_session()->progress = (Progress){cancel_after, &left};
        SCOPED_BY(reply_free) Reply reply = session_execute(the_session(), "edit P2[0]+0x1c wait 31");
        the_session()->progress = (Progress){0};
        interrupted_replays += reply.ok && left < 0;
        if (reply.ok && left < 0 && reports % 2) run("replay");
        if (reply.ok) run("undo");
        assert_all_is_back();
        run("seek end");
    }
    ck_assert_int_gt(interrupted_replays, 4);
}

TEST(the_user_can_bridge_a_gap_and_go_on)
{
    open_source(".record P1\nidle: yield\n jump idle\n.record P1 keeper\n"
                "top: nop.24\nask: text \"?\"\n choice.2 pay, out\n text \"a\"\n text \"b\"\n"
                "pay: gold.add 5\nout: yield\n jump top\n");
    run("continue");
    run("talk keeper");
    run("continue");
    run("choose 1");
    run("continue");
    run("set gold = gold + 1");
    run("edit top flag.wait_set 9");
    run("set flag[9] = 1");
    run("edit pay gold.add 6");
    ck_assert_int_eq(value_of("gold"), 500);
    ck_assert_int_eq(json_get_number(run("replay"), "waiting"), 0);
    assert_contains(run_text("history gold"), "500 -> 506");
    assert_contains(run_error("replay"), "nothing waits");
}

TEST(what_waits_can_be_dropped)
{
    play_the_demo();
    run("edit P2[0]+0x1c yield");
    run("record save inputs");
    assert_contains((const char *)read_file("inputs").data, "# talk 0x01");
    run("replay --drop");
    run("undo");
    assert_contains(run_text("info inputs"), "You have not acted");
}

TEST(the_future_survives_an_edit_in_the_past)
{
    play_the_demo();
    run("seek 12");
    int64_t pc = value_of("pc");
    run("edit P2[0]+0x1c wait 31");
    ck_assert_int_eq(value_of("step"), 12);
    ck_assert_int_eq(value_of("pc"), pc);
    run("seek end");
    assert_all_is_back();
}

static void act_before_the_crowning(void)
{
    run("open --vm field");
    run("break P2[0]+0x85");
    run("set choices auto");
    run("continue");
    run("set gold = 7");
}

static void assert_just_before_the_crowning(void)
{
    ck_assert_int_eq(value_of("gold"), 7);
    ck_assert_int_eq(value_of("king_crowned"), 0);
    run("step");
    ck_assert_int_eq(value_of("king_crowned"), 1);
}

TEST(an_act_stays_at_its_instruction)
{
    act_before_the_crowning();
    run("edit P2[0]+0x1c text \"x\"");
    assert_just_before_the_crowning();
}

TEST(so_it_does_in_a_saved_recording)
{
    act_before_the_crowning();
    run("record save inputs");
    run("open --vm field");
    run("edit P2[0]+0x06 nop.25");
    run("edit P2[0]+0x19 text \"x\"");
    run("source inputs");
    assert_just_before_the_crowning();
    run("open --vm field");
    run("edit P2[0]+0x1c yield");
    assert_contains(run_error("source inputs"), "inputs:3: the run stopped as");
}

TEST(an_act_in_a_loop_stays_at_its_turn_of_it)
{
    open_source(".record P1\ntop: nop.24\nhere: flag.set 7\n yield\n jump top\n");
    run("tick 500");
    run("until here");
    run("set gold = 7");
    int64_t frame = value_of("frame");
    run("edit top --from %s",
        write_text("new.s", ".record P1\ntop: nop.24\nflag.set 9\nflag.set 8\nflag.set 7\n"
                            " yield\n jump top\n"));
    ck_assert_int_eq(value_of("frame"), frame);
    ck_assert_int_eq(value_of("gold"), 7);
    ck_assert_int_eq(value_of("pc"), 0x0a);
}

TEST(a_call_follows_a_subroutine_that_moves)
{
    run("open %s", write_text("a.acc24", ".org c100\n end\nfirst: inc byte[c910]\n return\n"
                                         "second: inc byte[c911]\n return\n"));
    run("call second");
    change_file("a.acc24", "s/^first:/first: dec byte[c912]\\n/");
    run("reload");
    ck_assert_int_eq(value_of("byte[c911]"), 1);
    ck_assert_int_eq(value_of("byte[c910]"), 0);
}

typedef struct {
    uint64_t last, longest;
} Gaps;

static bool measure_gap(void *data, const char *task, uint64_t done, uint64_t total)
{
    Gaps *gaps = data;
    uint64_t now = the_machine()->clock.moment;
    if (now > gaps->last && now % (1 << 19)) gaps->longest = MAX(gaps->longest, now - gaps->last);
    gaps->last = now;
    return true;
}

/* A jump to a checkpoint is no work. */
TEST(a_long_run_is_recorded_and_replayed_a_little_at_a_time)
{
    run("open %s", write_text("a.acc24", ".org c100\ntop: long[c910] = long[c910] + 1\n goto top\n"));
    run("step 1000001");
    run("set byte[c920] = 1");
    Gaps gaps = {UINT64_MAX};
    the_session()->progress = (Progress){measure_gap, &gaps};
    run("record save inputs");
    gaps.last = UINT64_MAX;
    run("edit top long[c910] = long[c910] + 2");
    ck_assert_uint_eq(gaps.longest, RUN_BUDGET);
    ck_assert_int_eq(value_of("long[c910]"), 1000002);
}
