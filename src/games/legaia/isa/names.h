/* The names of data/field-names.tsv. */
#pragma once

#include "program/symbols.h"

/* Names that hold in any scene: the bits of the three small flag banks, the player and the system script. */
void names_add_engine(Symbols *symbols);

/* Names that hold only in the real game: story flags, items, music, movies, characters and scenes. */
void names_add_retail(Symbols *symbols);

/* Whether the real game has a scene of this name. */
bool names_know_scene(const char *name);
