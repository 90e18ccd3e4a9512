#include "tui/editor.h"

#include "commands/changing/edit.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* NULL if none is named, and there is no terminal for the usual one. */
static const char *users_editor(void)
{
    const char *visual = getenv("VISUAL"), *editor = getenv("EDITOR");
    return visual && *visual ? visual : editor && *editor ? editor : isatty(STDIN_FILENO) ? "vi" : NULL;
}

/* Any other would take +LINE for a file. */
static bool takes_line(const char *editor)
{
    static const char *const known[] = {"vi",    "vim", "nvim", "nano", "emacs", "emacsclient",
                                        "micro", "kak", "hx",   "joe",  "mg"};
    char program[256];
    FORMAT(program, "%.*s", (int)strcspn(editor, " "), editor);
    for (size_t i = 0; i < COUNT(known); i++)
        if (same(path_name(program), known[i])) return true;
    return false;
}

/* The variable may hold options, so a shell reads it. */
static bool run_editor(const Reply *reply, bool owns_output, Error *error)
{
    const char *editor = users_editor();
    if (!editor)
        return fail(error, "there is no terminal for an editor; give an instruction, or --from FILE");
    SCOPED Text script = {0};
    text_add(&script, editor);
    if (takes_line(editor)) text_printf(&script, " +%d", reply->line);
    text_add(&script, owns_output ? " \"$1\"" : " \"$1\" >&2");
    char shell[] = "/bin/sh", option[] = "-c";
    char *words[] = {shell, option, script.items, shell, reply->subject, NULL};
    pid_t child = 0;
    int status = 0, cause = posix_spawn(&child, shell, NULL, NULL, words, environ);
    if (cause) return fail(error, "cannot start the editor: %s", strerror(cause));
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;

    enum { NOT_FOUND = 127 };
    if (WEXITSTATUS(status) == NOT_FOUND) return fail(error, "there is no editor `%s`; set EDITOR", editor);
    return status == 0 || fail(error, "the editor `%s` failed", editor);
}

void serve_editor(Session *session, Reply *reply, void (*leave)(void), void (*come_back)(void))
{
    while (reply->want == WANT_EDITOR) {
        Error error;
        if (leave) leave();
        bool ok = run_editor(reply, leave, &error);
        if (come_back) come_back();
        edit_resume(session, reply, ok ? NULL : error.message);
    }
}
