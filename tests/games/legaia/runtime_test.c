/* Scene load, engagement, text, triggers, faults, and what the host stub keeps. */
#include "support/test.h"

#define SYSTEM ".record P1\nidle: yield\njump idle\n"

static const char *location_of(const json_t *stop)
{
    return json_get_text(stop, "location");
}

TEST(the_harbor_is_a_true_softlock)
{
    open_fixture_scene("harbor");
    const json_t *stop = run_to("stuck", "continue");
    ck_assert_str_eq(location_of(stop), "P2[1]+0x14");
    assert_contains(json_get_text(stop, "message"), "gflag[5] to clear");
    assert_contains(run_error("talk 3"), "locked");
}

TEST(a_page_can_end_the_turn_before_the_write)
{
    open_fixture_scene("harbor");
    run("set flag[0x140] = 1");
    run("watch flag[0x2a4]");
    run_to("idle", "continue");
    run("talk 3");
    run_to("idle", "continue");
    run("talk 3");
    ck_assert_str_eq(location_of(run_to("watch", "continue")), "P1[1]+0x34");
}

TEST(a_tile_starts_its_cutscene_and_the_disc_supplies_the_next_scene)
{
    open_fixture_scene("harbor");
    run("set flag[0x140] = 1");
    run("set flag[0x2a4] = 1");
    run_to("idle", "continue");
    run("catch scene");
    run("move 25 46"); /* in both the map and the .PCH; the map's row wins */
    ck_assert_str_eq(json_get_text(run_to("catch", "continue"), "record"), "P2[0]");
    run("tick 2");
    ck_assert_str_eq(json_get_text(json_object_get(last_call("scene_load"), "args"), "name"), "mill01");
    ck_assert(value_of("player.x") == 12 * 128 + 64 && value_of("flag[0x2a4]"));
}

TEST(a_teleport_tile_moves_the_player_later)
{
    open_fixture_scene("harbor");
    run("set flag[0x140] = 1");
    run("tick");
    run("move 20 21");
    run("tick 19");
    ck_assert_int_eq(value_of("player.x >> 7"), 20);
    run("tick");
    ck_assert_int_eq(value_of("player.x"), 60 * 64 + 64);
}

TEST(gates_refuse_a_spawn_with_the_reason)
{
    open_source(SYSTEM ".record P2 unless=[0x10] if=[0x11]\nyield\n");
    assert_contains(run_error("spawn P2[0]"), "flag 0x011 is clear");
    run("set flag[0x10..0x11] = 1");
    assert_contains(run_error("spawn P2[0]"), "flag 0x010 is set");
    run("spawn P2[0] --force");
    ck_assert_int_eq(value_of("ctx[1].cflag[engaged]"), 1);
}

TEST(prologues_are_stepped_and_see_only_earlier_placements)
{
    open_source(SYSTEM ".record P1 a\nnop.25\n@b nop.48\nyield\n.record P1 b\nyield\n");
    ck_assert_str_eq(location_of(run_to("step", "step")), "P1[1]+0x06");
    ck_assert_str_eq(location_of(run_to("step", "step")), "P1[0]+0x05");
    ck_assert_int_eq(value_of("a.pc"), 6); /* it waits there for `b`, until it is next engaged */
}

TEST(respawn_and_spawn_run_a_prologue_from_inside_an_instruction)
{
    open_source(SYSTEM ".record P1 a x=3 z=4\nnop.25\ninside: gold.add 1\nyield\n"
                       ".record P2 cut\n@a teleport 9, 9\n@a respawn\n@a cflag.set dead\nwait 8\nactor.spawn "
                       "a\nflag.set 7\nyield\n");
    run("tick");
    run("spawn cut");
    run("break inside");
    run_to("breakpoint", "continue");
    ck_assert_int_eq(json_array_size(json_object_get(run("backtrace"), "frames")), 2);
    run_to("breakpoint", "continue");
    run_to("idle", "continue");
    ck_assert(value_of("gold") == 503 && value_of("flag[7]") && value_of("a.tile_x") == 3);
}

static const char *const asking =
    ".record P1\nagain: text \"%s\"\nchoice.3 one, two, three\nnop.25\ntext \"%s\"\ntext \"B\"\ntext \"C\"\n"
    "one: var.add 1, 1\njump again\ntwo: var.add 2, 1\njump again\nthree: game_over\nyield\n";

TEST(a_choice_waits_for_its_answer)
{
    open_source(format(asking, "Which?", "A"));
    assert_contains(json_get_text(run_to("choice", "continue"), "message"), "1  A\n  2  B\n  3  C");
    run_to("choice", "continue");
    assert_contains(run_error("choose 4"), "from 1 to 3");
    run("choose 2");
    run_to("choice", "continue");
    ck_assert(value_of("var[1]") == 0 && value_of("var[2]") == 1);
}

TEST(automatic_choices_take_each_option_in_turn)
{
    open_source(format(asking, "Which?", "A"));
    run("set choices auto");
    run_to("end", "continue");
    ck_assert(value_of("var[1]") == 1 && value_of("var[2]") == 1);
}

