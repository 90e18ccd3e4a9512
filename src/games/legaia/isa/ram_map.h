/* Where the USA build of Legend of Legaia keeps things. An address that only one instruction uses stands
 * beside that instruction instead. */
#pragma once

#include "base/base.h"

/* The address of an actor node. A context is a node that runs a script. */
typedef uint32_t Node;

/* clang-format off */
#define RAM_START             0x80000000U
#define RAM_SIZE              0x200000U
#define SCRATCHPAD_START      0x1F800000U
#define SCRATCHPAD_SIZE       0x400U
#define SCRATCHPAD_OFFSET     RAM_SIZE    /* in a machine's block */

#define RAM_FLOOR_HEIGHTS     0x1F80035CU /* 16, each the negative of the scene file's */
#define RAM_DT                0x1F800393U /* frames in a tick */
#define RAM_GLOBAL_FLAGS      0x1F800394U
#define RAM_VIEW_WINDOW       0x1F8003E8U /* four edges, in tiles from the camera */
#define RAM_MAP               0x1F8003ECU /* pointer */
#define RAM_SCENE_REQUESTED   0x8007050CU /* 8 characters, in lower case */
#define RAM_TIMER_COUNTED     0x80073ED4U /* the play time up to which the countdown has counted */
#define RAM_FOG_REGIONS       0x80073ED8U /* pointer */
#define RAM_ARRIVAL_X         0x80073EF4U
#define RAM_ARRIVAL_Z         0x80073EF8U
#define RAM_ARRIVAL_HEADING   0x80073EFCU
#define RAM_AUTO_PRESS        0x80073F00U
#define RAM_TEXT_SHOWN        0x80073F02U /* since the player was last free */
#define RAM_COMPASS           0x80073F04U /* 8 headings */
#define RAM_BUMPED            0x80073F1CU /* the id of the actor that the player last walked into */
#define RAM_SAVE_POINT        0x8007B44CU /* pointer to the record that opened the save menu */
#define RAM_MENU              0x8007B450U /* 0 idle, 1 closed, else the address of the instruction's selector */
#define RAM_BAG_FIRST         0x8007B5EAU
#define RAM_BAG_END           0x8007B5ECU
#define RAM_PAD_ROTATION      0x8007B5F0U /* in eighths of a turn */
#define RAM_BATTLE_DELAY      0x8007B604U /* ticks */
#define RAM_CAMERA_FOCUS      0x8007B628U /* x and z, where they are not the player's */
#define RAM_FADE              0x8007B62CU /* the node that is fading the screen */
#define RAM_ROSTER_STALE      0x8007B648U
#define RAM_WORLD_MAP         0x8007B6A8U /* a byte: everything follows the floor */
#define RAM_PLAYER_CLIP_BANK  0x8007B6ACU
#define RAM_TELEPORT_FRAMES   0x8007B6B0U
#define RAM_PAD_HOLD          0x8007B6B4U /* frames for which the pad is ignored */
#define RAM_MODEL_BASE        0x8007B6F8U
#define RAM_MUSIC_STATE       0x8007B750U
#define RAM_PARTY_CLIPS       0x8007B75CU /* pointer */
#define RAM_PARTY_MODEL_BASE  0x8007B824U
#define RAM_MODE              0x8007B83CU
#define RAM_EXTRA_CLIPS       0x8007B840U /* pointer */
#define RAM_PAD_HELD          0x8007B850U
#define RAM_LOAD_BUFFER       0x8007B85CU /* pointer, to MAN_SIZE_LIMIT bytes that only the drive fills */
#define RAM_DEVELOPER         0x8007B868U
#define RAM_PAD_PRESSED       0x8007B874U
#define RAM_SCENE_CLIPS       0x8007B888U /* pointer */
#define RAM_MAN               0x8007B898U /* pointer */
#define RAM_SHOWN_LEADER      0x8007B8A2U /* whose model the player has */
#define RAM_PRESCRIPT         0x8007B8D0U /* pointer */
#define RAM_REGIONS           0x8007B8F4U
#define RAM_FIELD_LEADER      0x8007B8F8U
#define RAM_RUMBLE            0x8007B92CU
#define RAM_STAGED            0x8007BA3CU /* 1 while mode.switch_in is in force */
#define RAM_MOVIE             0x8007BA78U
#define RAM_MUSIC_LOADED      0x8007BA9CU
#define RAM_BANK_LOADED       0x8007BAA0U
#define RAM_MUSIC_WANTED      0x8007BAB8U
#define RAM_BANK_WANTED       0x8007BABCU
#define RAM_MUSIC_ID          0x8007BAC8U
#define RAM_STREAMING         0x8007BC20U
#define RAM_MUSIC_FIRST_ENTRY 0x8007BC64U
#define RAM_LAST_TILE         0x8007BDC8U /* x and z, a word each */
#define RAM_TELEPORT_TO       0x8007BDD0U /* likewise, in half tiles */
#define RAM_PLAYER_CLIP       0x8007BDD8U
#define RAM_FREE_TOP          0x8007C348U
#define RAM_SYSTEM_LIST       0x8007C34CU /* the system script, cutscenes and engine services */
#define RAM_EFFECT_LIST       0x8007C350U
#define RAM_ACTOR_LIST        0x8007C354U /* placements and objects */
#define RAM_PLAYER            0x8007C364U /* pointer */
#define RAM_LAST_LIST         0x8007C36CU
#define RAM_FREE_STACK        0x8007C370U
#define RAM_POOL              0x8007C5ACU
#define RAM_SAVE_BLOCK        0x80084140U /* what a memory card holds */
#define RAM_WINNINGS          0x80084440U /* of the last minigame */
#define RAM_SCENE_NUMBER      0x80084540U
#define RAM_SCENE_NAME        0x80084548U
#define RAM_PLAY_TIME         0x80084570U
#define RAM_PARTY_SIZE        0x80084594U
#define RAM_PARTY_LEADER      0x80084597U
#define RAM_PARTY             0x80084598U
#define RAM_GOLD              0x8008459CU
#define RAM_TIMER_LEFT        0x800845A0U
#define RAM_COINS             0x800845A4U
#define RAM_TIMER_LENGTH      0x800845B8U
#define RAM_TIMER_LOW_AT      0x800845BCU
#define RAM_TIMER_FLAGS       0x800845C0U
#define RAM_SPLIT_PLACES      0x800845E4U /* x, y, z and heading of three actors, a word each */
#define RAM_CONFIRM_BUTTONS   0x800846D0U
#define RAM_CANCEL_BUTTONS    0x800846D4U
#define RAM_RUN_BUTTONS       0x800846DCU
#define RAM_CHARACTERS        0x80084708U
#define RAM_STORY_FLAGS       0x80085758U
#define RAM_BAG               0x80085958U /* pairs of item and count */
#define RAM_VARS              0x801C6460U
#define RAM_IDLE_CLIPS        0x801C6470U /* by id: standing clip, moving clip, and the stage of a wander */
#define RAM_RAMPS             0x801C66A0U
#define RAM_SCENE_BLOCK       0x801C6EA4U /* pointer */
#define RAM_CAMERA_SHOT       0x801C6EAAU
#define RAM_EFFECT_SWITCH     0x801F22F4U
#define RAM_BOX               0x801F2734U
#define RAM_BOX_END           0x801F2760U /* of its state, and of how far it has typed and scrolled */
#define RAM_PAD_DIRECTIONS    0x801F28D0U
#define RAM_BOX_TEXT          0x801F3538U /* pointer */
#define RAM_BOX_ROWS          0x801F3540U /* pointers to the lines that the game's own box shows */
#define RAM_BOX_ROWS_END      0x801F3580U

