#include "support/made_battles.h"

#include "games/ffl3/data/layout.h"
#include "games/ffl3/formats/battery.h"
#include "games/ffl3/source/assemble.h"

#include <ctype.h>

/* As in the game, a choice with no target strikes every enemy, and a field is reached through a pointer. */
static const char script[] = "        byte[round] := 0\n"
                             "again:  native command_menu\n"
                             "        byte[screen_effect] := 0x15\n"
                             "        native animate\n"
                             "        byte[outcome] := 0\n"
                             "        byte[temp_a] = byte[d061] & 0x80\n"
                             "        if (byte[temp_a] > 0)\n"
                             "        goto over\n"
                             "        byte[current] := 0\n"
                             "turns:  call act\n"
                             "        inc byte[current]\n"
                             "        byte[temp_a] = byte[party_size]\n"
                             "        if (byte[current] < byte[temp_a])\n"
                             "        goto turns\n"
                             "        byte[target] := 5\n"
                             "        call first_standing\n"
                             "        if (byte[target] > 7)\n"
                             "        goto won\n"
                             "        byte[target] := 0\n"
                             "        call first_standing\n"
                             "        if (byte[target] > 4)\n"
                             "        goto over\n"
                             "        word[damage] = rand(8) + 6\n"
                             "        call hurt\n"
                             "        inc byte[round]\n"
                             "        goto again\n"
                             "won:    byte[outcome] := 1\n"
                             "        byte[message] := 2\n"
                             "        call say\n"
                             "        long[gold] = long[gold] + 25\n"
                             "over:   native 2400\n"
                             "        native finish_battle\n"
                             "        end\n"

                             "act:    byte[target] = byte[current]\n"
                             "        call point\n"
                             "        if (word[[pointer_a]] == 0)\n"
                             "        return\n"
                             "        word[pointer_b] = byte[current] * 4 + 0xce00\n"
                             "        if (byte[[pointer_b]] == 1)\n"
                             "        return\n"
                             "        word[pointer_b] = word[pointer_b] + 2\n"
                             "        byte[target] = byte[[pointer_b]]\n"
                             "        word[damage] = rand(4) + 10\n"
                             "        if (byte[target] > 12)\n"
                             "        goto sweep\n"
                             "        call first_standing\n"
                             "        if (byte[target] < 8)\n"
                             "        goto hurt\n"
                             "        byte[message] := 1\n"
                             "        goto say\n"
                             "sweep:  byte[target] := 5\n"
                             "        call hurt\n"
                             "        byte[target] := 6\n"

                             "hurt:   call point\n"
                             "        word[[pointer_a]] = word[[pointer_a]] -| word[damage]\n"
                             "        byte[temp_a] = byte[target]\n"
                             "        if (byte[target] > 4)\n"
                             "        byte[temp_a] = byte[target] + 0x7b\n"
                             "        byte[named_object] = byte[temp_a]\n"
                             "        long[ce7c] = word[damage]\n"
                             "        byte[message] := 0\n"
                             "        call say\n"
                             "        word[pointer_b] = byte[target] * 2 + 0xd822\n"
                             "        word[[pointer_b]] = word[damage]\n"
                             "        native animate_damage\n"
                             "        word[[pointer_b]] = 0\n"
                             "        if (word[[pointer_a]] > 0)\n"
                             "        return\n"
                             "        word[pointer_a] = word[pointer_a] - 15\n"
                             "        byte[[pointer_a]] = 0x80\n"
                             "        return\n"

                             "skip:   inc byte[target]\n"
                             "first_standing:\n"
                             "        call point\n"
                             "        if (byte[target] > 7)\n"
                             "        return\n"
                             "        if (word[[pointer_a]] == 0)\n"
                             "        goto skip\n"
                             "        return\n"
                             "point:  word[pointer_a] = byte[target] * 128 + 0xd010\n"
                             "        return\n"
                             "say:    native find_message\n"
                             "        native print_message\n"
                             "        return\n"
                             ".org 46d8\n"
                             "        byte[actor_class] := 2\n"
                             "        return\n"
                             ".org 5fc8\n"
                             "        native 445f\n"
                             "        end\n";

static size_t offset_in(int bank, int address)
{
    return (size_t)bank * ROM_BANK_SIZE + (size_t)address % ROM_BANK_SIZE;
}

static void put_at(Buffer *rom, int bank, int address, const char *hex)
{
    put_hex(rom, offset_in(bank, address), hex);
}

static const char *word(int value)
{
    return format("%02x%02x ", value & 0xFF, value >> 8);
}

