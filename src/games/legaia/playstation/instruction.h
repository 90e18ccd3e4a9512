/* An R3000 instruction is one word, in one of three layouts:
 *
 *     | opcode | rs | rt | rd | shift | function |
 *     | opcode | rs | rt | immediate             |
 *     | opcode | target, in words                |
 *     31       25   20   15   10      5          0
 */
#pragma once

#include "base/base.h"

/* clang-format off */
enum {
    MIPS_SPECIAL, MIPS_BCOND, MIPS_J, MIPS_JAL, MIPS_BEQ, MIPS_BNE, MIPS_BLEZ, MIPS_BGTZ,
    MIPS_ADDI, MIPS_ADDIU, MIPS_SLTI, MIPS_SLTIU, MIPS_ANDI, MIPS_ORI, MIPS_XORI, MIPS_LUI,
    MIPS_COP0, MIPS_COP2 = 0x12,
    MIPS_LB = 0x20, MIPS_LH, MIPS_LWL, MIPS_LW, MIPS_LBU, MIPS_LHU, MIPS_LWR,
    MIPS_SB = 0x28, MIPS_SH, MIPS_SWL, MIPS_SW, MIPS_SWR = 0x2E, MIPS_LWC2 = 0x32, MIPS_SWC2 = 0x3A,

    /* The functions of MIPS_SPECIAL, which follow the opcodes so that one number tells any operation. */
    MIPS_SLL = 0x40, MIPS_SRL = 0x42, MIPS_SRA, MIPS_SLLV, MIPS_SRLV = 0x46, MIPS_SRAV,
    MIPS_JR, MIPS_JALR, MIPS_SYSCALL = 0x4C, MIPS_BREAK,
    MIPS_MFHI = 0x50, MIPS_MTHI, MIPS_MFLO, MIPS_MTLO, MIPS_MULT = 0x58, MIPS_MULTU, MIPS_DIV, MIPS_DIVU,
    MIPS_ADD = 0x60, MIPS_ADDU, MIPS_SUB, MIPS_SUBU, MIPS_AND, MIPS_OR, MIPS_XOR, MIPS_NOR,
    MIPS_SLT = 0x6A, MIPS_SLTU,
};

enum { REG_V0 = 2, REG_A0 = 4, REG_A1, REG_A2, REG_A3, REG_T1 = 9, REG_S0 = 16, REG_S7 = 23, REG_GP = 28, REG_SP, REG_RA = 31 };

static ALWAYS_INLINE unsigned mips_operation(uint32_t word) { return word >> 26 ? word >> 26 : MIPS_SLL + (word & 0x3F); }
static ALWAYS_INLINE unsigned mips_rs(uint32_t word)        { return word >> 21 & 31; }
static ALWAYS_INLINE unsigned mips_rt(uint32_t word)        { return word >> 16 & 31; }
static ALWAYS_INLINE unsigned mips_rd(uint32_t word)        { return word >> 11 & 31; }
static ALWAYS_INLINE uint32_t mips_signed(uint32_t word)    { return (uint32_t)(int16_t)word; }
static ALWAYS_INLINE uint32_t mips_target(uint32_t word)    { return word << 6 >> 4; }
/* clang-format on */

static inline bool mips_stores(uint32_t word)
{
    unsigned operation = mips_operation(word);
    return (operation >= MIPS_SB && operation <= MIPS_SW) || operation == MIPS_SWR || operation == MIPS_SWC2;
}

/* Whether the instruction after it runs before it has taken effect. */
static inline bool mips_branches(uint32_t word)
{
    unsigned operation = mips_operation(word);
    return operation <= MIPS_BGTZ || operation == MIPS_JR || operation == MIPS_JALR;
}

static inline bool mips_returns(uint32_t word)
{
    return mips_operation(word) == MIPS_JR && mips_rs(word) == REG_RA;
}
