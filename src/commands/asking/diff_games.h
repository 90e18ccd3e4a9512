/* The part of `diff` that compares scripts: two discs, scenes, sources or ROMs. */
#pragma once

#include "shell/session.h"

/* Sets `same`, and `changes`: `change` (removed, added or changed), `what`, `where`, `text`, and where they
 * apply `name`, `scene`, `entry`, `record` and `pc`. What is removed is placed in `before`, the rest in
 * `after`. */
bool diff_games(Session *session, Program *before, Program *after, bool code_only, Reply *reply);
void show_game_diff(const json_t *data, Text *text);
