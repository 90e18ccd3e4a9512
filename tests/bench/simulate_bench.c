/* `simulate` on the game's own battles, with a new game's party. It needs SCENEDBG_FFL3_ROM. */
#include "commands/table.h"
#include "support/bench.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { RUNS = 2000, SAMPLES = 5, SKIPPED = 77 };

static double wall_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void measure(Session *session, int formation)
{
    double alone[SAMPLES] = {0}, together[SAMPLES] = {0};
    for (int i = 0; i < SAMPLES; i++) {
        alone[i] = bench_run(session, "simulate %d %d --threads 1", formation, RUNS);
        double start = wall_seconds();
        bench_run(session, "simulate %d %d", formation, RUNS);
        together[i] = wall_seconds() - start;
    }
    printf("formation %d: %.0f battles a second on one core; by the clock, %.0f on all %ld\n", formation,
           RUNS / bench_median(alone, SAMPLES), RUNS / bench_median(together, SAMPLES),
           sysconf(_SC_NPROCESSORS_ONLN));
}

int main(void)
{
    const char *rom = getenv("SCENEDBG_FFL3_ROM");
    if (!rom || !*rom) return SKIPPED;
    Session *session = session_new(command_groups);
    bench_run(session, "open \"%s\"", rom);
    measure(session, 0);
    measure(session, 1);
    measure(session, 9);
    session_free(session);
    return EXIT_SUCCESS;
}
