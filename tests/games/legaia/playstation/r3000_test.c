#include "games/legaia/playstation/r3000.h"
#include "games/legaia/state/ram.h"
#include "support/test.h"

#define CODE 0x80010000U
#define DATA 0x80020000U

/* clang-format off */
#define I(op, rt, rs, number) ((uint32_t)MIPS_##op << 26 | (rs) << 21 | (rt) << 16 | (uint16_t)(number))
#define R(op, rd, rs, rt)     ((uint32_t)(MIPS_##op - MIPS_SLL) | (rs) << 21 | (rt) << 16 | (rd) << 11)
#define JUMP(op, index)       ((uint32_t)MIPS_##op << 26 | (CODE + 4 * (index)) << 4 >> 6)
#define NOP                   R(OR, 0, 0, 0)
/* clang-format on */

enum { A = 1, B, OUT, BASE };

/* OUT starts as 7, BASE as DATA, and the bytes there as 80 81 82 and so on. Each case runs for five steps. */
typedef struct {
    uint32_t a, b, code[5], out;
    R3000Result result;
} Case;

static const Case cases[] = {
    {5, -7U, {R(ADDU, OUT, A, B)}, -2U},
    {INT32_MAX, 1, {R(ADDU, OUT, A, B)}, 0x80000000},
    {INT32_MAX, 1, {R(ADD, OUT, A, B)}, 7, R3000_OVERFLOW},
    {0, 0x80000000, {R(SUB, OUT, A, B)}, 7, R3000_OVERFLOW},
    {-1U, 1, {R(SLT, OUT, A, B)}, 1},
    {-1U, 1, {R(SLTU, OUT, A, B)}, 0},
    {0x10000, 0, {I(SLTIU, OUT, A, -1)}, 1},
    {-1U, 0, {I(ANDI, OUT, A, 0x8001)}, 0x8001},
    {36, 0x80000000, {R(SRAV, OUT, A, B)}, 0xF8000000},
    {36, 0x80000000, {R(SRLV, OUT, A, B)}, 0x08000000},
    {1, 1, {R(ADDU, 0, A, B), R(OR, OUT, 0, 0)}, 0},

    {-2U, 3, {R(MULT, 0, A, B), R(MFHI, OUT, 0, 0)}, -1U},
    {-2U, 3, {R(MULTU, 0, A, B), R(MFHI, OUT, 0, 0)}, 2},
    {-7U, 2, {R(DIV, 0, A, B), R(MFHI, OUT, 0, 0)}, -1U},
    {-7U, 0, {R(DIV, 0, A, B), R(MFLO, OUT, 0, 0)}, 1},
    {-7U, 0, {R(DIVU, 0, A, B), R(MFLO, OUT, 0, 0)}, -1U},
    {0x80000000, -1U, {R(DIV, 0, A, B), R(MFLO, OUT, 0, 0)}, 0x80000000},

    /* The instruction after a branch runs, and a link points past it. */
    {0, 0, {I(BEQ, B, A, 2), I(ADDIU, OUT, OUT, 1), I(ADDIU, OUT, OUT, 10)}, 8},
    {0, 1, {I(BEQ, B, A, 2), I(ADDIU, OUT, OUT, 1), I(ADDIU, OUT, OUT, 10)}, 18},
    {0, 0, {JUMP(JAL, 3), R(OR, OUT, REG_RA, 0), R(BREAK, 0, 0, 0)}, CODE + 8},
    {1, 0, {I(BCOND, 16, A, 2), NOP, R(OR, OUT, REG_RA, 0)}, CODE + 8},

    /* A load arrives one instruction late, unless that one writes the register. */
    {1, 0, {I(LB, A, BASE, 0), R(OR, OUT, A, 0)}, 1},
    {1, 0, {I(LB, A, BASE, 0), NOP, R(OR, OUT, A, 0)}, 0xFFFFFF80},
    {0, 0, {I(LHU, OUT, BASE, 2), I(ADDIU, OUT, 0, 5), NOP}, 5},
    {1, 0, {I(LW, A, BASE, 0), I(LW, A, BASE, 4), R(OR, OUT, A, 0)}, 1},
    {0, 0, {I(LWL, OUT, BASE, 4), I(LWR, OUT, BASE, 1)}, 0x84838281},
    {0x11223344, 0, {I(SWL, A, BASE, 4), I(SWR, A, BASE, 1), I(LW, OUT, BASE, 0)}, 0x22334480},
    {0xFFFF8000, 0, {I(COP2, A, 4, 9 << 11), I(SWC2, 9, BASE, 0), I(LW, OUT, BASE, 0)}, 0xFFFF8000},

    /* RAM has mirrors, and the hardware's ports are hollow. Nothing else is there. */
    {0xA0620000, 0, {I(LW, OUT, A, 0)}, 0x83828180},
    {0x1F8003FC, 9, {I(SW, B, A, 0), I(LW, OUT, A, 0)}, 9},
    {0x1F801070, 9, {I(SW, B, A, 0), I(LW, OUT, A, 0)}, 0},
    {0x1F801814, 0, {I(LW, OUT, A, 0)}, 0x1C000000},
    {0x1F800400, 0, {I(SB, B, A, 0)}, 7, R3000_NO_MEMORY},
    {0x80800000, 0, {I(LW, OUT, A, 0)}, 7, R3000_NO_MEMORY},
    {0, 0, {I(LH, OUT, BASE, 1)}, 7, R3000_UNALIGNED},
    {0x1F800000, 0, {R(JR, 0, A, 0), NOP}, 7, R3000_NO_CODE},
    {0, 0, {0xFC000000}, 7, R3000_ILLEGAL},
};

