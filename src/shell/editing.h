/* Edits as commands make them: on every machine of the game, whose notes follow and whose inputs are
 * replayed. */
#pragma once

#include "edit/edits.h"
#include "shell/session.h"

/* Fails if the selected machine's game cannot be edited now. */
bool session_can_edit(const Session *session, Reply *reply);

/* Each tells in the reply what changed and how the replay went. A failure changes nothing. The first may add
 * to the edit's revisions, which the caller frees. */
bool session_edit(Session *session, const Edit *edit, Reply *reply);
bool session_undo(Session *session, Reply *reply);

/* Plays what is due of a tab's `waiting`, and tells how that went. */
void session_replay(Session *session, Tab *tab, Reply *reply);
