/* Running a piece of the game's machine code from start to end, within one unit of work. */
#pragma once

#include "games/ffl3/gameboy/state.h"

/* Far more instructions than the longest of the game's routines takes. */
enum { NATIVE_WORK_LIMIT = 1000000 };

typedef struct {
    RomPlace start;
    uint16_t until; /* the address at which it is over, if not at its return */
} RomRoutine;

/* It must need no hardware. Afterwards the scripts' bank is mapped, whatever the result. */
bool routine_run(Machine *machine, RomRoutine routine, Error *error);

/* Why the processor cannot go on, as words that follow "the routine". For SM83_RAN, it has run for too long.
 */
const char *routine_problem(Sm83Result result);
