#include "shell/complete.h"

#include "base/lines.h"
#include "shell/args.h"
#include "shell/query.h"

#include <ctype.h>
#include <dirent.h>
#include <sys/stat.h>

typedef struct {
    const Session *session;
    const Machine *machine; /* NULL if nothing is open */
    const char *line, *word;
    StringList found;
} Completer;

static void offer_part(Completer *completer, const char *word, size_t length, const char *ending)
{
    size_t typed = strlen(completer->word);
    if (length < typed || strncasecmp(word, completer->word, typed) != 0) return;
    char *text = copy_formatted("%.*s%s", (int)length, word, ending);
    array_push(&completer->found, text);
}

static void offer(Completer *completer, const char *word, const char *ending)
{
    offer_part(completer, word, strlen(word), ending);
}

static void offer_choices(Completer *completer, const char *choices)
{
    for (size_t length; *choices; choices += length + (choices[length] == '|'))
        offer_part(completer, choices, length = strcspn(choices, "|"), " ");
}

/* KIND_ANY offers every kind that an expression can use by itself. */
static void offer_symbols(Completer *completer, Kind kind, int scene, const char *ending)
{
    array_each (symbol, &completer->machine->program->symbols.all) {
        if (symbol->id == RETIRED_ID) continue;
        bool wanted =
            kind == KIND_ANY ? completer->word[0] && symbol->kind != KIND_SCENE : symbol->kind == kind;
        if (wanted && (symbol->scene == EVERY_SCENE || symbol->scene == scene))
            offer(completer, symbol->name, ending);
    }
}

static int loaded_scene(const Completer *completer)
{
    return machine_scene(completer->machine);
}

static void offer_variables(Completer *completer, const Variable *table)
{
    for (; table && table->name; table++)
        offer(completer, table->name, table->count || variable_is_memory(table) ? "[" : "");
}

/* Moves the start of the word to just after the last of these characters in it. */
static void narrow(Completer *completer, const char *separators)
{
    for (const char *c = completer->word; *c; c++)
        if (strchr(separators, *c)) completer->word = c + 1;
}

/* The name that ends at `end`. */
static void name_before(const Completer *completer, const char *end, char *name, size_t size)
{
    const char *start = end;
    while (start > completer->line && (start[-1] == '_' || isalnum((uint8_t)start[-1])))
        start--;
    format_into(name, size, "%.*s", (int)(end - start), start);
}

static void complete_field(Completer *completer)
{
    const StructType *owner = completer->machine->type->structs;
    const char *bracket = completer->word - 1;
    while (bracket > completer->line && *bracket != '[')
        bracket--;
    char name[64];
    name_before(completer, bracket, name, sizeof name);
    for (const StructType *type = owner; type->name; type++)
        if (same(type->name, name)) owner = type;
    offer_variables(completer, owner->fields);
}

static void complete_index(Completer *completer)
{
    const MachineType *tables = completer->machine->type;
    char name[64];
    name_before(completer, completer->word - 1, name, sizeof name);
    bool is_struct = false;
    for (const StructType *type = tables->structs; type->name; type++) {
        if (same(type->name, name)) offer_symbols(completer, type->kind, loaded_scene(completer), "].");
        is_struct |= same(type->name, name);
    }
    Kind kind = memory_variable_named(completer->machine, name)
                    ? KIND_VARIABLE
                    : kind_named(completer->machine->program->symbols.kinds, name, strlen(name));
    if (kind != KIND_ANY && !is_struct) offer_symbols(completer, kind, loaded_scene(completer), "]");
}

static void complete_expression(Completer *completer)
{
    const MachineType *tables = completer->machine->type;
    narrow(completer, "[]().+-*/%&|^!~<>=?: ");
    char before = completer->word[-1];
    if (before == '.' && completer->word[-2] != '.') {
        complete_field(completer);
    } else if (before == '[') {
        complete_index(completer);
    } else {
        offer_variables(completer, tables->variables);
        offer_variables(completer, memory_variables);
        for (const Function *function = completer->machine->game->functions; function && function->name;
             function++)
            offer(completer, function->name, "(");
        offer_variables(completer, tables->memory_words);
        if (completer->word[0]) offer_variables(completer, tables->structs->fields);
        for (const StructType *type = tables->structs; type->name; type++)
            offer(completer, type->name, "[");
        offer_symbols(completer, KIND_ANY, loaded_scene(completer), "");
    }
}

static void offer_scenes(Completer *completer, const char *ending)
{
    Program *program = completer->machine->program;
    SCOPED IntList all = program_all_scenes(program);
    array_each (scene, &all) {
        SCOPED Text name = {0};
        program_add_scene_name(program, &name, *scene);
        offer(completer, text_string(&name), ending);
    }
}

static void complete_location(Completer *completer)
{
    Program *program = completer->machine->program;
    int scene = loaded_scene(completer);
    const char *colon = strchr(completer->word, ':');
    if (colon) {
        SCOPED char *name = copy_chars(completer->word, (size_t)(colon - completer->word));
        scene = program_find_scene(program, name);
        completer->word = colon + 1;
    } else if (program->scenes.count > 1 && !program_is_one_scene(program) ? completer->word[0] != '\0'
                                                                           : scene == NOWHERE) {
        offer_scenes(completer, ":");
    }
    if (scene == NOWHERE) return;
    array_each (record, &program_scene(program, scene)->records) {
        const Symbol *name = symbols_find(&program->symbols, KIND_CONTEXT, record->context, scene);
        if (!program->type->shares_space) offer(completer, record->label, "");
        if (name) offer(completer, name->name, "");
    }
    offer_symbols(completer, KIND_CODE, scene, "");
}

