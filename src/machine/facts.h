/* What a VM says about its scripts without running them. Cross-references, reachability and checks are built
 * on this alone. Members of Facts marked optional may be null. */
#pragma once

#include "machine/vm.h"

/* clang-format off */
#define USES(X)                                                                       \
    X(USE_SET,    "set")    X(USE_CLEAR, "clear")                                     \
    X(USE_TEST,   "test")   X(USE_WAIT,  "wait")                                      \
    X(USE_GATE,   "gate")   /* in a record's header */                                \
    X(USE_ENGINE, "engine") /* a write from outside the scripts */                    \
    X(USE_READ,   "read")   X(USE_WRITE, "write")                                     \
    X(USE_GIVE,   "give")   X(USE_TAKE,  "take")  X(USE_SELL, "sell")                 \
    X(USE_SHOW,   "show")   /* named in dialogue */                                   \
    X(USE_START,  "start")  /* music, a movie, a battle, or a context's script */     \
    X(USE_EXIT,   "exit")   /* to a scene */                                          \
    X(USE_CALL,   "call")   X(USE_JUMP,  "jump")                                      \
    X(USE_ACT,    "act")    /* on the context that a prefix names */                  \
    X(USE_ADDRESS, "address") /* a constant that is where it lies */                  \
    X(USE_OTHER,  "use")
/* clang-format on */

#define USE_CONSTANT(constant, word) constant,
typedef enum { USES(USE_CONSTANT) } Use;

const char *use_word(Use use);

/* One use of a flag, item, scene, variable or the like. */
typedef struct {
    Kind kind;
    Use use;
    int32_t id;
    int32_t more; /* how many ids after `id` it also covers: a variable's further bytes, or a run of flags */
    int owner;    /* the context whose flag it is, or NO_CONTEXT */
    bool value;   /* of a flag: what is written, awaited or required */
    bool maybe;   /* the write comes later, or depends on the player */
    Bytes name;   /* of a scene, as the script spells it; `id` is its number, or NOWHERE if there is none */
} Reference;

typedef ARRAY(Reference) ReferenceList;

static inline Reference reference_to(Kind kind, int32_t id, Use use)
{
    return (Reference){.kind = kind, .use = use, .id = id, .owner = NO_CONTEXT, .value = use == USE_SET};
}

/* The id as users write it: an address has no sign. */
static inline int64_t reference_number(const Reference *reference)
{
    return reference->kind == KIND_VARIABLE ? (int64_t)(uint32_t)reference->id : reference->id;
}

static inline bool reference_covers(const Reference *reference, int64_t first, int64_t last)
{
    return reference_number(reference) <= last && reference_number(reference) + reference->more >= first;
}

static inline bool reference_writes(const Reference *reference)
{
    return reference->use == USE_SET || reference->use == USE_CLEAR || reference->use == USE_ENGINE;
}

/* Whether it changes a flag, an item or a variable. */
static inline bool reference_changes(const Reference *reference)
{
    return reference_writes(reference) || reference->use == USE_GIVE || reference->use == USE_TAKE ||
           reference->use == USE_WRITE;
}

/* Whether `write` is to the flag or item `subject`, among any others. */
static inline bool reference_touches(const Reference *write, const Reference *subject)
{
    return write->kind == subject->kind &&
           reference_covers(write, reference_number(subject), reference_number(subject)) &&
           (write->owner == NO_CONTEXT || write->owner == subject->owner);
}

static inline bool reference_is_flag(const Reference *reference)
{
    return reference->kind >= KIND_FLAG && reference->kind <= KIND_CFLAG;
}

/* Whether it is about something that is simply true or false: a flag of any bank, or having an item. */
static inline bool reference_is_switch(const Reference *reference)
{
    return reference_is_flag(reference) || reference->kind == KIND_ITEM;
}

/* Whether flow may pass to the code that it names. */
static inline bool reference_leads_on(const Reference *reference)
{
    return reference->kind == KIND_CODE && (reference->use == USE_CALL || reference->use == USE_JUMP);
}

/* Appends the flag as it is typed, such as ctx[0x02].lflag[3], or another thing's kind and number. */
void reference_add_place(const Reference *reference, Text *text);

/* The same, followed by its name if it has one. */
void reference_add_name(const Program *program, int scene, const Reference *reference, Text *text);

/* A flag's `value`, as a word. */
static inline const char *flag_state(bool value)
{
    return value ? "set" : "clear";
}

typedef enum {
    CONDITION_RANGE,  /* `place` is within `low`..`high` */
    CONDITION_CHOICE, /* the player picks option `low`, counted from 1 */
    CONDITION_WORLD,  /* something that the VM's `holds` and `remedy` understand */
    CONDITION_OTHER,  /* only `words` can say */
} ConditionType;

