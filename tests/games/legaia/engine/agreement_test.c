/* What `verify` has shown of the game. Each test runs under the stub, and again on the game's own code. */
#include "games/legaia/isa/ram_map.h"
#include "support/legaia_game.h"

enum { STUB, GAME, ENGINES };

static void open_on(int engine, const char *source)
{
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

#define SYSTEM ".record P1\n nop.25\n top: yield\n jump top\n"
#define ACTOR ".record P1 model=1 clip=1 x=28 z=88\n nop.25\n yield\n"
#define IDLE(code) ".record IDLE actors=[1] modes=[0]\n idle.otherwise\n" code "idle.restart\n"

static void play_cutscene(int engine, const char *actors, const char *code, int ticks)
{
    open_on(engine, format(SYSTEM "%s.record P2\n %s\n yield\n", actors, code));
    run("tick");
    run("spawn P2[0]");
    run("tick %d", ticks);
}

TEST_EACH(an_actor_that_is_teleported_takes_its_turn_last, 2 * ENGINES)
{
    play_cutscene(index % ENGINES, ACTOR "var.set 0, 1\n yield\n" ACTOR "var.set 0, 2\n yield\n",
                  format("%s\n @1 cflag.set engaged\n @2 cflag.set engaged",
                         index < ENGINES ? "@1 teleport 27, 88" : "@1 seat 27, 88, 0, 1"),
                  2);
    ck_assert_int_eq(value_of("var[0]"), 1);
}

TEST_EACH(a_cutscene_that_teleports_itself_has_a_second_turn_in_that_tick, ENGINES)
{
    play_cutscene(index, "", "teleport 5, 5\n wait 4\n flag.set 0x300", 1);
    ck_assert_int_eq(value_of("flag[0x300]"), 1);
}

TEST_EACH(a_walk_does_not_turn_in_the_tick_that_it_ends, ENGINES)
{
    play_cutscene(index, ACTOR, "@1 place 3648, 0, 11360, 0\n @1 walk_to 28.5, 89, 0x30", 9);
    ck_assert_int_eq(value_of("ctx[1].z"), 89 * 128 + 64);
    ck_assert_int_eq(value_of("ctx[1].heading"), 5 * COMPASS_STEP);
}

TEST_EACH(a_walk_that_is_too_slow_or_has_no_route_never_moves, 2 * ENGINES)
{
    play_cutscene(index % ENGINES, ACTOR,
                  index < ENGINES ? "@1 walk_to 29, 89, 6" : "@1 walk_to 29, 89, 0x40", 9);
    ck_assert_int_eq(value_of("ctx[1].x == 28 * 128 + 64 && ctx[1].cflag[10]"), 1);
}

TEST_EACH(a_free_player_gets_the_partys_clips_back, ENGINES)
{
    play_cutscene(index, "", "@player seat 28, 91, 0, 1\n @player clip.speed 4, 0", 40);
    ck_assert_int_eq(value_of("ctx[0xf8].cflag[24]"), 1);
    ck_assert_int_eq(value_of("ctx[0xf8].clip_rate"), NORMAL_CLIP_RATE);
}

TEST_EACH(a_shutter_that_opens_in_no_time_crashes, ENGINES)
{
    open_on(index, SYSTEM ".record P2\n screen.shutter 4, 4, 0\n yield\n");
    run("tick");
    run("spawn P2[0]");
    assert_contains(json_get_text(run_to("fault", "continue"), "message"), "by zero");
}

TEST_EACH(an_idle_tint_from_none_takes_its_colour_at_once, ENGINES)
{
    open_on(index, SYSTEM ACTOR IDLE("idle.tint 0x102030, 100, 60\n idle.wait 200\n"));
    run("tick 3");
    ck_assert_int_eq(value_of("ctx[1].tint"), 0x102030);
}

TEST_EACH(a_wanderer_stands_while_it_turns, ENGINES)
{
    open_on(index, SYSTEM ACTOR IDLE("idle.clips 1, 2\n idle.wander 20, 80, 168, 88\n"));
    run("tick");
    run("watch ctx[1].heading if new %% 0x400");
    run_to("watch", "continue");
    run("delete");
    run("tick");
    ck_assert_int_eq(value_of("ctx[1].clip"), 1);
}

TEST_EACH(a_roamer_may_walk_to_the_far_edge_of_its_box, ENGINES)
{
    open_on(index,
            SYSTEM ".record P1 model=1 clip=1 x=28 z=87.5\n nop.25\n yield\n" IDLE("idle.roam 0, 1, 0, 1\n"));
    run("watch ctx[1].z if new == 89 * 128");
    run_to("watch", "continue");
}

TEST_EACH(source_needs_no_section_0_for_its_idle_motion_to_run, ENGINES)
{
    const char *source = SYSTEM ACTOR IDLE("idle.flag_set 0x300\n idle.wait 200\n");
    open_on(index, source);
    run("tick 2");
    ck_assert_int_eq(value_of("flag[0x300]"), 1);

    open_on(index, format("%s.section 0\n", source));
    assert_contains(run_text("disasm"), ".section 0");
    run("tick 2");
    ck_assert_int_eq(value_of("flag[0x300]"), index == STUB);
}

TEST_EACH(the_player_walks_through_an_actor_that_is_out_of_view, 2 * ENGINES)
{
    bool is_away = index >= ENGINES;
    play_cutscene(index % ENGINES, ACTOR, is_away ? "camera.focus 5, 5\n camera.snap" : "nop.48", 30);
    run("hold down");
    run("tick 40");
    ck_assert_int_eq(value_of("ctx[0xf8].z < ctx[1].z"), is_away);
}

TEST_EACH(idle_motion_keeps_its_id_when_its_actor_is_teleported, ENGINES)
{
    play_cutscene(index,
                  ACTOR ACTOR
                  ".record IDLE actors=[1, 2] modes=[0, 0]\n idle.otherwise\n idle.wait 200\n idle.restart\n",
                  "@1 teleport 27, 88", 2);
    const char *line = strstr(run_text("info contexts"), "\n0x6000 ");
    assert_contains(format("%.*s", (int)strcspn(line + 1, "\n") + 1, line), " of 0x01");
}
