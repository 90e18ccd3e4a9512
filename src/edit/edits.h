/* The changes that the user has made to a program. They belong to it, so every machine that runs it shares
 * them: an edit starts each of those afresh on the new code. */
#pragma once

#include "debug/debugger.h"
#include "edit/recipe.h"
#include "edit/scratch.h"
#include "edit/transfer.h"
#include "game/loader.h"

enum { UNDO_LIMIT = 100 };

/* What one `undo` takes back. It may change any number of scenes, each once. */
typedef struct {
    const char *title; /* such as "the edit of P2[0]+0x1c", for "Took back ..." */
    RevisionList *revisions;
    bool is_saved;        /* it comes from the user's files, so nothing is lost if no patch is written */
    bool is_reload;       /* it takes the place of all earlier ones */
    const Splice *splice; /* what made its first revision; NULL if they are of whole scenes */
} Edit;

typedef struct {
    int scene;
    uint64_t saved; /* the hash of what a file last got or gave */
} EditedScene;

/* A machine that runs the program. */
typedef struct {
    uint64_t id;
    Debugger **debugger; /* an edit puts another there */
} Runner;

typedef struct {
    const char *path; /* one of the program's inputs */
    FileStamp stamp;  /* when it was read */
    bool is_told;     /* the user has heard that it has changed */
} WatchedFile;

/* How a program was opened. It is zeroed for the demo and for a live game. */
typedef struct {
    uint64_t runner;
    OpenOptions options;
    StringList strings; /* those of the options */
    ARRAY(WatchedFile) files;
} Origin;

typedef struct Edits {
    ARRAY(Runner) runners;
    ARRAY(EditedScene) scenes;
    ARRAY(struct UndoStep *) steps; /* the oldest first */
    struct UndoStep *undone;        /* the last that was taken back, whose pins are in use */
    ARRAY(Recipe) recipes;
    size_t first_recipe; /* that opening the files again would not make needless */
    Origin origin;
    Scratch scratch;
} Edits;

/* `edits` is NULL for a program's first machine. The last to leave frees them. */
Edits *edits_join(Edits *edits, Runner runner);
void edits_leave(Edits *edits, Debugger **debugger);

static inline Program *edits_program(const Edits *edits)
{
    return (*edits->runners.items->debugger)->machine->program;
}

/* Whether any of the revisions has other bytes than its scene. */
bool edit_changes_code(const Program *program, const Edit *edit);

/* Installs the revisions, and gives each runner a debugger that has the same points and stands where its
 * machine was opened. Names follow their instructions. A failure changes nothing. The caller frees `transfer`
 * before the next edit. */
bool edits_apply(Edits *edits, const Edit *edit, const Progress *progress, Transfer *transfer, Error *error);

/* The same for a machine that is being opened, and has no debugger yet. There is nothing to take back. */
bool edits_apply_at_opening(Machine *machine, RevisionList *revisions, Error *error);

/* The title of the edit that `undo` would take back, or NULL. */
const char *edits_last(const Edits *edits);

/* Takes that back, and is otherwise as edits_apply. */
bool edits_undo(Edits *edits, const Progress *progress, Transfer *transfer, Error *error);

/* Takes only the names and the source from an edit that leaves the code as it is. */
void edits_add_names(Program *program, const Edit *edit);

/* A scene's bytes as they were opened. */
Bytes edits_original(const Edits *edits, int scene);

/* Says that a file now holds the scene; NOWHERE stands for all of them. */
void edits_mark_saved(Edits *edits, int scene);

/* Whether a scene has changes that no file holds; and the first that has, or NOWHERE. */
bool edits_are_unsaved(const Edits *edits, int scene);
int edits_unsaved(const Edits *edits);
