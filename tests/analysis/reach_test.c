/* `reach`, and `reach --go`. */
#include "support/test.h"

static const char toll[] = ".name flag 0x200 paid\n"
                           ".record P1\n"
                           "idle:  yield\n"
                           "       jump idle\n"
                           ".record P1 keeper x=10 z=12\n"
                           "ask:   text \"Pass?\"\n"
                           "       choice.2 leave, pay\n"
                           "       text \"Leave\"\n"
                           "       text \"Pay\"\n"
                           "pay:   gold.jump_if_below 1000, leave\n"
                           "       item.jump_if_held 0x80, has\n"
                           "       jump leave\n"
                           "has:   script.spawn opening\n"
                           "leave: yield\n"
                           "       jump ask\n"
                           ".record P1 clerk\n"
                           "again: flag.set 0x201\n"
                           "       item.give 0x80\n"
                           "       flag.jump_if_set 0x201, done\n"
                           "never: bgm.start 1\n"
                           "done:  yield\n"
                           "       jump again\n"
                           ".record P2 opening unless=[paid] if=[0x201]\n"
                           "       flag.set paid\n"
                           "       yield\n"
                           "after: bgm.start 2\n"
                           "       yield\n";

/* The route's steps, one to a line, as "kind: what: now". */
static const char *route_to(const char *location)
{
    const json_t *route = json_object_get(run("reach %s", location), "route"), *step = NULL;
    const char *lines = "";
    size_t i = 0;
    json_array_foreach (route, i, step)
        lines = format("%s%s: %s: %s\n", lines, json_get_text(step, "kind"), json_get_text(step, "what"),
                       json_get_text(step, "now"));
    return lines;
}

TEST(the_route_has_the_start_choices_gold_items_and_gates)
{
    open_source(toll);
    ck_assert_str_eq(route_to("opening"), "start: talking to 0x01 keeper at 10, 12: \n"
                                          "choice: the answer is 2, \"Pay\": \n"
                                          "test: gold is at least 1000: fails\n"
                                          "test: item 0x80 is held: fails\n"
                                          "spawn: script.spawn opening: \n"
                                          "gate: flag[0x200] paid is clear: holds\n"
                                          "gate: flag[0x201] is set: fails\n"
                                          "arrive: flag.set paid: \n");
    const char *text = run_text("reach opening");
    assert_contains(
        text,
        "item 0x80 is held:\nlocation    can start  instruction\nP1[2]+0x07  yes        item.give 0x80\n");
    assert_contains(
        text,
        "flag[0x201] is set:\nlocation    can start  instruction\nP1[2]+0x05  yes        flag.set 0x201\n");

    run("set gold = 1000");
    assert_contains(route_to("opening"), "gold is at least 1000: holds");
}

TEST(go_forces_only_what_fails_and_its_commands_do_the_same_again)
{
    open_source(toll);
    run("set flag[0x201] = 1");
    assert_contains(run_text("reach opening --go"),
                    "Forced:\n    talk 0x01\n    choose 2\n    set gold = 1000\n    set bag[1] = 0x80\n    "
                    "set bag_count[1] = 1\n[");

    open_source(toll);
    const json_t *commands = json_object_get(run("reach opening --go"), "commands");
    int64_t step = value_of("step");
    open_source(toll);
    for (size_t i = 0; i < json_array_size(commands); i++)
        run("%s", json_string_value(json_array_get(commands, i)));
    ck_assert_int_eq(value_of("step"), step);
    run("step");
    ck_assert_int_eq(value_of("paid"), 1);
}

TEST(what_cannot_run_is_said_and_nothing_is_changed)
{
    open_source(toll);
    ck_assert(json_is_false(json_object_get(run("reach never"), "reachable")));
    assert_contains(route_to("never"), "flag[0x201] is clear: cannot hold");
    assert_contains(run_error("reach never --go"), "does not arrive, so nothing was changed");
    assert_contains(run_text("reach after"), "never runs: the yield before it ends the script");
    assert_contains(run_error("reach after --go"), "does not arrive");
    ck_assert(value_of("step") == 0 && value_of("flag[0x201]") == 0);
}

/* Each script goes on to `goal` if all its tests fall through. A new game has 500 gold and five of item 0x77.
 */
static const struct {
    const char *script, *last_test;
} changes[] = {
    {"gold.jump_if_below 500, out\ngold.add -400\ngold.jump_if_below 300, out",
     "gold is at least 300 by then, so at least 700 now: fails"},
    {"gold.add 400\ngold.jump_if_below 900, out", "so at least 500 now: holds"},
    {"gold.add -900\ngold.add 100\ngold.jump_if_above 100, out", "so at most 900 now: holds"},
    {"coins.add 5\ncoins.jump_if_above 4, out", "so at most -1 now: fails"},
    {"var.sub 1, 2\nvar1.jump_if_below 0, out", "so at least 2 now: fails"},
    {"var.add 1, -1\nvar1.jump_if_above 0, out", "var[1] is at most 0: may change first"},
    {"var.set 1, 0\ncount: var.add 1, 1\nvar1.jump_if_below 100, count", "at least 100: may change first"},
    {"item.take 0x77\nitem.jump_if_held 0x77, goal\njump out", "item 0x77 is held: may change first"},
    {"item.give 0x21\nitem.jump_if_worn 0x21, goal\njump out", "item 0x21 is worn: may change first"},
    {"walk_to 3, 3, 0\ncflag.jump_if_set busy, out", "busy is clear: may change first"},
    {"coins.add 1\nflag.jump_if_set 8, out", "flag[0x008] is clear: may change first"},
    {"coins.add 1\nflag.jump_if_set 0x35, out", "flag[0x035] is clear: holds"},
    {"teleport 40, 40\nbox.jump_if_outside 9, 9, 11, 11, out", "11, 11: may change first"},
};

