/* The user's comments on code, for listings. Each gives NULL if there is none. */
#pragma once

#include "program/flow.h"

/* A row of data shows the first comment on any of its bytes. A terse jump with none shows its target. */
const char *code_comment(const Code *code, const Instruction *row);
const char *record_comment(const Program *program, Location location);