/* A node's tick routine tells what kind it is. */
#define TICK_MORPH_MODEL      0x8002174CU
#define TICK_EFFECT           0x80021DF4U
#define TICK_FADE_IN          0x80025000U
#define TICK_RAMPS            0x80036D80U
#define TICK_ZONE_RAMP        0x80037018U
#define TICK_CRAWL            0x80037174U
#define TICK_ACTOR            0x8003BC08U
#define TICK_PLAYER           0x801D1344U
#define TICK_LEDGE            0x801D2298U
#define TICK_SPLIT_PARTY      0x801D27E0U
#define TICK_COUNTDOWN        0x801D2EBCU
#define TICK_ARC              0x801D5C08U
#define TICK_ARC_WATCHER      0x801D5D60U
#define TICK_PARTICLES        0x801D6058U
#define TICK_AFTERIMAGE       0x801D820CU
#define TICK_BOX              0x801D84D0U
#define TICK_SYSTEM           0x801DA51CU
#define TICK_CAPTION          0x801DA7F0U
#define TICK_FLOOR_WAVE       0x801DA930U
#define TICK_CAMERA_GLIDE     0x801DC0BCU
#define TICK_EASING           0x801DD4C4U
#define TICK_SHUTTER          0x801DD784U
#define TICK_OVERLAY          0x801DD9D4U
#define TICK_FADE             0x801DDC20U
#define TICK_PALETTE_FADE     0x801E4794U
#define TICK_PALETTE_TINT     0x801E4D8CU
#define TICK_LIGHT            0x801E4470U
#define TICK_MIRROR           0x801E5154U
#define TICK_DISPLAY          0x801E76D4U
#define TICK_MENU             0x801F159CU
#define TICK_SPRITE           0x801F7A9CU
#define TICK_IRIS             0x801F811CU
#define TICK_PANEL            0x801F849CU
#define TICK_LETTERBOX        0x801F8A34U

