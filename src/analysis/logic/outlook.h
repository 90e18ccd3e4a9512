/* All that a player can still get to, as far as the rules can tell; and why not the rest. */
#pragma once

#include "analysis/logic/lacks.h"

typedef struct {
    Logic logic;
    Reckoning strict, lenient;
    bool is_whole; /* it has a beginning, and no way leads out of the open files */
} Outlook;

/* From the machine's present and from a new game. The game must have a Play, and the machine must outlive the
 * outlook. The caller frees it, even if it was cancelled. */
bool outlook_take(Outlook *outlook, const Machine *machine, const Progress *progress, Error *error);
void outlook_free(Outlook *outlook);

static inline bool outlook_rules_out(const Outlook *outlook, int atom)
{
    return outlook->is_whole && atom != NOWHERE && !reckoning_has(&outlook->strict, atom);
}

static inline Impasse outlook_explain(const Outlook *outlook, int atom)
{
    return impasse_explain(&outlook->strict, &outlook->lenient, atom);
}
