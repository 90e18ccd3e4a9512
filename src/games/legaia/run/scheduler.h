/* The scheduler decides whose turn it is. */
#pragma once

#include "games/legaia/state/field.h"

/* The VM's run: units of work until the deadline. */
void field_run(Machine *machine);
bool field_next_site(const Machine *machine, Site *site);
void field_backtrace(const Machine *machine, SiteList *frames);
