/* Everything that a VM supplies. The rest of scenedbg sees a game only through this struct.
 * Members marked optional may be null. */
#pragma once

#include "machine/flow.h"
#include "machine/world.h"

/* How an instruction is written out. `label` may name a jump's target and return true; it may be null. */
typedef struct {
    bool (*label)(const void *data, int32_t pc, Text *text);
    const void *data;
} Labeller;

typedef struct {
    bool linear; /* walk byte by byte instead of following flow */
} ListingOptions;

struct Vm {
    const char *name;
    bool flat_addresses; /* a pc is an address, written as 0c:5dcf, and addresses in brackets are hex */

    /* Programs. */

    /* Optional. Adds the scenes called `name`, or all of them for NULL, unless it has done so already. */
    void (*discover)(Program *program, const char *name);
    void (*free_program)(Program *program); /* optional; frees only what the VM added */

    /* Decodes at `pc`, which `code` holds. `mode` is the `next_mode` of the instruction before, or 0. */
    Instruction (*decode)(const Code *code, int32_t pc, uint8_t mode);

    /* Optional. Lists where flow can enter a record that has more than one way in. */
    void (*entries)(const Code *code, IntList *entries);
    void (*format)(const Code *code, const Instruction *instruction, const Labeller *labeller, Text *text);

    /* Appends source text that assembles to the scene's bytes again. */
    void (*disassemble)(const Program *program, int scene, const ListingOptions *options, Text *text);

    /* The reference for instruction form `index`; false past the last. */
    bool (*form_info)(const Program *program, size_t index, FormInfo *info);

    /* Whether `word` names that form: a glob of mnemonics, a community name, or its leading bytes in hex. */
    bool (*form_matches)(const Program *program, size_t index, const char *word);
    size_t (*form_index)(const Program *program, const Instruction *instruction);

    /* Machines. */

    Machine *(*new_machine)(Program *program, bool bare);
    void (*free_machine)(Machine *machine); /* optional; frees only what the VM added */

    /* Does units of work until the moment reaches the machine's deadline. Before it compares the two, it
     * sends EVENT_ARRIVE if the next unit is a step at a break mark or past the alarm, except at the moment
     * at which the run began. A machine that cannot go on calls machine_stop without advancing. */
    void (*run)(Machine *machine);

    /* Optional. Tells the VM that an open-ended run begins, so that it looks for repeats afresh. */
    void (*begin_open_run)(Machine *machine);

    /* The instruction that is due, if any. True if the next unit begins it, as a step. */
    bool (*next_site)(const Machine *machine, Site *site);

    /* Optional. Whether an instruction of several units is partly done. `step` then starts by finishing it.
     */
    bool (*under_way)(const Machine *machine);

    /* The calls in progress, innermost first. `call_depth` is optional, and is what `next` must not exceed.
     */
    void (*backtrace)(const Machine *machine, SiteList *frames);
    int (*call_depth)(const Machine *machine);

    /* Optional. Appends the names of the game's routines that a stub has stood in for since a moment. */
    void (*stubbed)(const Machine *machine, uint64_t since, StringList *names);

    /* The offset of `size` bytes at a game address; false if they are not all in memory. */
    bool (*translate)(const Machine *machine, uint32_t address, uint32_t size, uint32_t *offset);

    /* The loaded scene, or NOWHERE. */
    int (*scene)(const Machine *machine);

    /* The address of a record's first byte; false if it is not in memory. */
    bool (*record_address)(const Machine *machine, int scene, int record, uint32_t *address);
    void (*contexts)(const Machine *machine, ContextList *contexts);

    /* Optional. Fills STAGE_TILES rows of STAGE_TILES, by z and then x. */
    void (*stage)(const Machine *machine, uint8_t *tiles);

    const Variable *variables;
    const StructType *structs;
    const Verb *verbs;
    uint32_t memory_start; /* where the Memory pane opens */

    /* Optional parts, each described in the header of its name. */
    const struct Facts *facts;
    const struct Contents *contents;
    const struct Editing *editing;
    const struct Live *live;
    const struct Saves *saves;
    const struct Datapath *datapath;
};

static inline int machine_call_depth(const Machine *machine)
{
    return machine->vm->call_depth ? machine->vm->call_depth(machine) : 0;
}

static inline bool machine_under_way(const Machine *machine)
{
    return machine->vm->under_way && machine->vm->under_way(machine);
}

/* A record's bytes as they are in the machine now; the program's if its scene is not loaded. */
Code machine_code(const Machine *machine, int scene, int record);

/* The record and pc of a game address; false if no loaded record holds it. */
bool machine_locate(const Machine *machine, uint32_t address, Location *location);

/* The context with this id; false if there is none. */
bool machine_context(const Machine *machine, int id, Context *context);

/* A context's name, or else its role. */
const char *context_name(const Machine *machine, const Context *context);

/* The address of item or flag `index`; for a field, from the start of its struct. */
uint32_t variable_address(const Variable *variable, uint32_t index);

/* The place of item or flag `index` of a variable; `base` is the address of its struct, or 0. */
bool variable_place(const Machine *machine, const Variable *variable, uint32_t base, uint32_t index,
                    Place *place);

/* For each instruction form, whether `word` names it. NULL if it names none. The caller frees the array. */
bool *program_match_forms(const Program *program, const char *word, Error *error);

/* The row called `name`, or NULL. */
const Variable *variable_named(const Variable *table, const char *name);

/* The name of the instruction at `pc`, or NULL. The id of a KIND_CODE symbol is an offset in its scene's
 * bytes. */
const char *code_label(const Code *code, int32_t pc);

/* Appends an instruction or a row of data. A target with no name is a number. */
void code_add_row(const Code *code, const Instruction *row, Text *text);