static void open_actor(const char *script)
{
    open_source(format(".record P1\nidle: yield\njump idle\n.record P1 x=10 z=10\n"
                       "top: %s\ngoal: bgm.start 1\nout: yield\njump top\n",
                       script));
}

TEST_EACH(a_test_is_judged_by_what_the_route_has_done_before_it, COUNT(changes))
{
    open_actor(changes[index].script);
    assert_contains(route_to("goal"), format("%s\narrive", changes[index].last_test));
    ck_assert(json_is_true(json_object_get(run("reach goal --go"), "arrived")));
}

TEST(a_sum_that_cannot_come_out_is_not_reached_by_talking_again)
{
    open_actor("gold.jump_if_above 100, out\ngold.add 10\ngold.jump_if_below 500, out");
    assert_contains(route_to("goal"), "gold is at least 500: cannot hold");
}

TEST(a_script_runs_on_before_the_cutscene_that_it_starts)
{
    open_source(
        ".record P1\nidle: yield\njump idle\n.record P1\ntop: script.spawn film\ngold.add -400\nyield\n"
        "jump top\n.record P2 film\ngold.jump_if_below 300, out\ngoal: bgm.start 1\nout: yield\n");
    assert_contains(route_to("goal"), "so at least 700 now: fails");
}

TEST(go_ends_a_wait_that_two_runs_of_a_cutscene_share)
{
    open_source(
        ".record P1\nidle: yield\njump idle\n.record P1\ntop: script.spawn film\nscript.spawn film\nyield\n"
        "jump top\n.record P2 film\nface 0\nflag.wait_set 0x200\nface 1\ngoal: yield\n");
    assert_contains(run_text("reach goal --go"), "set flag[0x200] = 1");
}

TEST(a_catchpoint_on_the_way_stops_it_and_it_says_so)
{
    open_source(toll);
    run("catch text");
    const json_t *reply = run("reach opening --go");
    ck_assert(json_is_false(json_object_get(reply, "arrived")));
    assert_contains(json_get_text(reply, "message"), "It has not arrived: the run stopped as catch");
}

static const char *const branches[] = {
    "random.jump_if_below 100,",
    "hp.jump_if_below 0, 20,",
    "level.jump_if_above 0, 20,",
    "region.jump_if_in 3,",
    "coins.jump_if_above 30,",
    "gold32.jump_if_above 0,",
    "@0xf8 box.jump_if_outside 3, 3, 5, 5,",
    "pad.jump_if_cross",
    "pad.jump_if_dir 3,",
    "var1.jump_if_above 4,",
    "item.jump_if_held 0x77,",
    "item.jump_if_worn 0x21,",
    "gflag.jump_if_set 28,",
    "lflag.jump_if_set 5,",
    "@0xf8 cflag.jump_if_set 25,",
};

TEST_EACH(go_takes_each_branch_both_ways, COUNT(branches))
{
    open_source(format(".record P1\nidle: yield\njump idle\n"
                       ".record P1\ntop: %s taken%s\npassed: bgm.start 1\nyield\njump top\ntaken: bgm.start "
                       "2\nyield\njump top\n",
                       branches[index], starts_with(branches[index], "gold32") ? ", 2" : ""));
    for (int i = 0; i < 4; i++) {
        const char *text = run_text("reach %s --go", i % 2 ? "taken" : "passed");
        assert_contains(text, i % 2 ? ": bgm.start 2\n" : ": bgm.start 1\n");
        assert_lacks(text, "not arrived");
    }
}

TEST(a_tile_is_walked_to_from_each_entrance)
{
    open_fixture_scene("");
    assert_contains(run_text("reach harbor:P2[2]"), "leads, the run stops on the way, as stuck");
    run("set flag[0x140] = 1");
    const char *text = run_text("reach harbor:P2[2]");
    assert_contains(text, "From tile 21, 40, where opdawn:P2[0]+0x15 leads, the player can walk there.");
    assert_contains(text, "From tile 71, 36, where mill01:P2[0]+0x0c leads, a wall is in the way at ");
}

TEST(go_gets_past_a_scene_that_is_stuck_from_the_start)
{
    open_fixture_scene("");
    assert_contains(run_text("reach harbor:P2[2] --go"),
                    "    scene harbor\n    spawn P2[2] --force\n    set flag[0x2a4] = 1\n");
    assert_contains(run_text("reach P2[1]+0x16 --go"), "set gflag[5] = 0");
}
