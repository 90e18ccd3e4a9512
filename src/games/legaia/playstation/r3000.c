#include "games/legaia/playstation/r3000.h"

#include "games/legaia/playstation/bus.h"

/* An instruction under way. It reads its operands before the last one's load arrives. */
typedef struct {
    R3000 *cpu;
    Bus bus;
    uint32_t word, s, t;
    uint32_t arrived, displaced; /* the register that load went to, and what it held */
    uint32_t slot, then;         /* the address of the next instruction, and of the one after it */
} Execution;

static ALWAYS_INLINE void note_call(Execution *e, unsigned link)
{
    R3000 *cpu = e->cpu;
    cpu->r[link] = cpu->returns[cpu->calls++ % R3000_RETURNS] = e->slot + 4;
}

static ALWAYS_INLINE void note_jump(R3000 *cpu, uint32_t target)
{
    if (cpu->calls && cpu->returns[(cpu->calls - 1) % R3000_RETURNS] == target) cpu->calls--;
}

static ALWAYS_INLINE void branch_if(Execution *e, bool taken)
{
    if (taken) e->then = e->slot + 4 * mips_signed(e->word);
}

/* A second load of a register cancels the first. */
static ALWAYS_INLINE void begin_load(Execution *e, uint32_t value)
{
    R3000 *cpu = e->cpu;
    cpu->loading = mips_rt(e->word);
    cpu->loaded = value;
    if (UNLIKELY(cpu->loading == e->arrived)) cpu->r[e->arrived] = e->displaced;
}

static ALWAYS_INLINE uint32_t address_of(const Execution *e)
{
    return e->s + mips_signed(e->word);
}

static ALWAYS_INLINE R3000Result load_aligned(const Execution *e, uint32_t size, uint32_t *value)
{
    return UNLIKELY(address_of(e) % size) ? R3000_UNALIGNED : bus_load(e->bus, address_of(e), size, value);
}

static ALWAYS_INLINE R3000Result load(Execution *e, uint32_t size, bool is_signed)
{
    uint32_t value = 0;
    R3000Result result = load_aligned(e, size, &value);
    if (result == R3000_RAN) begin_load(e, is_signed ? (uint32_t)sign_extend(value, size) : value);
    return result;
}

static ALWAYS_INLINE R3000Result store(const Execution *e, uint32_t size, uint32_t value)
{
    return UNLIKELY(address_of(e) % size) ? R3000_UNALIGNED : bus_store(e->bus, address_of(e), size, value);
}

/* The left part of an unaligned word is the register's high bytes, and ends at the address. The right part is
 * its low bytes, and starts there. */
static ALWAYS_INLINE R3000Result move_part(Execution *e, bool is_left)
{
    uint32_t address = address_of(e), within = address % 4, value = 0;
    uint32_t first = is_left ? address - within : address, size = is_left ? within + 1 : 4 - within,
             shift = is_left ? 32 - 8 * size : 0;
    if (mips_stores(e->word)) return bus_store(e->bus, first, size, e->t >> shift);
    R3000Result result = bus_load(e->bus, first, size, &value);
    if (result == R3000_RAN) /* it merges with a load that has only just arrived */
        begin_load(e, (e->cpu->r[mips_rt(e->word)] & ~(mask_of_size(size) << shift)) | value << shift);
    return result;
}

static ALWAYS_INLINE R3000Result set_checked(uint32_t *target, int64_t value)
{
    if (value != (int32_t)value) return R3000_OVERFLOW;
    *target = (uint32_t)value;
    return R3000_RAN;
}

static ALWAYS_INLINE void combine(R3000 *cpu, unsigned target, uint32_t a, uint32_t b, uint32_t result)
{
    cpu->combined[target][0] = a;
    cpu->combined[target][1] = b;
    cpu->r[target] = result;
}

static ALWAYS_INLINE void set_product(R3000 *cpu, uint64_t product)
{
    cpu->hi = (uint32_t)(product >> 32);
    cpu->lo = (uint32_t)product;
}

static void divide(R3000 *cpu, int64_t dividend, int64_t divisor)
{
    cpu->lo = (uint32_t)(divisor ? dividend / divisor : dividend < 0 ? 1 : -1);
    cpu->hi = (uint32_t)(divisor ? dividend % divisor : dividend);
}

/* In the rs field of a coprocessor's instruction. */
enum { MOVE_FROM = 0, CONTROL_FROM = 2, MOVE_TO = 4, CONTROL_TO = 6, COMMAND = 16 };

