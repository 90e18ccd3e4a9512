/* The game's own code with history on, from the state that SCENEDBG_LEGAIA_STATE names. */
#include "commands/table.h"
#include "support/bench.h"

#include <stdio.h>

enum { SAMPLES = 5, STEPS_BACK = 200, FRAMES_A_SECOND = 60, HOUR = 60 * 60 * FRAMES_A_SECOND, SKIPPED = 77 };

static double slowest_step_back(Session *session)
{
    double slowest = 0;
    for (int i = 0; i < STEPS_BACK; i++) {
        double back = bench_run(session, "reverse-step");
        slowest = MAX(slowest, back);
    }
    return slowest;
}

static double frames_played(const Session *session)
{
    return (double)session_machine(session)->clock.frame;
}

int main(void)
{
    const char *state = getenv("SCENEDBG_LEGAIA_STATE");
    if (!state) return SKIPPED;
    Session *session = session_new(command_groups);
    double speeds[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        bench_run(session, "open \"%s\" --engine game", state);
        double seconds = bench_run(session, "continue");
        speeds[i] = frames_played(session) / FRAMES_A_SECOND / seconds;
    }
    printf("the cutscene: %.0f times the game's speed\n", bench_median(speeds, SAMPLES));
    printf("reverse-step in it, slowest of %d: %.1f ms\n", STEPS_BACK, slowest_step_back(session) * 1e3);

    /* The cutscene ends in place of leaving, so that the hour is spent in the scene. */
    bench_run(session, "edit P2[2]+0x8a7 yield");
    bench_run(session, "set limit frames %d", 2 * HOUR);
    double seconds = 0;
    while (frames_played(session) < HOUR)
        seconds += bench_run(session, "tick 1000");
    bench_run(session, "verify 1"); /* which fails if the stub has taken over */
    printf("an hour of play: %.1f s, %.0f MB\n", seconds, bench_peak_megabytes());
    printf("reverse-step after it, slowest of %d: %.1f ms\n", STEPS_BACK, slowest_step_back(session) * 1e3);
    session_free(session);
    return EXIT_SUCCESS;
}
