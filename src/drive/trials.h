/* Running one subroutine, and finding what it has changed. This needs a verb that enters one. */
#pragma once

#include "debug/debugger.h"
#include "drive/statistics.h"

/* A trial that takes longer than this stops as `limit`. */
enum { TRIAL_MOMENTS = 1 << 22, TRIAL_OUTCOMES_LIMIT = 4096 };

/* The ACT_CALL of the subroutine at `pc`. It fails if the game has no subroutines. */
bool subroutine_act(const Machine *machine, int32_t pc, Act *act, Error *error);

typedef struct {
    Span span; /* a variable, a field of a struct, or a byte */
    int64_t old, new;
} ValueChange;

typedef ARRAY(ValueChange) ValueChanges;

/* Appends what differs between two machines of one program, by address, apart from the interpreter's
 * workings. */
void subroutine_changes(const Machine *before, const Machine *after, ValueChanges *changes);

typedef struct {
    StringList effects; /* in words */
    int64_t result;     /* of what is counted */
    Sample values;
} TrialOutcome;

/* A call that is tried on a copy of the machine for each value of a variable. */
typedef struct {
    Span variable;
    int64_t first, last;
    const Expr *counted; /* what an outcome is; NULL for everything that changed */

    /* trials_run fills these. */
    ARRAY(TrialOutcome) outcomes; /* by their results, and then as they first came */
    StringList always;            /* effects that all of several have, and that are taken out of them */
    StringList stubbed;
} Trials;

bool trials_run(Trials *trials, const Debugger *debugger, const Act *call, const Progress *progress,
                Error *error);
void trials_free(Trials *trials);
