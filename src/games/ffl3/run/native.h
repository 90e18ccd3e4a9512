/* The `native` command. A routine really runs, on the processor, unless it needs the console's hardware. */
#pragma once

#include "games/ffl3/battle/stubs.h"
#include "games/ffl3/gameboy/routine.h"

/* Calls a routine from the command before `next`, and returns what comes next. */
CommandPhase native_begin(Machine *machine, uint16_t routine, uint16_t next);

typedef enum { NATIVE_HELD, NATIVE_GOING, NATIVE_RETURNED } NativeProgress;

/* Does some units of the routine and counts all but the last, or stops the machine and does nothing. On its
 * return, it may change `next`. */
NativeProgress native_work(Machine *machine, CommandPhase phase, uint16_t *next);

/* Where the processor's next instruction is. */
Location native_location(const Machine *machine);

/* Whether there may be breakpoints in machine code. If so, the second is called before each instruction. */
static inline bool native_is_followed(const Machine *machine)
{
    return machine_wants(machine, EVENT_PASS) && machine->marks.count > BANKS_SCENE + 1;
}

void native_announce(Machine *machine);

/* Puts the banks back as they were when the routine was entered. */
void native_abandon(Machine *machine);

/* The name of a routine, or "native". It lasts as long as the program. */
const char *native_name(const Machine *machine, uint16_t routine);
