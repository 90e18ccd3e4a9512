/* Stand-ins for the ten routines that poll the screen, read the keys or wait for an interrupt. Each does all
 * that its routine does to the memory that the scripts and the rest of the game depend on. */
#pragma once

#include "games/ffl3/gameboy/state.h"

enum { COMMAND_MENU = 0x1D69 };

/* A table of STUB_COUNT. */
typedef struct {
    uint16_t address;
    const char *name, *meaning;
    const char *signature, *assumption;             /* of its engine call */
    void (*stand_in)(Machine *machine, Call *call); /* it calls machine_ask */
} RoutineStub;

extern const RoutineStub acc24_stubs[STUB_COUNT];

/* NULL for a routine that has none. */
const RoutineStub *stub_at(uint16_t routine);

/* Whether the stub that is due needs an answer from the user. */
bool stub_waits(const Machine *machine);

/* False if it waits for the user, and has stopped the machine. */
bool stub_run(Machine *machine, const RoutineStub *stub);

void acc24_stubbed(const Machine *machine, uint64_t since, StringList *names);

/* Of the screen's effects, only these two matter to a script: they start and stop the timer. */
enum { EFFECT_SHOW_PARTY = 0x15, EFFECT_HIDE_PARTY = 0x16 };
void play_effect(Machine *machine, unsigned effect);

/* From now on, the routines take as many frames as this seed says; with 0, they take none. */
void use_dice(Machine *machine, uint64_t seed);
