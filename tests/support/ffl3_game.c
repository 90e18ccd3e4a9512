#include "support/ffl3_game.h"

#include "games/ffl3/isa/program.h"
#include "source/lexer.h"

const char *real_ffl3_rom(void)
{
    const char *path = getenv("SCENEDBG_FFL3_ROM");
    if (!path || !*path) test_skip("SCENEDBG_FFL3_ROM does not name the USA ROM");
    ck_assert_msg(*path == '/', "SCENEDBG_FFL3_ROM must be an absolute path");
    return path;
}

void open_acc24(const char *source)
{
    run("open %s", write_text("test.acc24", source));
}

Buffer copy_of_data(const char *name)
{
    Buffer copy = {0};
    buffer_add(&copy, read_file(data_path(name)));
    return copy;
}

Buffer made_up_rom(void)
{
    enum { DESTINATION = 0x14A };
    Buffer rom = copy_of_data("gb/marker.gb");
    put_hex(&rom, acc24_rom_offset(ROM_INTERPRETER), "210fcc3e112236cc");
    put_hex(&rom, DESTINATION, "01");
    return rom;
}

void put_hex(Buffer *bytes, size_t offset, const char *hex)
{
    Buffer parsed = {0};
    Error error;
    ck_assert(parse_hex_bytes(hex, &parsed, &error) && offset + parsed.count <= bytes->count);
    memcpy(bytes->items + offset, parsed.items, parsed.count);
    array_free(&parsed);
}

const char *write_buffer(const char *name, Buffer *bytes)
{
    write_file(name, buffer_bytes(bytes));
    array_free(bytes);
    return name;
}

const char *write_rom(const char *name, Buffer *rom)
{
    put_hex(rom, ROM_CHECKSUM, format("%04x", gb_rom_checksum(buffer_bytes(rom))));
    return write_buffer(name, rom);
}

void assert_memory(uint32_t address, const char *hex)
{
    const char *held = json_get_text(run("read %u %zu", address, strlen(hex) / 2), "hex");
    ck_assert_msg(same(held, hex), "%04x holds %s, not %s", address, held, hex);
}

void assert_memory_map(const json_t *map)
{
    const char *address = NULL;
    const json_t *hex = NULL;
    ck_assert_uint_gt(json_object_size(map), 0);
    json_object_foreach ((json_t *)map, address, hex)
        assert_memory((uint32_t)strtoul(address, NULL, 16), json_string_value(hex));
}

uint32_t json_get_hex(const json_t *object, const char *key)
{
    return (uint32_t)strtoul(json_get_text(object, key), NULL, 16);
}
