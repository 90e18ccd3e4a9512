/* The Game Boy's files: ROMs, states, battery saves, symbols and patches. */
#include "games/ffl3/gameboy/state.h"
#include "source/lexer.h"
#include "support/ffl3_game.h"

#include <zlib.h>

static const json_t *expected(const char *key)
{
    return json_object_get(read_json(data_path("gb/expected.json")), key);
}

TEST_EACH(a_state_resumes_and_ends_as_expected, 2)
{
    const json_t *script = expected("script"), *end = json_object_get(script, "expect");
    const char *state = json_get_text(json_array_get(expected("states"), (size_t)index), "file");
    run("open \"%s\" --state \"%s/%s\"", data_path("gb/marker.gb"), data_path("gb"), state);
    ck_assert_int_eq(value_of("pc"), json_get_hex(script, "pc"));
    assert_memory_map(expected("ram"));
    assert_memory(json_get_hex(script, "origin"), json_get_text(script, "code"));
    static const char *const registers[] = {"pc", "af", "bc", "de", "hl", "sp"};
    for (size_t i = 0; i < COUNT(registers); i++)
        ck_assert_int_eq(value_of("ctx[0].cpu_%s", registers[i]),
                         json_get_hex(expected("cpu"), registers[i]));

    const json_t *frames = json_object_get(run("backtrace"), "frames"),
                 *listing = json_object_get(script, "listing");
    ck_assert_uint_eq(json_array_size(frames), 2);
    ck_assert_int_eq(
        json_get_number(json_array_get(frames, 1), "pc"),
        strtol(json_string_value(json_array_get(json_object_get(script, "call_stack"), 0)), NULL, 16));

    const json_t *stop = run_to("end", "continue");
    ck_assert_int_eq(json_get_number(stop, "step"), json_get_number(script, "commands"));
    ck_assert_int_eq(json_get_number(stop, "pc"), json_get_hex(end, "pc"));
    assert_memory_map(json_object_get(end, "ram"));

    run("open --bare \"%s\" --state \"%s/%s\"", data_path("gb/marker.gb"), data_path("gb"), state);
    const json_t *rows = json_object_get(run("list %s 5", json_get_text(script, "origin")), "instructions");
    for (size_t i = 0; i < json_array_size(listing); i++)
        ck_assert_str_eq(json_get_text(json_array_get(rows, i), "text"),
                         json_string_value(json_array_get(listing, i)));
}

/* The offset of work RAM in marker-dmg.s0, and its processor's stack pointer. */
enum { STATE_WORK_RAM = 42108, STACK = 0xCFBB };

static size_t core_offset(const Buffer *state)
{
    return (size_t)((const uint8_t *)memmem(state->items, state->count, "CORE", 4) - state->items) + 8;
}

/* The script at 5000 calls a routine that adds to C910, then the battle menu, then one that halts. */
static const char *open_state_at(const char *pc, const char *stack)
{
    enum { CORE_PC = 8 };
    Buffer rom = made_up_rom(), state = copy_of_data("gb/marker-dmg.s0");
    put_hex(&rom, acc24_rom_offset(0x5000), "030030 03691d 031030 1f");
    put_hex(&rom, 0x3000, "2110c9 34 34 c9");
    put_hex(&rom, 0x3010, "76 c9");
    put_hex(&rom, acc24_rom_offset(0x4100), "110950 c30840");
    put_hex(&state, core_offset(&state) + CORE_PC, pc);
    put_hex(&state, STATE_WORK_RAM + STACK - WORK_RAM, stack);
    return run_text("open %s --state %s", write_rom("game.gb", &rom), write_buffer("game.s0", &state));
}

TEST(a_state_inside_a_routine_runs_it_on)
{
    assert_contains(open_state_at("0030", "4341 0350"), "runs on from there");
    run("step");
    run("assert pc == 0x5003 && byte[c910] == 2");
}

TEST(a_state_at_the_battle_menu_can_be_answered)
{
    assert_contains(open_state_at("1030", "3412 4341 0650"), "(command_menu), which needs hardware");
    run("write 0xd000 00000001");
    run("set menu ask");
    run_to("choice", "continue");
    run("menu 0 defend");
    run("step");
    run("assert pc == 0x5006 && byte[ce00] == 1");
}

TEST(a_state_in_a_routine_that_cannot_run_resumes_after_it)
{
    assert_contains(open_state_at("1030", "4341 0950"), "the script resumes after it");
    run("assert pc == 0x5009");
}

