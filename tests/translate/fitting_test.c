/* Text that does not fit its box, or has lost something. */
#include "game/dialogue.h"
#include "support/test.h"

static const char *scene_saying(const char *name, const char *first, const char *second)
{
    return write_text(name, format(".scene \"inn\"\n.record P1\nidle: yield\njump idle\n.record P1 host\n"
                                   "again: text \"%s\"\nnop.25\ntext \"%s\"\nyield\njump again\n",
                                   first, second));
}

static const char long_row[] =
    "Die Zimmer fuer unsere geschaetzten Gaeste befinden sich im oberen Stockwerk.";

TEST(check_against_finds_a_wide_row_and_a_dropped_name)
{
    scene_saying("old.s", "Rooms are upstairs.", "Sleep well, {name 0}.");
    const char *report =
        run_program("check %s --against old.s", scene_saying("new.s", long_row, "Schlaf gut.")).out;
    assert_contains(report, "new.s:6:8: warning: \"Die Zimmer");
    assert_contains(report, "is an estimated ");
    assert_contains(report, "new.s:8:1: warning: the original has {name 0x00}, and this does not");
}

TEST(the_box_says_where_a_row_overflows)
{
    run("open %s", scene_saying("inn.s", "a", "b"));
    TextBox box = {0};
    text_add(&box.text, long_row);
    const Dialogue *dialogue = the_machine()->game->dialogue;
    size_t in_row = dialogue->fit(the_machine(), &box, 0, long_row);
    ck_assert_str_eq(format("%.*s", (int)in_row, long_row), "Die Zimmer fuer unsere geschaetzten");
    ck_assert_uint_lt(dialogue->fit(the_machine(), &box, 1, long_row), in_row);
    ck_assert_uint_eq(dialogue->fit(the_machine(), &box, 0, "Short."), strlen("Short."));
    text_box_free(&box);
}

TEST(a_wrapped_option_is_a_change_of_code_and_a_fault)
{
    const char *english = data_path("legaia/source/choice_en.s"),
               *french = data_path("legaia/source/choice_fr.s");
    assert_contains(run_program("diff \"%s\" \"%s\" --code-only", english, french).out, "text \"sur\"");
    assert_contains(run_program("check \"%s\"", french).out, "the menu has 2 options, and 3 lines for them");

    write_file("right.s", read_file(french));
    change_file("right.s", "/\"sur\"/d");
    assert_contains(run_program("diff \"%s\" right.s --code-only", english).out, "No difference");
    assert_lacks(run_program("check right.s").out, "shifted-options");
    change_file("right.s", "/\"Non\"/d");
    assert_contains(run_program("check right.s").out, "the menu has 2 options, and 1 line for them");
}
