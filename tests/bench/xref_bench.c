/* Questions about the whole game, on a disc with as much script as the real one and on one with ten times
 * that. */
#include "base/file.h"
#include "commands/table.h"
#include "support/bench.h"
#include "support/generated.h"

#include <stdio.h>
#include <unistd.h>

enum { SAMPLES = 5, GROWTH = 10 };

/* Each sample opens the disc in a new session, so it finds and unpacks every scene again. */
static double measure_cold(const char *command)
{
    double samples[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        Session *session = session_new(command_groups);
        samples[i] = bench_run(session, "open game.bin") + bench_run(session, "%s", command);
        session_free(session);
    }
    double seconds = bench_median(samples, SAMPLES);
    printf("    %-28s %.3f s\n", command, seconds);
    return seconds;
}

static void write_disc(int scenes)
{
    Error error;
    Generated disc = generate_disc((Recipe){.seed = 1, .scenes = scenes});
    if (!file_write("game.bin", buffer_bytes(&disc.image), &error)) exit(EXIT_FAILURE);
    printf("%zu scene files, %zu records, %.1f MB of script:\n", disc.files, disc.records,
           (double)disc.script_size / 1e6);
    generated_free(&disc);
}

int main(void)
{
    static const char *const others[] = {"xref text violet hill", "xref flag 0x900 --bytewise",
                                         "reach zone050:P2[2]", "check", "check zone050 --run"};
    char folder[] = "/tmp/scenedbg-bench-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) return EXIT_FAILURE;

    write_disc(RETAIL_SCENES);
    double small = measure_cold("xref flag 0x900");
    for (size_t i = 0; i < COUNT(others); i++)
        measure_cold(others[i]);
    write_disc(GROWTH * RETAIL_SCENES);
    printf("%d times the size takes %.1f times as long\n", GROWTH, measure_cold("xref flag 0x900") / small);
    return unlink("game.bin") || rmdir(folder) ? EXIT_FAILURE : EXIT_SUCCESS;
}
