#pragma once

#include "debug/points.h"

/* Appends a point as a line of a notes file. It uses no name and says its scene, so it reads the same after
 * a name has changed and whatever scene is loaded. */
void point_add_line(const Machine *machine, const Point *point, Text *text);