/* The `low` and `high` of a condition about an item. */
enum { ITEM_LACKED, ITEM_HELD, ITEM_WORN };

/* What must be true for flow to leave an instruction one way. */
typedef struct {
    ConditionType type;
    char place[48]; /* an expression that can be assigned to, such as "flag[0x142]" or "gold" */
    int64_t low, high;
    Reference subject; /* the flag or item, with the `value` that it must have; else of kind KIND_NUMBER */
    bool of_player;    /* it depends on where the player stands */
    const void *form;  /* for the VM: what it needs to know again */
    int32_t args[4];
    char words[160]; /* for the user, such as "gold is at least 500" */
} Condition;

/* The condition that a flag has its `value`. */
Condition condition_of_flag(const Program *program, int scene, const Reference *flag);

/* What an instruction makes of a variable: it adds `amount`, and keeps the sum within `low`..`high`. To store
 * a constant is to have that for both. */
typedef struct {
    int64_t amount, low, high;
    bool wraps; /* past either end it goes round instead */
} Shift;

/* What ends a script that runs once. */
typedef enum { NOT_ENDED, ENDED_BY_YIELD, ENDED_BY_TEXT } Ending;

static inline Ending instruction_ending(const Instruction *instruction)
{
    return !instruction->ends_turn ? NOT_ENDED : instruction->next_mode ? ENDED_BY_TEXT : ENDED_BY_YIELD;
}

/* Why the code after it does not run. */
static inline const char *ending_words(Ending ending)
{
    return ending == ENDED_BY_TEXT ? "the text before it ends the script"
                                   : "the yield before it ends the script";
}

typedef enum {
    START_LOAD,    /* as the scene loads */
    START_LOOP,    /* whenever the player is free */
    START_TALK,    /* the player talks to or touches its context */
    START_TILE,    /* the player steps on a tile */
    START_ENGINE,  /* the game's own code enters it, as `detail` says */
    START_UNKNOWN, /* what would start it is not at hand, as `detail` says */
} StartKind;

/* A way into a record from outside the scripts. Scripts start each other by references: USE_START of a
 * context, or USE_CALL of code. */
typedef struct {
    StartKind kind;
    int record;
    int32_t pc;
    int x, z; /* the tile, or NOWHERE */
    const char *detail;
} Start;

typedef ARRAY(Start) StartList;

/* The engine's use of a flag: USE_ENGINE, or USE_READ where it only looks. */
typedef struct {
    Reference reference;
    const char *writer; /* such as "the return from a battle" */
} EngineWrite;

typedef ARRAY(EngineWrite) EngineWriteList;

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct {
    Severity severity;
    const char *rule; /* a fixed word, such as "bad-jump" */
    Location at;      /* its record, or its scene too, may be NOWHERE */
    char *message;
    StringList commands; /* that reproduce it, if it was found by running */
    bool of_header;      /* it concerns the record, and no instruction of it */
} Finding;

typedef ARRAY(Finding) FindingList;

PRINTF_LIKE(5, 6)
void findings_add(FindingList *findings, Severity severity, const char *rule, Location at, const char *format,
                  ...);
void findings_free(FindingList *findings);

/* One file of the game's archive. */
typedef struct {
    int entry;
    const char *group;               /* the name of its block, or empty */
    bool holds_script;               /* or a map's triggers: something that the checks read */
    size_t scene_offset, scene_size; /* where a scene's bytes are stored in it, perhaps packed */
    size_t total;                    /* how many files the archive has */
} Asset;

/* Appends what the game calls the asset with this `entry`, such as "entry 12" or "bank 0b". */
void asset_add_name(const Program *program, int entry, Text *text);

/* Bytes to look for. Only the bits of `mask` count. */
typedef struct {
    uint8_t bytes[32], mask[32];
    size_t size;
} Pattern;

typedef ARRAY(Pattern) PatternList;

/* The ground, in cells of half a tile. CELL_PAINTED is a wall that the scene's file does not have. */
enum { GROUND_CELLS = 2 * STAGE_TILES };
typedef enum { CELL_FLOOR, CELL_WALL, CELL_PAINTED } Cell;

typedef struct {
    int x0, z0, x1, z1; /* in cells, all included */
} Area;

static inline Area area_of_tile(int x, int z)
{
    return (Area){2 * x, 2 * z, 2 * x + 1, 2 * z + 1};
}

static inline bool area_holds(Area area, int x, int z)
{
    return x >= area.x0 && x <= area.x1 && z >= area.z0 && z <= area.z1;
}

/* Whoever walks into `from` is put in `to`. */
typedef struct {
    Area from, to;
} Passage;

