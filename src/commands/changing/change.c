/* `change`: a cell of one of the game's tables, as an edit. */
#include "commands/changing/edit.h"
#include "shell/args.h"
#include "shell/editing.h"
#include "shell/tables.h"

/* Its name may be singular. */
static const DataTable *find_table(const Game *game, const char *word, Error *error)
{
    SCOPED Text names = {0};
    for (const DataTable *table = game->tables; table && table->name; table++) {
        if (!table->change) continue;
        if (starts_with(table->name, word) && strlen(word) + 1 >= strlen(table->name)) return table;
        text_printf(&names, "%s%s", names.count ? ", " : "", table->name);
    }
    if (!names.count) return fail_with(NULL, error, "the %s VM has no tables to change", game->name);
    return fail_with(NULL, error, "the tables that can be changed are %s", text_string(&names));
}

static bool change(Session *session, const Args *args, Reply *reply)
{
    const Debugger *debugger = session_debugger(session);
    const DataTable *table = find_table(debugger->machine->game, arg_text(args, "TABLE"), &reply->error);
    if (!table || !session_can_edit(session, reply)) return false;
    const Program *program = debugger->machine->program;
    const char *which = arg_text(args, "WHICH");
    SCOPED IntList rows = table_rows_named(program, table, which);
    int64_t id = 0;
    if (!rows.count)
        return reply_fail(reply, "give the number or the name of a row, as `%s` lists it", table->command);
    if (!symbols_choose(&program->symbols, table->kind, which, &rows, &id, &reply->error)) return false;

    CellChange cell = {(int)id, arg_text(args, "COLUMN"), {arg_text(args, "WORD")}};
    cell.value.is_number = evaluate_number(NULL, KIND_NUMBER, cell.value.text, &cell.value.number, IGNORED);
    SCOPED Text source = {0};
    Location at;
    return table->change(program, table, cell, &at, &source, &reply->error) &&
           edit_instruction(session, at, text_string(&source), reply);
}

const Command change_commands[] = {
    {"change", NULL, "TABLE WHICH COLUMN WORD", change, show_edit, SWITCHES,
     "Change a cell of one of the game's tables, and replay your inputs.",
     "TABLE is one that `info` lists, such as species. WHICH is a row's number or name, and WORD the new "
     "number or name. It is an edit: `undo` takes it back, and `patch` writes it."},
    {0},
};
