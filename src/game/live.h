/* What the debugger needs to know of a game to follow it in an emulator. A machine mirrors the game's memory,
 * and the game's own dispatcher, a routine that executes one script instruction, is watched as it is called
 * and as it returns. */
#pragma once

#include "game/game.h"

/* A processor's registers, in the order that its GDB stubs send them. */
enum { REGISTERS_LIMIT = 40, WORD_SIZE = 4 };
typedef uint32_t Registers[REGISTERS_LIMIT];

static inline uint32_t word_holding(uint32_t address)
{
    return address & ~(WORD_SIZE - 1U);
}

/* Just enough of a processor to tell what a stop at a watchpoint is about. An instruction is a word. */
typedef struct {
    size_t register_count, pc, sp;
    uint32_t address_mask; /* the bits that tell two places in memory apart */
    uint32_t interrupt;    /* an instruction that runs in every frame, whatever the game is doing */

    /* Whether the instruction is a store or a load, and if so where. */
    bool (*stores)(uint32_t instruction, const Registers registers, uint32_t *address);
    bool (*loads)(uint32_t instruction, const Registers registers, uint32_t *address);

    /* Whether the instruction after it runs before it has taken effect. */
    bool (*has_delay_slot)(uint32_t instruction);

    /* Where such an instruction, at `address`, goes if it is taken. */
    uint32_t (*destination)(uint32_t instruction, uint32_t address, const Registers registers);
} LiveProcessor;

/* Some of the game's memory. A table of them ends with a size of 0. */
typedef struct {
    uint32_t address, size;
} Range;

typedef ARRAY(Range) RangeList;
typedef ARRAY(uint32_t) AddressList;

static inline bool addresses_have(const AddressList *list, uint32_t address)
{
    array_each (member, list)
        if (*member == address) return true;
    return false;
}

typedef struct {
    void (*fetch)(void *data, Range range); /* into the mirror; the debugger deals with any failure */
    void *data;
    uint64_t fingerprint; /* the game's note of which scene the mirror holds */
    AddressList awaited;  /* script instructions of which no dispatch is ever missed */
} Fetcher;

typedef enum { DISPATCH_DUE, DISPATCH_RUNNING, DISPATCH_RETURNED } DispatchStage;

/* One call of the dispatcher. */
typedef struct {
    DispatchStage stage;
    Site site;
    uint32_t context_address;
    uint32_t return_address, stack; /* where it ends, and the stack pointer then; 0 stands for any */
    bool retries;                   /* a wait, so it is no arrival */
    bool nests;                     /* it may run another script */

    /* Once it has returned. */
    int32_t next_pc;
    int target; /* the other context that it acted on, or NO_CONTEXT */
    bool ends_turn, restarts;
} Dispatch;

typedef struct Live {
    const LiveProcessor *processor;
    Range ram;
    Range extra; /* memory that not every emulator serves */
    const char *extra_name;
    const Range *state;     /* the part of both that scripts and panes work on */
    uint32_t dispatcher;    /* its first instruction; a caller reads the opcode before it calls */
    uint32_t game_loop;     /* an instruction that runs between any two ticks */
    uint32_t scene_pointer; /* a word that is written before the scripts of a new scene run */
    uint32_t frame_counter; /* a word of the state */

    Program *(*new_program)(const char *title);

    /* Whether the mirror's RAM is this game's; and whether a program that is open has its scripts. */
    bool (*recognises)(const Machine *mirror, Error *error);
    bool (*is_running)(const Machine *mirror, const Program *program);

    /* What the game is doing instead of running scripts, such as "in a battle"; or NULL. */
    const char *(*absence)(const Machine *mirror);

    /* Fetches the state and any new scene. `tracked` says that no dispatch has been missed since the last
     * time, so that what was learnt from them still holds. */
    void (*refresh)(Machine *mirror, Fetcher *game, bool tracked);

    /* At the dispatcher's address: describes the call, fetching no more than that takes. False if other code
     * is there just now. */
    bool (*enter)(Machine *mirror, Fetcher *game, const Registers registers, Dispatch *dispatch);

    /* As the call returns; or, with no registers, at any later time before the next call. */
    void (*leave)(Machine *mirror, Fetcher *game, const uint32_t *registers, Dispatch *dispatch);

    /* Whether a write to `place` shows by the registers alone if a script made it, so that the game need not
     * stop at every dispatch. Just after such a write and a refresh, `blame` finds the call, if any. */
    bool (*can_blame)(const Machine *mirror, Place place);
    bool (*blame)(const Machine *mirror, const Registers registers, Dispatch *dispatch);

    /* Makes the mirror stand within these calls, outermost first. */
    void (*stand)(Machine *mirror, const Dispatch *calls, size_t count);

    /* Whether the instruction goes through the dispatcher at all. */
    bool (*dispatches)(const Machine *mirror, Location location);

    /* Readies a copy of the mirror to run by itself, and adds a line to `notes` for each assumption. */
    void (*take_over)(Machine *copy, Text *notes);
} Live;
