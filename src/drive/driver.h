/* Does acts of every kind on a debugger's machine. */
#pragma once

#include "debug/debugger.h"

typedef struct {
    Debugger *debugger;
    const Progress *progress; /* may be null */

    /* Optional. Hears each hit before the run stops or goes on; false makes it stop. It may change the
     * points. */
    bool (*on_hit)(void *data, const Hit *hit);
    void *data;

    bool branched; /* an act in the past has started a new future */
} Driver;

/* A driver with a copy of the machine, for trying things out. The caller frees its debugger. */
Driver driver_rehearsal(const Machine *machine, const Progress *progress);

/* A run succeeds whatever stops it, unless its goal expects otherwise. The debugger then has the stop. */
bool drive(Driver *driver, const Act *act, Error *error);

typedef enum { DRIVE_GOES_ON, DRIVE_STOPPED, DRIVE_FAILED } DriveState;

/* Goes on with a run that the debugger has started, past the hits that do not stop it. */
DriveState drive_resume(Driver *driver, uint64_t budget, Error *error);
