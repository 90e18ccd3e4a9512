/* A disc in a CHD image. Unpacking one is slow, so what scenedbg reads of it is kept in the user's cache:
 *
 *     | PROT.DAT | CDNAME.TXT | the executable | Trailer |
 *
 * Its name is chd-IDENTITY-PLACE. The first part finds it after the image has moved, and the second once the
 * image has been built anew.
 */
#include "games/legaia/formats/chd.h"
#include "base/cache.h"
#include "games/legaia/isa/tables.h"
#include "games/legaia/load/loader.h"

#include <unistd.h>

#define DIGEST_MAGIC "scenedbg2"
#define CACHE_SIZE_LIMIT (400 * MIB)

enum { CACHE_COUNT_LIMIT = 3, EXECUTABLE_LIMIT = 2 * 1024 * 1024 };

typedef struct {
    char magic[12], serial[16];
    uint32_t archive_size, names_size, executable_size;
} Trailer;

static uint32_t add_file(const Image *image, const char *name, size_t limit, Buffer *digest)
{
    size_t start = digest->count;
    Extent file;
    if (image_find_file(image, name, &file)) extent_read(&file, 0, limit, digest);
    return (uint32_t)(digest->count - start);
}

static void digest_disc(const Image *image, Buffer *digest)
{
    Trailer trailer = {DIGEST_MAGIC};
    image_serial(image, trailer.serial, sizeof trailer.serial);
    trailer.archive_size = add_file(image, "PROT.DAT", SIZE_MAX, digest);
    trailer.names_size = add_file(image, "CDNAME.TXT", ARCHIVE_NAMES_LIMIT, digest);
    trailer.executable_size = add_file(image, USA_EXECUTABLE, EXECUTABLE_LIMIT, digest);
    buffer_add(digest, (Bytes){(const uint8_t *)&trailer, sizeof trailer});
}

/* Takes over the file, unless it is no whole digest. */
static FieldProgram *open_digest(Loading *loading, File *file, Region region)
{
    Trailer trailer;
    pager_trust(file->pager);
    if (file->size < sizeof trailer ||
        !file_copy(file, file->size - sizeof trailer, sizeof trailer, (uint8_t *)&trailer, IGNORED))
        return NULL;
    trailer.serial[sizeof trailer.serial - 1] = '\0';
    size_t rest = (size_t)trailer.names_size + trailer.executable_size;
    if (memcmp(trailer.magic, DIGEST_MAGIC, sizeof DIGEST_MAGIC) != 0 ||
        trailer.archive_size + rest + sizeof trailer != file->size ||
        !file_hold(file, trailer.archive_size, rest, IGNORED))
        return NULL;

    Extent extent = extent_of_file(file);
    extent.size = trailer.archive_size;
    Bytes names = bytes_slice(file_bytes(file), trailer.archive_size, trailer.names_size);
    Extent executable =
        extent_of_bytes(bytes_slice(file_bytes(file), extent.size + names.size, trailer.executable_size));
    SCOPED_BY(archive_close) Archive archive = {0};
    if (!archive_open(&archive, &extent, names, loading->error)) return NULL;
    FieldProgram *program = legaia_disc_program(loading, file, &archive, trailer.serial, region);
    if (executable.size) tables_read_executable(program, &executable);
    return program;
}

static FieldProgram *open_cached(Loading *loading, const char *identity, Region region)
{
    SCOPED char *pattern = copy_formatted("chd-%s-????????????????", identity);
    SCOPED_BY(strings_free) StringList found = cache_find(pattern);
    SCOPED_BY(file_close) File digest = {0};
    if (!found.count) return NULL;
    cache_touch(*found.items);
    return file_open(&digest, *found.items, IGNORED) ? open_digest(loading, &digest, region) : NULL;
}

/* A failure only costs time at the next opening. */
static void keep_digest(Loading *loading, const FieldProgram *program, const char *cache)
{
    SCOPED char *earlier = copy_formatted("chd-*%s", strrchr(cache, '-'));
    cache_trim(earlier, 0, 0);
    SCOPED Buffer digest = {0};
    digest_disc(&program->archive.file.image, &digest);
    Error error;
    FileDraft draft;
    if (!draft_write(&draft, cache, buffer_bytes(&digest), loading->progress, &error) ||
        !draft_commit(&draft, &error))
        text_printf(&loading->opened->notes, "%s; the CHD will be unpacked again next time\n", error.message);
    draft_close(&draft);
    cache_trim("chd-*", CACHE_COUNT_LIMIT, CACHE_SIZE_LIMIT);
}

/* /tmp is often in memory, so a disc is unpacked there only if the cache cannot be written. */
static char *scratch_path(const char *cache)
{
    SCOPED char *folder = cache ? copy_chars(cache, (size_t)(path_name(cache) - cache)) : NULL;
    if (cache) path_make_folders(cache);
    if (folder && access(folder, W_OK) == 0) return copy_string(cache);
    return copy_formatted("%s/scenedbg", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
}

static FieldProgram *unpack(Loading *loading, const char *cache, Region region)
{
    const char *path = loading->options->file;
    if (chd_unpacked_size(file_bytes(&loading->file)) > FILE_SIZE_LIMIT)
        return fail_with(NULL, loading->error, "%s: it unpacks to more than %zu MiB, which no CD does", path,
                         FILE_SIZE_LIMIT / MIB);
    SCOPED char *scratch = scratch_path(cache);
    FileStamp stamp = loading->file.stamp;
    size_t pregap = 0;
    file_close(&loading->file);
    bool ok = (chd_extract(path, scratch, loading->progress, &loading->file, &pregap, loading->error) &&
               (path_stamp(path) == stamp || fail(loading->error, BEING_WRITTEN))) ||
              fail_at(loading->error, "%s", path);
    if (!ok) return NULL;
    free(loading->file.path);
    loading->file.path = copy_string(path);
    FieldProgram *program = legaia_open_image(loading, pregap, region);
    if (program) program->whole_disc = false;
    return program;
}

FieldProgram *legaia_open_chd(Loading *loading, Region region)
{
    SCOPED char *place = realpath(loading->file.path, NULL),
                *identity = copy_formatted("%016llx", (unsigned long long)chd_identity(&loading->file)),
                *name =
                    copy_formatted("chd-%s-%016llx", identity,
                                   (unsigned long long)bytes_hash(bytes_of_string(place ? place : ""), 0)),
                *cache = cache_path(name);

    /* A patch counts in the sectors of the whole disc, and its result is not what the cache stands for. */
    bool cached = cache && loading->options->patches.count == 0;
    FieldProgram *program = cached ? open_cached(loading, identity, region) : NULL;
    if (!program && (program = unpack(loading, cache, region)) && cached)
        keep_digest(loading, program, cache);
    return program;
}
