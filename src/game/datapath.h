/* How a game describes a VM that is built around an accumulator: for the Accumulator and Variables panes, and
 * for telling what a subroutine has changed. */
#pragma once

#include "machine/context.h"

/* One opcode of the instruction under way. Each is a unit of work. */
typedef struct {
    uint8_t opcode;
    const char *mnemonic;
    char argument[96];
    bool due; /* it is the next to run; those before it have run */
} DatapathTerm;

typedef ARRAY(DatapathTerm) DatapathTerms;

typedef struct {
    const char *variable;                  /* one of the Game's */
    const char *(*explain)(int64_t value); /* optional; the value in a word, or NULL */
} DatapathRegister;

typedef struct Datapath {
    const char *accumulator;           /* one of the Game's variables */
    const DatapathRegister *registers; /* those that work with it; they end with a null name */
    int type_bits;                     /* an opcode is this many bits of type above those of its code */
    uint32_t page, page_size;          /* where scripts keep their variables */

    void (*terms)(const Machine *machine, DatapathTerms *terms);
} Datapath;
