#include "base/file.h"

#include "base/lines.h"
#include "base/utf8.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

#define HEAD_SIZE (128 * KIB) /* enough to tell what a file is */

static bool read_stream(File *file, int descriptor, Error *error)
{
    Buffer buffer = {0};
    ssize_t got = 0;
    do {
        buffer.count += (size_t)got;
        array_reserve(&buffer, 64 * KIB);
        got = read(descriptor, buffer.items + buffer.count, 64 * KIB);
    } while (got > 0 && buffer.count <= TEXT_FILE_LIMIT);
    file->data = buffer.items;
    file->size = buffer.count;
    if (got > 0) return fail(error, "more than %zu MiB cannot be read from a stream", TEXT_FILE_LIMIT / MIB);
    return got == 0 || fail(error, "%s", strerror(errno));
}

static bool read_plain(File *file, int descriptor, const struct stat *status, Error *error)
{
    size_t size = (size_t)status->st_size;
    if (size > FILE_SIZE_LIMIT) return fail(error, "larger than the limit of %zu MiB", FILE_SIZE_LIMIT / MIB);
    file->size = size;
    file->data = size > TEXT_FILE_LIMIT ? calloc(size, 1) : malloc(size);
    if (!file->data) return fail(error, "%s", strerror(errno));
    if (size > TEXT_FILE_LIMIT) file->pager = pager_new(file->path, descriptor, status, file->data);

    struct stat after;
    bool ok =
        file->pager ? pager_hold(file->pager, 0, HEAD_SIZE) : read_fully(descriptor, 0, size, file->data);
    int cause = errno;
    if (fstat(descriptor, &after) == 0 && stamp_of_contents(&after) != file->contents_stamp)
        return fail(error, BEING_WRITTEN);
    return ok || fail(error, "%s", cause ? strerror(cause) : "it is shorter than its size says");
}

static bool read_descriptor(File *file, int descriptor, Error *error)
{
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) return fail(error, "%s", strerror(errno));
    file->stamp = stamp_of(&status);
    file->contents_stamp = stamp_of_contents(&status);
    return S_ISREG(status.st_mode) && status.st_size ? read_plain(file, descriptor, &status, error)
                                                     : read_stream(file, descriptor, error);
}

bool file_open(File *file, const char *path, Error *error)
{
    *file = (File){.path = copy_string(path)};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = read_descriptor(file, descriptor, error) || fail_in_file(error, path);
    if (descriptor >= 0 && !file->pager) close(descriptor);
    if (!ok) file_close(file);
    return ok;
}

bool file_hold(const File *file, size_t offset, size_t size, Error *error)
{
    return !file->pager || pager_hold(file->pager, offset, size) || pager_check(file->pager, error);
}

bool file_copy(const File *file, size_t offset, size_t size, uint8_t *out, Error *error)
{
    if (file->pager) return pager_copy(file->pager, offset, size, out) || pager_check(file->pager, error);
    memcpy(out, file->data + offset, size);
    return true;
}

bool file_add_all(const File *file, Buffer *out, const Progress *progress, Error *error)
{
    array_reserve(out, file->size);
    for (size_t at = 0, size; at < file->size; at += size, out->count += size) {
        size = MIN(MIB, file->size - at);
        if (!progress_report(progress, "reading", at, file->size, error) ||
            !file_copy(file, at, size, out->items + out->count, error))
            return false;
    }
    return true;
}

static void release_contents(File *file)
{
    pager_free(file->pager);
    file->pager = NULL;
    free(file->data);
}

void file_replace(File *file, Buffer *contents)
{
    release_contents(file);
    file->data = contents->items;
    file->size = contents->count;
    *contents = (Buffer){0};
}

void file_decode(File *file)
{
    SCOPED Buffer text = {0};
    if (file->size <= TEXT_FILE_LIMIT && utf8_from_utf16(file_bytes(file), &text)) file_replace(file, &text);
}

static bool require_text(File *file, const char *path, Error *error)
{
    file_decode(file);
    if (file->size > TEXT_FILE_LIMIT)
        error_set(error, "%s: " TEXT_TOO_LARGE, path, TEXT_FILE_LIMIT / MIB);
    else if (!looks_like_text(file_bytes(file)))
        error_set(error, "%s: " NOT_TEXT, path);
    else
        return true;
    file_close(file);
    return false;
}

bool file_open_text(File *file, const char *path, Error *error)
{
    return file_open(file, path, error) && require_text(file, path, error);
}

bool file_of_text(File *file, const char *path, const char *text, Error *error)
{
    *file = (File){copy_string(path), (uint8_t *)copy_string(text), strlen(text)};
    return require_text(file, path, error);
}

void file_close(File *file)
{
    release_contents(file);
    free(file->path);
    *file = (File){0};
}

bool path_is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

FileStamp path_stamp(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? stamp_of(&status) : 0;
}

StringList paths_matching(const char *pattern)
{
    StringList paths = {0};
    SCOPED char *start = copy_chars(pattern, (size_t)(path_name(pattern) - pattern));
    DIR *folder = opendir(*start ? start : ".");
    if (!folder) return paths;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (fnmatch(path_name(pattern), entry->d_name, FNM_PERIOD) == 0)
            array_push(&paths, copy_formatted("%s%s", start, entry->d_name));
    closedir(folder);
    return paths;
}

bool path_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool path_has_any_extension(const char *path, const char *const *extensions)
{
    while (*extensions && !path_has_extension(path, *extensions))
        extensions++;
    return *extensions;
}

static char *find_beside(const char *path, const char *name)
{
    Text found = {0};
    size_t folder_length = name[0] == '/' ? 0 : (size_t)(path_name(path) - path);
    text_add_chars(&found, path, folder_length);
    text_add(&found, name);
    if (name[0] && path_exists(found.items)) return text_take(&found);

    text_truncate(&found, folder_length);
    DIR *folder = opendir(folder_length ? found.items : ".");
    const struct dirent *entry = NULL;
    while (folder && (entry = readdir(folder)) && strcasecmp(entry->d_name, name) != 0)
        continue;
    if (entry)
        text_add(&found, entry->d_name);
    else
        array_free(&found);
    if (folder) closedir(folder);
    return found.items;
}

char *path_beside(const char *path, const char *name)
{
    char *found = find_beside(path, name);
    if (!found || !path_is_special(found)) return found;
    free(found);
    return NULL;
}

char *path_in_home(const char *variable, const char *fallback, const char *name)
{
    const char *folder = getenv(variable), *home = getenv("HOME");
    Text path = {0};
    if (folder && folder[0] == '/')
        text_printf(&path, "%s/scenedbg/%s", folder, name);
    else if (home && home[0])
        text_printf(&path, "%s/%s/scenedbg/%s", home, fallback, name);
    return path.items;
}

void path_make_folders(const char *path)
{
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        SCOPED char *folder = copy_chars(path, (size_t)(slash - path));
        mkdir(folder, 0700); /* a failure shows when the file is written */
    }
}