TEST(a_state_within_a_command_runs_on_to_the_next)
{
    assert_contains(open_state_at("0041", "0000"), "run on to the next");
    run("assert pc == 0x5009");
}

TEST(a_state_with_no_script_still_gives_its_memory)
{
    assert_contains(open_state_at("1030", "0000"), "No script is running");
    run("assert word[c947] == 0xd829 && sp == 0xcc11");
}

TEST(a_bad_state_is_refused_with_its_cause)
{
    enum { CORE_WORK_RAM_OFFSET = 0x9C };
    Buffer rom = made_up_rom(), state = copy_of_data("gb/marker-dmg.s0");
    write_file("game.gb", buffer_bytes(&rom));
    write_file("good.s0", buffer_bytes(&state));
    put_hex(&rom, ROM_TITLE, "5341474133 00");
    assert_contains(run_error("open %s --state good.s0", write_rom("saga.gb", &rom)),
                    "good.s0: it is a state of another game, \"ACC24MARKER\"; the ROM is \"SAGA3\"");
    write_file("cut.s0", bytes_slice(buffer_bytes(&state), 0, state.count / 2));
    assert_contains(run_error("open game.gb --state cut.s0"), "cut.s0: it is cut short, or no state of");
    put_hex(&state, core_offset(&state) + CORE_WORK_RAM_OFFSET, "ffffff00");
    assert_contains(run_error("open game.gb --state %s", write_buffer("bad.s0", &state)),
                    "runs past the end");
    assert_contains(run_text("open good.s0"), "name the ROM too");
}

TEST(a_rom_says_what_it_lacks_and_how_far_it_can_be_trusted)
{
    Buffer rom = made_up_rom();
    write_file("cut.gb", bytes_slice(buffer_bytes(&rom), 0, 100000));
    write_file("stub.gb", bytes_slice(buffer_bytes(&rom), 0, 200));
    assert_contains(run_error("open cut.gb"), "truncated: it has 100000 bytes, and its header says 262144");
    assert_contains(run_error("open stub.gb"), "within its header");
    assert_contains(run_text("open \"%s\"", data_path("gb/marker.gb")), "cannot be trusted");

    const char *notes = run_text("open %s", write_file("no-extension", buffer_bytes(&rom)));
    assert_contains(notes, "checksum at 0x14e is stale");
    assert_lacks(notes, "cannot be trusted");
    put_hex(&rom, 0x14A, "00");
    assert_contains(run_text("open %s", write_file("japan.gb", buffer_bytes(&rom))), "a Japanese release");
    put_hex(&rom, 0x148, "00");
    rom.count = 2 * (size_t)ROM_BANK_SIZE;
    assert_contains(run_error("open %s", write_rom("small.gb", &rom)), "another game");
}

TEST(own_code_goes_into_free_space_and_can_call_the_game)
{
    Buffer rom = made_up_rom();
    write_rom("game.gb", &rom);
    write_text("mine.s", "mine: call 6e9b\ninc byte[c900]\nreturn\n");
    assert_contains(run_text("open game.gb mine.s --state \"%s\"", data_path("gb/marker-dmg.s0")),
                    "in free space");
    run("call mine");
    run("assert pc == 0x6e9e && byte[c900] == 0x6d");

    run("open game.gb --hex '0b 10 2a' --at 0c:5000");
    ck_assert_int_eq(json_get_number(run_to("end", "continue"), "pc"), 0x5003);
    run("open --vm acc24 --at d900 %s", write_file("raw.bin", (Bytes){(const uint8_t *)"\x07\x10\x1F", 3}));
    ck_assert_int_eq(json_get_number(run_to("end", "continue"), "pc"), 0xD902);
    assert_contains(run_error("open game.gb --hex 0b102a --at 7fff"), "past the ROM's bank");
    assert_contains(run_error("open game.gb --table mine.s"), "mine.s");
}

static void put_slot(Buffer *save, size_t slot, const char *sum, const char *data)
{
    put_hex(save, slot * 0x2D8, format("c66283 %s %s", sum, data));
}

