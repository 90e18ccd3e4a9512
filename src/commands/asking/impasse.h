/* How the reason that there is no way reads, for `solve` and `reach`. */
#pragma once

#include "analysis/logic/lacks.h"
#include "commands/asking/rows.h"

json_t *json_impasse(const Machine *machine, const Impasse *impasse);

/* Appends nothing for anything but an object. */
void show_impasse(const json_t *impasse, Text *text);
