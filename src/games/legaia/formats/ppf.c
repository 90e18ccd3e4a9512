#include "games/legaia/formats/ppf.h"

#include "games/legaia/formats/sector.h"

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

typedef struct {
    uint64_t offset;
    Bytes bytes, undo;
} Run;

/* False at the end, and also sets `overrun` if that comes too soon. */
static bool next_run(Patch *patch, Run *run)
{
    Reader *reader = &patch->records;
    if (reader->overrun || reader->at >= reader->bytes.size) return false;
    Bytes field = read_bytes(reader, patch->offset_size);
    run->offset = (uint64_t)bytes_le(field, 4, 4) << 32 | bytes_le(field, 0, 4);
    run->bytes = read_bytes(reader, read_le(reader, 1));
    run->undo = read_bytes(reader, patch->has_undo ? run->bytes.size : 0);
    return !reader->overrun;
}

static bool check_patch(Patch patch, Bytes image, Error *error)
{
    if (patch.records.overrun) return fail(error, "the patch is cut short in its header");
    if (patch.check.size && !bytes_match(image, patch.check_offset, patch.check.data, CHECK_SIZE))
        return fail(error, "it was made for another image: another release, or another sector layout");
    size_t start = patch.records.at;
    for (Run run; next_run(&patch, &run); start = patch.records.at)
        if (run.offset > image.size || run.bytes.size > image.size - run.offset)
            return fail(error,
                        "offset %#zx: it writes at %#llx, past the end of the image; it is for another one",
                        start, (unsigned long long)run.offset);
    return !patch.records.overrun || fail(error, "offset %#zx: the patch is cut short", start);
}

bool ppf_apply(Bytes file, uint8_t *image, size_t size, Error *error)
{
    if (!ppf_recognise(file)) return fail(error, "not a PPF patch");
    Patch patch = read_header(file);
    if (!check_patch(patch, (Bytes){image, size}, error)) return false;
    for (Run run; next_run(&patch, &run);)
        if (run.bytes.size) memcpy(image + run.offset, run.bytes.data, run.bytes.size);
    return true;
}

bool ppf_hold(Bytes file, const File *image, Error *error)
{
    Patch patch = read_header(file);
    for (Run run; next_run(&patch, &run);)
        if (run.offset < image->size && !file_hold(image, (size_t)run.offset, run.bytes.size, error))
            return false;
    return true;
}

bool ppf_is_usual_layout(const Image *image)
{
    enum { MODE2_DATA = 24 };
    return image->start == 0 && image->stride == RAW_SECTOR_SIZE && image->skip == MODE2_DATA;
}

/* No patch has a reason to change a sector's sync pattern or address. Another patch may have changed its EDC
 * and parity, so only the data is compared with what was there. */
static bool run_fits(const Run *run, const Image *image)
{
    for (size_t i = 0; i < run->bytes.size; i++) {
        size_t at = (size_t)run->offset + i, place = (at - image->start) % image->stride;
        uint8_t byte = image->bytes.data[at];
        if (at < image->start || byte == run->bytes.data[i]) continue;
        bool is_header = image->skip >= SECTOR_HEADER_SIZE && place < SECTOR_HEADER_SIZE;
        bool is_data = place >= image->skip && place < image->skip + SECTOR_SIZE;
        if (is_header || (is_data && run->undo.size && byte != run->undo.data[i])) return false;
    }
    return true;
}

bool ppf_check_layout(Bytes file, const Image *image, Error *error)
{
    Patch patch = read_header(file);
    if (!patch.records.overrun && !ppf_is_usual_layout(image) && !patch.check.size && !patch.has_undo)
        return fail(error,
                    "it has no check block or undo data, so it is taken to be for a plain .bin of 2352-byte "
                    "mode 2 sectors; this image has another layout (%zu-byte sectors, data from byte %zu), "
                    "so open the .bin instead",
                    image->stride, image->start + image->skip);
    if (!check_patch(patch, image->bytes, error)) return false;
    for (Run run; next_run(&patch, &run);)
        if (!run_fits(&run, image))
            return fail(error,
                        "it was made for another image: what it writes at %#llx does not fit this release, "
                        "sector layout or earlier patch",
                        (unsigned long long)run.offset);
    return true;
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

/* Both are the parts of the images from `start`. */
static void add_runs(Bytes before, Bytes after, size_t start, bool with_undo, Buffer *out)
{
    for (size_t at = 0, size; (at = next_difference(before, after, at)) < after.size; at += size) {
        size = run_size(before, after, at);
        buffer_add_le(out, 4, (uint32_t)(start + at));
        buffer_add_le(out, 4, (uint32_t)((uint64_t)(start + at) >> 32));
        array_push(out, (uint8_t)size);
        buffer_add(out, bytes_slice(after, at, size));
        if (with_undo) buffer_add(out, bytes_slice(before, at, size));
    }
}

bool ppf_write(const File *before, Bytes after, const char *description, bool with_undo, Buffer *out,
               const Progress *progress, Error *error)
{
    Bytes check = bytes_slice(file_bytes(before), CHECK_IN_BIN, CHECK_SIZE);
    bool has_check = check.size == CHECK_SIZE && bytes_match(after, CHECK_IN_BIN, check.data, CHECK_SIZE);
    Bytes words = bytes_slice(bytes_of_string(description), 0, DESCRIPTION_SIZE);
    buffer_add(out, bytes_of_string("PPF30\2"));
    memcpy(memset(buffer_extend(out, DESCRIPTION_SIZE), ' ', DESCRIPTION_SIZE), words.data, words.size);
    uint8_t *flags = buffer_extend(out, CHECK - IMAGE_TYPE);
    flags[HAS_CHECK - IMAGE_TYPE] = has_check;
    flags[HAS_UNDO - IMAGE_TYPE] = with_undo;
    if (has_check) buffer_add(out, check);

    SCOPED uint8_t *old = allocate(MIB, 1);
    for (size_t at = 0; at < after.size; at += MIB) {
        Bytes new = bytes_slice(after, at, MIB);
        if (!progress_report(progress, "comparing", at, after.size, error) ||
            !file_copy(before, at, new.size, old, error))
            return false;
        add_runs((Bytes){old, new.size}, new, at, with_undo, out);
    }
    return true;
}
