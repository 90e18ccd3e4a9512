/* Which records of two versions of a scene are the same, though some were added, taken out or moved. */
#pragma once

#include "program/program.h"

/* For each record of `before`, its index in `after`, or NOWHERE. Records match only if they have one
 * role. The caller frees the list. */
IntList scene_match_records(const Scene *before, const Scene *after);
