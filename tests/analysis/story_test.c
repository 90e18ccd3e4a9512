/* What `reach` and `check` say of walls, keys and landings. */
#include "support/legaia_game.h"
#include "support/made_ground.h"
#include "support/test.h"

#include <stdio.h>
#include <sys/stat.h>

#define SYSTEM ".record P1\nidle: yield\njump idle\n"
#define GOAL ".record P2\nflag.set 0x300\nyield\n.record P2 if=[0x300]\nyield\n"

static const struct {
    const char *drawing, *source, *verdict;
} barriers[] = {
    {"@..a..0",
     ".record P0\ntop: flag.jump_if_set 0x200, open\nyield\njump top\nopen: cflag.set 0\nyield\njump "
     "top\n" SYSTEM GOAL,
     "0x00 does not let the player through at 13, 10"},
    {"@..>..0#<.", SYSTEM GOAL, "a teleport is in the way at 13, 10"},
    {"@..2..0", SYSTEM GOAL ".record P2 unless=[0x200]\n@player teleport 11, 10\nyield\n",
     "P2[2] turns the player back at 13, 10"},
    {"@.....0",
     ".record P1\nnop.25\nflag.jump_if_set 0x200, idle\nwall.fill 13, 10, 13, 10\nidle: yield\njump "
     "idle\n" GOAL,
     "a wall is in the way at 13, 10"},
};

TEST_EACH(nothing_passes_a_door_a_teleport_a_band_or_a_wall_in_silence, COUNT(barriers))
{
    open_drawn_scene(barriers[index].drawing, barriers[index].source);
    const json_t *reply = run("reach P2[0]"), *walk = json_array_get(json_object_get(reply, "walks"), 0);
    ck_assert_str_eq(json_get_text(walk, "verdict"), barriers[index].verdict);
    ck_assert(json_is_false(json_object_get(walk, "walkable")) &&
              json_is_false(json_object_get(reply, "reachable")));
    assert_contains(run_text("check --run"), "no player can walk to where this record starts, past ");
    assert_contains(run_text("reach P2[0] --go"),
                    format("A player could not walk there: %s.", barriers[index].verdict));
}

TEST(a_painted_wall_is_listed_with_the_flag_that_keeps_it_away)
{
    open_drawn_scene(barriers[3].drawing, barriers[3].source);
    const char *text = run_text("reach P2[0]");
    assert_contains(text, "shuts   wall.fill 13, 10, 13, 10");
    assert_contains(text, "No script makes sure that flag[0x200] is set.");
    run("set flag[0x200] = 1");
    run("scene yard");
    assert_contains(run_text("reach P2[0]"), "the player can walk there");
}

/* Each flag is tested twice, and the first tests alone make more combinations than a search can keep. */
TEST_EACH(many_flags_that_must_all_be_set_do_not_make_a_place_impossible, 2)
{
    const char *early = "", *late = "";
    for (int i = 0; i < (index ? 40 : 6); i++) {
        early = format("%sflag.jump_if_set %d, early%d\ngold.add 1\nearly%d:\n", early, 0x100 + i, i, i);
        late = format("%sflag.jump_if_set %d, late%d\njump out\nlate%d:\n", late, 0x100 + i, i, i);
    }
    open_source(format(SYSTEM ".record P1 x=3 z=3\ntop:\n%s%sgoal: flag.set 0x20\nout: yield\njump top\n",
                       early, late));
    assert_lacks(run_text("reach goal"), "cannot hold");
    ck_assert(json_is_true(json_object_get(run("reach goal --go"), "arrived")));
}

static const char *smithy(const char *gate)
{
    return format(SYSTEM ".record P1 x=30 z=92\ntop: script.spawn forging\nyield\njump top\n"
                         ".record P1 x=33 z=92\ntop: item.jump_if_held 0x91, open\nyield\njump top\nopen: "
                         "flag.set 0x305\nyield\njump top\n"
                         ".record P2 forging %s\nitem.give 0x91\nyield\n",
                  gate);
}

TEST(a_key_behind_its_own_door_is_an_error)
{
    write_text("sound.s", smithy(""));
    write_text("circular.s", smithy("if=[0x305]"));
    ck_assert_int_eq(run_program("check sound.s --run --strict").status, 0);
    for (int against = 0; against < 2; against++) {
        Ran ran = run_program("check circular.s %s", against ? "--against sound.s" : "--run");
        assert_contains(
            ran.out,
            "a player needs that flag[0x305] is set, which needs that item 0x91 is held already [locked-in]");
        assert_contains(ran.out, "1 error and 0 warnings");
    }
}

