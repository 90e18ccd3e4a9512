/* Finds the engine in a state, and has its own installer load a scene or come back to one. The game's routine
 * around that installer needs the drive, so its other work is done here. */
#include "games/legaia/engine/parts.h"
#include "games/legaia/formats/clips.h"
#include "games/legaia/formats/map.h"
#include "games/legaia/progress/resume.h"

/* clang-format off */
#define RAM_PLAYER_TEMPLATE 0x800705FCU
#define RAM_LOAD_FLAGS      0x800707D0U /* the low half of the global flags, as the mode of a load has it */
#define RAM_RETURNING       0x8007B8B8U
#define RAM_FROM_SAVE       0x8007B8C0U
#define RAM_BATTLE_RESULT   0x8007BD60U
#define RAM_DUST_TEMPLATE   0x801F271CU
#define RAM_ARRIVAL_OUT     0x801FFF80U /* above the stack */
/* clang-format on */

enum { RETURNING = 2, SURVIVED = 0x80, DUST_FOLLOWS_PLAYER = 0x1A, COUNTERS_SIZE = 16 };

static const uint32_t lists[] = {0x8007C34C, 0x8007C350, 0x8007C354,   0x8007C358,
                                 0x8007C360, 0x8007C35C, RAM_LAST_LIST};

/* A mod may have changed any of it, so this asks only for something that opens a routine or leads to one. */
static bool holds_routine(Bytes ram, uint32_t address)
{
    enum { OPENING = 16 };
    for (uint32_t i = 0; i < OPENING; i++) {
        uint32_t word = bytes_le(ram, address - RAM_START + 4 * i, 4);
        if (mips_operation(word) == MIPS_ADDIU && mips_rs(word) == REG_SP && mips_rt(word) == REG_SP)
            return true;
        if (mips_operation(word) == MIPS_J && mips_target(word) < RAM_SIZE) return true;
    }
    return false;
}

const char *engine_absence(Bytes ram, Bytes scratchpad)
{
    if (!holds_routine(ram, CODE_GAME_LOOP)) return "the state does not hold the game's code";
    if (!scratchpad.size) return "a plain dump lacks the scratchpad, which the game's code needs";
    if (bytes_le(ram, RAM_MODE - RAM_START, 2) != MODE_FIELD || !holds_routine(ram, CODE_DISPATCHER))
        return "the state was saved away from the field, and so lacks the field's code";
    return NULL;
}

void engine_choose(Field *f, bool runs, const char *why)
{
    engine_of(f)->runs = runs;
    FORMAT(engine_of(f)->why, "%s", why);
}

void engine_borrow(Field *f, Bytes ram, Bytes scratchpad)
{
    static const uint32_t forgotten[][2] = {
        {RAM_STORY_FLAGS, RAM_BAG + 2 * BAG_SLOTS},
        {RAM_PARTY_SIZE, RAM_TIMER_FLAGS + 4},
        {RAM_ARRIVAL_X, RAM_COMPASS},
        {RAM_VARS, RAM_VARS + COUNTERS_SIZE},
        {RAM_GLOBAL_FLAGS, RAM_GLOBAL_FLAGS + 4},
        {RAM_BAG_FIRST, RAM_BAG_END},
        {RAM_PLAY_TIME, RAM_PLAY_TIME + 4},
        {RAM_EFFECT_SWITCH, RAM_EFFECT_SWITCH + 4},
        {RAM_MUSIC_ID, RAM_MUSIC_ID + 4},
        {RAM_WINNINGS, RAM_WINNINGS + 4},
    };
    write_bytes(f, RAM_START, ram);
    write_bytes(f, SCRATCHPAD_START, scratchpad);
    for (size_t i = 0; i < COUNT(forgotten); i++)
        write_bytes(f, forgotten[i][0], (Bytes){NULL, forgotten[i][1] - forgotten[i][0]});
    for (Node node = RAM_POOL; node < RAM_POOL + POOL_NODES * NODE_SIZE; node += NODE_SIZE)
        write8(f, node + NODE_IDLE_CURSOR_HIGH, 0); /* which outlasts its node */
    new_game(f);
}

/* The scene's files, in the order that they go into the game's buffer. */
typedef struct {
    Buffer map, clips;
    bool has_map, has_clips;
} SceneData;

static void scene_data_free(SceneData *data)
{
    array_free(&data->map);
    array_free(&data->clips);
}

static SceneData read_scene(const Field *f)
{
    const FieldScene *details = field_scene(f->machine.program, f->host->world.scene);
    SceneData data = {0};
    SCOPED Buffer party_clips = {0}; /* the engine has its own */
    field_read_clips(f->program, details, &data.clips, &party_clips);
    data.has_map = field_read_map(f->program, details, &data.map);
    data.has_clips = data.clips.count;
    if (!data.has_map) map_make_flat(details->man.counts[PARTITION_OBJECTS], &data.map);
    if (!data.has_clips) clip_bank_make_plain(&data.clips);
    return data;
}

static const char *stand_ins(const SceneData *data)
{
#define MODELS "the scene's models are stand-ins from the state"
    static const char *const phrases[2][2] = {
        {MODELS ", its clips have 15 poses each, and its ground is flat",
         MODELS ", and its clips have 15 poses each"},
        {MODELS ", and its ground is flat", MODELS},
    };
    return phrases[data->has_clips][data->has_map];
}

