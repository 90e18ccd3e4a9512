/* The processor loads and stores a whole byte or word to get at one flag. A watch on the flag beside it must
 * not stop for that, so here the code around such an access tells which bits it is about. */
#include "games/legaia/engine/parts.h"

enum { LOOK_AHEAD = 24 };

static bool holds_flags(uint32_t offset)
{
    uint32_t in_pool = offset - ram_offset(RAM_POOL, 1), field = in_pool % NODE_SIZE;
    return offset - ram_offset(RAM_STORY_FLAGS, 1) < STORY_FLAG_COUNT / 8 ||
           offset - ram_offset(RAM_GLOBAL_FLAGS, 1) < 4 ||
           (in_pool < POOL_NODES * NODE_SIZE && (field - NODE_FLAGS < 4 || field - NODE_LOCAL_FLAGS < 2));
}

static bool is_sparse(uint32_t bits, uint32_t all)
{
    return __builtin_popcount(bits & all) <= __builtin_popcount(~bits & all);
}

/* Those that the stored value got by an OR with what is in memory, or lost by an AND. */
static uint32_t bits_stored(const R3000 *cpu, unsigned source, uint32_t old, uint32_t all)
{
    const uint32_t *operands = cpu->combined[source];
    uint32_t new = cpu->r[source] & all, a = operands[0] & all, b = operands[1] & all,
             other = a == old ? b : a;
    if (a != old && b != old) return 0;
    return is_sparse(other, all) ? ((old | other) == new ? other : 0) : (old & other) == new ? ~other : 0;
}

/* Those of a register that an instruction looks at. To set or clear some of them is not to look. */
static uint32_t bits_used(const R3000 *cpu, uint32_t word, unsigned index, uint32_t all)
{
    unsigned operation = mips_operation(word);
    bool has_two = operation >= MIPS_SLL || operation == MIPS_BEQ || operation == MIPS_BNE;
    bool has_one = operation != MIPS_J && operation != MIPS_JAL;
    if (!(has_one && mips_rs(word) == index) && !(has_two && mips_rt(word) == index)) return 0;
    uint32_t other =
        has_two ? cpu->r[mips_rs(word) == index ? mips_rt(word) : mips_rs(word)] : (uint16_t)word;
    if (operation == MIPS_AND || operation == MIPS_ANDI) return is_sparse(other, all) ? other : 0;
    return operation == MIPS_OR || operation == MIPS_ORI ? 0 : all;
}

/* Runs a copy of the processor on a little, without its stores, for as long as the register keeps the value.
 */
static uint32_t bits_loaded(Field *f, R3000 cpu, unsigned target, uint32_t all)
{
    uint32_t used = 0;
    r3000_step(&cpu, &f->machine, 0);
    uint32_t value = r3000_register(&cpu, target);
    for (int i = 0; i < LOOK_AHEAD && r3000_register(&cpu, target) == value; i++) {
        uint32_t word = peek32(f, cpu.pc);
        if (cpu.loading != target) used |= bits_used(&cpu, word, target, all);
        bool is_replaced = !mips_stores(word) && !mips_branches(word) && i > 0 &&
                           (mips_operation(word) >= MIPS_SLL ? mips_rd(word) : mips_rt(word)) == target;
        if (mips_stores(word))
            r3000_jump(&cpu, cpu.next_pc);
        else if (is_replaced || r3000_step(&cpu, &f->machine, 0) != R3000_RAN)
            break;
    }
    return used;
}

uint32_t access_meant(Field *f)
{
    const R3000 *cpu = &engine_of(f)->cpu;
    uint32_t word = peek32(f, cpu->pc), address = cpu->r[mips_rs(word)] + mips_signed(word);
    uint32_t size = (mips_operation(word) & 3) + 1; /* 3 for a part of an unaligned word */
    if (size == 3 || !holds_flags(ram_offset(address, size))) return UINT32_MAX;
    return mips_stores(word) ? bits_stored(cpu, mips_rt(word), peek(f, address, size), mask_of_size(size))
                             : bits_loaded(f, *cpu, mips_rt(word), mask_of_size(size));
}
