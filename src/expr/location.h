/* Locations as users type them: the game's own forms, *ADDRESS, a name, +0x1c, or . */
#pragma once

#include "expr/expr.h"

/* `here` is what `.` means, and gives the scene and record of a location that leaves them out. */
bool location_parse(const Scope *scope, Location here, const char *text, Location *location, Error *error);

/* The same, also saying whether it names a whole record. */
bool anchor_parse(const Scope *scope, Location here, const char *text, Anchor *anchor, Error *error);

/* Passes any `SCENE:` at the start of the text. With none, the scene is the loaded one. */
bool location_take_scene(const Machine *machine, const char **text, int *scene, Error *error);

/* Whether text, less its scene, looks more like a location than like anything else. */
bool location_is_spelt(const Program *program, int scene, const char *text);

bool location_require_held(const Code *code, int32_t pc, Error *error);

/* Moves a location back to the instruction that the pc rests on, such as the first line of a page.
 * It fails for a place that is outside its record, or inside an instruction. */
bool location_settle(const Machine *machine, Location *location, Error *error);

/* Appends the instruction at a location as the listing has it; nothing if there is none. */
void location_add_instruction(const Machine *machine, Location location, Text *text);

/* Appends a location relative to the loaded scene. */
void location_add_text(const Machine *machine, Location location, Text *text);
