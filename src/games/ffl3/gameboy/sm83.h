/* The Game Boy's processor, with no clock and no interrupts. */
#pragma once

#include "base/base.h"

/* Each pair is kept low byte first, so that it can be read as a word. */
enum { SM83_C, SM83_B, SM83_E, SM83_D, SM83_L, SM83_H, SM83_F, SM83_A, SM83_REGISTERS };
enum { SM83_BC = SM83_C, SM83_DE = SM83_E, SM83_HL = SM83_L, SM83_AF = SM83_F };

typedef struct {
    uint8_t r[SM83_REGISTERS];
    uint16_t sp, pc;
} Sm83;

enum { SM83_PAGE_SIZE = 0x1000, SM83_PAGES = 16 };

/* Where a page is plain memory, it may be given as such, and the functions are not called for it. */
typedef struct {
    uint8_t (*read)(void *data, uint16_t address);
    void (*write)(void *data, uint16_t address, uint8_t value);
    void *data;
    const uint8_t *readable[SM83_PAGES];
    uint8_t *writable[SM83_PAGES];
} Sm83Bus;

typedef enum { SM83_RAN, SM83_WAITS, SM83_ILLEGAL } Sm83Result;

/* Runs at least one instruction, and goes on until it is at `goal` or has used up the budget, which it counts
 * down. HALT and STOP wait for hardware; they and an illegal opcode end the run, and change nothing. */
Sm83Result sm83_run(Sm83 *cpu, const Sm83Bus *bus, uint16_t goal, uint32_t *budget);

static inline Sm83Result sm83_step(Sm83 *cpu, const Sm83Bus *bus)
{
    return sm83_run(cpu, bus, 0, &(uint32_t){1});
}

void sm83_push(Sm83 *cpu, const Sm83Bus *bus, uint16_t value);
uint16_t sm83_pop(Sm83 *cpu, const Sm83Bus *bus);

static ALWAYS_INLINE uint16_t sm83_pair(const Sm83 *cpu, int pair)
{
    return (uint16_t)(cpu->r[pair + 1] << 8 | cpu->r[pair]);
}

static ALWAYS_INLINE void sm83_set_pair(Sm83 *cpu, int pair, unsigned value)
{
    cpu->r[pair] = (uint8_t)(pair == SM83_AF ? value & 0xF0 : value);
    cpu->r[pair + 1] = (uint8_t)(value >> 8);
}