/* Of the system coprocessor, only the status register is kept, and it has no effect. */
static ALWAYS_INLINE R3000Result use_system(Execution *e)
{
    enum { STATUS = 12 };
    bool is_status = mips_rd(e->word) == STATUS;
    if (mips_rs(e->word) == MOVE_FROM) begin_load(e, is_status ? e->cpu->status : 0);
    if (mips_rs(e->word) == MOVE_TO && is_status) e->cpu->status = e->t;
    return R3000_RAN;
}

static ALWAYS_INLINE R3000Result use_gte(Execution *e)
{
    Gte *gte = &e->cpu->gte;
    unsigned how = mips_rs(e->word), index = mips_rd(e->word) + (how & CONTROL_FROM ? GTE_CONTROL : 0);
    if (how >= COMMAND)
        gte_command(gte, e->word);
    else if (how == MOVE_FROM || how == CONTROL_FROM)
        begin_load(e, gte_read(gte, index));
    else if (how == MOVE_TO || how == CONTROL_TO)
        gte_write(gte, index, e->t);
    else
        return R3000_ILLEGAL;
    return R3000_RAN;
}

static ALWAYS_INLINE R3000Result load_gte(Execution *e)
{
    uint32_t value = 0;
    R3000Result result = load_aligned(e, 4, &value);
    if (result == R3000_RAN) gte_write(&e->cpu->gte, mips_rt(e->word), value);
    return result;
}

/* clang-format off */
static ALWAYS_INLINE R3000Result execute(Execution *e)
{
    R3000 *cpu = e->cpu;
    const uint32_t word = e->word, s = e->s, t = e->t;
    const uint32_t immediate = mips_signed(word), bits = (uint16_t)word, shift = word >> 6 & 31;
    uint32_t *rt = &cpu->r[mips_rt(word)], *rd = &cpu->r[mips_rd(word)];
    switch (mips_operation(word)) {
    case MIPS_SLL:   *rd = t << shift; break;
    case MIPS_SRL:   *rd = t >> shift; break;
    case MIPS_SRA:   *rd = (uint32_t)((int32_t)t >> shift); break;
    case MIPS_SLLV:  *rd = t << s % 32; break;
    case MIPS_SRLV:  *rd = t >> s % 32; break;
    case MIPS_SRAV:  *rd = (uint32_t)((int32_t)t >> s % 32); break;
    case MIPS_ADD:   return set_checked(rd, (int64_t)(int32_t)s + (int32_t)t);
    case MIPS_SUB:   return set_checked(rd, (int64_t)(int32_t)s - (int32_t)t);
    case MIPS_ADDI:  return set_checked(rt, (int64_t)(int32_t)s + (int32_t)immediate);
    case MIPS_ADDU:  *rd = s + t; break;
    case MIPS_SUBU:  *rd = s - t; break;
    case MIPS_ADDIU: *rt = s + immediate; break;
    case MIPS_AND:   combine(cpu, mips_rd(word), s, t, s & t); break;
    case MIPS_OR:    combine(cpu, mips_rd(word), s, t, s | t); break;
    case MIPS_XOR:   *rd = s ^ t; break;
    case MIPS_NOR:   *rd = ~(s | t); break;
    case MIPS_ANDI:  combine(cpu, mips_rt(word), s, bits, s & bits); break;
    case MIPS_ORI:   combine(cpu, mips_rt(word), s, bits, s | bits); break;
    case MIPS_XORI:  *rt = s ^ bits; break;
    case MIPS_LUI:   *rt = word << 16; break;
    case MIPS_SLT:   *rd = (int32_t)s < (int32_t)t; break;
    case MIPS_SLTU:  *rd = s < t; break;
    case MIPS_SLTI:  *rt = (int32_t)s < (int32_t)immediate; break;
    case MIPS_SLTIU: *rt = s < immediate; break;
    case MIPS_MULT:  set_product(cpu, (uint64_t)((int64_t)(int32_t)s * (int32_t)t)); break;
    case MIPS_MULTU: set_product(cpu, (uint64_t)s * t); break;
    case MIPS_DIV:   divide(cpu, (int32_t)s, (int32_t)t); break;
    case MIPS_DIVU:  divide(cpu, s, t); break;
    case MIPS_MFHI:  *rd = cpu->hi; break;
    case MIPS_MFLO:  *rd = cpu->lo; break;
    case MIPS_MTHI:  cpu->hi = s; break;
    case MIPS_MTLO:  cpu->lo = s; break;

    case MIPS_JAL:   note_call(e, REG_RA); /* fall through */
    case MIPS_J:     e->then = (e->slot & 0xF0000000) | mips_target(word); break;
    case MIPS_JR:    note_jump(cpu, e->then = s); break;
    case MIPS_JALR:  note_call(e, mips_rd(word)); e->then = s; break;
    case MIPS_BEQ:   branch_if(e, s == t); break;
    case MIPS_BNE:   branch_if(e, s != t); break;
    case MIPS_BLEZ:  branch_if(e, (int32_t)s <= 0); break;
    case MIPS_BGTZ:  branch_if(e, (int32_t)s > 0); break;
    case MIPS_BCOND: /* rt has a bit for "not below zero", and links if it is 16 or 17 */
        if (mips_rt(word) / 2 == 8) cpu->r[REG_RA] = e->slot + 4;
        branch_if(e, ((int32_t)s < 0) != (mips_rt(word) & 1));
        break;

    case MIPS_LB:    return load(e, 1, true);
    case MIPS_LBU:   return load(e, 1, false);
    case MIPS_LH:    return load(e, 2, true);
    case MIPS_LHU:   return load(e, 2, false);
    case MIPS_LW:    return load(e, 4, false);
    case MIPS_SB:    return store(e, 1, t);
    case MIPS_SH:    return store(e, 2, t);
    case MIPS_SW:    return store(e, 4, t);
    case MIPS_LWL:
    case MIPS_SWL:   return move_part(e, true);
    case MIPS_LWR:
    case MIPS_SWR:   return move_part(e, false);

    case MIPS_COP0:    return use_system(e);
    case MIPS_COP2:    return use_gte(e);
    case MIPS_LWC2:    return load_gte(e);
    case MIPS_SWC2:    return store(e, 4, gte_read(&cpu->gte, mips_rt(word)));
    case MIPS_SYSCALL: return R3000_SYSCALL;
    case MIPS_BREAK:   return R3000_BREAK;
    default:           return R3000_ILLEGAL;
    }
    return R3000_RAN;
}
/* clang-format on */

