/* The flags that the game's own code writes or reads, and those in a scene's tables. */
#include "games/legaia/analysis/analysis.h"

enum { MAY_SET = 1, MAY_CLEAR = 2, READS = 4 };

enum { ENCOUNTER_SECTION = 0, FOG_SECTION = 4 };

#define UNTRACED "code whose purpose is unknown"

static const struct EngineFlag {
    Kind kind;
    int32_t id, more;
    unsigned does;
    const char *writer;
} engine_flags[] = {
    {KIND_FLAG, FLAG_LOSS_ALLOWED, 0, MAY_CLEAR, "the return from a battle"},
    {KIND_FLAG, FLAG_LOSS_ALLOWED, 0, MAY_SET, "the start of a battle, with flag 0x013"},
    {KIND_FLAG, FLAG_SURVIVED, 0, MAY_SET | MAY_CLEAR, "the return from a battle"},
    {KIND_FLAG, FLAG_SHOW_PLACE_NAME, 0, MAY_CLEAR, "a scene's load"},
    {KIND_FLAG, FLAG_LOSS_EXPECTED, 0, MAY_SET, "the start of a battle, with flag 0x013"},
    {KIND_FLAG, 0x005, 1, READS, "the item menu"},
    {KIND_FLAG, FLAG_LOADED, 0, MAY_SET, "a scene's load"},
    {KIND_FLAG, FLAG_COINS_CHANGED, 0, MAY_SET, "any change of the casino coins"},
    {KIND_FLAG, FLAG_CODE_RIGHT, 0, MAY_SET | MAY_CLEAR, "the code lock"},
    {KIND_FLAG, 0x00B, 1, MAY_SET | MAY_CLEAR, UNTRACED},
    {KIND_FLAG, FLAG_SCRIPTED_BATTLE, 0, MAY_SET, "the start of a scripted battle or a minigame"},
    {KIND_FLAG, FLAG_SCRIPTED_BATTLE, 0, MAY_CLEAR, "the return from a battle"},
    {KIND_FLAG, FLAG_MAY_LOSE, 0, READS, "the start of a battle"},
    {KIND_FLAG, FLAG_WHOLE_BAG, 0, READS, "the item menu"},
    {KIND_FLAG, FLAG_LOAD_REQUEST, 0, MAY_SET | MAY_CLEAR, "a scene's load"},
    {KIND_FLAG, 0x017, 0, MAY_SET | MAY_CLEAR, UNTRACED},
    {KIND_FLAG, 0x018, 0, MAY_CLEAR, UNTRACED},
    {KIND_FLAG, FLAG_BATTLE_OPTION, 0, READS | MAY_CLEAR, "the start of a battle"},
    {KIND_FLAG, 0x01A, 0, MAY_SET, UNTRACED},
    {KIND_FLAG, FLAG_UNTIL_LOAD, 0, MAY_CLEAR, "a scene's load"},
    {KIND_FLAG, FLAG_RATES_EXPIRE, 0, READS, "the return from a battle"},
    {KIND_FLAG, FLAG_RATE_DOUBLE, 1, MAY_CLEAR, "the return from a battle"},
    {KIND_FLAG, FLAG_RATE_DOUBLE, 1, READS, "the roll for a random battle"},
    {KIND_FLAG, FLAG_BATTLE_WON, 0, MAY_SET | MAY_CLEAR, "a battle"},
    {KIND_FLAG, 0x130, 2, MAY_SET, "the Muscle Dome"},
    {KIND_FLAG, 0x133, 2, MAY_CLEAR, "the dance minigame"},
    {KIND_FLAG, 0x428, 0, MAY_CLEAR, "the dance minigame"},
    {KIND_FLAG, FLAG_MINIGAME_WON, 0, MAY_SET | MAY_CLEAR, "the end of a minigame"},
    {KIND_FLAG, 0x6CB, 0, MAY_SET, "the Muscle Dome"},
    {KIND_GFLAG, BIT_OF(GFLAG_SCENE_CHANGE), 0, MAY_SET | MAY_CLEAR, "a change of scene"},
    {KIND_GFLAG, BIT_OF(GFLAG_REPOLL_TILE), 0, MAY_CLEAR, "a step onto another tile"},
    {KIND_CFLAG, BIT_OF(CFLAG_UNSEEN), 0, MAY_SET | MAY_CLEAR, "going out of view, or coming into it"},
    {KIND_CFLAG, BIT_OF(CFLAG_DEAD), 0, MAY_SET, "the end of a cutscene"},
    {KIND_CFLAG, BIT_OF(CFLAG_ENGAGED), 0, MAY_SET | MAY_CLEAR, "the start or the end of a turn"},
    {KIND_CFLAG, BIT_OF(CFLAG_BUSY), 0, MAY_SET | MAY_CLEAR, "the start or the end of a motion"},
    {KIND_CFLAG, BIT_OF(CFLAG_LOCKED), 0, MAY_SET | MAY_CLEAR, "a script taking or freeing the player"},
    {KIND_LFLAG, 0, 0, MAY_SET, "the making of an actor"},
    {KIND_LFLAG, 2, 0, MAY_SET, "the making of an actor"},
    {KIND_LFLAG, 4, 0, MAY_SET, "the making of an actor"},
    {KIND_LFLAG, BIT_OF(LFLAG_CLIP_END), 0, MAY_SET | MAY_CLEAR, "the clip's clock"},
    {KIND_LFLAG, BIT_OF(LFLAG_RESTART), 0, MAY_CLEAR, "the clip's clock"},
    {KIND_LFLAG, BIT_OF(LFLAG_MORPH_END), 0, MAY_SET, "the end of a morph"},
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
    for (unsigned does = MAY_SET; does <= READS; does <<= 1) {
        Reference reference = {
            flag->kind, does == READS ? USE_READ : USE_ENGINE, flag->id, flag->more, owner, does == MAY_SET};
        if (flag->does & does) array_push(writes, (EngineWrite){reference, flag->writer});
    }
}

static void add_story_flag(uint32_t id, unsigned does, const char *writer, EngineWriteList *writes)
{
    add_flag(&(struct EngineFlag){KIND_FLAG, (int32_t)id, 0, does, writer}, NO_CONTEXT, writes);
}

enum { NO_SELECTOR = 0xFFFF };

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
    enum { PLACE_SIZE = 32, PLACE_FLAG = 3, FOG_SIZE = 11, FOG_FLAG = 9 };
    Bytes encounters = man->sections[ENCOUNTER_SECTION];
    size_t formations_size = (size_t)bytes_le(encounters, 3, 1) * bytes_le(encounters, 0, 1);
    add_table(bytes_from(encounters, 4 + formations_size), bytes_le(encounters, 1, 1), 0,
              "the table of random battles", writes);
    add_table(man->sections[FOG_SECTION], FOG_SIZE, FOG_FLAG, "the table of fog.refresh", writes);
    if (bytes_le(man->bytes, 0, 2) & MAN_WORLD_MAP)
        add_table(man->trailer, PLACE_SIZE, PLACE_FLAG, "the world map's list of places", writes);
}

void field_engine_writes(const Program *program, int scene, EngineWriteList *writes)
{
    for (size_t i = 0; i < COUNT(engine_flags) && scene == NOWHERE; i++)
        add_flag(&engine_flags[i], NO_CONTEXT, writes);
    if (scene == NOWHERE) return;
    add_tables(&field_scene(program, scene)->man, writes);
}
