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

static bool loads(uint32_t instruction, const Registers registers, uint32_t *address)
{
    enum { LB = 0x20, LWR = 0x26 };
    *address = registers[instruction >> 21 & 31] + (uint32_t)(int16_t)instruction;
    return instruction >> 26 >= LB && instruction >> 26 <= LWR;
}

static uint32_t destination(uint32_t instruction, uint32_t address, const Registers registers)
{
    enum { SPECIAL = 0, J = 2, JAL = 3 };
    switch (instruction >> 26) {
    case SPECIAL: return registers[instruction >> 21 & 31];
    case J:
    case JAL: return (address & 0xF0000000) | (instruction << 2 & 0x0FFFFFFF);
    default: return address + WORD_SIZE + WORD_SIZE * (uint32_t)(int16_t)instruction;
    }
}

const LiveProcessor mips_processor = {
    .register_count = REG_COUNT,
    .pc = REG_PC,
    .sp = REG_SP,
    .address_mask = 0x1FFFFFFF, /* it sees the same memory in three segments */
    .interrupt = 0x80000080,
    .stores = stores,
    .loads = loads,
    .has_delay_slot = branches,
    .destination = destination,
};
