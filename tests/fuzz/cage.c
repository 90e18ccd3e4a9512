/* The real screen, for the monkey: confined to the current folder, with no `attach` and no `quit`. */
#include "shell/present.h"
#include "support/confine.h"
#include "tui/tui.h"

#include <locale.h>
#include <stdio.h>

/* The screen needs its terminals before it can be shut in, so this is its first command. */
static bool shut_in(Session *session, const Args *args, Reply *reply)
{
    if (confine(WITH_SYSTEM_PROGRAMS, &reply->error)) return true;
    fprintf(stderr, "%s\n", reply->error.message);
    abort();
}

int main(void)
{
    setlocale(LC_CTYPE, "");
    setenv("VISUAL", "true", true);
    Session *session = offline_session();
    session->interactive = true;
    session->notes_use = NOTES_KEPT;
    session_drop_command(session, "quit");
    array_push(&session->commands,
               (Command){"shut-in", NULL, "", shut_in, .summary = "Confine the process."});

    Reply reply = reply_new(session);
    char first[] = "shut-in";
    StringList commands = {(char *[]){first}, 1};
    bool ok = session_open(session, &(OpenOptions){0}, false, &reply) &&
              tui_run(session, &(TuiOptions){&commands, "", true, &(int){0}}, &reply.error);
    if (!ok) fprintf(stderr, "%s\n", reply.error.message);
    reply_free(&reply);
    session_free(session);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
