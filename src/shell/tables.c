#include "shell/tables.h"

#include "base/match.h"
#include "shell/args.h"
#include "shell/present.h"

static bool has_words(const TableRow *row, const char *words)
{
    array_each (cell, row)
        if (cell->text && find_any_case(cell->text, words)) return true;
    return false;
}

static json_t *json_row(int id, const TableRow *row)
{
    json_t *object = json_pack("{s:i}", "id", id);
    array_each (cell, row)
        json_put(object, cell->key, cell->text ? json_text(cell->text) : json_integer(cell->number));
    return object;
}

int64_t table_row_asked_for(const Debugger *debugger, const DataTable *table, const char *which)
{
    const Symbol *symbol =
        symbols_named(&debugger->machine->program->symbols, table->kind, which, EVERY_SCENE);
    int64_t id = 0;
    if (symbol) return symbol->id;
    return evaluate_number(NULL, table->kind, which, &id, IGNORED) && id >= 0 ? id : NOWHERE;
}

static bool list_table(Session *session, const Args *args, Reply *reply)
{
    const DataTable *table = args->command->data_table;
    SCOPED_BY(strings_free) StringList words = split_words(arg(args, "WHICH") ? arg_text(args, "WHICH") : "");
    const char *which = words.count == 1 ? words.items[0] : arg_text(args, "WHICH");
    int64_t only = which ? table_row_asked_for(session_debugger(session), table, which) : NOWHERE;
    json_t *rows = json_put_array(reply->data, table->name);
    bool is_empty = true;
    for (int id = table->first; id < table->end; id++) {
        SCOPED_BY(table_row_free) TableRow row = {0};
        table->fill(session_machine(session), table, id, &row);
        is_empty &= !row.count;
        if (row.count && (!which || (only == NOWHERE ? has_words(&row, which) : id == only)))
            json_array_append_new(rows, json_row(id, &row));
    }
    if (is_empty) return reply_fail(reply, "%s", table->if_empty);
    return json_array_size(rows) || reply_fail(reply, "`%s` has no row for `%s`", args->command->name, which);
}

Command table_command(const Game *game, const DataTable *table)
{
    return (Command){table->command,
                     .usage = "[WHICH...]",
                     .run = list_table,
                     .summary = table->summary,
                     .details = "WHICH picks a row by its number or its name, or those that have some words.",
                     .table = {table->name, table->columns},
                     .game = game,
                     .data_table = table};
}
