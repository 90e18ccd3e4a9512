/* What an edit and a patch cost, on a disc with as much script as the game's. */
#include "base/file.h"
#include "commands/table.h"
#include "games/legaia/formats/lzs.h"
#include "support/bench.h"
#include "support/generated.h"

#include <stdio.h>
#include <unistd.h>

static void measure_packing(Program *program)
{
    IntList scenes = program_all_scenes(program);
    Buffer packed = {0};
    size_t size = 0;
    double start = bench_seconds();
    array_each (index, &scenes) {
        Bytes bytes = buffer_bytes(&program_scene(program, *index)->bytes);
        lzs_pack(bytes, &packed);
        size += bytes.size;
    }
    printf("packing all %zu scenes, %.1f MB: %.2f s\n", scenes.count, (double)size / 1e6,
           bench_seconds() - start);
    array_free(&packed);
    array_free(&scenes);
}

int main(void)
{
    char folder[] = "/tmp/scenedbg-bench-XXXXXX", scene[16];
    Error error;
    Generated disc = generate_disc((Recipe){.seed = 1, .scenes = RETAIL_SCENES});
    if (!mkdtemp(folder) || chdir(folder) != 0 || !file_write("game.bin", buffer_bytes(&disc.image), &error))
        return EXIT_FAILURE;

    Session *session = session_new(command_groups);
    generated_scene_name(0, scene);
    bench_run(session, "open game.bin %s", scene);
    bench_run(session, "tick 100");
    printf("an edit, with a replay of 100 ticks: %.0f ms\n", bench_run(session, "edit P1[0] wait 1") * 1e3);
    printf("a new image of %.0f MB: %.2f s\n", (double)disc.image.count / 1e6,
           bench_run(session, "patch -o out.bin"));
    measure_packing(session_debugger(session)->machine->program);
    session_free(session);
    generated_free(&disc);
    return unlink("game.bin") || unlink("out.bin") || rmdir(folder) ? EXIT_FAILURE : EXIT_SUCCESS;
}
