/* The ROM's names, messages, tables and machine code. A test with an index runs on the made-up ROM and then
 * on the real one. */
#include "games/ffl3/isa/program.h"
#include "support/made_battles.h"

static const json_t *only_row(const char *table, const char *which)
{
    const json_t *rows = json_object_get(run("info %s %s", table, which), table);
    ck_assert_uint_eq(json_array_size(rows), 1);
    return json_array_get(rows, 0);
}

TEST(a_message_has_its_names_and_numbers)
{
    run("open %s", battle_rom(0));
    run("battle \"big bat\"");
    run("catch text");
    run_to("catch", "continue");
    const char *text = format("Big Bat lost\n%d HP!", (int)value_of("damage"));
    ck_assert_str_eq(json_get_text(json_object_get(last_call("print_message"), "args"), "text"), text);
    run("delete");
    const json_t *said = json_object_get(run("continue"), "dialogue");
    ck_assert_str_eq(json_get_text(json_array_get(said, json_array_size(said) - 1), "text"), "Won!");
}

TEST_EACH(catch_text_stops_at_a_message, 2)
{
    run("open %s", battle_rom(index));
    run("battle 0");
    run("catch text");
    the_session()->prints_pages = true;
    assert_contains(run_text("continue"), index ? "Myron used" : "Slime lost");
    ck_assert_int_eq(value_of("outcome"), 0);
}

TEST_EACH(catch_text_waits_for_its_words, 2)
{
    run("open %s", battle_rom(index));
    run("battle 0");
    run("catch text %s", index ? "USED long" : "\"big bat lost 1\" if step > 0");
    const json_t *said = json_object_get(run("continue"), "dialogue");
    ck_assert_uint_gt(json_array_size(said), 1);
    assert_contains(json_get_text(json_array_get(said, json_array_size(said) - 1), "text"),
                    index ? "used\nLong" : "Big Bat lost\n1");
    ck_assert_int_eq(value_of("outcome"), 0);
}

TEST(every_command_takes_a_name_as_the_player_reads_it)
{
    run("open %s", battle_rom(0));
    assert_contains(run_text("xref species big bat"), "`second` of battle");
    assert_contains(run_text("xref item \"TONIC\""), "`drop` of species");
    ck_assert_int_eq(json_get_number(only_row("species", "bigbat"), "hp"), 40);
    run("change species \"big bat\" hp 41");
    ck_assert_int_eq(json_get_number(only_row("species", "Big Bat"), "hp"), 41);

    run("change item Tonic name \"Zap 2\"");
    run("battle 0");
    run("menu Ann weapon big bat");
    run("menu Bo item Zap 2");
    run("menu Cy item Big Bat Zap 2");
    assert_contains(run_error("menu Di item Zap 3"), "unknown item or spell `Zap`");
    run("catch call command_menu");
    run_to("catch", "continue");
    ck_assert_str_eq(json_get_text(run("read 0xce02 1"), "hex"), "06");
    assert_memory(RAM_MENU_CHOICES + 7, "c0300006c0");
}

TEST(a_name_that_two_things_share_is_never_guessed)
{
    run("open %s", battle_rom(0));
    run("change item Tonic name Zap");
    assert_contains(run_error("xref item zap"), "could be Zap_23 or Zap_c0");
    assert_contains(run_text("xref item Zap_c0"), "`drop` of species");
    ck_assert_int_eq(json_get_number(only_row("items", "zap"), "id"), 0xC0);
    run("change species Slime name Ogre");
    assert_contains(run_error("change species ogre hp 1"), "could be Ogre_00 or Ogre_02");
}

TEST_EACH(xref_finds_words_and_rows_of_tables, 2)
{
    run("open %s", battle_rom(index));
    const char *missed = run_text("xref text Missed");
    assert_contains(missed, "the text of message");
    assert_contains(run_text("xref text Won"), "byte[message] := ");
    assert_contains(run_text("xref item 0x23"), index ? "the name of item 0x23 CureA" : "a skill of species");
    assert_contains(run_text("xref battle"), "the row of battle 127");
    assert_contains(run_text("xref species %s", index ? "Hooligan" : "Slime"), "`first` of battle");
}

TEST_EACH(xref_follows_pointers, 2)
{
    run("open %s", battle_rom(index));
    assert_contains(run_text("xref variable damage_table"), "write");
    assert_contains(run_text("xref variable d822"), "word[[pointer_");
}

