#include "formats/sniff.h"

#include "base/lines.h"

static bool is_stray(uint8_t byte)
{
    return (byte < ' ') & (byte != '\t') & (byte != '\n') & (byte != '\f') & (byte != '\r') & (byte != 0x1A);
}

/* Whole blocks are tested with no branch, which lets the compiler use vectors. */
static bool has_stray(Bytes bytes)
{
    enum { BLOCK = 64 };
    uint8_t found = 0;
    for (; !found && bytes.size >= BLOCK; bytes = bytes_from(bytes, BLOCK))
        for (size_t i = 0; i < BLOCK; i++)
            found |= is_stray(bytes.data[i]);
    for (size_t i = 0; !found && i < bytes.size; i++)
        found |= is_stray(bytes.data[i]);
    return found;
}

bool is_typed_text(Bytes bytes)
{
    if (bytes.size > TEXT_FILE_LIMIT) return false;
    if (bytes.size > MIB && !memchr(bytes.data, '\n', MIB) && !memchr(bytes.data, '\r', MIB)) return false;
    return !has_stray(bytes);
}

/* UTF-16 with no byte-order mark, or UTF-32: it has lines, and every other byte is zero, near enough. */
static bool is_wide_text(Bytes bytes)
{
    Bytes head = bytes_slice(bytes, 0, 4 * KIB);
    size_t zeros[2] = {0};
    for (size_t i = 0; i < head.size; i++)
        zeros[i % 2] += !head.data[i];
    return head.size && memchr(head.data, '\n', head.size) && MAX(zeros[0], zeros[1]) > head.size * 2 / 5;
}

bool check_source_is_text(const File *file, Error *error)
{
    enum { BYTES_PER_STRAY = 32 }; /* bytecode has far more */
    Bytes bytes = file_bytes(file);
    if (bytes.size > TEXT_FILE_LIMIT)
        return fail(error, "%s: " TEXT_TOO_LARGE, file->path, TEXT_FILE_LIMIT / MIB);
    if (is_wide_text(bytes)) return fail(error, "%s: " NOT_TEXT, file->path);
    if (!has_stray(bytes)) return true;
    size_t strays = 0, line = 1, first_line = 0;
    for (size_t i = 0; i < file->size; i++) {
        if (is_stray(file->data[i]) && !strays++) first_line = line;
        line += file->data[i] == '\n';
    }
    return line == 1 || strays > file->size / BYTES_PER_STRAY ||
           fail(error, "%s:%zu: there is a control character in this line of source", file->path, first_line);
}

const char *packing_advice(Bytes bytes)
{
    static const struct {
        const char *magic;
        size_t size;
        const char *advice;
    } formats[] = {
        {"ECM", 4, "an ECM image; restore the .bin with `unecm`"},
        {"\0PBP", 4, "a PSP eboot; extract the .bin with a PBP unpacker such as PSXPackager"},
    };
    for (size_t i = 0; i < COUNT(formats); i++)
        if (bytes_match(bytes, 0, formats[i].magic, formats[i].size)) return formats[i].advice;
    return NULL;
}
