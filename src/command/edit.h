/* What editing asks of the front ends and of other commands. */
#pragma once

#include "command/session.h"

/* Goes on with a reply that wants WANT_EDITOR, once the editor has ended. `failure` says why it did not end
 * well, or is NULL. The reply may want the editor again. */
void edit_resume(Session *session, Reply *reply, const char *failure);

/* Tells a tab which files it came from. */
void edit_note_inputs(Tab *tab, const OpenOptions *options);

/* Fails and wants WANT_CONSENT if the tab has unsaved edits that someone is there to ask about. */
bool edit_may_discard(const Session *session, const Tab *tab, const Args *args, Reply *reply);

/* Fails for a file that a machine came from. Unless `replace`, it also fails and wants WANT_CONSENT for one
 * that exists. */
bool edit_may_write(const Session *session, const char *path, bool replace, const Args *args, Reply *reply);

/* The function of the `patch` command. */
bool run_patch(Session *session, const Args *args, Reply *reply);
