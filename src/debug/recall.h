/* Looks into the past by replay, and comes back to the present. */
#pragma once

#include "debug/debugger.h"

/* Visits engine calls `first` to `last`, by their ordinals, whether or not the log's window still holds them.
 */
void recall_calls(Debugger *debugger, uint64_t first, uint64_t last,
                  void (*visit)(void *data, const Call *call), void *data);
