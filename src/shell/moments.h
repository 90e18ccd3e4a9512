/* Moments as users name them: a step, `frame N`, a bookmark, start, end or now. */
#pragma once

#include "debug/travel.h"

/* Fails for a machine that mirrors an emulator. */
bool require_history(const Debugger *debugger, Error *error);

bool when_is_keyword(const char *word);
bool when_parse(const Debugger *debugger, const char *text, When *when, Error *error);
