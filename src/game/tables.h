/* What a game supplies so that its tables of data, such as its items, can be listed and changed. */
#pragma once

#include "game/game.h"

/* A value in a row. A list of them owns its strings. */
typedef struct {
    const char *key;
    int64_t number;
    char *text; /* NULL for a number */
} TableCell;

typedef ARRAY(TableCell) TableRow;

static inline void table_row_free(TableRow *row)
{
    array_each (cell, row)
        free(cell->text);
    array_free(row);
}

typedef struct {
    int id;
    const char *key;
    VerbWord value;
} CellChange;

/* A list of them ends with a null name. */
typedef struct DataTable {
    const char *name, *command, *summary; /* such as "items", and the "info items" that lists it */
    const char *if_empty;                 /* why it can have no rows */
    const char *columns; /* the keys that text shows, as show_table takes them; "id" is the row's number */
    Kind kind;           /* of that number */
    int first, end;

    /* Appends the cells of a row; none if there is no such row. */
    void (*fill)(const Machine *machine, const struct DataTable *table, int id, TableRow *row);

    /* Optional. Appends the line of source that, in place of what is at `at`, gives a cell another value. */
    bool (*change)(const Program *program, const struct DataTable *table, CellChange change, Location *at,
                   Text *source, Error *error);
} DataTable;
