/* Help on commands, instructions and notation. */
#include "shell/query.h"
#include "shell/session.h"

enum { SUMMARY_COLUMN = 22, HELP_WIDTH = 78 };

static void add_notation(const char *topic, Text *text)
{
    bool of_locations = same(topic, "locations");
    if (!of_locations && !same(topic, "expressions")) return;
    text_add(text,
             of_locations
                 ? "king, crown     the name of a record, a label or a subroutine\n"
                   "king.audience   a label of one record\n"
                   "town.s:70       a line of source\n"
                   "*0x80110052     whatever is at an address\n"
                   ".   +0x1c       the current instruction; an offset in its record\n"
                 : "Expressions have C's operators, and numbers such as 31, 0x1f, $1f and 1fh.\n"
                   "king_crowned    a named flag or variable; other names stand for their numbers\n"
                   "ctx[ID].x       a field of a context, also written king.x; `info fields` lists them\n"
                   "u8[A] u16[A]    memory; also u24 and u32\n"
                   "&X              the address of any of those\n"
                   "pc step frame   where and when the machine is\n"
                   "old new         the two values, in a watch's condition\n");
    for (const Loader *const *loader = loaders; *loader; loader++) {
        const Game *game = (*loader)->game;
        const char *lines = of_locations ? game->location_help : game->expression_help;
        if (lines) text_printf(text, "In the %s VM:\n%s", game->name, lines);
    }
}

static void add_wrapped(Text *text, const char *paragraph)
{
    while (*paragraph) {
        size_t length = strlen(paragraph);
        if (length > HELP_WIDTH)
            for (length = HELP_WIDTH; length > 1 && paragraph[length] != ' ';)
                length--;
        text_printf(text, "  %.*s\n", (int)length, paragraph);
        paragraph += length + (paragraph[length] == ' ');
    }
}

static void add_summary(Text *text, const Command *command)
{
    size_t start = text->count;
    text_printf(text, "  %s", command->name);
    if (command->abbreviation)
        text_printf(text, ", %.*s", (int)strcspn(command->abbreviation, " "), command->abbreviation);
    text_add_spaces(text, MAX(SUMMARY_COLUMN - (int)(text->count - start), 1));
    text_printf(text, "%s\n", command->summary);
}

static void add_overview(const Session *session, Text *text)
{
    array_each (command, &session->commands) {
        if (command_opens_group(session, command)) text_printf(text, "%s\n", command->group);
        add_summary(text, command);
    }
    text_add(text, "`help NAME` explains a command or an instruction, `help locations` and `help "
                   "expressions` the notation.\n");
}

static void add_command(Text *text, const Command *command)
{
    text_printf(text, "%s%s%s\n", command->name, command->usage[0] ? " " : "", command->usage);
    add_wrapped(text, command->summary);
    if (command->details) add_wrapped(text, command->details);
    if (command->abbreviation) text_printf(text, "  Short form: %s\n", command->abbreviation);
}

static void add_kinds(const Program *program, Text *text)
{
    SCOPED Text kinds = {0};
    SCOPED QueryWords words = query_words(program);
    text_printf(&kinds, "In the %s VM, KIND is one of", program->game->name);
    array_each (each, &words)
        text_printf(&kinds, " %s%c", each->word, each == array_last(&words) ? '.' : ',');
    add_wrapped(text, text_string(&kinds));
}

/* The command of that name, and those that it is the first word of. */
static void add_commands(const Session *session, const char *topic, Text *text)
{
    array_each (command, &session->commands) {
        if (!same(command->name, topic) && !(command->abbreviation && same(command->abbreviation, topic)))
            continue;
        add_command(text, command);
        Parameter parameters[ARGS_LIMIT];
        if (session->tabs.count && usage_parameters(command->usage, parameters) &&
            parameters->holds == HOLDS_QUERY)
            add_kinds(session_machine(session)->program, text);
    }
    array_each (command, &session->commands)
        if (starts_with(command->name, topic) && command->name[strlen(topic)] == ' ')
            add_summary(text, command);
}

static void add_instructions(const Program *program, const char *topic, Text *text, Error *error)
{
    SCOPED FormList forms = {0};
    program_match_forms(program, topic, &forms, error);
    array_each (form, &forms) {
        text_printf(text, "%s\n", form->syntax);
        add_wrapped(text, form->summary);
        if (forms.count > 3) continue;
        text_printf(text, "  Bytes: %s\n  Evidence: %s\n", form->pattern, form->certainty);
        if (form->aliases[0]) text_printf(text, "  Also known as: %s\n", form->aliases);
    }
}

static bool help(Session *session, const Args *args, Reply *reply)
{
    const char *topic = arg_text(args, "TOPIC");
    SCOPED Text text = {0};
    if (topic) {
        add_notation(topic, &text);
        add_commands(session, topic, &text);
    } else {
        add_overview(session, &text);
    }
    bool is_command = text.count > 0;
    for (size_t i = 0; topic && i < session->tabs.count && (i == 0 || !text.count); i++) {
        const Program *program =
            session->tabs.items[(session->selected + i) % session->tabs.count]->debugger->machine->program;
        Error error;
        if (!is_command || strlen(topic) > 2)
            add_instructions(program, topic, &text, i ? &error : &reply->error);
    }

    const char *rest = NULL;
    Error as_command = {""};
    const Command *command =
        topic && !text.count ? session_find_command(session, topic, &rest, &as_command) : NULL;
    if (command) add_command(&text, command);
    if (!text.count && (as_command.code == ERROR_MISSPELT || reply->error.code != ERROR_MISSPELT))
        reply->error = as_command;
    bool found = text.count > 0;
    if (found) reply_say(reply, "%s", text_string(&text));
    return found;
}

const Command help_commands[] = {
    {"help", "h", "[TOPIC...]", help, NULL, NO_MACHINE, "Explain a command, an instruction or the notation.",
     "An instruction can be named by its mnemonic, a glob, its community name or its bytes."},
    {0},
};
