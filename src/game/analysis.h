/* What a game says about its scripts without running them. Cross-references, reachability and checks are
 * built on this, and on the references of its instruction sets. Members marked optional may be null. */
#pragma once

#include "game/game.h"

typedef enum {
    CONDITION_RANGE,  /* `place` is within `low`..`high` */
    CONDITION_CHOICE, /* the player picks option `low`, counted from 1 */
    CONDITION_WORLD,  /* something that the game's `holds` and `remedy` understand */
    CONDITION_OTHER,  /* only `words` can say */
} ConditionType;

/* What must be true for flow to leave an instruction one way. For an item, `low` and `high` say how fully the
 * player has it, from 0 for not at all. */
typedef struct {
    ConditionType type;
    Span place; /* its variable is NULL if there is none */
    int64_t low, high;
    Reference subject; /* the flag or item, with the `value` that it must have; else of kind KIND_NUMBER */
    bool of_player;    /* it depends on where the player stands */
    int button;        /* that brings it about: a keyword of VERB_PRESS, counted from 1; or 0 */
    const void *form;  /* for the game: what it needs to know again */
    int32_t args[4];
    char words[160]; /* for the user, such as "gold is at least 500" */
} Condition;

/* The flag that a reference names. */
Span span_of_flag(const Program *program, const Reference *flag);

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
    START_TALK,    /* the player goes up to its context, as `detail` says */
    START_TILE,    /* the player steps on a tile */
    START_ENGINE,  /* the game's own code enters it, as `detail` says */
    START_UNKNOWN, /* what would start it is not loaded, as `detail` says */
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

/* A reference that an instruction has only because of those before it, as one through a pointer does. */
typedef struct {
    int32_t pc;
    Reference reference;
} FlowReference;

typedef ARRAY(FlowReference) FlowReferenceList;

/* A place in the game's tables that names or defines something. */
typedef struct {
    Reference reference;
    Location at;
    char what[96];
    char text[160]; /* that the player reads there, if any */
} DataUse;

typedef ARRAY(DataUse) DataUseList;

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct {
    Severity severity;
    const char *rule; /* a fixed word, such as "bad-jump" */
    Location at;      /* its record, or its scene too, may be NOWHERE */
    char *message;
    ActList acts;         /* that reproduce it, if it was found by running */
    bool of_header;       /* it concerns the record, and no instruction of it */
    int translation_line; /* of the PO file, if the words at fault come from one */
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
void asset_add_number(const Program *program, int entry, Text *text);

/* Bytes to look for. Only the bits of `mask` count. */
typedef struct {
    uint8_t bytes[32], mask[32];
    size_t size;
} Pattern;

typedef ARRAY(Pattern) PatternList;

typedef struct Analysis {
    bool self_jump_waits;   /* a script that jumps to the same instruction gives way, and does not spin */
    const char *asset_noun; /* what the game calls a file of its archive, such as "entry" */
    int asset_digits;       /* the hex digits of that file's number, or 0 for decimal */

    /* Instructions. Each has decoded: its mnemonic is not NULL. */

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

    /* Optional. Appends the spellings of an instruction that uses this id, or for NOWHERE any id. */
    void (*spellings)(const Program *program, Kind kind, int32_t id, PatternList *patterns);

    /* Records. */

    /* Appends the ways into each of a scene's records. */
    void (*starts)(const Program *program, int scene, StartList *starts);

    /* Optional. Appends those of the `reached` instructions, by ascending pc. */
    void (*flow_references)(const Code *code, const InstructionList *reached, FlowReferenceList *references);

    /* Optional. Appends the flags that must have their `value` for the record to start, as USE_GATE. */
    void (*gates)(const Code *code, ReferenceList *gates);

    /* Optional. Whether the end of a turn is the end of the script, so that nothing resumes after it. */
    bool (*runs_once)(const Code *code);

    /* Optional. For each instruction of `reached`, whether only a developers' menu leads to it. NULL if none;
     * otherwise the caller frees it. */
    bool *(*developer_menus)(const Code *code, const InstructionList *reached);

    /* Optional. Whether an instruction of `record` can act on a context, given what starts in its scene. */
    bool (*can_address)(const Code *code, const StartList *starts, int context);

    /* The act by which the user brings a start about; false if it comes by itself. With `force` it is one
     * that the game cannot refuse. */
    bool (*act_for_start)(const Program *program, int scene, const Start *start, bool force, Act *act);

    /* Optional. Why a record with this kind of start is not running, in words; or NULL. */
    const char *(*hindrance)(StartKind kind, bool player_locked);

    /* The game around the scripts. All of these are optional. */

    /* Appends the engine's own writes in one scene, or for NOWHERE those that can happen in any. */
    void (*engine_writes)(const Program *program, int scene, EngineWriteList *writes);

    /* Optional. Appends every such place. */
    void (*data_uses)(const Program *program, DataUseList *uses);

    /* Describes file `index` of the archive and appends its bytes; false past the last. */
    bool (*asset)(const Program *program, size_t index, Asset *asset, Buffer *bytes);

    /* For a CONDITION_WORLD: whether it holds now, and the acts that would make it hold. */
    bool (*holds)(const Machine *machine, const Condition *condition);
    void (*remedy)(const Machine *machine, const Condition *condition, ActList *acts);

    /* What the machine lacks, in words, if that may be why a run from it went wrong at a place; else NULL. */
    const char *(*excuse)(const Machine *machine, Location at);

    /* Checks that only this game needs: of a record, given the instructions that can run, of a scene and of
     * the whole. Where records share a space they include decoding and jumps, as only the game knows what
     * lies between the scripts. */
    void (*check_record)(const Code *code, const InstructionList *reached, FindingList *findings);
    void (*check_scene)(const Program *program, int scene, FindingList *findings);
    void (*check_program)(Program *program, FindingList *findings);
} Analysis;
