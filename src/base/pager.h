/* A file too large to hold, which is read as it is needed. A build may rewrite it at any time, so no byte is
 * taken from it once it has changed, and what has been read is kept. */
#pragma once

#include "base/bytes.h"
#include "base/progress.h"

#include <sys/stat.h>

enum { PAGER_CHUNK = 16 * 1024 };

/* Differs between two versions of a file. It is 0 for one that is missing, or is no plain file. */
typedef uint64_t FileStamp;

FileStamp stamp_of(const struct stat *status);

/* The same, but it stays when the file is moved. */
FileStamp stamp_of_contents(const struct stat *status);

/* In nanoseconds. */
int64_t modified_at(const struct stat *status);

/* Says that a file has changed since it was opened, and what to do. It is always false. */
bool fail_changed(Error *error, const char *path);

typedef struct Pager Pager;

/* Takes over the descriptor. `data` is the caller's zeroed room for the whole file. */
Pager *pager_new(const char *path, int descriptor, const struct stat *status, uint8_t *data);
void pager_free(Pager *pager);

/* For a file that is only ever replaced, so that its times may be set freely. */
void pager_trust(Pager *pager);

/* Each of these takes a range of the file, and fails if some of it is not held and the file has changed. */

/* Brings it into `data`, where it may be changed. */
bool pager_hold(Pager *pager, size_t offset, size_t size);

/* For at most PAGER_CHUNK bytes, which stay valid until the next call. After much has been read, these are
 * no longer kept. NULL on a failure. */
const uint8_t *pager_peek(Pager *pager, size_t offset, size_t size);

/* Copies it out, and keeps no more than before. */
bool pager_copy(Pager *pager, size_t offset, size_t size, uint8_t *out);

/* Fails if a read has failed since the last call, so that the work between them lacked some of the file.
 * A null pager never does. */
bool pager_check(Pager *pager, Error *error);

/* How many reads have failed in all. */
size_t pager_misses(const Pager *pager);

/* Reads exactly `size` bytes of a file, unless it is shorter or the system fails. */
bool read_fully(int descriptor, size_t offset, size_t size, uint8_t *out);
