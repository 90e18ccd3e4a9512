/* A run as acts that lead to it again. Each input is anchored to the stop that it answered, such as the
 * second choice, and not to a time, so the acts still fit after the script has been edited. */
#pragma once

#include "drive/driver.h"

/* The acts that lead from the machine as it was opened to a moment of its history. The caller frees them. */
ActList record_acts(Debugger *debugger, Clock to);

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

/* Does its acts, with the points silent, on a machine with no history yet. It returns how many still fit,
 * with the reason in `why` if not all do. A bookmark beyond the replay goes to its end. */
size_t recording_play(Driver *driver, const Recording *recording, Error *why);
void recording_free(Recording *recording);
