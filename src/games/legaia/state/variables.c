#include "games/legaia/state/nodes.h"

/* clang-format off */
#define U8(name, address, ...)  {name, address, 1, false, __VA_ARGS__}
#define U16(name, address, ...) {name, address, 2, false, __VA_ARGS__}
#define S16(name, address, ...) {name, address, 2, true, __VA_ARGS__}
#define U32(name, address, ...) {name, address, 4, false, __VA_ARGS__}
#define S32(name, address, ...) {name, address, 4, true, __VA_ARGS__}
#define PLAIN(text)             .kind = KIND_NUMBER, .meaning = (text)
#define AS(what, text)          .kind = (what), .meaning = (text)

const Variable field_variables[] = {
    U8 ("flag",   RAM_STORY_FLAGS,  AS(KIND_FLAG, "story flags, which are saved"), .layout = LAYOUT_BITS_MSB, .count = STORY_FLAG_COUNT),
    U8 ("gflag",  RAM_GLOBAL_FLAGS, AS(KIND_GFLAG, "global engine switches, which are not saved"), .layout = LAYOUT_BITS, .count = 32),
    S16("var",    RAM_VARS,         PLAIN("script counters"), .count = VAR_COUNT),
    S32("gold",   RAM_GOLD,         PLAIN("the party's money")),
    S32("coins",  RAM_COINS,        PLAIN("casino coins")),
    U8 ("party_size", RAM_PARTY_SIZE, PLAIN("characters in the party")),
    U8 ("party",  RAM_PARTY,        AS(KIND_CHARACTER, "who they are"), .count = PARTY_LIMIT),
    U8 ("leader", RAM_PARTY_LEADER, AS(KIND_CHARACTER, "who walks in front")),
    U8 ("bag",    RAM_BAG,          AS(KIND_ITEM, "the item in each slot of the bag; 0 is empty"), .count = BAG_SLOTS, .stride = 2),
    U8 ("bag_count", RAM_BAG + 1,   PLAIN("how many of it"), .count = BAG_SLOTS, .stride = 2),
    S32("bgm",    RAM_MUSIC_ID,     AS(KIND_BGM, "the music last asked for")),
    S16("camera", RAM_CAMERA_SHOT,  PLAIN("the last shot: pitch, yaw, roll, eye x y z, focus x y z, distance"), .count = CAMERA_SLOTS, .stride = 4),
    S32("timer",  RAM_TIMER_LEFT,   PLAIN("frames left on the countdown of timer.start")),
    U8 ("dt",     RAM_DT,           PLAIN("frames in a tick")),
    U16("vram",   HOST_FIELD(vram), AS(KIND_HEX, "the stub's video memory, at y * 1024 + x"), .count = VRAM_WIDTH * VRAM_HEIGHT, .is_private = true),
    {0},
};

