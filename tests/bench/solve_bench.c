/* `solve` on generated games, and how `check --run` grows.
 *
 *     solve_bench                 the figures
 *     solve_bench FIRST LAST      holds `solve` to those seeds' planted answers, and replays its routes
 *     solve_bench SEED            leaves that game in the current folder
 *
 * A game with an odd seed cannot be finished. */
#include "base/file.h"
#include "support/bench.h"
#include "support/story.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHAPTERS = 10, GROWTH = 10, SAMPLES = 3 };

static bool can_be_finished(int seed)
{
    return seed % 2 == 0;
}

static void write_game(int seed, int chapters)
{
    SCOPED_BY(story_model_free)
    StoryModel model = story_model((uint64_t)seed, chapters, can_be_finished(seed));
    story_write(&model);
}

typedef struct {
    int status;
    double seconds, megabytes;
} Cost;

/* Runs the real program, whose output goes to out.txt. */
static Cost run_scenedbg(const char *arguments)
{
    SCOPED char *command = copy_formatted("exec \"$SCENEDBG\" %s >out.txt 2>&1", arguments);
    pid_t child = fork();
    if (!child) _exit(execl("/bin/sh", "sh", "-c", command, NULL));
    int status = 0;
    struct rusage used;
    wait4(child, &status, 0, &used);
    double seconds = (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                     (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
    return (Cost){WIFEXITED(status) ? WEXITSTATUS(status) : -1, seconds, (double)used.ru_maxrss / 1024};
}

static bool output_has(const char *part)
{
    File file = {0};
    bool has = file_open_text(&file, "out.txt", IGNORED) && memmem(file.data, file.size, part, strlen(part));
    file_close(&file);
    return has;
}

/* A child's peak memory counts its parent's, so the game is made by another. */
static void write_game_apart(int seed, int chapters)
{
    pid_t child = fork();
    if (!child) {
        write_game(seed, chapters);
        _exit(EXIT_SUCCESS);
    }
    waitpid(child, NULL, 0);
}

/* `*used` is what `solve` took. */
static bool is_decided_rightly(int seed, int chapters, Cost *used)
{
    write_game_apart(seed, chapters);
    *used = run_scenedbg("solve PROT.DAT -o route.txt --json");
    if (!can_be_finished(seed)) return used->status == 1 && output_has("\"solved\":false");
    return used->status == 0 &&
           run_scenedbg("PROT.DAT -b -x route.txt -e 'info contexts' --json").status == 0 &&
           output_has("\"scene\":\"edlast\"");
}

static int try_seeds(int first, int last)
{
    int right = 0;
    Cost most = {0}, used;
    for (int seed = first; seed <= last; seed++) {
        if (is_decided_rightly(seed, CHAPTERS, &used))
            right++;
        else
            printf("seed %d is wrong\n", seed);
        most = (Cost){0, MAX(most.seconds, used.seconds), MAX(most.megabytes, used.megabytes)};
    }
    printf("%d of %d seeds are right; the most that one took is %.2f s and %.0f MB\n", right,
           last - first + 1, most.seconds, most.megabytes);
    return right == last - first + 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static double measure_solve(int first_seed, int chapters)
{
    double samples[SAMPLES], megabytes = 0;
    for (int i = 0; i < SAMPLES; i++) {
        Cost used;
        if (!is_decided_rightly(first_seed + 2 * i, chapters, &used))
            printf("seed %d is wrong\n", first_seed + 2 * i);
        samples[i] = used.seconds;
        megabytes = MAX(megabytes, used.megabytes);
    }
    double seconds = bench_median(samples, SAMPLES);
    printf("%4d scenes, %-12s %6.2f s %5.0f MB\n", chapters * CHAPTER_SCENES,
           can_be_finished(first_seed) ? "solved" : "no way", seconds, megabytes);
    return seconds;
}

typedef enum { MANY_ACTORS, TESTS_IN_A_ROW, TESTS_THAT_LEAVE } SceneShape;

static void measure_check(SceneShape shape, int count)
{
    static const char *const names[] = {"actors", "tests in a row", "tests that each end the talk"};
    SCOPED Text source = {0};
    text_add(&source, ".record P1\nidle: yield\njump idle\n");
    for (int i = 0; i < count; i++) {
        if (shape == MANY_ACTORS || !i)
            text_printf(&source, ".record P1 x=%d z=%d\ntop:\n", 2 + i % 60 * 2, 2 + i / 60 * 2);
        text_printf(&source, "flag.jump_if_set %d, next%d\ngold.add 1\n", 0x200 + i, i);
        text_printf(&source, "%snext%d:\n", shape == TESTS_THAT_LEAVE ? "yield\njump top\n" : "", i);
        if (shape == MANY_ACTORS || i + 1 == count) text_add(&source, "yield\njump top\n");
    }
    if (!file_write("scene.s", text_bytes(&source), IGNORED)) exit(EXIT_FAILURE);
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = run_scenedbg("check scene.s --run").seconds;
    printf("check --run, %3d %-29s %.3f s\n", count, names[shape], bench_median(samples, SAMPLES));
}

static int print_figures(void)
{
    for (int seed = 0; seed < 2; seed++) {
        double small = measure_solve(seed, CHAPTERS);
        printf("%d times the size takes %.1f times as long\n", GROWTH,
               measure_solve(seed, GROWTH * CHAPTERS) / small);
    }
    static const int counts[][3] = {{30, 130, 200}, {30, 100, 300}, {30, 100, 300}};
    for (SceneShape shape = MANY_ACTORS; shape <= TESTS_THAT_LEAVE; shape++)
        for (size_t i = 0; i < COUNT(counts[shape]); i++)
            measure_check(shape, counts[shape][i]);
    return EXIT_SUCCESS;
}

int main(int count, char **words)
{
    enum { DECIMAL = 10 };
    int first = count > 1 ? (int)strtol(words[1], NULL, DECIMAL) : 0;
    if (count == 2) {
        write_game(first, CHAPTERS);
        return EXIT_SUCCESS;
    }
    char folder[] = "/tmp/scenedbg-bench-XXXXXX";
    if (!getenv("SCENEDBG") || !mkdtemp(folder) || chdir(folder) != 0) return EXIT_FAILURE;
    setenv("XDG_DATA_HOME", folder, true);
    setvbuf(stdout, NULL, _IOLBF, 0);
    int status = count > 2 ? try_seeds(first, (int)strtol(words[2], NULL, DECIMAL)) : print_figures();
    static const char *const files[] = {"PROT.DAT", "CDNAME.TXT", "route.txt", "out.txt", "scene.s"};
    for (size_t i = 0; i < COUNT(files); i++)
        unlink(files[i]);
    return rmdir(folder) ? EXIT_FAILURE : status;
}
