/* The engine, as the rest of scenedbg sees it. */
#include "games/legaia/engine/parts.h"

#include <capstone.h>

static EngineStatus status(const Machine *machine)
{
    const EngineState *engine = engine_of(as_const_field(machine));
    return (EngineStatus){engine->runs, engine->why[0] ? engine->why : "no open state holds the game's code",
                          engine->left_at};
}

/* Capstone knows the processor's own instructions, and would take the GTE's for those of later processors. */
static bool add_gte_instruction(uint32_t word, Text *text)
{
    if (mips_operation(word) != MIPS_COP2 || mips_rs(word) < 2) return false;
    if (mips_rs(word) >= 16)
        text_printf(text, "cop2 0x%07x", word & 0x1FFFFFF);
    else if (mips_rs(word) % 4 == 2)
        text_printf(text, "%s $%u, $%u", mips_rs(word) == 2 ? "cfc2" : "ctc2", mips_rt(word), mips_rd(word));
    return mips_rs(word) >= 16 || mips_rs(word) % 4 == 2;
}

static bool disassemble(const Machine *machine, uint32_t address, Text *text)
{
    Bytes code = bytes_slice(ram_bytes(as_const_field(machine), address), 0, 4);
    if (address % 4 || !code.size) return false;
    if (add_gte_instruction(bytes_le(code, 0, 4), text)) return true;

    csh capstone = 0;
    cs_insn *decoded = NULL;
    cs_open(CS_ARCH_MIPS, CS_MODE_MIPS32, &capstone);
    if (cs_disasm(capstone, code.data, code.size, address, 1, &decoded)) {
        text_printf(text, "%s%s%s", decoded->mnemonic, *decoded->op_str ? " " : "", decoded->op_str);
        cs_free(decoded, 1);
    } else {
        text_printf(text, ".word 0x%08x", bytes_le(code, 0, 4));
    }
    cs_close(&capstone);
    return true;
}

/* An instruction in a delay slot belongs to the routine of its jump, which the processor has left already. */
static CodeAddresses return_addresses(const Machine *machine, uint32_t address)
{
    const Field *f = as_const_field(machine);
    const R3000 *cpu = &engine_of(f)->cpu;
    CodeAddresses addresses = {0};
    uint32_t calls = engine_of(f)->runs ? cpu->calls + mips_returns(peek32(f, address - 4)) : 0;
    for (uint32_t i = 1; i <= MIN(calls, R3000_RETURNS); i++) {
        uint32_t to = cpu->returns[(calls - i) % R3000_RETURNS];
        if (to && (i > 1 || to != address + 4)) array_push(&addresses, to);
    }
    return addresses;
}

const Engine field_engine = {status, 4, disassemble, return_addresses, verifier_begin, verifier_end};
