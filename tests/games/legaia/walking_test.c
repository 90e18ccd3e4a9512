/* The pad, `walk` and `visit`; shops and the bag. */
#include "games/legaia/state/host.h"
#include "support/legaia_game.h"
#include "support/made_ground.h"

#define SYSTEM ".record P1\nidle: yield\njump idle\n"
#define SETS(flag) ".record P2\nflag.set " #flag "\nyield\n"
#define TALKER(place) ".record P1 " place "\nagain: var.add 0, 1\nyield\njump again\n"

static const char *player_tile(void)
{
    return format("%d %d", (int)value_of("ctx[0xf8].x >> 7"), (int)value_of("ctx[0xf8].z >> 7"));
}

/* Each is where the game's own code leaves a player who starts in the middle of tile 11, 11. */
static const struct {
    const char *drawing, *source, *button;
    int ticks, x, z;
} pushes[] = {
    {"....\n.@..\n....", SYSTEM, "right", 3, 1472 + 3 * 16, 1472},
    {"...\n.@.\n...", SYSTEM, "right", 30, 1664 - 46, 1472},
    {"...\n.@.\n...", SYSTEM, "left", 30, 1280 + 46, 1472},
    {"...\n.@.\n...", SYSTEM, "up", 30, 1472, 1664 - 46},
    {"...\n.@.\n...", SYSTEM, "down", 30, 1472, 1280 + 46},
    {"....\n.@..\n....", SYSTEM TALKER("x=13 z=11"), "right", 30, 1728 - 102, 1472},
    {"....\n.@.a\n....", ".record P0\nagain: yield\njump again\n" SYSTEM, "right", 30, 1728 - 142, 1472},
};

TEST_EACH(a_held_direction_moves_the_player_up_to_what_is_solid, COUNT(pushes))
{
    open_drawn_scene(pushes[index].drawing, pushes[index].source);
    run("continue");
    run("hold %s", pushes[index].button);
    run("tick %d", pushes[index].ticks);
    ck_assert_int_eq(value_of("ctx[0xf8].x"), pushes[index].x);
    ck_assert_int_eq(value_of("ctx[0xf8].z"), pushes[index].z);
}

TEST(a_walk_goes_round_walls_people_and_triggers_in_game_time)
{
    open_drawn_scene("@.0..\n.#...\n.....", SYSTEM TALKER("x=13 z=11") SETS(0x200));
    const json_t *stop = run_to("idle", "walk 14 10");
    assert_contains(json_get_text(stop, "message"), "on tile 14, 10");
    ck_assert_int_gt(json_get_number(stop, "frame"), 7 * 16);
    ck_assert(!value_of("flag[0x200]") && !value_of("var[0]"));
    run("walk 12 10");
    ck_assert(value_of("flag[0x200]"));
}

TEST(a_trigger_in_the_only_way_fires)
{
    open_drawn_scene("@.0..", SYSTEM SETS(0x200));
    run("walk 14 10");
    ck_assert(value_of("flag[0x200]"));
    ck_assert_str_eq(player_tile(), "14 10");
}

#define LOCKED "again: flag.jump_if_set 0x200, open\ntext \"Locked.\"\nyield\njump again\nopen: "

/* Flag 0x200 takes each away. */
static const struct {
    const char *drawing, *source, *obstacle;
} obstacles[] = {
    {"@..a...", ".record P0 door\n" LOCKED "cflag.set 0\nyield\njump again\n" SYSTEM,
     "0x00 locked does not let the player through at 13, 10"},
    {"@..a##.", ".record P0\n" LOCKED "@player teleport 16, 10\nyield\njump again\n" SYSTEM,
     "0x00 locked does not let the player through at 13, 10"},
    {"@..0...",
     SYSTEM ".record P2 unless=[0x200]\n@player walk.step 2, 1\n@player cflag.wait_clear busy\nyield\n",
     "P2[0] turns the player back at 13, 10"},
    {"@......",
     ".record P1\nidle: flag.jump_if_set 0x200, out\n@player box.jump_if_outside 13, 0, 13, 20, out\n"
     "script.spawn back\nout: yield\njump idle\n.record P2 back\n@player teleport 11, 10\nyield\n",
     "P2[0] turns the player back at 13, 10"},
    {"@......",
     ".record P1\nidle: flag.jump_if_set 0x200, gone\nyield\njump idle\ngone: @1 teleport 40, "
     "40\nyield\njump "
     "idle\n" TALKER("x=13 z=10"),
     "0x01 is in the way at 13, 10"},
    {"@..#...",
     ".record P1\nidle: flag.jump_if_set 0x200, gone\nyield\njump idle\ngone: wall.clear 13, 10, 13, "
     "10\nyield\n"
     "jump idle\n",
     "a wall is in the way at 13, 10"},
    {"@..0...", SYSTEM ".record P2 unless=[0x200]\ngame_over\nyield\n", "the run stops on the way, as end"},
};

