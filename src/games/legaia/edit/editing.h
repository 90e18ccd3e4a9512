/* The parts of `field_editing` that have files of their own. game/editing.h says what they do. */
#pragma once

#include "game/editing.h"
#include "games/legaia/formats/rebuild.h"
#include "games/legaia/isa/program.h"

bool field_carry_over(Machine *machine, const Relocation *relocation, Error *error);
void field_spread_effects(Program *program, RevisionList *revisions);
bool field_build_patch(const Program *program, Patching *patching, Error *error);
bool field_verify_patch(const Program *program, const Patching *patching, const File *written, Error *error);

/* The parts of those two for the rows of maps. */
bool field_write_maps(const FieldProgram *game, const Patching *patching, Rebuild *rebuild, Error *error);
bool field_verify_maps(const FieldProgram *game, const Patching *patching, const Archive *written,
                       Error *error);
