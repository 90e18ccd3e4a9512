/* The registers of the PlayStation's processor, in the order that every GDB stub sends them. */
#pragma once

#include "base/base.h"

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

typedef uint32_t Registers[REG_COUNT];
