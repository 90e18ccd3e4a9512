/* The ROM's tables. Each is found through the instruction that loads its address, so a hack may move it
 * within its bank. */
#pragma once

#include "games/ffl3/isa/program.h"

typedef enum {
    TABLE_FORMATIONS,
    TABLE_ENCOUNTERS, /* for each area, the formations of its random battles */
    TABLE_STATISTICS,
    TABLE_REWARDS,
    TABLE_SKILLS,
    TABLE_SPELLS,
    TABLE_WEAPONS,
    TABLE_ARMOUR,
    TABLE_SUPPLIES,
    TABLE_TALENTS,
    TABLE_SPECIES_NAMES,
    TABLE_SPELL_NAMES,
    TABLE_ITEM_NAMES,
    TABLE_TALENT_NAMES,
    TABLE_CLASS_NAMES,
    TABLE_MESSAGES,
    TABLE_DICTIONARY,       /* one row: strings, each after its length */
    TABLE_DICTIONARY_CODES, /* one row: the control codes that stand for its last entries */
} RomTable;

/* Spells and items share their numbers. */
enum {
    FORMATION_COUNT = 0x80,
    AREA_COUNT = 76,
    SPECIES_COUNT = 0xC3,
    SPELL_COUNT = 0x30,
    FIRST_ARMOUR = 0x78,
    FIRST_SUPPLY = 0xC0,
    ITEMS_END = 0xFB,
    TALENT_COUNT = 0x8B,
    MESSAGE_COUNT = 99,
};

/* A formation is three species, its flags and its counts. Its number may ask for fixed counts. */
enum { GROUP_COUNT = 3, FORMATION_FLAGS = 3, FORMATION_COUNTS = 4, FORMATION_SIZE = 5, FIXED_COUNTS = 0x80 };

static inline RomTable item_names_table(int64_t id)
{
    return id < SPELL_COUNT ? TABLE_SPELL_NAMES : TABLE_ITEM_NAMES;
}

/* False if the table has no such row, or the ROM no such table. */
bool table_row_place(const Program *program, RomTable table, int64_t id, RomPlace *place);

/* The row's bytes; empty if there is none. */
Bytes table_row(const Program *program, RomTable table, int64_t id);

/* Whether the ROM is the game's, as far as its battles go. */
bool has_battles(const Program *program);
