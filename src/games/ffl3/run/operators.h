/* Operands and operators, bit for bit. They are inline because they are the interpreter's inner loop. */
#pragma once

#include "games/ffl3/run/core.h"

enum { WORD_24 = 0xFFFFFF, SIGN_24 = 0x800000, CMP_ASSIGNS = 0, CMP_PENDING = 1 };

static ALWAYS_INLINE uint32_t draw_random(Core core, uint32_t limit)
{
    if (limit == 0) return 0;
    uint32_t state = get(core, REG_RNG, 1), mixed = (uint8_t)(get(core, REG_FRAME, 1) + state) ^ 1U;
    state = (uint8_t)(state + (mixed >> 1 | mixed << 7));
    put(core, REG_RNG, 1, state);
    return (limit <= 8 ? state & 7 : state) % limit;
}

static ALWAYS_INLINE uint32_t set_arg(Core core, uint32_t value)
{
    put(core, REG_ARG, 3, value);
    return value;
}

static ALWAYS_INLINE uint32_t fetch_memory(Core core, uint16_t address, unsigned width)
{
    if (is_plain(address)) return set_arg(core, get(core, address, width));
    put(core, REG_ARG + 1, 2, 0);
    copy_bytewise(core.machine, REG_ARG, address, width);
    return get(core, REG_ARG, 3);
}

/* Puts the operand whose bytes are at `at` in `arg`, and returns it. */
static ALWAYS_INLINE uint32_t fetch_operand(Core core, unsigned type, uint16_t at)
{
    uint32_t byte = code_at(core, at, 1), variable = DIRECT_PAGE + byte;
    switch (type) {
    case ARG_BYTE_VAR: return set_arg(core, get(core, variable, 1));
    case ARG_WORD_VAR: return set_arg(core, get(core, variable, 2));
    case ARG_LONG_VAR: return set_arg(core, get(core, variable, 3));
    case ARG_BYTE_AT: return fetch_memory(core, (uint16_t)get(core, variable, 2), 1);
    case ARG_WORD_AT: return fetch_memory(core, (uint16_t)get(core, variable, 2), 2);
    case ARG_RANDOM: return set_arg(core, draw_random(core, byte));
    case ARG_SMALL: return set_arg(core, byte);
    default: return set_arg(core, code_at(core, at, 2));
    }
}

static ALWAYS_INLINE uint32_t fetch_absolute(Core core, unsigned type, uint16_t address)
{
    return fetch_memory(core, type >= ARG_BYTE_AT ? read_word(core, address) : address, absolute_width(type));
}

static ALWAYS_INLINE uint32_t magnitude(uint32_t value)
{
    return value & SIGN_24 ? (0 - value) & WORD_24 : value;
}

/* Both use 16 bits of each magnitude. A negative product ends in 80, and a quotient of -0 is FF0000. */
static ALWAYS_INLINE uint32_t multiply_or_divide(Core core, bool divides, uint32_t acc, uint32_t arg)
{
    bool negative = (acc ^ arg) & SIGN_24;
    put(core, REG_SIGN, 1, (acc ^ arg) >> 16);
    if (arg & SIGN_24) set_arg(core, magnitude(arg));
    uint32_t a = (uint16_t)magnitude(acc), b = (uint16_t)magnitude(arg);
    if (!divides) return negative ? (~(a * b) & 0xFFFF00) | 0x80 : a * b;
    uint32_t quotient = b ? a / b : 0;
    return negative ? 0xFF0000 | (uint16_t)(0 - quotient) : quotient;
}

/* Adding and subtracting leave the top byte of the operand's own width in `tmp`. */
static ALWAYS_INLINE uint32_t with_top_byte(Core core, unsigned type, uint32_t arg)
{
    static const uint8_t shifts[] = {0, 8, 16, 0, 8, 24, 24, 8};
    put(core, REG_TMP, 1, arg >> shifts[type]);
    return arg;
}

/* In an `if`, a comparer keeps the left side and its own code for the closing byte to use. */
static ALWAYS_INLINE void latch(Core core, uint8_t opcode)
{
    if (get(core, REG_CMP, 1) == CMP_ASSIGNS) return;
    put(core, REG_CMP, 1, opcode_code(opcode));
    put(core, REG_LEFT, 3, get(core, REG_ACC, 3));
}

static ALWAYS_INLINE uint32_t combine(Core core, Operator action, unsigned type, uint32_t arg)
{
    uint32_t acc = get(core, REG_ACC, 3), distance = MIN(arg & UINT8_MAX, 24);
    switch (action) {
    case TERM_MUL: return multiply_or_divide(core, false, acc, arg);
    case TERM_DIV: return multiply_or_divide(core, true, acc, arg);
    case TERM_ADD: return acc + with_top_byte(core, type, arg);
    case TERM_SUB: return acc - with_top_byte(core, type, arg);
    case TERM_SUBZ: return with_top_byte(core, type, arg) > acc ? 0 : acc - arg;
    case TERM_AND: return acc & arg;
    case TERM_OR: return acc | arg;
    case TERM_NAND: return ~(acc & arg);
    case TERM_XOR: return acc ^ arg;
    case TERM_NOT: return ~arg;
    case TERM_SHR: return acc >> distance;
    default: return acc << distance;
    }
}

/* Runs the operator at `at`, and returns the address after it. */
static ALWAYS_INLINE uint16_t run_operator(Core core, uint8_t opcode, Operator action, uint16_t at)
{
    unsigned type = opcode_type(opcode);
    uint16_t operand = at + 1;
    uint32_t acc = 0;
    if (operator_compares(action)) latch(core, opcode);
    if (action == TERM_RAND) {
        acc = draw_random(core, get(core, DIRECT_PAGE + code_at(core, operand, 1), 1));
    } else if (action == TERM_ABS) {
        acc = fetch_absolute(core, type, (uint16_t)code_at(core, operand, 2));
    } else {
        acc = fetch_operand(core, type, operand);
        if (action != TERM_LOAD && !operator_compares(action)) acc = combine(core, action, type, acc);
    }
    put(core, REG_ACC, 3, acc);
    return (uint16_t)(at + term_size(opcode, action));
}

static ALWAYS_INLINE bool comparison_holds(uint32_t comparer, uint32_t left, uint32_t right)
{
    switch (comparer) {
    case TERM_LT: return left < right;
    case TERM_GT: return left > right;
    case TERM_LE: return left <= right;
    case TERM_GE: return left >= right;
    default: return comparer >= TERM_EQ && left == right;
    }
}