TEST_EACH(the_tables_are_listed, 2)
{
    run("open %s", battle_rom(index));
    const json_t *species = only_row("species", index ? "0x0c" : "Big_Bat");
    ck_assert_str_eq(json_get_text(species, "name"), index ? "GigaWorm" : "Big Bat");
    ck_assert_int_eq(json_get_number(species, "hp"), index ? 370 : 40);
    if (!index) ck_assert_str_eq(json_get_text(species, "drop"), "Tonic");
    if (!index) ck_assert_str_eq(json_get_text(species, "skills"), "Zap Nip");
    ck_assert_str_eq(json_get_text(only_row("spells", "0x23"), "name"), index ? "CureA" : "Zap");
    ck_assert_uint_eq(json_array_size(json_object_get(run("info battles"), "battles")), 128);
    assert_contains(run_text("info messages Won"), "Won!");
    assert_contains(run_error("info species nobody"), "no row");
    assert_contains(run_error("info combatants"), "`battle N`");
}

TEST(a_hack_has_its_own_names_and_its_own_table)
{
    Buffer rom = made_battle_rom();
    put_hex(&rom, 0x0E * ROM_BANK_SIZE + 0x3533, "bb df e2 d5 90");
    run("open %s --table %s", write_rom("hack.gb", &rom), write_text("hack.tbl", "90=é\n"));
    assert_contains(run_text("battle 0"), "1 Blobé, ");
    assert_contains(run_text("battle Blobé"), "against 1 Blobé.");
}

TEST(the_menu_takes_names)
{
    run("open %s", battle_rom(0));
    run("battle 0");
    run("menu Ann spell zap");
    run("menu bo item Cy Tonic");
    run("menu Cy talent \"Big Bat\" Nip");
    run("menu guest guard Di");
    assert_contains(run_error("menu Zed defend"), "no member is called");
    assert_contains(run_error("menu Ann spell Zop"), "Zap");
    run("catch call command_menu");
    run_to("catch", "continue");
    assert_memory(RAM_MENU_CHOICES, "20000523300002c010000601000005ff110003ff");
}

TEST_EACH(a_label_that_spells_an_address_is_known_in_source, 2)
{
    run("open %s %s", battle_rom(index), write_text("mine.s", "mine: call sub_46d8\nreturn\n"));
    assert_contains(run_text("list mine 1"), "05 d8 46");
}

TEST_EACH(machine_code_is_listed_as_such, 2)
{
    run("open %s", battle_rom(index));
    assert_contains(run_text("list 445f 3"), " ld ");
    assert_contains(run_text("list find_message 2"), "0c:5f9d");
    assert_contains(run_text("list 0b:5a18 3"), " ld ");
    assert_contains(run_error("call find_message"), "machine code");
    assert_contains(run_error("list 40:4000"), "can be at 40:4000");
}

TEST_EACH(any_bank_can_be_read, 2)
{
    const char *rom = battle_rom(index);
    run("open %s", rom);
    const uint8_t *row = read_file(rom).data + 0x0B * ROM_BANK_SIZE + 0x358B;
    ck_assert_str_eq(json_get_text(run("read 0b:758b 2"), "hex"), format("%02x%02x", row[0], row[1]));
    assert_contains(run_error("read 0b:7fff 2"), "ends before");
    assert_contains(run_error("write 0b:758b 00"), "not in the scripts' memory");
}

TEST_EACH(machine_code_takes_breakpoints_and_stepi, 2)
{
    run("open %s", battle_rom(index));
    run("battle 0");
    assert_contains(run_error("break print_message"), "`catch call print_message`");
    run("break find_message");
    ck_assert_int_eq(json_get_number(run_to("breakpoint", "continue"), "pc"), 0x5F9D);
    int64_t step = value_of("step");
    assert_contains(run_text("stepi"), "machine code at ");
    run("assert ctx[0].cpu_pc != 0x5f9d");
    run_to("breakpoint", "continue");
    ck_assert_int_gt(value_of("step"), step);
    run_to("breakpoint", "reverse-continue");
    run("assert step == %lld && ctx[0].cpu_pc == 0x5f9d", (long long)step);
}

TEST_EACH(the_listing_has_words, 2)
{
    const char *listing = run_program("disasm %s", battle_rom(index)).out;
    assert_contains(listing, "; \"Won!\"");
    assert_contains(listing, "; native find_message");
    if (!index) return;
    assert_contains(listing, "; class_handlers\n    .word ");
    assert_lacks(listing, "\nsub_");
    run("open %s", battle_rom(index));
    json_each (row, json_object_get(run("list 5a92 5"), "instructions"))
        assert_contains(json_get_text(row, "text"), ".word ");
}