TEST(japanese_text_is_counted_and_recognised_in_an_extracted_scene)
{
    write_text("jp.s", format(".region japan\n%s", format(asking, "どれ？{name 0}", "はい")));
    run("asm jp.s -o jp.man");
    run("open jp.man");
    assert_contains(json_get_text(run_to("choice", "continue"), "message"), "1  はい\n  2  Ｂ");
    ck_assert_str_eq(json_get_text(json_object_get(last_call("dialogue"), "args"), "text"),
                     "どれ？{name 0x00}");
}

TEST(a_placement_carries_a_player_motion_on_after_its_turn)
{
    open_source(SYSTEM ".record P1 a\n@player teleport 5, 5\n@player walk_to 5, 7, 0\nyield\n");
    run("talk a");
    run_to("idle", "continue");
    ck_assert(value_of("player.z >> 7") == 7 && !value_of("a.cflag[busy]"));
}

TEST(an_invalid_instruction_is_a_fault_that_can_be_stepped_around)
{
    run("open --hex '51 42 20 51 43'");
    ck_assert_int_eq(json_get_number(run_to("fault", "continue"), "pc"), 2);
    run_to("fault", "continue");
    run("set pc = 3");
    run_to("end", "continue");
    ck_assert(value_of("flag[0x142]") && value_of("flag[0x143]"));
}

TEST(a_loop_that_never_yields_is_a_runaway)
{
    open_source("again: nop.48\njump again\n");
    assert_contains(json_get_text(run_to("fault", "continue"), "message"), "runaway");
}

TEST(a_run_that_never_repeats_meets_its_limit)
{
    open_source("again: gold.add 1\nyield\njump again\n");
    run("set limit frames 5000");
    run_to("limit", "continue");
}

TEST(a_write_to_code_takes_effect)
{
    open_source("again: gold.add 1\nyield\njump again\n");
    run("tick 2");
    run("write ctx[0].script+1 64");
    run("tick");
    ck_assert_int_eq(value_of("gold"), 602);
}

TEST(the_stub_keeps_what_scripts_read_back)
{
    open_source(
        "item.give 9\nitem.give 9\nitem.take 9\nitem.take 0x77\nparty.add 2\nparty.add 1\nequip.set 0x15, 5\n"
        "item.jump_if_worn 5, worn\ngame_over\nworn: item.take 5\nart.teach 1, 3\nart.jump_if_known 1, 3, "
        "known\ngame_over\n"
        "known: bgm.start 2016\ncamera.shot 2, 1, 0, [11, 22]\n");
    assert_contains(json_get_text(run_to("end", "continue"), "message"), "end of the code");
    ck_assert(value_of("bag[1]") == 9 && value_of("bag_count[1]") == 1 && value_of("bag_count[0]") == 4);
    ck_assert(value_of("party[1]") == 1 && value_of("party[2]") == 2 &&
              value_of("character[1].equipment[5]") == 0);
    ck_assert(value_of("camera[0]") == 11 && value_of("camera[9]") == 22 && !last_call("game_over"));
    ck_assert_int_eq(json_get_number(json_object_get(last_call("bgm_start"), "args"), "entry"), 1006);
}

TEST(stp_is_set_and_cleared_except_where_it_would_change_the_colour)
{
    open_source("vram.stp_set 0, 1\nvram.copy 0, 1, 2, 1, 16, 2\nvram.stp_clear 0, 1\n");
    run("set vram[1024] = 0x1234");
    run("set vram[1026] = 0x8000");
    run_to("end", "continue");
    ck_assert(value_of("vram[2064]") == 0x9234 && value_of("vram[2065]") == 0);
    ck_assert(value_of("vram[1024]") == 0x1234 && value_of("vram[1026]") == 0x8000);
}

TEST(the_real_games_names_apply_to_its_scenes_only)
{
    open_source(".scene town01\n.record P1\nflag.set 0x142\nyield\n");
    assert_contains(run_text("list P1[0]"), "flag.set caruban_beaten");
    open_source(".scene harbor\n.record P1\nflag.set 0x142\ncflag.set 10\nyield\n");
    assert_contains(run_text("list P1[0]"), "flag.set 0x142");
    assert_contains(run_text("list P1[0]"), "cflag.set busy");
}

TEST(a_button_is_held_until_it_is_released)
{
    open_source(".record P1\ntop: pad.jump_if_square held\nflag.clear 0x200\nyield\njump top\n"
                "held: flag.set 0x200\nyield\njump top\n");
    run("hold square");
    run("tick 4");
    ck_assert_int_eq(value_of("flag[0x200]"), 1);
    run("release");
    run("tick 4");
    ck_assert_int_eq(value_of("flag[0x200]"), 0);
}

TEST_EACH(a_minigame_ends_as_the_user_has_said, 2)
{
    open_source(".record P1\ntop: yield\njump top\n.record P2\nminigame.start 100\nyield\n");
    run("set minigame %s", index ? "win" : "lose");
    run("set flag[0x50a] = %d", !index);
    run("spawn P2[0]");
    run("continue");
    ck_assert_int_eq(value_of("flag[0x50a]"), index);
}
