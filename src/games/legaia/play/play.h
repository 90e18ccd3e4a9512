/* The parts of Legaia's Play, and the verbs that go with it. game/play.h has their contracts. */
#pragma once

#include "games/legaia/state/field.h"

/* journey.c */
extern const Play field_play;

/* survey.c */
Terrain field_terrain(const Program *program, int scene, const StartList *starts, const PlacedList *runnable);

/* pilot.c */
void pilot_start(Field *f, Aim aim);
WalkOutcome pilot_outcome(const Machine *machine, Obstacle *obstacle);

/* shop.c */
bool shop_buy(Machine *machine, const VerbArgs *args, Error *error);
bool bag_give_verb(Machine *machine, const VerbArgs *args, Error *error);
bool bag_take_verb(Machine *machine, const VerbArgs *args, Error *error);
int64_t bag_held(const Machine *machine, int64_t item);
