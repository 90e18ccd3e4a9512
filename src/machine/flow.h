/* Instructions as every VM describes them, and the walk that finds which bytes of a record are code. */
#pragma once

#include "machine/program.h"

/* A record's bytes: the program's own, or the copy in a machine's memory. */
typedef struct {
    const Program *program;
    int scene, record;
    Bytes bytes;
    int32_t origin; /* the pc of the first byte */
} Code;

Code program_code(const Program *program, int scene, int record);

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
    const void *form;     /* the VM's own row for it */
    int32_t targets[TARGETS_LIMIT];
    uint8_t target_count;
    uint8_t mode, next_mode; /* what precedes it and its successor, where that changes decoding; 0 is plain */
    bool falls_through;
    bool invalid;
    bool waits;     /* it can hold the script */
    bool may_skip;  /* it can pass over the next instruction */
    bool terse;     /* its text does not say where it goes */
    bool calls;     /* its targets are subroutines */
    bool ends_turn; /* what follows runs only when the script is started again */
    bool passive;   /* the pc never rests here: it is read as part of the instruction before */
    int prefix;     /* the other context that it acts on, or NO_CONTEXT */
} Instruction;

typedef ARRAY(Instruction) InstructionList;

/* The instructions that can be reached, by ascending pc. Two may overlap if a jump lands inside one. */
InstructionList flow_reach(const Code *code, const int32_t *extra_entries, size_t extra_count);

/* The index of the last instruction of a sorted list that starts at or before `pc`, or NOWHERE. */
int flow_index_at(const InstructionList *list, int32_t pc);

/* The instruction that starts exactly at `pc`, or NULL. */
const Instruction *flow_find(const InstructionList *list, int32_t pc);

/* Rows that cover every byte from the record's entry to its end exactly once: the reachable instructions,
 * and data between them. Pasted bytes are decoded throughout. */
InstructionList flow_rows(const Code *code, const int32_t *extra_entries, size_t extra_count);

/* The same by a plain walk from `pc` that ignores flow, for at most `limit` rows. */
InstructionList flow_linear(const Code *code, int32_t pc, size_t limit);
