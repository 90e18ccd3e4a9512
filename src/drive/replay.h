/* All that the user has done to a machine, to be done again on one that starts afresh. What no longer fits
 * stays in the recording, and waits for the next try. */
#pragma once

#include "drive/record.h"
#include "edit/transfer.h"

typedef struct {
    char *name;    /* of a bookmark; NULL for the present */
    size_t inputs; /* how many of the machine's come before it */
    ActList way;   /* from just after the last of those */
} RecordedMark;

/* A zeroed Recording is empty. */
typedef struct {
    ActList acts;
    size_t due; /* how many of them a replay does; the user has acted since the others began to wait */
    ARRAY(RecordedMark) marks;
    bool ends_at_present; /* so the present needs no mark */

    /* The acts go on from `start`, which has `inputs` before it. */
    Clock start;
    size_t inputs;

    /* How the last replay left history, which tells whether the user has acted or moved since. */
    size_t inputs_seen, branches_seen;
    uint64_t moment_seen;
} Recording;

/* The whole of the machine's history and its bookmarks, with what `waiting` holds after them. */
bool recording_take(const Driver *driver, const Recording *waiting, Recording *recording, Error *error);

/* Has its places follow an edit. */
void recording_transfer(Recording *recording, Transfer *transfer);

/* Makes all that waits due, from where the replay stopped or, if the user has acted since, from the present.
 */
bool recording_resume(const Driver *driver, Recording *waiting, Error *error);

typedef struct {
    size_t played, due;
    Text unfit; /* the first command that failed, if one did */
    Error why;
} ReplayResult;

/* Does the acts that are due with the points silent, and leaves in the recording only what still waits. The
 * caller frees `unfit`. */
ReplayResult recording_play(Driver *driver, Recording *recording);

size_t recording_input_count(const Recording *recording);

/* The bookmark of that name, or for NULL the present; NULL if it is not in the recording. */
RecordedMark *recording_mark(const Recording *recording, const char *name);

/* False if there was none. */
bool recording_drop_mark(Recording *recording, const char *name);
void recording_free(Recording *recording);
