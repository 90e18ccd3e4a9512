/* States in the layouts of mGBA, Gambatte and Mesen 2, written from a machine that stands at the battle menu.
 */
#include "games/ffl3/battle/stubs.h"
#include "support/made_battles.h"

#include <zlib.h>

enum { STACK = RAM_CPU_STACK_TOP - 4, WAITING = 0x0200, WORK_RAM_SIZE = 0x2000 };

static uint8_t memory[SPACE_SIZE];

static void add_number(Buffer *bytes, uint32_t value, int size, bool is_big_endian)
{
    for (int i = 0; i < size; i++)
        array_push(bytes, (uint8_t)(value >> 8 * (is_big_endian ? size - 1 - i : i)));
}

static Buffer deflated(Buffer *plain)
{
    Buffer packed = {0};
    uLongf size = compressBound(plain->count);
    ck_assert_int_eq(compress(buffer_extend(&packed, size), &size, plain->items, plain->count), Z_OK);
    packed.count = size;
    array_free(plain);
    return packed;
}

static Buffer bare_mgba(void)
{
    Buffer state = {0};
    uint8_t *bytes = buffer_extend(&state, 0x11800);
    Bytes rom = buffer_bytes(&acc24_program(the_machine()->program)->rom);
    store_le(bytes, 4, 0x00400003);
    store_le(bytes + 4, 4, (uint32_t)crc32_z(0, rom.data, rom.size));
    memcpy(bytes + 0x10, memory + 0x134, 16);
    store_le(bytes + 0x28, 2, STACK);
    store_le(bytes + 0x2A, 2, WAITING);
    bytes[0x168] = 0x0B;
    memcpy(bytes + 0x380, memory + HIGH_RAM, 0x7F);
    memcpy(bytes + 0x4400, memory + WORK_RAM, WORK_RAM_SIZE);
    return state;
}

static Buffer pictured_mgba(void)
{
    Buffer state = {0}, plain = bare_mgba();
    SCOPED Buffer packed = deflated(&plain);
    buffer_add(&state, (Bytes){(const uint8_t *)"\x89PNG\r\n\x1A\n\0\0\0\1IDATx....", 21});
    add_number(&state, (uint32_t)packed.count, 4, true);
    buffer_add(&state, bytes_of_string("gbAs"));
    buffer_add(&state, buffer_bytes(&packed));
    buffer_extend(&state, 4);
    return state;
}

static void add_name(Buffer *state, const char *name, size_t size, bool is_gambatte)
{
    buffer_add(state, (Bytes){(const uint8_t *)name, strlen(name) + 1});
    add_number(state, (uint32_t)size, is_gambatte ? 3 : 4, is_gambatte);
}

static void add_memory(Buffer *state, const char *name, uint16_t start, size_t size, bool is_gambatte)
{
    add_name(state, name, size, is_gambatte);
    buffer_add(state, (Bytes){memory + start, size});
}

static void add_register(Buffer *state, const char *name, uint16_t value, bool is_gambatte)
{
    add_name(state, name, 2, is_gambatte);
    add_number(state, value, 2, is_gambatte);
}

static Buffer gambatte(void)
{
    Buffer state = {0};
    buffer_add(&state, (Bytes){(const uint8_t *)"\0\1\0\0\3pic", 8});
    add_memory(&state, "a", 0, 1, true);
    add_memory(&state, "hram", SPRITE_RAM, 0x200, true);
    add_register(&state, "pc", WAITING, true);
    add_register(&state, "rombank", 0x0B, true);
    add_register(&state, "sp", STACK, true);
    add_memory(&state, "wram", WORK_RAM, WORK_RAM_SIZE, true);
    return state;
}

static Buffer mesen(void)
{
    Buffer state = {0}, fields = {0};
    add_register(&fields, "cpu.pc", WAITING, false);
    add_register(&fields, "cpu.sp", STACK, false);
    add_memory(&fields, "workRam", WORK_RAM, WORK_RAM_SIZE, false);
    add_memory(&fields, "highRam", HIGH_RAM, 0x7F, false);
    uint32_t size = (uint32_t)fields.count;
    SCOPED Buffer packed = deflated(&fields);
    buffer_add(&state, bytes_of_string("MSS"));
    static const uint32_t header[] = {0x020101, 4, 1, 0, 160, 144, 100, 0, 0};
    for (size_t i = 0; i < COUNT(header); i++)
        add_number(&state, header[i], 4, false);
    array_push(&state, true);
    add_number(&state, size, 4, false);
    add_number(&state, (uint32_t)packed.count, 4, false);
    buffer_add(&state, buffer_bytes(&packed));
    return state;
}

static Buffer (*const writers[])(void) = {bare_mgba, pictured_mgba, gambatte, mesen};

/* The console is in the menu's routine or else on a map, with the timer off. */
static const char *write_state(const char *rom, int writer, bool is_in_battle)
{
    run("open %s", rom);
    run("set party_member[0].max_hp = 777");
    run("battle 1");
    run("set menu ask");
    run_to("choice", "continue");
    memcpy(memory, the_machine()->bytes, sizeof memory);
    memory[0xC0B9] = 0xC3;
    memory[RAM_TIMER_RUNS] = 0;
    store_le(memory + STACK, 2, is_in_battle ? ROM_NATIVE_RETURN : 0);
    store_le(memory + STACK + 2, 2, acc24_host(the_machine())->cursor);
    Buffer state = writers[writer]();
    return write_buffer("game.state", &state);
}

TEST_EACH(a_state_from_a_map_gives_its_party, 2 * COUNT(writers))
{
    const char *rom = battle_rom(index / (int)COUNT(writers));
    assert_contains(run_text("open %s --state %s", rom, write_state(rom, index % (int)COUNT(writers), false)),
                    "`battle N`");
    assert_contains(run_error("continue"), "no battle is set up");
    run("battle 0");
    run("assert combatant[0].max_hp == 777");
    run_to("end", "continue");
}

TEST_EACH(a_roll_on_the_timer_varies_after_a_state_from_the_menu, 2 * COUNT(writers))
{
    const char *rom = battle_rom(index / (int)COUNT(writers));
    assert_contains(run_text("open %s --state %s", rom, write_state(rom, index % (int)COUNT(writers), true)),
                    "command_menu");
    run("catch text");
    unsigned rolls = 0;
    for (int message = 0; message < 5; message++) {
        run_to("catch", "continue");
        rolls |= 1U << value_of("sprite_timer");
    }
    ck_assert_int_gt(__builtin_popcount(rolls), 1);
}

TEST_EACH(a_state_that_is_cut_short_is_refused, COUNT(writers))
{
    const char *rom = battle_rom(0);
    Bytes whole = read_file(write_state(rom, index, false));
    for (size_t size = whole.size / 2; size > 4; size /= 2)
        assert_contains(
            run_error("open %s --state %s", rom, write_file("cut.state", bytes_slice(whole, 0, size))),
            "cut.state");
}

TEST(a_state_of_another_game_is_refused)
{
    const char *rom = battle_rom(0);
    write_state(rom, 0, false);
    memset(memory + WORK_RAM, 0, WORK_RAM_SIZE);
    Buffer state = gambatte();
    assert_contains(run_error("open %s --state %s", rom, write_buffer("other.gqs", &state)), "another game");
}
