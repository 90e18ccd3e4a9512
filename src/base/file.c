#include "base/file.h"

#include "base/lines.h"
#include "base/utf8.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool read_descriptor(File *file, int descriptor, Error *error)
{
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) return fail(error, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size == 0) return read_stream(file, descriptor, error);
    size_t size = (size_t)status.st_size;
    if (size > FILE_SIZE_LIMIT) return fail(error, "larger than the limit of %zu MiB", FILE_SIZE_LIMIT / MIB);

    void *data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED) return fail(error, "%s", strerror(errno));
    file->data = data;
    file->size = size;
    file->mapped = true;
    return true;
}

bool file_open(File *file, const char *path, Error *error)
{
    *file = (File){.path = copy_string(path)};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = read_descriptor(file, descriptor, error) || fail_in_file(error, path);
    if (descriptor >= 0) close(descriptor);
    if (!ok) file_close(file);
    return ok;
}

static void release_contents(File *file)
{
    if (file->mapped)
        munmap(file->data, file->size);
    else
        free(file->data);
}

void file_replace(File *file, Buffer *contents)
{
    release_contents(file);
    file->data = contents->items;
    file->size = contents->count;
    file->mapped = false;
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

static bool cannot_write(const char *path, Error *error)
{
    return fail(error, "%s: cannot write: %s", path, strerror(errno));
}

static bool write_and_close(FILE *stream, const char *path, Bytes bytes, const Progress *progress,
                            Error *error)
{
    if (!stream) return cannot_write(path, error);
    bool ok = true;
    for (size_t at = 0; ok && at < bytes.size; at += MIB) {
        Bytes piece = bytes_slice(bytes, at, MIB);
        ok = progress_report(progress, "writing", at, bytes.size, error) &&
             (fwrite(piece.data, 1, piece.size, stream) == piece.size || cannot_write(path, error));
    }
    if (ok && (fflush(stream) != 0 || (fsync(fileno(stream)) != 0 && errno != EINVAL)))
        ok = cannot_write(path, error);
    return fclose(stream) == 0 ? ok : ok && cannot_write(path, error);
}

bool path_is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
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
    char *name = copy_formatted("%s.%ld.part", draft->target, (long)getpid());
    draft->path = name;
    return write_and_close(draft_open(draft), path, bytes, progress, error);
}

bool draft_commit(FileDraft *draft, Error *error)
{
    return rename(draft->path, draft->target) == 0 || cannot_write(draft->target, error);
}

void draft_close(FileDraft *draft)
{
    if (draft->path) unlink(draft->path);
    free(draft->path);
    free(draft->target);
}

bool file_write(const char *path, Bytes bytes, Error *error)
{
    /* Renaming over a device or a pipe would replace the thing itself. */
    if (path_is_special(path)) return write_and_close(fopen(path, "we"), path, bytes, NULL, error);
    FileDraft draft;
    bool ok = draft_write(&draft, path, bytes, NULL, error) && draft_commit(&draft, error);
    draft_close(&draft);
    return ok;
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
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
