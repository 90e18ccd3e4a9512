/* The PlayStation's processor: a MIPS R3000A, with its branch and load delay slots. It has no caches and no
 * interrupts, and an exception ends its run. It reaches nothing but a machine's block, through bus.h. */
#pragma once

#include "games/legaia/playstation/gte.h"
#include "games/legaia/playstation/instruction.h"
#include "machine/machine.h"

enum { R3000_RETURNS = 32 };

typedef struct {
    uint32_t r[32], hi, lo;
    uint32_t pc, next_pc;
    uint32_t loading, loaded; /* the register that a load is about to reach, or 0; and with what */
    uint32_t status;
    Gte gte;

    /* What the hardware does not keep: a ring of where the calls in progress will return to; and for each
     * register, the operands of the last AND or OR into it. */
    uint32_t returns[R3000_RETURNS], calls;
    uint32_t combined[32][2];
} R3000;

/* With any but the first, the instruction at the pc has done nothing. */
typedef enum {
    R3000_RAN,
    R3000_WATCHED, /* it touches memory that has a trap; r3000_step runs it */
    R3000_SYSCALL,
    R3000_BREAK,
    R3000_OVERFLOW,
    R3000_ILLEGAL,
    R3000_UNALIGNED,
    R3000_NO_MEMORY,
    R3000_NO_CODE,
} R3000Result;

/* A run can be given a byte for each word of RAM, and ends on coming to one that is not 0. */
enum { R3000_STOPS = 1 << 19 };

static ALWAYS_INLINE uint32_t r3000_stop_index(uint32_t address)
{
    return address / 4 % R3000_STOPS;
}

/* Runs from one to `*count` instructions, and leaves in it how many did run. */
R3000Result r3000_run(R3000 *cpu, Machine *machine, const uint8_t *stops, uint32_t *count);

/* Runs one instruction, traps or not. To watches, its access is of the bits in `meant` and of those that it
 * changes. */
R3000Result r3000_step(R3000 *cpu, Machine *machine, uint32_t meant);

/* A register, as it will be once any load has reached it. */
static inline uint32_t r3000_register(const R3000 *cpu, unsigned index)
{
    return index && index == cpu->loading ? cpu->loaded : cpu->r[index];
}

void r3000_jump(R3000 *cpu, uint32_t address);

/* At a routine's first instruction: returns from it with this result. */
void r3000_return(R3000 *cpu, uint32_t result);
