/* Explains in words why the scripts that are mid-way do not go on. */
#pragma once

#include "command/session.h"

/* Sets `waits`: for each waiting context, what could release it and why that does not happen.
 * Sets `deadlock` to those that wait for one another. */
bool explain_waits(Session *session, Reply *reply);
void show_waits(const json_t *data, Text *text);
