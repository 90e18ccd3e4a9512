/* Ctrl-C ends work that is made of many quick parts. */
#include "shell/present.h"
#include "support/terminal.h"
#include "support/test.h"

#include <signal.h>

static const struct {
    const char *command, *task;
} commands[] = {{"source quick", "running commands"},
                {"list P2[0] 1000", "listing"},
                {"open long.s", "assembling"},
                {"asm long.s -o long.bin", "assembling"},
                {"info records", "listing"},
                {"delete", "changing points"},
                {"open long.s --vm acc24", "assembling"},
                {"open --table long.tbl --hex 24", "reading"},
                {"open --notes long.notes", "reading notes"}};

TEST_EACH(a_command_of_many_parts_is_cancelled, COUNT(commands))
{
    write_text("quick", "set gold = 7\n");
    write_text("long.s", format("%sflag.set 1\n", repeated("; a remark\n", 5000)));
    write_text("long.tbl", repeated("41=A\n", 5000));
    write_text("long.notes", format("scenedbg notes 1\n%s", repeated("name flag[1] one\n", 5000)));
    open_source(format(".record P1\nyield\n.record P2\n%s%s", repeated("flag.set 1\n", 1000),
                       repeated(".record P2\nyield\n", 300)));
    run("catch text");
    the_session()->progress = (Progress){cancel_task, (void *)commands[index].task};
    SCOPED_BY(reply_free) Reply reply = session_execute_whole(the_session(), commands[index].command);
    SCOPED Text shown = {0};
    reply_show(&reply, &shown);
    ck_assert(!reply.ok);
    ck_assert_str_eq(reply.error.message, "interrupted");
    ck_assert_int_ne(value_of("gold"), 7);
}

static const char *const questions[] = {"xref flag", "check", "graph P2[0]", "graph scenes", "info records"};

TEST_EACH(a_question_about_one_long_scene_is_cancelled_anywhere_with_no_half_answer, COUNT(questions))
{
    open_source(format(".record P1\nyield\n.record P2\n%syield\n", repeated("flag.set 1\n", 5000)));
    int reports = 0;
    for (int left = -1; left < 0; reports++) {
        left = reports;
        the_session()->progress = (Progress){cancel_after, &left};
        SCOPED_BY(reply_free) Reply reply = session_execute_whole(the_session(), questions[index]);
        ck_assert_int_eq(reply.error.code == ERROR_INTERRUPTED, left < 0);
    }
    ck_assert_int_gt(reports, 4);
}

/* The batch cannot get far, as nobody reads what it prints until the signal has been sent. */
TEST(a_batch_of_quick_commands_ends)
{
    write_text("quick", format("%sdisasm -o reached.s\n", repeated("print 6*7\n", 200000)));
    Terminal terminal = terminal_start(80, 24, "-b -x quick --keep-going");
    terminal_expect(&terminal, "= 42");
    kill(terminal.child, SIGINT);
    ck_assert_int_eq(terminal_finish(&terminal), 1);
    ck_assert(!path_exists("reached.s"));
}
