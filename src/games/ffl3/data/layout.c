#include "games/ffl3/data/layout.h"

/* clang-format off */
static const struct {
    RomPlace loader; /* an `ld de` or `ld hl` of its address */
    uint8_t bank;
    int first, end;
    size_t row_size;
} layouts[] = {
    [TABLE_FORMATIONS]       = {{0x00, 0x1135}, 0x0B, 0,            FORMATION_COUNT, FORMATION_SIZE},
    [TABLE_ENCOUNTERS]       = {{0x00, 0x1105}, 0x03, 0,            AREA_COUNT,      7},
    [TABLE_STATISTICS]       = {{0x0B, 0x4549}, 0x0B, 0,            SPECIES_COUNT,   12},
    [TABLE_REWARDS]          = {{0x0B, 0x463F}, 0x0B, 0,            SPECIES_COUNT,   4},
    [TABLE_SKILLS]           = {{0x0B, 0x45ED}, 0x0B, 0,            SPECIES_COUNT,   9},
    [TABLE_SPELLS]           = {{0x09, 0x54C7}, 0x09, 0,            SPELL_COUNT,     6},
    [TABLE_WEAPONS]          = {{0x09, 0x5488}, 0x09, SPELL_COUNT,  FIRST_ARMOUR,    7},
    [TABLE_ARMOUR]           = {{0x09, 0x54AB}, 0x09, FIRST_ARMOUR, FIRST_SUPPLY,    5},
    [TABLE_SUPPLIES]         = {{0x09, 0x54E4}, 0x09, FIRST_SUPPLY, 0xDC,            5},
    [TABLE_TALENTS]          = {{0x09, 0x5501}, 0x09, 0,            0x6E,            6},
    [TABLE_SPECIES_NAMES]    = {{0x0B, 0x4529}, 0x0E, 0,            SPECIES_COUNT,   8},
    [TABLE_SPELL_NAMES]      = {{0x00, 0x1EAD}, 0x0E, 0,            SPELL_COUNT,     6},
    [TABLE_ITEM_NAMES]       = {{0x00, 0x1E9D}, 0x0E, SPELL_COUNT,  ITEMS_END,       8},
    [TABLE_TALENT_NAMES]     = {{0x00, 0x2AF6}, 0x09, 0,            TALENT_COUNT,    8},
    [TABLE_CLASS_NAMES]      = {{0x00, 0x2A71}, 0x0E, 0,            6,               6},
    [TABLE_MESSAGES]         = {{0x0C, 0x5FA0}, 0x09, 0,            MESSAGE_COUNT,   2},
    [TABLE_DICTIONARY]       = {{0x00, 0x3094}, 0x03, 0,            1,               ROM_BANK_SIZE},
    [TABLE_DICTIONARY_CODES] = {{0x00, 0x30BC}, 0x00, 0,            1,               22},
};
/* clang-format on */

bool table_row_place(const Program *program, RomTable table, int64_t id, RomPlace *place)
{
    enum { LD_DE = 0x11, LD_HL = 0x21 };
    Bytes loader = acc24_rom_from(program, layouts[table].loader);
    if (loader.size < 3 || (loader.data[0] != LD_DE && loader.data[0] != LD_HL)) return false;
    if (id < layouts[table].first || id >= layouts[table].end) return false;
    size_t address = bytes_le(loader, 1, 2) + (size_t)(id - layouts[table].first) * layouts[table].row_size;
    *place = (RomPlace){address < BANKED_ROM ? 0 : layouts[table].bank, (uint16_t)address};
    size_t least = table == TABLE_DICTIONARY ? 1 : layouts[table].row_size;
    return address < ROM_END && acc24_rom_from(program, *place).size >= least;
}

Bytes table_row(const Program *program, RomTable table, int64_t id)
{
    RomPlace place;
    if (!table_row_place(program, table, id, &place)) return (Bytes){0};
    return bytes_slice(acc24_rom_from(program, place), 0, layouts[table].row_size);
}

bool has_battles(const Program *program)
{
    return table_row(program, TABLE_FORMATIONS, 0).size && table_row(program, TABLE_STATISTICS, 0).size;
}
