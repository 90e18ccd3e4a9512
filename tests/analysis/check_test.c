/* `check`: each rule on a script that breaks it, and on its nearest sound neighbour. */
#include "support/test.h"

static const struct {
    const char *script;  /* of an actor; other records may follow */
    const char *finding; /* or NULL for none */
} cases[] = {
    {".byte 0x4c, 0xb3", "test.s:6:1: error: this is no valid instruction [undecodable]\n    P1[1]+0x05: "},
    {"yield\n.byte 0x4a", "cut off by the end of its record"},
    {"wait 1", "runs on past the end of its record"},
    {"jump 0x100", "it jumps outside its record"},
    {"face 0\njump top", "never yields or ends"},
    {"yield\njump top\n.byte 0x4c, 0xb3", NULL},
    {"@0x30 face 0\nyield\njump top", "its prefix names 0x30"},
    {"@film face 0\nyield\njump top\n.record P2 film\nyield", "[no-context]"},
    {"@0xf8 face 0\nscript.spawn film\nyield\njump top\n.record P2 film\n@film face 0\n@1 face 0\nyield",
     NULL},
    {"script.spawn 1\nyield\njump top", "0x01 is no cutscene of this scene"},
    {"gflag.jump_if_set 28, out\njump top\nout: yield\njump top", "freeze unless gflag[28] is set already"},
    {"gflag.jump_if_set 28, out\nwait 2\njump top\nout: yield\njump top", "wait is over within the tick"},
    {"gflag.jump_if_set 28, out\nwait 3\njump top\nout: yield\njump top", NULL},
    {"gold.add 1\ngold.jump_if_above 0, top\nyield\njump top",
     "unless gold is at most 0 the first time round"},
    {"gold.add -1\ngold.jump_if_above 0, top\nyield\njump top", NULL},
    {"var.set 1, 0\nvar1.jump_if_below 5, top\nyield\njump top", "[endless-loop]"},
    {"var.add 2, 1\nvar1.jump_if_below 5, top\nyield\njump top", "unless var[1] is at least 5 already"},
    {"item.give 0x80\nitem.jump_if_held 0x80, top\nyield\njump top", "[endless-loop]"},
    {"item.take 0x80\nitem.jump_if_held 0x80, top\nyield\njump top", NULL},
    {"flag.set 0x502\nspin: flag.jump_if_set 0x502, spin\nyield\njump top",
     "waits until flag[0x502] is clear"},
    {"flag.set 0x502\nscript.spawn film\nspin: flag.jump_if_set 0x502, spin\nyield\njump top\n"
     ".record P2 film\nflag.clear 0x502\nyield",
     NULL},
    {"flag.jump_if_set 0x502, out\nwait 30\njump top\nout: yield\njump top",
     "waits until flag[0x502] is set"},
    {"flag.jump_if_set 0x502, out\nlflag.jump_if_set 5, out\nwait 30\njump top\nout: yield\njump top",
     "flag[0x502] is set or ctx[0x01].lflag[5] is set"},
    {"flag.jump_if_set 0x502, out\nwait 30\nflag.set 0x502\njump top\nout: yield\njump top", NULL},
    {"lflag.jump_if_set 5, out\npad.jump_if_cross out\nwait 30\njump top\nout: yield\njump top", NULL},
    {"yield\njump top\n.record P2\nflag.jump_if_set 0x200, again\nflag.set 0x200\nflag.set 0x201\nyield\n"
     "again: flag.wait_set 0x201\nyield",
     NULL},
    {"text \"Again\"\nnop.25\njump top", "goes round with the player locked"},
    {"script.spawn film\nyield\njump top\n.record P2 film\nrest: wait 30\njump rest",
     "goes round with the player locked"},
    {"script.spawn film\nwait 90\ngame_over\nyield\njump top\n.record P2 film\nrest: wait 30\njump rest",
     NULL},
    {"yield\njump top\n.record P2\ntext \"Bye\"\njump done\ndone: flag.set 1\nyield",
     "warning: this text ends the cutscene, which never gets to `flag.set 0x001`"},
    {"yield\njump top\n.record P2\ntext \"Bye\"\nnop.25\nflag.set 1\nyield", NULL},
    {"yield\njump top\n.record P2\ntext \"Bye\"\njump done\ndone: yield\njump done", NULL},
    {"text \"Bye\"\nflag.set 1\nyield\njump top", "`flag.set 0x001` is put off until the next one"},
    {"text \"Bye\"\nnop.25\nflag.set 1\nyield\njump top", NULL},
    {"flag.set 1\ntext \"Bye\"\njump top", NULL},
    {"item.give 0x80\nyield\njump top", "[pays-again]"},
    {"flag.jump_if_set 0x035, out\ngold.add 5\nflag.set 0x201\nout: yield\njump top", "[pays-again]"},
    {"flag.jump_if_set 0x200, out\ngold.add 5\nflag.set 0x200\nout: yield\njump top", NULL},
    {"item.jump_if_held 0x80, out\nitem.give 0x80\nout: yield\njump top", NULL},
    {"gold.add -10\nitem.give 0x80\nyield\njump top", NULL},
    {"item.give 0x80\nout: yield\njump out", NULL},
    {"screen.fade 2, 255, 255, 255, 30\nyield\njump top", "with the screen still faded"},
    {"screen.fade 2, 255, 255, 255, 30\nscreen.fade 2, 0, 0, 0, 30\nyield\njump top", NULL},
    {"screen.fade 2, 255, 255, 255, 30\nscene.change 0, \"away\", 1, 1, 0\nyield\njump top", NULL},
    {"camera.shot 0x03, 0x80, 60, [512, 0, 0]\nyield\njump top", "with the camera still on this shot"},
    {"camera.shot 0x03, 0x80, 60, [512, 0, 0]\ncamera.follow 0xc0, 30\nyield\njump top", NULL},
    {"yield\njump top\n.record P2\nteleport 3, 3\nyield", "acts on the cutscene itself, which has no body"},
    {"yield\njump top\n.record P2\n@1 walk_to 3, 3, 0\ncflag.wait_clear busy\nyield",
     "only others move here"},
    {"yield\njump top\n.record P2\n@1 walk_to 3, 3, 0\n@1 cflag.wait_clear busy\nyield", NULL},
    {"yield\njump top\n.name flag 0x200 paid\n.name flag 0x200 opened",
     "paid and opened are both flag[0x200]"},
    {"yield\njump top\n.record P1\nagain: @1 clip.play 2\nlflag.wait_set clip_end\nyield\njump again",
     "only others play one here"},
    {"var.add 1, 1\nvar1.jump_if_below 5, top\nyield\njump top", NULL},
    {"flag.wait_set 0x200\nflag.set 0x200\nyield\njump top",
     "waits until flag[0x200] is set, and nothing can"},
    {"script.spawn film\nflag.wait_set 0x200\nyield\njump top\n.record P2 film\nflag.set 0x200\nyield", NULL},
    {"script.spawn film\nflag.wait_set 0x200\nyield\njump top\n.record P2 film\nyield\nflag.set 0x200\nyield",
     "[endless-wait]"},
    {"timer.start 0x200, 0x201, 60, 20\nflag.wait_set 0x200\nyield\njump top", NULL},
    {"lflag.wait_set 5\nyield\njump top", "[endless-wait]"},
    {"lflag.wait_set 8\nwalk_to 3, 3, 0\ncflag.wait_clear busy\nyield\njump top", NULL},
    {"stall: jump stall", "jumps to itself for ever"},
    {"game_over\nstall: jump stall", NULL},
    {"flag.jump_if_set 0x200, out\nout: yield\njump top",
     "warning: flag[0x200] is tested, but no script in this file sets it"},
    {"flag.jump_if_set 0x035, out\nout: yield\njump top", NULL},
    {"yield\njump top\n.record P2 if=[0x200]\nyield", "flag[0x200] is a gate of this record"},
    {"text \"Found {item 0x81}\"\nnop.25\nitem.give 0x82\nout: yield\njump out",
     "warning: it gives item 0x82, but its text names item 0x81"},
    {"text \"{item 0x82} for {item 0x81}\"\nnop.25\nitem.give 0x82\nout: yield\njump out", NULL},
};

