/* A stub that speaks as one of the real emulators does, with their quirks, and notes any rule that the client
 * breaks. QEMU runs the guest behind it. It serves one connection. As PCSX-Redux, it does so once a frame. */
#pragma once

#include "support/qemu.h"

typedef enum { REDUX, DUCKSTATION, OLDER_DUCKSTATION, PERSONA_COUNT } Persona;

/* What happens to the next read of memory. */
typedef enum {
    FAULT_NONE,
    FAULT_CHECKSUM,
    FAULT_NOISE,
    FAULT_DIGITS,
    FAULT_ENDLESS,
    FAULT_SILENCE,
    FAULT_DROP
} Fault;

/* Shared between the test and the stub's process. */
typedef volatile struct {
    int port;

    /* The test may set these at any time. */
    Fault fault;
    bool deaf;          /* traps are accepted and never fire */
    bool no_scratchpad; /* it reads as zeros */
    bool drops_writes;
    bool cannot_step;
    bool user_pauses, user_resumes; /* each is cleared once it has happened */

    int traps, writes, dispatcher_breaks, read_watches;
    int busy_frames; /* those in which it served anything or reported a stop */
    int stops;
    bool running, closed;
    const char *broken_rule;
} ScriptedStub;

ScriptedStub *scripted_stub_start(Persona persona, int qemu_port);

/* Waits for the client to leave, and checks that it kept the rules, left no trap and let the game run. */
void scripted_stub_expect_clean_exit(ScriptedStub *stub);
