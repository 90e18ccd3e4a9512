/* The Dialogue pane, and the pages that are printed in its place. */
#include "support/panes.h"

TEST_AT_BOTH_SIZES(a_question_is_boxed_above_its_options_and_a_number_answers)
{
    Terminal terminal = screen_start(index, "");
    ck_assert_str_eq(pane_text(&terminal, "Dialogue"), "");
    screen_do(&terminal, KEY_F5);
    const char *box = pane_text(&terminal, "Dialogue"),
               *question = strstr(box, "│ Will you swear to serve the crown? │");
    assert_contains(box, "┌─ coronation ─");
    ck_assert(question && strstr(question, "1  I swear it.") && strstr(question, "2  I serve no one."));
    assert_lacks(pane_text(&terminal, "Output"), "I swear it");

    screen_do(&terminal, "2\r");
    assert_contains(pane_text(&terminal, "Dialogue"), "> I serve no one.");
    assert_contains(pane_text(&terminal, "Dialogue"), "│ Long live the king!");
    screen_do(&terminal, "talk guard\r" KEY_F5);
    assert_contains(pane_text(&terminal, "Dialogue"), "┌─ guard ─");
    assert_contains(pane_text(&terminal, "Dialogue"), "│ You swore no oath. Move along.");
    assert_contains(pane_text(&terminal, "Dialogue"), "Long live the king!");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(stepping_through_a_cutscene_shows_each_page_and_going_back_takes_it_away)
{
    Terminal terminal = screen_start(index, "-e 'set choices auto' -e 'until P2[0]+0x87'");
    assert_lacks(pane_text(&terminal, "Dialogue"), "Long live");
    screen_do(&terminal, KEY_F8);
    assert_contains(pane_text(&terminal, "Dialogue"), "│ Long live the king!");
    screen_do(&terminal, KEY_F7);
    assert_lacks(pane_text(&terminal, "Dialogue"), "Long live");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(pages_are_printed_where_the_pane_is_hidden)
{
    Terminal terminal = screen_start(index, "-e 'layout save bare bytecode'");
    screen_do(&terminal, KEY_F5);
    const char *question = strstr(pane_text(&terminal, "Output"), "coronation | Will you swear");
    ck_assert_msg(question && strstr(question, "1  I swear it."), "%s", terminal_screen(&terminal));
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(catch_text_shows_the_text_and_its_script)
{
    Terminal terminal = screen_start(index, "-e continue -e 1 -e 'catch text' -e 'talk king' -e continue");
    assert_contains(pane_text(&terminal, "Dialogue"), "│ Heavy thing, a crown.");
    assert_contains(pane_row(&terminal, "Bytecode", 0), "king");
    assert_contains(pane_row(&terminal, "Bytecode", 1), "text \"Heavy thing");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(a_digit_answers_while_a_pane_has_the_keys)
{
    Terminal terminal = screen_start(index, "-e continue -e 'pane prompt'");
    terminal_type(&terminal, "pane contexts\r1");
    pane_expect(&terminal, "Dialogue", "Long live the king!");
    terminal_expect(&terminal, "keys go to the Contexts pane");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(pages_are_not_printed_because_the_last_reply_covered_the_pane)
{
    Terminal terminal = screen_start(index, "-e 'set choices auto' -e continue -e 'talk guard'");
    terminal_type(&terminal, "help\r");
    terminal_expect(&terminal, "back to the panes");
    screen_do(&terminal, "continue\r");
    assert_contains(pane_text(&terminal, "Dialogue"), "paid well");
    assert_lacks(pane_text(&terminal, "Output"), "paid well");
    screen_quit(&terminal);
}
