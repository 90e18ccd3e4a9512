/* The timings of the walk kernel, and each way in which a script can wait. */
#include "support/test.h"

/* Opens a scene whose cutscene, context 3, is `script` and then sets flag 0x100. Context 1 stands on (17,27).
 */
static void stage_with(const char *script, const char *helper)
{
    open_source(
        format(".scene stage\n.record P1\nnop.25\nscript.spawn 3\nyield\nidle: yield\njump idle\n"
               ".record P1 actor clip=1 x=17 z=27\n%s\nyield\n.record P1 other clip=1 x=20 z=27\nyield\n"
               ".record P2\n%s\nflag.set 0x100\nyield\n",
               helper, script));
    run("watch flag[0x100]");
}

static void stage(const char *script)
{
    stage_with(script, "");
}

/* The frame in which the script gets to its end. */
static int64_t frames_to_finish(void)
{
    return json_get_number(run_to("watch", "continue"), "frame");
}

/* The frame in which a context's busy bit is cleared. */
static int64_t frames_to_release(const char *context)
{
    run("delete");
    run("watch ctx[%s].cflag[10] if old && !new", context);
    return frames_to_finish();
}

static const char *stuck_message(void)
{
    return json_get_text(run_to("stuck", "continue"), "message");
}

TEST(a_straight_walk_of_the_player_takes_16_frames)
{
    stage("b7 f8 00 81\nwait 99");
    int64_t z = value_of("player.z");
    ck_assert_int_eq(frames_to_release("player") + 2, 16); /* the tick of the acquire is the first */
    ck_assert_int_eq(value_of("player.z"), z - 128);
}

TEST(a_straight_walk_of_four_tiles_takes_64_frames)
{
    stage("b7 01 00 84\nwait 99");
    ck_assert_int_eq(frames_to_release("1") + 2, 64);
    ck_assert_int_eq(value_of("actor.z"), 27 * 128 + 64 - 512);
}

TEST(a_walk_to_the_next_tile_takes_32_frames_and_a_tick_to_notice)
{
    stage("c7 01 11 1a 33\nwait 99");
    run("tick");
    ck_assert_int_eq(value_of("actor.z"), 27 * 128 + 64 - 2 * 4);
    ck_assert_int_eq(frames_to_release("1"), 32);
    ck_assert_int_eq(value_of("actor.z"), 26 * 128 + 64);
}

TEST(a_turn_to_an_actor_clears_both_bits_after_18_frames)
{
    stage("@player teleport 15, 27\ncc f8 85 14 00 01\nwait 99");
    ck_assert_int_eq(frames_to_release("player"), 18);
    ck_assert_int_eq(value_of("ctx[3].cflag[10]"), 0);
    ck_assert_int_eq(value_of("player.heading"), 0xC00);
}

TEST(an_arc_of_24_frames_ends_in_its_13th_tick)
{
    stage("c3 f8 01 12 10 60 00 18 00\nwait 99");
    ck_assert_int_eq(frames_to_release("player") + 2, 13 * 2);
    ck_assert(value_of("player.x") == 0x12 * 128 + 64 && value_of("ctx[3].cflag[10]") == 0);
}

