/* Taking up a game from an emulator's state. */
#pragma once

#include "games/ffl3/formats/gb_state.h"
#include "games/ffl3/gameboy/state.h"

typedef enum {
    RESUMED_BETWEEN,    /* exactly between two commands */
    RESUMED_RUN_ON,     /* the processor had to finish a command */
    RESUMED_IN_STUB,    /* inside a routine that needs hardware, whose stub will stand in */
    RESUMED_IN_ROUTINE, /* inside one that will run on */
    RESUMED_ABANDONED,  /* inside one that cannot; the script goes on after it */
    RESUMED_NO_SCRIPT,
} Resumption;

/* Gives a new machine the state's memory, and puts it where the state's script stands. */
Resumption acc24_resume(Machine *machine, const GbState *state);
