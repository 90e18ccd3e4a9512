/* The terminal itself: entering and leaving curses, signals, and waiting for keys. */
#pragma once

#include "base/clock.h"
#include "base/error.h"

#include <curses.h>

/* A character, or one of curses' KEY_ codes with SPECIAL_KEY added. */
typedef int32_t Key;

enum { NO_KEY = -1, SPECIAL_KEY = 0x200000, ESCAPE = 0x1B, WAIT_FOREVER = -1 };
#define SPECIAL(code) (SPECIAL_KEY + (code))
#define CONTROL(letter) ((letter)&0x1F)

bool terminal_open(Error *error);
void terminal_close(void);
void terminal_use_mouse(bool on);

/* The next key, waiting at most `milliseconds` without using the processor. A signal ends the wait. */
Key terminal_key(int milliseconds);

/* The signal that has asked the program to end, or 0. Losing the terminal counts as SIGHUP. */
int terminal_ending_signal(void);

/* Gives the terminal back to the shell or to another program, and takes it again. */
void terminal_leave(void);
void terminal_return(void);

bool terminal_is_utf8(void);
