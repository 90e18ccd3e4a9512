#include "games/legaia/formats/psx_state.h"

#include "formats/packing.h"

/* Emulators can give the console a development kit's memory, of which a game uses the start. */
static bool is_ram_size(size_t size)
{
    return size == PSX_RAM_SIZE || size == 4 * PSX_RAM_SIZE;
}

/* DuckStation and SwanStation: a header, then a payload of unlabelled fields. Both memories lie around its
 * marker "Bus". */

enum { DUCK_VERSION = 4, DUCK_SERIAL = 0x88, DUCK_CODEC = 0xC8, DUCK_PACKED_SIZE = 0xCC, DUCK_SIZE = 0xD0 };
enum {
    DUCK_OFFSET = 0xD4,
    DUCK_OLDEST = 42,
    DUCK_WITH_RAM_SIZE = 52,
    DUCK_NEWEST = 86,
    DUCK_BUS_TIMINGS = 60
};
#define DUCK_BUS "\3\0\0\0Bus"
#define DUCK_BUS_LENGTH (sizeof DUCK_BUS - 1)
#define DUCK_SEARCH_LIMIT (64 * KIB)

typedef struct {
    uint32_t since;
    size_t bus, scratchpad_before;
} DuckLayout;

static DuckLayout duck_layout(uint32_t version)
{
    static const DuckLayout layouts[] = {
        {DUCK_OLDEST, 1537, 1280}, {48, 6657, 6400}, {58, 6673, 6400}, {59, 6672, 6400}, {61, 6673, 6400},
        {67, 6674, 6401},          {74, 6671, 6401}, {75, 6675, 6401}, {78, 6679, 6401}, {80, 6683, 6401},
    };
    size_t row = COUNT(layouts) - 1;
    while (row && layouts[row].since > version)
        row--;
    return layouts[row];
}

static bool is_duck_bus(Bytes payload, size_t at, uint32_t version)
{
    return BYTES_MATCH(payload, at, DUCK_BUS) &&
           (version < DUCK_WITH_RAM_SIZE || is_ram_size(bytes_le(payload, at + DUCK_BUS_LENGTH, 4)));
}

static bool find_duck_memory(Bytes payload, uint32_t version, PsxState *state, Error *error)
{
    DuckLayout layout = duck_layout(version);
    size_t bus = layout.bus;
    if (version > DUCK_NEWEST || !is_duck_bus(payload, bus, version)) {
        state->warning = "this version of DuckStation is not known, so its RAM was searched for and its "
                         "scratchpad may be misread";
        for (bus = layout.scratchpad_before; !is_duck_bus(payload, bus, version); bus++)
            if (bus == DUCK_SEARCH_LIMIT)
                return fail(error, "no RAM found in this DuckStation state of version %u", version);
    }
    state->scratchpad = bytes_from(payload, bus - layout.scratchpad_before);
    state->ram = bytes_from(payload, bus + DUCK_BUS_LENGTH + (version < DUCK_WITH_RAM_SIZE ? 0 : 4) +
                                         DUCK_BUS_TIMINGS);
    return true;
}

static bool read_duckstation(Bytes file, PsxState *state, Error *error)
{
    uint32_t version = bytes_le(file, DUCK_VERSION, 4), codec = bytes_le(file, DUCK_CODEC, 4);
    if (!bytes_hold(file, DUCK_OFFSET, 4)) return fail(error, "its header is cut short");
    if (version < DUCK_OLDEST)
        return fail(error, "a DuckStation state of version %u; the oldest that can be read is %d", version,
                    DUCK_OLDEST);
    if (codec >= CODEC_COUNT)
        return fail(error, "offset %#x: compression %u is not known", DUCK_CODEC, codec);
    memcpy(state->serial, file.data + DUCK_SERIAL, sizeof state->serial - 1);

    size_t size = bytes_le(file, DUCK_SIZE, 4);
    Bytes packed =
        bytes_slice(file, bytes_le(file, DUCK_OFFSET, 4), codec ? bytes_le(file, DUCK_PACKED_SIZE, 4) : size);
    return unpack_stream(codec, packed, size, &state->store, error) &&
           find_duck_memory(buffer_bytes(&state->store), version, state, error);
}

/* PCSX-Redux: a protobuf message. */

static uint64_t read_varint(Reader *reader)
{
    uint64_t value = 0;
    for (uint32_t shift = 0, byte = 0x80; byte & 0x80 && shift < 64; shift += 7) {
        byte = read_le(reader, 1);
        value |= (uint64_t)(byte & 0x7F) << shift;
    }
    return value;
}

/* The bytes of a field that has a length; empty if there is none. */
static Bytes protobuf_field(Bytes message, uint64_t number)
{
    enum { VARINT = 0, FIXED64 = 1, COUNTED = 2, FIXED32 = 5 };
    for (Reader reader = {.bytes = message}; reader.at < message.size && !reader.overrun;) {
        uint64_t key = read_varint(&reader), type = key & 7;
        uint64_t value = type == VARINT || type == COUNTED ? read_varint(&reader) : 0;
        Bytes data = read_bytes(&reader, type == COUNTED   ? value
                                         : type == FIXED64 ? 8
                                         : type == FIXED32 ? 4
                                                           : 0);
        if (type == COUNTED && key >> 3 == number && !reader.overrun) return data;
    }
    return (Bytes){0};
}

static bool read_redux(Bytes file, PsxState *state, Error *error)
{
    enum { FIELD_MEMORY = 3, FIELD_RAM = 1, FIELD_HARDWARE = 4 };
    Bytes memory = protobuf_field(file, FIELD_MEMORY);
    state->ram = protobuf_field(memory, FIELD_RAM);
    state->scratchpad = protobuf_field(memory, FIELD_HARDWARE);
    return true;
}

