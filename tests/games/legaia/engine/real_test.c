/* What only the real game's code can show. real_state_test.c plays its cutscene on both engines. */
#include "support/field_script.h"
#include "support/legaia_game.h"

TEST(verify_finds_no_difference_in_the_whole_cutscene)
{
    open_real_state("game");
    const json_t *verdict = run("verify"), *ticks = json_object_get(verdict, "ticks");
    ck_assert_str_eq(json_get_text(json_object_get(verdict, "stop"), "location"), "P2[2]+0x8a7");
    ck_assert(json_get_number(verdict, "agreed") > 1500 && json_get_number(verdict, "skipped") == 0);
    ck_assert(json_get_number(ticks, "agreed") > 1500 && json_get_number(ticks, "skipped") == 0);
}

TEST(the_end_of_a_turn_is_not_put_down_to_the_stub)
{
    open_real_state("game");
    run("step");
    assert_lacks(run_text("finish"), "stub");
}

TEST(an_edit_of_the_cutscene_runs_on_the_games_code)
{
    open_real_state("game");
    run("edit P2[2]+0x8a7 gold.add 1");
    int64_t gold = value_of("gold");
    run("watch gold");
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "new"), gold + 1);
    ck_assert_str_eq(json_get_text(run("info engine"), "engine"), "game");
}

TEST(the_cutscene_runs_backwards_through_its_battle)
{
    open_real_state("game");
    run_to("scene", "continue");
    run("watch flag[0x63b]");
    ck_assert_str_eq(json_get_text(run_to("watch", "reverse-continue"), "record"), "P2[1]");
    run("delete");
    ck_assert_int_eq(json_get_number(run_to("scene", "continue"), "step"), 721);
}

TEST(verify_finds_no_difference_in_a_walk_over_a_ledge)
{
    open_real_state("game");
    run("set flag[0x1c9] = 1");
    run("set flag[0x332] = 1");
    run("scene teien");
    run("continue");
    run("move 43 31");
    run("walk 45 40 --later");
    ck_assert_int_gt(json_get_number(json_object_get(run("verify"), "ticks"), "agreed"), 30);
}

TEST(verify_finds_no_difference_among_wanderers_on_a_waving_floor)
{
    const char *source =
        write_text("scene.s", ".record P1\n nop.25\n floor.wave 0, 0, 38, 30, 2\n top: yield\n jump top\n"
                              ".record P1 model=1 clip=1 x=28 z=89\n nop.25\n yield\n"
                              ".record P1 model=1 clip=1 x=29.5 z=91.5\n nop.25\n yield\n"
                              ".record IDLE actors=[1] modes=[0]\n idle.otherwise\n idle.clips 1, 2\n"
                              "idle.wander 27, 89, 29, 220\n idle.restart\n"
                              ".record IDLE actors=[2] modes=[0]\n idle.otherwise\n idle.clips 1, 2\n"
                              "idle.roam 127, 127, 1, 1\n idle.restart\n");
    run("open %s --engine \"%s\"", source, real_state_path());
    ck_assert_int_gt(json_get_number(json_object_get(run("verify"), "ticks"), "agreed"), 150);
}

TEST_EACH(verify_finds_no_difference_in_random_scenes, 8)
{
    const char *source = write_text("scene.s", random_field_scene(&(Random){(uint64_t)index}));
    run("open %s --engine \"%s\"", source, real_state_path());
    run("set choices auto");
    run("set limit frames 200");
    run("verify");
    run("talk %d --force", 1 + index % 3);
    run("spawn P2[%d] --force", index % 2);
    ck_assert_int_gt(json_get_number(run("verify"), "agreed"), 0);
}
