/* A run as acts that lead to it again. Each input is anchored to the stop that it answered, such as the
 * second choice, and not to a time, so the acts still fit after the script has been edited. */
#pragma once

#include "drive/driver.h"

/* The acts that lead from the machine as it was opened to a moment of its history. The caller frees them. */
ActList record_acts(Debugger *debugger, Clock to);

/* Does such acts, with the points silent. It stops at the first that no longer fits, and returns its index
 * with the reason in `why`; or their count if all did. */
size_t record_play(Driver *driver, const ActList *acts, Error *why);

/* A run and its bookmarks, to be carried over an edit. */
typedef struct {
    char *name;
    ActList acts;
} RecordedMark;

typedef struct {
    ActList acts;
    ARRAY(RecordedMark) marks;
} Recording;

Recording recording_take(Debugger *debugger);
void recording_relocate(Recording *recording, const Relocation *relocation);

/* As record_play, on a machine with no history yet. A bookmark beyond the replay goes to its end. */
size_t recording_play(Driver *driver, const Recording *recording, Error *why);
void recording_free(Recording *recording);
