/* What the files that take the user's keys and clicks share. */
#pragma once

#include "tui/screen.h"

enum { ENTER = '\r' };

/* subjects.c: the keys that act on what is under a pane's cursor. */

bool subject_under_cursor(Screen *screen, Pane *pane, Subject *subject);

/* False if the key does nothing to it. */
bool act_on_subject(Screen *screen, Pane *pane, Key key);
void add_subject_hints(Screen *screen, const Subject *subject, Line *line);

/* Whether the selected machine has the command that a line starts with. */
bool command_exists(const Screen *screen, const char *line);

/* Adds a key and what it does to the bottom line, if there is room. */
void add_hint(Line *line, const char *label, const char *hint);

/* player.c: with the keys in the Stage, the user is the player. */

bool steers_player(const Screen *screen);

/* False if the key is not one of the player's. */
bool take_player_key(Screen *screen, Key key);
void add_player_hints(Screen *screen, Line *line);

/* mouse.c */

void take_mouse(Screen *screen);
