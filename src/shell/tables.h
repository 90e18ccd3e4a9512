/* The commands that a game's tables of data become. */
#pragma once

#include "game/tables.h"
#include "shell/session.h"

Command table_command(const Game *game, const DataTable *table);

/* The one row that is asked for by its number or its symbol; NOWHERE if the text is words to look for. */
int64_t table_row_asked_for(const Debugger *debugger, const DataTable *table, const char *which);
