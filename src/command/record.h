/* A run's inputs as commands. Each is anchored to the stop that it answered, such as the second choice, and
 * not to a time, so the commands still fit after the script has been edited. */
#pragma once

#include "command/session.h"

/* The commands that lead from the machine as it was opened to its present moment. The caller frees the list.
 */
StringList record_lines(Debugger *debugger);

/* Runs such commands on the selected machine, with its points silent. It stops at the first that no longer
 * fits, and returns its index with the reason in `why`; or the count of lines if all did. */
size_t record_play(Session *session, const StringList *lines, Error *why);
