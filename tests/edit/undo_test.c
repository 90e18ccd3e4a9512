/* Edits belong to the game: they reach every machine of it, and `undo` takes them back. */
#include "shell/editing.h"
#include "support/test.h"

TEST(an_edit_outlives_the_machine_that_made_it)
{
    open_fixture_scene("harbor");
    the_session()->interactive = true;
    run("edit P1[1]+0x36 gold.add 1");
    run("fork");
    run("close 1");
    assert_contains(run_error("quit"), "harbor has edits");
    run("edit quarry:P0[0]+0x0e flag.set 5");
    assert_contains(run_text("patch -o mod.cue"), "Changed: harbor, quarry.");
    run("open mod.cue harbor");
    assert_contains(run_text("list P1[1]+0x36 1"), "gold.add 1\n");
}

TEST(every_machine_of_the_game_runs_an_edit_and_its_undoing)
{
    open_fixture_scene("harbor");
    run("set flag[0x140] = 1");
    run("continue");
    run("fork");
    for (int machine = 1; machine <= 2; machine++) {
        run("machine %d", machine);
        for (int page = 0; page < 2; page++) {
            run("talk 3");
            run("continue");
        }
    }
    assert_contains(run_text("edit P1[1]+0x36 gold.add 1"), "Machine 1 runs the new code too.");
    ck_assert_int_eq(value_of("gold"), 501);
    run("machine 1");
    ck_assert_int_eq(value_of("gold"), 501);
    assert_contains(run_text("undo"), "Took back the edit at harbor:P1[1]+0x36.");
    ck_assert_int_eq(value_of("gold"), 750);
    run("machine 2");
    ck_assert_int_eq(value_of("gold"), 750);
    assert_contains(run_error("undo"), "no edit to take back");
    assert_contains(run_text("patch -o none.ppf"), "Changed: no scene");
}

TEST(undo_parts_what_a_deletion_brought_together)
{
    open_source(".record P1\ntop: gold.add 1\nsecond: flag.set 9\nthird: gold.add 3\n yield\n jump top\n");
    run("break second");
    run("break third");
    run("comment second the flag");
    run("continue");
    run("set gold = 7");
    const char *before = format("%s%s", run_text("disasm"), run_text("info inputs"));
    run("edit top --from %s", write_text("new.s", ".record P1\ntop: gold.add 1\nthird: gold.add 3\nyield\n"
                                                  "extra: jump top\n"));
    run("undo");
    run("name extra"); /* a typed label is a note, and those stay */
    ck_assert_str_eq(format("%s%s", run_text("disasm"), run_text("info inputs")), before);
    const json_t *points = json_object_get(run("info breakpoints"), "breakpoints");
    assert_contains(json_get_text(json_array_get(points, 0), "what"), "P1[0]+0x09");
    assert_contains(json_get_text(json_array_get(points, 1), "what"), "P1[0]+0x0b");
}

TEST(undo_gives_a_state_back_its_own_memory)
{
    run("open \"%s\" --state \"%s\"", data_path("legaia/disc/disc.cue"),
        data_path("legaia/states/frozen.mc0"));
    Machine *before = machine_clone(the_machine());
    run("edit P2[1] --from %s", write_text("new.s", ".record P2[1]\n yield\n"));
    run("undo");
    ck_assert_mem_eq(the_machine()->bytes, before->bytes, before->size);
    machine_free(before);
}

TEST(undo_frees_the_space_that_a_subroutine_took)
{
    run("open \"%s\"", data_path("gb/marker.gb"));
    const char *before = format("%s%s", run_text("info free"), run_text("disasm"));
    assert_contains(run_text("edit 6e9b byte[c900] = 0x60 + 6 + 6"), "free space");
    run("undo");
    ck_assert_str_eq(format("%s%s", run_text("info free"), run_text("disasm")), before);
}

TEST(one_edit_can_change_many_scenes)
{
    open_fixture_scene("harbor");
    Program *program = the_machine()->program;
    static const char *const scenes[] = {"harbor", "quarry", "mill01", "attic"};
    RevisionList revisions = {0};
    SCOPED_BY(reply_free) Reply reply = reply_new(the_session());
    for (size_t i = 0; i < COUNT(scenes); i++) {
        const char *text = format("%s\n.trailer\n.byte 1, 2, 3, 4\n", run_text("disasm %s", scenes[i]));
        array_push(&revisions, (Revision){program_find_scene(program, scenes[i])});
        ck_assert_msg(program->game->editing->assemble(program, (Source){"s", bytes_of_string(text)},
                                                       array_last(&revisions), &reply.error),
                      "%s", reply.error.message);
    }
    ck_assert(session_edit(the_session(), &(Edit){"the trailers", &revisions}, &reply));
    revisions_free(&revisions);
    assert_contains(json_get_text(reply.data, "message"), "Changed 4 scenes, which are 16 bytes longer.");
    ck_assert_uint_eq(json_array_size(json_object_get(run("patch -o all.cue"), "scenes")), 4);
    assert_contains(run_text("undo"), "Took back the trailers.");
    assert_contains(run_text("patch -o none.cue"), "Changed: no scene");
}

TEST(only_the_last_edits_can_be_taken_back)
{
    open_source(".record P1\ntop: gold.add 0\n yield\n");
    for (int i = 1; i <= UNDO_LIMIT + 2; i++)
        run("edit top gold.add %d", i);
    for (int i = 0; i < UNDO_LIMIT; i++)
        run("undo");
    run_error("undo");
    assert_contains(run_text("list top 1"), "gold.add 2\n");
}
