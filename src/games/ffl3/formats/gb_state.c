#include "games/ffl3/formats/gb_state.h"

#include "formats/packing.h"
#include "games/ffl3/formats/bess.h"

static uint32_t big_endian(Bytes bytes)
{
    uint32_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value = value << 8 | bytes.data[i];
    return value;
}

/* mGBA: one structure, bare or in a chunk of a PNG of the screen. */

enum { MGBA_SIZE = 0x11800, MGBA_MAGIC = 0x004000, MGBA_COLOUR_MODEL = 0x80, MGBA_HALTED = 0x10 };

static Bytes mgba_chunk(Bytes file)
{
    if (!BYTES_MATCH(file, 0, "\x89PNG\r\n\x1A\n")) return (Bytes){0};
    for (Reader reader = {file, 8}; !reader.overrun; read_bytes(&reader, 4)) {
        uint32_t size = big_endian(read_bytes(&reader, 4));
        Bytes name = read_bytes(&reader, 4), chunk = bytes_slice(file, reader.at, size);
        if (BYTES_MATCH(name, 0, "gbAs")) return chunk;
        read_bytes(&reader, size);
    }
    return (Bytes){0};
}

static bool is_bare_mgba(Bytes file)
{
    return bytes_le(file, 1, 3) == MGBA_MAGIC && file.size >= MGBA_SIZE && !bytes_le(file, 9, 3);
}

static bool mgba_recognise(Bytes file)
{
    return is_bare_mgba(file) || mgba_chunk(file).size;
}

static bool mgba_parse(Bytes file, GbState *state, Error *error)
{
    if (!is_bare_mgba(file)) {
        if (!unpack_stream(CODEC_ZLIB, mgba_chunk(file), SIZE_MAX, &state->unpacked, error)) return false;
        file = buffer_bytes(&state->unpacked);
        if (!is_bare_mgba(file)) return fail(error, "it is an mGBA state, but not of a Game Boy");
    }
    state->has_crc = true;
    state->rom_crc = bytes_le(file, 4, 4);
    state->colour = file.data[8] >= MGBA_COLOUR_MODEL;
    gb_rom_title(bytes_from(file, 0x10), state->title);
    uint16_t *const pairs[] = {&state->af, &state->bc, &state->de, &state->hl};
    for (size_t i = 0; i < COUNT(pairs); i++)
        *pairs[i] = (uint16_t)big_endian(bytes_slice(file, 0x20 + 2 * i, 2));
    state->sp = (uint16_t)bytes_le(file, 0x28, 2);
    state->pc = (uint16_t)bytes_le(file, 0x2A, 2);
    state->halted = file.data[0x44] & MGBA_HALTED;
    state->rom_bank = (uint16_t)bytes_le(file, 0x168, 2);
    state->sprite_ram = bytes_slice(file, 0x260, 0xA0);
    state->ports = bytes_slice(file, 0x300, 0x80);
    state->high_ram = bytes_slice(file, 0x380, 0x80);
    state->video_ram = bytes_slice(file, 0x400, 0x4000);
    state->work_ram = bytes_slice(file, 0x4400, 0x8000);
    return true;
}

/* The other two are lists of fields: a name that ends in NUL, a size and a value. */

typedef struct {
    Bytes bytes;
    bool is_gambatte; /* its numbers are big-endian, and a size has three bytes */
    Bytes prefix;     /* of the names that matter */
} FieldList;

static bool next_field(const FieldList *list, Reader *reader, Bytes *name, Bytes *value)
{
    Bytes rest = bytes_from(reader->bytes, reader->at);
    const uint8_t *end = rest.size ? memchr(rest.data, 0, rest.size) : NULL;
    if (!end || end == rest.data) return false;
    *name = read_bytes(reader, (size_t)(end - rest.data));
    read_bytes(reader, 1);
    *value = read_bytes(reader, list->is_gambatte ? big_endian(read_bytes(reader, 3)) : read_le(reader, 4));
    return !reader->overrun;
}

/* Empty if there is none. */
static Bytes field(const FieldList *list, const char *wanted)
{
    Bytes name, value;
    for (Reader reader = {list->bytes}; next_field(list, &reader, &name, &value);)
        if (bytes_match(name, 0, list->prefix.data, list->prefix.size) &&
            bytes_equal(bytes_from(name, list->prefix.size), bytes_of_string(wanted)))
            return value;
    return (Bytes){0};
}

static uint16_t number(const FieldList *list, const char *name)
{
    Bytes value = field(list, name);
    return (uint16_t)(list->is_gambatte ? big_endian(value) : bytes_le(value, 0, MIN(value.size, 2)));
}

/* The names are those of A, F, B, C, D, E, H, L, SP and PC. */
static void take_registers(const FieldList *list, const char *const names[10], GbState *state)
{
    uint16_t *const pairs[] = {&state->af, &state->bc, &state->de, &state->hl};
    for (size_t i = 0; i < COUNT(pairs); i++)
        *pairs[i] = (uint16_t)(number(list, names[2 * i]) << 8 | (uint8_t)number(list, names[2 * i + 1]));
    state->sp = number(list, names[8]);
    state->pc = number(list, names[9]);
    state->colour = state->work_ram.size > LEAST_WORK_RAM;
}

