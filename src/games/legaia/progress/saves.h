/* The game's saves. One is a block of a card, most of which is a stretch of RAM. */
#pragma once

#include "game/saves.h"
#include "games/legaia/state/field.h"

bool save_is_legaia(const CardSave *save);

/* Gives the machine the save in a block of the program's card, and makes `scene` the next thing that it does.
 * For NOWHERE that is the save's own scene, if it is in the open files. */
bool save_load(Field *f, int64_t block, int scene, Error *error);

/* Until a save is in the open files, what it would hold is unknown. */
void save_await(Field *f);

extern const struct Saves field_saves;
