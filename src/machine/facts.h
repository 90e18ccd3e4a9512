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
    Bytes name;   /* of a scene, as the script spells it; `id` is its number, or NOWHERE if there is none */
} Reference;

typedef ARRAY(Reference) ReferenceList;

static inline Reference reference_to(Kind kind, int32_t id, Use use)
{
    return (Reference){.kind = kind, .use = use, .id = id, .owner = NO_CONTEXT, .value = use == USE_SET};
}

static inline bool reference_covers(const Reference *reference, int64_t first, int64_t last)
{
    return reference->id <= last && reference->id + reference->more >= first;
}

static inline bool reference_writes(const Reference *reference)
{
    return reference->use == USE_SET || reference->use == USE_CLEAR || reference->use == USE_ENGINE;
}

typedef enum {
    CONDITION_RANGE,  /* `place` is within `low`..`high` */
    CONDITION_CHOICE, /* the player picks option `low`, counted from 1 */
    CONDITION_WORLD,  /* something that the VM's `holds` and `remedy` understand, by `subject` and `box` */
    CONDITION_OTHER,  /* only `words` can say */
} ConditionType;

/* What must be true for flow to leave an instruction one way. */
typedef struct {
    ConditionType type;
    char place[48]; /* an expression that can be assigned to, such as "flag[0x142]" or "gold" */
    int64_t low, high;
    Reference subject; /* the flag or item, with the `value` that it must have; else of kind KIND_NUMBER */
    int box[4];        /* tiles: x0, z0, x1, z1 */
    char words[160];   /* for the user, such as "gold is at least 500" */
} Condition;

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
} Finding;

typedef ARRAY(Finding) FindingList;

PRINTF_LIKE(5, 6)
void findings_add(FindingList *findings, Severity severity, const char *rule, Location at, const char *format,
                  ...);
void findings_free(FindingList *findings);

/* One file of the game's archive. */
typedef struct {
    int entry;
    const char *group; /* the name of its block, or empty */
    bool holds_script; /* or a map's triggers: something that the checks read */
} Asset;

typedef struct Facts {
    /* Instructions. Each has decoded: its mnemonic is not NULL. */

    /* Appends what it refers to. The id of KIND_CODE is as in a symbol: see code_label. */
    void (*references)(const Code *code, const Instruction *instruction, ReferenceList *references);

    /* What must hold to leave it by target `edge`, or for NOWHERE by falling through; false if nothing. */
    bool (*condition)(const Code *code, const Instruction *instruction, int edge, Condition *condition);

    /* Optional. Appends the words that it shows to the player, if any. */
    void (*dialogue)(const Code *code, const Instruction *instruction, Text *text);

    /* Records. */

    /* Appends the ways into each of a scene's records. */
    void (*starts)(const Program *program, int scene, StartList *starts);

    /* Optional. Appends the flags that must have their `value` for the record to start, as USE_GATE. */
    void (*gates)(const Code *code, ReferenceList *gates);

    /* Optional. Whether the end of a turn is the end of the script, so that nothing resumes after it. */
    bool (*runs_once)(const Code *code);

    /* The game around the scripts. All of these are optional. */

    /* Appends the engine's own writes in one scene, or for NOWHERE those that can happen in any. */
    void (*engine_writes)(const Program *program, int scene, EngineWriteList *writes);

    /* Describes file `index` of the archive and appends its bytes; false past the last. */
    bool (*asset)(const Program *program, size_t index, Asset *asset, Buffer *bytes);

    /* For a CONDITION_WORLD: whether it holds now, and the commands that would make it hold. */
    bool (*holds)(const Machine *machine, const Condition *condition);
    void (*remedy)(const Machine *machine, const Condition *condition, StringList *commands);

    /* Checks that only this VM needs: of a record, given its reachable instructions, and of the whole. */
    void (*check_record)(const Code *code, const InstructionList *reached, FindingList *findings);
    void (*check_program)(Program *program, FindingList *findings);
} Facts;
