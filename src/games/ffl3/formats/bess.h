/* The BESS trailer that SameBoy and other Game Boy emulators append to their save states. */
#pragma once

#include "games/ffl3/formats/gb_state.h"

bool bess_recognise(Bytes file);
bool bess_parse(Bytes file, GbState *state, Error *error);