/* The game allocates these on its heap; the stub gives them fixed homes there. */
#define HOME_SCENE_CLIPS      0x80090000U
#define HOME_PARTY_CLIPS      0x800E0000U
#define HOME_PRESCRIPT        0x800F0000U
#define HOME_CODE             0x80110000U
#define HOME_BARE_CONTEXT     0x80120000U
#define HOME_MAP              0x80180000U
#define HOME_SCENE_BLOCK      0x801A0000U

enum {
    NODE_NEXT = 0x00, NODE_PREVIOUS = 0x04, NODE_LIST = 0x08, NODE_TICK = 0x0C, NODE_FLAGS = 0x10,
    NODE_X = 0x14, NODE_Y = 0x16, NODE_Z = 0x18, NODE_PITCH = 0x24, NODE_HEADING = 0x26, NODE_ROLL = 0x28,
    NODE_ENGAGEMENTS = 0x2A, NODE_FIELD42 = 0x42, NODE_MODEL_STATE = 0x44, NODE_CLIP_DATA = 0x4C, NODE_ID = 0x50,
    NODE_PROGRESS = 0x54, NODE_DRAW_MODE = 0x56, NODE_FIELD58 = 0x58, NODE_SAVED_HEADING = 0x5A,
    NODE_CLIP = 0x5C, NODE_BOUND_CLIP = 0x5E, NODE_DESCRIPTOR = 0x60, NODE_LOCAL_FLAGS = 0x62, NODE_MODEL = 0x64,
    NODE_CLIP_CURSOR = 0x68, NODE_CLIP_RATE = 0x6A, NODE_MORPH_COUNT = 0x6C, NODE_TWIST_ROW = 0x6D,
    NODE_FIELD70 = 0x70, NODE_SCALE = 0x72, NODE_TINT = 0x74, NODE_TINT_BLEND = 0x78, NODE_TWIST_BLEND = 0x7A,
    NODE_MORPH_STATE = 0x7C, NODE_IDLE_MOTION = 0x80, NODE_IDLE_PC = 0x84, NODE_IDLE_VARIANT = 0x86,
    NODE_IDLE_CLIP = 0x88, NODE_IDLE_MODE = 0x8A, NODE_IDLE_CURSOR = 0x8B, NODE_IDLE_CURSOR_HIGH = 0xB7,
    NODE_BATTLE = 0x8A, NODE_TILE_X = 0x8C, NODE_TILE_Z = 0x8D,
    NODE_HEIGHT = 0x8E, NODE_SCRIPT = 0x90, NODE_MOTION = 0x94, NODE_RUNNER = 0x9C, NODE_PC = 0x9E,
    NODE_MORPH_WEIGHTS = 0xA0, NODE_MORPH_SOURCES = 0xB0, NODE_MORPH_RISES = 0xB8, NODE_MORPH_FALLS = 0xC8,
    NODE_SIZE = 0xD8, POOL_NODES = 143,
    POOL_CONTEXTS = 131, /* the actors and objects that leave a node for the system script */
};

