/* The memory in a PlayStation emulator's save state, or in a plain dump of RAM. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

#define PSX_RAM_SIZE (2 * MIB)
#define PSX_SCRATCHPAD_SIZE KIB

typedef struct {
    const char *kind;      /* such as "an ePSXe state" */
    Bytes ram, scratchpad; /* in the file or in `store`; a plain dump has no scratchpad */
    char serial[33];       /* of the disc, if the state says */
    const char *warning;   /* or NULL */
    Buffer store;
} PsxState;

/* A plain dump has no mark, and is told by its size alone. */
bool psx_state_recognise(Bytes file);
bool psx_dump_recognise(Bytes file);

/* Free the state whatever the result. */
bool psx_state_parse(Bytes file, PsxState *state, Error *error);
void psx_state_free(PsxState *state);
