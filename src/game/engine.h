/* For a game whose own code can run around the scripts, in place of the host stub. Which of the two runs is
 * part of a machine's state, and changes only from the game's code to the stub. */
#pragma once

#include "game/game.h"
#include "game/verdict.h"

typedef struct {
    bool is_game;
    const char *why;  /* it lasts until the machine next changes */
    uint64_t left_at; /* the moment after the game's code gave way to the stub, or 0 */
} EngineStatus;

typedef ARRAY(uint32_t) CodeAddresses;

/* A comparison of the stub with the game's code, which goes on as the machine runs. */
typedef struct Verifier Verifier;

typedef struct Engine {
    EngineStatus (*status)(const Machine *machine);

    /* Machine code, in instructions of one size. False if the address holds none. */
    uint32_t instruction_size;
    bool (*disassemble)(const Machine *machine, uint32_t address, Text *text);

    /* Where the calls around the instruction at `address` will return to, innermost first. It is the one that
     * has just run, or else the one that is due. */
    CodeAddresses (*return_addresses)(const Machine *machine, uint32_t address);

    /* The verifier halts the machine once `count` instructions are in the verdict. */
    Verifier *(*verify_begin)(Machine *machine, uint64_t count, Verdict *verdict);
    void (*verify_end)(Verifier *verifier);
} Engine;

/* The status of a game with no choice is all zero. */
EngineStatus machine_engine(const Machine *machine);

/* As --engine takes it. */
static inline const char *engine_word(EngineStatus status)
{
    return status.is_game ? "game" : "stub";
}

/* Takes a machine that has no history over to the stub, on which it is much faster. If the game's code is in
 * the middle of a tick, it finishes that first. In a debugger, the verb of VERB_USE_STUB does the same. */
void machine_use_stub(Machine *machine);