static Ran check_actor(const char *script, const char *options)
{
    write_text("test.s", format(".record P1\nidle: yield\njump idle\n.record P1\ntop:\n%s\n", script));
    return run_program("check test.s %s", options);
}

TEST_EACH(each_rule_finds_its_fault_and_no_other, COUNT(cases))
{
    const char *finding = cases[index].finding;
    Ran ran = check_actor(cases[index].script, "");
    bool is_warning = strstr(ran.out, "0 errors and 1 warning ");
    assert_contains(format("%s%s", ran.out, ran.err), finding ? finding : "0 errors and 0 warnings");
    if (finding && !is_warning) assert_contains(ran.out, "1 error and 0 warnings");
    ck_assert_int_eq(ran.status, finding && !is_warning);
    if (is_warning || !finding) ck_assert_int_eq(run_program("check test.s --strict").status, is_warning);
}

/* Only the second answer of the second talk sticks, and only running shows it: nobody talks to the other
 * actor. */
TEST(run_finds_what_sticks_and_its_commands_reproduce_it)
{
    static const char script[] =
        "yield\ntext \"Well?\"\nchoice.2 no, yes\ntext \"No\"\ntext \"Yes\"\n"
        "yes: flag.wait_set 0x200\ngold.jump_if_below 9, no\nbgm.start 1\nno: yield\njump top\n"
        ".record P1\nother: flag.set 0x200\nyield\njump other";
    ck_assert_int_eq(check_actor(script, "").status, 0);
    Ran ran = check_actor(script, "--run --json");
    ck_assert_int_eq(ran.status, 1);
    const json_t *findings = json_object_get(read_json("stdout.txt"), "findings");
    ck_assert_uint_eq(json_array_size(findings), 1);

    const json_t *finding = json_array_get(findings, 0), *commands = json_object_get(finding, "commands"),
                 *reply = NULL;
    run("open test.s");
    for (size_t i = 0; i < json_array_size(commands); i++)
        reply = run("%s", json_string_value(json_array_get(commands, i)));
    ck_assert_str_eq(json_get_text(json_object_get(reply, "stop"), "reason"), "stuck");
    ck_assert_str_eq(json_get_text(json_object_get(reply, "stop"), "location"),
                     json_get_text(finding, "location"));
}

