/* The screen on a player's own state, taken in the middle of a cutscene. */
#include "support/legaia_game.h"
#include "support/panes.h"

enum { SIZES = 2, CASES = 2 * SIZES };

/* At each size, on each engine. */
static Terminal start(int index)
{
    return screen_start(index % SIZES,
                        format("'%s' --engine %s", real_state_path(), index < SIZES ? "game" : "stub"));
}

TEST_EACH(a_real_cutscene_can_be_read_and_followed, CASES)
{
    Terminal terminal = start(index);
    assert_contains(pane_text(&terminal, "Context"), "pc");
    screen_do(&terminal, "catch cross\r" KEY_F5);
    assert_contains(pane_text(&terminal, "Bytecode"), "!+0x");
    assert_contains(pane_row(&terminal, "Context", 0), "→");
    assert_contains(pane_text(&terminal, "Contexts"), "→ 0x");
    assert_contains(pane_text(&terminal, "Dialogue"), "└─");
    screen_quit(&terminal);
}

TEST_EACH(a_watch_on_a_walk_leaves_the_panes_in_view, CASES)
{
    Terminal terminal = start(index);
    screen_do(&terminal, "watch ctx[0xf8].x if old == 5584\r" KEY_F5);
    assert_contains(pane_text(&terminal, "Bytecode"), "!+0x5d9");
    assert_contains(pane_text(&terminal, "Contexts"), "player");
    assert_contains(pane_text(&terminal, "Dialogue"), "└─");
    screen_quit(&terminal);
}

TEST_EACH(an_effect_that_writes_a_flag_is_shown_with_no_struct, CASES)
{
    Terminal terminal = start(index);
    screen_do(&terminal, "watch flag[0xa] if old && !new\r" KEY_F5);
    assert_contains(pane_row(&terminal, "Bytecode", 0), "FX[3]");
    assert_contains(pane_text(&terminal, "Flags"), "◇");
    assert_lacks(pane_text(&terminal, "Context"), "+10");
    screen_quit(&terminal);
}

TEST(the_title_says_when_the_stub_has_taken_over_from_borrowed_code)
{
    Terminal terminal = screen_start(
        1, format("'%s' attic --engine '%s'", data_path("legaia/disc/disc.cue"), real_state_path()));
    terminal_expect(&terminal, "attic on the game's code]");
    screen_do(&terminal, "set engine stub\rtick\r");
    terminal_expect(&terminal, "attic on the stub]");
    screen_quit(&terminal);
}
