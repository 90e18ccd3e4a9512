/* What a game supplies so that its files can be recognised and opened. */
#pragma once

#include "base/file.h"
#include "game/editing.h"

typedef ARRAY(const char *) PathList;

/* The strings are borrowed. A zeroed struct, with no file and no bytes, means nothing is named. */
typedef struct {
    const char *file, *scene;
    const char *vm, *hex, *at, *region;
    const char *save, *state;
    const char *table, *text, *notes, *include;
    const char *engine; /* "stub", "game", or the path of a state */
    const char *source; /* for assembling: text that stands in for the contents of `file` */
    const char *output; /* the file that assembled bytes are for */
    PathList patches, sources;
    const Progress *progress; /* for assembling */
    bool bare;
    bool only_reads; /* nothing will run, so advice on running is left out */
} OpenOptions;

static inline void open_options_free(OpenOptions *options)
{
    array_free(&options->patches);
    array_free(&options->sources);
}

typedef struct {
    Machine *machine;
    Text notes; /* lines that the user should read, such as which records are damaged */
} Opened;

/* Where two games claim a file, the later kind wins. */
typedef enum { FILE_OTHER, FILE_TEXT, FILE_SCRIPTS, FILE_GAME, FILE_SAVE, FILE_STATE, FILE_PATCH } FileKind;

typedef struct {
    const OpenOptions *options;
    const Progress *progress;
    File file;  /* closed if none was named; a loader may take it over */
    Buffer hex; /* the pasted bytes */
    Opened *opened;
    StringList *inputs; /* optional; gets the path of each file that is read */
    Error *error;

    /* Whether a word of the command line names a file, of any game, that belongs elsewhere on it. If so,
     * `error` says where. */
    bool (*is_misplaced)(const char *word, Error *error);

    RevisionList revisions; /* what the loader has made of the options' `sources`, to be installed after it */
} Loading;

/* A loader reads the user's files with the first, which unpacks them, or names them to the second, so none is
 * ever written. */
bool loading_read(const Loading *loading, File *file, const char *path);
void loading_note_input(const Loading *loading, const char *path);

/* The loading's file, to be assembled; and afterwards, names the files that it included. */
Source loading_source(const Loading *loading);
void loading_note_source(const Loading *loading, const Scene *scene);

/* Splits FILE[:BLOCK], and returns the path for the caller to free. With no block, `*block` is NOWHERE. */
char *split_block(const char *name, int *block);

/* All that follows `open` is optional. */
typedef struct {
    const Game *game;

    /* Whether the files are this game's, when the user has not said which is meant. */
    bool (*recognises)(const Loading *loading);

    /* Sets `opened->machine`. */
    bool (*open)(Loading *loading);

    bool (*assemble)(Loading *loading, Buffer *bytes);
    bool (*open_demo)(Loading *loading);

    /* What a file is to this game, by its content. With `by_size`, it may go by that alone, as the file has
     * no mark of any game and is no text. */
    FileKind (*classify)(Bytes bytes, bool by_size);

    /* Appends to a file name what tells one release from another, which a patch leaves alone. False for bytes
     * that belong to none, such as pasted ones. */
    bool (*add_release)(const Program *program, Text *name);

    /* A program whose first record stands for any plain bytes that are to be decoded. */
    Program *(*new_blank)(void);

    bool pastes_into_files; /* --hex may come with a file, and not only in place of one */
    bool takes_sources;     /* they replace scenes; if not, it takes one source as the word after FILE */
} Loader;

/* For `add_release`. */
void release_add_part(Text *text, const char *part);
