/* Random field scripts, for property tests. */
#pragma once

#include "support/test.h"

/* Source for a scene of a few actors and cutscenes that walk, wait, talk, choose and fight over flags 0x100
 * to 0x107. Actors have the ids 1 to 3, and the cutscenes are P2[0] and P2[1]. */
const char *random_field_scene(Random *random);
