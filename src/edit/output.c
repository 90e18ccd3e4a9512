#include "edit/output.h"

#include "base/file.h"

#include <signal.h>

/* These would end the process with a draft on the disk, so they wait. Returns the mask to go back to. */
static sigset_t hold_fatal_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGTERM, SIGQUIT, SIGXFSZ};
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT(fatal); i++)
        sigaddset(&held, fatal[i]);
    sigprocmask(SIG_BLOCK, &held, &before);
    return before;
}

static bool verify(const Program *program, const Patching *patching, const FileDraft *draft, Error *error)
{
    SCOPED_BY(file_close) File written = {0};
    bool ok = file_open(&written, draft->path, error) &&
              program->game->editing->verify(program, patching, &written, error);
    return ok || fail_at(error, "%s was not written", patching->path);
}

bool output_write(const Program *program, const Patching *patching, Error *error)
{
    const OutputFile *files = patching->files.items;
    size_t count = patching->files.count;
    SCOPED FileDraft *drafts = allocate(count, sizeof *drafts);
    sigset_t usual = hold_fatal_signals();
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = draft_write(&drafts[i], files[i].path, buffer_bytes(&files[i].bytes), patching->progress, error);
    ok = ok && verify(program, patching, drafts, error);
    for (size_t i = 0; i < count; i++) {
        ok = ok && draft_commit(&drafts[i], error);
        draft_close(&drafts[i]);
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return ok;
}

void output_free(Patching *patching)
{
    array_each (file, &patching->files) {
        free(file->path);
        array_free(&file->bytes);
    }
    array_free(&patching->files);
    array_free(&patching->remarks);
    strings_free(&patching->overflows);
}
