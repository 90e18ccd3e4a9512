/* Names for the records that nobody has named. */
#pragma once

#include "program/program.h"

/* A name for each record of a scene, in their order: its own if it has one; else one made of its title, such
 * as `ferry`; else of its role and number, such as `actor_2`. No two are equal. The caller frees them. */
StringList scene_record_names(const Program *program, int scene);

/* Spells a title as a name that can be typed. False if it has anything but Latin letters, digits, signs and
 * kana. */
bool record_title_spell(const char *title, Text *name);
