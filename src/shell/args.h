/* Reading a command's usage, and the words that were typed against it. */
#pragma once

#include "shell/command.h"

/* Only shares the words out among the arguments. */
bool args_match(Args *args, const char *text, Error *error);

/* `text` is what follows the command's name. `debugger` may be null if no argument needs a machine. */
bool args_parse(Args *args, const Debugger *debugger, const char *text, Error *error);
void args_free(Args *args);

/* The length of the word at `text`. Spaces inside quotes or brackets do not end it. */
size_t word_length(const char *text);

/* Splits as a shell would: quotes group, and a backslash protects a space or a quote. The caller frees the
 * list. */
StringList split_words(const char *text);

/* Appends a word so that split_words gives it back. */
void add_quoted_word(Text *text, const char *word);

/* Parses and evaluates in the debugger's present scope. Names of `kind` stand for their numbers. */
bool evaluate_number(const Debugger *debugger, Kind kind, const char *text, int64_t *value, Error *error);
bool evaluate_location(const Debugger *debugger, const char *text, Location *at, Error *error);