static const Variable context_fields[] = {
    U32("flags",         NODE_FLAGS,         AS(KIND_POINTER, "the context flags as a word")),
    U8 ("cflag",         NODE_FLAGS,         AS(KIND_CFLAG, "context flags"), .layout = LAYOUT_BITS, .count = 32),
    S16("x",             NODE_X,             PLAIN("position, at 128 to a tile")),
    S16("y",             NODE_Y,             PLAIN("negative is up")),
    S16("z",             NODE_Z,             PLAIN("position, at 128 to a tile")),
    U16("heading",       NODE_HEADING,       PLAIN("4096 to a turn; 0 faces -z")),
    U16("id",            NODE_ID,            AS(KIND_CONTEXT, "what a prefix calls it")),
    S16("progress",      NODE_PROGRESS,      PLAIN("frames of a wait or a motion so far")),
    S16("clip",          NODE_CLIP,          PLAIN("the animation asked for; 0 none, -1 no body")),
    U16("local_flags",   NODE_LOCAL_FLAGS,   AS(KIND_HEX, "the local flags as a word")),
    U8 ("lflag",         NODE_LOCAL_FLAGS,   AS(KIND_LFLAG, "local flags, which also control the clip"), .layout = LAYOUT_BITS, .count = 16),
    U16("pc",            NODE_PC,            AS(KIND_HEX, "offset of the next instruction in the record"), .is_pc = true),
    U32("motion",        NODE_MOTION,        AS(KIND_POINTER, "the instruction whose motion is under way")),
    U32("script",        NODE_SCRIPT,        AS(KIND_POINTER, "the record's first byte")),
    S16("runner",        NODE_RUNNER,        PLAIN("0 in code, 1 wants the text box, 2 has it")),
    U16("engagements",   NODE_ENGAGEMENTS,   PLAIN("its share of the count that locks the player")),
    U16("saved_heading", NODE_SAVED_HEADING, PLAIN("restored when its turn ends")),
    S16("bound_clip",    NODE_BOUND_CLIP,    PLAIN("the animation that is playing")),
    S16("clip_cursor",   NODE_CLIP_CURSOR,   PLAIN("in sixteenths of a pose")),
    S16("clip_rate",     NODE_CLIP_RATE,     PLAIN("sixteenths a frame")),
    S16("pitch",         NODE_PITCH,         PLAIN("4096 to a turn")),
    S16("roll",          NODE_ROLL,          PLAIN("4096 to a turn")),
    U16("scale",         NODE_SCALE,         PLAIN("4096 is full size; 0 hides it")),
    S16("height",        NODE_HEIGHT,        PLAIN("the held height, the negative of y")),
    U8 ("tile_x",        NODE_TILE_X,        PLAIN("home tile")),
    U8 ("tile_z",        NODE_TILE_Z,        PLAIN("home tile")),
    U16("model",         NODE_MODEL,         PLAIN("the model's number")),
    U16("draw_mode",     NODE_DRAW_MODE,     PLAIN("1 with a clip, 5 without")),
    U32("tint",          NODE_TINT,          AS(KIND_POINTER, "0xBBGGRR, with draw-mode bits above")),
    U16("tint_blend",    NODE_TINT_BLEND,    PLAIN("4096 is full")),
    U16("twist_blend",   NODE_TWIST_BLEND,   PLAIN("4096 is full")),
    U8 ("twist_row",     NODE_TWIST_ROW,     PLAIN("row of the twist table")),
    U8 ("morph_count",   NODE_MORPH_COUNT,   PLAIN("lanes of the morph")),
    U16("battle_state",  NODE_BATTLE,        PLAIN("on the system script, not 0 once a battle is asked for")),
    U32("tick",          NODE_TICK,          AS(KIND_POINTER, "the routine that tells what kind of node it is")),
    U32("model_state",   NODE_MODEL_STATE,   AS(KIND_POINTER, "the block that holds the look angles")),
    U32("idle_motion",   NODE_IDLE_MOTION,   AS(KIND_POINTER, "its row of idle motion")),
    U16("field42",       NODE_FIELD42,       PLAIN("unknown")),
    U16("field58",       NODE_FIELD58,       PLAIN("tiles by which it is seen from outside the view")),
    U8 ("field8b",       NODE_IDLE_CURSOR,       PLAIN("how far its idle instruction has got")),
    {0},
};

static const Variable character_fields[] = {
    U16("max_hp",    CHARACTER_MAX_HP,    PLAIN("maximum HP")),
    U16("hp",        CHARACTER_HP,        PLAIN("HP")),
    U16("max_mp",    CHARACTER_MAX_MP,    PLAIN("maximum MP")),
    U16("mp",        CHARACTER_MP,        PLAIN("MP")),
    U8 ("level",     CHARACTER_LEVEL,     PLAIN("level")),
    U8 ("equipment", CHARACTER_EQUIPMENT, AS(KIND_ITEM, "what is worn"), .count = EQUIPMENT_SLOTS),
    {0},
};
/* clang-format on */

/* The fourth character's record runs into the story flags, but not before these fields end. */
enum { CHARACTER_COUNT = 4 };

static bool locate_context(const Machine *machine, int64_t id, uint32_t *address)
{
    *address = id >= 0 && id <= UINT16_MAX ? node_find(as_const_field(machine), (int32_t)id) : 0;
    return *address;
}

static bool locate_character(const Machine *machine, int64_t id, uint32_t *address)
{
    *address = RAM_CHARACTERS + CHARACTER_SIZE * (uint32_t)id;
    return id >= 0 && id < CHARACTER_COUNT;
}

const StructType field_structs[] = {
    {"ctx", KIND_CONTEXT, context_fields, locate_context, 0},
    {"character", KIND_CHARACTER, character_fields, locate_character, CHARACTER_COUNT},
    {0},
};
