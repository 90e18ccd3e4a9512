/* The tables of names in the USA build's executable, which a disc or a game in progress supplies. */
#pragma once

#include "games/legaia/isa/program.h"

#define USA_EXECUTABLE "SCUS_942.54"

#define EXECUTABLE_START 0x80010000U
#define EXECUTABLE_END 0x8007B000U

typedef enum { TABLE_HEROES, TABLE_ITEMS, TABLE_SPELLS, TABLE_ARTS, TABLE_STRINGS } NameTable;

/* Takes the tables from a file of the disc, if it is an executable. */
void tables_read_executable(FieldProgram *program, const Extent *file);

/* A name in the game's characters, with no terminator; empty if it is not loaded. */
Bytes table_string(const FieldProgram *program, NameTable table, uint32_t index);

/* What a shop asks for an item; 0 if none sells it, and NOWHERE if the table is not loaded. */
int32_t table_price(const FieldProgram *program, int32_t item);

/* A place to which a Door of Wind leads, once its flag is set. */
typedef struct {
    int flag, scene, x, z; /* the scene's number, and tile bytes */
} WindDoor;

/* False past the last. */
bool table_wind_door(const FieldProgram *program, size_t index, WindDoor *door);

/* Each is empty if it is not loaded. */
Bytes table_glyph_widths(const FieldProgram *program);
Bytes table_icons(const FieldProgram *program);
