#include "cli/cli.h"
#include "commands/table.h"
#include "shell/args.h"
#include "shell/present.h"
#include "tui/tui.h"

#include <locale.h>
#include <signal.h>

static int run_screen(Session *session, const Invocation *invocation, const char *notes)
{
    int ending_signal = 0;
    SCOPED_BY(strings_free) StringList commands = {0};
    array_each (script, &invocation->scripts) {
        Text line = {0};
        text_add(&line, script->is_file ? "source " : script->text);
        if (script->is_file) add_quoted_word(&line, script->text);
        array_push(&commands, text_take(&line));
    }
    Error error;
    bool ok =
        tui_run(session, &(TuiOptions){&commands, notes, !invocation->no_mouse, &ending_signal}, &error);
    if (!ok) complain(error.message);
    SCOPED_BY(strings_free) StringList reports = ending_signal ? session_rescue(session) : (StringList){0};
    array_each (report, &reports)
        complain(*report);
    return ending_signal ? EXIT_SIGNAL + ending_signal : ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int open_and_run(Session *session, const Invocation *invocation)
{
    array_each (script, &invocation->scripts)
        if (script->is_file)
            array_push(&session->inputs, copy_string(same(script->text, "-") ? "/dev/stdin" : script->text));
    SCOPED_BY(reply_free) Reply opened = reply_new(session);
    FILE *log = NULL;
    int status = EXIT_FAILURE;
    if ((!invocation->opens_nothing && !session_open(session, &invocation->open, false, &opened)) ||
        (invocation->log && !(log = log_open(session, invocation->log, &opened)))) {
        complain_of(&opened.error);
    } else {
        const char *notes = json_get_text(opened.data, "message");
        if (*notes && invocation->batch) complain(notes);
        status = invocation->batch ? batch_run(session, invocation) : run_screen(session, invocation, notes);
    }
    if (!session_save_notes(session, &opened.error)) {
        complain(opened.error.message);
        status = MAX(status, EXIT_FAILURE);
    }
    if (log && !log_close(session, log, &opened.error)) {
        complain(opened.error.message);
        status = MAX(status, EXIT_FAILURE);
    }
    return status;
}

static int print(const char *text)
{
    return write_output(text) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    signal(SIGPIPE, SIG_IGN); /* a closed pipe is an error like any other, after which we clean up */
    signal(SIGXFSZ, SIG_IGN); /* and so is a quota */
    Session *session = session_new(command_groups);
    SCOPED_BY(invocation_free) Invocation invocation = {0};
    Error error;
    int status = EXIT_SUCCESS;
    if (!invocation_parse(&invocation, session, argv + 1, (size_t)argc - 1, &error)) {
        complain(error.message);
        status = EXIT_USAGE;
    } else if (invocation.version) {
        status = print("scenedbg " SCENEDBG_VERSION "\n");
    } else if (invocation.help) {
        SCOPED Text usage = {0};
        add_usage(session, &usage);
        status = print(text_string(&usage));
    } else {
        session->interactive = !invocation.batch;
        session->notes_use = invocation.no_notes                          ? NOTES_UNUSED
                             : invocation.batch && !invocation.keep_notes ? NOTES_READ
                                                                          : NOTES_KEPT;
        session->notes_file = invocation.open.notes;
        batch_watch_progress(session);
        status = open_and_run(session, &invocation);
    }
    session_free(session);
    return status;
}
