/* What each game adds to load/. */
#pragma once

#include "load/load.h"

typedef struct {
    const OpenOptions *options;
    const Progress *progress;
    File file;  /* closed if none was named; a loader may take it over */
    Buffer hex; /* the pasted bytes */
    Opened *opened;
    StringList *inputs; /* optional; gets the path of each file that is read */
    Error *error;
} Loading;

/* A loader reads the user's files with the first, or names them to the second, so that none is ever written.
 */
bool loading_read(const Loading *loading, File *file, const char *path);
void loading_note_input(const Loading *loading, const char *path);

typedef struct {
    const Vm *vm;
    bool pastes_into_files; /* --hex may come with a file, and not only in place of one */

    /* Whether the files are this game's, when the user has not said which VM is meant. */
    bool (*recognises)(const Loading *loading);

    /* Sets `opened->machine`. */
    bool (*open)(Loading *loading);
    bool (*assemble)(Loading *loading, Buffer *bytes);
    bool (*open_demo)(Loading *loading);
} Loader;

extern const Loader legaia_loader, ffl3_loader;

/* Whether a file could be something that a person typed. */
bool is_typed_text(Bytes bytes);

/* Fails for source with a stray control character, which would otherwise be taken for bytecode. */
bool check_source_is_text(const File *file, Error *error);
bool is_utf16(Bytes bytes);
bool is_patch(Bytes bytes);

/* What kind of packed file this is, and how to unpack it; NULL if it is none that must be unpacked by hand.
 */
const char *packing_advice(Bytes bytes);

/* Whether a word of the command line names a file that belongs elsewhere on it. If so, `error` says where. */
bool is_misplaced(const char *word, Error *error);