/* Neither has a branch that leads anywhere new. */
static const char *const only_by_running[] = {
    "gold.jump_if_above 1000, top\nyield\njump top",
    "flag.wait_clear 0x503\nflag.set 0x503\nyield\njump top",
};

TEST_EACH(run_takes_branches_that_go_back_and_talks_twice, COUNT(only_by_running))
{
    ck_assert_int_eq(check_actor(only_by_running[index], "").status, 0);
    assert_contains(check_actor(only_by_running[index], "--run").out, "[stuck]");
}

TEST(a_tile_that_starts_no_record_is_found_and_so_is_the_exit_that_it_has_lost)
{
    enum { FIRST_ROW = 73 * 2048 + 22, ROW_SIZE = 4 };
    Buffer image = {0};
    buffer_add(&image, read_file(data_path("legaia/disc/disc.iso")));
    write_file("original.iso", buffer_bytes(&image));
    image.items[FIRST_ROW] = 9;
    write_file("one.iso", buffer_bytes(&image));
    Ran ran = run_program("check one.iso --against original.iso");
    assert_contains(ran.out, "harbor error: tile 40, 9 starts P2[9], which is no cutscene of this scene");
    assert_lacks(ran.out, "lost-exit");
    ck_assert_int_eq(ran.status, 1);

    image.items[FIRST_ROW + ROW_SIZE] = 9;
    write_file("both.iso", buffer_bytes(&image));
    assert_contains(run_program("check both.iso --against original.iso").out,
                    "harbor:P2[2]+0x14 warning: nothing leads to this exit to quarry any more");
    array_free(&image);
}

TEST(run_names_the_branches_that_it_could_not_play)
{
    Ran ran = check_actor("flag.set 0x200\nflag.jump_if_set 0x200, out\nbgm.start 1\nout: yield\njump top",
                          "--run");
    assert_contains(ran.out, "No run got to P1[1]+0x0b.");
}

TEST(against_leaves_out_an_old_fault_in_a_record_with_a_new_number)
{
    const char *disc = data_path("legaia/disc/disc.cue");
    write_text("new.s", run_program("disasm \"%s\" harbor", disc).out);
    change_file("new.s", "s/^.record P1.1./.record P1 sailor x=30 z=40\\nhi: yield\\njump hi\\n&/");
    Ran ran = run_program("check \"%s\" --source new.s --against \"%s\"", disc, disc);
    assert_contains(ran.out, "0 errors and 0 warnings");
}

TEST(a_flood_of_one_warning_is_counted_in_text_and_whole_in_data)
{
    Ran ran = run_program("check \"%s\" mill01", data_path("legaia/disc/disc.cue"));
    assert_contains(ran.out, "And 1308 more of [too-wide] in mill01");
    assert_lacks(ran.out, "P1[39]");
    assert_contains(run_program("check \"%s\" mill01 --csv", data_path("legaia/disc/disc.cue")).out,
                    "P1[39]");
}

TEST(against_reports_an_exit_that_lost_its_way_back_and_not_the_old_faults)
{
    const char *disc = data_path("legaia/disc/disc.cue");
    Ran ran = run_program("check \"%s\" --patch \"%s\" --against \"%s\"", disc,
                          data_path("legaia/patch/door.ppf"), disc);
    ck_assert_int_eq(ran.status, 1);
    assert_contains(ran.out, "mill01:P2[0]+0x0c error: no exits lead back from harbor to mill01 any more");
    assert_contains(ran.out, " findings that the original has too");
    assert_lacks(ran.out, "endless-wait");
    ck_assert_int_eq(run_program("check \"%s\" --against \"%s\" --run", disc, disc).status, 0);
}

TEST(against_sees_an_edit_that_is_not_yet_saved)
{
    open_fixture_scene("harbor");
    run("edit P1[2]+0x11 @0x30 face 0");
    assert_contains(run_error("check --against \"%s\"", data_path("legaia/disc/disc.cue")), "found 1 error");
    assert_contains(run_error("check --against \"%s\"", data_path("legaia/man/harbor.6.man")),
                    "not the same kind of file");
}

static bool cancel_at_once(void *data, const char *task, uint64_t done, uint64_t total)
{
    ck_assert(*task && done < total);
    return false;
}

TEST(long_work_reports_progress_and_can_be_cancelled)
{
    open_fixture_scene("harbor");
    the_session()->progress = (Progress){cancel_at_once, NULL};
    assert_contains(run_error("check --run"), "interrupted");
    assert_contains(run_error("xref flag 1"), "interrupted");
}
