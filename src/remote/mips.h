/* Just enough of the R3000's instructions to tell what a stop at a watchpoint is about. */
#pragma once

#include "machine/registers.h"

enum { WORD_SIZE = 4 };

static inline uint32_t word_holding(uint32_t address)
{
    return address & ~(WORD_SIZE - 1U);
}

/* Whether the instruction is a store, and if so where. */
static inline bool mips_stores(uint32_t instruction, const Registers registers, uint32_t *address)
{
    enum { SB = 0x28, SW = 0x2B, SWR = 0x2E, SWC2 = 0x3A };
    uint32_t opcode = instruction >> 26;
    *address = registers[instruction >> 21 & 31] + (uint32_t)(int16_t)instruction;
    return (opcode >= SB && opcode <= SW) || opcode == SWR || opcode == SWC2;
}

/* Whether the instruction after it runs in its delay slot. */
static inline bool mips_branches(uint32_t instruction)
{
    enum { SPECIAL = 0, BGTZ = 7, JR = 8, JALR = 9 };
    uint32_t opcode = instruction >> 26, function = instruction & 0x3F;
    return opcode == SPECIAL ? function == JR || function == JALR : opcode <= BGTZ;
}

/* The processor sees the same memory in three segments. */
static inline bool mips_same_word(uint32_t a, uint32_t b)
{
    return word_holding((a ^ b) & 0x1FFFFFFF) == 0;
}
