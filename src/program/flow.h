/* The walk that finds which bytes of a record are code. */
#pragma once

#include "program/isa.h"

/* More than any scene has, so only raw bytecode can be longer. A walk takes 120 bytes for each instruction,
 * and an index 250. */
#define WALKED_LIMIT (512 * KIB)

/* For work that needs a walk of the whole program. */
bool flow_may_walk(const Program *program, Error *error);

/* Appends where the instruction at `pc` can go besides its targets. */
typedef void FlowTargets(const uint8_t *bytes, int32_t pc, IntList *targets);

/* The instructions that the entries lead to, by ascending pc. Two may overlap if a jump lands inside one. The
 * flow from an earlier entry says how shared bytes decode. `more` may be null. */
InstructionList flow_walk(const Code *code, const IntList *entries, FlowTargets *more);

/* The same from a record's own ways in, and then from some others. */
InstructionList flow_reach(const Code *code, const int32_t *extra_entries, size_t extra_count);

/* The index of the last instruction of a sorted list that starts at or before `pc`, or NOWHERE. */
int flow_index_at(const InstructionList *list, int32_t pc);

/* The instruction that starts exactly at `pc`, or NULL. */
const Instruction *flow_find(const InstructionList *list, int32_t pc);

/* The one row at `pc`, which `code` holds. It walks the record only if it must. */
Instruction flow_row_at(const Code *code, int32_t pc);

/* Rows that cover every byte from the record's entry to its end exactly once: the reachable instructions,
 * and data between them. Pasted bytes are decoded throughout. */
InstructionList flow_rows(const Code *code, const int32_t *extra_entries, size_t extra_count);

/* The same by a plain walk from `pc` that ignores flow, for at most `limit` rows. */
InstructionList flow_linear(const Code *code, int32_t pc, size_t limit);

/* What rows say of each byte of their code, and of its end. A skip is no jump. The caller frees the marks. */
enum { ROW_STARTS = 1, ROW_INSIDE = 2, ROW_JUMPED_TO = 4, ROW_CALLED = 8, ROW_SPARE_MARK = 16 };
uint8_t *flow_mark(const Code *code, const InstructionList *rows);

typedef enum { LANDS_ON_ROW, LANDS_IN_ROW, LANDS_AT_END, LANDS_OUTSIDE } Landing;

static inline Landing flow_landing(const Code *code, const uint8_t *marks, int32_t target)
{
    if (!code_holds(code, target)) return target == code_end(code) ? LANDS_AT_END : LANDS_OUTSIDE;
    return (marks[target - code->origin] & (ROW_STARTS | ROW_INSIDE)) == ROW_STARTS ? LANDS_ON_ROW
                                                                                    : LANDS_IN_ROW;
}

/* Code that nothing reaches. One edit can cut code off and the next can bring it back, and a context may
 * stand in it meanwhile, so editing must still see its instructions and move its jumps.
 * As flow_rows, but unreached bytes are instructions where they make whole runs that jump only to rows. */
InstructionList dormant_rows(const Code *code);
