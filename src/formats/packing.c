#include "formats/packing.h"

#include "base/utf8.h"
#include "formats/sniff.h"

#define ZLIB_CONST
#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

enum { DEPTH_LIMIT = 4, STRIDE = 256 * 1024 };

/* Each appends what is inside. */
typedef bool Unpacker(Bytes packed, Buffer *out, const Progress *progress, Error *error);

static bool too_large(Error *error)
{
    return fail(error, "it unpacks to more than %zu MiB; if it is a disc, unpack it first",
                UNPACKED_LIMIT / MIB);
}

static bool make_room(Buffer *out, const Progress *progress, Error *error)
{
    if (out->count > UNPACKED_LIMIT) return too_large(error);
    array_reserve(out, STRIDE);
    return progress_report(progress, "unpacking", 0, 0, error);
}

/* One or more zlib or gzip streams. libarchive does not read the first kind, nor test the second's CRC. */
static bool unpack_deflated(Bytes packed, Buffer *out, const Progress *progress, Error *error)
{
    enum { EITHER_HEADER = MAX_WBITS + 32 };
    z_stream stream = {.next_in = packed.data, .avail_in = (uInt)packed.size};
    int status = inflateInit2(&stream, EITHER_HEADER);
    bool has_room = true;
    while ((has_room = make_room(out, progress, error)) && status == Z_OK) {
        stream.next_out = out->items + out->count;
        stream.avail_out = STRIDE;
        status = inflate(&stream, Z_NO_FLUSH);
        out->count += STRIDE - stream.avail_out;
        if (status == Z_STREAM_END && stream.avail_in && *stream.next_in == *packed.data)
            status = inflateReset(&stream);
    }
    inflateEnd(&stream);
    return has_room && (status == Z_STREAM_END || fail(error, "its compressed data is %s",
                                                       status == Z_BUF_ERROR ? "cut short" : "damaged"));
}

/* All that libarchive reads. */

static void close_archive(struct archive **archive)
{
    archive_read_free(*archive);
}

static bool unreadable(struct archive *archive, Error *error)
{
    if (archive_format(archive) && archive_read_has_encrypted_entries(archive) > 0)
        return fail(error, "it has a password; unpack it first");
    const char *cause = archive_error_string(archive);
    return fail(error, "its compressed data is damaged or cut short%s%.*s", cause ? ": " : "",
                cause ? (int)strcspn(cause, "\n") : 0, cause ? cause : "");
}

static bool read_member(struct archive *archive, Buffer *out, const Progress *progress, Error *error)
{
    while (make_room(out, progress, error)) {
        la_ssize_t got = archive_read_data(archive, out->items + out->count, STRIDE);
        if (got <= 0) return got == 0 || unreadable(archive, error);
        out->count += (size_t)got;
    }
    return false;
}

static bool unpack_compressed(Bytes packed, Buffer *out, const Progress *progress, Error *error)
{
    SCOPED_BY(close_archive) struct archive *archive = archive_read_new();
    struct archive_entry *entry = NULL;
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_raw(archive);
    if (archive_read_open_memory(archive, packed.data, packed.size) != ARCHIVE_OK ||
        archive_read_next_header(archive, &entry) != ARCHIVE_OK ||
        archive_filter_code(archive, 0) == ARCHIVE_FILTER_NONE)
        return unreadable(archive, error);
    return read_member(archive, out, progress, error);
}

/* The files of an archive that are of one kind. The bytes are those of the first. */
typedef struct {
    StringList names;
    Buffer bytes;
} Members;

static void members_free(Members *members)
{
    strings_free(&members->names);
    array_free(&members->bytes);
}