/* In the game's characters, as hex. */
static const char *spelt(const char *text)
{
    const char *hex = "";
    for (; *text; text++)
        hex = format("%s%02x ", hex,
                     isupper(*text)   ? 0xBA + *text - 'A'
                     : islower(*text) ? 0xD4 + *text - 'a'
                     : *text == '!'   ? 0xF3
                                      : 0xFF);
    return hex;
}

static void put_tables(Buffer *rom)
{
    /* clang-format off */
    static const struct {
        int loader_bank, loader, bank, address;
        size_t blank; /* how many bytes are FF */
    } tables[] = {
        {0x00, 0x1135, 0x0B, 0x758B, 640},  {0x00, 0x1105, 0x03, 0x6000},       {0x0B, 0x4549, 0x0B, 0x4A19},
        {0x0B, 0x463F, 0x0B, 0x470D, 780},  {0x0B, 0x45ED, 0x0B, 0x533D, 1755}, {0x09, 0x54C7, 0x09, 0x6000},
        {0x09, 0x5488, 0x09, 0x6200, 504},  {0x09, 0x54AB, 0x09, 0x6400, 360},  {0x09, 0x54E4, 0x09, 0x6600},
        {0x09, 0x5501, 0x09, 0x6700},       {0x0B, 0x4529, 0x0E, 0x7533, 1560}, {0x00, 0x1EAD, 0x0E, 0x6D9B, 288},
        {0x00, 0x1E9D, 0x0E, 0x6EBB, 1624}, {0x00, 0x2AF6, 0x09, 0x7000, 1112}, {0x00, 0x2A71, 0x0E, 0x6D00, 36},
        {0x0C, 0x5FA0, 0x09, 0x78FE},       {0x00, 0x3094, 0x03, 0x71C5},       {0x00, 0x30BC, 0x00, 0x30D1, 22},
    };
    /* clang-format on */
    for (size_t i = 0; i < COUNT(tables); i++) {
        put_at(rom, tables[i].loader_bank, tables[i].loader, format("21 %s", word(tables[i].address)));
        memset(rom->items + offset_in(tables[i].bank, tables[i].address), NONE, tables[i].blank);
    }

    static const struct {
        const char *name, *rewards;
        int hp;
    } species[] = {{"Slime", "010203ff", 40},
                   {"Big Bat", "020304c0", 40},
                   {"Ogre", "030405ff", 375},
                   {"Titan", "040506ff", 4000}};
    for (int i = 0; i < (int)COUNT(species); i++) {
        put_at(rom, 0x0E, 0x7533 + 8 * i, spelt(species[i].name));
        put_at(rom, 0x0B, 0x470D + 4 * i, species[i].rewards);
        put_at(rom, 0x0B, 0x4A19 + 12 * i + 1, word(species[i].hp));
    }
    put_at(rom, 0x0B, 0x758B, "0001ff0000 02ffff0000 03ffff0000");
    put_at(rom, 0x0B, 0x533D + 9, "40 23 01");
    put_at(rom, 0x0E, 0x6D9B + 6 * 0x23, format("88 %s", spelt("Zap")));
    put_at(rom, 0x0E, 0x6EBB + 8 * (FIRST_SUPPLY - SPELL_COUNT), format("89 %s", spelt("Tonic")));
    put_at(rom, 0x09, 0x7000 + 8, spelt("Nip"));

    /* The dictionary's first word is code 4E. */
    put_at(rom, 0x03, 0x71C5, format("05 %s", spelt(" lost")));
    for (int message = 0; message < MESSAGE_COUNT; message++)
        put_at(rom, 0x09, 0x78FE + 2 * message, word(0x7A00 + 0x20 * MIN(message, 3)));
    put_at(rom, 0x09, 0x7A00, format("1f80 4e 06 3000 %s 00", spelt(" HP!")));
    put_at(rom, 0x09, 0x7A20, format("%s 00", spelt("Missed!")));
    put_at(rom, 0x09, 0x7A40, format("%s 10", spelt("Won!")));
}

static void put_party(Buffer *rom)
{
    static const char *const names[PARTY_COUNT] = {"Ann   ", "Bo    ", "Cy    ", "Di    ", "Eve   "};
    for (int member = 0; member < PARTY_COUNT; member++) {
        int record = 0x6000 + member * MEMBER_SIZE;
        put_at(rom, 1, record + FIELD_LEVEL, "01");
        put_at(rom, 1, record + FIELD_NAME, spelt(names[member]));
        put_at(rom, 1, record + FIELD_HP, "1e00 1e00 0800 0800");
    }
    put_at(rom, 1, 0x6000 + RAM_BAG - RAM_PARTY, "c002");
}

/* The machine code, in hex. The routine at 2000 copies BC bytes from HL to DE. */

#define MAP_BANK(bank) "3e" bank " ea0020 "