/* A version and a picture come first. */
static Bytes gambatte_fields(Bytes file)
{
    return bytes_from(file, 5 + (size_t)big_endian(bytes_slice(file, 2, 3)));
}

static bool gambatte_recognise(Bytes file)
{
    return BYTES_MATCH(file, 0, "\x00\x01") && BYTES_MATCH(gambatte_fields(file), 0, "a\0\0\0\1");
}

static bool gambatte_parse(Bytes file, GbState *state, Error *error)
{
    FieldList list = {gambatte_fields(file), true};
    Bytes top = field(&list, "hram"); /* from FE00 */
    state->sprite_ram = bytes_slice(top, 0, 0xA0);
    state->ports = bytes_slice(top, 0x100, 0x80);
    state->high_ram = bytes_from(top, 0x180);
    state->video_ram = field(&list, "vram");
    state->cartridge_ram = field(&list, "sram");
    state->work_ram = field(&list, "wram");
    state->halted = number(&list, "halt");
    state->rom_bank = number(&list, "rombank");
    take_registers(&list, (const char *const[]){"a", "f", "b", "c", "d", "e", "h", "l", "sp", "pc"}, state);
    return true;
}

static bool mesen_recognise(Bytes file)
{
    return BYTES_MATCH(file, 0, "MSS") && bytes_le(file, 7, 4) - 1 < UINT8_MAX;
}

/* Before them are three versions, with a hash up to format 3; a picture; and the ROM's name. */
static bool mesen_fields(Bytes file, GbState *state, Bytes *fields, Error *error)
{
    enum { LAST_FORMAT_WITH_HASH = 3, HASH_SIZE = 40, CONSOLE_AND_PICTURE_HEADER = 20 };
    Reader reader = {file, 7};
    read_bytes(&reader,
               (read_le(&reader, 4) <= LAST_FORMAT_WITH_HASH ? HASH_SIZE : 0) + CONSOLE_AND_PICTURE_HEADER);
    read_bytes(&reader, read_le(&reader, 4));
    read_bytes(&reader, read_le(&reader, 4));
    if (!read_le(&reader, 1)) {
        *fields = bytes_from(file, reader.at);
        return true;
    }
    uint32_t size = read_le(&reader, 4);
    Bytes packed = read_bytes(&reader, read_le(&reader, 4));
    if (reader.overrun) return fail(error, "the state is cut short");
    bool ok = unpack_stream(CODEC_ZLIB, packed, size, &state->unpacked, error);
    *fields = buffer_bytes(&state->unpacked);
    return ok;
}

/* In a Super Game Boy, the names of the Game Boy's fields have a prefix. */
static bool mesen_parse(Bytes file, GbState *state, Error *error)
{
    FieldList list = {0};
    Bytes name, value;
    if (!mesen_fields(file, state, &list.bytes, error)) return false;
    for (Reader reader = {list.bytes}; next_field(&list, &reader, &name, &value);)
        if (name.size >= strlen("highRam") && BYTES_MATCH(name, name.size - strlen("highRam"), "highRam"))
            list.prefix = bytes_slice(name, 0, name.size - strlen("highRam"));
    state->high_ram = field(&list, "highRam");
    state->sprite_ram = field(&list, "spriteRam");
    state->video_ram = field(&list, "videoRam");
    state->cartridge_ram = field(&list, "cartRam");
    state->work_ram = field(&list, "workRam");
    take_registers(&list,
                   (const char *const[]){"cpu.a", "cpu.flags", "cpu.b", "cpu.c", "cpu.d", "cpu.e", "cpu.h",
                                         "cpu.l", "cpu.sp", "cpu.pc"},
                   state);
    return state->high_ram.size ||
           fail(error, "it is a Mesen state, but not of a Game Boy, or it is cut short");
}

/* An emulator that adds BESS to its own format is read by that. */
static const struct {
    bool (*recognise)(Bytes file);
    bool (*parse)(Bytes file, GbState *state, Error *error);
} formats[] = {{bess_recognise, bess_parse},
               {mgba_recognise, mgba_parse},
               {gambatte_recognise, gambatte_parse},
               {mesen_recognise, mesen_parse}};

bool gb_state_recognise(Bytes file)
{
    for (size_t i = 0; i < COUNT(formats); i++)
        if (formats[i].recognise(file)) return true;
    return false;
}

bool gb_state_parse(Bytes file, GbState *state, Error *error)
{
    *state = (GbState){0};
    for (size_t i = 0; i < COUNT(formats); i++)
        if (formats[i].recognise(file))
            return formats[i].parse(file, state, error) &&
                   (state->work_ram.size >= LEAST_WORK_RAM ||
                    fail(error, "the state is cut short: it has no work RAM"));
    return fail(
        error,
        "it is cut short, or no state of mGBA, Gambatte, Mesen 2 or SameBoy: it has no BESS trailer either");
}
