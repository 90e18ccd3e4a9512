/* An instruction set decodes and lists the code of a record, and says what each instruction refers to. */
#pragma once

#include "base/progress.h"
#include "program/reference.h"

/* A record's bytes: the program's own, or the copy in a machine's memory. */
typedef struct {
    const Program *program;
    int scene, record;
    Bytes bytes;
    int32_t origin; /* the pc of the first byte */
    const Isa *isa;
    const Progress
        *progress; /* if it is set and cancels, a walk of the code ends early, and must be dropped */
} Code;

static inline bool code_walk_goes_on(const Code *code, size_t step)
{
    return !code->progress || progress_step(code->progress, "listing", step, 0, IGNORED);
}

Code program_code(const Program *program, int scene, int record);

static inline const Record *code_record(const Code *code)
{
    return program_record_at(code->program, code->scene, code->record);
}

static inline int32_t code_end(const Code *code)
{
    return code->origin + (int32_t)code->bytes.size;
}

static inline bool code_holds(const Code *code, int32_t pc)
{
    return pc >= code->origin && pc < code_end(code);
}

static inline Bytes code_bytes(const Code *code, int32_t pc, size_t size)
{
    return bytes_slice(code->bytes, (size_t)(pc - code->origin), size);
}

enum { TARGETS_LIMIT = 4 };

typedef struct {
    int32_t pc;
    uint32_t size;
    const char *mnemonic; /* NULL for bytes that are no instruction: data, or one cut off by the end */
    const void *form;     /* its instruction set's own row for it */
    int32_t targets[TARGETS_LIMIT];
    uint8_t target_count;
    uint8_t mode, next_mode; /* what precedes it and its successor, where that changes decoding; 0 is plain */
    bool falls_through;
    bool invalid;
    bool waits;      /* it can hold the script */
    bool may_skip;   /* it can pass over the next instruction */
    bool terse;      /* its text does not say where it goes */
    bool calls;      /* its targets are subroutines */
    bool ends_turn;  /* what follows runs only when the script is started again */
    bool passive;    /* the pc never rests here: it is read as part of the instruction before */
    bool is_pointer; /* it is data: the address of an instruction */
    int prefix;      /* the other context that it acts on, or NO_CONTEXT */
} Instruction;

typedef ARRAY(Instruction) InstructionList;

static inline int32_t instruction_end(const Instruction *instruction)
{
    return instruction->pc + (int32_t)instruction->size;
}

static inline Instruction data_row(int32_t pc, int32_t end)
{
    return (Instruction){.pc = pc, .size = (uint32_t)(end - pc), .prefix = NO_CONTEXT};
}

/* How an instruction is written out. `label` may name a jump's target and return true; it may be null. */
typedef struct {
    bool (*label)(const void *data, int32_t pc, Text *text);
    const void *data;
    bool (*context)(const void *data, int id, Text *text); /* optional; the same for a record's context */
} Labeller;

/* An operand of an instruction, or one item of a list of them. */
typedef struct {
    const char *name, *kind;
    int64_t value;
    char *text; /* as the listing has it; whoever has the list frees it */
} OperandValue;

typedef ARRAY(OperandValue) OperandList;

/* One page of the instruction reference. */
typedef struct {
    const void *form; /* as in an Instruction */
    const char *mnemonic, *aliases, *pattern, *summary, *certainty;
    char syntax[160];
} FormInfo;

/* Members marked optional may be null. */
struct Isa {
    const char *name;
    bool in_background; /* it runs beside the scripts, takes no steps, and never holds the player */

    /* Decodes at `pc`, which `code` holds. `mode` is the `next_mode` of the instruction before, or 0. */
    Instruction (*decode)(const Code *code, int32_t pc, uint8_t mode);
    void (*format)(const Code *code, const Instruction *instruction, const Labeller *labeller, Text *text);

    /* Optional. The first row of the data from `pc` up to `end`; by default, all of it. */
    Instruction (*data)(const Code *code, int32_t pc, int32_t end);

    /* Optional. Zeroes, in a copy of an instruction's bytes, those that change when its targets move. With
     * `only_movable`, it leaves a target that no edit can move. */
    void (*blank_targets)(const Code *code, const Instruction *instruction, bool only_movable,
                          uint8_t *bytes);

    /* Optional. Appends the operands of an instruction that has decoded. */
    void (*operands)(const Code *code, const Instruction *instruction, OperandList *operands);

    /* Optional. Appends a few words on an instruction that has decoded, if its text leaves one guessing. */
    void (*gloss)(const Code *code, const Instruction *instruction, Text *text);

    /* Optional. Lists where flow can enter a record that has more than one way in. */
    void (*entries)(const Code *code, IntList *entries);

    /* Optional. Appends what an instruction that has decoded refers to. The id of KIND_CODE is as in a
     * symbol. */
    void (*references)(const Code *code, const Instruction *instruction, ReferenceList *references);

    /* The reference for form `index`; false past the last. */
    bool (*form_info)(const Isa *isa, const Program *program, size_t index, FormInfo *info);

    /* Optional. Whether `word` names a form other than by its mnemonic: by a community name, or by bytes. */
    bool (*form_matches)(const void *form, const char *word);
};

static inline Instruction code_decode(const Code *code, int32_t pc, uint8_t mode)
{
    return code->isa->decode(code, pc, mode);
}

static inline void code_references(const Code *code, const Instruction *instruction,
                                   ReferenceList *references)
{
    if (instruction->mnemonic && code->isa->references) code->isa->references(code, instruction, references);
}

static inline void code_add_gloss(const Code *code, const Instruction *row, Text *text)
{
    if (row->mnemonic && code->isa->gloss) code->isa->gloss(code, row, text);
}

/* Appends a row's bytes less its targets, as `blank_targets` has it. */
void code_add_blanked(const Code *code, const Instruction *row, bool only_movable, Buffer *bytes);

/* A hash that is equal for rows that differ only in where they go. */
uint64_t code_row_key(const Code *code, const Instruction *row);

/* The name of the instruction at `pc`, or NULL. */
const char *code_label(const Code *code, int32_t pc);

/* Appends an instruction or a row of data. A target with no name is a number. */
void code_add_row(const Code *code, const Instruction *row, Text *text);

/* The same, but in the words of the scene's source while those still make the row's bytes. */
void code_add_row_as_written(const Code *code, const Instruction *row, Text *text);

typedef ARRAY(FormInfo) FormList;

/* The forms of all of a game's instruction sets. The caller frees the list. */
FormList program_forms(const Program *program);

/* Those that a word names: a glob of mnemonics, or as `form_matches` says. It fails if there are none. */
bool program_match_forms(const Program *program, const char *word, FormList *forms, Error *error);

static inline bool forms_have(const FormList *forms, const Instruction *instruction)
{
    array_each (each, forms)
        if (each->form == instruction->form) return true;
    return false;
}

/* The user's comments on code, or else its source's, for listings. Each gives NULL if there is none.
 * A row of data shows the first comment on any of its bytes. A terse jump with none shows its target. */
const char *code_comment(const Code *code, const Instruction *row);
const char *record_comment(const Program *program, Location location);
