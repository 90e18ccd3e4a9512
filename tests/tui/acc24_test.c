/* The panes of an acc24 machine, in the real program. */
#include "support/made_battles.h"
#include "support/terminal.h"

static void quit(Terminal *terminal)
{
    terminal_type(terminal, "\003pane prompt\rquit\r");
    ck_assert_int_eq(terminal_finish(terminal), 0);
}

TEST(the_first_screen_shows_both_machines)
{
    Terminal terminal = terminal_start(120, 40, "");
    const char *screen = terminal_expect(&terminal, "F3 other machine");
    static const char *const parts[] = {"Bytecode",    "Contexts", "+10 flags",   "cflag",      "lflag",
                                        "\u2502flag ", "gflag",    "Accumulator", "acc  000000"};
    for (size_t i = 0; i < COUNT(parts); i++)
        assert_contains(screen, parts[i]);
    quit(&terminal);
}

static const int sizes[][2] = {{200, 60}, {120, 40}, {80, 24}};

TEST_EACH(an_expression_is_drawn_term_by_term, COUNT(sizes))
{
    Terminal terminal =
        terminal_start(sizes[index][0], sizes[index][1], "--vm acc24 -e 'until fire' -e step -e 'stepi 3'");
    terminal_expect(&terminal, "▶ c1 110 00001 mul   2");
    terminal_expect_picture(&terminal, format("acc24-%dx%d", sizes[index][0], sizes[index][1]));
    quit(&terminal);
}

TEST(the_accumulator_and_the_variables_follow_a_step)
{
    Terminal terminal = terminal_start(120, 40, "--vm acc24 --hex '20 c0 cc 02 c4 05 1f 1f'");
    terminal_expect(&terminal, "(scenedbg)");
    terminal_type(&terminal, KEY_F8);
    terminal_expect(&terminal, "acc  fffffd  unsigned 16777213  signed -3");
    terminal_expect(&terminal, "11111111 11111111 11111101");
    terminal_expect(&terminal, "65533 (was 0)");
    quit(&terminal);
}

TEST_EACH(the_combatants_have_their_names_and_no_empty_rows, 2)
{
    Terminal terminal = terminal_start(200, 60, format("%s -e 'zoom combatants'", battle_rom(index)));
    terminal_expect(&terminal, "no battle is set up");
    quit(&terminal);
    terminal = terminal_start(200, 60, format("%s -e 'battle 0' -e 'zoom combatants'", battle_rom(index)));
    const char *screen = terminal_expect(&terminal, index ? " 5 Hooligan " : " 6 Big Bat ");
    assert_contains(screen, index ? " 0 Arthur " : " 4 Eve ");
    assert_lacks(screen, "65535");
    assert_lacks(screen, "\n12 ");
    assert_lacks(screen, "\n13 ");
    quit(&terminal);
}

TEST_EACH(the_listing_follows_a_step_into_machine_code, 2)
{
    Terminal terminal = terminal_start(
        80, 24, format("%s -e 'battle 0' -e 'tbreak find_message' -e continue", battle_rom(index)));
    terminal_expect(&terminal, "▶5f9d ");
    terminal_type(&terminal, KEY_F8);
    terminal_expect(&terminal, "native print_message");
    quit(&terminal);
}
