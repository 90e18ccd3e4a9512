/* The battle menu: the user's standing answers, and what the game's own menu does with them. */
#pragma once

#include "games/ffl3/gameboy/state.h"

/* A target is a combatant, or one of these. Groups count from 1. */
enum { TARGET_GROUPS = 0x40, TARGET_PARTY = 0x80, TARGET_ENEMIES = 0x81, TARGET_USUAL = NONE };

/* Everybody attacks, and nobody eats. */
Answers usual_answers(void);

/* Does the work of the menu. An embedder may write over its answers. It stops the machine if that fails. */
void menu_answer(Machine *machine, Call *call);

/* The menu's tidying, which the end of a battle does too: a weapon that is used up goes, as do the empty
 * slots of the bag. */
bool menu_tidy(Machine *machine, Error *error);

/* For a state that was saved while members were choosing: undoes what they had picked. */
void menu_take_back(Machine *machine);

/* How many of an item the bag holds. */
int count_in_bag(const Machine *machine, int item);
