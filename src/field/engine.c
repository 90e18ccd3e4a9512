/* The flags that the game's own code writes or reads, and those in a scene's idle motion and tables. */
#include "field/facts.h"

enum { SETS = 1, CLEARS = 2, READS = 4 };

enum { ENCOUNTER_SECTION = 0, MOTION_SECTION = 1, FOG_SECTION = 4 };

#define BIT(mask) __builtin_ctz(mask)

static const struct EngineFlag {
    Kind kind;
    int32_t id, more;
    unsigned does;
    const char *writer;
} engine_flags[] = {
    {KIND_FLAG, FLAG_LOSS_ALLOWED, 0, CLEARS, "the return from a battle"},
    {KIND_FLAG, FLAG_SURVIVED, 0, SETS | CLEARS, "the return from a battle"},
    {KIND_FLAG, FLAG_SHOW_PLACE_NAME, 0, CLEARS, "a scene's load"},
    {KIND_FLAG, 0x005, 1, READS, "the item menu"},
    {KIND_FLAG, FLAG_COINS_CHANGED, 0, SETS, "any change of the casino coins"},
    {KIND_FLAG, FLAG_CODE_RIGHT, 0, SETS | CLEARS, "the code lock"},
    {KIND_FLAG, FLAG_SCRIPTED_BATTLE, 0, SETS, "the start of a scripted battle or a minigame"},
    {KIND_FLAG, FLAG_SCRIPTED_BATTLE, 0, CLEARS, "the return from a battle"},
    {KIND_FLAG, 0x014, 0, READS, "the item menu"},
    {KIND_FLAG, 0x019, 0, READS, "the start of a battle"},
    {KIND_FLAG, FLAG_RATES_EXPIRE, 0, READS, "the return from a battle"},
    {KIND_FLAG, FLAG_RATE_DOUBLE, 1, CLEARS, "the return from a battle"},
    {KIND_FLAG, FLAG_BATTLE_WON, 0, SETS | CLEARS, "a battle"},
    {KIND_FLAG, 0x130, 2, SETS, "the Muscle Dome"},
    {KIND_FLAG, 0x133, 2, CLEARS, "the dance minigame"},
    {KIND_FLAG, 0x428, 0, CLEARS, "the dance minigame"},
    {KIND_FLAG, FLAG_MINIGAME_WON, 0, SETS | CLEARS, "the end of a minigame"},
    {KIND_FLAG, 0x6CB, 0, SETS, "the Muscle Dome"},
    {KIND_GFLAG, BIT(GFLAG_SCENE_CHANGE), 0, SETS | CLEARS, "a change of scene"},
    {KIND_CFLAG, 1, 0, SETS | CLEARS, "going out of view, or coming into it"},
    {KIND_CFLAG, BIT(CFLAG_DEAD), 0, SETS, "the end of a cutscene"},
    {KIND_CFLAG, BIT(CFLAG_ENGAGED), 0, SETS | CLEARS, "the start or the end of a turn"},
    {KIND_CFLAG, BIT(CFLAG_BUSY), 0, SETS | CLEARS, "the start or the end of a motion"},
    {KIND_CFLAG, BIT(CFLAG_LOCKED), 0, SETS | CLEARS, "a script taking or freeing the player"},
    {KIND_LFLAG, 0, 0, SETS, "the making of an actor"},
    {KIND_LFLAG, 2, 0, SETS, "the making of an actor"},
    {KIND_LFLAG, 4, 0, SETS, "the making of an actor"},
    {KIND_LFLAG, BIT(LFLAG_CLIP_END), 0, SETS | CLEARS, "the clip's clock"},
    {KIND_LFLAG, BIT(LFLAG_RESTART), 0, CLEARS, "the clip's clock"},
    {KIND_LFLAG, BIT(LFLAG_MORPH_END), 0, SETS, "the end of a morph"},
};

bool field_engine_may_write(const Reference *flag)
{
    for (const struct EngineFlag *row = engine_flags; row < engine_flags + COUNT(engine_flags); row++)
        if (row->kind == flag->kind && row->does != READS && flag->id >= row->id &&
            flag->id <= row->id + row->more)
            return true;
    return false;
}

static void add_flag(const struct EngineFlag *flag, int owner, EngineWriteList *writes)
{
    for (unsigned does = SETS; does <= READS; does <<= 1) {
        Reference reference = {
            flag->kind, does == READS ? USE_READ : USE_ENGINE, flag->id, flag->more, owner, does == SETS};
        if (flag->does & does) array_push(writes, (EngineWrite){reference, flag->writer});
    }
}

static void add_story_flag(uint32_t id, unsigned does, const char *writer, EngineWriteList *writes)
{
    add_flag(&(struct EngineFlag){KIND_FLAG, (int32_t)id, 0, does, writer}, NO_CONTEXT, writes);
}

/* Idle motion is a VM of its own, in section 1 of a MAN. It is a chain of rows:
 *
 *     | k | distance to the next row | k pairs of actor and switch | variants |
 *
 * and a variant is | the flag that selects it | distance to the next variant | code |. The last has no flag.
 */
