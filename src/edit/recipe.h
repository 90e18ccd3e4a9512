/* An edit as the user made it, so that it can be made again once the game's files have been built anew. That
 * is done only where the code that it changed is still what it was. */
#pragma once

#include "game/editing.h"

/* New code for the record or subroutine at `at`: one instruction, or else all of its source. */
typedef struct {
    Location at;
    const char *instruction;
    Source source;
} Splice;

/* Fills a revision, and changes nothing. */
bool splice_revise(const Program *program, const Splice *splice, Revision *revision, Error *error);

typedef struct {
    char *title;
    Location at; /* with no record, it is of a whole scene */
    char label[sizeof((Record){0}).label];
    bool is_instruction;
    Buffer text; /* the instruction, the source or the scene's bytes, and then a zero */
    Move move;
    uint64_t basis; /* the hash of the code as it was */
} Recipe;

/* Call it before the revision is installed. `splice` is null if the revision is of a whole scene. */
Recipe recipe_new(const Program *program, const char *title, const Splice *splice, const Revision *revision);
void recipe_free(Recipe *recipe);

/* Whether `scene` of `new` has the code that the recipe's place has come to have in `old`. */
bool recipe_is_met(const Recipe *recipe, const Program *old, const Program *new, int scene);

/* Makes it again for the revision's scene, and says in `splice` how. */
bool recipe_revise(const Recipe *recipe, const Program *program, Splice *splice, Revision *revision,
                   Error *error);