static const char *copy_to(int to, int size)
{
    return format("11 %s 01 %s cd0020 ", word(to), word(size));
}

static const char *copy(int from, int to, int size)
{
    return format("21 %s %s", word(from), copy_to(to, size));
}

/* It returns at a group that has no species. */
static const char *build_enemy(int group)
{
    int record = combatant_address((unsigned)(FIRST_ENEMY + group));
    return format("fa %s 3c c8 3d 6f 2600 2929 545d 29 e5 19 111a4a 19 " /* 8n is pushed; HL is at the HP */
                  "e5 %s e1 %s e1 113375 19 " MAP_BANK("0e") "%s" MAP_BANK("0b"),
                  word(RAM_FORMATION + group), copy_to(record + FIELD_HP, 2),
                  copy_to(record + FIELD_MAX_HP, 2), copy_to(record + FIELD_ENEMY_NAME, 8));
}

static void put_machine_code(Buffer *rom)
{
    const char *build = "2100d0 af 22 7c fed7 20f9 ", *save = "";
    for (int member = 0; member < PARTY_COUNT; member++) {
        int record = RAM_PARTY + member * MEMBER_SIZE, combatant = combatant_address((unsigned)member);
        build = format("%s%s", build, copy(record, combatant, MEMBER_SIZE));
        save = format("%s%s", save, copy(combatant, record, MEMBER_SIZE));
    }
    put_at(rom, 0x00, 0x2000, "2a 12 13 0b 78 b1 20f8 c9");
    put_at(rom, 0x00, 0x2100, format("%s%s%s%s c9", build, build_enemy(0), build_enemy(1), build_enemy(2)));
    put_at(rom, 0x00, 0x2400, format("%s c9", save));
    put_at(rom, 0x00, 0x2500,
           MAP_BANK("09") "fabfc9 6f 2600 29 11fe78 19 2a ea8dce 7e ea8ece " MAP_BANK("0c") "c9");

    put_at(rom, 0x01, 0x7D40, copy(0x6000, RAM_PARTY, 0x2D2)); /* a new game */
    put_at(rom, 0x0B, 0x5A18,
           "2159cc 1136cc 0603 2a 3c 2802 3e01 12 13 05 20f5 c9"); /* one of each species */
    put_at(rom, 0x0B, 0x4444, "c30021");
    put_at(rom, 0x0C, 0x5F9D, "c30025");
    put_at(rom, 0x0C, 0x445F, "21c0c9 34 c9");
    put_at(rom, 0x09, 0x5D64, "3e81 ea28ce c9");             /* a weapon aims at one enemy */
    put_at(rom, 0x09, 0x5D7F, "3e81 ea28ce 3e05 ea29ce c9"); /* so does all else, for 5 MP */
    static const int idle[][2] = {{0x0F, 0x79D4}, {0x0F, 0x7DBE}, {0x0B, 0x6683}, {0x0B, 0x5E7B}};
    for (size_t i = 0; i < COUNT(idle); i++)
        put_at(rom, idle[i][0], idle[i][1], "c9");
}

static void put_script(Buffer *rom)
{
    Program *names = &acc24_program_new("names")->base;
    Assembled assembled;
    Error error;
    acc24_add_names(&names->symbols);
    ck_assert_msg(acc24_assemble(&names->symbols, (Source){"made", bytes_of_string(script)}, ROM_BATTLE,
                                 &assembled, &error),
                  "%s", error.message);
    array_each (segment, &assembled.segments)
        memcpy(rom->items + acc24_rom_offset((uint16_t)segment->address), segment->bytes.items,
               segment->bytes.count);
    assembled_free(&assembled);
    program_release(names);
}

Buffer made_battle_rom(void)
{
    enum { HEADER_END = 0x150, SIGNATURE_SIZE = 8 };
    Buffer rom = made_up_rom();
    size_t interpreter = acc24_rom_offset(ROM_INTERPRETER);
    memset(rom.items + HEADER_END, 0, interpreter - HEADER_END);
    memset(rom.items + interpreter + SIGNATURE_SIZE, 0, rom.count - interpreter - SIGNATURE_SIZE);
    put_tables(&rom);
    put_party(&rom);
    put_machine_code(&rom);
    put_script(&rom);
    return rom;
}

const char *battle_rom(int index)
{
    if (index) return real_ffl3_rom();
    Buffer rom = made_battle_rom();
    return write_rom("made.gb", &rom);
}

const char *write_battery(const char *name)
{
    uint8_t battery[BATTERY_SIZE] = {0};
    battery_store(battery, 0, the_machine()->bytes + RAM_PARTY);
    return write_file(name, (Bytes){battery, sizeof battery});
}
