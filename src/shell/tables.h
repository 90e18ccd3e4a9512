/* The commands that a game's tables of data become. */
#pragma once

#include "game/tables.h"
#include "shell/session.h"

Command table_command(const Game *game, const DataTable *table);
