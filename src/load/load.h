/* Recognises a user's file by its content, and builds a program and a machine from it. */
#pragma once

#include "game/loader.h"

/* An option of the command line. */
typedef struct {
    const char *name, *letter; /* such as "--batch" and "-b"; `letter` may be null */
    const char *value;         /* what it takes, or NULL */
    const char *summary;
    size_t member; /* the offset of what it sets: a string if it takes a value, or else a bool */
} Option;

/* The options that say what to open, which `open` takes too. The table ends with a null name. */
extern const Option open_options[];

/* If `words[*index]` is an option of `table`, as "--name VALUE" or "--name=VALUE", passes it and its value
 * and returns its row. NULL if it is not; then `*missing` says that it was, but lacked its value. */
const Option *option_take(const Option *table, char *const *words, size_t count, size_t *index,
                          const char **value, bool *missing);

/* Appends what an option takes, if anything, as a usage shows it. */
void option_add_value(const Option *option, Text *text);

void option_set(const Option *option, const char *value, void *settings);
void open_options_set(OpenOptions *options, const Option *option, const char *value);

/* The option's value, or its first; empty if it takes none. NULL if it was not given. */
const char *open_options_get(const OpenOptions *options, const Option *option);

/* A copy whose strings are added to `strings`. The caller frees its list of patches. */
OpenOptions open_options_copy(const OpenOptions *options, StringList *strings);

/* Takes a word that is no option: the file, and then the scene. */
bool open_options_add_word(OpenOptions *options, const char *word, Error *error);

static inline bool open_options_empty(const OpenOptions *options)
{
    return !options->file && !options->hex && !options->save && !options->state;
}

/* Fails if the options make no sense, whatever is wrong or right with the files. `load` checks that too. */
bool load_check_usage(const OpenOptions *options, Error *error);

bool load(const OpenOptions *options, const Progress *progress, Opened *opened, Error *error);

/* Assembles the source file that `options` names, and gives the bytes that it stands for. The files that it
 * reads are added to `inputs`, which may be null. */
bool load_assemble(const OpenOptions *options, Buffer *bytes, StringList *inputs, Text *remarks,
                   Error *error);

/* Source ends in .s, or in the name of its VM. */
bool is_named_as_source(const char *path);

FileKind load_classify(Bytes bytes);

/* As in a Loading. */
bool load_is_misplaced(const char *word, Error *error);

/* Appends what the game is called in file names, which is the same for a patched copy of it. False for bytes
 * that belong to no game, such as pasted ones. */
bool load_add_game_name(const Program *program, Text *text);

/* Every game, ending with NULL. The first also takes whatever no other recognises. */
extern const Loader *const loaders[];

/* A game's demo, from text built into the program. */
bool load_demo(const Loader *loader, Opened *opened, Error *error);
