/* What editing asks of the front ends and of other commands. */
#pragma once

#include "command/consent.h"

/* Goes on with a reply that wants WANT_EDITOR, once the editor has ended. `failure` says why it did not end
 * well, or is NULL. The reply may want the editor again. */
void edit_resume(Session *session, Reply *reply, const char *failure);

/* Writes each scene that has unsaved edits as source, under the user's state folder, and returns a line about
 * each. */
StringList edit_rescue(const Session *session);

/* The function of the `patch` command. */
bool run_patch(Session *session, const Args *args, Reply *reply);
