/* Reading the screen a pane at a time. */
#pragma once

#include "support/terminal.h"

/* A test of the screen runs at 80x24 and at 120x40. */
#define TEST_AT_BOTH_SIZES(name) TEST_EACH(name, 2)

/* Starts the program at one of those sizes, and waits for its first screen. */
Terminal screen_start(int size, const char *arguments);
void screen_quit(Terminal *terminal);

/* Types keys, and waits until the program has dealt with them and drawn the result. The prompt must then have
 * the keys. */
void screen_do(Terminal *terminal, const char *keys);

/* With its heading. It is empty if the pane is not on the screen. */
VTermRect pane_frame(const Terminal *terminal, const char *title);

/* The heading and the rows; or only row `row`, where 0 is the heading. */
const char *pane_text(const Terminal *terminal, const char *title);
const char *pane_row(const Terminal *terminal, const char *title, int row);

/* Waits until the pane shows the text. */
void pane_expect(Terminal *terminal, const char *title, const char *text);
