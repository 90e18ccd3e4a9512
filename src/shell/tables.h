/* The commands that a game's tables of data become. */
#pragma once

#include "game/tables.h"
#include "shell/session.h"

Command table_command(const Game *game, const DataTable *table);

/* The rows that a number or a name stands for. The caller frees the list. */
IntList table_rows_named(const Program *program, const DataTable *table, const char *which);
