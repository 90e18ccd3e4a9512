/* Moments as users name them: a step, `frame N`, a bookmark, start, end or now. */
#pragma once

#include "debug/debugger.h"

typedef struct {
    enum { WHEN_MOMENT, WHEN_STEP, WHEN_FRAME } unit;
    uint64_t value;
} When;

/* Fails for a machine that mirrors an emulator. */
bool require_history(const Debugger *debugger, Error *error);

bool when_is_keyword(const char *word);
bool when_parse(const Debugger *debugger, const char *text, When *when, Error *error);

/* False if history does not reach that far; the machine is then at its nearer end. */
bool when_go(Debugger *debugger, When when);
