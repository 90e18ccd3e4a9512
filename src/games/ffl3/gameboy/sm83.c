/* Opcodes are decoded by their fields:
 *
 *       7 6   5 4 3   2 1 0
 *     | x x | y y y | z z z |     y and z name a byte register or an operation; y / 2 names a pair
 */
#include "games/ffl3/gameboy/sm83.h"

enum { FLAG_ZERO = 0x80, FLAG_SUBTRACT = 0x40, FLAG_HALF = 0x20, FLAG_CARRY = 0x10 };
enum { OPERAND_AT_HL = 6, PAIR_HL = 2, PAIR_SP = 3, HIGH_PAGE = 0xFF00 };

typedef struct {
    Sm83 *cpu;
    const Sm83Bus *bus;
} Processor;

static ALWAYS_INLINE uint8_t load(Processor core, unsigned address)
{
    const uint8_t *page = core.bus->readable[(uint16_t)address / SM83_PAGE_SIZE];
    return UNLIKELY(!page) ? core.bus->read(core.bus->data, (uint16_t)address)
                           : page[address % SM83_PAGE_SIZE];
}

static ALWAYS_INLINE void store(Processor core, unsigned address, unsigned value)
{
    uint8_t *page = core.bus->writable[(uint16_t)address / SM83_PAGE_SIZE];
    if (UNLIKELY(!page))
        core.bus->write(core.bus->data, (uint16_t)address, (uint8_t)value);
    else
        page[address % SM83_PAGE_SIZE] = (uint8_t)value;
}

static ALWAYS_INLINE uint8_t fetch(Processor core)
{
    return load(core, core.cpu->pc++);
}

static ALWAYS_INLINE uint16_t fetch_word(Processor core)
{
    uint8_t low = fetch(core);
    return (uint16_t)(fetch(core) << 8 | low);
}

static ALWAYS_INLINE void push(Processor core, uint16_t value)
{
    store(core, --core.cpu->sp, value >> 8);
    store(core, --core.cpu->sp, value);
}

static ALWAYS_INLINE uint16_t pop(Processor core)
{
    uint8_t low = load(core, core.cpu->sp++);
    return (uint16_t)(load(core, core.cpu->sp++) << 8 | low);
}

void sm83_push(Sm83 *cpu, const Sm83Bus *bus, uint16_t value)
{
    push((Processor){cpu, bus}, value);
}

uint16_t sm83_pop(Sm83 *cpu, const Sm83Bus *bus)
{
    return pop((Processor){cpu, bus});
}

/* Byte operands count B, C, D, E, H, L, [HL], A. */
static ALWAYS_INLINE uint8_t *byte_register(Sm83 *cpu, unsigned operand)
{
    return &cpu->r[operand == SM83_A ? SM83_A : operand ^ 1];
}

static ALWAYS_INLINE uint8_t get_byte(Processor core, unsigned operand)
{
    return operand == OPERAND_AT_HL ? load(core, sm83_pair(core.cpu, SM83_HL))
                                    : *byte_register(core.cpu, operand);
}

static ALWAYS_INLINE void put_byte(Processor core, unsigned operand, unsigned value)
{
    if (operand == OPERAND_AT_HL)
        store(core, sm83_pair(core.cpu, SM83_HL), value);
    else
        *byte_register(core.cpu, operand) = (uint8_t)value;
}

/* Word operands count BC, DE, HL, SP. */
static ALWAYS_INLINE uint16_t get_word(const Sm83 *cpu, unsigned operand)
{
    return operand == PAIR_SP ? cpu->sp : sm83_pair(cpu, 2 * (int)operand);
}

static ALWAYS_INLINE void put_word(Sm83 *cpu, unsigned operand, unsigned value)
{
    if (operand == PAIR_SP)
        cpu->sp = (uint16_t)value;
    else
        sm83_set_pair(cpu, 2 * (int)operand, value);
}

static ALWAYS_INLINE bool flag(const Sm83 *cpu, unsigned which)
{
    return cpu->r[SM83_F] & which;
}

static ALWAYS_INLINE void set_flags(Sm83 *cpu, bool zero, bool subtract, bool half, bool carry)
{
    cpu->r[SM83_F] =
        (uint8_t)(zero * FLAG_ZERO | subtract * FLAG_SUBTRACT | half * FLAG_HALF | carry * FLAG_CARRY);
}

