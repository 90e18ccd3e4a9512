/* The parts of `field_editing` that have files of their own. game/editing.h says what they do. */
#pragma once

#include "game/wording.h"
#include "games/legaia/formats/rebuild.h"
#include "games/legaia/isa/program.h"

bool field_carry_over(Machine *machine, const Relocation *relocation, Error *error);
void field_spread_effects(Program *program, RevisionList *revisions);
bool field_spare_bytes(const Program *program, int scene, int64_t *spare);
bool field_build_patch(const Program *program, Patching *patching, Error *error);
bool field_verify_patch(const Program *program, const Patching *patching, const File *written, Error *error);

/* New bytes, perhaps none, for the row of a listing that starts at a place. */
typedef struct {
    Location at;
    Buffer bytes;
} RowChange;

typedef ARRAY(RowChange) RowChanges;

/* Fills a revision whose `scene` is set, as `splice` does. */
bool field_replace_rows(const Program *program, const RowChanges *changes, Revision *revision, Error *error);
bool field_revise_wording(const Program *program, const Passage *passages, size_t count, Revision *revision,
                          Error *error);

/* The parts of those two for the rows of maps. */
bool field_write_maps(const FieldProgram *game, const Patching *patching, Rebuild *rebuild, Error *error);
bool field_verify_maps(const FieldProgram *game, const Patching *patching, const Archive *written,
                       Error *error);
