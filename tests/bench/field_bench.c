/* The field interpreter with history on, with and without points. */
#include "support/bench.h"

#include "expr/location.h"

#include <stdio.h>

enum { STEPS = 100000000, SAMPLES = 9, QUIET_POINTS = 1000 };

static void set_nothing(Session *session)
{
}

/* Watches on flags that share bytes with those written, and breakpoints on an instruction that never runs. */
static void set_quiet_points(Session *session)
{
    static const int written[] = {0x142, 0x19B, 0x19C, 0x19D, 0x19E, 0x225, 0x4F2, 0x52F, 0x6DE};
    for (int flag = 0x100, count = 0; count < QUIET_POINTS; flag++) {
        bool quiet = true;
        for (size_t i = 0; i < COUNT(written); i++)
            quiet &= flag != written[i];
        if (quiet) bench_run(session, count++ % 10 ? "watch flag[%d]" : "break code+0x88 if step > %d", flag);
    }
}

static void set_false_conditions(Session *session)
{
    Code code = machine_code(session_debugger(session)->machine, 0, 0);
    InstructionList rows = flow_linear(&code, 0, SIZE_MAX);
    array_each (row, &rows)
        bench_run(session, "break code+%d if var[0] == 999", row->pc);
    array_free(&rows);
}

static double measure(const char *what, void (*set_points)(Session *session))
{
    double seconds[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        Session *session = bench_open_field_workload();
        set_points(session);
        seconds[i] = bench_run(session, "step %d", STEPS);
        bench_run(
            session,
            "assert step == %d && pc == 94 && var[0] == 2 && flag[0x142] && ctx[0x21].flags == 0x200000",
            STEPS);
        session_free(session);
    }
    double rate = STEPS / bench_median(seconds, SAMPLES) / 1e6;
    printf("%s: %.0f million instructions a second\n", what, rate);
    return rate;
}

int main(void)
{
    double plain = measure("no points", set_nothing),
           quiet = measure("1,000 points that never fire", set_quiet_points);
    printf("  which is %.2f of the speed with none\n", quiet / plain);
    measure("a false condition on every instruction", set_false_conditions);
    return EXIT_SUCCESS;
}
