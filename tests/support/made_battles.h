/* A made-up ROM with battles: tables, set-up code and a small script, each where the USA release has its own.
 *
 * The party is Ann, Bo, Cy and Di, with the guest Eve; they have 30 HP each. A blow takes 10 to 13 HP from an
 * enemy, and the first enemy that stands takes 6 to 13 from the first member. */
#pragma once

#include "support/ffl3_game.h"

/* Formation 0 is a Slime and a Big Bat, 1 an Ogre, and 2 a Titan, which cannot be beaten. */
Buffer made_battle_rom(void);

/* The path of the made-up ROM for 0, or of the real one for 1, without which the test is skipped. */
const char *battle_rom(int index);

/* A battery save whose slot 1 has the selected machine's party. */
const char *write_battery(const char *name);
