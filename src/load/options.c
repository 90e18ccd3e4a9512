#include "load/load.h"

#define SETS(member) offsetof(OpenOptions, member)

/* --vm is the first. */
const Option open_options[] = {
    {"--vm", NULL, "NAME", "Say which VM raw bytes or source are for.", SETS(vm)},
    {"--hex", NULL, "BYTES", "Open pasted bytes instead of a file.", SETS(hex)},
    {"--at", NULL, "ADDR", "Say where code goes, in a VM that lets you choose.", SETS(at)},
    {"--bare", NULL, NULL, "Run the VM with no world around it, to test another engine against it.",
     SETS(bare)},
    {"--region", NULL, "us|pal|japan", "Say how a scene's text is encoded, where no disc serial tells.",
     SETS(region)},
    {"--save", NULL, "FILE[:BLOCK]", "Start from a memory card or a battery save.", SETS(save)},
    {"--state", NULL, "FILE", "Start from an emulator's save state.", SETS(state)},
    {"--engine", NULL, "stub|game|STATE",
     "Run around the scripts: the host stub, the open state's own code, or that of another state.",
     SETS(engine)},
    {"--patch", NULL, "FILE", "Apply a PPF, IPS or BPS patch in memory. May be repeated.", SETS(patches)},
    {"--table", NULL, "FILE", "Read and write dialogue by a .tbl character table.", SETS(table)},
    {"--text", NULL, "FILE", "Apply a translation, which is a gettext PO file, as edits.", SETS(text)},
    {"--source", NULL, "FILE", "Put source in place of the scene that it names. May be repeated.",
     SETS(sources)},
    {"--include", NULL, "FOLDER", "Let source include files from this folder, besides its own.",
     SETS(include)},
    {"--notes", NULL, "FILE", "Keep names, comments and breakpoints in this file.", SETS(notes)},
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
    if (option != open_options) {
        text_add(text, option->value ? option->value : "");
        return;
    }
    for (const Loader *const *loader = loaders; *loader; loader++)
        text_printf(text, "%s%s", loader > loaders ? "|" : "", (*loader)->game->name);
}

void option_set(const Option *option, const char *value, void *settings)
{
    void *member = (char *)settings + option->member;
    if (option->value)
        *(const char **)member = value;
    else
        *(bool *)member = true;
}

static bool is_repeated(const Option *option)
{
    return option->member == SETS(patches) || option->member == SETS(sources);
}

void open_options_set(OpenOptions *options, const Option *option, const char *value)
{
    if (is_repeated(option))
        array_push((PathList *)((char *)options + option->member), value);
    else
        option_set(option, value, options);
}

const char *open_options_get(const OpenOptions *options, const Option *option)
{
    const void *member = (const char *)options + option->member;
    const PathList *list = member;
    if (is_repeated(option)) return list->count ? list->items[0] : NULL;
    return option->value ? *(const char *const *)member : *(const bool *)member ? "" : NULL;
}

bool open_options_add_word(OpenOptions *options, const char *word, Error *error)
{
    if (options->scene)
        return !load_is_misplaced(word, error) && fail(error, "unexpected `%s` after FILE and SCENE", word);
    *(options->file ? &options->scene : &options->file) = word;
    return true;
}

static void keep_string(const char **string, StringList *strings)
{
    if (!*string) return;
    array_push(strings, copy_string(*string));
    *string = *array_last(strings);
}

static void keep_list(PathList *list, StringList *strings)
{
    PathList copy = {0};
    array_push_all(&copy, list);
    array_each (path, &copy)
        keep_string(path, strings);
    *list = copy;
}

OpenOptions open_options_copy(const OpenOptions *options, StringList *strings)
{
    OpenOptions copy = *options;
    keep_list(&copy.patches, strings);
    keep_list(&copy.sources, strings);
    keep_string(&copy.file, strings);
    keep_string(&copy.scene, strings);
    for (const Option *option = open_options; option->name; option++)
        if (option->value && !is_repeated(option))
            keep_string((const char **)((char *)&copy + option->member), strings);
    return copy;
}
