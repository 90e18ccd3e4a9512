/* The `reach` command, whose row is beside that of `xref`. */
#pragma once

#include "command/command.h"

bool run_reach(Session *session, const Args *args, Reply *reply);
void show_reach(const json_t *data, Text *text);
