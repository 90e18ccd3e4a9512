/* Exporting, applying and checking a translation, on discs of two sizes. */
#include "base/file.h"
#include "commands/table.h"
#include "support/bench.h"
#include "support/generated.h"
#include "support/translating.h"

#include <stdio.h>
#include <unistd.h>

enum { SCENES_FOR_30000_LINES = 16 };

static bool measure(int scenes)
{
    Generated disc = generate_disc((Recipe){.seed = 1, .scenes = scenes});
    bool ok = file_write("game.bin", buffer_bytes(&disc.image), IGNORED);
    generated_free(&disc);
    Session *session = session_new(command_groups);
    double exporting = bench_run(session, "open game.bin") + bench_run(session, "export text game.pot");
    size_t lines = translate_file("game.pot", "fr.po", translate_to_shouting);
    double applying = bench_run(session, "open game.bin --text fr.po"),
           checking = bench_run(session, "check");
    printf("%zu lines in %d scenes: export %.2f s, apply %.2f s, check %.2f s; %.2f s in all, %.0f MB\n",
           lines, scenes, exporting, applying, checking, exporting + applying + checking,
           bench_peak_megabytes());
    session_free(session);
    return ok && !unlink("game.bin") && !unlink("game.pot") && !unlink("fr.po");
}

int main(void)
{
    char folder[] = "/tmp/scenedbg-bench-XXXXXX";
    bool ok = mkdtemp(folder) && chdir(folder) == 0 && measure(SCENES_FOR_30000_LINES) &&
              measure(10 * SCENES_FOR_30000_LINES) && rmdir(folder) == 0;
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
