/* What each game adds to load/. */
#pragma once

#include "load/load.h"

typedef struct {
    const OpenOptions *options;
    const Progress *progress;
    File file;  /* closed if none was named; a loader may take it over */
    Buffer hex; /* the pasted bytes */
    Opened *opened;
    Error *error;
} Loading;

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
