/* The parts of the field VM's Analysis. game/analysis.h has their contracts. */
#pragma once

#include "games/legaia/isa/listing.h"

/* A decoded instruction with its operands, and the context that it acts on. */
typedef struct {
    const Code *code;
    const Form *form;
    const Instruction *instruction;
    Decoded decoded;
    int target;
} Reading;

Reading reading_of(const Code *code, const Instruction *instruction);

/* The index of the operand with this name, which the form must have; and its value. */
size_t reading_index(const Reading *reading, const char *name);
int32_t reading_value(const Reading *reading, const char *name);
Bytes reading_bytes(const Reading *reading, const char *name);

/* Whether an operand names one of these bits of a small bank of flags. */
bool reading_names(const Reading *reading, Kind kind, uint32_t bits);

/* The number of the effect program that it starts. */
static inline int32_t reading_effect(const Reading *reading)
{
    return reading_value(reading, "index") + reading->form->does.value;
}

/* references.c */
void field_references(const Code *code, const Instruction *instruction, ReferenceList *references);
bool field_shift(const Code *code, const Instruction *instruction, Shift *shift);
void field_dialogue(const Code *code, const Instruction *instruction, Text *text);
void field_spellings(const Program *program, Kind kind, int32_t id, PatternList *patterns);

/* Whether a record, or an effect that it starts, writes anything that another program can test. */
bool field_record_signals(const Program *program, int scene, int record);

/* conditions.c */
bool field_condition(const Code *code, const Instruction *instruction, int edge, Condition *condition);
Condition field_holding(const Program *program, int32_t item, bool value);
bool field_disturbs(const Code *code, const Instruction *instruction, const Condition *condition);
bool field_holds(const Machine *machine, const Condition *condition);
void field_remedy(const Machine *machine, const Condition *condition, ActList *acts);

/* starts.c */
void field_starts(const Program *program, int scene, StartList *starts);
void field_gates(const Code *code, ReferenceList *gates);
bool field_runs_once(const Code *code);
bool field_can_address(const Code *code, const StartList *starts, int context);
bool field_act_for_start(const Program *program, int scene, const Start *start, bool force, Act *act);
const char *field_hindrance(StartKind kind, bool player_locked);

/* engine_flags.c */
bool field_engine_may_write(const Reference *flag);
void field_engine_writes(const Program *program, int scene, EngineWriteList *writes);

/* assets.c */
bool field_asset(const Program *program, size_t index, Asset *asset, Buffer *bytes);

/* For each instruction of `reached`, whether flow gets there only through a developers' flag menu. NULL if
 * the record has no menu; otherwise the caller frees it. */
bool *field_mark_flag_menus(const Code *code, const InstructionList *reached);
