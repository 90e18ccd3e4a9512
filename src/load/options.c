#include "load/load.h"

enum {
    OPTION_VM,
    OPTION_HEX,
    OPTION_AT,
    OPTION_BARE,
    OPTION_REGION,
    OPTION_SAVE,
    OPTION_STATE,
    OPTION_PATCH,
    OPTION_TABLE,
    OPTION_NOTES
};

const Option open_options[] = {
    [OPTION_VM] = {"--vm", NULL, "NAME", "Say which VM raw bytes or source are for."},
    [OPTION_HEX] = {"--hex", NULL, "BYTES", "Open pasted bytes instead of a file."},
    [OPTION_AT] = {"--at", NULL, "ADDR", "Say where code goes, in a VM that lets you choose."},
    [OPTION_BARE] = {"--bare", NULL, NULL,
                     "Run the VM with no world around it, to test another engine against it."},
    [OPTION_REGION] = {"--region", NULL, "us|pal|japan",
                       "Say how a scene's text is encoded, where no disc serial tells."},
    [OPTION_SAVE] = {"--save", NULL, "FILE[:BLOCK]", "Start from a memory card or a battery save."},
    [OPTION_STATE] = {"--state", NULL, "FILE", "Start from an emulator's save state."},
    [OPTION_PATCH] = {"--patch", NULL, "FILE", "Apply a PPF, IPS or BPS patch in memory. May be repeated."},
    [OPTION_TABLE] = {"--table", NULL, "FILE", "Read and write dialogue by a .tbl character table."},
    [OPTION_NOTES] = {"--notes", NULL, "FILE", "Keep names, comments and breakpoints in this file."},
    {0},
};

const Option *option_take(const Option *table, char *const *words, size_t count, size_t *index,
                          const char **value, bool *missing)
{
    const char *word = words[*index];
    *value = NULL;
    *missing = false;
    for (const Option *option = table; option->name; option++) {
        size_t length = strlen(option->name);
        if (option->value && starts_with(word, option->name) && word[length] == '=') {
            *value = word + length + 1;
        } else if (!same(word, option->name) && !(option->letter && same(word, option->letter))) {
            continue;
        } else if (option->value) {
            if ((*missing = *index + 1 == count)) return NULL;
            *value = words[++*index];
        }
        ++*index;
        return option;
    }
    return NULL;
}

void option_add_value(const Option *option, Text *text)
{
    if (option != &open_options[OPTION_VM]) {
        text_add(text, option->value ? option->value : "");
        return;
    }
    for (const Loader *const *loader = loaders; *loader; loader++)
        text_printf(text, "%s%s", loader > loaders ? "|" : "", (*loader)->game->name);
}

void open_options_set(OpenOptions *options, const Option *option, const char *value)
{
    const char **strings[] = {
        [OPTION_VM] = &options->vm,       [OPTION_HEX] = &options->hex,
        [OPTION_AT] = &options->at,       [OPTION_REGION] = &options->region,
        [OPTION_SAVE] = &options->save,   [OPTION_STATE] = &options->state,
        [OPTION_TABLE] = &options->table, [OPTION_NOTES] = &options->notes,
    };
    if (option == &open_options[OPTION_BARE])
        options->bare = true;
    else if (option == &open_options[OPTION_PATCH])
        array_push(&options->patches, value);
    else
        *strings[option - open_options] = value;
}

bool open_options_add_word(OpenOptions *options, const char *word, Error *error)
{
    if (options->scene)
        return !load_is_misplaced(word, error) && fail(error, "unexpected `%s` after FILE and SCENE", word);
    *(options->file ? &options->scene : &options->file) = word;
    return true;
}
