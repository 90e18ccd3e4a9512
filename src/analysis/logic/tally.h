/* Too few keys for their locks. */
#pragma once

#include "analysis/logic/lacks.h"

/* Whether every way to the goal spends more of some item than there is; if so it fills the impasse. `proof`
 * has run to its end from the present, on TRUST_BEYOND. */
bool tally_finds_shortage(const Reckoning *proof, int goal, Impasse *impasse);