/* Mednafen and Beetle PSX: a header, a preview, then named sections of named variables. */

enum { MEDNAFEN_WIDTH = 0x18, MEDNAFEN_HEIGHT = 0x1C, MEDNAFEN_PREVIEW = 0x20, MEDNAFEN_NAME_SIZE = 32 };

static Bytes mednafen_section(Bytes file, const char *name)
{
    size_t preview = (size_t)bytes_le(file, MEDNAFEN_WIDTH, 2) * bytes_le(file, MEDNAFEN_HEIGHT, 2) * 3;
    for (Reader reader = {.bytes = bytes_from(file, MEDNAFEN_PREVIEW + preview)}; !reader.overrun;) {
        Bytes label = read_bytes(&reader, MEDNAFEN_NAME_SIZE),
              section = read_bytes(&reader, read_le(&reader, 4));
        if (!reader.overrun && bytes_match(label, 0, name, strlen(name) + 1)) return section;
    }
    return (Bytes){0};
}

static Bytes mednafen_memory(Bytes section, const char *name)
{
    for (Reader reader = {.bytes = section}; !reader.overrun;) {
        Bytes label = read_bytes(&reader, read_le(&reader, 1)),
              data = read_bytes(&reader, read_le(&reader, 4));
        Bytes member = bytes_from(label, strlen(name));
        if (!reader.overrun && bytes_match(label, 0, name, strlen(name)) &&
            (BYTES_MATCH(member, 0, ".data8") || BYTES_MATCH(member, 0, "->data8")))
            return data;
    }
    return (Bytes){0};
}

static bool read_mednafen(Bytes file, PsxState *state, Error *error)
{
    state->ram = mednafen_memory(mednafen_section(file, "MAIN"), "MainRAM");
    state->scratchpad = mednafen_memory(mednafen_section(file, "CPU"), "ScratchRAM");
    return true;
}

/* ePSXe: a header, then sections that are each a tag, a size and data. */

enum { EPSXE_SERIAL = 7, EPSXE_SECTIONS = 64, EPSXE_TAG_SIZE = 3, EPSXE_SCRATCHPAD = 0x220000 };

/* It names the disc by its executable, as in SCUS_942.54. */
static void read_epsxe_serial(Bytes file, PsxState *state)
{
    const char *name = (const char *)file.data + EPSXE_SERIAL;
    if (file.size >= EPSXE_SECTIONS && name[4] == '_' && name[8] == '.')
        FORMAT(state->serial, "%.4s-%.3s%.2s", name, name + 5, name + 9);
}

static bool read_epsxe(Bytes file, PsxState *state, Error *error)
{
    read_epsxe_serial(file, state);
    for (Reader reader = {.bytes = bytes_from(file, EPSXE_SECTIONS)}; !reader.overrun;) {
        Bytes tag = read_bytes(&reader, EPSXE_TAG_SIZE), section = read_bytes(&reader, read_le(&reader, 4));
        if (reader.overrun || !BYTES_MATCH(tag, 0, "MEM")) continue;
        state->ram = section;
        state->scratchpad = bytes_from(section, EPSXE_SCRATCHPAD);
        break;
    }
    return true;
}

/* PCSX ReARMed: a header and a preview, then RAM, the BIOS and the hardware's page. */

static bool read_rearmed(Bytes file, PsxState *state, Error *error)
{
    enum { REARMED_RAM = 0x9025, BIOS_SIZE = 0x80000 };
    state->ram = bytes_from(file, REARMED_RAM);
    state->scratchpad = bytes_from(state->ram, PSX_RAM_SIZE + BIOS_SIZE);
    return true;
}

typedef struct {
    const char *kind, *magic;
    size_t magic_offset;
    bool (*read)(Bytes file, PsxState *state, Error *error);
} Format;

static const Format *format_of(Bytes file)
{
    static const Format formats[] = {
        {"a DuckStation or SwanStation state", "DUCC", 0, read_duckstation},
        {"a PCSX-Redux state", "PCSX-Redux SaveState", 4, read_redux},
        {"a Mednafen or Beetle state", "MDFNSVST", 0, read_mednafen},
        {"an ePSXe state", "ePSXe", 0, read_epsxe},
        {"a PCSX ReARMed state", "STv4 PCSX", 0, read_rearmed},
    };
    for (const Format *format = formats; format < formats + COUNT(formats); format++)
        if (bytes_match(file, format->magic_offset, format->magic, strlen(format->magic))) return format;
    return NULL;
}

bool psx_state_recognise(Bytes file)
{
    return format_of(file);
}

bool psx_dump_recognise(Bytes file)
{
    return is_ram_size(file.size);
}

bool psx_state_parse(Bytes file, PsxState *state, Error *error)
{
    const Format *format = format_of(file);
    *state = format ? (PsxState){.kind = format->kind} : (PsxState){.kind = "a RAM dump", .ram = file};
    if (!format && !psx_dump_recognise(file))
        return fail(error, "not a state of DuckStation, SwanStation, ePSXe, PCSX-Redux, PCSX ReARMed, "
                           "Mednafen or Beetle PSX, nor a RAM dump of 2 or 8 MiB");
    if (format && !format->read(file, state, error)) return false;
    state->ram = bytes_slice(state->ram, 0, PSX_RAM_SIZE);
    state->scratchpad = bytes_slice(state->scratchpad, 0, PSX_SCRATCHPAD_SIZE);
    if (!format || (state->ram.size == PSX_RAM_SIZE && state->scratchpad.size == PSX_SCRATCHPAD_SIZE))
        return true;
    return fail(error, "%s without a PlayStation's whole memory; it is cut short, or of another console",
                state->kind);
}

void psx_state_free(PsxState *state)
{
    array_free(&state->store);
}
