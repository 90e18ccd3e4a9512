/* What stands in for the routines that need hardware, and for the BIOS, which no state holds. */
#include "games/legaia/engine/parts.h"
#include "games/legaia/turn/ambient.h"
#include "games/legaia/turn/dispatch.h"

/* clang-format off */
#define RAM_LAST_MODEL 0x8007BB38U

#define BIOS_A 0xA0U
#define BIOS_B 0xB0U
#define BIOS_C 0xC0U
enum {
    BIOS_ABS = 0x0E, BIOS_STRCAT = 0x15, BIOS_STRCMP = 0x17, BIOS_STRNCMP, BIOS_STRCPY, BIOS_STRNCPY, BIOS_STRLEN,
    BIOS_BCOPY = 0x27, BIOS_BZERO, BIOS_MEMCPY = 0x2A, BIOS_MEMSET, BIOS_MEMMOVE, BIOS_RAND = 0x2F, BIOS_SRAND,
    BIOS_PRINTF = 0x3F, BIOS_FLUSH_CACHE = 0x44,
};
/* clang-format on */

static void give(Field *f, uint32_t result)
{
    r3000_return(&engine_of(f)->cpu, result);
}

static void do_nothing(Field *f)
{
    give(f, 0);
}

/* The BIOS. */

/* Sparks and dust draw from the same generator as scripts do. Giving them another keeps the scripts' dice the
 * same as under the stub. */
static bool stub_would_draw(Field *f)
{
    const Slice *slice = slice_top(f);
    if (!slice || slice_is_script(slice))
        return f->tools->prediction.is_pending && f->tools->prediction.draws;
    if (slice->kind == SLICE_IDLE) return true;
    Op op;
    op_decode(f, SET_EFFECT, ram_bytes(f, slice->base + (uint32_t)ambient_site(f, slice).at.pc), &op);
    return !(op.form->effects.traits & INERT) && op.form->effects.concern != CONCERN_EFFECT;
}

static uint32_t draw(Field *f)
{
    if (!stub_would_draw(f)) return (uint32_t)random_draw(&engine_of(f)->dice);
    return (uint32_t)(slice_is_script(slice_top(f)) ? host_draw(f) : ambient_random(f, slice_top(f)->node));
}

static uint32_t afford(Field *f, uint32_t size)
{
    size = (int32_t)size < 0 ? 0 : MIN(size, RAM_SIZE);
    processor_spend(f, size);
    return size;
}

static uint32_t length_of(Field *f, uint32_t string)
{
    uint32_t length = 0;
    while (length < RAM_SIZE && peek8(f, string + length))
        length++;
    return afford(f, length);
}

static uint32_t copy(Field *f, uint32_t to, uint32_t from, uint32_t size, bool backwards)
{
    size = afford(f, size);
    for (uint32_t i = 0; i < size; i++) {
        uint32_t at = backwards ? size - 1 - i : i;
        write8(f, to + at, read8(f, from + at));
    }
    return to;
}

static uint32_t fill(Field *f, uint32_t to, uint32_t byte, uint32_t size)
{
    size = afford(f, size);
    for (uint32_t i = 0; i < size; i++)
        write8(f, to + i, byte);
    return to;
}

static uint32_t compare(Field *f, uint32_t a, uint32_t b, uint32_t most)
{
    uint32_t size = MIN(length_of(f, a) + 1, most), difference = 0;
    for (uint32_t i = 0; i < size && !difference; i++)
        difference = read8(f, a + i) - read8(f, b + i);
    return difference;
}

static uint32_t copy_padded(Field *f, uint32_t to, uint32_t from, uint32_t size)
{
    uint32_t length = length_of(f, from);
    return copy(f, fill(f, to, 0, size), from, MIN(length, size), false);
}

static uint32_t missing_function(Field *f, uint32_t table, uint32_t number)
{
    return (uint32_t)HOST_CALL(f, "bios", "table:hex function:hex", {(int32_t)table, (int32_t)number},
                               .assumption = "it does nothing");
}

static uint32_t bios_function(Field *f, uint32_t number, uint32_t a, uint32_t b, uint32_t c)
{
    switch (number) {
    case BIOS_ABS: return (int32_t)a < 0 ? -a : a;
    case BIOS_STRCAT: copy(f, a + length_of(f, a), b, length_of(f, b) + 1, false); return a;
    case BIOS_STRCMP: return compare(f, a, b, UINT32_MAX);
    case BIOS_STRNCMP: return compare(f, a, b, c);
    case BIOS_STRCPY: return copy(f, a, b, length_of(f, b) + 1, false);
    case BIOS_STRNCPY: return copy_padded(f, a, b, c);
    case BIOS_STRLEN: return length_of(f, a);
    case BIOS_BCOPY: copy(f, b, a, c, false); return a;
    case BIOS_BZERO: return fill(f, a, 0, b);
    case BIOS_MEMCPY: return copy(f, a, b, c, false);
    case BIOS_MEMSET: return fill(f, a, b, c);
    case BIOS_MEMMOVE: return copy(f, a, b, c, a > b);
    case BIOS_RAND: return draw(f);
    case BIOS_SRAND: return f->host->random = a;
    case BIOS_PRINTF:
    case BIOS_FLUSH_CACHE: return 0;
    default: return missing_function(f, BIOS_A, number);
    }
}

static void call_bios(Field *f)
{
    const R3000 *cpu = &engine_of(f)->cpu;
    uint32_t table = cpu->pc & UINT8_MAX, number = r3000_register(cpu, REG_T1);
    f->machine.site.native_address = r3000_register(cpu, REG_RA) - 8; /* the call says more than the table */
    give(f, table == BIOS_A ? bios_function(f, number, argument(f, 0), argument(f, 1), argument(f, 2))
                            : missing_function(f, table, number));
}

/* The game. */

/* A borrowed engine has another scene's models, and perhaps fewer. One that it lacks gets no parts. */
static void bind_model(Field *f)
{
    Node node = argument(f, 0);
    if (peek16(f, node + NODE_MODEL) <= peek32(f, RAM_LAST_MODEL)) return;
    write32(f, peek32(f, node + NODE_MODEL_STATE), 0);
    put_cflags(f, node, CFLAG_HAS_MODEL, true);
    give(f, true);
}

/* The menu of an instruction has been dealt with by now. So this is the player's own, or one that was open
 * when the state was saved. */
static void close_menu(Field *f)
{
    node_kill(f, argument(f, 0));
    put_gflags(f, GFLAG_SYSTEM_HELD, false);
    if (!peek16(f, scene_block(f) + SCENE_ENGAGEMENTS)) put_cflags(f, player(f), CFLAG_LOCKED, false);
    HOST_CALL(f, "menu_skipped", "", .assumption = "the player closes it, and changes nothing");
    give(f, 0);
}

const Hook stand_in_hooks[] = {
    {BIOS_A, call_bios},
    {BIOS_B, call_bios},
    {BIOS_C, call_bios},
    {CODE_VSYNC, do_nothing},
    {CODE_DRAW_GROUND, do_nothing},
    {CODE_DRAW_LIST, do_nothing},
    {CODE_DRIVE_BUSY, do_nothing},
    {CODE_LOAD_MUSIC, do_nothing}, /* and with its answer of 0, the game starts no random battle */
    {CODE_XA_PLAY, do_nothing},
    {CODE_XA_BUSY, do_nothing},
    {CODE_BIND_MODEL, bind_model},
    {TICK_MENU, close_menu},
    {0},
};
