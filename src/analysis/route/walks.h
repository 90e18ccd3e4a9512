/* Asks a game whether its player can walk to where a record starts. */
#pragma once

#include "analysis/index.h"
#include "game/stage.h"

/* The machine has the index's scene loaded. */
bool walks_find(const Machine *machine, const SceneIndex *indexed, int record, WalkList *walks,
                const Progress *progress, Error *error);
void walks_free(WalkList *walks);
