/* Puts a patch's files on the disk. */
#pragma once

#include "game/editing.h"

/* Writes what `build` has made under temporary names, reads it back for the game to verify, and only then
 * gives the files their own names. A failure leaves nothing behind, and any old files whole. */
bool output_write(const Program *program, const Patching *patching, Error *error);
void output_free(Patching *patching);
