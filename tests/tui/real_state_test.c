/* The screen on a player's own state, taken in the middle of a cutscene. */
#include "support/panes.h"

TEST_AT_BOTH_SIZES(a_real_cutscene_can_be_read_and_followed)
{
    const char *state = getenv("SCENEDBG_LEGAIA_STATE");
    if (!state) test_skip("SCENEDBG_LEGAIA_STATE is not set");
    Terminal terminal = screen_start(index, format("'%s'", state));
    screen_do(&terminal, "catch cross\r" KEY_F5);
    assert_contains(pane_text(&terminal, "Bytecode"), "!+0x");
    assert_contains(pane_row(&terminal, "Context", 0), "→");
    assert_contains(pane_text(&terminal, "Contexts"), "→ 0x");
    assert_contains(pane_text(&terminal, "Dialogue"), "└─");
    screen_quit(&terminal);
}
