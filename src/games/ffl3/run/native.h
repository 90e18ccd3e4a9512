/* The `native` command. A routine really runs, on the processor, unless it needs the console's hardware. */
#pragma once

#include "games/ffl3/gameboy/state.h"

/* Far more than the longest of the game's routines takes. */
enum { NATIVE_WORK_LIMIT = 1000000 };

/* Calls a routine from the command before `next`, and returns what comes next. */
CommandPhase native_begin(Machine *machine, uint16_t routine, uint16_t next);

typedef enum { NATIVE_HELD, NATIVE_GOING, NATIVE_RETURNED } NativeProgress;

/* Does a unit of the routine, or stops the machine and does nothing. On its return, it may change `next`. */
NativeProgress native_work(Machine *machine, CommandPhase phase, uint16_t *next);

/* Puts the banks back as they were when the routine was entered. */
void native_abandon(Machine *machine);

/* The stand-in for a routine that needs hardware. A table of STUB_COUNT. */
typedef struct {
    uint16_t address;
    uint16_t argument; /* the address of the byte that it logs, or 0 */
    const char *name, *meaning;
    const char *signature, *assumption;           /* of its engine call */
    void (*answer)(Machine *machine, Call *call); /* optional; it calls machine_ask */
} RoutineStub;

extern const RoutineStub acc24_stubs[STUB_COUNT];

/* NULL for a routine that has none. */
const RoutineStub *stub_at(uint16_t routine);

/* Whether the stub that is due needs an answer from the user. */
bool stub_waits(const Machine *machine);

/* False if it waits for the user, and has stopped the machine. */
bool stub_run(Machine *machine, const RoutineStub *stub);

/* What the stubs answer until the user says otherwise. */
Answers stub_defaults(void);

void acc24_stubbed(const Machine *machine, uint64_t since, StringList *names);

/* The name of a routine, or "native". It lasts as long as the program. */
const char *native_name(const Machine *machine, uint16_t routine);
