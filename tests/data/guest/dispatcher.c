/* With GAME_CALLS, flag instructions call their routines from where the game's do. With WRONG, there are
 * bugs. */
#include "guest.h"

#ifdef WRONG
enum { BUG = 1 };
#else
enum { BUG = 0 };
#endif

/* In start.S. */
int set_flag_as_the_game_does(int flag, const uint8_t *instruction, int next_pc);
int clear_flag_as_the_game_does(int flag, const uint8_t *instruction, int next_pc);

static uint32_t resolve(int id)
{
    uint32_t node = first_of(ACTOR_LIST);
    while (node && AT16(node + ID) != id)
        node = AT32(node);
    return node;
}

static int flag_instruction(const uint8_t *at, int pc)
{
    int flag = (at[0] & 15) << 8 | at[1];
    if (at[0] >= 0x70) return FLAG_BYTE(flag) & FLAG_BIT(flag) ? pc + 2 + s16_at(at + 2) + BUG * 2 : pc + 4;
#ifdef GAME_CALLS
    return (at[0] < 0x60 ? set_flag_as_the_game_does : clear_flag_as_the_game_does)(flag, at, pc + 2);
#else
    (at[0] < 0x60 ? flag_set : flag_clear)(flag);
    return pc + 2;
#endif
}

static void respawn(uint32_t node)
{
    AT16(node + PC) = (int16_t)(1 + 2 * AT(AT32(node + SCRIPT)) + 4);
    run(node);
}

PLACED(dispatch) int dispatch(const uint8_t *base, int pc, uint32_t caller)
{
    int opcode = base[pc], prefixed = opcode >> 7, next = pc + prefixed + 1;
    uint32_t c = prefixed && base[pc + 1] != AT16(caller + ID) ? resolve(base[pc + 1]) : caller;
    const uint8_t *operands = base + next;
    if (!c) return pc + 1;
    if (opcode >= 0x50 && opcode < 0x80) return flag_instruction(base + pc, pc);

    switch (opcode & 0x7F) {
    case 0x21:
    case 0x24:
    case 0x25: return next;
    case 0x26: return next + s16_at(operands);
    case 0x2B: AT16(c + LOCAL_FLAGS) |= 1 << (operands[0] & 31); return next + 1;
    case 0x2C: AT16(c + LOCAL_FLAGS) &= ~(1 << (operands[0] & 31)); return next + 1;
    case 0x2E: GLOBAL_FLAGS |= 1U << (operands[0] & 31); return next + 1;
    case 0x31: AT32(c + FLAGS) |= 1U << (operands[0] & 31); return next + 1;
    case 0x3A: GOLD += (uint32_t)s16_at(operands) + BUG; return next + 3;
    case 0x4A:
        AT16(c + PROGRESS) += DT;
        if (AT16(c + PROGRESS) < s16_at(operands)) return pc;
        AT16(c + PROGRESS) = 0;
        return next + 2;
    case 0x4C:
        if (operands[0] == 0xC5)
            return FLAG_BYTE(s16_at(operands + 1)) & FLAG_BIT(operands[1]) ? next + 3 : pc;
        if (operands[0] == 0xC3) return respawn(c), next + 1;
        if (operands[0] != 0xCB) return pc;
        COUNTER(operands[1]) += s16_at(operands + 2);
        return next + 4;
    default: return other_instruction(opcode & 0x7F, operands, pc, next);
    }
}
