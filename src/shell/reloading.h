/* The files of an open game change, as each build of a mod changes them. */
#pragma once

#include "shell/session.h"

/* Notes how the selected machine was opened, and how its files are now. */
void session_note_origin(Session *session, const OpenOptions *options);

/* Whether any file of the tab's game has changed, but for those in `except`, which may be null. */
bool tab_files_have_changed(const Tab *tab, const StringList *except);

/* Notes that these files have been read again, and whether the game now has what they hold. */
void tab_note_reading(Tab *tab, const StringList *paths, bool is_taken_up);

/* Fails the reply if its work lacked a part of a file that has changed. False if so. */
bool session_check_reads(Session *session, Reply *reply);

/* Adds a warning to the reply, the first time that a file of the selected game is seen to have changed. */
void session_watch_files(Session *session, Reply *reply);

/* Opens the selected game's files again. Its edits, points, notes and inputs carry over. An edit that no
 * longer fits makes that fail and want consent, unless `args` has --force. A failure changes nothing. */
bool session_reopen(Session *session, const Args *args, Reply *reply);
