/* The checks that only Legaia needs. */
#pragma once

#include "games/legaia/analysis/analysis.h"

/* hangs.c. Checks a field script for the ways in which the game hangs. */
void check_hangs(const Code *code, const InstructionList *live, FindingList *findings);

/* slips.c. The same for the usual mistakes that hang nothing. */
void check_slips(const Code *code, const InstructionList *live, FindingList *findings);

/* checks.c */

/* Finds the first instruction that `sought` accepts, on the ways from `pc` that pass nothing that `barrier`
 * accepts. No way leads past the end of a turn. `barrier` may be null. */
typedef bool ReadingTest(const Reading *reading, int target);
bool find_on_way(const Code *code, int32_t pc, ReadingTest *sought, ReadingTest *barrier, int target,
                 Instruction *found);

bool field_hands_over(const Code *code, const Instruction *instruction);
bool field_is_too_short(const Code *code, const Instruction *instruction);
void field_check_triggers(const Program *program, int scene, FindingList *findings);
void field_check_record(const Code *code, const InstructionList *live, FindingList *findings);