static bool sort_members(struct archive *archive, Members *texts, Members *others, const Progress *progress,
                         Error *error)
{
    enum { MEMBER_LIMIT = 1024 };
    SCOPED Buffer all = {0};
    struct archive_entry *entry = NULL;
    for (int status, count = 1; (status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF;
         count++) {
        if (status < ARCHIVE_WARN) return unreadable(archive, error);
        if (count > MEMBER_LIMIT)
            return fail(error, "it has more than %d files; unpack it first", MEMBER_LIMIT);
        if (archive_entry_size(entry) > (la_int64_t)(UNPACKED_LIMIT - all.count)) return too_large(error);
        size_t start = all.count;
        if (!read_member(archive, &all, progress, error)) return false;

        /* macOS adds hidden files. A name that the locale cannot spell is null. */
        const char *name =
            archive_entry_pathname(entry) ? path_name(archive_entry_pathname(entry)) : "a file";
        Bytes bytes = bytes_from(buffer_bytes(&all), start);
        if (starts_with(name, "BizState"))
            return fail(error,
                        "a BizHawk state keeps only the memory that has changed; dump its RAM instead");
        if (!bytes.size || name[0] == '.') continue;
        SCOPED Buffer decoded = {0};
        Members *kind = utf8_from_utf16(bytes, &decoded) || is_typed_text(bytes) ? texts : others;
        if (!kind->names.count) buffer_add(&kind->bytes, bytes);
        array_push(&kind->names, copy_string(name));
    }
    return true;
}

static bool unpack_archive(Bytes packed, Buffer *out, const Progress *progress, Error *error)
{
    SCOPED_BY(close_archive) struct archive *archive = archive_read_new();
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    if (archive_read_open_memory(archive, packed.data, packed.size) != ARCHIVE_OK)
        return unreadable(archive, error);

    SCOPED_BY(members_free) Members texts = {0}, others = {0};
    if (!sort_members(archive, &texts, &others, progress, error)) return false;
    const Members *wanted = others.names.count ? &others : &texts;
    if (wanted->names.count > 1)
        return fail(error, "it holds several files, such as %s and %s; unpack the one that you mean",
                    wanted->names.items[0], wanted->names.items[1]);
    buffer_add(out, buffer_bytes(&wanted->bytes));
    return wanted->names.count || fail(error, "the archive is empty");
}

static bool unpack_sized(Unpacker *unpacker, Bytes packed, size_t size, Buffer *out, const Progress *progress,
                         Error *error)
{
    if (size > UNPACKED_LIMIT && size != SIZE_MAX) return too_large(error);
    size_t start = out->count;
    return unpacker(packed, out, progress, error) && (out->count - start == size || size == SIZE_MAX ||
                                                      fail(error, "its data is damaged or cut short"));
}

static bool unpack_stored(Bytes packed, Buffer *out, const Progress *progress, Error *error)
{
    if (packed.size > UNPACKED_LIMIT) return too_large(error);
    buffer_add(out, packed);
    return true;
}

bool unpack_stream(Compression codec, Bytes packed, size_t size, Buffer *out, Error *error)
{
    Unpacker *unpacker = codec == CODEC_NONE   ? unpack_stored
                         : codec == CODEC_ZLIB ? unpack_deflated
                                               : unpack_compressed;
    return unpack_sized(unpacker, packed, size, out, NULL, error);
}

/* RetroArch's compression: a header, then chunks that are each a length and a stream: zlib in version 1, zstd
 * in version 2. */
static bool unpack_rzip(Bytes file, Buffer *out, const Progress *progress, Error *error)
{
    enum { VERSION = 6, TOTAL = 12, CHUNKS = 20 };
    bool is_zstd = BYTES_MATCH(file, VERSION, "\2#");
    if (!is_zstd && !BYTES_MATCH(file, VERSION, "\1#"))
        return fail(
            error,
            "RetroArch's compression of version %u is not known; turn its compression off and save again",
            bytes_le(file, VERSION, 1));
    if (file.size > UNPACKED_LIMIT || bytes_le(file, TOTAL + 4, 4)) return too_large(error);
    SCOPED Buffer streams = {0};
    for (Reader reader = {bytes_from(file, CHUNKS)}; !reader.overrun;)
        buffer_add(&streams, read_bytes(&reader, read_le(&reader, 4)));
    return unpack_sized(is_zstd ? unpack_compressed : unpack_deflated, buffer_bytes(&streams),
                        bytes_le(file, TOTAL, 4), out, progress, error);
}

/* RetroArch's state: blocks of a tag, a size and data padded to eight bytes. One of them is the core's. */
static bool unpack_rastate(Bytes file, Buffer *out, const Progress *progress, Error *error)
{
    for (size_t at = 8; at < MIN(file.size, UNPACKED_LIMIT) && !BYTES_MATCH(file, at, "END ");) {
        size_t size = bytes_le(file, at + 4, 4);
        if (!bytes_hold(file, at + 8, size)) return fail(error, "offset %#zx: a block is cut short", at);
        if (BYTES_MATCH(file, at, "MEM "))
            return unpack_stored(bytes_slice(file, at + 8, size), out, progress, error);
        at += 8 + (size + 7) / 8 * 8;
    }
    return fail(error, "a RetroArch state with no MEM block");
}

static Unpacker *unpacker_of(Bytes file)
{
    static const struct {
        const char *magic;
        size_t offset;
        Unpacker *unpacker;
    } packings[] = {
        {"\x1F\x8B\x08", 0, unpack_deflated},       /* gzip */
        {"1AY&SY", 4, unpack_compressed},           /* bzip2 */
        {"\3757zXZ", 0, unpack_compressed},         /* xz */
        {"\x28\xB5\x2F\xFD", 0, unpack_compressed}, /* zstd */
        {"PK\3\4", 0, unpack_archive},              /* zip */
        {"7z\xBC\xAF", 0, unpack_archive},
        {"Rar!\x1A\7", 0, unpack_archive},
        {"#RZIPv", 0, unpack_rzip},
        {"RASTATE\1", 0, unpack_rastate},
    };
    for (size_t i = 0; i < COUNT(packings); i++)
        if (bytes_match(file, packings[i].offset, packings[i].magic, strlen(packings[i].magic)))
            return packings[i].unpacker;
    return BYTES_MATCH(file, 257, "ustar") && memchr(file.data, 0, 257) ? unpack_archive : NULL;
}

bool is_packed(Bytes file)
{
    return unpacker_of(file);
}

bool unpack(Bytes *bytes, Buffer *store, const Progress *progress, Error *error)
{
    for (int depth = 0; is_packed(*bytes); depth++) {
        if (depth == DEPTH_LIMIT) return fail(error, "it is packed more than %d times over", depth);
        Buffer inner = {0};
        bool ok = unpacker_of(*bytes)(*bytes, &inner, progress, error);
        array_free(store);
        *store = inner;
        *bytes = buffer_bytes(store);
        if (!ok) return false;
    }
    return true;
}

bool file_open_unpacked(File *file, const char *path, const Progress *progress, Error *error)
{
    if (!file_open(file, path, error)) return false;
    SCOPED Buffer store = {0};
    Bytes bytes = file_bytes(file);
    if (!(file->pager && is_packed(bytes) ? too_large(error) : unpack(&bytes, &store, progress, error))) {
        file_close(file);
        return fail_in_file(error, path);
    }
    if (is_packed(file_bytes(file))) file_replace(file, &store);
    file_decode(file);
    return true;
}
