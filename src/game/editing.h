/* What a game supplies so that its scripts can be changed and written back.
 *
 * An edit goes: `extract` some source; the user changes it; `splice` makes a Revision of that; `install` puts
 * it in the program; `carry_over` mends a copy of the machine as it was opened; the inputs are replayed. */
#pragma once

#include "base/file.h"
#include "game/game.h"
#include "program/source_map.h"

/* The record or subroutine around a place, as source. */
typedef struct {
    Text text;
    int line; /* of the instruction at that place, from 1 */
} Excerpt;

/* A scene's new bytes. */
typedef struct {
    int scene;
    Buffer bytes;
    Symbols names;  /* what the source defined; the scene of any that has one is taken to be this one */
    Move move;      /* where records share a space, the code that was rewritten */
    Text remarks;   /* lines for the user, such as where it went */
    Program *draft; /* a scratch program, if `install` needs more than the bytes */

    bool renumbers;    /* a record of the scene as it is now gets another label */
    bool sets_source;  /* the scene is to have `source` and no other names; if not, its lines follow */
    SourceMap *source; /* may be null */
} Revision;

typedef ARRAY(Revision) RevisionList;

/* The revision that gives a scene what it has now. */
Revision revision_of_scene(const Program *program, int scene);
void revision_free(Revision *revision);
void revisions_free(RevisionList *revisions);

/* NULL if none is for that scene. */
Revision *revisions_find(const RevisionList *revisions, int scene);

/* Appends the revision that a file of source makes of a scene; for NOWHERE, of the one that it names. The
 * files that it reads are added to `inputs`. */
bool revisions_add_file(RevisionList *revisions, Program *program, int scene, const char *path,
                        StringList *inputs, const Progress *progress, Error *error);

typedef struct {
    char *path;
    Buffer bytes;
} OutputFile;

/* What `patch` is to write. */
typedef struct {
    const char *path;          /* its extension says the format */
    const Revision *revisions; /* one for each scene that differs from the game as it was opened */
    const Bytes *originals;    /* what each of those scenes was */
    size_t count;
    const Progress *progress;

    /* `build` fills these. The first file holds the changes; any others go with it. */
    ARRAY(OutputFile) files;
    Text remarks;
    StringList overflows; /* if it fails for those, a sentence on each scene that is too large */
} Patching;

/* A row of `info free`. */
typedef struct {
    const char *kind; /* such as "rom" or "variable" */
    char where[48];   /* as users type it */
    size_t size;
} FreeSpace;

typedef ARRAY(FreeSpace) FreeList;

/* Code that an edit keeps together, in the order of its source. */
typedef struct {
    int32_t start;
    bool is_fixed; /* callers come to its start, whatever instruction is there */
    InstructionList rows;
} Routine;

typedef ARRAY(Routine) RoutineList;

typedef struct Editing {
    /* If `instead` is not null, it is a line of source that takes the place of the instruction at `at`. */
    bool (*extract)(const Program *program, Location at, const char *instead, Excerpt *excerpt, Error *error);

    /* These two fill a revision whose `scene` is set, and change nothing else. The first assembles a changed
     * excerpt of `at`, and the second a whole scene as `disasm` writes it; if that revision's scene is
     * NOWHERE, it finds the one that the source names. */
    bool (*splice)(const Program *program, Location at, Source source, Revision *revision, Error *error);
    bool (*assemble)(Program *program, Source source, Revision *revision, Error *error);

    /* Gives a scene a revision's bytes, and reads its records again. */
    void (*install)(Program *program, const Revision *revision);

    /* Optional. Makes the `draft` of a revision that would give the program back what it has now. */
    Program *(*draft_of)(const Program *program);

    /* Optional, where scenes share bytes. Adds or mends the revisions of those that the others change too. */
    void (*spread)(Program *program, RevisionList *revisions);

    /* `machine` is new, and has the state of one that ran the scene before `install`. Brings the code in its
     * memory up to date, with every pc and pointer into that code. */
    bool (*carry_over)(Machine *machine, const Relocation *relocation, Error *error);

    /* Makes the bytes of the output, and writes nothing. The revisions need not be installed. */
    bool (*build)(const Program *program, Patching *patching, Error *error);

    /* Checks that `written`, the first file as it reads back from the disk, gives the revisions' bytes. */
    bool (*verify)(const Program *program, const Patching *patching, const File *written, Error *error);

    /* Optional, for a game of one scene. Lists its routines by start. Without it, each record is one. */
    void (*routines)(const Program *program, RoutineList *routines);

    /* Optional, for a game of one scene that can be opened with the user's code in it already. Whether these
     * bytes of the scene differ from the game's own. */
    bool (*changes_game)(const Program *program, Bytes bytes);

    /* Optional. By how many bytes a scene, as it is stored, can still grow in its place. False if it has
     * none. */
    bool (*spare_bytes)(const Program *program, int scene, int64_t *spare);

    /* Optional. Lists the room that edits can use. */
    void (*free_space)(const Machine *machine, FreeList *list, Text *remarks);
} Editing;
