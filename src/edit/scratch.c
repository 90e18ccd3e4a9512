#include "edit/scratch.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define REMARK_START "; scenedbg: "
#define EXTENSION ".s"

enum { SHORTEST_VISIT_MILLISECONDS = 2000 };

bool scratch_has_work(const Scratch *scratch)
{
    return !same(text_string(&scratch->text), text_string(&scratch->excerpt));
}

static bool read_text(Scratch *scratch, Error *error)
{
    SCOPED_BY(file_close) File file = {0};
    if (!file_open_text(&file, scratch->path, error)) return false;
    text_truncate(&scratch->text, 0);
    SCOPED_BY(lines_close) Lines lines = lines_open(file_bytes(&file));
    for (const char *line; (line = lines_next(&lines));)
        if (!starts_with(line, REMARK_START)) text_printf(&scratch->text, "%s\n", line);
    return true;
}

void scratch_leave(Scratch *scratch)
{
    free(scratch->path);
    array_free(&scratch->excerpt);
    array_free(&scratch->text);
    *scratch = (Scratch){0};
}

void scratch_discard(Scratch *scratch)
{
    if (scratch->path && !scratch->is_lent) unlink(scratch->path);
    scratch_leave(scratch);
}

void scratch_close(Scratch *scratch)
{
    bool is_untouched = scratch->path && read_text(scratch, IGNORED) && !scratch_has_work(scratch);
    (is_untouched ? scratch_discard : scratch_leave)(scratch);
}

/* An editor goes by the extension, which mkstemp cannot give. So it only chooses the rest of the name. */
static char *create_with_extension(char *stem, Error *error)
{
    int chosen = mkstemp(stem);
    char *path = copy_formatted("%s" EXTENSION, stem);
    int created = chosen < 0 ? -1 : open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (created < 0) error_set(error, "%s: cannot write: %s", path, strerror(errno));
    if (chosen >= 0 && close(chosen) == 0) unlink(stem);
    if (created >= 0 && close(created) == 0) return path;
    free(path);
    return NULL;
}

bool scratch_open(Scratch *scratch, Location at, const Text *excerpt, Error *error)
{
    if (scratch->path && scratch->at.scene == at.scene &&
        same(text_string(&scratch->excerpt), text_string(excerpt)) && read_text(scratch, error))
        return true;

    scratch_close(scratch);
    const char *folder = getenv("TMPDIR");
    SCOPED char *stem = copy_formatted("%s/scenedbg-XXXXXX", folder && *folder ? folder : "/tmp");
    SCOPED char *path = create_with_extension(stem, error);
    if (!path) return false;
    Scratch fresh = {copy_string(path), at};
    text_add(&fresh.excerpt, text_string(excerpt));
    text_add(&fresh.text, text_string(excerpt));
    *scratch = fresh;
    return true;
}

bool scratch_write(Scratch *scratch, const char *remark, Error *error)
{
    SCOPED Text whole = {0};
    text_printf(&whole, REMARK_START "%s\n%s", remark, text_string(&scratch->text));
    scratch->written_at = milliseconds_now();
    return file_write(scratch->path, text_bytes(&whole), error);
}

bool scratch_read(Scratch *scratch, bool *changed, Error *error)
{
    SCOPED char *before = copy_string(text_string(&scratch->text));
    if (!read_text(scratch, error)) return false;
    *changed = !same(before, text_string(&scratch->text));
    scratch->is_lent |= !*changed && milliseconds_now() - scratch->written_at < SHORTEST_VISIT_MILLISECONDS;
    return true;
}