/* Conditions count NZ, Z, NC, C. */
static ALWAYS_INLINE bool holds(const Sm83 *cpu, unsigned condition)
{
    return flag(cpu, condition & 2 ? FLAG_CARRY : FLAG_ZERO) == (condition & 1);
}

static ALWAYS_INLINE void arithmetic(Sm83 *cpu, unsigned operation, unsigned value)
{
    enum { ADD, ADC, SUB, SBC, AND, XOR, OR, CP };
    unsigned a = cpu->r[SM83_A], carry = (operation == ADC || operation == SBC) && flag(cpu, FLAG_CARRY);
    bool subtracts = operation == SUB || operation == SBC || operation == CP;
    unsigned result = subtracts          ? a - value - carry
                      : operation == AND ? a & value
                      : operation == XOR ? a ^ value
                      : operation == OR  ? a | value
                                         : a + value + carry;
    bool half = operation >= AND && operation <= OR ? operation == AND : (a ^ value ^ result) & 0x10;
    set_flags(cpu, !(uint8_t)result, subtracts, half, result > UINT8_MAX);
    if (operation != CP) cpu->r[SM83_A] = (uint8_t)result;
}

/* RLC, RRC, RL, RR, SLA, SRA, SWAP or SRL. */
static ALWAYS_INLINE uint8_t shift(Sm83 *cpu, unsigned operation, unsigned value)
{
    enum { SWAP = 6 };
    unsigned carry = flag(cpu, FLAG_CARRY), top = value >> 7;
    const unsigned incoming[] = {top, value & 1, carry, carry, 0, top, 0, 0};
    bool right = operation & 1;
    uint8_t result = (uint8_t)(operation == SWAP ? value << 4 | value >> 4
                               : right           ? value >> 1 | incoming[operation] << 7
                                                 : value << 1 | incoming[operation]);
    set_flags(cpu, !result, false, false, operation != SWAP && (right ? value & 1 : top));
    return result;
}

static ALWAYS_INLINE void run_on_bits(Processor core, unsigned opcode, unsigned z)
{
    enum { SHIFT, BIT, RES, SET };
    unsigned y = opcode >> 3 & 7, value = get_byte(core, z);
    switch (opcode >> 6) {
    case SHIFT: put_byte(core, z, shift(core.cpu, y, value)); break;
    case BIT: set_flags(core.cpu, !(value >> y & 1), false, true, flag(core.cpu, FLAG_CARRY)); break;
    case RES: put_byte(core, z, value & ~(1U << y)); break;
    default: put_byte(core, z, value | 1U << y);
    }
}

static ALWAYS_INLINE void run_prefixed(Processor core)
{
    unsigned opcode = fetch(core);
    switch (opcode & 7) {
    case 0: run_on_bits(core, opcode, 0); break;
    case 1: run_on_bits(core, opcode, 1); break;
    case 2: run_on_bits(core, opcode, 2); break;
    case 3: run_on_bits(core, opcode, 3); break;
    case 4: run_on_bits(core, opcode, 4); break;
    case 5: run_on_bits(core, opcode, 5); break;
    case 6: run_on_bits(core, opcode, 6); break;
    default: run_on_bits(core, opcode, 7); break;
    }
}

static ALWAYS_INLINE void adjust_decimal(Sm83 *cpu)
{
    uint8_t *a = &cpu->r[SM83_A];
    bool subtracted = flag(cpu, FLAG_SUBTRACT);
    bool low = flag(cpu, FLAG_HALF) || (!subtracted && (*a & 0x0F) > 9);
    bool high = flag(cpu, FLAG_CARRY) || (!subtracted && *a > 0x99);
    int correction = low * 0x06 + high * 0x60;
    *a = (uint8_t)(subtracted ? *a - correction : *a + correction);
    set_flags(cpu, !*a, subtracted, false, high);
}