TEST(an_item_that_nobody_gives_makes_a_place_unreachable_and_is_a_lost_goal)
{
    write_text("sound.s", smithy(""));
    change_file(write_text("robbed.s", smithy("")), "s/item.give 0x91/item.give 0x92/");
    run("open robbed.s");
    const json_t *reply = run("reach open");
    ck_assert(json_is_false(json_object_get(reply, "reachable")));
    ck_assert_str_eq(json_get_text(json_object_get(reply, "blocked"), "cause"), "nobody");
    assert_contains(run_program("check robbed.s --against sound.s").out,
                    "No script makes sure that item 0x91 is held. [lost-goal]");
    run("open sound.s");
    ck_assert(json_is_true(json_object_get(run("reach open"), "reachable")));
}

/* The player lands on `landing` of the yard, and its exit leads to the ending. */
static void write_game(const char *yard, const char *landing, const char *gate)
{
    MadeArchive entries = made_opening("yard", landing);
    made_drawn_scene(&entries, "yard", yard,
                     format(SYSTEM ".record P2 %s\nscene.change 0, \"edlast\", 0, 0, 0\nyield\n", gate));
    made_drawn_scene(&entries, "edlast", ".", SYSTEM);
    made_archive_open(&entries);
}

static const struct {
    const char *yard, *landing, *gate, *finding;
    bool can_be_finished;
} mods[] = {
    {">....0<#.", "12, 10", "", NULL, true},
    {">....0.#<", "12, 10", "",
     "the teleport at 10, 10 puts the player on tile 18, 10 of yard, from where there is no way on", true},
    {">....0<#.", "0, 0", "", "it puts the player on tile 0, 0 of yard, from where there is no way on"},
    {">....0<#.", "12, 10", "if=[0x035]", "`solve` plays the original to its ending, but gives up"},
    {">....0<#.", "12, 10", "if=[0x200]",
     "edlast error: no player can get to this scene, as one can in the original"},
};

TEST_EACH(against_reports_a_landing_with_no_way_on_and_a_lost_ending, COUNT(mods))
{
    write_game(mods[0].yard, mods[0].landing, mods[0].gate);
    ck_assert(!mkdir("old", 0700) && !rename("PROT.DAT", "old/PROT.DAT") &&
              !rename("CDNAME.TXT", "old/CDNAME.TXT"));
    write_game(mods[index].yard, mods[index].landing, mods[index].gate);
    Ran ran = run_program("check PROT.DAT --against old/PROT.DAT --strict");
    assert_contains(ran.out, mods[index].finding ? mods[index].finding : "0 errors and 0 warnings");
    ck_assert_int_eq(ran.status, mods[index].finding != NULL);
    ck_assert_int_eq(strstr(ran.out, "Played from a new game to its ending") != NULL,
                     mods[index].can_be_finished);
}

TEST(the_real_garden_is_quiet)
{
    open_real_state("stub");
    assert_contains(run_text("check --run --strict"), "0 errors and 0 warnings");
}

static const char *crowd(int actors)
{
    const char *source = SYSTEM;
    for (int i = 0; i < actors; i++)
        source =
            format("%s.record P1 x=%d z=%d\ntop: yield\njump top\n", source, 2 + i % 60 * 2, 2 + i / 60 * 2);
    return source;
}

TEST(the_most_actors_that_check_allows_leave_room_for_the_system_script)
{
    open_source(crowd(131));
    run("check --strict");
    run("tick");
    run("print ctx[0xfb].pc");
    open_source(crowd(132));
    run("tick");
    run_error("print ctx[0xfb].pc");
    write_text("crowd.s", crowd(200));
    assert_contains(run_program("check crowd.s --run").out,
                    "it has 200 actors and objects, and the game has room for 131");
}

/* Were each test to be played by a route of its own, the steps would grow with the square. */
TEST(a_long_row_of_tests_is_played_from_one_route)
{
    const char *tests = "";
    for (int i = 0; i < 100; i++)
        tests = format("%sflag.jump_if_set %d, next%d\n%s\nnext%d:\n", tests, 0x200 + i, i,
                       i == 70 ? "gflag.set 5\ngflag.wait_clear 5" : "gold.add 1", i);
    write_text("row.s", format(SYSTEM ".record P1 x=3 z=3\ntop:\n%syield\njump top\n", tests));
    const char *out = run_program("check row.s --run").out;
    assert_contains(out, "[stuck]");
    assert_lacks(out, "No run got to");
}