static const struct {
    const char *script;
    int frames;
} timed[] = {
    {"wait 0", 0},
    {"wait 7", 6},
    {"@actor turn 2, 10\n@actor lflag.set 0", 10},               /* a prefix on a busy target */
    {"@actor turn 2, 10\n@actor turn 4, 10\n@actor nop.48", 20}, /* a refused acquire */
    {"@actor turn 2, 10\n@actor cflag.clear busy", 0},
    {"@actor walk.step_half 2, 2\n@actor nop.48", 8},
    {"@actor walk_to 19, 28, 0x01\n@actor nop.48", 18}, /* the longer axis */
    {"@actor walk_to 19, 28, 0x11\n@actor nop.48", 26}, /* one axis and then the other */
    {"@player turn 2, 10\ncflag.wait_clear busy", 10},
    {"@actor hop 0, 0, 40, 16\n@actor nop.48", 16},
    {"@actor crawl.start [\"one\", \"two\"]\n@actor nop.48", (2 + 8) * 16 * 4 + 2},
    {"@actor crawl.start [\"one\"]\nwait 6\ncrawl.control 0, 0, 0, 3\n@actor nop.48", 4},
    {"@actor clut.set 0, 0, 0, 0, 0, 0, 12\n@actor nop.48", 12},
    {"@actor clip.play 2\n@actor lflag.clear 8\n@actor lflag.wait_set 8", 28},
    {"@player clip.play 3\n@player lflag.clear 8\n@player lflag.wait_set 8", 28},
    {"@actor morph.start 0, [512, 0, 1024, 0]\n@actor lflag.wait_set 11", 14},
    {"camera.shot 0, 1, 20, [300]\ncamera.wait", 20},
    {"camera.shot 0, 1, 20, [300]\ncamera.stop\ncamera.wait", 0},
    {"camera.shot 0, 1, 20, [300]\ncamera.follow 0xc0, 0\ncamera.wait", 0},
    {"screen.fade 0, 9, 9, 9, 60\nscreen.tint 1, 2, 3, 60\nscale.set 9, 60\nplace 1, 2, 3, "
     "60\nscreen.shutter 9, 9, 9\ncaption \"Hi\"",
     0},
    {"bgm.invalidate\nbgm.swap 2001\nbgm.invalidate\nbgm.wait_loaded", 4},
    {"bgm.commit", 0},
    {"sfx.bank_request 5\nsfx.play 1\nsfx.bank_wait\nxa.play 1, 2", 2},
    {"sound.wait_drive\nxa.wait 8", 0},
    {"mode.switch_in\nmode.switch_out", 4},
    {"pad.wait_press 0, 0", 2},
    {"menu.prizes 0\nmenu.save 0\nmenu.name_entry 0", 6},
    {"text \"One\"\ntext \"page\"\nnop.24\ntext \"Two\"\nbox.hide 3", 4},
    {"dialog.auto_press 20\ntext \"Title\"\nnop.25", 20},
};

TEST_EACH(a_wait_ends_on_time, COUNT(timed))
{
    stage(timed[index].script);
    int64_t frames = frames_to_finish();
    ck_assert_msg(frames == timed[index].frames, "`%s` took %d frames", timed[index].script, (int)frames);
}

static const struct {
    const char *wait, *release, *words;
} flag_waits[] = {
    {"@actor cflag.set 5\n@actor cflag.wait_clear 5", "cflag.clear 5", "ctx[0x01].cflag[5] to clear"},
    {"@actor lflag.wait_set 5", "lflag.set 5", "ctx[0x01].lflag[5] to be set"},
    {"gflag.set 4\ngflag.wait_clear 4", "gflag.clear 4", "gflag[4] to clear"},
    {"flag.wait_set 0x200", "flag.set 0x200", "flag[0x200] to be set"},
    {"flag.set 0x200\nflag.wait_clear 0x200", "flag.clear 0x200", "flag[0x200] to clear"},
};

TEST_EACH(a_flag_wait_needs_another_script, COUNT(flag_waits))
{
    stage(flag_waits[index].wait);
    assert_contains(stuck_message(), flag_waits[index].words);
    stage_with(format("@actor cflag.set engaged\n%s", flag_waits[index].wait),
               format("wait 10\n%s", flag_waits[index].release));
    ck_assert_int_eq(frames_to_finish(), 10);
}

static const struct {
    const char *script, *words;
} endless[] = {
    {"@actor clip.hold_first\n@actor lflag.wait_set 8", "the clip is held"},
    {"@actor clip.play 0\n@actor lflag.wait_set 8", "no clip is playing"},
    {"lflag.wait_set 20", "local flags end at 15"},
    {"here: jump here", "jumps to itself"},
    {"crawl.start [\"one\"]", "a cutscene has no body to move"},
    {"@actor crawl.start [\"one\"]\ncrawl.control 0, 0, 0, 1\n@actor nop.48", "paused"},
    {"timer.start 0x200, 0x201, 40, 10\nflag.wait_set 0x201", "countdown"},
    {"@9 nop.48", "0x09"},
    {"menu.reopen 0x0a", "goes round for ever"},
    {"again: wait 4\n@player box.jump_if_outside 1, 1, 2, 2, again", "goes round for ever"},
};

