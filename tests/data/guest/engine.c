/* A small field engine: nodes, a scene installer, a runner with a text box, effects, idle motion and the ways
 * out of the field. It has as much of each as fair.field needs. */
#include "guest.h"

/* clang-format off */
#define ARRIVAL(axis)   AT32(0x80073EF4 + 4 * (axis))
#define ENCOUNTER_STEPS AT32(0x8007B5FC)
#define BATTLE_DELAY    AT(0x8007B604)
#define PAD_PRESSED     AT32(0x8007B874)
#define MAN             AT32(0x8007B898)
#define RETURNING       AT32(0x8007B8B8)
#define PRESCRIPT       AT32(0x8007B8D0)
#define SURVIVED        AT(0x8007BD60)
#define FREE_TOP        AT32(0x8007C348)
#define PLAYER          AT32(0x8007C364)
#define FREE_NODE(i)    AT32(0x8007C370 + 4 * (i))
#define SCENE           AT32(0x801C6EA4)
#define BOX             AT32(0x801F2734)
#define BOX_TEXT        AT32(0x801F3538)
#define EFFECT_LIST     0x8007C350
#define POOL            0x8007C5AC
#define SCENE_REQUESTED 0x8007050C
#define TICK_PLAYER     0x801D1344
#define TICK_SYSTEM     0x801DA51C
#define TICK_ACTOR      0x8003BC08
#define TICK_EFFECT     0x80021DF4
#define VSYNC           ((void (*)(void))0x8005FB84)

enum {
    RECORD = 0x48, SAVED_HEADING = 0x5A, BOUND_CLIP = 0x5E, CLIP_CURSOR = 0x68, CLIP_RATE = 0x6A, EFFECT_PC = 0x70,
    IDLE = 0x80, IDLE_PC = 0x84, BATTLE = 0x8A, IDLE_CURSOR = 0x8B, MOTION = 0x94, NODE_SIZE = 0xD8, NODES = 143,
    LOCKS = 0x0A, CHOICE = 0x0C, /* in the scene */
    DEAD = 0x8, PERSON = 0x20000, LOCKED = 0x80000, CLIP_END = 0x100, IN_BOX = 2,
    BOX_FREE = 1, BOX_ASKING = 0x12, BOX_WAITING = 0x19, CHOICE_OF_TWO = 0x27, INTO_BATTLE = 8, GAME_OVER = 22,
    BATTLE_BEGUN = 4, STANDING = 2,
};
/* clang-format on */

/* Tests put one of these here, to have a tick go wrong. */
#define TROUBLE COUNTER(254)
enum { SPINS = 1, WRITES_TO_NOWHERE, LEAVES_THE_FIELD };

__attribute__((section(".load_flags"))) const uint32_t load_flags = 0x80A;
__attribute__((section(".buffer"))) const uint32_t load_buffer = 0x80118000;

/* In start.S. */
void bios_memcpy(uint32_t to, const void *from, int size);
void bios_memset(uint32_t to, int byte, int size);
int bios_rand(void);

#define list_each(node, list) for (uint32_t node = first_of(list); (node); (node) = AT32(node))

/* The game has these places in the middle of its loops. */
PLACED(at_text) void at_text(void)
{
}
PLACED(fx_next) void at_effect_instruction(void)
{
}
PLACED(idle_next) void at_idle_instruction(void)
{
}

/* Nodes. None is ever used again. */

__attribute__((noinline)) static void fill_pool(void)
{
    for (uint32_t i = 0; i < NODES; i++)
        FREE_NODE(FREE_TOP = i) = POOL + i * NODE_SIZE;
}

PLACED(free) void free_block(void)
{
}

PLACED(new_pool) void new_pool(void)
{
    fill_pool();
}

PLACED(new_list) uint32_t new_list(void)
{
    uint32_t node = FREE_NODE(FREE_TOP--);
    bios_memset(node, 0, NODE_SIZE);
    return node;
}

static uint32_t append(uint32_t head, uint32_t tick)
{
    uint32_t node = new_list(), tail = head;
    while (AT32(tail))
        tail = AT32(tail);
    AT32(tail) = AT32(head + TICK) = node;
    AT32(node + PREVIOUS) = tail;
    AT32(node + LIST) = head;
    AT32(node + TICK) = tick;
    return node;
}

PLACED(new_node) uint32_t new_player(uint32_t template, uint32_t head)
{
    return append(head, TICK_PLAYER);
}

PLACED(new_dust) uint32_t new_dust(uint32_t place, uint32_t template, uint32_t head)
{
    return append(head, 0);
}

static uint32_t system_node(void)
{
    list_each (node, SYSTEM_LIST)
        if (AT32(node + TICK) == TICK_SYSTEM && !(AT32(node + FLAGS) & DEAD)) return node;
    return 0;
}

/* Scenes. */

static int count_of(int partition)
{
    return s16_at((const uint8_t *)MAN + 0x22 + 2 * partition);
}

