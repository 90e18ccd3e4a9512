/* What a machine remembers while the game's own code runs it. */
#pragma once

#include "games/legaia/isa/ram_map.h"
#include "games/legaia/playstation/r3000.h"

typedef enum {
    ROUTINE_CALLED, /* by scenedbg */
    ROUTINE_RUNNER,
    ROUTINE_DISPATCHER,
    ROUTINE_AFTER_TEXT,
    ROUTINE_BACKGROUND,
    ROUTINE_WALK,
    ROUTINE_SPAWN,
} RoutineKind;

/* A call of one of the game's routines, whose return scenedbg waits for. */
typedef struct {
    RoutineKind kind;
    uint32_t return_address, stack;
    Node node;
    int32_t argument;        /* the context's pc, or the record to spawn */
    uint32_t before;         /* something that it may change, as it was */
    uint32_t script, opcode; /* that the dispatcher was called for */
} Activation;

enum { ROUTINES_LIMIT = POOL_NODES + 16 };

typedef struct {
    bool runs;
    bool is_leaving; /* for the stub, when the tick ends */
    bool is_due;     /* the processor stands at the start of the top slice's instruction */
    R3000 cpu;
    Activation routines[ROUTINES_LIMIT];
    int depth;

    uint32_t spent;  /* the processor's instructions in this tick or load */
    uint32_t owed;   /* those that took no moment, as a script's instruction takes one however long it is */
    bool is_paying;  /* those moments are passing now */
    uint32_t dice;   /* the generator of the draws that the stub would not make */
    uint64_t layout; /* a fingerprint of the contexts */
    struct {
        bool is_teleporting, is_counting_down;
        uint32_t leader;
    } before_tick;

    /* See EngineStatus. */
    uint64_t left_at;
    char why[256];
} EngineState;