/* An effect's node. Its pc counts words, and its timer eighths of a frame. */
enum { EFFECT_RECORD = 0x48, EFFECT_TIMER = 0x54, EFFECT_PC = 0x70, EFFECT_LOOP_A = 0x88, EFFECT_LOOP_B = 0x8A };
enum { LOOP_FOR_EVER = 0x4000 };

enum {
    CFLAG_NO_CONTACT = 1 << 0, CFLAG_UNSEEN = 1 << 1, CFLAG_DEAD = 1 << 3,
    CFLAG_ENGAGED = 1 << 8, CFLAG_ON_FLOOR = 1 << 9,
    CFLAG_BUSY = 1 << 10, CFLAG_OWNS_MODEL = 1 << 11, CFLAG_MORPHING = 1 << 12, CFLAG_SLOW_FLOOR = 1 << 13,
    CFLAG_PERSON = 1 << 17, CFLAG_LOCKED = 1 << 19, CFLAG_IN_AIR = 1 << 21,
    CFLAG_KEEP_HEADING = 1 << 22, CFLAG_OFF_FLOOR = 1 << 23, CFLAG_PARTY_BANK = 1 << 24, CFLAG_SEEN_DEAD = 1 << 25,
    CFLAG_HAS_MODEL = 1 << 27, CFLAG_FIXED_HEIGHT = 1 << 29, CFLAG_EXAMINED = 1 << 30,
};

enum {
    LFLAG_HOLD = 1 << 1, LFLAG_CLAMP = 1 << 3, LFLAG_REVERSE = 1 << 7, LFLAG_CLIP_END = 1 << 8,
    LFLAG_RESTART = 1 << 9, LFLAG_MORPH_HOLD = 1 << 10, LFLAG_MORPH_END = 1 << 11, LFLAG_MORPH_REPEAT = 1 << 12,
    LFLAG_MORPH_FROM_PEAK = 1 << 13, LFLAG_MORPH_RESETS = 1 << 14, LFLAG_MORPH_FROZEN = 1 << 15,
};

enum {
    GFLAG_SCENE_CHANGE = 1 << 6, GFLAG_FREEZE_ACTORS = 1 << 10, GFLAG_SYSTEM_HELD = 1 << 15,
    GFLAG_CAMERA_FOLLOWS = 1 << 16, GFLAG_PLAIN_TILES = 1 << 17, GFLAG_CAMERA_RESTLESS = 1 << 18,
    GFLAG_REPOLL_TILE = 1 << 19,
    GFLAG_ZONE_FOLLOWS = 1 << 22, GFLAG_CAMERA_RELATIVE = 1 << 24, GFLAG_CAMERA_DELTA = 1 << 25,
};

/* Story flags that the engine itself reads or writes. */
enum {
    FLAG_LOSS_ALLOWED = 0x000, FLAG_SURVIVED = 0x001, FLAG_SHOW_PLACE_NAME = 0x002, FLAG_LOSS_EXPECTED = 0x003,
    FLAG_LOADED = 0x007, FLAG_COINS_CHANGED = 0x008, FLAG_CODE_RIGHT = 0x009, FLAG_PARTY_SPLIT = 0x00D,
    FLAG_SCRIPTED_BATTLE = 0x00E, FLAG_LEADER = 0x010, FLAG_MAY_LOSE = 0x013, FLAG_WHOLE_BAG = 0x014,
    FLAG_LOAD_REQUEST = 0x016, FLAG_BATTLE_OPTION = 0x019, FLAG_UNTIL_LOAD = 0x01B, FLAG_RATES_EXPIRE = 0x01C,
    FLAG_RATE_DOUBLE = 0x01D, FLAG_RATE_HALF = 0x01E, FLAG_BATTLE_WON = 0x035, FLAG_MINIGAME_WON = 0x50A,
    STORY_FLAG_COUNT = 0x1000,
};

