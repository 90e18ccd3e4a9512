#include "shell/consent.h"

#include "base/cache.h"
#include "edit/edits.h"
#include "notes/notes.h"

#include <stdio.h>

#define RECEIPTS "written/"

enum { RECEIPTS_LIMIT = 2000 };

bool want_consent(const Args *args, const char *question, const char *effect, Reply *reply)
{
    reply->question = copy_formatted("%s. %s", reply->error.message, question);
    reply->subject = copy_formatted("%s --force", args->line);
    reply->want = WANT_CONSENT;
    return reply_fail(reply, "%s; --force %s", reply->error.message, effect);
}

bool edit_may_discard(const Session *session, const Tab *tab, const Args *args, Reply *reply)
{
    const Program *program = tab->debugger->machine->program;
    int scene = edits_unsaved(tab->edits);
    if (scene == NOWHERE || !session->interactive || arg(args, "--force")) return true;
    error_set(&reply->error, "%s has edits that `patch` has not written",
              program_scene(program, scene)->name);
    return want_consent(args, "Discard them?", "discards them", reply);
}

/* A notes file need not exist yet. */
static bool is_same(const char *path, const char *other)
{
    return other && (same(path, other) || path_same_file(path, other));
}

static bool is_among(const char *path, const StringList *paths)
{
    array_each (other, paths)
        if (is_same(path, *other)) return true;
    return false;
}

static bool is_input(const Session *session, const char *path)
{
    array_each (tab, &session->tabs)
        if (is_among(path, &(*tab)->debugger->machine->program->inputs) || is_same(path, (*tab)->notes->path))
            return true;
    return is_among(path, &session->inputs);
}

static bool loses_nothing(const Output *output)
{
    SCOPED_BY(file_close) File old = {0};
    if (!file_open(&old, output->path, IGNORED)) return false;
    return old.size == 0 || (output->is_earlier && output->is_earlier(output, file_bytes(&old)));
}

bool may_write(const Session *session, const Output *output, const Args *args, Reply *reply)
{
    const char *path = output->path;
    if (path_is_special(path)) return true;
    if (is_input(session, path))
        return reply_fail(reply, "%s: the file is being read, and is never written; name another", path);
    if (is_same(path, session->log_path))
        return reply_fail(reply, "%s: the log is being written there; name another", path);
    if (!path_exists(path) || (args && arg(args, "--force")) || loses_nothing(output)) return true;
    error_set(&reply->error, "%s exists%s%s", path, output->noun ? " and is not " : "",
              output->noun ? output->noun : "");
    return args ? want_consent(args, "Replace it?", "replaces it", reply)
                : reply_fail(reply, "%s; name another file", reply->error.message);
}

bool write_if_allowed(const Session *session, const Output *output, const Args *args, Reply *reply)
{
    if (!may_write(session, output, args, reply) ||
        !file_write_long(output->path, output->bytes, &session->progress, &reply->error))
        return false;
    reply_set(reply, "size", json_integer((json_int_t)output->bytes.size));
    return true;
}

/* An empty file in the cache, whose name says that the file at `path` was given these bytes. NULL if there
 * can be none. */
static char *receipt_of(const char *path, Bytes bytes)
{
    SCOPED char *place = realpath(path, NULL);
    if (!place) return NULL;
    char name[64];
    FORMAT(name, RECEIPTS "%016llx",
           (unsigned long long)bytes_hash(bytes, bytes_hash(bytes_of_string(place), 0)));
    return cache_path(name);
}

static bool has_receipt(const Output *output, Bytes old)
{
    SCOPED char *receipt = receipt_of(output->path, old);
    return bytes_equal(old, output->bytes) || (receipt && path_exists(receipt));
}

bool write_and_remember(const Session *session, const char *path, Bytes bytes, const char *noun,
                        const Args *args, Reply *reply)
{
    SCOPED_BY(file_close) File old = {0};
    SCOPED char *spent =
        !path_is_special(path) && file_open(&old, path, IGNORED) ? receipt_of(path, file_bytes(&old)) : NULL;
    if (!write_if_allowed(session, &(Output){path, bytes, has_receipt, noun}, args, reply)) return false;
    if (spent) remove(spent);
    SCOPED char *receipt = path_is_special(path) ? NULL : receipt_of(path, bytes);
    if (!receipt) return true;
    path_make_folders(receipt);
    file_write(receipt, bytes_of_string(""), IGNORED); /* without it, the next time asks */
    cache_trim(RECEIPTS "*", RECEIPTS_LIMIT, 0);
    return true;
}
