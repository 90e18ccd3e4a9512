/* The real binary in a pseudo-terminal. */
#include "support/terminal.h"

#include <signal.h>

static Terminal start(int columns, int rows, const char *arguments)
{
    Terminal terminal = terminal_start(columns, rows, arguments);
    terminal_expect(&terminal, "(scenedbg)");
    return terminal;
}

static void quit(Terminal *terminal)
{
    terminal_type(terminal, "\003pane prompt\rquit\r");
    ck_assert_int_eq(terminal_finish(terminal), 0);
}

static const int sizes[][2] = {{200, 60}, {120, 40}, {80, 24}, {40, 12}, {10, 4}, {2, 2}, {1, 1}};

TEST_EACH(the_demo_is_drawn_at_every_size, COUNT(sizes))
{
    Terminal terminal = terminal_start(sizes[index][0], sizes[index][1],
                                       "-e 'watch king_crowned' -e 'catch cross king' -e continue");
    terminal_expect_picture(&terminal, format("demo-%dx%d", sizes[index][0], sizes[index][1]));
    while (!strstr(text_string(&terminal.raw), "\033[?1049h"))
        terminal_pump(&terminal, 20);
    quit(&terminal);
}

TEST(the_readme_shows_the_real_screen)
{
    Terminal terminal = start(120, 40, "-e continue -e 'catch cross player' -e 1");
    terminal_expect_picture(&terminal, "readme");
    assert_contains((const char *)read_file(data_path("../../README.md")).data, terminal_screen(&terminal));
    quit(&terminal);
}

TEST(resizing_redraws_and_keeps_the_line)
{
    Terminal terminal = start(120, 40, "");
    terminal_type(&terminal, "print 6 *");
    terminal_expect(&terminal, "print 6 *");
    terminal_resize(&terminal, 1, 1);
    terminal_resize(&terminal, 80, 24);
    terminal_type(&terminal, " 7\r");
    assert_lacks(terminal_expect(&terminal, "6 * 7 = 42"), "Engine calls");
    quit(&terminal);
}

TEST(keys_run_commands)
{
    Terminal terminal = start(120, 40, "");
    terminal_type(&terminal, KEY_F8 KEY_F9);
    terminal_expect(&terminal, "breakpoint 1 at P1[1]+0x06: face 6");
    terminal_type(&terminal, KEY_F9 KEY_F5);
    assert_contains(terminal_expect(&terminal, "2  I serve no one."), "(scenedbg) continue");
    terminal_type(&terminal, "pane flags\r" KEY_RIGHT_ARROW KEY_RIGHT_ARROW " w");
    assert_contains(terminal_expect(&terminal, "watch 2 on flag[0x142] king_crowned"),
                    "flag[0x142] king_crowned = 1");
    quit(&terminal);
}

TEST(a_flag_is_found_by_name_and_named_in_its_pane)
{
    Terminal terminal = start(120, 40, "");
    terminal_type(&terminal, "pane flags\r/guard_rew\rnpaid\r");
    terminal_expect(&terminal, "flag[0x143] is paid");
    terminal_expect(&terminal, "keys go to the Flags pane");
    quit(&terminal);
}

TEST(a_wide_reply_scrolls_sideways)
{
    Terminal terminal =
        start(80, 24, format("%s harbor -e 'info records'", data_path("legaia/disc/disc.cue")));
    assert_lacks(terminal_expect(&terminal, "Right more"), "stepping on tile");
    terminal_type(&terminal, KEY_RIGHT_ARROW KEY_RIGHT_ARROW);
    terminal_expect(&terminal, "stepping on tile");
    quit(&terminal);
}

TEST(deleting_every_point_asks_first)
{
    Terminal terminal = start(80, 24, "-e 'watch gold' -e 'catch text'");
    terminal_type(&terminal, "delete\r");
    terminal_expect(&terminal, "Delete all 2 points?");
    terminal_type(&terminal, "yinfo breakpoints\r");
    terminal_expect(&terminal, "No breakpoints");
    quit(&terminal);
}

TEST(the_prompt_completes_searches_and_remembers)
{
    Terminal terminal = start(100, 30, "");
    terminal_type(&terminal, "wat\tflag[king\t\r");
    terminal_expect(&terminal, "watch 1 on flag[0x142] king_crowned");
    quit(&terminal);
    terminal = start(100, 30, "--no-notes");
    terminal_type(&terminal, "\022crown");
    terminal_expect(&terminal, "watch flag[king_crowned]");
    terminal_type(&terminal, "\r");
    terminal_expect(&terminal, "watch 1 on");
    quit(&terminal);
}

