#include "base/pager.h"

#include <errno.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

/* More than all of a game's scripts take, and much less than its movies. */
#define HELD_LIMIT (160 * MIB)
#define WINDOW_SIZE (256 * KIB)

struct Pager {
    char *path;
    int descriptor;
    struct stat status; /* as it was opened */
    bool is_trusted;
    uint8_t *data;
    bool *is_held; /* for each chunk */
    size_t held, misses, misses_checked;
    size_t window_offset, window_size;
    uint8_t window[WINDOW_SIZE];
};

int64_t modified_at(const struct stat *status)
{
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000000 + (uint64_t)status->st_mtim.tv_nsec);
}

FileStamp stamp_of_contents(const struct stat *status)
{
    int64_t facts[] = {status->st_size, modified_at(status)};
    return bytes_hash((Bytes){(const uint8_t *)facts, sizeof facts}, 0);
}

/* A copy can be given an old time of modification, but not of change. */
FileStamp stamp_of(const struct stat *status)
{
    int64_t facts[] = {(int64_t)status->st_ino, status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    return S_ISREG(status->st_mode)
               ? bytes_hash((Bytes){(const uint8_t *)facts, sizeof facts}, stamp_of_contents(status)) | 1
               : 0;
}

bool fail_changed(Error *error, const char *path)
{
    return fail(error,
                "%s has changed since it was opened; `reload` takes up the new file, and keeps your edits",
                path);
}

bool read_fully(int descriptor, size_t offset, size_t size, uint8_t *out)
{
    for (size_t done = 0; done < size;) {
        errno = 0;
        ssize_t got = pread(descriptor, out + done, size - done, (off_t)(offset + done));
        if (got <= 0 && errno != EINTR) return false;
        done += (size_t)MAX(got, 0);
    }
    return true;
}

Pager *pager_new(const char *path, int descriptor, const struct stat *status, uint8_t *data)
{
    Pager *pager = allocate(1, sizeof *pager);
    pager->path = copy_string(path);
    pager->descriptor = descriptor;
    pager->status = *status;
    pager->data = data;
    pager->is_held = allocate((size_t)status->st_size / PAGER_CHUNK + 1, sizeof(bool));
    return pager;
}

void pager_free(Pager *pager)
{
    if (!pager) return;
    close(pager->descriptor);
    free(pager->is_held);
    free(pager->path);
    free(pager);
}

void pager_trust(Pager *pager)
{
    if (pager) pager->is_trusted = true;
}

/* A file that another has replaced has lost its name, but not its contents. */
static bool is_as_opened(const Pager *pager)
{
    struct stat now;
    if (pager->is_trusted) return true;
    if (fstat(pager->descriptor, &now) != 0) return false;
    return now.st_nlink ? stamp_of(&now) == stamp_of(&pager->status)
                        : stamp_of_contents(&now) == stamp_of_contents(&pager->status);
}

static bool read_unchanged(Pager *pager, size_t offset, size_t size, uint8_t *out)
{
    if (read_fully(pager->descriptor, offset, size, out) && is_as_opened(pager)) return true;
    memset(out, 0, size);
    pager->misses++;
    return false;
}

/* Where the chunks end that are held, or not, as the one at `offset` is; at most at `limit`. */
static size_t run_end(const Pager *pager, size_t offset, size_t limit)
{
    size_t chunk = offset / PAGER_CHUNK;
    while (++chunk * PAGER_CHUNK < limit && pager->is_held[chunk] == pager->is_held[offset / PAGER_CHUNK])
        continue;
    return MIN(chunk * PAGER_CHUNK, limit);
}

bool pager_hold(Pager *pager, size_t offset, size_t size)
{
    size_t limit =
        MIN((offset + size + PAGER_CHUNK - 1) / PAGER_CHUNK * PAGER_CHUNK, (size_t)pager->status.st_size);
    for (size_t at = offset - offset % PAGER_CHUNK, end; at < limit; at = end) {
        end = run_end(pager, at, limit);
        if (pager->is_held[at / PAGER_CHUNK]) continue;
        if (!read_unchanged(pager, at, end - at, pager->data + at)) return false;
        memset(pager->is_held + at / PAGER_CHUNK, true, (end - at + PAGER_CHUNK - 1) / PAGER_CHUNK);
        pager->held += end - at;
    }
    pager->window_size = 0; /* the caller may change what it shows */
    return true;
}

bool pager_copy(Pager *pager, size_t offset, size_t size, uint8_t *out)
{
    for (size_t at = offset, end; at < offset + size; at = end) {
        end = run_end(pager, at, offset + size);
        if (pager->is_held[at / PAGER_CHUNK])
            memcpy(out + (at - offset), pager->data + at, end - at);
        else if (!read_unchanged(pager, at, end - at, out + (at - offset)))
            return false;
    }
    return true;
}

const uint8_t *pager_peek(Pager *pager, size_t offset, size_t size)
{
    if (pager->is_held[offset / PAGER_CHUNK] && pager->is_held[(offset + size - 1) / PAGER_CHUNK])
        return pager->data + offset;
    if (pager->held < HELD_LIMIT) return pager_hold(pager, offset, size) ? pager->data + offset : NULL;

    if (offset < pager->window_offset || offset + size > pager->window_offset + pager->window_size) {
        size_t wanted = MIN(WINDOW_SIZE, (size_t)pager->status.st_size - offset);
        pager->window_offset = offset;
        pager->window_size = pager_copy(pager, offset, wanted, pager->window) ? wanted : 0;
    }
    return pager->window_size ? pager->window + (offset - pager->window_offset) : NULL;
}

size_t pager_misses(const Pager *pager)
{
    return pager ? pager->misses : 0;
}

bool pager_check(Pager *pager, Error *error)
{
    if (!pager || pager->misses == pager->misses_checked) return true;
    pager->misses_checked = pager->misses;
    return is_as_opened(pager) ? fail(error, "%s: a part of it cannot be read", pager->path)
                               : fail_changed(error, pager->path);
}