static R3000 prepare(const Case *test)
{
    run("open --vm field --bare --hex 00");
    run("write %u 8081828384858687", DATA);
    for (size_t i = 0; i < COUNT(test->code); i++)
        store_le(the_machine()->bytes + (CODE - RAM_START) + 4 * i, 4, test->code[i]);
    R3000 cpu = {.r = {[A] = test->a, test->b, 7, DATA}};
    r3000_jump(&cpu, CODE);
    return cpu;
}

static uint8_t stops[R3000_STOPS];

TEST(single_steps_and_runs_give_what_the_hardware_does)
{
    for (const Case *test = cases; test < cases + COUNT(cases); test++) {
        R3000 stepped = prepare(test);
        R3000Result result = R3000_RAN;
        uint32_t steps = 0;
        for (; result == R3000_RAN && steps < COUNT(test->code); steps++)
            result = r3000_step(&stepped, the_machine(), UINT32_MAX);
        ck_assert_msg(result == test->result && r3000_register(&stepped, OUT) == test->out,
                      "case %td: result %d, %#x", test - cases, result, r3000_register(&stepped, OUT));

        R3000 ran = prepare(test);
        ck_assert_int_eq(r3000_run(&ran, the_machine(), stops, &steps), result);
        ck_assert_mem_eq(&ran, &stepped, sizeof ran);
    }
}

TEST(a_run_ends_at_a_stop_and_before_a_trap)
{
    R3000 cpu = prepare(&(Case){.code = {NOP, NOP, NOP, I(SB, OUT, BASE, 0)}});
    uint32_t count = 100;
    stops[r3000_stop_index(CODE + 8)] = 1;
    ck_assert(r3000_run(&cpu, the_machine(), stops, &count) == R3000_RAN && count == 2);

    the_machine()->write_traps[DATA - RAM_START] = 1;
    ck_assert(r3000_run(&cpu, the_machine(), stops, &count) == R3000_WATCHED && count == 1);
    ck_assert(cpu.pc == CODE + 12 && value_of("u8[%u]", DATA) == 0x80);
}
