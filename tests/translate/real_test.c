/* The text of a player's state, and the font in it. */
#include "games/legaia/wording/font.h"
#include "support/legaia_game.h"
#include "support/translating.h"

static const char *open_with(const char *po)
{
    return run_text("open \"%s\" --text %s", real_state_path(), po);
}

TEST(the_font_measures_as_the_game_does)
{
    open_real_state("stub");
    Font font = font_of(field_program(the_machine()->program));
    font.spacing = MENU_SPACING;
    ck_assert_int_eq(font_width(&font, bytes_of_string("Do not remove MEMORY CARD"), FRAMING_TERMINATED),
                     164);
}

TEST(an_untouched_file_changes_no_byte)
{
    open_real_state("stub");
    run("export text same.po");
    assert_contains(open_with("same.po"), "translates 0 of");
    ck_assert_int_eq(program_scene(the_machine()->program, 0)->original.count, 0);
    const char *report = run_text("check");
    assert_lacks(report, "too-wide");
    assert_lacks(report, "no-glyph");
}

TEST(the_translated_cutscene_plays_to_its_exit)
{
    open_real_state("stub");
    run("export text teien.pot");
    translate_file("teien.pot", "fr.po", translate_to_shouting);
    open_with("fr.po");
    ck_assert_int_eq(json_get_number(json_object_get(run("info text"), "total"), "percent"), 100);
    assert_contains(json_get_text(run_to("scene", "continue"), "message"), "map02");
    assert_contains(run_text("calls"), " oh");
}

TEST(check_finds_a_glyph_that_the_font_lacks)
{
    open_real_state("stub");
    run("export text fr.po");
    change_file("fr.po", "$s/.*/msgstr \"Caf{0x82} {0x8a}\"/");
    open_with("fr.po");
    assert_contains(run_text("check"), "(byte 0x82) no width");
}

static void make_long(const char *words, Text *translation)
{
    text_add(translation, words);
    for (int row = 0; strstr(words, "Long exposure") && row < 40; row++)
        text_add(translation, "\nAnd one more row of the same.");
}

TEST(a_page_that_scrolls_for_long_is_not_stuck)
{
    open_real_state("stub");
    run("export text teien.pot");
    translate_file("teien.pot", "fr.po", make_long);
    run("open \"%s\" --engine game --text fr.po", real_state_path());
    assert_contains(json_get_text(run_to("scene", "continue"), "message"), "map02");
}
