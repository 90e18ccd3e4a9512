#include "shell/tables.h"

#include "base/match.h"
#include "shell/args.h"
#include "shell/present.h"

static json_t *json_row(int id, const TableRow *row)
{
    json_t *object = json_pack("{s:i}", "id", id);
    array_each (cell, row)
        json_put(object, cell->key, cell->text ? json_text(cell->text) : json_integer(cell->number));
    return object;
}

IntList table_rows_named(const Program *program, const DataTable *table, const char *which)
{
    IntList ids = program_ids_named(program, table->kind, which, table->first, table->end);
    const Symbol *symbol = symbols_named(&program->symbols, table->kind, which, EVERY_SCENE);
    int64_t id = symbol ? symbol->id : NOWHERE;
    if (!ids.count && (symbol || evaluate_number(NULL, table->kind, which, &id, IGNORED)) &&
        id >= table->first && id < table->end)
        array_push(&ids, (int)id);
    return ids;
}

/* Words are looked for only if they are no row's name or number. */
static bool is_asked_for(const TableRow *row, int id, const char *which, const IntList *named)
{
    if (named->count) return ints_have(named, id);
    array_each (cell, row)
        if (cell->text && has_words(cell->text, which)) return true;
    return false;
}

static bool list_table(Session *session, const Args *args, Reply *reply)
{
    const DataTable *table = args->command->data_table;
    SCOPED_BY(strings_free) StringList words = split_words(arg(args, "WHICH") ? arg_text(args, "WHICH") : "");
    const char *which = words.count == 1 ? words.items[0] : arg_text(args, "WHICH");
    SCOPED IntList named =
        which ? table_rows_named(session_machine(session)->program, table, which) : (IntList){0};
    json_t *rows = json_put_array(reply->data, table->name);
    bool is_empty = true;
    for (int id = table->first; id < table->end; id++) {
        SCOPED_BY(table_row_free) TableRow row = {0};
        table->fill(session_machine(session), table, id, &row);
        is_empty &= !row.count;
        if (row.count && (!which || is_asked_for(&row, id, which, &named)))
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
