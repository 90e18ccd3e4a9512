/* Ties each open machine to its notes: finds their file, restores the points, and saves every change. */
#pragma once

#include "notes/notes.h"
#include "shell/session.h"

/* The notes of a program that has just been loaded, with its names applied. `file` is the one that the user
 * named, or NULL. Only such a file makes it an error that the notes cannot be read; then it gives NULL. */
Notes *keeping_open(const Session *session, const Debugger *debugger, const char *file, Reply *reply);

/* Sets the saved points on the selected machine, and says what does not apply. */
void keeping_restore(Session *session, Reply *reply);

/* Notes that the selected machine's point was set, changed or deleted. */
void keeping_update_point(Session *session, int id);

/* Saves what has changed. On the screen a failure is a warning, and elsewhere an error. */
bool keeping_save(Session *session, Reply *reply);
