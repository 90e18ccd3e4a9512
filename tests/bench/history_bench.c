/* What a long history costs: memory, a step back, and a search to its beginning. */
#include "support/bench.h"

#include <stdio.h>

enum { STEPS = 100000000, SAMPLES = 9 };

static void measure(Session *session, const char *command, const char *what)
{
    double seconds[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        seconds[i] = bench_run(session, "%s", command);
    printf("%s, %s: %.1f ms\n", command, what, bench_median(seconds, SAMPLES) * 1e3);
}

int main(void)
{
    Session *session = bench_open_field_workload();
    bench_run(session, "set flag[0x7ff] = 1");
    double run = bench_run(session, "step %d", STEPS - 1), slowest = 0;
    printf("100 million instructions: %.3f s, %.0f MB\n", run, bench_peak_megabytes());

    measure(session, "why flag[0x7ff]", "written once, at the start");
    measure(session, "why flag[0x7fe]", "never written");
    measure(session, "why flag[0x142]", "written all the time, with one value");
    measure(session, "why ctx[0x21].flags", "changed all the time");
    measure(session, "history flag[0x142]", "with a count of all its writes");

    bench_run(session, "watch flag[0x7fe]");
    for (int i = 0; i < SAMPLES; i++) {
        double back = bench_run(session, "reverse-step");
        slowest = MAX(slowest, back);
    }
    printf("reverse-step with a watch set, slowest of %d: %.1f ms\n", SAMPLES, slowest * 1e3);

    bench_run(session, "seek %d", 10 * STEPS);
    printf("1,000 million instructions: %.0f MB\n", bench_peak_megabytes());
    session_free(session);
    return EXIT_SUCCESS;
}
