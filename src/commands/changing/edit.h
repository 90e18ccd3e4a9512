/* What editing asks of the front ends and of other commands. */
#pragma once

#include "shell/consent.h"

/* Goes on with a reply that wants WANT_EDITOR, once the editor has ended. `failure` says why it did not end
 * well, or is NULL. The reply may want the editor again. */
void edit_resume(Session *session, Reply *reply, const char *failure);

/* As `edit LOC INSTRUCTION`. */
bool edit_instruction(Session *session, Location at, const char *instruction, Reply *reply);

void show_edit(const json_t *data, Text *text);
