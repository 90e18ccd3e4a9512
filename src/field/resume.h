/* Taking up a game in progress. Its RAM holds every context but nothing of the Host, which is worked out
 * here. A save state and a live emulator both come in this way. */
#pragma once

#include "field/field.h"

/* Whether main RAM is Legend of Legaia's, with things at the USA build's addresses. The error says why not.
 */
bool resume_check(Bytes ram, Error *error);

/* What the game is doing while no field script runs, such as "in a battle"; NULL if it is in the field. */
const char *resume_absence(const Field *f);

/* Points the Host at the resident MAN, between two ticks, and returns its scene or NOWHERE. The MAN becomes a
 * new scene of the program unless one has the same scripts. Away from the field no context is listed.
 * It writes no game memory and costs one comparison of the MAN, so it may follow every refresh of the bytes.
 */
int resume_locate(Field *f);

/* After resume_locate: starts the stub's countdowns for whatever the engine had under way, so that the
 * machine runs on. Each assumption goes to the call log, and as a line to `notes`. */
void resume_restart(Field *f, Text *notes);