TEST(a_disc_opens_on_a_searchable_list)
{
    Terminal terminal = start(80, 24, data_path("legaia/disc/disc.cue"));
    assert_contains(terminal_expect(&terminal, "Bell Tower"), "Gull Harbor");
    terminal_type(&terminal, "gull");
    terminal_expect_gone(&terminal, "Bell Tower");
    terminal_type(&terminal, "\r");
    terminal_expect(&terminal, "Bytecode P1[1] ferry");
    quit(&terminal);
}

TEST(play_moves_the_panes_until_a_key)
{
    Terminal terminal = start(120, 40, "");
    terminal_type(&terminal, KEY_F6);
    terminal_expect(&terminal, "playing");
    terminal_expect(&terminal, "waits for king");
    terminal_type(&terminal, " ");
    terminal_expect_gone(&terminal, "playing");
    quit(&terminal);
}

TEST(a_run_can_be_interrupted)
{
    Terminal terminal = start(80, 24, "--bare --hex '48 26 fe ff'");
    terminal_type(&terminal, "step 999999999999\r");
    terminal_expect(&terminal, "running");
    terminal_type(&terminal, "\003");
    terminal_expect(&terminal, "\ninterrupt");
    quit(&terminal);
}

TEST(the_mouse_sets_breakpoints_unless_it_is_off)
{
    Terminal terminal = start(80, 24, "");
    terminal_click(&terminal, 0, 3);
    terminal_expect(&terminal, "breakpoint 1 at P1[1]+0x06");
    quit(&terminal);
    terminal = start(80, 24, "--no-mouse");
    assert_lacks(text_string(&terminal.raw), "1000h");
    quit(&terminal);
}

TEST(colour_is_optional_and_never_sets_a_background)
{
    Terminal terminal = start(120, 40, "-e continue");
    terminal_expect(&terminal, "F1");
    assert_contains(text_string(&terminal.raw), "\033[32m");
    assert_lacks(text_string(&terminal.raw), "\033[40m");
    quit(&terminal);
    setenv("NO_COLOR", "1", true);
    terminal = start(120, 40, "-e continue");
    terminal_expect(&terminal, "F1");
    assert_lacks(text_string(&terminal.raw), "\033[32m");
    quit(&terminal);
}

TEST(japanese_text_is_drawn_wide_or_else_in_ascii)
{
    write_text(
        "jp.s",
        ".region japan\n.record P1\ntext \"王様、ばんざい！長い長い長い長い長い長い長い台詞\"\nyield\n");
    Terminal terminal = start(80, 24, "jp.s");
    terminal_expect_picture(&terminal, "japanese");
    quit(&terminal);
    setenv("LC_ALL", "C", true);
    terminal = start(80, 24, "jp.s");
    terminal_type(&terminal, "\xC3\xA9print 1\r");
    for (const char *c = terminal_expect(&terminal, "1 = 1"); *c; c++)
        ck_assert((uint8_t)*c < 0x80);
    quit(&terminal);
}

TEST(very_long_bytecode_is_listed_around_the_pc)
{
    write_text("long.bin", repeated("QB", 50000));
    Terminal terminal = start(80, 24, "long.bin --vm field");
    terminal_type(&terminal, "step 9000\r");
    assert_contains(terminal_expect(&terminal, "▶+0x4650"), "+0x464e");
    quit(&terminal);
}

TEST_EACH(a_signal_leaves_the_terminal_sane, 3)
{
    static const int signals[] = {SIGTERM, SIGHUP, SIGSEGV};
    Terminal terminal = start(80, 24, "");
    kill(terminal.child, signals[index]);
    ck_assert_int_eq(terminal_finish(&terminal), signals[index] == SIGSEGV ? -SIGSEGV : 128 + signals[index]);
}

TEST(an_effect_has_a_lane_and_a_listing)
{
    write_text("fx.s", ".record P1\nnop.25\neffect.spawn 0\ntop: yield\njump top\n"
                       ".record FX[1]\nfx.wait 8\nfx.flag_set 0x200\nfx.wait 80\nfx.halt\n");
    Terminal terminal = start(120, 40, "fx.s -e 'break FX[1]+8' -e continue");
    assert_contains(terminal_expect(&terminal, "Bytecode FX[1]"), "0x4001 effect 1");
    terminal_type(&terminal, "zoom timeline\r");
    terminal_expect_gone(&terminal, "Bytecode");
    terminal_expect(&terminal, "#---");
    quit(&terminal);
}
