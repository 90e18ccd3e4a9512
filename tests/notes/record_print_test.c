/* Notes on records, in versions of a scene that number them otherwise. */
#include "notes/record_print.h"
#include "support/test.h"

static const char *open_harbor(const char *options)
{
    return run_text("open \"%s\" harbor --notes my.notes %s", data_path("legaia/disc/disc.cue"), options);
}

static void annotate_the_ferry(void)
{
    open_harbor("");
    run("name P1[1] ferry");
    run("comment P1[1] takes passes");
    run("name ctx[0x03].x ferry_x");
    run("comment P1[1]+0x0f wakes up");
    run("break P1[1]+0x36");
    run("disasm -o new.s");
}

TEST_EACH(notes_follow_an_actor_that_another_is_put_before, 2)
{
    annotate_the_ferry();
    change_file("new.s",
                "s/^.record P1.2./.record P1/; s/^.record P1.1./"
                ".record P1 label=\"ＳＥＮＤＥ\" model=4 x=10 z=10\\n nop.25\\n yield\\n.record P1/");
    if (index) change_file("new.s", "s/Take this pass/Nimm den Pass/; s/You have it/Du hast ihn/");
    run("patch harbor new.s -o new.ppf");
    assert_lacks(open_harbor("--patch new.ppf"), "note");
    const char *notes = run_text("info notes");
    assert_lacks(notes, "P1[1]");
    assert_contains(notes, "ctx[0x04].x");
    assert_contains(run_text("list ferry 1"), "P1[2]+0x0f");
    assert_contains(run_text("list ferry 1"), "wakes up");
    assert_contains(run_text("info breakpoints"), index ? "P1[2]+0x35" : "P1[2]+0x36");
    assert_lacks(open_harbor(""), "note");
    assert_contains(run_text("list ferry 1"), "P1[1]+0x0f");
}

TEST(the_notes_of_an_actor_that_is_gone_land_on_no_other)
{
    annotate_the_ferry();
    change_file("new.s", "/^.record P1.1./,/^$/d; s/^.record P1.2./.record P1/");
    run("patch harbor new.s -o new.ppf");
    assert_contains(open_harbor("--patch new.ppf"), "Nor do 4 more");
    assert_contains(run_text("info notes ferry"), "its record is not found");
    run_error("list ferry");
}

static void watch_the_ferry(void)
{
    annotate_the_ferry();
    run("delete");
    run("catch cross ferry");
    run("watch ferry.x");
    run("watch gold if ferry.z > held(0x77) && ctx[0xf8].x");
}

TEST_EACH(points_follow_the_contexts_that_they_name, 2)
{
    watch_the_ferry();
    change_file("new.s", "s/^.record P1.1./.record P1 sailor\\nyield\\n&/");
    run("patch harbor new.s -o new.ppf");
    if (index) {
        open_harbor("--patch new.ppf");
    } else {
        run("disasm -o open.s");
        open_harbor("--source open.s");
        change_file("open.s", "s/^.record P1.1./.record P1 sailor\\nyield\\n&/");
        run("reload");
    }
    const char *points = run_text("info breakpoints");
    assert_contains(points, "cross 0x04 ferry");
    assert_contains(points, "ctx[0x04].x");
    assert_contains(points, "ctx[0x04].z > held(0x77) && ctx[0xf8].x");
}

TEST(points_on_an_actor_that_is_gone_land_on_no_other)
{
    watch_the_ferry();
    change_file("new.s", "/^.record P1.1./,/^$/d; s/^.record P1.2./.record P1/");
    run("patch harbor new.s -o new.ppf");
    open_harbor("--patch new.ppf");
    ck_assert_uint_eq(session_debugger(the_session())->points.all.count, 0);
}

