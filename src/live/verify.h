/* Checks the VM against the game: each instruction runs in both from the same state, and the results are
 * compared. Since every instruction starts afresh from the game's state, one difference causes no others. */
#pragma once

#include "game/verdict.h"
#include "live/live.h"

/* Runs `count` calls of the game's dispatcher, or until something else stops the run. */
bool live_verify(Debugger *debugger, uint64_t count, const Progress *progress, Verdict *verdict,
                 Error *error);
