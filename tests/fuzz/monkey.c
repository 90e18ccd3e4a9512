/* Keys, clicks and resizes at random. What is sent depends on the seed alone. A leak shows under ASan. */
#include "fuzz/fuzz.h"
#include "support/confine.h"
#include "support/terminal.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

enum { EVENTS = 100000, BURST = 40, WIDEST = 220, TALLEST = 70 };

/* clang-format off */
static const char *const special_keys[] = {
    KEY_UP_ARROW, KEY_DOWN_ARROW, KEY_RIGHT_ARROW, "\033OD", "\033OH", "\033OF", "\033[5~", "\033[6~", "\033[3~",
    "\033[Z", "\033OP", KEY_F2, "\033OR", KEY_F5, KEY_F6, KEY_F7, KEY_F8, KEY_F9, "\033[21~", "\033", "\177",
    "\t", "\r", "\r", "\017", "\017", "\003", "\003", "王", "é", "\xCC\x81", "\xFF", "\033[<0;", "\033[99~",
};

static const char *const lines[] = {
    "open --force", "open --force", "open disc.iso --force", "open disc.iso harbor --force",
    "open disc.iso --state frozen.mc0 --force", "open card.mcr --force", "open --hex 26feff --bare --force",
    "open marker.gb --state marker-dmg.s0 --force", "fork", "close --force", "close --force", "step 20", "stepi",
    "tick 30", "choose 1", "talk 2", "scene attic", "reverse-continue", "seek start", "watch flag[*]", "trace catch call",
    "catch text", "commands", "end", "delete", "display pc", "edit", "edit . nop.24", "name . here", "comment . 王 x",
    "check", "xref flag", "calls", "help", "disasm", "view P1[0]", "memory 0", "memory 0x801ffff0", "zoom",
};

static const char *const panes[] = {
    "bytecode", "contexts", "context", "flags", "accumulator", "calls", "stage", "timeline", "memory", "breakpoints",
    "scenes", "variables", "combatants", "output",
};
/* clang-format on */

#define PICK(random, list) (list)[random_below(random, COUNT(list))]

typedef struct {
    Terminal terminal;
    Random random;
    Text keys;
    uint32_t columns, rows;
} Monkey;

static void resize(Monkey *monkey)
{
    bool tiny = random_below(&monkey->random, 4) == 0;
    monkey->columns = 1 + random_below(&monkey->random, tiny ? 12 : WIDEST);
    monkey->rows = 1 + random_below(&monkey->random, tiny ? 6 : TALLEST);
    ioctl(monkey->terminal.master, TIOCSWINSZ, &(struct winsize){monkey->rows, monkey->columns});
}

/* Returns how many events that was. */
static size_t act(Monkey *monkey)
{
    static const int buttons[] = {0, 0, 0, 2, 64, 65};
    static const char pane_keys[] = "bureny; wxtd/:";
    static const char control_keys[] =
        "\1\2\4\5\6\10\13\14\16\20\22\24\25\26\27\31\32"; /* none ends the program */
    Random *random = &monkey->random;
    size_t before = monkey->keys.count;
    uint32_t dice = random_below(random, 100);
    if (dice < 6) {
        text_printf(&monkey->keys, dice < 3 ? "\003:\025%s\r" : "\003:\025pane %s\r",
                    dice < 3 ? PICK(random, lines) : PICK(random, panes));
        return monkey->keys.count - before;
    }
    if (dice < 7) {
        resize(monkey);
    } else if (dice < 20) {
        int button = PICK(random, buttons);
        uint32_t column = random_below(random, monkey->columns + 2),
                 row = random_below(random, monkey->rows + 2);
        text_printf(&monkey->keys, "\033[<%d;%u;%uM", button, column, row);
    } else if (dice < 65) {
        text_add(&monkey->keys, PICK(random, special_keys));
    } else if (dice < 80) {
        text_add_char(&monkey->keys, pane_keys[random_below(random, sizeof pane_keys - 1)]);
    } else if (dice < 88) {
        text_add_char(&monkey->keys, control_keys[random_below(random, sizeof control_keys - 1)]);
    } else {
        text_add_char(&monkey->keys, (char)(' ' + random_below(random, '~' - ' ' + 1)));
    }
    return 1;
}

static void assert_alive(const Monkey *monkey)
{
    int status = 0;
    if (waitpid(monkey->terminal.child, &status, WNOHANG))
        ck_abort_msg("the screen ended with status %#x:\n%s", status, read_file("errors.txt").data);
}

/* The screen draws only when it has caught up, so the monkey lets it. */
static void send_burst(Monkey *monkey)
{
    terminal_type(&monkey->terminal, text_string(&monkey->keys));
    text_truncate(&monkey->keys, 0);
    for (int unread = 1; unread; ioctl(monkey->terminal.slave, FIONREAD, &unread)) {
        assert_alive(monkey);
        terminal_pump(&monkey->terminal, 2);
    }
    terminal_pump(&monkey->terminal, 2);
}

TEST(the_screen_survives_a_monkey)
{
    if (!can_confine()) test_skip("the kernel has no Landlock");
    copy_fixtures();
    setenv("SCENEDBG", format("%s/tests/fuzz/cage", getenv("SCENEDBG_BUILD")), true);
    const char *seed = getenv("MONKEY_SEED");
    Monkey monkey = {terminal_start(WIDEST, TALLEST, "2>errors.txt"),
                     {seed ? strtoul(seed, NULL, 10) : 1},
                     .columns = WIDEST,
                     .rows = TALLEST};
    terminal_expect(&monkey.terminal, "F1");
    for (size_t events = 0; events < EVENTS; send_burst(&monkey))
        for (size_t end = events + BURST; events < end;)
            events += act(&monkey);

    terminal_resize(&monkey.terminal, 80, 24);
    terminal_type(&monkey.terminal, "\003\003\003pane prompt\r\025print 6 * 7\r");
    terminal_expect(&monkey.terminal, "6 * 7 = 42");
    kill(monkey.terminal.child, SIGTERM);
    int status = terminal_finish(&monkey.terminal);
    ck_assert_msg(status == 0, "it ended with status %d:\n%s", status, read_file("errors.txt").data);
    array_free(&monkey.keys);
}
