/* The Stage: what it draws, and playing in it. */
#include "support/panes.h"

#define AFTER_THE_CORONATION "-e 'layout stage' -e continue -e 1"

TEST_AT_BOTH_SIZES(a_cutscene_is_joined_to_its_target)
{
    Terminal terminal = screen_start(index, "-e 'layout stage' -e 'catch cross king' -e continue");
    const char *stage = pane_text(&terminal, "Stage");
    assert_contains(stage, "[coronation]");
    assert_contains(stage, "↓king◀─");
    assert_contains(stage, "┘ walk_to");
    assert_contains(stage, "→guard");
    screen_do(&terminal, "delete\r" KEY_F5);
    assert_contains(pane_text(&terminal, "Stage"), "↑king");
    assert_lacks(pane_text(&terminal, "Stage"), "◀");
    screen_quit(&terminal);
}

#define FAR_APART                                                                                            \
    ".record P1\nnop.25\n@player teleport 10, 10\nyield\ntop: yield\njump top\n"                             \
    ".record P1 dog x=11 z=12\n@cat face 2\n@owl face 2\nyield\n"                                            \
    ".record P1 cat x=17 z=15\nyield\n.record P1 owl x=90 z=100\nyield\n"

TEST_AT_BOTH_SIZES(an_actor_is_joined_to_its_target_and_the_camera_follows)
{
    write_text("far.s", FAR_APART);
    Terminal terminal =
        screen_start(index, "far.s -e 'layout stage' -e continue -e 'catch cross' -e 'talk dog' -e continue");
    assert_contains(pane_text(&terminal, "Stage"), "┌──────────▶←cat");
    assert_lacks(pane_text(&terminal, "Stage"), "owl");
    screen_do(&terminal, KEY_F5);
    assert_contains(pane_text(&terminal, "Stage"), "─▶←owl");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(arrows_walk_the_player_and_enter_talks)
{
    Terminal terminal = screen_start(index, AFTER_THE_CORONATION);
    terminal_type(&terminal, "pane stage\r" KEY_LEFT_ARROW KEY_LEFT_ARROW);
    terminal_expect(&terminal, "Enter talk guard");
    terminal_type(&terminal, "\r");
    pane_expect(&terminal, "Dialogue", "The king's friends are paid well.");
    terminal_type(&terminal, "\r");
    terminal_expect(&terminal, "idle: nothing more");
    screen_do(&terminal, ":print ctx[player].x / 128\r");
    assert_contains(pane_text(&terminal, "Output"), "= 15");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(a_wall_stops_the_player)
{
    Terminal terminal = screen_start(index, AFTER_THE_CORONATION " -e 'move 21 28' -e tick");
    screen_do(&terminal, "pane stage\r" KEY_RIGHT_ARROW KEY_RIGHT_ARROW ":print ctx[player].x / 128\r");
    assert_contains(pane_text(&terminal, "Output"), "= 21");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(the_cursor_can_look_around)
{
    Terminal terminal = screen_start(index, AFTER_THE_CORONATION);
    terminal_type(&terminal, "pane stage\r" KEY_SHIFT_RIGHT KEY_SHIFT_RIGHT);
    terminal_expect(&terminal, " 19 25  Enter ");
    screen_quit(&terminal);
}

TEST_AT_BOTH_SIZES(arrows_do_not_skip_a_cutscene)
{
    Terminal terminal = screen_start(index, "-e 'layout stage' -e 'set choices auto' -e 'tick 10'");
    screen_do(&terminal, "pane stage\r" KEY_LEFT_ARROW ":print king_crowned\r");
    assert_contains(pane_text(&terminal, "Output"), "= 0");
    assert_lacks(pane_text(&terminal, "Output"), "walk");
    screen_quit(&terminal);
}
