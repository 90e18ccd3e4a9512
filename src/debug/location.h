/* Locations as users type them: P2[3], P2[3]+0x1c, town01:P2[3], 0c:5dcf, *ADDRESS, a name, +0x1c, or . */
#pragma once

#include "debug/expr.h"

/* `here` is what `.` means, and gives the scene and record of a location that leaves them out. */
bool location_parse(const Scope *scope, Location here, const char *text, Location *location, Error *error);

/* Moves a location back to the instruction that the pc rests on, such as the first line of a page.
 * It fails for a place that is outside its record, or inside an instruction. */
bool location_settle(const Machine *machine, Location *location, Error *error);

/* Appends the instruction at a location as the listing has it; nothing if there is none. */
void location_add_instruction(const Machine *machine, Location location, Text *text);

/* Appends a location relative to the loaded scene. */
void location_add_text(const Machine *machine, Location location, Text *text);