/* Its header is taken to have no name and no gates. */
static uint32_t new_context(uint32_t list, uint32_t tick, int record, int header_size)
{
    const uint8_t *table = (const uint8_t *)MAN + 0x2B;
    uint32_t node = append(AT32(list), tick);
    AT32(node + SCRIPT) =
        (uint32_t)(table + 3 * (count_of(0) + count_of(1) + count_of(2)) + s16_at(table + 3 * record));
    AT16(node + ID) = (int16_t)(tick == TICK_SYSTEM ? SYSTEM : record);
    AT16(node + PC) = (int16_t)header_size;
    return node;
}

/* Goes on until a yield, a wait or text. True after a yield. */
static int run_code(uint32_t node)
{
    const uint8_t *base = (const uint8_t *)AT32(node + SCRIPT);
    for (int pc; (base[pc = AT16(node + PC)] & 0x7F) >= 0x20;) {
        AT16(node + PC) = (int16_t)dispatch(base, pc, node);
        if (base[pc] == YIELD || AT16(node + PC) == pc) return base[pc] == YIELD;
    }
    return 0;
}

void run(uint32_t node)
{
    if (AT(AT32(node + SCRIPT) + AT16(node + PC)) == 0x25) run_code(node);
}

PLACED(restore) void restore_list(uint32_t head)
{
    if (head == AT32(SYSTEM_LIST)) AT32(system_node() + FLAGS) |= DEAD;
}

PLACED(install) void install(int with_actors, int16_t *arrival)
{
    SCENE = 0x801A0000;
    AT16(SCENE + LOCKS) = 0;
    arrival[0] = (int16_t)ARRIVAL(0);
    arrival[1] = (int16_t)ARRIVAL(1);
    if (RETURNING && !SURVIVED) MODE = GAME_OVER;
    for (int i = 1; i < count_of(1) && !RETURNING; i++)
        run(new_context(ACTOR_LIST, TICK_ACTOR, count_of(0) + i, 5));
    run(new_context(SYSTEM_LIST, TICK_SYSTEM, count_of(0), 5));
}

PLACED(spawn) void spawn(int x, int z, int index, int gated)
{
    uint32_t node = new_context(SYSTEM_LIST, TICK_ACTOR, count_of(0) + count_of(1) + index, 4);
    AT32(node + FLAGS) = ENGAGED;
    AT16(node + CLIP) = -1;
}

/* Effects and idle motion. */

__attribute__((noinline)) static void run_effect(uint32_t node)
{
    for (;;) {
        at_effect_instruction();
        const int16_t *at = (const int16_t *)AT32(node + RECORD) + AT16(node + EFFECT_PC);
        if (at[0] != 0x2F) {
            if (at[0] == 8) AT32(node + FLAGS) |= DEAD;
            AT16(node + PROGRESS) = (int16_t)(8 * at[1]);
            AT16(node + EFFECT_PC) += at[0] == 8 ? 0 : 2;
            return;
        }
        flag_set(at[2]);
        AT16(node + EFFECT_PC) += 3;
    }
}

PLACED(effect) void effect(uint32_t node)
{
    run_effect(node);
}

static void start_effect(int index)
{
    uint32_t node = append(AT32(EFFECT_LIST), TICK_EFFECT);
    AT32(node + RECORD) = PRESCRIPT + AT16(PRESCRIPT + 2 + 2 * index);
    AT16(node + EFFECT_PC) = 2;
    effect(node);
}

PLACED(idle) void idle(uint32_t node)
{
    for (;;) {
        at_idle_instruction();
        const uint8_t *at = (const uint8_t *)AT32(node + IDLE) + AT16(node + IDLE_PC);
        if (at[0] == 5 && (AT(node + IDLE_CURSOR) += DT) < at[1]) return;
        if (at[0] == 7) flag_set(s16_at(at + 1));
        AT16(node + IDLE_PC) = (int16_t)(at[0] == 1 ? 4 : AT16(node + IDLE_PC) + (at[0] == 5 ? 2 : 3));
        AT(node + IDLE_CURSOR) = 0;
        if (at[0] == 5) return;
    }
}

/* Scripts. */

static void start_battle(void)
{
    AT16(system_node() + BATTLE) = 1;
    AT32(system_node() + MOTION) = 1;
    flag_set(0x00E);
    uint32_t first = (uint32_t)bios_rand();
    ENCOUNTER_STEPS = first - (uint32_t)bios_rand();
}

int other_instruction(int opcode, const uint8_t *operands, int pc, int next)
{
    switch (opcode) {
    case 0x34: start_effect(operands[1] + 1); return next + 2;
    case 0x3E: start_battle(); return next + 2;
    case 0x3F:
        bios_memset(SCENE_REQUESTED, 0, 8);
        bios_memcpy(SCENE_REQUESTED, operands + 3, operands[2]);
        GLOBAL_FLAGS |= 1 << 6;
        return next + 6 + operands[2];
    case 0x44: spawn(0, 0, operands[0] - count_of(0) - count_of(1), 1); return next + 1;
    case 0x4E:
        return (bios_rand() & 0xFF) < s16_at(operands + 2) ? next + 4 + s16_at(operands + 4) : next + 6;
    default: return pc;
    }
}

