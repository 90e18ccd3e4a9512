#include "games/legaia/progress/mips.h"

static bool stores(uint32_t instruction, const Registers registers, uint32_t *address)
{
    enum { SB = 0x28, SW = 0x2B, SWR = 0x2E, SWC2 = 0x3A };
    uint32_t opcode = instruction >> 26;
    *address = registers[instruction >> 21 & 31] + (uint32_t)(int16_t)instruction;
    return (opcode >= SB && opcode <= SW) || opcode == SWR || opcode == SWC2;
}

static bool branches(uint32_t instruction)
{
    enum { SPECIAL = 0, BGTZ = 7, JR = 8, JALR = 9 };
    uint32_t opcode = instruction >> 26, function = instruction & 0x3F;
    return opcode == SPECIAL ? function == JR || function == JALR : opcode <= BGTZ;
}

/* It sees the same memory in three segments. */
const LiveProcessor mips_processor = {REG_COUNT, REG_PC, REG_SP, 0x1FFFFFFF, stores, branches};
