#include "games/ffl3/formats/bess.h"

enum { FOOTER_SIZE = 8, INFO_SIZE = 0x12, MAPPER_WRITE_SIZE = 3 };
#define PADDED_LIMIT MIB

enum {
    CORE_MODEL = 0x04,
    CORE_REGISTERS = 0x08,
    CORE_RUN_STATE = 0x16,
    CORE_PORTS = 0x18,
    CORE_BUFFERS = 0x98,
    CORE_SIZE = 0xD0,
};

/* The state without the padding that RetroArch leaves after it; empty if there is none. */
static Bytes up_to_footer(Bytes file)
{
    static const uint8_t end[8] = "END ";
    if (file.size >= FOOTER_SIZE && BYTES_MATCH(file, file.size - 4, "BESS")) return file;
    for (size_t at = 0; file.size <= PADDED_LIMIT && at < file.size; at++)
        if (file.data[at] == *end && bytes_match(file, at, end, sizeof end) &&
            BYTES_MATCH(file, at + sizeof end + 4, "BESS"))
            return bytes_slice(file, 0, at + sizeof end + FOOTER_SIZE);
    return (Bytes){0};
}

bool bess_recognise(Bytes file)
{
    return up_to_footer(file).size;
}

static bool parse_core(Bytes file, Bytes core, GbState *state, Error *error)
{
    if (core.size < CORE_SIZE)
        return fail(error, "its CORE block has %zu bytes, not %d", core.size, CORE_SIZE);
    if (bytes_le(core, 0, 2) != 1)
        return fail(error, "it is BESS version %u; only 1 is known", bytes_le(core, 0, 2));
    state->colour = core.data[CORE_MODEL] == 'C';
    state->halted = core.data[CORE_RUN_STATE] != 0;
    state->ports = bytes_slice(core, CORE_PORTS, CORE_BUFFERS - CORE_PORTS);

    uint16_t *const registers[] = {&state->pc, &state->af, &state->bc, &state->de, &state->hl, &state->sp};
    for (size_t i = 0; i < COUNT(registers); i++)
        *registers[i] = (uint16_t)bytes_le(core, CORE_REGISTERS + 2 * i, 2);

    const struct {
        Bytes *bytes;
        const char *name;
    } buffers[] = {{&state->work_ram, "work"},
                   {&state->video_ram, "video"},
                   {&state->cartridge_ram, "cartridge"},
                   {&state->sprite_ram, "sprite"},
                   {&state->high_ram, "high"}};
    for (size_t i = 0; i < COUNT(buffers); i++) {
        size_t size = bytes_le(core, CORE_BUFFERS + 8 * i, 4),
               offset = bytes_le(core, CORE_BUFFERS + 8 * i + 4, 4);
        if (size && !bytes_hold(file, offset, size))
            return fail(error, "its %s RAM, at 0x%zx, runs past the end of the file", buffers[i].name,
                        offset);
        *buffers[i].bytes = bytes_slice(file, offset, size);
    }
    return state->work_ram.size >= LEAST_WORK_RAM ||
           fail(error, "it has only %zu bytes of work RAM", state->work_ram.size);
}

static bool parse_block(Bytes file, Bytes name, Bytes block, GbState *state, Error *error)
{
    if (BYTES_MATCH(name, 0, "CORE")) return parse_core(file, block, state, error);
    if (BYTES_MATCH(name, 0, "INFO") && block.size >= INFO_SIZE) {
        state->has_checksum = true;
        gb_rom_title(block, state->title);
        state->rom_checksum = __builtin_bswap16((uint16_t)bytes_le(block, ROM_TITLE_SIZE, 2));
    }
    if (!BYTES_MATCH(name, 0, "MBC ")) return true;
    state->mapper_writes = block;
    return block.size % MAPPER_WRITE_SIZE == 0 || fail(error, "its MBC block ends in the middle of a write");
}

bool bess_parse(Bytes file, GbState *state, Error *error)
{
    file = up_to_footer(file);
    Reader reader = {bytes_slice(file, 0, file.size - FOOTER_SIZE),
                     bytes_le(file, file.size - FOOTER_SIZE, 4)};
    for (;;) {
        size_t start = reader.at;
        Bytes name = read_bytes(&reader, 4), block = read_bytes(&reader, read_le(&reader, 4));
        if (reader.overrun)
            return fail(error, "the state is damaged: the block at 0x%zx runs past its end", start);
        if (BYTES_MATCH(name, 0, "END ")) break;
        if (!parse_block(file, name, block, state, error)) return fail_at(error, "the state is damaged");
    }
    return state->work_ram.size || fail(error, "the state is damaged: it has no CORE block");
}