TEST(a_display_follows_the_context_that_it_names_or_goes_with_it)
{
    annotate_the_ferry();
    run("disasm -o open.s");
    open_harbor("--source open.s");
    run("display ferry.x");
    change_file("open.s", "s/^.record P1.1./.record P1 sailor\\nyield\\n&/");
    run("reload");
    assert_contains(run_text("step"), "1: ctx[0x04].x");
    change_file("open.s", "/^.record P1.1./,/^$/d; s/^.record P1.2./.record P1/");
    assert_contains(run_text("reload"), "Deleted the display of ctx[0x04].x");
    assert_lacks(run_text("step"), "1: ");
}

TEST(a_recording_talks_to_the_same_actor_or_says_that_it_is_gone)
{
    annotate_the_ferry();
    run("delete");
    run("set flag[0x140] = 1");
    run("continue");
    run("talk ferry");
    run("continue");
    run("set ferry.heading = 77");
    run("record save talk.txt");
    change_file("new.s", "s/^.record P1.1./.record P1 sailor\\nyield\\n&/");
    run("patch harbor new.s -o more.ppf");
    open_harbor("--patch more.ppf");
    run("source talk.txt");
    assert_contains(run_text("info inputs"), "talk 0x04");
    assert_contains(run_text("info inputs"), "set ctx[0x04].heading = 77");
    assert_contains(run_text("calls dialogue"), "Take this pass");

    open_harbor("");
    run("disasm -o less.s");
    change_file("less.s", "/^.record P1.1./,/^$/d; s/^.record P1.2./.record P1/");
    run("patch harbor less.s -o less.ppf");
    open_harbor("--patch less.ppf");
    assert_contains(run_error("source talk.txt"), "the record that was 0x03 is not found");
}

TEST(a_walk_to_a_tile_is_not_taken_for_one_to_an_actor)
{
    write_text("lane.s", ".record P1\nidle: yield\njump idle\n.record P1 cat x=9 z=9\nyield\n");
    run("open lane.s");
    run("move 2 5");
    run("walk 1 5");
    change_file("lane.s", "s/^.record P1 cat/.record P1 dog x=20 z=20\\nnop.25\\nyield\\n&/");
    run("reload");
    assert_contains(run_text("info inputs"), "walk 1 5");
}

TEST(a_note_with_no_print_keeps_its_number)
{
    write_text("my.notes", "scenedbg notes 1\nname harbor:P1[1] ferry\n");
    open_harbor("");
    assert_contains(run_text("list ferry 1"), "P1[1]+0x0f");
}

/* Each letter is an actor. A capital is the same actor, with one instruction changed. */
static Gallery cast_of(const char *letters)
{
    SCOPED Text source = {0};
    text_add(&source, ".record P1\n yield\n");
    for (const char *c = letters; *c; c++) {
        text_printf(&source, ".record P1 x=%d\n wait %d\n", *c % 32, *c);
        for (int i = 0; i < 8; i++)
            text_printf(&source, " gold.add %d\n", *c % 32 * 1000 + i);
    }
    open_source(text_string(&source));
    return gallery_of(program_scene(the_machine()->program, 0));
}

static const struct {
    const char *before, *after;
    const char *places; /* where each of the first is found, or a dash */
} casts[] = {
    {"abc", "xabc", "123"}, {"abc", "cba", "210"},  {"abc", "ac", "0-1"},   {"abc", "acx", "0-1"},
    {"abc", "xABC", "123"}, {"abc", "BC", "-01"},   {"aab", "xaab", "123"}, {"aab", "Aab", "012"},
    {"aba", "ba", "-01"},   {"abc", "abcb", "012"}, {"abc", "axc", "012"},  {"abc", "ACx", "0-1"},
};

TEST_EACH(records_are_told_apart, COUNT(casts))
{
    SCOPED Gallery before = cast_of(casts[index].before), after = cast_of(casts[index].after);
    SCOPED Text places = {0};
    for (int i = 1; i < (int)before.count; i++) {
        RecordPrint print = record_print_take(&before, i);
        int found = record_print_find(&after, &print);
        text_add_char(&places, (char)(found == NOWHERE ? '-' : '0' + found - 1));
    }
    ck_assert_str_eq(text_string(&places), casts[index].places);
}
