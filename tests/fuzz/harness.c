/* What a driver needs: the targets, their seeds, and a safe place to run them. */
#include "base/lines.h"
#include "formats/packing.h"
#include "fuzz/fuzz.h"
#include "source/assembly.h"
#include "support/confine.h"

#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* A sparse input is pieces that each start with this mark and an offset. A mutation that changes the length
 * of one leaves the others where they were. */
#define PIECE_MARK "\xF7PIECE"
enum { MARK_SIZE = sizeof PIECE_MARK - 1, OFFSET_SIZE = 3, PIECE_SIZE = 64 };

const FuzzTarget *fuzz_target(size_t index)
{
    const FuzzTarget *const tables[] = {file_targets, text_targets, machine_targets};
    for (size_t i = 0; i < COUNT(tables); i++)
        for (const FuzzTarget *target = tables[i]; target->name; target++)
            if (index-- == 0) return target;
    return NULL;
}

void fuzz_abort(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    abort();
}

static Buffer read_unpacked(const char *path)
{
    File file;
    Error error;
    require(path_has_extension(path, ".xz") ? file_open_unpacked(&file, path, NULL, &error)
                                            : file_open(&file, path, &error),
            "%s", error.message);
    Buffer bytes = {0};
    buffer_add(&bytes, file_bytes(&file));
    file_close(&file);
    return bytes;
}

void seeds_add_fixtures(Seeds *seeds, const char *pattern)
{
    Text path = {0};
    text_printf(&path, "%s/%s", getenv("SCENEDBG_TEST_DATA"), pattern);
    glob_t found;
    require(glob(path.items, GLOB_BRACE, NULL, &found) == 0, "there is no %s", path.items);
    for (size_t i = 0; i < found.gl_pathc; i++)
        array_push(seeds, read_unpacked(found.gl_pathv[i]));
    globfree(&found);
    array_free(&path);
}

Seeds vector_codes(const char *name, int stride)
{
    Seeds files = {0}, codes = {0};
    seeds_add_fixtures(&files, name);
    array_each (file, &files) {
        Lines lines = lines_open(buffer_bytes(file));
        for (const char *line; (line = lines_next(&lines));) {
            if (lines.number % stride) continue;
            json_t *vector = json_loads(line, 0, NULL);
            Error error;
            array_push(&codes, (Buffer){0});
            require(parse_hex_bytes(json_get_text(vector, "code"), array_last(&codes), &error), "%s",
                    error.message);
            json_decref(vector);
        }
        lines_close(&lines);
    }
    seeds_free(&files);
    return codes;
}

void seeds_add(Seeds *seeds, Bytes bytes)
{
    array_push(seeds, (Buffer){0});
    buffer_add(array_last(seeds), bytes);
}

void seeds_add_text(Seeds *seeds, const char *text)
{
    seeds_add(seeds, bytes_of_string(text));
}

void seeds_free(Seeds *seeds)
{
    array_each (seed, seeds)
        array_free(seed);
    array_free(seeds);
}

void put_file(const char *name, Bytes bytes)
{
    remove(name); /* the old one may still be mapped */
    FILE *stream = fopen(name, "wbe");
    require(stream && (!bytes.size || fwrite(bytes.data, bytes.size, 1, stream)) && fclose(stream) == 0,
            "cannot write %s", name);
}

static void make_sparse(Buffer *seed)
{
    static const uint8_t zeros[PIECE_SIZE];
    Buffer sparse = {0};
    for (size_t at = 0, end = SIZE_MAX; at < seed->count; at += PIECE_SIZE) {
        Bytes piece = bytes_slice(buffer_bytes(seed), at, PIECE_SIZE);
        if (at + PIECE_SIZE < seed->count && bytes_match(piece, 0, zeros, PIECE_SIZE)) continue;
        if (at != end) {
            buffer_add(&sparse, bytes_of_string(PIECE_MARK));
            buffer_add_le(&sparse, OFFSET_SIZE, (uint32_t)at);
        }
        buffer_add(&sparse, piece);
        end = at + PIECE_SIZE;
    }
    array_free(seed);
    *seed = sparse;
}

static Buffer expand_sparse(Bytes input)
{
    Buffer whole = {0};
    for (size_t offset = 0; input.size;) {
        const uint8_t *mark = memmem(input.data, input.size, PIECE_MARK, MARK_SIZE);
        size_t size = mark ? (size_t)(mark - input.data) : input.size;
        buffer_extend(&whole, MAX(offset + size, whole.count) - whole.count);
        memcpy(whole.items + offset, input.data, size);
        offset = bytes_le(input, size + MARK_SIZE, OFFSET_SIZE);
        input = bytes_from(input, size + MARK_SIZE + OFFSET_SIZE);
    }
    return whole;
}

void copy_fixtures(void)
{
    static const char *const names[] = {
        "legaia/disc/disc.iso",     "legaia/disc/disc.bin", "legaia/disc/CDNAME.TXT", "legaia/cards/card.mcr",
        "legaia/states/frozen.mc0", "gb/marker.gb",         "gb/marker-dmg.s0"};
    for (size_t i = 0; i < COUNT(names); i++) {
        Seeds found = {0};
        seeds_add_fixtures(&found, names[i]);
        array_each (bytes, &found)
            put_file(path_name(names[i]), buffer_bytes(bytes));
        seeds_free(&found);
    }
}

Seeds fuzz_begin(const FuzzTarget *target)
{
    mkdir("scratch", 0700);
    require(chdir("scratch") == 0, "cannot make a scratch folder");
    copy_fixtures();
    Seeds seeds = {0};
    if (target->fixtures) seeds_add_fixtures(&seeds, target->fixtures);
    if (target->add_seeds) target->add_seeds(&seeds);
    for (size_t i = 0; target->sparse && i < seeds.count; i++)
        make_sparse(&seeds.items[i]);

    Error error = {"cannot change folder"};
    require(chdir("..") == 0 && confine(WITHOUT_PROGRAMS, &error) && chdir("scratch") == 0, "%s",
            error.message);
    return seeds;
}

void fuzz_one(const FuzzTarget *target, Bytes input)
{
    Buffer whole = target->sparse ? expand_sparse(input) : (Buffer){0};
    if (target->sparse) input = buffer_bytes(&whole);

    /* With no room to spare, so that a sanitizer sees a read past the end. */
    uint8_t *exact = allocate(MAX(input.size, 1), 1);
    if (input.size) memcpy(exact, input.data, input.size);
    target->run((Bytes){exact, input.size});
    fuzz_session_close();
    free(exact);
    array_free(&whole);
}
