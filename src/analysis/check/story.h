/* The faults of a game as a whole: what no player can get, or get away from. */
#pragma once

#include "analysis/logic/outlook.h"

/* What lies behind its own lock. `scene` is the only one to report on, or NOWHERE. */
void check_locks(const Outlook *outlook, int scene, FindingList *findings);

/* The scripts that matter, and that no player can walk to. */
void check_walled_off(const Outlook *outlook, int only, FindingList *findings);

/* The exits, teleports and scripts that put the player where there is no way on. */
bool check_landings(const Outlook *outlook, FindingList *findings, const Progress *progress, Error *error);

/* The scenes, flags and items that the original has a way to and the mod has not: the first of them only. */
void check_losses(const Outlook *mod, const Outlook *original, FindingList *findings);