TEST_EACH(an_obstacle_is_named_and_nothing_changes, COUNT(obstacles))
{
    open_drawn_scene(obstacles[index].drawing, obstacles[index].source);
    assert_contains(run_error("walk 16 10"), obstacles[index].obstacle);
    ck_assert_int_eq(value_of("frame"), 0);
    run("set flag[0x200] = 1");
    run_to("idle", "walk 16 10");
    ck_assert_str_eq(player_tile(), "16 10");
}

TEST(a_teleport_is_a_way_but_cannot_be_crossed)
{
    open_drawn_scene("@.>..#<..", SYSTEM);
    assert_contains(run_error("walk 14 10"), "a teleport is in the way at 12, 10");
    run("walk 18 10");
    ck_assert_str_eq(player_tile(), "18 10");
}

TEST(a_ledge_is_hopped_and_locks_the_player_meanwhile)
{
    open_drawn_scene("@..^^^", SYSTEM);
    run("trace watch ctx[0xf8].y if new < -192");
    ck_assert(json_object_get(run("walk 15 10"), "output"));
    ck_assert_int_eq(value_of("ctx[0xf8].y"), -192);
    run("walk 10 10");
    ck_assert_int_eq(value_of("ctx[0xf8].y"), 0);
}

TEST(a_visit_talks_once_even_to_someone_who_wanders_and_with_the_pad_turned)
{
    open_drawn_scene("@.......\n........\n........\n........",
                     ".record P1\nnop.25\npad.rotate 3\nidle: yield\njump idle\n" TALKER(
                         "pacer x=15 z=12") ".section 0\n.byte 8, 4, 12, 0, 0, 0\n"
                                            ".record IDLE actors=[1]\nidle.otherwise\nidle.wander 14, 10, "
                                            "17, 13\nidle.restart\n");
    run("walk 1");
    ck_assert_int_eq(value_of("var[0]"), 0);
    run("walk 10 13");
    run("visit 1");
    ck_assert_int_eq(value_of("var[0]"), 1);
}

TEST(a_walk_goes_on_after_a_choice_and_is_recorded)
{
    open_drawn_scene("@.0..",
                     SYSTEM ".record P2\ntext \"On?\"\nchoice.2 a, a\ntext \"Y\"\ntext \"N\"\na: yield\n");
    run_to("choice", "walk 14 10");
    run("choose 1");
    run_to("idle", "continue");
    ck_assert_str_eq(player_tile(), "14 10");
    int64_t frame = value_of("frame");
    run("record save walk.txt");
    assert_contains((const char *)read_file("walk.txt").data, "walk 14 10 --later\ncontinue --expect choice");
    run("open PROT.DAT");
    run("source walk.txt");
    ck_assert_int_eq(value_of("frame"), frame);
}

/* Cells are half a tile, and a corridor of one is passable. The flood here is the test's own. */
static void flood_cells(Bytes map, int x, int z, bool (*seen)[GROUND_CELLS])
{
    SCOPED IntList queue = {0};
    for (array_push(&queue, z * GROUND_CELLS + x); queue.count;) {
        int cell = queue.items[--queue.count];
        x = cell % GROUND_CELLS;
        z = cell / GROUND_CELLS;
        if (seen[z][x] || map_cell_is_wall(map, x, z)) continue;
        seen[z][x] = true;
        for (int way = 0; way < 8; way += 2)
            array_push(&queue, ((z + compass_z(way)) & 255) * GROUND_CELLS + ((x + compass_x(way)) & 255));
    }
}

