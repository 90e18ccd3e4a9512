/* The PlayStation's processor, as a GDB stub shows it. */
#pragma once

#include "game/live.h"
#include "games/legaia/playstation/instruction.h"

enum { REG_PC = 37, REG_COUNT };

extern const LiveProcessor mips_processor;
