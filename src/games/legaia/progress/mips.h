/* The PlayStation's processor, as a GDB stub shows it. */
#pragma once

#include "game/live.h"

enum {
    REG_V0 = 2,
    REG_A0 = 4,
    REG_A1,
    REG_A2,
    REG_S0 = 16,
    REG_SP = 29,
    REG_RA = 31,
    REG_PC = 37,
    REG_COUNT
};

extern const LiveProcessor mips_processor;
