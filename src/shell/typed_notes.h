/* The comments and labels that the user has typed into an excerpt, which are kept as notes. */
#pragma once

#include "edit/recipe.h"
#include "shell/session.h"

typedef struct {
    bool is_name;
    bool is_on_record;
    int64_t offset; /* of its instruction in the edited scene */
    char *text;     /* NULL for a comment that was deleted */
} TypedNote;

typedef ARRAY(TypedNote) TypedNotes;

/* Call it before the splice is installed. `revision` is what that gives. */
TypedNotes typed_notes_find(const Program *program, const Splice *splice, const Revision *revision);
void typed_notes_free(TypedNotes *typed);

/* Call it after. It says how many it kept, and is false if some could not be. */
bool typed_notes_keep(Session *session, Location at, const TypedNotes *typed, Reply *reply);
