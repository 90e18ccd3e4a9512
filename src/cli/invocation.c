#include "cli/cli.h"
#include "shell/args.h"

#define SETS(member) offsetof(Invocation, member)

const Option program_options[] = {
    {"--eval", "-e", "CMD", "Run a command. May be repeated.", SETS(scripts)},
    {"--commands", "-x", "FILE", "Run a file of commands; - reads standard input a line at a time.",
     SETS(scripts)},
    {"--batch", "-b", NULL, "Use no screen, and stop at the first failed command.", SETS(batch)},
    {"--json", NULL, NULL, "Batch, with one JSON object on one line for each command.", SETS(json)},
    {"--keep-going", NULL, NULL, "Go on after a failed command.", SETS(keep_going)},
    {"--log", NULL, "FILE", "Write every engine call as JSON Lines.", SETS(log)},
    {"--keep-notes", NULL, NULL, "Restore breakpoints and save notes in a batch run too.", SETS(keep_notes)},
    {"--no-notes", NULL, NULL, "Neither read the game's notes nor save them.", SETS(no_notes)},
    {"--no-mouse", NULL, NULL, "Leave the mouse to the terminal.", SETS(no_mouse)},
    {"--help", "-h", NULL, "Show the options.", SETS(help)},
    {"--version", NULL, NULL, "Show the version.", SETS(version)},
    {0},
};

static void set_option(Invocation *invocation, const Option *option, const char *value)
{
    if (option->member == SETS(scripts))
        array_push(&invocation->scripts, (Script){same(option->value, "FILE"), value});
    else
        option_set(option, value, invocation);
    invocation->batch |= invocation->json;
}

static const Command *shell_command(const Session *session, const char *word)
{
    array_each (command, &session->commands)
        if (command->traits & IN_SHELL && same(command->name, word)) return command;
    return NULL;
}

static bool unknown_option(const char *word, Error *error)
{
    Suggestion suggestion = {.typed = word};
    for (const Option *option = program_options; option->name; option++)
        suggestion_offer(&suggestion, option->name);
    for (const Option *option = open_options; option->name; option++)
        suggestion_offer(&suggestion, option->name);
    return fail_unknown(error, "option", &suggestion);
}

/* How many words from `word` are an option of the shell command itself. */
static size_t command_option_size(const Command *command, const char *word)
{
    Parameter parameters[ARGS_LIMIT];
    for (size_t i = 0, count = usage_parameters(command->usage, parameters); i < count; i++)
        if (parameters[i].is_option && same(parameters[i].name, word))
            return parameters[i].type == ARG_SWITCH ? 1 : 2;
    return 0;
}

static void pass_to_command(Invocation *invocation, const char *word)
{
    text_add_char(&invocation->shell_command, ' ');
    add_quoted_word(&invocation->shell_command, word);
}

/* Source straight after FILE opens with it, as it does where there is no command. */
static bool follows_file(const Invocation *invocation, const Command *command, const char *word)
{
    return invocation->open.file && !invocation->open.scene && is_named_as_source(word) &&
           same(text_string(&invocation->shell_command), command->name);
}

static bool take_word(Invocation *invocation, const Session *session, const Command **command,
                      const char *word, Error *error)
{
    OpenOptions *open = &invocation->open;
    if (!*command && !open->file && (*command = shell_command(session, word))) {
        text_add(&invocation->shell_command, word);
        invocation->batch = open->only_reads = true;
        invocation->opens_nothing = (*command)->traits & NO_MACHINE;
    } else if (*command && (invocation->opens_nothing || open->file || open->hex) &&
               !follows_file(invocation, *command, word)) {
        pass_to_command(invocation, word);
    } else {
        return open_options_add_word(open, word, error);
    }
    return true;
}

/* A command that opens its own files gets the options that say how, wherever they were written. */
static bool pass_open_options(Invocation *invocation, const Command *command, Error *error)
{
    const OpenOptions *open = &invocation->open;
    for (const Option *option = open_options; option->name; option++) {
        const char *value = open_options_get(open, option);
        if (!value || value == open->notes) continue;
        if (!command_option_size(command, option->name))
            return fail(error, "`%s` does not take %s; run it with -e on the opened game", command->name,
                        option->name);
        pass_to_command(invocation, option->name);
        pass_to_command(invocation, value);
    }
    return true;
}

/* A wrong count of arguments is bad usage, and is found before any file is opened. */
static bool check_shell_command(Invocation *invocation, const Command *command, Error *error)
{
    if (!invocation->opens_nothing && open_options_empty(&invocation->open))
        return fail(error, "usage: scenedbg %s FILE %s", command->name, command->usage);
    if (invocation->opens_nothing && !pass_open_options(invocation, command, error)) return false;
    SCOPED_BY(args_free) Args args = {.command = command};
    return args_match(&args, text_string(&invocation->shell_command) + strlen(command->name), error);
}

bool invocation_parse(Invocation *invocation, const Session *session, char *const *words, size_t count,
                      Error *error)
{
    const Command *command = NULL;
    bool only_words = false;
    for (size_t i = 0, size; i < count;) {
        const char *word = words[i], *value = NULL;
        const Option *option = NULL;
        bool missing = false;
        if (only_words || word[0] != '-' || word[1] == '\0') {
            if (!take_word(invocation, session, &command, words[i++], error)) return false;
        } else if (same(word, "--")) {
            only_words = ++i;
        } else if (command && (size = command_option_size(command, word))) {
            for (; size && i < count; size--)
                pass_to_command(invocation, words[i++]);
        } else if ((option = option_take(program_options, words, count, &i, &value, &missing))) {
            set_option(invocation, option, value);
        } else if (!missing && (option = option_take(open_options, words, count, &i, &value, &missing))) {
            open_options_set(&invocation->open, option, value);
        } else {
            return missing ? fail(error, "a value must follow %s", word) : unknown_option(word, error);
        }
    }
    return invocation->help || (load_check_usage(&invocation->open, error) &&
                                (!command || check_shell_command(invocation, command, error)));
}

void invocation_free(Invocation *invocation)
{
    open_options_free(&invocation->open);
    array_free(&invocation->scripts);
    array_free(&invocation->shell_command);
}

static void add_options(const Option *option, Text *text)
{
    enum { SUMMARY_COLUMN = 26 };
    for (; option->name; option++) {
        size_t start = text->count;
        text_printf(text, "  %s%s%s ", option->letter ? option->letter : "", option->letter ? ", " : "",
                    option->name);
        option_add_value(option, text);
        text_add_spaces(text, MAX(SUMMARY_COLUMN - (int)(text->count - start), 2));
        text_printf(text, "%s\n", option->summary);
    }
}

void add_usage(const Session *session, Text *text)
{
    text_add(text, "usage: scenedbg [OPTIONS] [FILE [SCENE]]\n");
    array_each (command, &session->commands)
        if (command->traits & IN_SHELL)
            text_printf(text, "       scenedbg %s %s%s\n", command->name,
                        command->traits & NO_MACHINE ? "" : "FILE ", command->usage);
    text_add(text, "\nA debugger for the script VMs of");
    for (const Loader *const *loader = loaders; *loader; loader++) {
        const Game *game = (*loader)->game;
        text_printf(text, "%s %s",
                    loader == loaders ? ""
                    : loader[1]       ? ","
                                      : " and",
                    game->title ? game->title : game->name);
    }
    text_add(text, ".\nFILE is recognised by its content. With none, the demo opens.\n\n");
    add_options(program_options, text);
    add_options(open_options, text);
    text_add(text, "\n`scenedbg -b -e help` lists the commands.\n");
}
