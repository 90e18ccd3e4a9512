/* Two stand-ins for the game, with their routines at the game's addresses. They know a few instructions, and
 * share no code with scenedbg's VM. guest.c is for an emulator, and engine.c for scenedbg's own processor. */
#pragma once

#include <stdint.h>

#define AT(address) (*(volatile uint8_t *)(address))
#define AT16(address) (*(volatile int16_t *)(address))
#define AT32(address) (*(volatile uint32_t *)(address))
#define PLACED(name) __attribute__((section("." #name), noipa))

#define DT AT(0x1F800393)
#define GLOBAL_FLAGS AT32(0x1F800394)
#define MODE AT16(0x8007B83C)
#define PLAY_TIME AT32(0x80084570)
#define GOLD AT32(0x8008459C)
#define FLAG_BYTE(flag) AT(0x80085758 + ((flag) >> 3))
#define FLAG_BIT(flag) (0x80 >> ((flag)&7))
#define COUNTER(index) AT16(0x801C6460 + 2 * (index))
#define SYSTEM_LIST 0x8007C34C
#define ACTOR_LIST 0x8007C354

/* Tests put a flag's number here to have the engine itself set it; or, in guest.c, its negative to clear it.
 */
#define ENGINE_FLAG COUNTER(255)

/* clang-format off */
enum {
    PREVIOUS = 0x04, LIST = 0x08, TICK = 0x0C, FLAGS = 0x10, X = 0x14, Z = 0x18, HEADING = 0x26, ENGAGEMENTS = 0x2A,
    ID = 0x50, PROGRESS = 0x54, CLIP = 0x5C, LOCAL_FLAGS = 0x62, SCRIPT = 0x90, RUNNER = 0x9C, PC = 0x9E,
};
/* clang-format on */
enum { ENGAGED = 0x100, SYSTEM = 0xFB, YIELD = 0x21, FIELD = 3 };

/* In start.S. */
void flag_set(int flag);
void flag_clear(int flag);

/* In dispatcher.c. It returns the next pc. */
int dispatch(const uint8_t *base, int pc, uint32_t caller);

/* Each guest has its own. The second is for what the dispatcher does not know; `next` is past the opcode. */
void run(uint32_t node);
int other_instruction(int opcode, const uint8_t *operands, int pc, int next);

static inline uint32_t first_of(uint32_t list)
{
    return AT32(AT32(list));
}

static inline int s16_at(const uint8_t *at)
{
    return (int16_t)(at[0] | at[1] << 8);
}
