/* A disc in a CHD image. Unpacking one is slow, so what scenedbg reads of it is kept in the user's cache:
 *
 *     | PROT.DAT | CDNAME.TXT | Trailer |
 */
#include "games/legaia/formats/chd.h"
#include "games/legaia/load/loader.h"

#include <unistd.h>

#define DIGEST_MAGIC "scenedbg1"

typedef struct {
    char magic[12], serial[16];
    uint32_t archive_size, names_size;
} Trailer;

static void digest_disc(const Image *image, const Archive *archive, Buffer *digest)
{
    Trailer trailer = {DIGEST_MAGIC};
    image_serial(image, trailer.serial, sizeof trailer.serial);
    extent_read(&archive->file, 0, SIZE_MAX, digest);
    trailer.archive_size = (uint32_t)digest->count;
    Extent names;
    if (image_find_file(image, "CDNAME.TXT", &names)) extent_read(&names, 0, ARCHIVE_NAMES_LIMIT, digest);
    trailer.names_size = (uint32_t)digest->count - trailer.archive_size;
    buffer_add(digest, (Bytes){(const uint8_t *)&trailer, sizeof trailer});
}

/* Takes over the file, unless it is no whole digest. */
static FieldProgram *open_digest(Loading *loading, File *file, Region region)
{
    Trailer trailer;
    if (file->size < sizeof trailer) return NULL;
    memcpy(&trailer, file->data + file->size - sizeof trailer, sizeof trailer);
    trailer.serial[sizeof trailer.serial - 1] = '\0';
    if (memcmp(trailer.magic, DIGEST_MAGIC, sizeof DIGEST_MAGIC) != 0 ||
        (size_t)trailer.archive_size + trailer.names_size + sizeof trailer != file->size)
        return NULL;

    Extent extent = extent_of_bytes(bytes_slice(file_bytes(file), 0, trailer.archive_size));
    Bytes names = bytes_slice(file_bytes(file), trailer.archive_size, trailer.names_size);
    SCOPED_BY(archive_close) Archive archive = {0};
    if (!archive_open(&archive, &extent, names, loading->error)) return NULL;
    return legaia_disc_program(loading, file, &archive, trailer.serial, region);
}

/* A failure only costs time at the next opening. */
static void keep_digest(Loading *loading, const FieldProgram *program, const char *cache)
{
    SCOPED Buffer digest = {0};
    Error error;
    digest_disc(&program->archive.file.image, &program->archive, &digest);
    if (!file_write(cache, buffer_bytes(&digest), &error))
        text_printf(&loading->opened->notes, "%s; the CHD will be unpacked again next time\n", error.message);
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
    file_close(&loading->file);
    bool ok = chd_extract(path, scratch, loading->progress, &loading->file, loading->error) ||
              fail_at(loading->error, "%s", path);
    if (!ok) return NULL;
    free(loading->file.path);
    loading->file.path = copy_string(path);
    FieldProgram *program = legaia_open_image(loading, 0, region);
    if (program) program->whole_disc = false;
    return program;
}

FieldProgram *legaia_open_chd(Loading *loading, Region region)
{
    char name[32];
    FORMAT(name, "chd-%016llx", (unsigned long long)chd_identity(file_bytes(&loading->file)));
    SCOPED char *cache = path_in_home("XDG_CACHE_HOME", ".cache", name);

    /* A patch counts in the sectors of the whole disc, and its result is not what the cache stands for. */
    bool cached = cache && loading->options->patches.count == 0;
    SCOPED_BY(file_close) File digest = {0};
    FieldProgram *program =
        cached && file_open(&digest, cache, IGNORED) ? open_digest(loading, &digest, region) : NULL;
    if (!program && (program = unpack(loading, cache, region)) && cached)
        keep_digest(loading, program, cache);
    return program;
}
