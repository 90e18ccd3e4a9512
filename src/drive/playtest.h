/* Plays a game's scripts under the host stub, to find those that stick or fault. */
#pragma once

#include "analysis/check/check.h"

typedef struct {
    size_t runs;
    ARRAY(Location) missed; /* the branches that no run got to */
} Played;

/* Loads a scene, and plays each way through each of its records, always on a fresh copy of the machine. */
bool playtest_scene(const Machine *machine, int scene, FindingList *findings, Played *played,
                    const Progress *progress, Error *error);
