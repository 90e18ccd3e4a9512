/* `why` with no argument, and its agreement with the other commands about code that never runs. */
#include "support/test.h"

static const char *why_stuck(const char *spawns, const char *cutscenes)
{
    open_source(format(".record P1\nnop.25\n%s\nrest: yield\njump rest\n"
                       ".record P1 keeper\ntop: flag.set 0x200\nyield\njump top\n%s\n",
                       spawns, cutscenes));
    run_to("stuck", "continue");
    return run_text("why");
}

TEST(every_command_says_that_the_text_ends_the_script)
{
    static const char words[] = "never runs: the text before it ends the script";
    open_fixture_scene("harbor");
    run_to("stuck", "continue");
    assert_contains(run_text("why"), format("`gflag.clear 5` at P2[1]+0x2b %s", words));
    assert_contains(run_text("reach P2[1]+0x2b"), words);
    assert_contains(run_text("reach P2[1]+0x16"), words);
    assert_contains(run_text("reach P2[1]+0x16"), "No script makes sure that gflag[5] is clear.");
    assert_contains(run_program("disasm \"%s\" harbor", data_path("legaia/disc/disc.cue")).out,
                    format("+0x2b %s", words));
}

TEST(two_runs_behind_the_same_wait_do_not_wait_for_each_other)
{
    const char *text = why_stuck("script.spawn film\nscript.spawn film",
                                 ".record P2 film\ngflag.set 5\ngflag.wait_clear 5\ngflag.clear 5\nyield");
    assert_contains(text, "it is in the same script, which cannot get there");
    assert_lacks(text, "each other");
}

TEST(a_script_that_is_past_the_release_is_no_part_of_a_deadlock)
{
    const char *text = why_stuck("script.spawn first\nscript.spawn second",
                                 ".record P2 first\ngflag.clear 5\ngflag.set 5\nflag.wait_set 0x201\nyield\n"
                                 ".record P2 second\ngflag.wait_clear 5\nflag.set 0x201\nyield");
    assert_contains(text, "that script can no longer get there");
    assert_lacks(text, "each other");
}

TEST(a_polling_loop_is_explained_by_its_ways_out)
{
    const char *text =
        why_stuck("script.spawn film", ".record P2 film\nagain: wait 4\nflag.jump_if_set 0x200, out\n"
                                       "@0xf8 box.jump_if_outside 3, 3, 5, 5, again\nout: yield");
    assert_contains(text, "until flag[0x200] is set, by `flag.jump_if_set 0x200, out`");
    assert_contains(text, "0x01 keeper runs only when it is talked to");
    assert_contains(text, "is within the tiles from 3, 3 to 5, 5, by `@");
    assert_contains(why_stuck("script.spawn film", ".record P2 film\nagain: wait 4\njump again"),
                    "has no way out");
}