void engine_add_stand_ins(const Machine *machine, Text *notes)
{
    const Field *f = as_const_field(machine);
    if (!engine_of(f)->runs) return;
    SCOPED_BY(scene_data_free) SceneData data = read_scene(f);
    text_printf(notes, "On the game's own code, %s.\n", stand_ins(&data));

    const Man *man = &field_scene(machine->program, f->host->world.scene)->man;
    if (!man->sections[MAN_ENCOUNTER_SECTION].size && man_has_idle_motion(man))
        text_add(notes,
                 "The game takes the scene's empty section 0 for its last, and runs no idle motion.\n");
}

/* False if they do not fit. */
static bool place_files(Field *f, const Scene *scene, const SceneData *data)
{
    static const uint32_t pointers[] = {RAM_MAN, RAM_PRESCRIPT, RAM_SCENE_CLIPS};
    static const uint8_t no_effects[4];
    Bytes prescript = field_scene(f->machine.program, scene->index)->prescript;
    const Bytes files[] = {field_scripts_of(scene), prescript.size ? prescript : (Bytes){no_effects, 4},
                           buffer_bytes(&data->clips)};
    uint32_t buffer = peek32(f, RAM_LOAD_BUFFER), used = 0;
    if (ram_bytes(f, buffer).size < MAN_SIZE_LIMIT) return false;
    for (size_t i = 0; i < COUNT(files); used += (uint32_t)(files[i++].size + 3) & ~3U) {
        if (used + files[i].size > MAN_SIZE_LIMIT) return false;
        write_bytes(f, buffer + used, files[i]);
        write32(f, pointers[i], buffer + used);
    }
    write_bytes(f, peek32(f, RAM_MAP), buffer_bytes(&data->map));
    f->host->world.code_address = buffer;
    return true;
}

/* The game would start its heap afresh. */
static void free_blocks(Field *f)
{
    for (size_t i = 0; i < COUNT(lists); i++)
        list_each (node, f, lists[i])
            if (peek32(f, node + NODE_FLAGS) & CFLAG_OWNS_MODEL)
                processor_call(f, CODE_FREE, (Arguments){{peek32(f, node + NODE_MODEL_STATE)}});
    processor_call(f, CODE_FREE, (Arguments){{scene_block(f)}});
}

static void start_installer(Field *f, Phase phase)
{
    if (!engine_of(f)->runs) return;
    write16(f, RAM_GLOBAL_FLAGS, peek16(f, RAM_LOAD_FLAGS));
    write16(f, RAM_MODE, MODE_LOAD);
    f->host->phase = phase;
    processor_start(f, CODE_INSTALL_SCENE, (Arguments){{true, RAM_ARRIVAL_OUT}});
}

void install_begin(Field *f)
{
    const Scene *scene = program_scene(f->machine.program, f->host->world.scene);
    SCOPED_BY(scene_data_free) SceneData data = read_scene(f);
    if (f->host->unsettled) resume_settle(f);
    engine_of(f)->spent = 0;
    if (scene->loose || !place_files(f, scene, &data)) {
        engine_leave(f, scene->loose ? "the game's code cannot load plain bytes"
                                     : "the scene's files do not fit in the game's buffer");
        return;
    }
    f->host->has_map = true;
    scene_expect_arrival(f);
    scene_begin_load(f, scene, stand_ins(&data));
    memset(f->host->stalled_at, 0, sizeof f->host->stalled_at);
    free_blocks(f);
    processor_call(f, CODE_NEW_POOL, (Arguments){0});
    for (size_t i = 0; i < COUNT(lists); i++)
        write32(f, lists[i], processor_call(f, CODE_NEW_LIST, (Arguments){0}));
    write32(f, RAM_PLAYER,
            processor_call(f, CODE_NEW_NODE, (Arguments){{RAM_PLAYER_TEMPLATE, peek32(f, RAM_SYSTEM_LIST)}}));
    write32(f, RAM_RETURNING, 0);
    write16(f, RAM_FROM_SAVE, 0);
    start_installer(f, PHASE_LOAD_PLACEMENTS);
}

void install_begin_return(Field *f, bool survived)
{
    scene_note_return(f);
    f->host->phase = PHASE_LOAD_SYSTEM;
    engine_of(f)->spent = 0;
    write32(f, RAM_RETURNING, RETURNING);
    write8(f, RAM_BATTLE_RESULT, survived ? SURVIVED : 0);
    free_blocks(f);
    for (size_t i = 0; i < COUNT(lists); i++)
        processor_call(f, CODE_RESTORE_LIST, (Arguments){{peek32(f, lists[i])}});
    start_installer(f, PHASE_LOAD_SYSTEM);
}

void install_end(Field *f, bool is_fresh)
{
    Node hero = player(f);
    scene_land_player(f);
    if (is_fresh) {
        Node dust =
            processor_call(f, CODE_NEW_NODE_AT,
                           (Arguments){{RAM_ARRIVAL_OUT, RAM_DUST_TEMPLATE, peek32(f, RAM_SYSTEM_LIST)}});
        if (!engine_of(f)->runs) return;
        write16(f, dust + DUST_FOLLOWS_PLAYER, true);
    }
    write16(f, hero + NODE_Y, 0);
    write16(f, hero + NODE_MODEL, peek16(f, RAM_PARTY_MODEL_BASE));
    write16(f, hero + NODE_CLIP, 1);
    write16(f, hero + NODE_DRAW_MODE, 1);
    write32(f, RAM_RETURNING, 0);
    if (peek16(f, RAM_MODE) == MODE_LOAD) write16(f, RAM_MODE, MODE_FIELD);
    if (peek16(f, RAM_MODE) == MODE_MENU && !is_fresh) HOST_CALL(f, "game_over", "");
    f->host->phase = PHASE_BETWEEN_TICKS;
}
