/* A stand-in for the game, which the live tests run under QEMU: a game loop, a runner and a dispatcher at the
 * game's addresses. It knows a few instructions, and shares no code with scenedbg's VM.
 *
 * With GAME_CALLS, flag instructions call their routines from where the game's do. With WRONG, it has bugs.
 */
#include <stdint.h>

#define AT(address) (*(volatile uint8_t *)(address))
#define AT16(address) (*(volatile int16_t *)(address))
#define AT32(address) (*(volatile uint32_t *)(address))
#define PLACED(name) __attribute__((section("." #name), noipa))

#define DT AT(0x1F800393)
#define GLOBAL_FLAGS AT32(0x1F800394)
#define MODE AT16(0x8007B83C)
#define PLAY_TIME AT32(0x80084570)
#define ROUNDS AT32(0x801A0000)
#define GOLD AT32(0x8008459C)
#define FLAG_BYTE(flag) AT(0x80085758 + ((flag) >> 3))
#define FLAG_BIT(flag) (0x80 >> ((flag)&7))
#define COUNTER(index) AT16(0x801C6460 + 2 * (index))
#define SYSTEM_LIST 0x8007C34C
#define ACTOR_LIST 0x8007C354

/* Tests put a flag's number here to have the engine itself set it; or its negative, to clear it. */
#define ENGINE_FLAG COUNTER(255)

enum {
    FLAGS = 0x10,
    ID = 0x50,
    PROGRESS = 0x54,
    LOCAL_FLAGS = 0x62,
    SCRIPT = 0x90,
    PC = 0x9E,
    ENGAGEMENTS = 0x2A
};
enum { ENGAGED = 0x100, SYSTEM = 0xFB, YIELD = 0x21, FIELD = 3, FRAME_SPINS = 20000 };

#ifdef WRONG
enum { BUG = 1 };
#else
enum { BUG = 0 };
#endif

/* In start.S. */
void flag_set(int flag);
void flag_clear(int flag);
int set_flag_as_the_game_does(int flag, const uint8_t *instruction, int next_pc);
int clear_flag_as_the_game_does(int flag, const uint8_t *instruction, int next_pc);

static uint32_t first_of(uint32_t list)
{
    return AT32(AT32(list));
}

static uint32_t resolve(int id)
{
    uint32_t node = first_of(ACTOR_LIST);
    while (node && AT16(node + ID) != id)
        node = AT32(node);
    return node;
}

static int s16_at(const uint8_t *at)
{
    return (int16_t)(at[0] | at[1] << 8);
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

static void run(uint32_t node);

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
    default: return pc;
    }
}

static void run(uint32_t node)
{
    const uint8_t *base = (const uint8_t *)AT32(node + SCRIPT);
    AT16(node + ENGAGEMENTS) = 1;
    for (int pc; (base[pc = AT16(node + PC)] & 0x7F) >= 0x20;) {
        AT16(node + PC) = (int16_t)dispatch(base, pc, node);
        if (base[pc] == YIELD) {
            AT32(node + FLAGS) &= ~ENGAGED;
            AT16(node + ENGAGEMENTS) = 0;
        }
        if (base[pc] == YIELD || AT16(node + PC) == pc) return;
    }
}

static void run_list(uint32_t list)
{
    for (uint32_t node = first_of(list); node; node = AT32(node)) {
        if (AT16(node + ID) == SYSTEM) AT32(node + FLAGS) |= ENGAGED;
        if (AT32(node + FLAGS) & ENGAGED) run(node);
    }
}

PLACED(game_loop) void game_loop(void)
{
    int flag = ENGINE_FLAG;
    if (flag > 0) flag_set(flag);
    if (flag < 0) flag_clear(-flag);
    if (flag) ENGINE_FLAG = 0;
    ROUNDS++;
    run_list(SYSTEM_LIST);
    run_list(ACTOR_LIST);
}

void play(void)
{
    for (;;) {
        if (MODE == FIELD) game_loop();
        PLAY_TIME += DT;
        for (volatile int spins = 0; spins < FRAME_SPINS; spins++)
            continue;
    }
}
