/* Code that nothing reaches. One edit can cut code off and the next can bring it back, and a context may
 * stand in it meanwhile, so editing must still see its instructions and move its jumps. */
#pragma once

#include "program/flow.h"

/* As flow_rows, but unreached bytes are instructions where they make whole runs that jump only to rows. */
InstructionList dormant_rows(const Code *code);
