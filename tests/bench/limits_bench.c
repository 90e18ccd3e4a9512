/* The largest inputs that docs/reference/limits.md permits: how long Ctrl-C can go unheard, and the memory
 * used. An argument names the cases to run. */
#include "base/file.h"
#include "base/lines.h"
#include "commands/table.h"
#include "shell/present.h"
#include "support/bench.h"
#include "support/generated.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#define NOTES "scenedbg notes 1\n"
#define SETS_A_FLAG "open --bare --hex '51 42 26 fd ff'\nstep 2000002\n"
#define QUESTIONS "list . 65536\nxref flag\nxref bytes ??\ncheck\ngraph\ninfo records\ninfo coverage\n"

/* The file `in` is the head, and then the part as often as asked, with its number in place of a conversion.
 */
typedef struct {
    const char *name, *commands;
    const char *head, *part;
    int count;
    bool is_gzipped;
} Case;

static const Case cases[] = {
    {"disc", "open game.bin\ninfo scenes\nxref flag\nxref op *\nxref text e --bytewise\nxref flag --unused\n"
             "xref flag 0x900 --bytewise\ngraph scenes\ngraph flag 0x900\nreach zone050:P2[2]\ncheck\n"
             "check zone050 --run\ncheck --against other.bin\ndiff other.bin\nscene zone050\ncontinue\n"
             "disasm\nedit P2[2] yield\npatch -o out.ppf --force\npatch -o out.bin --force\nundo"},
    {"history",
     SETS_A_FLAG "history flag[0x142] --last 1000000\nwhy flag[0x143]\nreverse-continue\nseek end\n"
                 "diff start\nfork\ninfo coverage"},
    {"calls", "open in --bare\nstep 2000000\ncalls --last 1000000", "again: sfx.play 1\njump again\n"},
    {"memory", "open\nread 0x80000000 0x200000\nwatch u8[0x80000000..0x801fffff]\n"
               "rwatch u8[0x80000000..0x801fffff]\ntick\ndelete\nhistory u8[0x80000000..0x801fffff]"},
    {"traces", "open --bare --hex '51 42 26 fd ff'\ntrace watch flag[*]\nstep 1000000"},
    {"bytecode",
     "open in --vm field\nlist . 65536\nxref flag\nbreak +8\nname +8 it\ndelete\nstep 50000\ndisasm", "",
     "QB", 8 << 20},
    {"listing", "open in --vm field\ndisasm\ndisasm -o out.txt --force", "", "QB", 3000000},
    {"analysed", "open in --vm field\n" QUESTIONS "disasm\ndiff in in --vm field", "", "QB", 256 << 10},
    {"dense", "open in --vm field\n" QUESTIONS, "", "$", 512 << 10},
    {"records", "open in\n" QUESTIONS "disasm", ".record P1\nyield\n", ".record P2\nflag.set %d\nyield\n",
     4096},
    {"route", "open in\nreach P1[0]+0x1efd\ncheck\ngraph", ".record P1\n", ".byte 0x70, 1, 2, 0\n", 1990},
    {"labels", "open in --vm field\nlist\nreload", "yield\n", "l%d:\n", 200000},
    {"acc24 names", "open in --vm acc24\nlist\nxref variable", "end\n", ".variable n%d c900\n", 200000},
    {"long source", "open in\nbreak +8", "", "nop.24\n", 9000000},
    {"remarks", "open in", "yield\n", "; a remark of thirty characters\n", 2000000},
    {"commands", "open\nsource in", "", "print %d\n", 200000},
    {"blank lines", "open\nsource in", "", "\n", 64 << 20},
    {"inputs", "open\nsource in\ninfo inputs\nrecord save out.txt --force\nseek start", "", "set gold = %d\n",
     50000},
    {"points", "open\nsource in\ninfo breakpoints\ncontinue\ndelete", "", "catch text if gold == %d\n",
     10000},
    {"notes", "open --notes in\ninfo notes\nnotes save out.notes --force", NOTES,
     "name u8[0x800%1$05x] n%1$d\n", 99999},
    {"table", "open --hex 24 --table in", "", "%1$06x=w%1$d\n", 140000},
    {"packed", "open in", "", "QB", 32 << 20, true},
    {"trials", "open in --vm acc24\ncall sub for word[c900] in 0..65535 count byte[c902]",
     "end\nsub: byte[c902] = byte[c900] + 1\nreturn\n"},
};

static struct {
    double last, longest;
    const char *task, *after, *before;
} silence;

static bool hear(void *data, const char *task, uint64_t done, uint64_t total)
{
    double now = bench_seconds();
    if (now - silence.last > silence.longest) {
        silence.longest = now - silence.last;
        silence.after = silence.task;
        silence.before = task;
    }
    silence.last = now;
    silence.task = task;
    return true;
}

static void measure_command(Session *session, const char *line)
{
    double start = silence.last = bench_seconds();
    silence.longest = 0;
    silence.task = "start";
    SCOPED Text text = {0};
    Reply reply = session_execute_whole(session, line);
    reply_show(&reply, &text);
    Reply outcome = reply;
    reply_free(&reply);
    hear(NULL, "end", 0, 0);
    printf("    %-40.40s %6.2f s %6.0f ms %5.0f MB  %s to %s%s%.70s\n", line, silence.last - start,
           1000 * silence.longest, bench_peak_megabytes(), silence.after, silence.before,
           outcome.ok ? "" : ": ", outcome.ok ? "" : outcome.error.message);
    fflush(stdout);
}

static void measure_case(const Case *each)
{
    gzFile file = gzopen("in", each->is_gzipped ? "w1" : "wT");
    if (!file) exit(EXIT_FAILURE);
    gzputs(file, each->head ? each->head : "");
    for (int i = 0; i < each->count; i++)
        gzprintf(file, each->part, i);
    gzclose(file);

    Session *session = session_new(command_groups);
    session->progress = (Progress){hear};
    SCOPED_BY(lines_close) Lines lines = lines_open(bytes_of_string(each->commands));
    for (const char *line; (line = lines_next(&lines));)
        measure_command(session, line);
    session_free(session);
}

static void write_discs(const Case *unused)
{
    for (uint64_t wording = 0; wording < 2; wording++) {
        Generated disc = generate_disc((Recipe){.seed = 1, .scenes = RETAIL_SCENES, .wording = wording});
        file_write(wording ? "other.bin" : "game.bin", buffer_bytes(&disc.image), IGNORED);
        generated_free(&disc);
    }
}

/* So that each has a peak of memory of its own. */
static void in_child(void (*work)(const Case *), const Case *each)
{
    fflush(stdout);
    if (fork() == 0) {
        work(each);
        _exit(EXIT_SUCCESS);
    }
    wait(NULL);
}

int main(int count, char **arguments)
{
    static const char *const files[] = {"in",      "game.bin", "other.bin", "out.ppf",
                                        "out.bin", "out.txt",  "out.notes"};
    char folder[] = "/tmp/scenedbg-bench-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) return EXIT_FAILURE;
    in_child(write_discs, NULL);
    printf("Each command has its time, the longest wait for Ctrl-C, the peak of memory and where the wait "
           "was.\n");
    for (const Case *each = cases; each < cases + COUNT(cases); each++) {
        if (count > 1 && !strstr(arguments[1], each->name)) continue;
        printf("%s\n", each->name);
        in_child(measure_case, each);
    }
    for (size_t i = 0; i < COUNT(files); i++)
        unlink(files[i]);
    return rmdir(folder) ? EXIT_FAILURE : EXIT_SUCCESS;
}