enum {
    SCENE_LOADING = 0x08, SCENE_ENGAGEMENTS = 0x0A, SCENE_CHOICE = 0x0C, SCENE_NEXT_CHOICE = 0x0E,
    SCENE_TRIPLE = 0x10, SCENE_FORMATIONS = 0x20, SCENE_CAMERA_Y = 0x4A, SCENE_CRAWL_TOP = 0x4C,
    SCENE_CRAWL_ROWS = 0x4E, SCENE_CRAWL_PERIOD = 0x50, SCENE_CRAWL_STOP = 0x52, SCENE_FORMATION_SIZE = 0x5D,
    SCENE_BYTE61 = 0x61, SCENE_QUIET_FRAMES = 0x62 /* before anything can be engaged */, SCENE_BLOCK_SIZE = 0x64,
};

enum {
    CHARACTER_MAX_HP = 0x104, CHARACTER_HP = 0x106, CHARACTER_MAX_MP = 0x108, CHARACTER_MP = 0x10A,
    CHARACTER_LEVEL = 0x130, CHARACTER_SPELLS = 0x13C, CHARACTER_ARTS = 0x185, CHARACTER_EQUIPMENT = 0x196,
    CHARACTER_NAME = 0x2A7, CHARACTER_NAME_SIZE = 9, SPLIT_MEMBERS = 3,
    CHARACTER_SIZE = 0x414, EQUIPMENT_SLOTS = 8, PARTY_LIMIT = 4, BAG_SLOTS = 256,
};

enum {
    PAD_TRIANGLE = 0x10, PAD_CIRCLE = 0x20, PAD_CROSS = 0x40, PAD_SQUARE = 0x80,
    PAD_UP = 0x1000, PAD_RIGHT = 0x2000, PAD_DOWN = 0x4000, PAD_LEFT = 0x8000,
};
/* clang-format on */

enum { MUSIC_SWAPPING = 1, MUSIC_SILENT = 2, MUSIC_BIT2 = 4, MUSIC_SWAPPED = 8, MUSIC_COMMITTED = 16 };
enum { FORCE_REBIND = -2, MENU_CLOSED = 1, LAST_MOVIE = 8 };
enum { MODE_LOAD = 2, MODE_FIELD = 3, MODE_BATTLE = 20, MODE_MENU = 22, MODE_MINIGAME = 24, MODE_MOVIE = 26 };
enum { YIELD = 0x21, PREFIXED_YIELD = 0xA1 };
enum { RUNNER_CODE, RUNNER_WANTS_BOX, RUNNER_IN_BOX };
enum { ARRIVAL_PAD_HOLD = 40, JUST_TELEPORTED = -1000, NORMAL_CLIP_RATE = 8 };
enum { PLAYER_WALKING = 1, PLAYER_STANDING, PLAYER_RUNNING, PLAYER_LEAPING = 6, PLAYER_LANDING }; /* clips */
enum { SPEED_ON_WORLD_MAP = 5, SPEED_WALKING = 8, SPEED_RUNNING = 12, LEDGE_HOP = 96 };
enum { STACK_LIMIT = 99, FIRST_ACCESSORY = 5, MENU_SHOP = 0 };
enum { BATTLE_NONE, BATTLE_ASKED, BATTLE_BEGUN = 4 };

/* The game has no ids for effect programs and rows of idle motion. Here they count from these. */
enum { ID_PLAYER = 0xF8, ID_SYSTEM = 0xFB, ID_EFFECTS = 0x4000, ID_IDLE = 0x6000 };
enum { TILE_SIZE = 128, OFF_STAGE = 127, FULL_TURN = 0x1000, FULL_SCALE = 0x1000, FIRST_PARTY_MODEL = 0xF0 };
enum { SAVE_BLOCK_SIZE = 0x2000, VAR_COUNT = 256, MONEY_LIMIT = 9999999, SCENE_NAME_LENGTH = 8 };

/* The coordinate that a script's tile byte stands for. */
static inline int32_t tile_centre(int32_t byte)
{
    return (byte & 0x7F) * TILE_SIZE + (byte & 0x80 ? TILE_SIZE : TILE_SIZE / 2);
}

#define BIT_OF(mask) __builtin_ctz(mask)

enum { COMPASS_STEP = FULL_TURN / 8 };

/* The sign of each axis in a compass direction: 0 is -z, 2 is -x. */
static inline int32_t compass_x(int32_t direction)
{
    return (direction & 3) == 0 ? 0 : direction & 4 ? 1 : -1;
}

static inline int32_t compass_z(int32_t direction)
{
    return compass_x(direction + 2);
}
