/* Recognises a user's file by its content, and builds a program and a machine from it. */
#pragma once

#include "base/file.h"
#include "base/progress.h"
#include "machine/vm.h"

/* The strings are borrowed. A zeroed struct, with no file and no bytes, means nothing is named. */
typedef struct {
    const char *file, *scene;
    const char *vm, *hex, *at, *region;
    const char *save, *state;
    const char *table, *notes;
    const char *output; /* the file that assembled bytes are for */
    ARRAY(const char *) patches;
    bool bare;
    bool only_reads; /* nothing will run, so advice on running is left out */
} OpenOptions;

/* An option of the command line. */
typedef struct {
    const char *name, *letter; /* such as "--batch" and "-b"; `letter` may be null */
    const char *value;         /* what it takes, or NULL */
    const char *summary;
} Option;

/* The options that say what to open, which `open` takes too. The table ends with a null name. */
extern const Option open_options[];

/* If `words[*index]` is an option of `table`, as "--name VALUE" or "--name=VALUE", passes it and its value
 * and returns its row. NULL if it is not; then `*missing` says that it was, but lacked its value. */
const Option *option_take(const Option *table, char *const *words, size_t count, size_t *index,
                          const char **value, bool *missing);

void open_options_set(OpenOptions *options, const Option *option, const char *value);

/* Takes a word that is no option: the file, and then the scene. */
bool open_options_add_word(OpenOptions *options, const char *word, Error *error);

/* Splits FILE[:BLOCK], and returns the path for the caller to free. With no block, `*block` is NOWHERE. */
char *split_block(const char *name, int *block);

static inline bool open_options_empty(const OpenOptions *options)
{
    return !options->file && !options->hex && !options->save && !options->state;
}

typedef struct {
    Machine *machine;
    Text notes; /* lines that the user should read, such as which records are damaged */
} Opened;

/* Fails if the options make no sense, whatever is wrong or right with the files. `load` checks that too. */
bool load_check_usage(const OpenOptions *options, Error *error);

bool load(const OpenOptions *options, const Progress *progress, Opened *opened, Error *error);

/* Assembles the source file that `options` names, and gives the bytes that it stands for. The files that it
 * reads are added to `inputs`, which may be null. */
bool load_assemble(const OpenOptions *options, Buffer *bytes, StringList *inputs, Text *remarks,
                   Error *error);

/* Whether the file at `path`, which holds `old`, could have come from an earlier version of the source that
 * now gives `fresh`. */
bool load_could_be_assembled(const char *path, Bytes old, Bytes fresh);

/* Appends what the game is called in file names, which is the same for a patched copy of it. False for bytes
 * that belong to no game, such as pasted ones. */
bool load_add_game_name(const Program *program, Text *text);

/* The VMs, in order; NULL past the last. */
const Vm *load_vm(size_t index);

/* The demo of VM `index`, from text built into the program. */
bool load_demo(size_t index, Opened *opened, Error *error);
