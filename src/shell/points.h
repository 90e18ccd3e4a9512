/* Points as users type them, at the prompt or in their notes. */
#pragma once

#include "shell/session.h"

/* Checks a point, and takes it over whatever the result. NULL on an error. */
Point *point_add(Debugger *debugger, Point point, Error *error);

/* Each sets a point on the selected machine: from the arguments of a command that SETS_POINT, or from a whole
 * line of one. NULL on an error. */
Point *point_set(Session *session, const Args *args, Error *error);
Point *point_set_by_line(Session *session, const char *line, bool in_bulk, Error *error);

bool point_parse_condition(const Scope *scope, const char *text, EventKind event, Expr **condition,
                           Error *error);

/* Adds a line to a point's command list. The second takes one for the list that is being typed. */
bool point_add_command(const Session *session, Point *point, const char *line, Error *error);
bool point_collect_command(Session *session, const char *line, Error *error);
