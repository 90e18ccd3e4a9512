/* A changed scene beside the old one, whose records may have new numbers. Its map follows them, and so must
 * its source. */
#pragma once

#include "games/legaia/isa/program.h"

typedef struct {
    const Program *old; /* has the scene as it was */
    int scene;
    const Program *new; /* has only the new scene */
    IntList now;        /* as scene_match_records gives it */
} Renumbering;

/* Whether any record of the MAN has another id, or is gone. */
bool renumbers_scripts(const Renumbering *renumbering);

/* Fails if the new scene refers to a record by a number that stood for another. `named` has the use_key of
 * each use that the source spells as a name. */
bool check_numbers(const Renumbering *renumbering, const Map *named, Error *error);

/* Fails if a changed record cannot be trusted to run, and remarks on one that only may not. */
bool check_decoding(const Renumbering *renumbering, Text *remarks, Error *error);

/* Gives the rows that the new scene is to have in `game`, as a scene's bytes hold them: those of its source,
 * on those of the map with their records' new numbers. */
bool settle_rows(const Renumbering *renumbering, const Program *game, int scene, Buffer *rows, Error *error);

/* Puts the place in the new scene's source, if that has a map, in front of the message. It is for `return`.
 */
bool fail_at_place(const Program *new, Location at, bool of_record, Error *error);
