/* Runs the user's editor, for both front ends. */
#pragma once

#include "shell/session.h"

/* Serves a reply for as long as it wants WANT_EDITOR. The terminal must be the shell's meanwhile, between the
 * calls of `leave` and `come_back`; with those null, the editor's output goes to standard error. */
void serve_editor(Session *session, Reply *reply, void (*leave)(void), void (*come_back)(void));