TEST(a_battery_save_gives_the_party)
{
    Buffer rom = made_up_rom(), save = {0};
    write_rom("game.gb", &rom);
    buffer_extend(&save, 0x2000);
    assert_contains(run_error("open game.gb --save %s", write_file("blank.sav", buffer_bytes(&save))),
                    "holds no save");
    put_slot(&save, 0, "030000", "0102");
    put_slot(&save, 1, "000000", "0304");
    put_slot(&save, 5, "0b0000", "0506");
    write_file("cut.sav", bytes_slice(buffer_bytes(&save), 0, 0x1000));
    assert_contains(run_text("open game.gb --save %s", write_buffer("game.sav", &save)), "has 2 games");
    assert_memory(RAM_PARTY, "0102");
    run("open game.gb --save game.sav:2");
    assert_memory(RAM_PARTY, "0506");
    assert_contains(run_error("open game.gb --save game.sav:3"), "slot 3 is empty or damaged");
    assert_contains(run_error("open game.gb --save cut.sav"), "has 4096");
    run("open game.sav");
    assert_memory(RAM_PARTY, "0102");
}

TEST_EACH(a_symbol_file_names_code_and_variables, 2)
{
    Buffer rom = made_up_rom();
    write_rom("game.gb", &rom);
    write_text(index ? "game.sym" : "other.sym",
               "\xEF\xBB\xBF; rgblink\r\n0C:6E9B Mix.inner\r\n0b:6e97 Elsewhere\r\n"
               "[labels]\r\n00:c900\twSeed ; a remark\r\n");
    assert_contains(run_text(index ? "open game.gb" : "open game.gb other.sym"), "3 names");
    assert_contains(run_text("list 6e97 3"), "call Mix_inner");
    assert_contains(run_text("call Mix.inner"), "wSeed");
    assert_contains(run_text("break Elsewhere"), "0b:6e97");
    assert_contains(run_error("open %s", index ? "game.sym" : "other.sym"), "after the name of its ROM");
}

static const char *write_hex(const char *name, const char *hex)
{
    Buffer bytes = {0};
    Error error;
    ck_assert(parse_hex_bytes(hex, &bytes, &error));
    return write_buffer(name, &bytes);
}

TEST(ips_patches_apply_in_order)
{
    Buffer rom = made_up_rom();
    write_rom("game.gb", &rom);
    write_hex("run.ips", "5041544348 031000 0000 0004 aa 454f46");
    write_hex("bytes.ips", "5041544348 031001 0002 bbcc 454f46");
    run("open game.gb --patch run.ips --patch bytes.ips");
    assert_memory(0x5000, "aabbccaa");
    assert_contains(run_error("open game.gb --patch %s", write_hex("cut.ips", "50415443480310010002bb")),
                    "cut.ips: the IPS patch is cut short");
    assert_contains(run_error("open game.gb --patch game.gb"), "not an IPS or BPS patch");
}

static void add_number(Buffer *patch, size_t number)
{
    for (; number >> 7; number = (number >> 7) - 1)
        array_push(patch, number & 0x7F);
    array_push(patch, (uint8_t)(number | 0x80));
}

static void add_checksum(Buffer *patch, const Buffer *of)
{
    buffer_add_le(patch, 4, (uint32_t)crc32_z(0, of->items, of->count));
}

TEST(a_bps_patch_applies_to_its_base_alone)
{
    enum { AT = 0x31000, SOURCE_READ = 0, TARGET_READ, SOURCE_COPY, TARGET_COPY };
    Buffer rom = made_up_rom(), patched = made_up_rom(), patch = {0};
    put_hex(&patched, AT, "aaaaaa 4143");
    buffer_add(&patch, bytes_of_string("BPS1"));
    const size_t numbers[] = {rom.count,
                              rom.count,
                              0,
                              (AT - 1) << 2 | SOURCE_READ,
                              TARGET_READ,
                              0xAA & 0x7F,
                              1 << 2 | TARGET_COPY,
                              AT << 1,
                              1 << 2 | SOURCE_COPY,
                              ROM_TITLE << 1,
                              (rom.count - AT - 6) << 2 | SOURCE_READ};
    for (size_t i = 0; i < COUNT(numbers); i++)
        add_number(&patch, numbers[i]);
    add_checksum(&patch, &rom);
    add_checksum(&patch, &patched);
    add_checksum(&patch, &patch);
    write_file("cut.bps", bytes_slice(buffer_bytes(&patch), 0, patch.count - 1));
    run("open %s --patch %s", write_buffer("game.gb", &rom), write_buffer("hack.bps", &patch));
    assert_memory(0x5000, "aaaaaa4143");
    assert_contains(run_error("open \"%s\" --patch hack.bps", data_path("gb/marker.gb")),
                    "for another base ROM");
    assert_contains(run_error("open %s --patch hack.bps", write_buffer("done.gb", &patched)),
                    "already has this patch");
    assert_contains(run_error("open game.gb --patch cut.bps"), "damaged or cut short");
}
