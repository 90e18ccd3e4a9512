#include "formats/ppf.h"

enum { DESCRIPTION_SIZE = 50, IMAGE_TYPE = 56, HAS_CHECK = 57, HAS_UNDO = 58, CHECK = 60 };
enum { CHECK_SIZE = 1024, CHECK_IN_BIN = 0x9320, CHECK_IN_GI = 0x80A0, RUN_LIMIT = 255, RECORD_HEADER = 9 };

#define NOTE_START "@BEGIN_FILE_ID.DIZ"
#define NOTE_END "@END_FILE_ID.DIZ"

typedef struct {
    Reader records;
    size_t offset_size;
    bool has_undo;
    Bytes check;
    size_t check_offset;
} Patch;

bool ppf_recognise(Bytes patch)
{
    return BYTES_MATCH(patch, 0, "PPF10") || BYTES_MATCH(patch, 0, "PPF20") || BYTES_MATCH(patch, 0, "PPF30");
}

/* The author's note at the end is no record. */
static Bytes without_note(Bytes file, size_t length_size)
{
    size_t tail = strlen(NOTE_END) + length_size;
    size_t note = strlen(NOTE_START) + bytes_le(file, file.size - length_size, length_size) + tail;
    bool has_note =
        BYTES_MATCH(file, file.size - tail, NOTE_END) && BYTES_MATCH(file, file.size - note, NOTE_START);
    return bytes_slice(file, 0, has_note ? file.size - note : file.size);
}

static Patch read_header(Bytes file)
{
    int version = file.data[3] - '0';
    Patch patch = {.records.bytes = without_note(file, version == 3 ? 2 : 4),
                   .offset_size = version == 3 ? 8 : 4,
                   .has_undo = version == 3 && bytes_le(file, HAS_UNDO, 1),
                   .check_offset =
                       version == 3 && bytes_le(file, IMAGE_TYPE, 1) ? CHECK_IN_GI : CHECK_IN_BIN};
    read_bytes(&patch.records, version == 1 ? IMAGE_TYPE : CHECK);
    if (version == 2 || (version == 3 && bytes_le(file, HAS_CHECK, 1)))
        patch.check = read_bytes(&patch.records, CHECK_SIZE);
    return patch;
}

/* Only checks the records, unless `image` is given. */
static bool walk_records(Patch patch, uint8_t *image, size_t size, Error *error)
{
    Reader *reader = &patch.records;
    while (reader->at < reader->bytes.size) {
        size_t start = reader->at;
        Bytes field = read_bytes(reader, patch.offset_size);
        uint64_t offset = (uint64_t)bytes_le(field, 4, 4) << 32 | bytes_le(field, 0, 4);
        Bytes run = read_bytes(reader, read_le(reader, 1));
        if (patch.has_undo) read_bytes(reader, run.size);
        if (reader->overrun) return fail(error, "offset %#zx: the patch is cut short", start);
        if (offset > size || run.size > size - offset)
            return fail(error,
                        "offset %#zx: it writes at %#llx, past the end of the image; it is for another one",
                        start, (unsigned long long)offset);
        if (image && run.size) memcpy(image + offset, run.data, run.size);
    }
    return true;
}

bool ppf_apply(Bytes file, uint8_t *image, size_t size, Error *error)
{
    if (!ppf_recognise(file)) return fail(error, "not a PPF patch");
    Patch patch = read_header(file);
    if (patch.records.overrun) return fail(error, "the patch is cut short in its header");
    if (patch.check.size &&
        !bytes_match((Bytes){image, size}, patch.check_offset, patch.check.data, CHECK_SIZE))
        return fail(error, "it was made for another image: another release, or another sector layout");
    return walk_records(patch, NULL, size, error) && walk_records(patch, image, size, error);
}

static size_t next_difference(Bytes before, Bytes after, size_t at)
{
    enum { STRIDE = 512 };
    while (bytes_hold(after, at, STRIDE) && bytes_match(before, at, after.data + at, STRIDE))
        at += STRIDE;
    while (at < after.size && before.data[at] == after.data[at])
        at++;
    return at;
}

/* A few unchanged bytes cost less than the header of another record. */
static size_t run_size(Bytes before, Bytes after, size_t at)
{
    size_t size = 1;
    for (size_t i = 1; i < MIN(RUN_LIMIT, after.size - at) && i < size + RECORD_HEADER; i++)
        if (before.data[at + i] != after.data[at + i]) size = i + 1;
    return size;
}

void ppf_write(Bytes before, Bytes after, const char *description, Buffer *out)
{
    Bytes check = bytes_slice(before, CHECK_IN_BIN, CHECK_SIZE);
    bool has_check = check.size == CHECK_SIZE && bytes_match(after, CHECK_IN_BIN, check.data, CHECK_SIZE);
    Bytes words = bytes_slice(bytes_of_string(description), 0, DESCRIPTION_SIZE);
    buffer_add(out, bytes_of_string("PPF30\2"));
    memcpy(memset(buffer_extend(out, DESCRIPTION_SIZE), ' ', DESCRIPTION_SIZE), words.data, words.size);
    buffer_extend(out, CHECK - IMAGE_TYPE)[HAS_CHECK - IMAGE_TYPE] = has_check;
    if (has_check) buffer_add(out, check);

    for (size_t at = 0, size; (at = next_difference(before, after, at)) < after.size; at += size) {
        size = run_size(before, after, at);
        buffer_add_le(out, 4, (uint32_t)at);
        buffer_add_le(out, 4, (uint32_t)((uint64_t)at >> 32));
        array_push(out, (uint8_t)size);
        buffer_add(out, bytes_slice(after, at, size));
    }
}
