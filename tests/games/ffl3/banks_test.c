/* Changing the ROM's tables, and the other banks' bytes. */
#include "games/ffl3/isa/program.h"
#include "support/made_battles.h"

static const json_t *species(const char *which)
{
    return json_array_get(json_object_get(run("info species %s", which), "species"), 0);
}

TEST_EACH(a_changed_table_reaches_the_battle_and_the_patch, 2)
{
    const char *rom = battle_rom(index), *name = index ? "Hooligan" : "Slime";
    run("open %s", rom);
    run("battle %s", name);
    int64_t usual = value_of("combatant[5].max_hp");
    assert_contains(run_text("change species %s hp 777", name), "Changed rom.\n");
    run("assert combatant[5].max_hp == 777");
    run("change species %s name \"Big Ed\"", name);
    assert_contains(run_text("info combatants"), "Big Ed");
    run("edit 46d8 return");
    run("patch -o hack.bps");

    run("undo");
    run("undo");
    assert_lacks(run_text("info combatants"), "Big Ed");
    run("undo");
    run("assert combatant[5].max_hp == %d", (int)usual);
    ck_assert_str_eq(json_get_text(species(name), "name"), name);

    run("open %s --patch hack.bps", rom);
    ck_assert_int_eq(json_get_number(species("Big_Ed"), "hp"), 777);
    assert_memory(0x46D8, "06");
}

TEST(a_cell_takes_names_and_keeps_its_neighbours)
{
    run("open %s", battle_rom(0));
    run("change species Slime drop tonic");
    run("change species 1 drop none");
    run("change species Slime element 2");
    run("change battle 0 third Ogre");
    run("change spell Zap name Zip");
    ck_assert_str_eq(json_get_text(run("read 0b:470d 8"), "hex"), "810203c0020304ff");
    ck_assert_str_eq(json_get_text(run("read 0e:6e6d 3"), "hex"), "88d3dc");
    assert_contains(run_text("battle 0"), "1 Ogre.");
}

static const char *const refusals[][2] = {
    {"change party 0 hp 1", "are battles, species"},
    {"change species Nobody hp 1", "`info species`"},
    {"change species 0 luck 1", "level, element"},
    {"change species 0 hp 5000", "from 0 to 4095"},
    {"change species 0 hp many", "is a number"},
    {"change species 0 gold 15", "steps of 10"},
    {"change species 0 drop Tonik", "Tonic"},
    {"change species 0 name Something", "1 to 8 characters"},
    {"change species 0 name a%b", "no character"},
    {"edit 0b:4000 return", "only `.byte`"},
    {"edit 0b:7fff .word 1", "past the"},
    {"edit find_message .byte 0", "`.org`"},
};

TEST_EACH(a_bad_change_is_refused, COUNT(refusals))
{
    run("open %s", battle_rom(0));
    assert_contains(run_error("%s", refusals[index][0]), refusals[index][1]);
    assert_contains(run_error("patch -o hack.ips"), "nothing to write");
}

TEST(bytes_of_any_bank_are_patched_along_with_source)
{
    const char *rom = battle_rom(0);
    run("open %s %s", rom, write_text("hook.s", ".org 46d8\nreturn\n"));
    run("break 0b:5a18");
    run("edit 01:6010 .word 500, 500");
    run("assert party_member[0].hp == 500");
    run("edit 02:7ffe --from %s", write_text("data.s", "; two more\n.byte 7\n.byte 8\n"));
    assert_contains(run_text("info breakpoints"), "0b:5a18");
    run("patch -o hack.gb");
    Bytes old = read_file(rom), new = read_file("hack.gb");
    size_t changed = 0;
    for (size_t i = ROM_BANK_SIZE; i < old.size; i++)
        changed += old.data[i] != new.data[i];
    ck_assert_uint_eq(changed, 4 + 2 + 1);
    ck_assert_uint_eq(bytes_le(new, 3 * ROM_BANK_SIZE - 2, 2), 0x0807);
}

TEST(a_changed_table_is_simulated_against_the_original)
{
    const char *rom = battle_rom(0);
    run("open %s", rom);
    run("change species Ogre hp 4000");
    const json_t *result = run("simulate Ogre 30 --against %s", rom);
    const json_t *won = json_array_get(json_object_get(result, "results"), 0);
    ck_assert_int_eq(json_get_number(result, "won"), 0);
    ck_assert_double_gt(json_real_value(json_object_get(json_object_get(won, "original"), "value")), 0.5);
}
