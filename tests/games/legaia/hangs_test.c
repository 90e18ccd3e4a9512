/* The ways in which the game hangs: each is met by a run, explained, and found by `check`. */
#include "support/test.h"

static const struct {
    const char *system, *cutscene, *reason, *explanation, *finding;
} hangs[] = {
    {"", "walk_to 3, 3, 0", "stuck", "a cutscene has no body to move", "[endless-wait]"},
    {"@player walk_to 5, 7, 0", "@player nop.48", "stuck", "the system script cannot move the player",
     "[endless-motion]"},
    {"", "@player crawl.start [\"one\"]\ncflag.wait_clear busy", "stuck", "its end frees only the player",
     "[endless-wait]"},
    {"", "@actor model.set 2\n@actor lflag.wait_set 8", "stuck", "no clip is playing", "[endless-wait]"},
    {"", "battle.start 0xff, 1\nwait 60", "stuck", "or movie began while a script stood at P2[0]+0x07",
     "[endless-wait]"},
    {"", "@7 nop.48", "stuck", "0x07 to exist", "[no-context]"},
};

TEST_EACH(a_hang_is_explained_and_found, COUNT(hangs))
{
    open_source(format(".record P1\nnop.25\n%s\nyield\nidle: yield\njump idle\n"
                       ".record P1 actor clip=1 x=17 z=27\nyield\n.record P2\n%s\nyield\n",
                       hangs[index].system, hangs[index].cutscene));
    run("tick");
    run("spawn P2[0]");
    assert_contains(json_get_text(run_to(hangs[index].reason, "continue"), "message"),
                    hangs[index].explanation);
    assert_contains(run_program("check test.s").out, hangs[index].finding);
}

TEST(a_walk_of_the_player_dies_with_its_cutscene)
{
    open_source(".record P1\nidle: yield\njump idle\n.record P2\n@player walk_to 5, 7, 0\nyield\n"
                ".record P2\n@player nop.48\nyield\n");
    run("spawn P2[0]");
    run("tick 3");
    run("spawn P2[1]");
    run_to("stuck", "continue");
    assert_contains(run_text("why"), "it began at P2[0]+0x04, and stopped when that script ended");
    assert_contains(run_text("check"), "[endless-motion]");
}

TEST(a_cutscene_that_replays_for_ever_is_not_idle)
{
    open_source(".record P1\nloop: flag.jump_if_set 0x300, rest\nscript.spawn intro\nrest: yield\njump loop\n"
                ".record P1 x=5 z=5\nflag.set 0x300\nyield\n"
                ".record P2 intro unless=[0x300]\ntext \"Welcome!\"\nnop.25\nwait 60\nyield\n");
    assert_contains(json_get_text(run_to("stuck", "continue"), "message"), "P2[0]");
    assert_contains(run_program("check test.s").out, "[replays]");
}

TEST(the_script_that_died_holding_the_lock_is_named)
{
    open_fixture_scene(format("--save \"%s:6\"", data_path("legaia/cards/card.mcr")));
    run_to("idle", "continue");
    run("move 50 20");
    run_to("stuck", "continue");
    assert_contains(run_text("why"), "a script died holding it, by the instruction at P2[1]+0x0e");
}

TEST(a_wait_with_a_prefix_runs_its_id_as_code)
{
    open_source(
        ".record P1\nidle: yield\njump idle\n.record P1 actor\nyield\n.record P2\n@actor wait 10\nyield\n");
    run("spawn P2[0]");
    run("tick 2");
    assert_contains(json_get_text(last_call("derail"), "call"), "runs_as_code=0x01");
    assert_contains(run_program("check test.s").out, "[derails]");
}
