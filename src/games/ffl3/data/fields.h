/* The numbers in the rows of the ROM's tables. */
#pragma once

#include "games/ffl3/data/names.h"

/* A field may have several of these, for tables that cover different numbers. A list ends with a null name.
 */
typedef struct {
    const char *name;
    RomTable table;
    uint8_t offset;
    uint16_t mask;
    Kind kind;               /* of its value; NONE then stands for nothing */
    int (*unit)(int64_t id); /* optional; what the game multiplies it by */
} RomField;

/* The fields of the species, the items and spells, the talents or the formations; an empty list for others.
 */
const RomField *rom_fields(Kind kind);

/* False if that row has no such field. */
bool rom_field_value(const Program *program, const RomField *field, int64_t id, int64_t *value);

/* Stores a value in a copy of the field's row. */
bool rom_field_store(const RomField *field, int64_t id, int64_t value, uint8_t *row, Error *error);

/* The talents, spells and weapon of a species. The caller frees the list. */
ReferenceList species_skills(const Program *program, int species);
