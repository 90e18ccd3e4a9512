/* A full disk, a closed pipe and a signal lose no notes, and leave the terminal as it was. */
#include "support/terminal.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define NOTED "--notes my.notes -e 'name flag[7] seven' "
#define ENDLESS "--bare --hex '48 26 fe ff' "

static const int signals[] = {SIGTERM, SIGHUP};

static void assert_noted(const char *name)
{
    assert_contains((const char *)read_file("my.notes").data, name);
    glob_t drafts;
    ck_assert_int_eq(glob("*.part", 0, NULL, &drafts), GLOB_NOMATCH);
}

static void limit_files(pid_t process, rlim_t size)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = MIN(size, limit.rlim_max);
    ck_assert(prlimit(process, RLIMIT_FSIZE, &limit, NULL) == 0);
}

static Terminal start_noted(const char *arguments)
{
    Terminal terminal = terminal_start(120, 40, format(NOTED "%s", arguments));
    terminal_expect(&terminal, "is seven");
    return terminal;
}

/* What is typed, and what the screen then shows. */
static const struct {
    const char *arguments, *keys, *shown;
} situations[] = {
    {"", "print 1 +", "print 1 +"},
    {"", "play\r", "playing"},
    {ENDLESS, "step 999999999999\r", "running"},
    {"", "disasm -o my.s\rdisasm -o my.s\r", "y or n?"},
    {"", "\022sev", "sev"},
};

TEST_EACH(a_signal_ends_the_screen_whatever_it_is_doing, COUNT(signals) * COUNT(situations))
{
    int number = signals[index % 2];
    Terminal terminal = start_noted(situations[index / 2].arguments);
    terminal_type(&terminal, situations[index / 2].keys);
    terminal_expect(&terminal, situations[index / 2].shown);
    kill(terminal.child, number);
    ck_assert_int_eq(terminal_finish(&terminal), 128 + number);
    assert_noted("seven");
}

TEST_EACH(a_note_that_met_a_full_disk_is_saved_when_a_signal_comes, COUNT(signals))
{
    Terminal terminal = start_noted("");
    limit_files(terminal.child, 8);
    terminal_type(&terminal, "name flag[8] eight\r");
    terminal_expect(&terminal, "my.notes: cannot write");
    assert_noted("seven");
    limit_files(terminal.child, RLIM_INFINITY);
    kill(terminal.child, signals[index]);
    ck_assert_int_eq(terminal_finish(&terminal), 128 + signals[index]);
    assert_noted("eight");
}

TEST(a_disk_that_stays_full_is_reported_on_leaving)
{
    Terminal terminal = start_noted("");
    limit_files(terminal.child, 8);
    terminal_type(&terminal, "name flag[8] eight\rquit\r");
    terminal_expect(&terminal, "some notes were not saved");
    ck_assert_int_eq(terminal_finish(&terminal), 1);
    assert_noted("seven");
}

TEST(a_full_disk_leaves_the_prompts_history_whole)
{
    Terminal terminal = start_noted("");
    terminal_type(&terminal, "print 6*7\r");
    terminal_expect(&terminal, "= 42");
    limit_files(terminal.child, 8);
    terminal_type(&terminal, "quit\r");
    ck_assert_int_eq(terminal_finish(&terminal), 0);
    assert_contains((const char *)read_file(".local/state/scenedbg/history").data, "6*7");
}

TEST(a_signal_keeps_unwritten_edits)
{
    const char *disc = data_path("legaia/disc/disc.cue");
    Terminal terminal =
        terminal_start(120, 40, format("'%s' harbor -e 'edit P2[1]+0x14 wait 77' -e 'print 6*7'", disc));
    terminal_expect(&terminal, "= 42");
    kill(terminal.child, SIGHUP);
    ck_assert_int_eq(terminal_finish(&terminal), 128 + SIGHUP);
    ck_assert_int_eq(
        run_program("patch '%s' harbor .local/state/scenedbg/unsaved/*.s -o fix.ppf", disc).status, 0);
    assert_contains(run_program("disasm '%s' harbor --patch fix.ppf", disc).out, "wait 77");
}

TEST(closing_the_terminal_ends_the_screen)
{
    Terminal terminal = start_noted("");
    close(terminal.master);
    close(terminal.slave);
    int status = 0;
    waitpid(terminal.child, &status, 0);
    ck_assert(WIFEXITED(status) && WEXITSTATUS(status) == 128 + SIGHUP);
    assert_noted("seven");
    vterm_free(terminal.vterm);
    array_free(&terminal.raw);
}

TEST_EACH(a_signal_ends_a_batch, COUNT(signals) * 2)
{
    int number = signals[index % 2];
    Terminal terminal = start_noted(index / 2 ? "-b -x -" : "-b " ENDLESS "-e 'step 999999999999'");
    kill(terminal.child, number);
    int status = 0;
    while (waitpid(terminal.child, &status, WNOHANG) == 0)
        terminal_pump(&terminal, 20);
    ck_assert(WIFEXITED(status) && WEXITSTATUS(status) == 128 + number);
    assert_noted("seven");
    vterm_free(terminal.vterm);
    array_free(&terminal.raw);
}

static const char *const outputs[] = {"-e disasm >/dev/full", "--json >/dev/full",
                                      "--log /dev/full -e continue", "-e 'disasm -o /dev/full --force'",
                                      "--help >/dev/full"};

TEST_EACH(a_full_disk_fails_the_command, COUNT(outputs))
{
    Ran ran = run_program("-b " NOTED "%s", outputs[index]);
    assert_contains(ran.err, "No space left on device");
    ck_assert_int_eq(ran.status, 1);
    if (!starts_with(outputs[index], "--help")) assert_noted("seven");
}

TEST(a_write_that_fails_leaves_the_old_file_whole)
{
    write_text("my.s", "old");
    limit_files(0, KIB);
    Ran ran = run_program("-b " NOTED "-e 'disasm -o my.s --force'");
    limit_files(0, RLIM_INFINITY);
    assert_contains(ran.err, "my.s: cannot write: File too large");
    ck_assert_str_eq((const char *)read_file("my.s").data, "old");
    assert_noted("seven");
}

TEST(a_closed_pipe_ends_a_batch_quietly)
{
    int ends[2];
    ck_assert(pipe(ends) == 0 && close(ends[0]) == 0);
    Ran ran = run_program("-b " NOTED ENDLESS "-e 'step 999999999999' >&%d", ends[1]);
    ck_assert_int_eq(ran.status, 1);
    ck_assert_str_eq(ran.err, "");
    assert_noted("seven");
}
