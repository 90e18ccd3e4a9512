/* The parts of Final Fantasy Legend III's loader. */
#pragma once

#include "formats/sniff.h"
#include "game/loader.h"
#include "games/ffl3/gameboy/state.h"

/* Gives the program the ROM that is being opened, with its patches and the symbol file beside it. */
bool ffl3_take_rom(Loading *loading, Acc24Program *program);

/* Adds the names in a symbol file, and says how many. */
void ffl3_take_symbols(const Loading *loading, Acc24Program *program, const File *file);

/* Gives a new machine the state, or the battery save's party. `path` may end in :SLOT for a save. */
bool ffl3_take_state(Loading *loading, const char *path, Machine *machine);
bool ffl3_take_save(Loading *loading, const char *path, Machine *machine);

/* Gives the machine the party in a slot of its battery save, from 1. */
bool ffl3_load_slot(Machine *machine, int64_t slot, Error *error);

/* Whether the file at `path` is a Game Boy state or this game's battery save. */
bool ffl3_is_progress(const char *path);

/* Adds a line to what the user is told. */
PRINTF_LIKE(2, 3) void ffl3_note(const Loading *loading, const char *format, ...);
