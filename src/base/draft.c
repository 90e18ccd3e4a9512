/* Writing a file whole or not at all. */
#include "base/descriptor.h"
#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

#define DRAFT_EXTENSION ".part"
#define GUARDED_SIZE (256 * KIB) /* less takes no longer to write than a guard does to start */
#define SYNCED_SIZE (8 * MIB)    /* Ctrl-C cannot end a sync, so none may have much to do */

static bool cannot_write(const char *path, Error *error)
{
    return fail(error, "%s: cannot write: %s", path, strerror(errno));
}

static bool sync_stream(FILE *stream)
{
    return fflush(stream) == 0 && (fsync(fileno(stream)) == 0 || errno == EINVAL);
}

static bool write_and_close(FILE *stream, const char *path, Bytes bytes, const Progress *progress,
                            Error *error)
{
    if (!stream) return cannot_write(path, error);
    bool ok = true;
    for (size_t at = 0; ok && at < bytes.size; at += MIB) {
        Bytes piece = bytes_slice(bytes, at, MIB);
        ok = progress_report(progress, "writing", at, bytes.size, error) &&
             ((fwrite(piece.data, 1, piece.size, stream) == piece.size &&
               ((at + MIB) % SYNCED_SIZE || sync_stream(stream))) ||
              cannot_write(path, error));
    }
    if (ok && !sync_stream(stream)) ok = cannot_write(path, error);
    return fclose(stream) == 0 ? ok : ok && cannot_write(path, error);
}

/* A power cut leaves a draft behind, which is named after a process that no longer runs. */
static void remove_stale_drafts(const char *target)
{
    size_t length = strlen(target);
    SCOPED Text pattern = {0};
    text_add_chars(&pattern, target, (size_t)(path_name(target) - target));
    for (const char *c = path_name(target); *c; c++)
        text_printf(&pattern, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    text_add(&pattern, ".[1-9]*" DRAFT_EXTENSION);
    SCOPED_BY(strings_free) StringList drafts = paths_matching(text_string(&pattern));
    array_each (draft, &drafts) {
        char *end = NULL;
        long writer = strtol(*draft + length + 1, &end, 10);
        if (same(end, DRAFT_EXTENSION) && writer == (pid_t)writer &&
            (writer == getpid() || (kill((pid_t)writer, 0) != 0 && errno == ESRCH)))
            unlink(*draft);
    }
}

/* Nothing in this process can answer SIGKILL. So a shell, in a group of its own, waits for a pipe from it
 * to close, and then removes the draft. Without one, the next write does that. */
static void start_guard(FileDraft *draft)
{
    int ends[2];
    if (!pipe_open(ends, 0)) return;
    const char *const words[] = {"sh", "-c", "read -r _; rm -f -- \"$0\"", draft->path, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    if (posix_spawn(&draft->guard, "/bin/sh", &actions, &attributes, (char *const *)words, environ) != 0)
        draft->guard = 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    draft->line = ends[1];
    if (!draft->guard) close(draft->line);
}

static void dismiss_guard(const FileDraft *draft)
{
    kill(draft->guard, SIGKILL);
    while (waitpid(draft->guard, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(draft->line);
}

/* It has the permissions of the file that it will replace before it has any contents. */
static FILE *draft_open(const FileDraft *draft)
{
    struct stat old;
    bool replaces = stat(draft->target, &old) == 0;
    int descriptor = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
    if (descriptor < 0) return NULL;
    if (replaces) fchmod(descriptor, old.st_mode & 0777); /* a card reader's FAT has none to keep */
    return fdopen(descriptor, "w");
}

bool draft_write(FileDraft *draft, const char *path, Bytes bytes, const Progress *progress, Error *error)
{
    char *linked = realpath(path, NULL);
    *draft = (FileDraft){linked ? linked : copy_string(path)};
    if (path_is_special(path)) return fail(error, "%s: cannot write: it is not a plain file", path);
    remove_stale_drafts(draft->target);
    char *name = copy_formatted("%s.%ld" DRAFT_EXTENSION, draft->target, (long)getpid());
    draft->path = name;
    if (bytes.size >= GUARDED_SIZE) start_guard(draft);
    return write_and_close(draft_open(draft), path, bytes, progress, error);
}

bool draft_commit(FileDraft *draft, Error *error)
{
    return rename(draft->path, draft->target) == 0 || cannot_write(draft->target, error);
}

void draft_close(FileDraft *draft)
{
    if (draft->path) unlink(draft->path);
    if (draft->guard) dismiss_guard(draft);
    free(draft->path);
    free(draft->target);
}

bool file_write_long(const char *path, Bytes bytes, const Progress *progress, Error *error)
{
    /* Renaming over a device or a pipe would replace the thing itself. */
    if (path_is_special(path)) return write_and_close(fopen(path, "we"), path, bytes, progress, error);
    FileDraft draft;
    bool ok = draft_write(&draft, path, bytes, progress, error) && draft_commit(&draft, error);
    draft_close(&draft);
    return ok;
}

bool file_write(const char *path, Bytes bytes, Error *error)
{
    return file_write_long(path, bytes, NULL, error);
}
