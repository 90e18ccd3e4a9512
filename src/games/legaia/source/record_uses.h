/* The places in a scene where a number stands for a record, and so must change when the records do. */
#pragma once

#include "games/legaia/isa/program.h"
#include "program/source_map.h"

typedef struct {
    int record;       /* that holds it; NOWHERE for a row of the map */
    int32_t pc;       /* of the number; or the row's index */
    const Form *form; /* of its instruction, or NULL */
    Numbering numbering;
    int value;
} RecordUse;

typedef ARRAY(RecordUse) RecordUses;

static inline uint64_t use_key(int record, int32_t pc)
{
    return (uint64_t)(record + 1) << 32 | (uint32_t)pc;
}

/* Those of the code that `disasm` lists, by record, and then those of the rows that the scene itself has. The
 * caller frees the list. */
RecordUses field_record_uses(const Program *program, int scene);

/* The record that a number stands for, or NOWHERE. */
int field_numbered_record(const Program *program, int scene, Numbering numbering, int64_t value);

/* Appends the number as a listing has it. */
void record_use_add_number(const RecordUse *use, Text *text);

/* Where it is written, if the scene comes from source. */
bool record_use_place(const Program *program, int scene, const RecordUse *use, SourcePlace *place);
