/* The acc24 interpreter with history on, with and without points. */
#include "commands/table.h"
#include "support/bench.h"

#include <stdio.h>

enum { COMMANDS = 769419, RUNS = 40, SAMPLES = 9, QUIET_POINTS = 1000 };

/* 999 passes of a congruential generator over a table, with calls, pointers, conditions and all widths. */
static const char workload[] = "2b00004b02014b05002008ec00d81f0538d060086c0803031f6108d0801f054ed0"
                               "27082108ed40d81f020fd027002100ede7031f0209d01f20022c02c14bc34a1f0b"
                               "0a0740054c05cb0128021f06000b6c08020ab114c50f1fc040d83340d8030b1f06";

static void set_nothing(Session *session)
{
}

static void set_quiet_watches(Session *session)
{
    for (int i = 0; i < QUIET_POINTS; i++)
        bench_run(session, "watch u8[%d]", 0xD900 + i);
}

static void set_false_condition(Session *session)
{
    bench_run(session, "watch acc if pc == 0");
}

/* Every run starts from the same memory, and must end as the game's own interpreter does. */
static double run_workload(Session *session)
{
    bench_run(session, "write 0xd800 %0132d", 0);
    bench_run(session, "set rng = 0x2a");
    bench_run(session, "set frame_counter = 7");
    bench_run(session, "set pc = 0xd000");
    double seconds = bench_run(session, "continue --expect end");
    bench_run(session,
              "assert step %% %d == 0 && pc == 0xd037 && long[c905] == 0x66cd17 && word[d840] == 0x9df2 && "
              "rng == 0x96",
              COMMANDS);
    return seconds;
}

static void measure(const char *what, void (*set_points)(Session *session), int runs)
{
    double seconds[SAMPLES] = {0};
    for (int i = 0; i < SAMPLES; i++) {
        Session *session = session_new(command_groups);
        bench_run(session, "open --vm acc24 --bare --hex %s", workload);
        set_points(session);
        for (int run = 0; run < runs; run++)
            seconds[i] += run_workload(session);
        session_free(session);
    }
    printf("%s: %.1f million commands a second\n", what,
           (double)COMMANDS * runs / bench_median(seconds, SAMPLES) / 1e6);
}

int main(void)
{
    measure("no points", set_nothing, RUNS);
    measure("1,000 watches that never fire", set_quiet_watches, RUNS);
    measure("a false condition on every write to acc", set_false_condition, 1);
    return EXIT_SUCCESS;
}