static ALWAYS_INLINE void run_on_accumulator(Sm83 *cpu, unsigned operation)
{
    enum { DAA = 4, CPL, SCF, CCF };
    switch (operation) {
    case DAA: adjust_decimal(cpu); break;
    case CPL:
        cpu->r[SM83_A] ^= UINT8_MAX;
        cpu->r[SM83_F] |= FLAG_SUBTRACT | FLAG_HALF;
        break;
    case SCF:
    case CCF:
        set_flags(cpu, flag(cpu, FLAG_ZERO), false, false, operation == SCF || !flag(cpu, FLAG_CARRY));
        break;
    default: cpu->r[SM83_A] = shift(cpu, operation, cpu->r[SM83_A]); cpu->r[SM83_F] &= FLAG_CARRY;
    }
}

static ALWAYS_INLINE void add_to_hl(Sm83 *cpu, unsigned value)
{
    unsigned hl = get_word(cpu, PAIR_HL), sum = hl + value;
    set_flags(cpu, flag(cpu, FLAG_ZERO), false, (hl ^ value ^ sum) & 0x1000, sum > UINT16_MAX);
    put_word(cpu, PAIR_HL, sum);
}

static ALWAYS_INLINE uint16_t offset_from_sp(Processor core)
{
    unsigned offset = (unsigned)(int8_t)fetch(core), sum = core.cpu->sp + offset;
    unsigned carries = core.cpu->sp ^ offset ^ sum;
    set_flags(core.cpu, false, false, carries & 0x10, carries & 0x100);
    return (uint16_t)sum;
}

static ALWAYS_INLINE void count_byte(Processor core, unsigned operand, bool down)
{
    unsigned old = get_byte(core, operand), new = down ? old - 1 : old + 1;
    set_flags(core.cpu, !(uint8_t) new, down, (old ^ new) & 0x10, flag(core.cpu, FLAG_CARRY));
    put_byte(core, operand, new);
}

static ALWAYS_INLINE void transfer_a(Processor core, unsigned address, bool loads)
{
    if (loads)
        core.cpu->r[SM83_A] = load(core, address);
    else
        store(core, address, core.cpu->r[SM83_A]);
}

/* Through [BC], [DE], [HL+] or [HL-]. */
static ALWAYS_INLINE void transfer_indirect(Processor core, unsigned pair, bool loads)
{
    unsigned address = get_word(core.cpu, MIN(pair, PAIR_HL));
    transfer_a(core, address, loads);
    if (pair >= PAIR_HL) put_word(core.cpu, PAIR_HL, pair == PAIR_HL ? address + 1 : address - 1);
}

/* NOP, LD [nn], SP and the relative jumps. */
static ALWAYS_INLINE void run_first_column(Processor core, unsigned y)
{
    enum { NOP, STORE_SP, JR = 3 };
    Sm83 *cpu = core.cpu;
    if (y == STORE_SP) {
        unsigned address = fetch_word(core);
        store(core, address, cpu->sp);
        store(core, address + 1, cpu->sp >> 8);
    } else if (y != NOP) {
        int8_t distance = (int8_t)fetch(core);
        if (y == JR || holds(cpu, y & 3)) cpu->pc = (uint16_t)(cpu->pc + distance);
    }
}

/* Opcodes 00 to 3F. */
static ALWAYS_INLINE void run_first_quarter(Processor core, unsigned y, unsigned z)
{
    Sm83 *cpu = core.cpu;
    unsigned pair = y / 2;
    bool second = y & 1;
    switch (z) {
    case 0: run_first_column(core, y); break;
    case 1:
        if (second)
            add_to_hl(cpu, get_word(cpu, pair));
        else
            put_word(cpu, pair, fetch_word(core));
        break;
    case 2: transfer_indirect(core, pair, second); break;
    case 3: put_word(cpu, pair, get_word(cpu, pair) + (second ? UINT16_MAX : 1U)); break;
    case 4: count_byte(core, y, false); break;
    case 5: count_byte(core, y, true); break;
    case 6: put_byte(core, y, fetch(core)); break;
    default: run_on_accumulator(cpu, y);
    }
}

static ALWAYS_INLINE void jump(Processor core, uint16_t address, bool taken, bool calls)
{
    if (taken && calls) push(core, core.cpu->pc);
    if (taken) core.cpu->pc = address;
}

