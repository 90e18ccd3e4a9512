/* The walk that finds which bytes of a record are code. */
#pragma once

#include "program/isa.h"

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