/* The two pcs are the caller's, so that a run can keep them in the host's registers. */
static ALWAYS_INLINE R3000Result step(R3000 *cpu, Bus bus, uint32_t *pc, uint32_t *next_pc)
{
    uint32_t word = 0;
    if (UNLIKELY(!bus_fetch(bus, *pc, &word))) return R3000_NO_CODE;
    Execution e = {cpu,
                   bus,
                   word,
                   cpu->r[mips_rs(word)],
                   cpu->r[mips_rt(word)],
                   cpu->loading,
                   cpu->r[cpu->loading],
                   *next_pc,
                   *next_pc + 4};
    if (e.arrived) cpu->r[e.arrived] = cpu->loaded;
    cpu->loading = 0;

    R3000Result result = execute(&e);
    cpu->r[0] = 0;
    if (UNLIKELY(result != R3000_RAN)) {
        cpu->loading = e.arrived;
        cpu->r[e.arrived] = e.displaced;
        return result;
    }
    *pc = e.slot;
    *next_pc = e.then;
    return R3000_RAN;
}

R3000Result r3000_run(R3000 *cpu, Machine *machine, const uint8_t *stops, uint32_t *count)
{
    uint32_t pc = cpu->pc, next_pc = cpu->next_pc, left = *count;
    R3000Result result;
    do
        result = step(cpu, (Bus){machine}, &pc, &next_pc);
    while (result == R3000_RAN && --left && !stops[r3000_stop_index(pc)]);
    cpu->pc = pc;
    cpu->next_pc = next_pc;
    *count -= left;
    return result;
}

R3000Result r3000_step(R3000 *cpu, Machine *machine, uint32_t meant)
{
    return step(cpu, (Bus){machine, true, meant}, &cpu->pc, &cpu->next_pc);
}

void r3000_jump(R3000 *cpu, uint32_t address)
{
    cpu->r[cpu->loading] = r3000_register(cpu, cpu->loading);
    cpu->loading = 0;
    cpu->pc = address;
    cpu->next_pc = address + 4;
}

void r3000_return(R3000 *cpu, uint32_t result)
{
    r3000_jump(cpu, r3000_register(cpu, REG_RA));
    note_jump(cpu, cpu->pc);
    cpu->r[REG_V0] = result;
}
