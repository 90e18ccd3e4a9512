/* A point as a line of a notes file. It uses no name, and says where each of its places and contexts is, so
 * it means the same after a name or a number has changed. */
#pragma once

#include "debug/debugger.h"

/* What follows this is no part of the point's command. */
#define CONTEXTS_MARK " @ "

void point_add_line(const Machine *machine, const Point *point, Text *text);

/* Appends the ids that the line has, each with where its record is now. */
bool point_line_find_contexts(const Debugger *debugger, const char *line, NamedContexts *contexts,
                              Error *error);
