/* What `verify` has shown of the game. Each test runs under the stub, and again on the game's own code. */
#include "games/legaia/isa/ram_map.h"
#include "support/legaia_game.h"

enum { STUB, GAME, ENGINES };

static void open_on(int engine, const char *source)
{
    source = format("%s.section 0\n .byte 0, 0, 0, 0, 0, 0\n", source);
    run("open %s --engine \"%s\"", write_text("scene.s", source),
        engine == STUB ? "stub" : real_state_path());
}

/* An actor walks toward a player whom a script has put in the way. The camera has stayed where the scene
 * began. */
static const char walker[] =
    ".record P1\n nop.25\n yield\n @player teleport 20, 20\n %s\n top: yield\n jump top\n"
    ".record P1 model=1 clip=0 x=20 z=22\n nop.25\n yield\n"
    ".record IDLE actors=[1] modes=[0]\n idle.otherwise\n idle.walk 0x00, 1\n idle.restart\n";

TEST_EACH(only_a_walker_in_view_is_blocked_by_the_player, ENGINES)
{
    open_on(index, format(walker, "nop.24"));
    run("tick 100");
    ck_assert_int_lt(value_of("ctx[1].z"), value_of("ctx[0xf8].z"));

    open_on(index, format(walker, "camera.snap"));
    run("tick 100");
    ck_assert_int_gt(value_of("ctx[1].z"), value_of("ctx[0xf8].z"));

    open_on(index, format(walker, "nop.24"));
    run("tick");
    run("move 20 20");
    run("tick 100");
    ck_assert_int_gt(value_of("ctx[1].z"), value_of("ctx[0xf8].z"));
}

TEST_EACH(a_slow_turn_is_skipped_after_a_byte_that_the_last_scene_left, ENGINES)
{
    open_on(index, ".scene \"yard\"\n .record P1\n nop.25\n top: yield\n jump top\n"
                   ".record P1 model=1 clip=0 x=20 z=22\n nop.25\n yield\n"
                   ".record IDLE actors=[1] modes=[0]\n idle.otherwise\n idle.turn_slowly 2, 20\n"
                   "idle.flag_set 0x300\n idle.wait 200\n idle.restart\n");
    run("tick 5");
    ck_assert_int_eq(value_of("flag[0x300]"), 0);
    for (uint32_t slot = 0; slot < POOL_NODES; slot++)
        run("set u8[%u] = 1", RAM_POOL + slot * NODE_SIZE + NODE_IDLE_CURSOR_HIGH);
    run("scene yard");
    run("tick 2");
    ck_assert_int_eq(value_of("flag[0x300]"), 1);
}

TEST_EACH(a_split_party_with_nobody_in_play_hangs, ENGINES)
{
    open_on(index, ".record P1\n nop.25\n top: yield\n jump top\n"
                   ".record P1 model=1 clip=0 x=20 z=22\n nop.25\n yield\n"
                   ".record P2\n talk.trio 1, 1, 1, 0x300, 3\n wait 60\n flag.set 0x300\n wait 4\n"
                   "flag.set 0x301\n flag.set 0x302\n wait 200\n yield\n"
                   ".record P2\n yield\n");
    run("tick");
    run("spawn P2[0]");
    assert_contains(run_text("continue"), index == STUB ? "the game hangs here" : "loops for ever");
}

TEST_EACH(a_prologue_cannot_move_the_player_from_a_door_or_a_battle, ENGINES)
{
    open_on(index, ".scene \"yard\"\n .record P1\n nop.25\n @player teleport 5, 5\n top: yield\n jump top\n"
                   ".record P2\n battle.start 0, 0\n yield\n"
                   ".record P2\n scene.change 0, \"yard\", 40, 40, 0\n yield\n");
    run("tick");
    run("move 30 30");
    for (int cutscene = 0; cutscene < 2; cutscene++) {
        run("spawn P2[%d]", cutscene);
        run_to("idle", "continue");
        ck_assert_int_eq(value_of("ctx[0xf8].x / 128"), cutscene ? 40 : 30);
    }
}