TEST_EACH(an_endless_wait_is_stuck, COUNT(endless))
{
    stage(endless[index].script);
    assert_contains(stuck_message(), endless[index].words);
}

TEST(a_context_with_no_motion_field_refuses_to_walk)
{
    stage("@actor walk_to 1, 1, 0");
    run("set actor.motion = 0");
    assert_contains(stuck_message(), "its motion field is 0");
}

TEST(a_ramp_writes_its_value_when_the_time_is_up)
{
    stage("@actor scale.set 100, 10\nwait 20");
    run("watch actor.scale if new == 100");
    const json_t *stop = run_to("watch", "continue");
    ck_assert(json_get_number(stop, "frame") == 10 && same(json_get_text(stop, "by"), "host"));
}

TEST(a_pad_poll_is_idle_until_a_button_is_pressed)
{
    stage("again: wait 4\npad.jump_if_cross done\njump again\ndone:");
    run_to("idle", "continue");
    run("hold cross");
    run_to("watch", "continue");
}

TEST(the_code_lock_answers_as_told)
{
    stage("menu.code_lock [0, 0, 0, 0, 0]");
    frames_to_finish();
    ck_assert_int_eq(value_of("flag[9]"), 1);
    stage("flag.set 9\nmenu.code_lock [0, 0, 0, 0, 0]");
    run("set lock wrong");
    frames_to_finish();
    ck_assert_int_eq(value_of("flag[9]"), 0);
}

TEST(the_picker_sets_one_flag_of_its_run)
{
    stage("flag.set 0x138\nmenu.screen_4 [8, 0, 8, 0x38, 0x01]");
    run_to("choice", "continue");
    run("choose 3");
    frames_to_finish();
    ck_assert(!value_of("flag[0x138]") && value_of("flag[0x13a]"));
}

TEST(a_won_battle_restarts_only_the_system_script)
{
    stage_with("flag.jump_if_set 1, done\nbattle.start 0xff, 7\nyield\ndone:", "nop.25\ngold.add 1");
    frames_to_finish();
    ck_assert(value_of("flag[0x35]") && !value_of("flag[0x0e]") && value_of("gold") == 501);
    ck_assert_int_eq(json_get_number(json_object_get(last_call("battle_start"), "args"), "row"), 7);
}

TEST(a_lost_battle_ends_the_game_unless_it_may_be_lost)
{
    stage("battle.start 0xff, 7\nyield");
    run("set battle lose");
    run_to("end", "continue");
    stage("flag.jump_if_set 0x200, done\nflag.set 0x200\nflag.set 0\nbattle.start 0xff, 7\nyield\ndone:");
    run("set battle lose");
    frames_to_finish();
    ck_assert(!value_of("flag[0]") && !value_of("flag[1]"));
}

TEST(a_minigame_returns_to_the_same_scene_with_its_result)
{
    stage("flag.jump_if_set 0x50a, done\nminigame.start 101\nyield\ndone:");
    frames_to_finish();
    ck_assert_int_eq(json_array_size(json_object_get(run("calls scene_load"), "calls")), 1);
}

static const struct {
    const char *script, *reason, *words;
} exits[] = {
    {"scene.change 0, \"Town01\", 1, 2, 0\nhere: jump here", "scene", "town01"},
    {"fmv.play 1\nyield", "scene", "town0b"},
    {"fmv.play 0\nyield", "end", "title"},
    {"game_over\nyield", "end", "title"},
    {"menu.to_title [0, 0, 0]", "end", "title"},
};

TEST_EACH(a_script_can_leave, COUNT(exits))
{
    stage(exits[index].script);
    assert_contains(json_get_text(run_to(exits[index].reason, "continue"), "message"), exits[index].words);
    run_to(exits[index].reason, "step");
}

TEST(movie_5_returns_like_a_battle)
{
    stage("flag.jump_if_set 0x200, done\nflag.set 0x200\nfmv.play 5\nyield\ndone:");
    ck_assert_int_eq(frames_to_finish(), 2);
}
