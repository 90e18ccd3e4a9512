#include "base/file.h"

#include "base/lines.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <strings.h>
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

    void *data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor, 0);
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
    bool ok = read_descriptor(file, descriptor, error) || fail_at(error, "%s", path);
    if (descriptor >= 0) close(descriptor);
    if (!ok) file_close(file);
    return ok;
}

bool file_open_text(File *file, const char *path, Error *error)
{
    if (!file_open(file, path, error)) return false;
    if (file->size > TEXT_FILE_LIMIT)
        error_set(error, "%s: a text file may have at most %zu MiB", path, TEXT_FILE_LIMIT / MIB);
    else if (!looks_like_text(file_bytes(file)))
        error_set(error, "%s: not UTF-8 text; if it is UTF-16, save it again as UTF-8", path);
    else
        return true;
    file_close(file);
    return false;
}

void file_close(File *file)
{
    if (file->mapped)
        munmap(file->data, file->size);
    else
        free(file->data);
    free(file->path);
    *file = (File){0};
}

static bool write_and_close(FILE *stream, Bytes bytes, bool sync)
{
    if (!stream) return false;
    bool ok = (bytes.size == 0 || fwrite(bytes.data, 1, bytes.size, stream) == bytes.size) &&
              fflush(stream) == 0 && (!sync || fsync(fileno(stream)) == 0);
    return fclose(stream) == 0 && ok;
}

static bool replace_atomically(const char *path, Bytes bytes)
{
    Text draft = {0};
    text_printf(&draft, "%s.%ld.part", path, (long)getpid());
    bool ok = write_and_close(fopen(draft.items, "wxe"), bytes, true) && rename(draft.items, path) == 0;
    int cause = errno;
    if (!ok) unlink(draft.items);
    array_free(&draft);
    errno = cause;
    return ok;
}

bool file_write(const char *path, Bytes bytes, Error *error)
{
    /* Renaming over a device, a pipe or a link would replace the thing itself. */
    struct stat status;
    bool special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    char *target = realpath(path, NULL);
    bool ok = special ? write_and_close(fopen(path, "we"), bytes, false)
                      : replace_atomically(target ? target : path, bytes);
    if (!ok) error_set(error, "%s: cannot write: %s", path, strerror(errno));
    free(target);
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

char *path_beside(const char *path, const char *name)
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
        char *folder = copy_chars(path, (size_t)(slash - path));
        mkdir(folder, 0700); /* a failure shows when the file is written */
        free(folder);
    }
}