typedef struct {
    uint8_t cells[GROUND_CELLS][GROUND_CELLS]; /* by z, then x */
    ARRAY(Passage) passages;
} Ground;

/* What an instruction does to where the player can walk. An exit's area is in the scene that it names. */
typedef struct {
    enum { GROUND_OPENS, GROUND_SHUTS, GROUND_MOVES_PLAYER, GROUND_EXIT } kind;
    Area area;
    unsigned quarters; /* of each tile, the cells that it opens or shuts: bit 2 * (z & 1) + (x & 1) */
} GroundEffect;

typedef struct Facts {
    /* Instructions. Each has decoded: its mnemonic is not NULL. */

    /* Appends what it refers to. The id of KIND_CODE is as in a symbol: see code_label. */
    void (*references)(const Code *code, const Instruction *instruction, ReferenceList *references);

    /* What must hold to leave it by target `edge`, or for NOWHERE by falling through; false if nothing. Where
     * it has no targets, `edge` counts the references that lead on. */
    bool (*condition)(const Code *code, const Instruction *instruction, int edge, Condition *condition);

    /* Whether it may change the outcome of a CONDITION_WORLD that is about no item, or make the engine change
     * a flag that is tested. */
    bool (*disturbs)(const Code *code, const Instruction *instruction, const Condition *condition);

    /* Optional. What it does to the one variable that it writes; false if that cannot be said. */
    bool (*shift)(const Code *code, const Instruction *instruction, Shift *shift);

    /* Optional. Whether one that `waits` is over before anything else has had a turn. */
    bool (*is_too_short)(const Code *code, const Instruction *instruction);

    /* Optional, where a script holds the player until its turn ends. Whether the scene may end, or another
     * script take over, because of it. */
    bool (*hands_over)(const Code *code, const Instruction *instruction);

    /* Optional. Appends the words that it shows to the player, if any. */
    void (*dialogue)(const Code *code, const Instruction *instruction, Text *text);

    /* Optional. False if it has no effect on the ground. */
    bool (*ground_effect)(const Code *code, const Instruction *instruction, GroundEffect *effect);

    /* Optional. Appends the ways in which an instruction that uses this id, or for NOWHERE any id, is spelt.
     */
    void (*spellings)(const Program *program, Kind kind, int32_t id, PatternList *patterns);

    /* Records. */

    /* Appends the ways into each of a scene's records. */
    void (*starts)(const Program *program, int scene, StartList *starts);

    /* Optional. Appends the flags that must have their `value` for the record to start, as USE_GATE. */
    void (*gates)(const Code *code, ReferenceList *gates);

    /* Optional. Whether the end of a turn is the end of the script, so that nothing resumes after it. */
    bool (*runs_once)(const Code *code);

    /* Optional. For each instruction of `reached`, whether only a developers' menu leads to it. NULL if none;
     * otherwise the caller frees it. */
    bool *(*developer_menus)(const Code *code, const InstructionList *reached);

    /* Optional. Whether a context exists although no record's start makes it, as the player's does. */
    bool (*always_present)(int context);

    /* Optional. Appends the command by which the user, as the player, brings a start about. With `force` it
     * is one that the game cannot refuse. */
    void (*start_command)(const Scene *scene, const Start *start, bool force, Text *command);

    /* Optional, where one script runs at a time. Appends the command that makes it go on from a start. */
    void (*enter_command)(const Start *start, Text *command);

    /* The game around the scripts. All of these are optional. */

    /* Fills in the loaded scene's ground as it is now. */
    void (*ground)(const Machine *machine, Ground *ground);

    /* Appends the engine's own writes in one scene, or for NOWHERE those that can happen in any. */
    void (*engine_writes)(const Program *program, int scene, EngineWriteList *writes);

    /* Describes file `index` of the archive and appends its bytes; false past the last. */
    bool (*asset)(const Program *program, size_t index, Asset *asset, Buffer *bytes);

    /* For a CONDITION_WORLD: whether it holds now, and the commands that would make it hold. */
    bool (*holds)(const Machine *machine, const Condition *condition);
    void (*remedy)(const Machine *machine, const Condition *condition, StringList *commands);

    /* What the machine lacks, in words, if that may be why a run from it went wrong at a place; else NULL. */
    const char *(*excuse)(const Machine *machine, Location at);

    /* Checks that only this VM needs: of a record, given the instructions that can run, of a scene and of the
     * whole. With flat addresses they include decoding and jumps, as only the VM knows what lies between the
     * scripts. */
    void (*check_record)(const Code *code, const InstructionList *reached, FindingList *findings);
    void (*check_scene)(const Program *program, int scene, FindingList *findings);
    void (*check_program)(Program *program, FindingList *findings);
} Facts;
