/* A game loop and a runner, which the live tests run under QEMU. */
#include "guest.h"

#define ROUNDS AT32(0x801A0000)

enum { FRAME_SPINS = 20000 };

int other_instruction(int opcode, const uint8_t *operands, int pc, int next)
{
    return pc;
}

void run(uint32_t node)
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
