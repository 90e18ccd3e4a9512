#include "support/made_states.h"

#define ZLIB_CONST
#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

/* Not zeros, so that memory read from the wrong place shows. */
static void fill_to(Buffer *out, size_t end)
{
    size_t size = end - out->count;
    memset(buffer_extend(out, size), 0xFF, size);
}

static void start_section(Buffer *out, const char *tag, size_t size)
{
    buffer_add(out, bytes_of_string(tag));
    buffer_add_le(out, 4, (uint32_t)size);
}

void make_epsxe_state(Bytes ram, Bytes scratchpad, Buffer *out)
{
    static const uint8_t header[64] = "ePSXe\4\0SCUS_942.54";
    buffer_add(out, (Bytes){header, sizeof header});
    start_section(out, "PSX", 0x16C);
    fill_to(out, out->count + 0x16C);
    start_section(out, "MEM", 0x221000);
    size_t memory = out->count;
    buffer_add(out, ram);
    fill_to(out, memory + 0x220000);
    buffer_add(out, scratchpad);
    fill_to(out, memory + 0x221000);
    start_section(out, "REG", 0x10068);
    fill_to(out, out->count + 0x10068);
}

void make_rearmed_state(Bytes ram, Bytes scratchpad, Buffer *out)
{
    static const uint8_t header[32] = "STv4 PCSXra r24";
    size_t start = out->count;
    buffer_add(out, (Bytes){header, sizeof header});
    buffer_add_le(out, 4, 0x8B410006);
    fill_to(out, start + 0x9025);
    buffer_add(out, ram);
    fill_to(out, start + 0x289025);
    buffer_add(out, scratchpad);
    fill_to(out, start + 0x299025);
}

static void add_deflated(Bytes inner, int window_bits, Buffer *out)
{
    z_stream stream = {.next_in = inner.data, .avail_in = (uInt)inner.size};
    deflateInit2(&stream, 1, Z_DEFLATED, window_bits, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
    stream.avail_out = (uInt)deflateBound(&stream, inner.size);
    stream.next_out = buffer_extend(out, stream.avail_out);
    deflate(&stream, Z_FINISH);
    out->count -= stream.avail_out;
    deflateEnd(&stream);
}

void pack_gzip(Bytes inner, Buffer *out)
{
    add_deflated(inner, MAX_WBITS + 16, out);
}

static void pack_zlib(Bytes inner, Buffer *out)
{
    add_deflated(inner, MAX_WBITS, out);
}

static la_ssize_t append(struct archive *archive, void *out, const void *data, size_t size)
{
    buffer_add(out, (Bytes){data, size});
    return (la_ssize_t)size;
}

void pack_members(const char *format, const char *filter, const Member *members, Buffer *out)
{
    struct archive *archive = archive_write_new();
    archive_write_set_format_by_name(archive, format);
    if (filter) archive_write_add_filter_by_name(archive, filter);
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open(archive, out, NULL, append, NULL);
    for (const Member *member = members; member->name; member++) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, member->name);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)member->bytes.size);
        archive_write_header(archive, entry);
        archive_write_data(archive, member->bytes.data, member->bytes.size);
        archive_entry_free(entry);
    }
    archive_write_free(archive);
}

static void pack_zstd(Bytes inner, Buffer *out)
{
    pack_members("raw", "zstd", (const Member[]){{"chunk", inner}, {0}}, out);
}

void pack_rastate(Bytes inner, Buffer *out)
{
    buffer_add(out, bytes_of_string("RASTATE\1"));
    start_section(out, "MEM ", inner.size);
    buffer_add(out, inner);
    buffer_extend(out, -inner.size % 8);
    start_section(out, "END ", 0);
}

static void pack_rzip(const char *magic, Packing *pack, Bytes inner, Buffer *out)
{
    enum { CHUNK = 128 * 1024 };
    start_section(out, magic, CHUNK);
    buffer_add_le(out, 4, (uint32_t)inner.size);
    buffer_add_le(out, 4, 0);
    for (size_t at = 0; at < inner.size; at += CHUNK) {
        size_t length = out->count;
        buffer_extend(out, 4);
        pack(bytes_slice(inner, at, CHUNK), out);
        store_le(out->items + length, 4, (uint32_t)(out->count - length - 4));
    }
}

void pack_rzip_zlib(Bytes inner, Buffer *out)
{
    pack_rzip("#RZIPv\1#", pack_zlib, inner, out);
}

void pack_rzip_zstd(Bytes inner, Buffer *out)
{
    pack_rzip("#RZIPv\2#", pack_zstd, inner, out);
}
