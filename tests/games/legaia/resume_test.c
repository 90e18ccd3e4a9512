/* A game that is dumped and reopened runs on as if it had never stopped. */
#include "games/legaia/formats/map.h"
#include "games/legaia/state/nodes.h"
#include "support/field_script.h"
#include "support/legaia_game.h"

static void stage(const char *script)
{
    open_source(format(".scene stage\n.record P1\nnop.25\nscript.spawn 3\nyield\nidle: yield\njump idle\n"
                       ".record P1 clip=1 x=17 z=27\nnop.25\nyield\nwait 9\ntext \"Me "
                       "too.\"\nnop.25\nflag.set 0x102\nyield\n"
                       ".record P1 clip=1 x=20 z=27\nyield\n.record P2\n%s\nflag.set 0x100\nyield\n",
                       script));
}

/* The flags, the gold, and where each context is in its script and on the stage. */
static const char *outcome(void)
{
    const Field *f = as_const_field(the_machine());
    Text text = {0};
    text_printf(&text, "%sgold %u\n", run_text("info flags"), peek32(f, RAM_GOLD));
    NodeList list = nodes_list_contexts(f);
    list.items[list.count++] = player(f);
    for (const Node *node = list.items; node < list.items + list.count; node++)
        text_printf(&text, "%#x at %#x, (%d, %d)\n", node_id(f, *node), peek16(f, *node + NODE_PC),
                    peek_s16(f, *node + NODE_X), peek_s16(f, *node + NODE_Z));
    const char *string = format("%s", text_string(&text));
    array_free(&text);
    return string;
}

static const char cutscene[] = "@1 walk_to 19, 25, 0\n@player hop 18, 20, 96, 12\nwait 5\ntext \"Up we "
                               "go.\"\nnop.25\n@1 cflag.set engaged\n"
                               "@2 hop 22, 22, 30, 8\n@player walk_to 19, 21, 0\n@player nop.48\nflag.set "
                               "0x101\ntext \"Well?\"\nchoice.2 yes, no\n"
                               "text \"Yes\"\ntext \"No\"\nno: flag.set 0x103\nyes: @1 turn 2, 6\n@1 "
                               "clut.set 0, 0, 0, 0, 0, 0, 6\n@1 nop.48\n"
                               "menu.save 0\n@2 hop 0, 0, 30, 6\n@2 cflag.wait_clear busy\ngold.add 10";

TEST(a_cutscene_dumped_at_any_tick_ends_the_same)
{
    stage(cutscene);
    run("set choices auto");
    int64_t ticks = json_get_number(run_to("idle", "continue"), "frame") / 2;
    const char *unbroken = outcome();
    assert_contains(unbroken, "0x100");
    ck_assert_int_gt(ticks, 20);
    for (int tick = 0; tick <= ticks; tick++) {
        stage(cutscene);
        run("set choices auto");
        if (tick) run("tick %d", tick);
        run("open %s", write_state("tick.mc0"));
        run("set choices auto");
        run_to("idle", "continue");
        ck_assert_msg(same(outcome(), unbroken), "from tick %d:\n%s\nand not:\n%s", tick, outcome(),
                      unbroken);
    }
}

/* Nothing is assumed, and the two runs agree to the tick. */
TEST_EACH(random_scenes_run_on_in_step, 12)
{
    Random random = {(uint64_t)index + 1};
    const Host *host = NULL;
    do {
        open_source(random_field_scene(&random));
        run("set choices auto");
        run("tick %u", 1 + random_below(&random, 12));
        host = as_field(the_machine())->host;
    } while (host->world.request);
    Host *before = allocate(1, sizeof *before);
    *before = *host;
    write_state("random.mc0");
    run("tick 40");
    const char *unbroken = outcome();

    run("open random.mc0");
    Host *reopened = as_field(the_machine())->host;
    reopened->random = before->random; /* the stub's own habits are not the game's to save */
    memcpy(reopened->world.choices, before->world.choices, sizeof before->world.choices);
    free(before);
    run("set choices auto");
    run("tick 40");
    ck_assert_str_eq(outcome(), unbroken);
}

static const char *const countdowns[] = {
    "@1 hop 22, 22, 30, 40\n@1 nop.48",
    "@player hop 22, 22, 30, 40\ncflag.wait_clear busy",
    "@1 crawl.start [\"one\"]\n@1 nop.48",
    "@1 clut.set 0, 0, 0, 0, 0, 0, 40\n@1 nop.48",
};

