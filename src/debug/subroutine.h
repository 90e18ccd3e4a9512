/* Running one subroutine, and finding what it has changed. This needs a VM with a Datapath and an `enter`
 * verb. */
#pragma once

#include "debug/history.h"
#include "debug/span.h"

/* A trial that takes longer than this stops as `limit`. */
enum { TRIAL_MOMENTS = 1 << 22 };

/* The act that starts the subroutine at `pc`. It fails if the VM has no subroutines. */
bool subroutine_act(const Machine *machine, int32_t pc, Act *act, Error *error);

/* Starts the subroutine on a spare machine and runs it to its return.
 * If it does not return, the machine's `stop` says why. */
bool subroutine_try(Machine *machine, const Act *enter, Error *error);

/* Whether an input of history started a subroutine that had returned by the moment `limit`, and if so when.
 * It moves the machine. */
bool subroutine_has_returned(History *history, const Input *input, uint64_t limit, Clock *when);

typedef struct {
    Span span; /* a variable, a field of a struct, or a byte */
    int64_t old, new;
} Change;

typedef ARRAY(Change) ChangeList;

/* Appends what differs between two machines of one program, by address, apart from the VM's own workings. */
void subroutine_changes(const Machine *before, const Machine *after, ChangeList *changes);
