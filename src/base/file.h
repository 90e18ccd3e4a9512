/* Reading and writing whole files. Every error message starts with the file's name. */
#pragma once

#include "base/bytes.h"
#include "base/progress.h"

#define FILE_SIZE_LIMIT (2048 * MIB)
#define TEXT_FILE_LIMIT (64 * MIB) /* also the most that is read from a pipe */

/* The contents are a private copy: changing them never reaches the disk. A zeroed File is closed. */
typedef struct {
    char *path;
    uint8_t *data;
    size_t size;
    bool mapped;
} File;

bool file_open(File *file, const char *path, Error *error);

/* The same, for a file that people write: it must be within TEXT_FILE_LIMIT, and comes as UTF-8. */
bool file_open_text(File *file, const char *path, Error *error);

/* The same, for text that is in memory already. It is copied. */
bool file_of_text(File *file, const char *path, const char *text, Error *error);
void file_close(File *file);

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

/* The same in steps, so that a file can be read back, or several written, before any takes its name. */
typedef struct {
    char *target, *path;
} FileDraft;

/* Closing a draft removes it unless it has been committed. Close it after a failure too. */
bool draft_write(FileDraft *draft, const char *path, Bytes bytes, const Progress *progress, Error *error);
bool draft_commit(FileDraft *draft, Error *error);
void draft_close(FileDraft *draft);

bool path_exists(const char *path);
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
