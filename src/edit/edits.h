/* The changes that the user has made to one machine's program. */
#pragma once

#include "debug/debugger.h"
#include "edit/scratch.h"
#include "game/editing.h"

typedef struct {
    int scene;
    Buffer original;
    bool saved; /* a file holds it as it is now */
} EditedScene;

typedef struct Edits {
    ARRAY(EditedScene) scenes;
    StringList named; /* FILE, and any file in the word after it; one may be source */
    bool patched;     /* the game was opened with patches */
    Scratch scratch;
} Edits;

void edits_free(Edits *edits);

/* Installs a revision, and puts in `*debugger`'s place one that has the same points and stands where that was
 * opened. Names follow their instructions. The caller frees `relocation`. A failure changes nothing. */
bool edits_apply(Edits *edits, Debugger **debugger, const Revision *revision, Relocation *relocation,
                 Error *error);

/* Takes only the names from a revision that leaves the bytes as they are. */
void edits_add_names(Program *program, const Revision *revision);

/* A scene's bytes as they were opened. */
Bytes edits_original(const Edits *edits, const Program *program, int scene);

/* Says that a file now holds the scene; NOWHERE stands for all of them. */
void edits_mark_saved(Edits *edits, int scene);

/* A scene that has changes that no file holds, or NOWHERE. */
int edits_unsaved(const Edits *edits, const Program *program);

/* Writes what `build` has made under temporary names, reads it back for the game to verify, and only then
 * gives the files their own names. A failure leaves nothing behind, and any old files whole. */
bool output_write(const Program *program, const Patching *patching, Error *error);
void output_free(Patching *patching);
