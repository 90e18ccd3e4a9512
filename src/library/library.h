/* What the parts of the public library share. The session holds the machines, so that commands see them too.
 */
#pragma once

#include "scenedbg/scenedbg.h"

#include "shell/running.h"

#include <stdatomic.h>

/* The blocks behind what one function has lent. */
typedef ARRAY(void *) Loans;

typedef enum { LENT_REPLY, LENT_INSTRUCTION, LENT_CODE, LENT_CONTEXTS, LENT_STOP, LENT_COUNT } Lender;

struct scenedbg {
    Session *session;
    Error error;
    Loans loans[LENT_COUNT];
    ARRAY(Program *) blanks; /* by loader, as far as they have been needed; some may be null */

    uint64_t budget;
    atomic_bool cancelled;
    scenedbg_moment paused; /* where a run was last cut short */
    bool is_spent;          /* and whether its budget did that */

    scenedbg_handler *handler;
    void *handler_data;
    History *asking;  /* while the handler runs: whose call it has, */
    const Call *call; /* and which */
    Error bad_answer;
};

/* Each begins a public function, and fails if the handler is calling. The second also needs an open machine,
 * and gives its debugger. */
bool library_begin(scenedbg *handle);
Debugger *library_debugger(scenedbg *handle);

/* Fails while a command list is being typed, which needs its machine and would take in any other list's
 * lines.
 */
bool library_may_move(scenedbg *handle);

/* Ends work that may have asked the handler, or been cancelled. Returns whether it has succeeded. */
bool library_finish(scenedbg *handle, bool ok);

/* Frees what was lent before. The arguments of a call may be among that, so it comes after their last use. */
Loans *library_lend(scenedbg *handle, Lender lender);
void *lend_block(Loans *loans, void *block);

/* Empty for a location that is nowhere. */
const char *lend_location(Loans *loans, const Machine *machine, Location location);
