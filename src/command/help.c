/* Help on commands, instructions and notation, and the commands that only the screen can serve. */
#include "command/handlers.h"

enum { SUMMARY_COLUMN = 22, HELP_WIDTH = 78 };

static const struct {
    const char *name, *text;
} topics[] = {
    {"locations", "P2[3]            the first instruction of a record: P0 objects, P1 actors, P2 cutscenes\n"
                  "P2[3]+0x1c       an offset from the record's first byte\n"
                  "town01:P2[3]     a record of another scene\n"
                  "king, crown      the name of a record, a label or a subroutine\n"
                  "0c:5dcf          a bank and an address, in hex (acc24)\n"
                  "*0x80110052      whatever is at an address\n"
                  ".  +0x1c         the current instruction; an offset in its record\n"},
    {"expressions",
     "Expressions have C's operators, and numbers such as 31, 0x1f, $1f and 1fh.\n"
     "flag[0x142]      a story flag; also gflag[N], and lflag[N] and cflag[N] of the selected context\n"
     "flag[A..B]       a range, for watch, print and set; flag[*] is the whole bank\n"
     "king_crowned     a named flag or variable; other names stand for their numbers\n"
     "ctx[ID].x        a field of a context, also written king.x; `info fields` lists them\n"
     "gold, var[0]     the game's variables; `info variables` lists them\n"
     "u8[A] u16[A]     memory; also u24 and u32, and on acc24 byte[c947], word[c947] and long[c947]\n"
     "&gold            the address of any of those\n"
     "pc step frame    where and when the machine is\n"
     "old new          the two values, in a watch's condition\n"},
};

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

/* The command of that name, and those that it is the first word of. */
static void add_commands(const Session *session, const char *topic, Text *text)
{
    array_each (command, &session->commands) {
        if (same(command->name, topic) || (command->abbreviation && same(command->abbreviation, topic)))
            add_command(text, command);
    }
    array_each (command, &session->commands)
        if (starts_with(command->name, topic) && command->name[strlen(topic)] == ' ')
            add_summary(text, command);
}

static void add_instructions(const Program *program, const char *topic, Text *text, Error *error)
{
    bool *matches = program_match_forms(program, topic, error);
    FormInfo form;
    size_t count = 0;
    for (size_t i = 0; matches && program->vm->form_info(program, i, &form); i++)
        count += matches[i];
    for (size_t i = 0; matches && program->vm->form_info(program, i, &form); i++) {
        if (!matches[i]) continue;
        text_printf(text, "%s\n", form.syntax);
        add_wrapped(text, form.summary);
        if (count > 3) continue;
        text_printf(text, "  Bytes: %s\n  Evidence: %s\n", form.pattern, form.certainty);
        if (form.aliases[0]) text_printf(text, "  Also known as: %s\n", form.aliases);
    }
    free(matches);
}

static bool help(Session *session, const Args *args, Reply *reply)
{
    const char *topic = arg_text(args, "TOPIC");
    Text text = {0};
    if (!topic) add_overview(session, &text);
    for (size_t i = 0; topic && i < COUNT(topics); i++)
        if (same(topic, topics[i].name)) text_add(&text, topics[i].text);
    if (topic) add_commands(session, topic, &text);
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
    if (!text.count && (strstr(as_command.message, "mean") || !strstr(reply->error.message, "mean")))
        reply->error = as_command;
    bool found = text.count > 0;
    if (found) reply_say(reply, "%s", text_string(&text));
    array_free(&text);
    return found;
}

/* A script that was written for the screen still runs without one. */
static bool ask_screen(Session *session, const Args *args, Reply *reply)
{
    Text request = {0};
    text_add(&request, args->command->name);
    for (size_t i = 0; i < args->count; i++)
        if (args->items[i].given) text_printf(&request, " %s", args->items[i].text);
    reply->want = WANT_SCREEN;
    reply->subject = text_take(&request);
    return true;
}

static bool view(Session *session, const Args *args, Reply *reply)
{
    reply->location = arg(args, "LOC")->location;
    return ask_screen(session, args, reply);
}

static bool view_memory(Session *session, const Args *args, Reply *reply)
{
    const Machine *machine = session_machine(session);
    int64_t address = arg_number(args, "ADDR", 0);
    uint32_t offset = 0;
    if (address != (uint32_t)address || !machine->vm->translate(machine, (uint32_t)address, 1, &offset))
        return reply_fail(reply, "0x%llx is not in the game's memory", (unsigned long long)address);
    reply_set(reply, "address", json_integer(address));
    return ask_screen(session, args, reply);
}

const Command help_commands[] = {
    {"help", "h", "[TOPIC...]", help, NULL, NO_MACHINE, "Explain a command, an instruction or the notation.",
     "An instruction can be named by its mnemonic, a glob, its community name or its bytes."},
    {"pane", NULL, "NAME", ask_screen, NULL, NO_MACHINE, "Show a pane and give it the keys.",
     "NAME may also be next, previous or prompt."},
    {"zoom", NULL, "[NAME]", ask_screen, NULL, NO_MACHINE, "Give a pane the whole screen, or give it back."},
    {"view", "v", "LOC", view, NULL, 0, "Show a location in the Bytecode pane."},
    {"memory", NULL, "ADDR", view_memory, NULL, 0, "Show an address in the Memory pane."},
    {"set mouse", NULL, "on|off", ask_screen, NULL, NO_MACHINE,
     "Use the mouse, or leave it to the terminal for selecting text."},
    {0},
};
