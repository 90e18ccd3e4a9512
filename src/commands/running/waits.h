/* `why` with no place: who waits for what, and why nothing releases them. */
#pragma once

#include "shell/session.h"

/* Sets `waits`, and `deadlock` to those that wait for one another. */
bool explain_waits(Session *session, Reply *reply);
void show_waits(const json_t *data, Text *text);
