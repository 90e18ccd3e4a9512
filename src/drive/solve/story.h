/* The checks that take the game as a player would, from a new game if it is known where that begins. */
#pragma once

#include "analysis/check/check.h"

/* `scene` is the only one to report on, or NOWHERE. Nothing is found in a game that has no Play. */
bool story_check(const Machine *machine, int scene, Report *report, const Progress *progress, Error *error);

/* Adds to both reports the faults that they may share, and to `losses` what the mod has lost. */
bool story_compare(const Machine *mod, const Machine *original, Report *report, Report *before,
                   FindingList *losses, const Progress *progress, Error *error);