/* The opcodes from C0 to FF that follow a pattern. False for any other. */
static ALWAYS_INLINE bool run_last_quarter(Processor core, unsigned y, unsigned z)
{
    Sm83 *cpu = core.cpu;
    bool conditional = y < 4, names_pair = y % 2 == 0;
    if (z == 0 && conditional) {
        if (holds(cpu, y)) cpu->pc = pop(core);
    } else if ((z == 2 || z == 4) && conditional) {
        jump(core, fetch_word(core), holds(cpu, y), z == 4);
    } else if (z == 1 && names_pair) {
        sm83_set_pair(cpu, (int)y, pop(core));
    } else if (z == 5 && names_pair) {
        push(core, sm83_pair(cpu, (int)y));
    } else if (z == 6) {
        arithmetic(cpu, y, fetch(core));
    } else if (z == 7) {
        jump(core, (uint16_t)(8 * y), true, true);
    } else {
        return false;
    }
    return true;
}

/* The rest of them. False for an illegal one. */
static ALWAYS_INLINE bool run_irregular(Processor core, unsigned opcode)
{
    Sm83 *cpu = core.cpu;
    bool loads = opcode & 0x10;
    switch (opcode) {
    case 0xC3: jump(core, fetch_word(core), true, false); break;
    case 0xCD: jump(core, fetch_word(core), true, true); break;
    case 0xC9:
    case 0xD9: cpu->pc = pop(core); break;
    case 0xCB: run_prefixed(core); break;
    case 0xE0:
    case 0xF0: transfer_a(core, HIGH_PAGE + fetch(core), loads); break;
    case 0xE2:
    case 0xF2: transfer_a(core, HIGH_PAGE + cpu->r[SM83_C], loads); break;
    case 0xEA:
    case 0xFA: transfer_a(core, fetch_word(core), loads); break;
    case 0xE8: cpu->sp = offset_from_sp(core); break;
    case 0xF8: put_word(cpu, PAIR_HL, offset_from_sp(core)); break;
    case 0xE9: cpu->pc = get_word(cpu, PAIR_HL); break;
    case 0xF9: cpu->sp = get_word(cpu, PAIR_HL); break;
    case 0xF3: /* DI and EI: nothing interrupts this processor */
    case 0xFB: break;
    default: return false;
    }
    return true;
}

static ALWAYS_INLINE Sm83Result execute(Processor core, unsigned opcode)
{
    enum { STOP = 0x10, HALT = 0x76 };
    unsigned x = opcode >> 6, y = opcode >> 3 & 7, z = opcode & 7;
    if (opcode == STOP || opcode == HALT) return SM83_WAITS;
    if (x == 0)
        run_first_quarter(core, y, z);
    else if (x == 1)
        put_byte(core, y, get_byte(core, z));
    else if (x == 2)
        arithmetic(core.cpu, y, get_byte(core, z));
    else if (!run_last_quarter(core, y, z) && !run_irregular(core, opcode))
        return SM83_ILLEGAL;
    return SM83_RAN;
}

/* Each opcode gets its own copy of `execute`, in which the compiler has done all the decoding. */
/* clang-format off */
#define CASE_1(n)  case n: result = execute(core, n); break;
#define CASE_4(n)  CASE_1(n)  CASE_1((n) + 1)   CASE_1((n) + 2)   CASE_1((n) + 3)
#define CASE_16(n) CASE_4(n)  CASE_4((n) + 4)   CASE_4((n) + 8)   CASE_4((n) + 12)
#define CASE_64(n) CASE_16(n) CASE_16((n) + 16) CASE_16((n) + 32) CASE_16((n) + 48)

Sm83Result sm83_run(Sm83 *cpu, const Sm83Bus *bus, uint16_t goal, uint32_t *budget)
{
    Sm83 held = *cpu; /* no store can reach this copy, so it stays in the host's registers */
    Processor core = {&held, bus};
    Sm83Result result = SM83_RAN;
    uint32_t left = *budget;
    do {
        switch (fetch(core)) { CASE_64(0x00) CASE_64(0x40) CASE_64(0x80) CASE_64(0xC0) }
    } while (result == SM83_RAN && --left && held.pc != goal);
    if (result != SM83_RAN) held.pc--;
    *cpu = held;
    *budget = left;
    return result;
}
/* clang-format on */
