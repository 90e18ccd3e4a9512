/* The dispatcher: the prelude, one instruction, and the loop that runs a slice. This is the hot path. */
#pragma once

#include "games/legaia/state/field.h"

/* A loop with no yield, wait or text would freeze the console. */
enum { SLICE_STEP_LIMIT = 100000 };

/* False, with an instruction that faults, if the bytes end first. */
bool op_decode(const Field *f, FormSet set, Bytes bytes, Op *op);

/* Whether it does this to the flag of a small bank that its first operand names. */
bool op_accesses(const Field *f, const Op *op, Access access, Kind bank);

Semantics op_invalid;
void dispatch_init(Field *f);

/* What the next unit of a running slice is. */
typedef enum {
    DUE_STEP,
    DUE_RETRY,
    DUE_UNSHOWN_TEXT, /* a prologue stops before it */
    DUE_NOTHING,      /* the end of pasted bytes */
} Due;

Due dispatch_due(const Field *f, const Slice *slice, int32_t pc);

/* What the debugger sees of the instruction at the machine's site, whoever runs it: its arrival, which is
 * false if the run must return; and its beginning. */
bool dispatch_arrive(Field *f, Due due, RecordMarks marks, uint64_t began);
void dispatch_begin(Field *f, Node node, Due due, RecordMarks marks);

/* Runs the slice until it ends or nests another, and returns true; or until the run must return, and false.
 * `began` is the moment at which the run began. */
bool dispatch_slice(Field *f, Slice *slice, uint64_t began);

/* Whether a busy `target` makes this prefixed instruction of `caller` wait. */
bool dispatch_refuses(const Field *f, const Op *op, Node caller, Node target);
