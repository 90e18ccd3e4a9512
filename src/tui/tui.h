/* The curses front end. */
#pragma once

#include "shell/session.h"

typedef struct {
    const StringList *commands; /* to run first */
    const char *notes;          /* what opening the file had to say */
    bool mouse;
    int *ending_signal; /* receives the signal that ended it, or 0 */
} TuiOptions;

/* Takes over the terminal until the user quits, and restores it on every way out. */
bool tui_run(Session *session, const TuiOptions *options, Error *error);
