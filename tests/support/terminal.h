/* The real program in a pseudo-terminal, with libvterm to say what a user would see. */
#pragma once

#include "support/test.h"

#include <sys/types.h>
#include <termios.h>
#include <vterm.h>

#define KEY_UP_ARROW "\033OA"
#define KEY_DOWN_ARROW "\033OB"
#define KEY_RIGHT_ARROW "\033OC"
#define KEY_LEFT_ARROW "\033OD"
#define KEY_SHIFT_RIGHT "\033[1;2C"
#define KEY_F2 "\033OQ"
#define KEY_F4 "\033OS"
#define KEY_F5 "\033[15~"
#define KEY_F6 "\033[17~"
#define KEY_F7 "\033[18~"
#define KEY_F8 "\033[19~"
#define KEY_F9 "\033[20~"

typedef struct {
    pid_t child;
    int master, slave;
    struct termios modes; /* as they were before the program started */
    VTerm *vterm;
    Text raw; /* all that the program has written */
} Terminal;

/* Starts `$SCENEDBG arguments`, which the shell splits. */
Terminal terminal_start(int columns, int rows, const char *arguments);
void terminal_type(Terminal *terminal, const char *keys);
void terminal_click(Terminal *terminal, int column, int row);
void terminal_drag(Terminal *terminal, int column, int row, int to_column, int to_row);
void terminal_resize(Terminal *terminal, int columns, int rows);

/* Takes in what the program has written, waiting at most `milliseconds` for the first of it. */
bool terminal_pump(Terminal *terminal, int milliseconds);

/* The rows, without trailing spaces. */
const char *terminal_screen(const Terminal *terminal);

/* Each waits until the screen is so, and fails the test if that does not happen. */
const char *terminal_expect(Terminal *terminal, const char *text);
void terminal_expect_gone(Terminal *terminal, const char *text);

/* The screen must become tests/data/screens/NAME.txt. With UPDATE_SCREENS=1, that file is written instead. */
void terminal_expect_picture(Terminal *terminal, const char *name);

/* Waits for the program to end, checks that it left the terminal as it found it, and returns its exit status.
 */
int terminal_finish(Terminal *terminal);
