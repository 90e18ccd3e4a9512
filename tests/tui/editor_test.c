/* Notes and edits as a user of the screen meets them. */
#include "support/terminal.h"

#include <signal.h>

static const char loop[] = ".org c100\n"
                           "top: inc byte[c910]\n"
                           "     inc byte[c911]\n"
                           "     goto top\n";

static const char notes[] = ".local/share/scenedbg/notes/acc24-loop_acc24.notes";

static Terminal start(void)
{
    Terminal terminal = terminal_start(120, 36, write_text("loop.acc24", loop));
    terminal_expect(&terminal, "F1 help");
    return terminal;
}

static void enter(Terminal *terminal, const char *line, const char *answer)
{
    terminal_type(terminal, format("%s\r", line));
    terminal_expect(terminal, answer);
}

static void quit(Terminal *terminal)
{
    terminal_type(terminal, "quit\r");
    ck_assert_int_eq(terminal_finish(terminal), 0);
}

TEST_EACH(what_the_keys_note_comes_back_after_a_signal, 2)
{
    Terminal terminal = start();
    enter(&terminal, "\017" KEY_DOWN_ARROW "nsecond", "ram:c102 is second");
    enter(&terminal, ";counts too", "; counts too");
    enter(&terminal, ":break second", "breakpoint 1");
    int ending = index ? SIGHUP : SIGTERM;
    kill(terminal.child, ending);
    ck_assert_int_eq(terminal_finish(&terminal), 128 + ending);

    terminal = start();
    terminal_expect(&terminal, "1 point restored");
    enter(&terminal, "list second 1", "inc byte[c911]  ; counts too");
    quit(&terminal);
}

TEST(two_screens_keep_each_others_notes)
{
    Terminal first = start(), second = start();
    enter(&first, "name byte[c910] one", "is one");
    enter(&second, "name byte[c911] two", "is two");
    terminal_expect(&second, "inc byte[one]");
    enter(&first, "name byte[c910]", "Removed the name");
    quit(&first);
    quit(&second);
    ck_assert_str_eq((const char *)read_file(notes).data, "scenedbg notes 1\nname    byte[c911] two\n");
}

TEST(a_file_that_cannot_be_parsed_is_reported_and_left_alone)
{
    static const char damaged[] = "scenedbg notes 1\n<<<<<<< HEAD\n";
    path_make_folders(notes);
    write_text(notes, damaged);
    Terminal terminal = start();
    terminal_expect(&terminal, "notes:2: expected name");
    enter(&terminal, "name byte[c910] one", "is not saved");
    enter(&terminal, "notes save copy.notes", "saved in copy.notes");
    terminal_type(&terminal, "quit\r");
    ck_assert_int_eq(terminal_finish(&terminal), 1);
    ck_assert_str_eq((const char *)read_file(notes).data, damaged);
    assert_contains((const char *)read_file("copy.notes").data, "byte[c910] one");
}

TEST(the_edit_key_opens_the_editor_and_end_of_input_asks_first)
{
    setenv("EDITOR", "sed -i s/c911/c912/", true);
    Terminal terminal = start();
    terminal_type(&terminal, "\017e\r");
    terminal_expect(&terminal, "inc byte[c912]");
    terminal_type(&terminal, ":\004");
    terminal_expect(&terminal, "Discard them?");
    terminal_type(&terminal, "y");
    ck_assert_int_eq(terminal_finish(&terminal), 0);
}
