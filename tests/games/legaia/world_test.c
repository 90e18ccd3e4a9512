/* What lies around the scripts: the map, clips, the bag, the party and the words in a line. */
#include "support/legaia_game.h"
#include "support/made_archive.h"

#define SYSTEM ".record P1\nidle: yield\njump idle\n"

static MadeMap map;

static void open_made(const char *source, Bytes clips)
{
    MadeArchive entries = {0};
    made_block(&entries, "init_data");
    made_filler(&entries, 3);
    made_scene(&entries, "place", source, &map, clips);
    made_archive_open(&entries);
    run("scene place");
    run_to("idle", "continue");
}

static const char *last_page(void)
{
    return json_get_text(json_object_get(last_call("dialogue"), "args"), "text");
}

TEST(a_new_tile_ends_the_polling_of_the_last)
{
    made_map_trigger(&map, 30, 19, 0);
    made_map_trigger(&map, 40, 40, 1);
    open_made(SYSTEM ".record P2\ngflag.set 19\nyield\n.record P2\nvar.add 1, 1\nyield\n", (Bytes){0});
    run("move 30 19");
    run("tick 3");
    run("move 40 40");
    run_to("idle", "continue");
    ck_assert_int_eq(value_of("var[1]"), 1);
}

TEST(an_actor_out_of_view_can_be_talked_to)
{
    open_source(SYSTEM ".record P1 a x=9 z=9\ngold.add 1\nyield\n");
    run("tick");
    run("set a.cflag[1] = 1");
    run("talk a");
    run_to("idle", "continue");
    ck_assert_int_eq(value_of("gold"), 501);
    run("set a.cflag[0] = 1");
    assert_contains(run_error("talk a"), "ignores contact");
}

TEST(the_system_script_sees_the_players_region)
{
    made_map_region(&map, 40, 100, 60, 120, 3);
    open_made(".record P1\ntop: flag.clear 0x19d\nregion.jump_if_in 3, inside\nyield\njump top\n"
              "inside: flag.set 0x19d\nyield\njump top\n",
              (Bytes){0});
    for (int x = 39; x <= 60; x += x == 40 ? 19 : 1) {
        run("move %d 110", x);
        run_to("idle", "continue");
        ck_assert_int_eq(value_of("flag[0x19d]"), x == 40 || x == 59);
    }
}

TEST(each_placed_object_with_a_row_is_a_context)
{
    made_map_object(&map, 9, 20, 1);
    made_map_object(&map, 30, 5, 1);
    made_map_object(&map, 31, 5, MAP_SCENERY);
    open_made(".record P0\nnop.25\nvar.add 0, 1\nyield\n.record P0\nnop.25\nvar.add 1, 1\nyield\n" SYSTEM,
              (Bytes){0});
    ck_assert(value_of("var[0]") == 0 && value_of("var[1]") == 2);
    ck_assert(value_of("ctx[1].x >> 7") == 30 && value_of("ctx[1].z >> 7") == 5);
}

TEST(an_actor_stands_on_the_floor)
{
    memset(map.grids + MAP_WALLS, 2, (size_t)MAP_TILES * MAP_TILES);
    open_made(".heights 0, 0, 96, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0\n" SYSTEM
              ".record P1 a x=9 z=9\nyield\n.record P2\n@a teleport 20, 20\nyield\n",
              (Bytes){0});
    run("spawn P2[0]");
    run_to("idle", "continue");
    ck_assert_int_eq(value_of("ctx[1].y"), -96);
}

static const char clip_scene[] = SYSTEM ".record P1 a clip=1 x=9 z=9\nyield\n"
                                        ".record P2\nflag.set 0x200\n@a clip.play 2\n@a lflag.clear 8\n@a "
                                        "lflag.wait_set 8\nflag.clear 0x200\nyield\n";

static int64_t frames_of_clip(void)
{
    run("watch flag[0x200]");
    run("spawn P2[0]");
    int64_t start = json_get_number(run_to("watch", "continue"), "frame");
    return json_get_number(run_to("watch", "continue"), "frame") - start;
}

TEST(a_clip_lasts_two_frames_a_pose_also_from_a_state)
{
    open_made(clip_scene, made_clips(2, 120));
    write_state("s.mc0");
    ck_assert_int_eq(frames_of_clip(), 240 - 2); /* the tick that starts it counts */

    run("open s.mc0");
    run("scene place");
    run_to("idle", "continue");
    ck_assert_int_eq(frames_of_clip(), 240 - 2);
    assert_lacks(run_text("calls"), "poses");
}

TEST(without_its_bank_the_length_of_a_clip_is_assumed)
{
    open_source(clip_scene);
    frames_of_clip();
    assert_contains(run_text("calls"), "15 poses");
}

TEST(a_state_keeps_its_map_for_the_next_load)
{
    made_map_trigger(&map, 30, 19, 0);
    open_made(SYSTEM ".record P2\nflag.set 0x200\nyield\n", (Bytes){0});
    run("open %s", write_state("s.mc0"));
    run("scene place");
    run_to("idle", "continue");
    run("move 30 19");
    run_to("idle", "continue");
    ck_assert_int_eq(value_of("flag[0x200]"), 1);
}

TEST(a_line_has_its_names_and_counters_filled_in)
{
    write_text("test.s", "var.set 1, 42\ntext \"{name 0} has {icon 0x0c}{colour 6}!\"\n");
    run("open test.s --save \"%s:1\"", data_path("legaia/cards/card.mcr"));
    run_to("end", "continue");
    assert_contains(last_page(), "Ansel has 42!");
}

TEST(the_lead_of_a_split_party_passes_on_square)
{
    open_source(".record P1\nnop.25\ntalk.trio 1, 2, 3, 0x300, 4\nyield\nidle: yield\njump idle\n"
                ".record P1 x=10 z=10\nyield\n.record P1 x=20 z=20\nyield\n.record P1 x=30 z=30\nyield\n"
                ".record P2\nvar.add 1, 1\nyield\n");
    run_to("idle", "continue");
    ck_assert(value_of("flag[0x00d]") && value_of("flag[0x010]"));
    run("set flag[0x301] = 1"); /* the second is out of play */
    run("press square");
    run_to("idle", "continue");
    ck_assert(!value_of("flag[0x010]") && value_of("flag[0x012]") && value_of("party[0]") == 2);
    ck_assert(value_of("player.x >> 7") == 30 && value_of("var[1]") == 1);
}

TEST(the_countdown_runs_while_the_player_is_free)
{
    open_source(".record P1\nnop.25\ntimer.start 0x200, 0x201, 100, 30\nyield\nidle: yield\njump idle\n");
    run("watch flag[0x200..0x201] if new != old");
    int64_t low = json_get_number(run_to("watch", "continue"), "frame");
    ck_assert(value_of("flag[0x201]") && !value_of("flag[0x200]"));
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "frame") - low, 28);
}

TEST(the_picker_offers_a_window_of_its_rows)
{
    open_source("menu.screen_4 [8, 4, 4, 0x38, 0x01]\n");
    run_to("choice", "continue");
    assert_contains(run_error("choose 5"), "from 1 to 4");
    run("choose 1");
    run_to("end", "continue");
    ck_assert_int_eq(value_of("flag[0x13c]"), 1);
}

TEST(the_log_names_the_player)
{
    open_source("@player model.set 2\n");
    run_to("end", "continue");
    assert_contains(run_text("calls"), "player");
}