static const uint8_t *past_text(const uint8_t *at)
{
    while (*at == 0x1F)
        while (*at++)
            continue;
    return at;
}

static void end_turn(uint32_t node)
{
    AT32(node + FLAGS) &= ~ENGAGED;
    if (AT16(node + CLIP) == -1) AT32(node + FLAGS) |= DEAD;
    if (AT32(node + FLAGS) & PERSON) AT16(node + HEADING) = AT16(node + SAVED_HEADING);
    AT16(SCENE + LOCKS) -= AT16(node + ENGAGEMENTS);
    AT16(node + ENGAGEMENTS) = 0;
    if (!AT16(SCENE + LOCKS)) AT32(PLAYER + FLAGS) &= ~LOCKED;
}

PLACED(after_text) void after_text(uint32_t node)
{
    const uint8_t *at = (const uint8_t *)AT32(node + SCRIPT) + AT16(node + PC);
    int entry = 1 + 2 * AT16(SCENE + CHOICE);
    AT16(node + PC) += *at == CHOICE_OF_TWO ? entry + s16_at(at + entry) : 1;
}

PLACED(runner) void runner(uint32_t node)
{
    const uint8_t *base = (const uint8_t *)AT32(node + SCRIPT);
    if (AT16(node + RUNNER) == IN_BOX) {
        if (BOX) return;
        BOX = BOX_FREE;
        AT16(node + RUNNER) = 0;
        AT16(node + PC) = (int16_t)(past_text(base + AT16(node + PC)) - base);
        after_text(node);
    }
    AT16(node + ENGAGEMENTS)++;
    AT16(SCENE + LOCKS)++;
    AT32(PLAYER + FLAGS) |= LOCKED;
    if (run_code(node)) {
        end_turn(node);
    } else if (base[AT16(node + PC)] == 0x1F) {
        at_text();
        AT16(node + RUNNER) = IN_BOX;
        BOX_TEXT = (uint32_t)(base + AT16(node + PC));
        BOX = *past_text(base + AT16(node + PC)) == CHOICE_OF_TWO ? BOX_ASKING : BOX_WAITING;
    }
}

/* A tick. */

static void tick_system(uint32_t node)
{
    int delay = BATTLE_DELAY;
    if (delay) BATTLE_DELAY = (uint8_t)(delay - 1);
    if (AT16(node + BATTLE) && !delay) {
        MODE = INTO_BATTLE;
        AT16(node + BATTLE) = BATTLE_BEGUN;
        AT32(node + MOTION) = 0;
        AT32(PLAYER + FLAGS) &= ~LOCKED;
    } else if (!AT16(node + BATTLE) && (AT32(node + FLAGS) & ENGAGED || !(AT32(PLAYER + FLAGS) & LOCKED))) {
        AT32(node + FLAGS) |= ENGAGED;
        runner(node);
    }
}

static void tick_player(uint32_t node)
{
    AT16(node + CLIP) = AT16(node + BOUND_CLIP) = STANDING;
    int cursor = AT16(node + CLIP_CURSOR) + AT16(node + CLIP_RATE) * DT, is_over = cursor >= 15 * 16 - 1;
    AT16(node + CLIP_CURSOR) = (int16_t)(is_over ? 0 : cursor);
    AT16(node + LOCAL_FLAGS) = (int16_t)((AT16(node + LOCAL_FLAGS) & ~CLIP_END) | (is_over ? CLIP_END : 0));
}

static void tick(uint32_t node)
{
    uint32_t kind = AT32(node + TICK);
    if (kind == TICK_PLAYER) tick_player(node);
    if (kind == TICK_SYSTEM) tick_system(node);
    if (kind == TICK_EFFECT && (AT16(node + PROGRESS) -= 8 * DT) < 0) effect(node);
    if (kind == TICK_ACTOR && AT32(node + FLAGS) & ENGAGED) runner(node);
    if (kind == TICK_ACTOR && AT32(node + IDLE)) idle(node);
}

PLACED(game_loop) void game_loop(void)
{
    while (TROUBLE == SPINS)
        continue;
    if (TROUBLE == WRITES_TO_NOWHERE) AT32(0x40000000) = 1;
    if (TROUBLE == LEAVES_THE_FIELD) MODE = 12;
    if (ENGINE_FLAG) flag_set(ENGINE_FLAG);
    ENGINE_FLAG = 0;

    if (BOX > BOX_FREE && PAD_PRESSED) BOX = 0;
    for (uint32_t list = SYSTEM_LIST; list <= ACTOR_LIST; list += 4)
        list_each (node, list)
            if (!(AT32(node + FLAGS) & DEAD)) tick(node);
    VSYNC();
}

/* scenedbg calls the game loop itself. */
void play(void)
{
}