TEST_EACH(in_a_maze_of_single_cells_it_gets_wherever_a_flood_does, 6)
{
    enum { SIDE = 12, WALKS = 40 };
    const char *drawing = "@";
    for (int tile = 1; tile < SIDE * SIDE; tile++)
        drawing = format("%s%s.", drawing, tile % SIDE ? "" : "\n");
    open_drawn_scene(drawing, SYSTEM);
    run("set dt = %d", 2 + index % 3);
    run("tick");
    Random random = {(uint64_t)index};
    for (uint32_t tile = 1; tile < SIDE * SIDE; tile++) {
        uint32_t walls = HOME_MAP + MAP_WALLS + (11 + tile / SIDE) * MAP_TILES + 10 + tile % SIDE;
        uint32_t halves = random_below(&random, 256); /* so that a cell in four is wall */
        run("set u8[%u] = %u", walls, (halves & halves >> 4) << 4);
    }
    static bool seen[GROUND_CELLS][GROUND_CELLS];
    flood_cells(resident_map(as_field(the_machine())), 20, 20, seen);
    for (int i = 0; i < WALKS; i++) {
        int x = 2 * (10 + (int)random_below(&random, SIDE)), z = 2 * (10 + (int)random_below(&random, SIDE));
        if (!seen[z][x] && !seen[z][x + 1] && !seen[z + 1][x] && !seen[z + 1][x + 1]) {
            assert_contains(run_error("walk %d %d", x / 2, z / 2), "a wall is in the way");
            continue;
        }
        run("walk %d %d", x / 2, z / 2);
        ck_assert_str_eq(player_tile(), format("%d %d", x / 2, z / 2));
    }
}

static const char shop[] =
    ".name item 0x78 flower\n" SYSTEM ".record P1 x=30 z=91\nagain: menu.shop [0x77, 0x78], "
    "\"Store\"\nitem.jump_if_held flower, thanks\nyield\njump again\n"
    "thanks: flag.set 0x200\nyield\njump again\n";

TEST(a_shop_stops_the_run_and_sells_what_it_lists)
{
    open_source(shop);
    assert_contains(run_error("buy flower"), "no shop is open");
    assert_contains(json_get_text(run_to("shop", "visit 1"), "message"), "\n  0x77\n  0x78 flower");
    assert_contains(run_error("buy 0x79"), "does not sell");
    assert_contains(run_error("buy 0x77 95"), "room for 94 more");
    run("buy flower 2");
    ck_assert(json_object_get(last_call("shop_buy"), "assumed"));
    run_to("idle", "continue");
    ck_assert(value_of("held(flower)") == 2 && value_of("flag[0x200]"));
}

TEST(a_run_that_expects_something_else_passes_a_shop)
{
    open_source(shop);
    run("continue");
    run("talk 1");
    run_to("idle", "continue --expect idle");
}

TEST(the_bag_is_given_to_and_taken_from)
{
    open_source(shop);
    run("give flower 3");
    run("take flower");
    run("take 0x77 5");
    run("set character[0].equipment[7] = 0x78");
    ck_assert(value_of("held(flower)") == 3 && !value_of("held(0x77)"));
    assert_contains(run_error("take flower 4"), "has 3 of that");
    assert_contains(run_error("give 0"), "items run from");
    assert_contains(run_error("give flower 100"), "from 1 to 99");
}

/* The first cutscene is over, and the second not yet due. */
static void open_quiet_garden(void)
{
    open_real_state("stub");
    run("set flag[0x1c9] = 1");
    run("set flag[0x332] = 1");
    run("scene teien");
    run("continue");
    run("move 43 31");
}

TEST(the_real_garden_is_walked_from_its_gate_to_a_chest)
{
    open_quiet_garden();
    run_to("idle", "visit 0x0c");
    ck_assert(last_call("dialogue"));
    assert_contains(run_error("walk 5 5"), "a wall is in the way");
    assert_contains(json_get_text(run_to("scene", "walk 43 29"), "message"), "leaves for");
}

TEST(a_shop_has_the_real_prices_and_leaves_out_what_has_none)
{
    open_quiet_garden();
    run("write ctx[0x0c].script+ctx[0x0c].pc 4900000277010021");
    const char *stock = json_get_text(run_to("shop", "visit 0x0c"), "message");
    assert_contains(stock, ", for 100 gold");
    assert_lacks(stock, "0x01");
    run("set gold = 250");
    assert_contains(run_error("buy 0x77 3"), "costs 300 gold, and the player has 250");
    run("buy 0x77 2");
    ck_assert_int_eq(value_of("gold"), 50);
}