TEST_EACH(each_countdown_goes_on_where_it_stood, COUNT(countdowns))
{
    stage(countdowns[index]);
    run("tick 3");
    write_state("s.mc0");
    run("watch flag[0x100]");
    int64_t left = json_get_number(run_to("watch", "continue"), "frame") - 3 * 2;

    assert_lacks(run_text("open s.mc0"), "Assumed");
    assert_contains(run_text("info contexts"), "to end");
    run("watch flag[0x100]");
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "frame"), left);
}

TEST(the_games_own_pager_and_glide_are_taken_over)
{
    stage("text \"Well?\"\nchoice.2 yes, yes\ntext \"Yes\"\ntext \"No\"\nyes: camera.wait");
    run_to("choice", "continue");
    run("set u32[%u] = 0x19", RAM_BOX);
    run("set u32[%u] = u32[%u] + 3", RAM_BOX_TEXT, RAM_BOX_TEXT);
    run("spawn P2[0] --force");
    NodeList list = nodes_list_contexts(as_field(the_machine()));
    run("set u32[%u] = %u", list.items[2] + NODE_TICK, TICK_CAMERA_GLIDE);
    run("write %u 0a006400", list.items[2] + 0x9C);

    assert_contains(run_text("open %s", write_state("s.mc0")), "its page is shown afresh");
    assert_contains(json_get_text(last_call("dialogue"), "call"), "\"Well?\"");
    run_to("choice", "continue");
    run("choose 1");
    run("watch flag[0x100]");
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "frame"), 100 - 10);
}

TEST(a_frozen_game_shows_its_wait_before_anything_runs)
{
    open_fixture_scene("harbor");
    run_to("stuck", "continue");
    const char *contexts = run_text("info contexts");
    assert_contains(run_text("open %s", write_state("frozen.mc0")), "1 of");
    ck_assert_str_eq(run_text("info contexts"), contexts);
    ck_assert_str_eq(json_get_text(run_to("stuck", "continue"), "record"), "P2[1]");
}

TEST(a_plain_dump_of_a_frozen_game_stays_frozen)
{
    open_fixture_scene("harbor");
    run_to("stuck", "continue");
    assert_contains(run_text("open %s", write_dump("ram.bin")), "it waits for is still set");
    assert_contains(run_text("print gflag[5]"), "unknown");
    const char *stop = run_text("continue");
    assert_contains(stop, "dt=2, gflags=0x20");
    assert_contains(stop, "stuck: 0x06");
    assert_lacks(run_text("continue"), "assumed");

    run("open ram.bin");
    run("set gflag[5] = 0");
    run_to("idle", "continue");
}

TEST(a_plain_dump_finds_its_map)
{
    open_fixture_scene("harbor");
    run("tick");
    run("open %s", write_dump("ram.bin"));
    run("tick");
    ck_assert_int_eq(value_of("u32[%u]", RAM_MAP), HOME_MAP);
}

TEST(a_stale_block_of_triggers_is_not_taken_for_the_map)
{
    open_fixture_scene("harbor");
    run("tick");
    uint8_t *ram = the_machine()->bytes;
    memcpy(ram + 0x30000, ram + HOME_MAP % RAM_SIZE + MAP_TRIGGERS, MAP_FILE_SIZE - MAP_TRIGGERS);
    run("set u32[%u] = 0", RAM_PRESCRIPT);
    run("open %s", write_dump("ram.bin"));
    run("tick");
    int64_t map = value_of("u32[%u]", RAM_MAP);
    ck_assert(map == HOME_MAP || map == 0);
}

TEST_EACH(the_game_comes_back_from_a_battle_or_a_menu, 2)
{
    stage("wait 20\n@1 hop 22, 22, 30, 8\n@1 nop.48");
    run("tick 11");
    run("set u16[%u] = %d", RAM_MODE, (index ? MODE_MENU : MODE_BATTLE) + 1);
    assert_contains(run_text("open %s", write_state("s.mc0")), "no field script is running");
    assert_contains(run_text("info contexts"), "No script is running");
    run("watch flag[0x100]");
    run_to("watch", "continue");
    ck_assert_int_eq(last_call("battle_end") == NULL, index);
}

TEST(a_scene_change_under_way_is_carried_out)
{
    stage("scene.change 0, \"mill01\", 9, 9, 0\nhere: jump here");
    run("tick");
    run("open %s", write_state("s.mc0"));
    assert_contains(json_get_text(run_to("scene", "continue"), "message"), "mill01");
    open_fixture_scene("--state s.mc0");
    run("continue");
    assert_contains(json_get_text(last_call("scene_load"), "call"), "mill01");
}
