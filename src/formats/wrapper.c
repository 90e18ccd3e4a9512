#include "formats/wrapper.h"

#define ZLIB_CONST
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

enum { WRAPPER_DEPTH_LIMIT = 4, RASTATE_BLOCKS = 8 };
enum { RZIP_VERSION = 6, RZIP_CHUNK_SIZE = 8, RZIP_TOTAL = 12, RZIP_CHUNKS = 20 };
#define XZ_MEMORY_LIMIT (256 * MIB)

static bool too_large(Error *error)
{
    return fail(error, "it unpacks to more than %zu MiB, which no save state does", UNPACKED_LIMIT / MIB);
}

/* Appends a zlib or a gzip stream. */
static bool inflate_stream(Bytes packed, Buffer *out, Error *error)
{
    enum { EITHER_HEADER = MAX_WBITS + 32, STRIDE = 256 * 1024 };
    z_stream stream = {.next_in = packed.data, .avail_in = (uInt)packed.size};
    int status = inflateInit2(&stream, EITHER_HEADER);
    while (status == Z_OK && out->count <= UNPACKED_LIMIT) {
        array_reserve(out, STRIDE);
        stream.next_out = out->items + out->count;
        stream.avail_out = STRIDE;
        status = inflate(&stream, Z_NO_FLUSH);
        out->count += STRIDE - stream.avail_out;
    }
    inflateEnd(&stream);
    if (out->count > UNPACKED_LIMIT) return too_large(error);
    return status == Z_STREAM_END ||
           fail(error, "its compressed data is %s", status == Z_BUF_ERROR ? "cut short" : "damaged");
}

bool unpack_stream(Compression codec, Bytes packed, size_t size, Buffer *out, Error *error)
{
    if (size > UNPACKED_LIMIT) return too_large(error);
    size_t start = out->count, read = 0, made = 0;
    uint64_t memory = XZ_MEMORY_LIMIT;
    bool sound = true;
    switch (codec) {
    case CODEC_ZLIB:
        if (!inflate_stream(packed, out, error)) return false;
        break;
    case CODEC_ZSTD:
        sound = ZSTD_decompress(buffer_extend(out, size), size, packed.data, packed.size) == size;
        break;
    case CODEC_XZ:
        sound = lzma_stream_buffer_decode(&memory, 0, NULL, packed.data, &read, packed.size,
                                          buffer_extend(out, size), &made, size) == LZMA_OK &&
                made == size;
        break;
    default: buffer_add(out, bytes_slice(packed, 0, size));
    }
    return (sound && out->count - start == size) || fail(error, "its data is damaged or cut short");
}

/* RetroArch's compression: a header, then chunks that are each a length and a stream: zlib in
 * version 1, zstd in version 2. */
static bool open_rzip(Bytes file, Buffer *out, Error *error)
{
    bool is_zstd = BYTES_MATCH(file, RZIP_VERSION, "\2#");
    if (!is_zstd && !BYTES_MATCH(file, RZIP_VERSION, "\1#"))
        return fail(
            error,
            "RetroArch's compression of version %u is not known; turn its compression off and save again",
            bytes_le(file, RZIP_VERSION, 1));
    size_t total = bytes_le(file, RZIP_TOTAL, 4), chunk_size = bytes_le(file, RZIP_CHUNK_SIZE, 4);
    if (total > UNPACKED_LIMIT || bytes_le(file, RZIP_TOTAL + 4, 4)) return too_large(error);
    for (size_t at = RZIP_CHUNKS; out->count < total; at += 4 + (size_t)bytes_le(file, at, 4)) {
        Bytes chunk = bytes_slice(file, at + 4, bytes_le(file, at, 4));
        size_t size = CLAMP(chunk_size, 1, total - out->count);
        if (!(is_zstd ? unpack_stream(CODEC_ZSTD, chunk, size, out, error)
                      : inflate_stream(chunk, out, error)))
            return fail_at(error, "offset %#zx", at);
    }
    return true;
}

/* RetroArch's state: blocks of a tag, a size and data padded to eight bytes. One of them is the core's. */
static bool open_rastate(Bytes file, Buffer *out, Error *error)
{
    for (size_t at = RASTATE_BLOCKS; at < file.size && !BYTES_MATCH(file, at, "END ");) {
        size_t size = bytes_le(file, at + 4, 4);
        if (!bytes_hold(file, at + 8, size)) return fail(error, "offset %#zx: a block is cut short", at);
        if (BYTES_MATCH(file, at, "MEM "))
            return unpack_stream(CODEC_NONE, bytes_from(file, at + 8), size, out, error);
        at += 8 + (size + 7) / 8 * 8;
    }
    return fail(error, "a RetroArch state with no MEM block");
}

typedef bool Opener(Bytes file, Buffer *out, Error *error);

static Opener *opener_of(Bytes file)
{
    if (BYTES_MATCH(file, 0, "\x1F\x8B\x08")) return inflate_stream;
    if (BYTES_MATCH(file, 0, "#RZIPv")) return open_rzip;
    return BYTES_MATCH(file, 0, "RASTATE\1") ? open_rastate : NULL;
}

bool is_wrapped(Bytes file)
{
    return opener_of(file);
}

bool unwrap(Bytes *bytes, Buffer *store, Error *error)
{
    for (int depth = 0; is_wrapped(*bytes); depth++) {
        if (depth == WRAPPER_DEPTH_LIMIT) return fail(error, "it is packed more than %d times over", depth);
        Buffer inner = {0};
        bool ok = opener_of(*bytes)(*bytes, &inner, error);
        array_free(store);
        *store = inner;
        *bytes = buffer_bytes(store);
        if (!ok) return false;
    }
    return true;
}
