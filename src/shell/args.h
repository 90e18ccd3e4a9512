/* Reading a command's usage, and the words that were typed against it. */
#pragma once

#include "shell/command.h"
#include "shell/words.h"

/* Only shares the words out among the arguments. */
bool args_match(Args *args, const char *text, Error *error);

/* `text` is what follows the command's name. `debugger` may be null if no argument needs a machine. */
bool args_parse(Args *args, const Debugger *debugger, const char *text, Error *error);
void args_free(Args *args);

/* Parses and evaluates in the debugger's present scope. Names of `kind` stand for their numbers. */
bool evaluate_number(const Debugger *debugger, Kind kind, const char *text, int64_t *value, Error *error);
bool evaluate_location(const Debugger *debugger, const char *text, Location *at, Error *error);
