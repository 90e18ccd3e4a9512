/* What a user waits for, by the wall clock: the real program in a pseudo-terminal of 200x60.
 * The times include those of the shell that starts it and of the terminal that reads it. */
#include "support/bench.h"
#include "support/generated.h"
#include "support/terminal.h"

#include <stdio.h>
#include <time.h>

enum { COLUMNS = 200, ROWS = 60, STARTS = 15, KEYS = 15, IDLE_SECONDS = 3 };

static double milliseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void quit(Terminal *terminal)
{
    terminal_type(terminal, "\003pane prompt\rquit\r");
    terminal_finish(terminal);
}

static void measure_start(const char *what, const char *arguments)
{
    double samples[STARTS];
    for (int i = 0; i < STARTS; i++) {
        double start = milliseconds(CLOCK_MONOTONIC);
        Terminal terminal = terminal_start(COLUMNS, ROWS, arguments);
        terminal_expect(&terminal, "(scenedbg)");
        samples[i] = milliseconds(CLOCK_MONOTONIC) - start;
        quit(&terminal);
    }
    printf("start to first screen, %s: %.0f ms\n", what, bench_median(samples, STARTS));
}

static void measure_key(Terminal *terminal, const char *what, const char *key, int first, int direction)
{
    double samples[KEYS];
    clockid_t clock;
    ck_assert(clock_getcpuclockid(terminal->child, &clock) == 0);
    double spent = milliseconds(clock);
    for (int i = 0; i < KEYS; i++) {
        while (terminal_pump(terminal, 20))
            continue;
        double start = milliseconds(CLOCK_MONOTONIC);
        terminal_type(terminal, key);
        terminal_expect(terminal, format("  step %d%s", first + i * direction, direction < 0 ? " of" : "\n"));
        samples[i] = milliseconds(CLOCK_MONOTONIC) - start;
    }
    printf("key to redraw, %s: %.1f ms, with %.1f ms of processor time\n", what, bench_median(samples, KEYS),
           (milliseconds(clock) - spent) / KEYS);
}

static void measure_idling(Terminal *terminal)
{
    clockid_t clock;
    ck_assert(clock_getcpuclockid(terminal->child, &clock) == 0);
    while (terminal_pump(terminal, 100))
        continue;
    double before = milliseconds(clock);
    terminal_pump(terminal, IDLE_SECONDS * 1000);
    printf("processor time in %d s at the prompt: %.3f ms\n", IDLE_SECONDS, milliseconds(clock) - before);
}

static void write_disc(const char *name)
{
    Generated disc = generate_disc((Recipe){.seed = 1, .scenes = RETAIL_SCENES});
    write_file(name, buffer_bytes(&disc.image));
    generated_free(&disc);
}

TEST(screen)
{
    char scene[16];
    generated_scene_name(RETAIL_SCENES / 2, scene);
    write_disc("disc.bin");
    measure_start("a scene of a retail-size disc", format("disc.bin %s", scene));
    measure_start("the list of its scenes", "disc.bin");

    Terminal terminal = terminal_start(COLUMNS, ROWS, format("disc.bin %s", scene));
    terminal_expect(&terminal, "(scenedbg)");
    measure_key(&terminal, "step", KEY_F8, 1, 1);
    measure_key(&terminal, "reverse-step", KEY_F7, KEYS - 1, -1);
    measure_idling(&terminal);
    quit(&terminal);
}

TEST(real_state)
{
    const char *state = getenv("SCENEDBG_LEGAIA_STATE");
    if (!state) return;
    static const char *const layouts[] = {"step", "stage", "flags"};
    for (size_t i = 0; i < COUNT(layouts); i++) {
        Terminal terminal =
            terminal_start(120, 40, format("'%s' -e 'step 600' -e 'layout %s'", state, layouts[i]));
        terminal_expect(&terminal, "  step 600\n");
        measure_key(&terminal, format("step in a real state, layout %s", layouts[i]), KEY_F8, 601, 1);
        measure_key(&terminal, "reverse-step", KEY_F7, 600 + KEYS - 1, -1);
        quit(&terminal);
    }
}
