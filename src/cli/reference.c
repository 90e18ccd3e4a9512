/* Writes the parts of the manual that follow from tables. It is a build tool, and is not installed.
 *
 * usage: reference PAGE...      Each PAGE is rewritten from a line `<!-- generated: PART -->` to its end.
 *        reference --check PAGE...
 *        reference --man TEMPLATE      Prints it, with each line `.\" generated: PART` filled in. */
#include "cli/cli.h"
#include "commands/table.h"
#include "shell/present.h"

enum { MAN_WIDTH = 72 };

/* Markdown. */

/* Outside code spans, Markdown's own signs need a backslash. */
static void add_cell(Text *page, const char *quote, const char *words)
{
    bool in_code = *quote;
    text_add(page, *words ? quote : "");
    for (const char *c = words; *c; c++) {
        in_code ^= *c == '`';
        if (*c == '|' || (!in_code && strchr("*<[", *c))) text_add_char(page, '\\');
        if (*c == '\n')
            text_add(page, "<br>");
        else
            text_add_char(page, *c);
    }
    text_add(page, *words ? quote : "");
}

static void add_command_row(Text *page, const Command *command)
{
    char typed[512];
    FORMAT(typed, "%s%s%s", command->name, command->usage[0] ? " " : "", command->usage);
    text_add(page, "| ");
    add_cell(page, "`", typed);
    text_add(page, " | ");
    add_cell(page, "`", command->abbreviation ? command->abbreviation : "");
    text_add(page, " | ");
    add_cell(page, "", command->summary);
    if (command->details) {
        text_add_char(page, ' ');
        add_cell(page, "", command->details);
    }
    text_add(page, " |\n");
}

static void add_command_tables(const Session *session, Text *page)
{
    array_each (command, &session->commands) {
        if (command_opens_group(session, command))
            text_printf(page, "\n## %s\n\n| Command | Short | Does |\n|---|---|---|\n", command->group);
        add_command_row(page, command);
    }
}

static void add_instruction_table(const Program *program, Text *page)
{
    text_add(page, "\n| Instruction | Bytes | Does | Evidence | Also known as |\n|---|---|---|---|---|\n");
    SCOPED FormList forms = program_forms(program);
    array_each (form, &forms) {
        const char *cells[] = {form->syntax, form->pattern, form->summary, form->certainty, form->aliases};
        for (size_t column = 0; column < COUNT(cells); column++) {
            text_add(page, column ? " | " : "| ");
            add_cell(page, column < 2 ? "`" : "", cells[column]);
        }
        text_add(page, " |\n");
    }
}

/* PART is `commands`, or the name of a VM. */
static bool add_page_part(const Session *session, const char *part, Text *page)
{
    size_t before = page->count;
    if (starts_with(part, "commands ")) add_command_tables(session, page);
    array_each (tab, &session->tabs)
        if (starts_with(part, (*tab)->debugger->machine->game->name))
            add_instruction_table((*tab)->debugger->machine->program, page);
    return page->count > before;
}

static bool update_page(const Session *session, const char *path, bool only_check, Error *error)
{
    static const char marker[] = "<!-- generated: ";
    SCOPED_BY(file_close) File file = {0};
    if (!file_open_text(&file, path, error)) return false;
    SCOPED char *old = copy_chars((const char *)file.data, file.size);
    const char *line = strstr(old, marker);
    SCOPED Text page = {0};
    if (line) text_printf(&page, "%.*s\n", (int)(line + strcspn(line, "\n") - old), old);

    bool ok = (line && add_page_part(session, line + strlen(marker), &page)) ||
              fail(error, "%s: it names no part to generate", path);
    if (ok && !same(old, text_string(&page)))
        ok = only_check ? fail(error, "%s is out of date; run `ninja -C build update-reference`", path)
                        : file_write(path, text_bytes(&page), error);
    return ok;
}

/* mdoc. */

/* Each sentence starts a line, and code is bold. */
static void print_sentences(const char *words)
{
    bool in_code = false;
    int column = printf("\\&");
    for (const char *c = words; *c; c++) {
        bool ends_sentence = c > words && c[-1] == '.';
        if (*c == ' ' && (ends_sentence || column + (int)strcspn(c + 1, " ") >= MAN_WIDTH))
            column = printf("\n\\&");
        else if (*c == '\n')
            column = printf("\n.br\n\\&") - (int)strlen("\n.br");
        else if (*c == '`')
            column += printf("%s", (in_code = !in_code) ? "\\fB" : "\\fR");
        else
            column += printf(*c == '\\' ? "\\e" : *c == '-' ? "\\-" : "%c", *c);
    }
    putchar('\n');
}

static void print_options(const Option *option)
{
    for (; option->name; option++) {
        printf(".It ");
        if (option->letter) printf("Fl %s , ", option->letter + 1);
        SCOPED Text value = {0};
        option_add_value(option, &value);
        printf("Fl %s%s%s\n", option->name + 1, value.count ? " Ar " : "", text_string(&value));
        print_sentences(option->summary);
    }
}

static void print_synopsis(const Session *session)
{
    array_each (command, &session->commands)
        if (command->traits & IN_SHELL)
            printf(".Nm\n.Cm %s\n.No \"%s%s\"\n", command->name, command->traits & NO_MACHINE ? "" : "FILE ",
                   command->usage);
}

static void print_commands(const Session *session)
{
    array_each (command, &session->commands) {
        if (command_opens_group(session, command))
            printf("%s.Ss %s\n.Bl -tag -width Ds\n", command == session->commands.items ? "" : ".El\n",
                   command->group);
        printf(".It Ic \"%s\"", command->name);
        if (command->usage[0]) printf(" No \"\\&%s\"", command->usage);
        putchar('\n');
        print_sentences(command->summary);
        if (command->details) print_sentences(command->details);
    }
    puts(".El");
}

static bool print_man_page(const Session *session, const char *path, Error *error)
{
    FILE *template = fopen(path, "re");
    if (!template) return fail(error, "%s: cannot be read", path);
    for (char line[256]; fgets(line, sizeof line, template);) {
        if (same(line, ".\\\" generated: synopsis\n")) {
            print_synopsis(session);
        } else if (same(line, ".\\\" generated: options\n")) {
            print_options(program_options);
            print_options(open_options);
        } else if (same(line, ".\\\" generated: commands\n")) {
            print_commands(session);
        } else {
            fputs(line, stdout);
        }
    }
    fclose(template);
    return true;
}

int main(int argc, char **argv)
{
    Session *session = session_new(command_groups);
    SCOPED_BY(reply_free) Reply demo = reply_new(session);
    bool ok = session_open(session, &(OpenOptions){0}, false, &demo); /* which has a machine of each VM */
    bool only_check = argc > 1 && same(argv[1], "--check");
    if (argc == 3 && same(argv[1], "--man"))
        ok = ok && print_man_page(session, argv[2], &demo.error);
    else
        for (int i = 1 + only_check; ok && i < argc; i++)
            ok = update_page(session, argv[i], only_check, &demo.error);
    if (!ok) fprintf(stderr, "%s\n", demo.error.message);
    session_free(session);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
