/* Edits that no file holds, when the screen ends without a chance to ask about them. */
#include "edit/edits.h"
#include "shell/session.h"

#include <time.h>
#include <unistd.h>

static bool rescue_scene(const Tab *tab, int scene, Text *report, Error *error)
{
    const Program *program = tab->debugger->machine->program;
    char date[32], name[96];
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime(&(time_t){time(NULL)}));
    FORMAT(name, "unsaved/%s-%d-%llu-%d.s", date, (int)getpid(), (unsigned long long)tab->serial, scene);
    SCOPED char *path = path_in_home("XDG_STATE_HOME", ".local/state", name);
    if (!path) return fail(error, "there is no home folder");

    SCOPED Text source = {0};
    program->game->disassemble(program, scene, &(ListingOptions){0}, &source);
    path_make_folders(path);
    bool ok = file_write(path, text_bytes(&source), error);
    if (ok) text_printf(report, "the edited %s is kept as %s", program_scene(program, scene)->name, path);
    return ok;
}

StringList session_rescue(const Session *session)
{
    StringList reports = {0};
    array_each (tab, &session->tabs) {
        const Program *program = (*tab)->debugger->machine->program;
        for (int scene; (scene = edits_unsaved((*tab)->edits)) != NOWHERE;) {
            Text report = {0};
            Error error;
            if (!rescue_scene(*tab, scene, &report, &error))
                text_printf(&report, "the edits to %s are lost: %s", program_scene(program, scene)->name,
                            error.message);
            array_push(&reports, text_take(&report));
            edits_mark_saved((*tab)->edits, scene);
        }
    }
    return reports;
}