enum { NO_SELECTOR = 0xFFFF };
enum { MOTION_SET = 0x07, MOTION_CLEAR = 0x08, MOTION_BIT_SET = 0x10, MOTION_BIT_CLEAR = 0x11 };

/* Returns what it may do to the small banks, by instructions whose operand is not understood. */
static unsigned read_motion_code(Bytes code, EngineWriteList *writes)
{
    static const uint8_t sizes[] = {0, 1, 3, 3, 3, 2,  5, 3, 3, 3, 3, 3, 8,         4,
                                    3, 3, 2, 2, 2, 13, 5, 5, 5, 3, 5, 3, [0x20] = 3};
    unsigned small = 0;
    for (size_t at = 0; at < code.size; at += sizes[code.data[at]]) {
        uint8_t op = code.data[at];
        if (op >= COUNT(sizes) || !sizes[op] || !bytes_hold(code, at, sizes[op])) break;
        if (op == MOTION_SET || op == MOTION_CLEAR)
            add_story_flag(bytes_le(code, at + 1, 2), op == MOTION_SET ? SETS : CLEARS, "idle motion",
                           writes);
        small |= op == MOTION_BIT_SET ? SETS : op == MOTION_BIT_CLEAR ? CLEARS : 0;
    }
    return small;
}

static unsigned read_variants(Bytes variants, EngineWriteList *writes)
{
    unsigned small = 0;
    while (variants.size >= 4) {
        uint32_t selector = bytes_le(variants, 0, 2), distance = bytes_le(variants, 2, 2);
        size_t size = selector == NO_SELECTOR || distance < 4 ? variants.size : distance;
        if (selector != NO_SELECTOR) add_story_flag(selector, READS, "idle motion", writes);
        small |= read_motion_code(bytes_slice(variants, 4, size - 4), writes);
        variants = bytes_from(variants, size);
    }
    return small;
}

static void add_idle_motion(Bytes rows, EngineWriteList *writes)
{
    static const char unsure[] = "idle motion, perhaps";
    unsigned global = 0;
    for (size_t actors; (actors = bytes_le(rows, 0, 1)) != 0;) {
        size_t header = 3 + 2 * actors, size = bytes_le(rows, 1, 2);
        if (size < header || size > rows.size) break;
        unsigned small = read_variants(bytes_slice(rows, header, size - header), writes);
        for (size_t i = 0; i < actors; i++) {
            add_flag(&(struct EngineFlag){KIND_LFLAG, 0, 15, small, unsure}, rows.data[3 + 2 * i], writes);
            add_flag(&(struct EngineFlag){KIND_CFLAG, 0, 31, small, unsure}, rows.data[3 + 2 * i], writes);
        }
        global |= small;
        rows = bytes_from(rows, size);
    }
    add_flag(&(struct EngineFlag){KIND_GFLAG, 0, 31, global, unsure}, NO_CONTEXT, writes);
}

/* A table is a count and its rows, each with a flag at the same offset. */
static void add_table(Bytes table, size_t row_size, size_t offset, const char *reader,
                      EngineWriteList *writes)
{
    size_t count = bytes_le(table, 0, 1);
    for (size_t i = 0; i < count && offset + 2 <= row_size && bytes_hold(table, 1, count * row_size); i++) {
        uint32_t flag = bytes_le(table, 1 + i * row_size + offset, 2);
        if (flag != NO_SELECTOR) add_story_flag(flag, READS, reader, writes);
    }
}

/* The encounters begin with the row sizes of their three tables. The second picks regions by flag. */
static void add_tables(const Man *man, EngineWriteList *writes)
{
    enum { WORLD_MAP = 0x100, PLACE_SIZE = 32, PLACE_FLAG = 3, FOG_SIZE = 11, FOG_FLAG = 9 };
    Bytes encounters = man->sections[ENCOUNTER_SECTION];
    size_t formations_size = (size_t)bytes_le(encounters, 3, 1) * bytes_le(encounters, 0, 1);
    add_table(bytes_from(encounters, 4 + formations_size), bytes_le(encounters, 1, 1), 0,
              "the table of random battles", writes);
    add_table(man->sections[FOG_SECTION], FOG_SIZE, FOG_FLAG, "the table of fog.refresh", writes);
    if (bytes_le(man->bytes, 0, 2) & WORLD_MAP)
        add_table(man->trailer, PLACE_SIZE, PLACE_FLAG, "the world map's list of places", writes);
}

void field_engine_writes(const Program *program, int scene, EngineWriteList *writes)
{
    for (size_t i = 0; i < COUNT(engine_flags) && scene == NOWHERE; i++)
        add_flag(&engine_flags[i], NO_CONTEXT, writes);
    if (scene == NOWHERE) return;
    add_idle_motion(field_scene(program, scene)->man.sections[MOTION_SECTION], writes);
    add_tables(&field_scene(program, scene)->man, writes);
}
