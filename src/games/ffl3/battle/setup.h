/* What the game does before a battle's script starts. Its own machine code does the work. */
#pragma once

#include "games/ffl3/data/layout.h"
#include "games/ffl3/gameboy/state.h"

/* Whether memory holds a party, as it does not before the player has chosen a game. */
bool has_party(const Machine *machine);

/* Gives the machine the party, the bag and the flags of a new game. A failure changes nothing. */
bool start_new_game(Machine *machine, Error *error);

/* Each builds the combatants, and puts the machine before the battle's script. A failure changes nothing.
 * `number` may have FIXED_COUNTS. Each of the species gets one column of the screen. */
bool start_formation(Machine *machine, int number, Error *error);
bool start_against(Machine *machine, const uint8_t species[GROUP_COUNT], Error *error);

/* Fails, saying how to start one, if the game's battle is due and has no combatants. */
bool require_battle(const Machine *machine, Error *error);
