/* Native routines: those that run on the processor, and the stubs of those that need hardware. */
#include "games/ffl3/run/native.h"
#include "support/ffl3_game.h"

enum { ROUTINE = 0x3000, COLOUR_FLAG = 0x143, CARTRIDGE_TYPE = 0x147, SIZE_CODE = 0x148 };

/* The battle calls the routine, counts in C920 and ends. A switchable bank starts with its own number. */
static void open_routine(Buffer rom, const char *hex)
{
    put_hex(&rom, acc24_rom_offset(ROM_BATTLE), "030030 0720 1f");
    put_hex(&rom, ROUTINE, hex);
    run("open %s", write_rom("game.gb", &rom));
}

#define MAP_BANK(bank) "3e" bank " ea0020 "
#define COPY_BANK_NUMBER_TO(low) "fa0040 ea" low "c9 "
#define RETURN MAP_BANK("0c") "c9"

TEST(a_routine_runs_is_logged_and_sets_off_watches)
{
    open_routine(made_up_rom(),
                 MAP_BANK("05") COPY_BANK_NUMBER_TO("10") MAP_BANK("00") COPY_BANK_NUMBER_TO("11") RETURN);
    run("watch byte[c910]");
    const json_t *stop = run_to("watch", "continue");
    ck_assert_str_eq(json_get_text(stop, "by"), "native");
    ck_assert_int_eq(json_get_number(stop, "native_address"), ROUTINE + 8);
    ck_assert_int_eq(json_get_number(stop, "pc"), ROM_BATTLE);
    run("finish");
    run("assert pc == 0x4a30 && step == 1");
    assert_memory(0xC910, "0501");
    ck_assert_int_eq(json_get_number(json_object_get(last_call("native"), "args"), "address"), ROUTINE);
    assert_contains(run_text("why byte[c911]"), "machine code at 00:3013 (ld [$c911], a)");
}

TEST(a_routine_is_entered_as_the_game_enters_it)
{
    open_routine(made_up_rom(), "c9");
    run("stepi");
    run("assert ctx[0].cpu_pc == 0x3000 && ctx[0].cpu_bc == 0x3000 && ctx[0].cpu_af == 0x3000");
    run("assert ctx[0].cpu_de == 0x4a2e && ctx[0].cpu_hl == 0x4143");
    assert_memory((uint32_t)value_of("ctx[0].cpu_sp"), "4341304a");
}

TEST(mbc5_reaches_bank_0_and_banks_past_31)
{
    Buffer rom = made_up_rom();
    buffer_extend(&rom, 3 * rom.count);
    put_hex(&rom, CARTRIDGE_TYPE, "1b 05");
    put_hex(&rom, 0, "77");
    put_hex(&rom, (size_t)0x20 * ROM_BANK_SIZE, "20");
    open_routine(rom,
                 MAP_BANK("20") COPY_BANK_NUMBER_TO("10") MAP_BANK("00") COPY_BANK_NUMBER_TO("11") RETURN);
    run_to("end", "continue");
    assert_memory(0xC910, "2077");
}

TEST_EACH(only_a_colour_rom_has_banks_of_work_ram, 2)
{
    Buffer rom = made_up_rom();
    put_hex(&rom, COLOUR_FLAG, index ? "80" : "00");
    /* Bank 2: [d000] = 2. Bank 1: [c910] = [d000]. Bank 2: [c911] = [d000]. Bank 1. */
    open_routine(rom, "3e02 e070 ea00d0  af e070 fa00d0 ea10c9  3e02 e070 fa00d0 ea11c9  3e01 e070 c9");
    run("set byte[d000] = 9");
    run_to("end", "continue");
    assert_memory(0xC910, index ? "0902" : "0202");
    assert_memory(0xD000, index ? "09" : "02");
}

static const char *const faults[][2] = {
    {"18fe", "runaway"},
    {"f044 fe90 20fa c9", "polls hardware"},
    {"76", "halts to wait for hardware"},
    {"d3", "illegal opcode"},
    {MAP_BANK("05") "c9", "returns without bank 0c"},
};

TEST_EACH(a_routine_that_cannot_finish_is_a_fault, COUNT(faults))
{
    open_routine(made_up_rom(), faults[index][0]);
    assert_contains(json_get_text(run_to("fault", "continue"), "message"), faults[index][1]);
    run_to("fault", "continue");
    run("set pc = 0x4a30");
    run_to("end", "continue");
    assert_memory(0xC920, "01");
}

TEST(a_run_says_which_routines_it_stubbed)
{
    open_acc24("byte[message] := 92\nnative print_message\nnative redraw_party\nnative print_message\n"
               "native animate_miss\nend\n");
    assert_lacks(run_text("step"), "Stubbed");
    assert_contains(run_text("step 3"), "Stubbed: print_message, redraw_party\n");
    assert_contains(run_text("continue"), "Stubbed: animate_miss\n");
    ck_assert_int_eq(json_get_number(json_object_get(last_call("print_message"), "args"), "message"), 92);
}

TEST_EACH(every_stub_is_an_engine_call, STUB_COUNT)
{
    const RoutineStub *stub = &acc24_stubs[index];
    open_acc24(format("native %04x\nend\n", stub->address));
    run("catch call %s", stub->name);
    run_to("catch", "continue");
    run_to("end", "continue");
}

TEST(the_user_answers_the_battle_menu)
{
    open_acc24("round: native command_menu\nnative choose_eater\ngoto round\nnothing: return\n");
    run("step 3");
    assert_memory(RAM_MENU_CHOICES, "000005ff000005ff000005ff000005ff");
    assert_memory(RAM_MEMBER, "ff");

    run("set menu ask");
    run("set eater 2");
    run_to("choice", "continue");
    run("call nothing");
    run_to("choice", "continue");
    assert_contains(run_error("menu 5 defend"), "from 0 to 4");
    assert_contains(run_error("menu 1 spell 6"), "number of the talent, spell or item");
    run("menu 1 spell 0x81 0x2b");
    run("menu 3 weapon 7");
    run_to("choice", "continue");
    assert_memory(RAM_MENU_CHOICES, "000005ff2000812b000005ff000007ff");
    assert_memory(RAM_MEMBER, "02");
}

TEST(with_no_rom_a_routine_is_only_logged)
{
    open_acc24("native mul32\nend\n");
    run_to("end", "continue");
    assert_contains(json_get_text(last_call("mul32"), "assumed"), "no ROM is open");
}
