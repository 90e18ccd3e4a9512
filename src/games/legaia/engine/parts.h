/* What the files of the engine share. */
#pragma once

#include "games/legaia/engine/engine.h"
#include "games/legaia/isa/code_map.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"

/* What scenedbg's own VM makes of the instruction that the game is about to run. */
typedef struct {
    Field *f;            /* a machine of its own, over the same memory */
    ARRAY(Event) events; /* its writes, which have been undone, and what else it told of */
    bool is_pending, nests, draws;
    int32_t next_pc;
} Prediction;

/* What the engine needs beside its state. It is made at the first run. */
struct EngineTools {
    uint8_t stops[R3000_STOPS]; /* the number of the hook at each address, from 1 */
    Prediction prediction;
    Verifier *verifier;      /* or NULL */
    const Site *instruction; /* whose unit is under way, or NULL */
};

static inline EngineState *engine_of(const Field *f)
{
    return &f->host->engine;
}

static inline uint32_t argument(const Field *f, unsigned index)
{
    return r3000_register(&engine_of(f)->cpu, REG_A0 + index);
}

/* processor.c */

/* It runs as the processor comes to its address. One that stands in for a routine returns from it. */
typedef struct {
    uint32_t address;
    void (*run)(Field *f);
} Hook;

struct EngineTools *engine_tools(Field *f);

/* Runs up to `limit` instructions, as far as the next hook at most, and then that. Each takes a moment if
 * `is_timed`. False if none could run, or the stub has taken over. */
bool processor_advance(Field *f, uint64_t limit, bool is_timed);

/* Counts work that is done for the processor against the tick's budget. */
void processor_spend(Field *f, uint32_t work);

typedef struct {
    uint32_t values[3];
} Arguments;

/* Starts a routine of the game, with nothing else under way. The second also runs it, within the present
 * unit, and gives its result; or 0 if the stub has taken over. */
void processor_start(Field *f, uint32_t routine, Arguments arguments);
uint32_t processor_call(Field *f, uint32_t routine, Arguments arguments);

/* At a routine's first instruction: has its return reported to routine_returned. False if the calls nest too
 * deep, and the stub has taken over. */
bool processor_follow(Field *f, Activation routine);

/* The innermost routine that is being followed; NULL if there is none. */
Activation *routine_top(const Field *f);

/* flag_bits.c */

/* The bits that the load or store at the pc is about; see r3000_step. */
uint32_t access_meant(Field *f);

/* stand_ins.c and scripts.c. Each table ends with a null function. */

extern const Hook stand_in_hooks[], script_hooks[];

/* scripts.c */

void routine_returned(Field *f, Activation routine);

/* Does the unit of the instruction that is due. False if the run must return first. */
bool instruction_run(Field *f, uint64_t began);

/* Sends EVENT_LAYOUT if the contexts have changed. */
void engine_check_layout(Field *f);

/* prediction.c */

void prediction_make(Field *f);

/* Tells of the predicted calls and events, if the game has done as predicted. */
void prediction_settle(Field *f, bool nests, int32_t next_pc);
void prediction_free(Prediction *prediction);

/* loop.c */

/* Has the stub go on from the same memory, and logs why. */
PRINTF_LIKE(2, 3) void engine_leave(Field *f, const char *why, ...);

/* Reads from memory what the game has been asked to do when the tick ends. */
void engine_note_request(Field *f);

/* install.c. Each of the first two starts the game's installer, and the last follows its return. */

void install_begin(Field *f);
void install_begin_return(Field *f, bool survived);
void install_end(Field *f, bool is_fresh);

/* verify.c */

typedef enum { TICK_BEGINS, TURN_BEGINS, INSTRUCTION_BEGINS, INSTRUCTION_ENDS, TICK_ENDS } Occasion;

Verifier *verifier_begin(Machine *machine, uint64_t count, Verdict *verdict);
void verifier_end(Verifier *verifier);

/* Does nothing unless the machine is being verified. */
void verifier_hear(Field *f, Occasion occasion);
