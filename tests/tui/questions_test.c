/* Questions about the whole game, asked on a terminal. */
#include "support/generated.h"
#include "support/terminal.h"

#include <signal.h>

static Terminal start_at_harbor(const char *command)
{
    Terminal terminal = terminal_start(120, 40, format("\"%s\" harbor", data_path("legaia/disc/disc.cue")));
    terminal_expect(&terminal, "(scenedbg)");
    terminal_type(&terminal, format("%s\r", command));
    return terminal;
}

static void quit(Terminal *terminal)
{
    terminal_type(terminal, "\003pane prompt\rquit\r");
    ck_assert_int_eq(terminal_finish(terminal), 0);
}

TEST(enter_on_a_result_shows_it)
{
    Terminal terminal = start_at_harbor("xref scene");
    terminal_expect(&terminal, "Esc back to the panes");
    terminal_type(&terminal, "\017" KEY_UP_ARROW "\r");
    assert_contains(terminal_expect(&terminal, "opdawn:P2[0] "), "+0x15 3f 03 00");
    quit(&terminal);
}

static const struct {
    const char *command, *keys, *answer;
} askings[] = {
    {"view P1[1]+0x34", "pane bytecode\rx", "flag[0x2a4]: 6 sites."},
    {"set flag[0x140] = 1", "pane flags\rx", "flag[0x140]: 4 sites."},
    {"watch flag[0x9c1]", "pane breakpoints\r" KEY_RIGHT_ARROW "x", "flag[0x9c1]: 4 sites."},
    {"print flag[0x5ff]", "pane output\rx", "flag[0x5ff]: 3 sites."},
    {"continue", "pane contexts\r" KEY_RIGHT_ARROW "x", "gflag[5]: 3 sites."},
};

TEST_EACH(a_key_on_a_flag_lists_its_uses, COUNT(askings))
{
    Terminal terminal = start_at_harbor(askings[index].command);
    terminal_type(&terminal, askings[index].keys);
    terminal_expect(&terminal, askings[index].answer);
    quit(&terminal);
}

TEST(long_work_shows_progress_and_can_be_interrupted)
{
    Generated disc = generate_disc((Recipe){.seed = 1, .scenes = 20});
    Terminal terminal =
        terminal_start(80, 24, format("check %s --run", write_file("disc.bin", buffer_bytes(&disc.image))));
    terminal_expect(&terminal, "playing scenes: ");
    kill(terminal.child, SIGINT);
    terminal_expect(&terminal, "scenedbg: interrupted");
    ck_assert_int_eq(terminal_finish(&terminal), 1);
    generated_free(&disc);
}
