/* The machine's state in words and as data, for people to read. Nothing here changes it or trips a watch. */
#pragma once

#include "games/legaia/state/field.h"

void field_contexts(const Machine *machine, ContextList *contexts);

/* Each says why the run goes nowhere, and makes the machine's site the instruction at fault. */
void describe_stuck(Field *f, Text *text);

/* `period` is in frames, or 0 if it varies. */
void describe_replay(Field *f, int record, uint64_t period, bool holds_player, Text *text);

extern const Verb field_verbs[];
