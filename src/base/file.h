/* Reading and writing whole files. Every error message starts with the file's name. */
#pragma once

#include "base/pager.h"

#include <sys/types.h>

#define FILE_SIZE_LIMIT (2048 * MIB)
#define TEXT_FILE_LIMIT (64 * MIB) /* also the most that is read at once, or from a pipe */
#define BEING_WRITTEN "another program is writing it; try again when that has finished"

/* The contents are a private copy: changing them never reaches the disk, and no change there reaches them.
 * Only a disc can have a use for more than TEXT_FILE_LIMIT. Of such a file, `data` has just the start at
 * first, and zeros after that. A zeroed File is closed. */
typedef struct {
    char *path;
    uint8_t *data;
    size_t size;
    Pager *pager; /* for the rest; NULL if `data` has it all */
    FileStamp stamp, contents_stamp;
} File;

bool file_open(File *file, const char *path, Error *error);

/* The same, for a file that people write: it must be within TEXT_FILE_LIMIT, and comes as UTF-8. */
bool file_open_text(File *file, const char *path, Error *error);

/* The same, for text that is in memory already. It is copied. */
bool file_of_text(File *file, const char *path, const char *text, Error *error);
void file_close(File *file);

/* As pager_hold and pager_copy, for any file. */
bool file_hold(const File *file, size_t offset, size_t size, Error *error);
bool file_copy(const File *file, size_t offset, size_t size, uint8_t *out, Error *error);

/* Appends all of it. */
bool file_add_all(const File *file, Buffer *out, const Progress *progress, Error *error);

/* Takes over other contents for an open file. */
void file_replace(File *file, Buffer *contents);

/* If it is UTF-16 text, makes it UTF-8. */
void file_decode(File *file);

static inline Bytes file_bytes(const File *file)
{
    return (Bytes){file->data, file->size};
}

/* Writes all of `bytes` or nothing: a failure leaves no partial file, and any old one whole. One that is
 * replaced keeps its permissions. */
bool file_write(const char *path, Bytes bytes, Error *error);
bool file_write_long(const char *path, Bytes bytes, const Progress *progress, Error *error);

/* The same in steps, so that a file can be read back, or several written, before any takes its name. */
typedef struct {
    char *target, *path;
    pid_t guard; /* a process that removes it if this one is killed, or 0 */
    int line;    /* the pipe that the guard waits on */
} FileDraft;

/* Closing a draft removes it unless it has been committed. Close it after a failure too. */
bool draft_write(FileDraft *draft, const char *path, Bytes bytes, const Progress *progress, Error *error);
bool draft_commit(FileDraft *draft, Error *error);
void draft_close(FileDraft *draft);

bool path_exists(const char *path);
FileStamp path_stamp(const char *path);

/* The files of a folder whose names fit the shell pattern after the last slash. */
StringList paths_matching(const char *pattern);

/* Whether it exists, but is no plain file. One that another file names is not read, as that could wait for
 * ever. */
bool path_is_special(const char *path);
bool path_same_file(const char *a, const char *b);

/* What follows the last slash. */
const char *path_name(const char *path);

/* Whether the name ends so, ignoring case. */
bool path_has_extension(const char *path, const char *extension);

/* The same for a list that ends with NULL. */
bool path_has_any_extension(const char *path, const char *const *extensions);

/* The plain file in `path`'s folder called `name`, ignoring case if need be; NULL if none. The caller frees
 * it. */
char *path_beside(const char *path, const char *name);

/* scenedbg's file `name` in an XDG folder, such as ("XDG_STATE_HOME", ".local/state", "history").
 * NULL if the user has no home. The caller frees it. */
char *path_in_home(const char *variable, const char *fallback, const char *name);

/* Creates the folders that lead to `path`, for the user alone. */
void path_make_folders(const char *path);
