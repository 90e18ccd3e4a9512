/* The line being typed. libedit edits it and keeps the history, but never touches the user's terminal: curses
 * reads every key and draws every cell. */
#pragma once

#include "base/text.h"
#include "tui/view/terminal.h"

typedef struct Prompt Prompt;

typedef struct {
    /* Waits for the next key that is meant for the line. NO_KEY abandons the line. */
    Key (*next_key)(void *data);

    /* Called for Tab, with the text before the cursor. */
    void (*complete)(void *data, const char *before);
    void *data;
} PromptHooks;

/* Loads the history of earlier runs. NULL on an error. */
Prompt *prompt_new(PromptHooks hooks, Error *error);
void prompt_free(Prompt *prompt);

/* Reads a line, which the caller frees, and adds it to the history. NULL if it was abandoned. */
char *prompt_read(Prompt *prompt);

/* Replaces `count` bytes before the cursor, or the whole line. */
void prompt_insert(Prompt *prompt, size_t count, const char *text);
void prompt_replace(Prompt *prompt, const char *text);
bool prompt_is_empty(const Prompt *prompt);

typedef struct {
    Text before, after; /* the cursor */
    Text search;        /* the prompt and text of Ctrl-R, while that is under way */
} PromptLine;

PromptLine prompt_line(const Prompt *prompt);
void prompt_line_free(PromptLine *line);