static void complete_file(Completer *completer)
{
    SCOPED char *path = copy_chars(completer->word, (size_t)(path_name(completer->word) - completer->word));
    completer->word = path_name(completer->word);
    SCOPED_BY(strings_free) StringList unquoted = split_words(path);
    DIR *folder = opendir(unquoted.count ? unquoted.items[0] : ".");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (entry->d_name[0] == '.' && completer->word[0] != '.') continue;
        SCOPED Text name = {0};
        for (const char *c = entry->d_name; *c; c++)
            text_printf(&name, "%s%c", strchr(" \"'\\", *c) ? "\\" : "", *c);
        struct stat status;
        bool is_folder = fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
        offer(completer, text_string(&name), is_folder ? "/" : " ");
    }
    if (folder) closedir(folder);
}

static void offer_mnemonics(Completer *completer)
{
    SCOPED FormList forms = program_forms(completer->machine->program);
    array_each (form, &forms)
        offer(completer, form->mnemonic, " ");
}

/* With `first`, the second words that can follow it; without, every first word. */
static void offer_commands(Completer *completer, const char *first, size_t first_length)
{
    array_each (command, &completer->session->commands) {
        size_t length = strcspn(command->name, " ");
        if (command->game && (!completer->machine || command->game != completer->machine->game)) continue;
        if (!first)
            offer_part(completer, command->name, length, " ");
        else if (command->name[length] && first_length <= length &&
                 strncmp(command->name, first, first_length) == 0)
            offer(completer, command->name + length + 1, " ");
    }
}

/* After a kind come the names of that kind. */
static void complete_query(Completer *completer, bool after_kind)
{
    char before[64];
    name_before(completer, completer->word - 1, before, sizeof before);
    SCOPED QueryWords words = query_words(completer->machine->program);
    array_each (each, &words) {
        if (!after_kind) offer(completer, each->word, " ");
        if (after_kind && same(each->word, before) && each->kind != KIND_SCENE)
            offer_symbols(completer, each->kind, loaded_scene(completer), " ");
    }
    if (same(before, "scene")) offer_scenes(completer, " ");
    if (same(before, "op")) offer_mnemonics(completer);
    if (same(before, "at")) complete_location(completer);
}

static void complete_argument(Completer *completer, const Parameter *wanted)
{
    Holding holds = wanted->holds;
    if (wanted->type == ARG_KEYWORD) offer_choices(completer, wanted->name);
    if (wanted->type == ARG_FILE || holds == HOLDS_FILES) complete_file(completer);
    if (holds == HOLDS_TOPIC) offer_commands(completer, NULL, 0);
    if (!completer->machine) return;
    if (holds == HOLDS_MNEMONIC || (holds == HOLDS_TOPIC && completer->word[0])) offer_mnemonics(completer);
    if (holds == HOLDS_QUERY || holds == HOLDS_QUERY_ID) complete_query(completer, holds == HOLDS_QUERY_ID);
    if (wanted->type == ARG_SCENE) offer_scenes(completer, " ");
    if (wanted->type == ARG_LOCATION || holds == HOLDS_LOCATION) complete_location(completer);
    Kind kind = parameter_kind(wanted, completer->machine->program);
    if (wanted->type == ARG_NUMBER && kind != KIND_NUMBER)
        offer_symbols(completer, kind, loaded_scene(completer), " ");
    if (wanted->type == ARG_EXPR || wanted->type == ARG_SPAN || holds == HOLDS_EXPRESSION)
        complete_expression(completer);
}

/* The word is for whichever argument would take it once it is longer. */
static void complete_arguments(Completer *completer, const Command *command, const char *rest)
{
    SCOPED_BY(args_free) Args args = {command};
    Error incomplete;
    SCOPED char *longer = copy_formatted("%s_", rest);
    args_match(&args, longer, &incomplete);
    for (size_t i = 0; completer->word[0] == '-' && i < args.count; i++)
        if (args.items[i].is.is_option) offer(completer, args.items[i].is.name, " ");
    if (args.last && completer->word[0] != '-') complete_argument(completer, &args.last->is);
}

static int alphabetical(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

Completion session_complete(const Session *session, const char *line)
{
    const char *first = skip_spaces(line), *word = first, *rest = NULL;
    size_t position = 0;
    for (; word[word_length(word)]; position++)
        word = skip_spaces(word + word_length(word));
    const Debugger *debugger = session_debugger(session);
    Completer completer = {session, debugger ? debugger->machine : NULL, line, word};

    const Command *command = position ? session_find_command(session, line, &rest, IGNORED) : NULL;
    bool is_one_word = command && !strchr(command->name, ' ');
    if (position == 0) offer_commands(&completer, NULL, 0);
    if (position == 1 && !strpbrk(word, "[."))
        offer_commands(&completer, is_one_word ? command->name : first,
                       is_one_word ? strlen(command->name) : word_length(first));
    if (command && rest < word) complete_arguments(&completer, command, rest);

    array_sort(&completer.found, alphabetical);
    for (size_t i = completer.found.count; i-- > 1;) {
        if (!same(completer.found.items[i], completer.found.items[i - 1])) continue;
        free(completer.found.items[i]);
        array_remove(&completer.found, i);
    }
    return (Completion){(size_t)(completer.word - line), completer.found};
}
