/* A third game gets the debugger for nothing, and a clear answer wherever it lacks a part. */
#include "commands/table.h"
#include "support/terminal.h"

/* Adds 64 until the tally wraps, and calls the engine each time. */
static const char *write_toy(void)
{
    static const uint8_t file[] = {'T', 'O', 'Y', 1, 64, 3, 7, 2, 0, 0};
    return write_file("count.toy", (Bytes){file, sizeof file});
}

TEST(it_is_listed_stepped_and_run_backwards)
{
    run("open %s", write_toy());
    assert_contains(run_text("list main"), "say 7");
    run("break main+4");
    run_to("breakpoint", "continue");
    run("delete");
    run("watch tally if new == 192");
    run_to("watch", "continue");
    run_to("end", "continue");
    ck_assert_int_eq(value_of("step"), 12);
    ck_assert_uint_eq(json_array_size(json_object_get(run("calls say"), "calls")), 4);
    run("reverse-step 3");
    ck_assert_int_eq(value_of("tally"), 192);
    assert_contains(run_text("why tally"), "main+0x00: add 64");
    assert_contains(run_text("help loop"), "Jumps unless the tally is 0.");
}

TEST(its_notes_and_recordings_are_kept)
{
    run("open %s --notes toy.notes", write_toy());
    run("name main+2 speak");
    run("comment speak says seven");
    run("break speak");
    run("set tally = 128");
    run_to("breakpoint", "continue");
    run("record save session.txt");
    run("open count.toy --notes toy.notes");
    assert_contains(run_text("list main"), "says seven");
    assert_contains(run_text("info breakpoints"), "main+0x02");
    run("source session.txt");
    ck_assert_int_eq(value_of("tally"), 192);
}

TEST(every_command_answers_or_says_why_not)
{
    static const char *const arguments[] = {
        "",
        "1",
        "main",
        "main+2",
        "tally",
        "0 1",
        "main add 1",
        "flag 1",
        "op add",
        "text a",
        "0 step",
        "toy",
        "-o out",
        "toy count.toy -o out",
        "out.txt",
        "main --go",
        "--run",
        "main for tally=0..3",
        "count.toy count.toy",
        "--against count.toy",
        "scenes",
        "ctx[0] me",
    };
    write_toy();
    for (const CommandGroup *group = command_groups; group->title; group++) {
        for (const Command *command = group->commands; command->name; command++) {
            if (same(command->name, "attach") || same(command->name, "commands")) continue;
            for (size_t i = 0; i < COUNT(arguments); i++) {
                run("open count.toy");
                run("step 2");
                const char *line = format("%s %s", command->name, arguments[i]);
                Reply reply = session_execute_whole(the_session(), line);
                ck_assert_msg(reply.ok || *reply.error.message, "`%s` failed with no message", line);
                Text text = {0};
                reply_show(&reply, &text);
                array_free(&text);
                reply_free(&reply);
            }
        }
    }
}

TEST(what_it_lacks_is_named)
{
    run("open %s", write_toy());
    assert_contains(run_error("edit main halt"), "toy");
    assert_contains(run_error("xref op add"), "toy");
    assert_contains(run_error("disasm"), "toy");
}

TEST(every_pane_opens_or_says_why_not)
{
    static const char *const panes[] = {"contexts", "context", "flags",  "calls",       "stage",
                                        "timeline", "memory",  "scenes", "accumulator", "breakpoints"};
    setenv("SCENEDBG", format("%s/tests/toy_scenedbg", getenv("SCENEDBG_BUILD")), true);
    Terminal terminal = terminal_start(120, 40, write_toy());
    terminal_expect(&terminal, "add 64");
    for (size_t i = 0; i < COUNT(panes); i++) {
        terminal_type(&terminal, format("step\rpane %s\r\003pane prompt\rprint 1000 + %zu\r", panes[i], i));
        terminal_expect(&terminal, format("%zu", 1000 + i));
    }
    terminal_type(&terminal, "quit\r");
    ck_assert_int_eq(terminal_finish(&terminal), 0);
}
