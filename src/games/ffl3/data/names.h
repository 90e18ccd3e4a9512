/* Species, items, spells and talents by the names that the open ROM gives them. */
#pragma once

#include "games/ffl3/data/text.h"

extern const KindInfo ffl3_kinds[];
#define KIND_SPECIES (&ffl3_kinds[0])
#define KIND_ITEM_OR_SPELL (&ffl3_kinds[1])
#define KIND_TALENT (&ffl3_kinds[2])
#define KIND_MESSAGE (&ffl3_kinds[3])
#define KIND_FORMATION (&ffl3_kinds[4])

/* The table that names a number of one of the first three kinds. */
RomTable names_table(Kind kind, int64_t id);

/* Appends the name as the player reads it, or else the number. */
void text_add_name_of(const Program *program, Kind kind, int64_t id, Text *text);

/* Makes symbols of them, as in Big_Bat. Those that share a name get their number too, as in Iron_42. */
void add_rom_names(Program *program);

/* Whether a word spells a name, whatever its case, spaces and punctuation. */
bool spells_name(const char *word, const char *name);

/* The numbers from `first` up to `end` that a word names, by their symbol or as the player reads them. */
IntList ids_named(const Program *program, Kind kind, const char *word, int first, int end);

/* Whether a word is the symbol of a number of any of the three kinds, and so stands for no other number. */
bool is_rom_symbol(const Program *program, const char *word);
