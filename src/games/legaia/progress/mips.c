#include "games/legaia/progress/mips.h"

static bool stores(uint32_t instruction, const Registers registers, uint32_t *address)
{
    *address = registers[mips_rs(instruction)] + mips_signed(instruction);
    return mips_stores(instruction);
}

static bool loads(uint32_t instruction, const Registers registers, uint32_t *address)
{
    *address = registers[mips_rs(instruction)] + mips_signed(instruction);
    return instruction >> 26 >= MIPS_LB && instruction >> 26 <= MIPS_LWR;
}

static uint32_t destination(uint32_t instruction, uint32_t address, const Registers registers)
{
    switch (instruction >> 26) {
    case MIPS_SPECIAL: return registers[mips_rs(instruction)];
    case MIPS_J:
    case MIPS_JAL: return (address & 0xF0000000) | mips_target(instruction);
    default: return address + WORD_SIZE + WORD_SIZE * mips_signed(instruction);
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
    .has_delay_slot = mips_branches,
    .destination = destination,
};
