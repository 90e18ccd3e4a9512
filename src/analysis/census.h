/* A census is all that one scene's reachable code refers to, and what can start each of its records.
 * Questions about the whole game take one scene's census at a time, so memory does not grow with the game. */
#pragma once

#include "base/progress.h"
#include "machine/facts.h"

/* A reference and where it is. A gate's pc is 0. The engine's writes have no record, and name a `writer`. */
typedef struct {
    Location at;
    Reference reference;
    const char *writer;
    Ending dead;  /* what always ends its script before it gets there, if anything does */
    bool in_menu; /* only a developers' menu leads there */
} Usage;

typedef ARRAY(Usage) UsageList;

/* Whether anything can start a record, directly or through other records. Gates are not considered. */
typedef enum { STARTABLE_NO, STARTABLE_UNKNOWN, STARTABLE_YES } Startable;

const char *startable_word(Startable startable);

typedef struct {
    InstructionList reached;
    Startable startable;
    bool runs_once;
    Ending *dead;  /* by instruction, as in a Usage */
    bool *in_menu; /* likewise; NULL if the record has no such menu */
} RecordCensus;

typedef struct {
    const Program *program;
    int scene;
    ARRAY(RecordCensus) records;
    UsageList usages; /* by record and pc, then the engine's writes that belong to this scene */
    StartList starts;
} Census;

/* The program's VM must have facts. */
Census census_take(const Program *program, int scene);
void census_free(Census *census);

/* The same for the scene of `also`, which is taken for code even if no flow leads there. */
Census census_take_with(const Program *program, Location also);

/* The record in which flow from `record` finds `pc`. It is another only where addresses are flat. */
int census_record_at(const Census *census, int record, int32_t pc);

/* Appends a start in words. */
void add_start_text(const Program *program, int scene, const Start *start, Text *text);

/* The instruction of a usage; NULL for a gate or the engine. */
const Instruction *census_instruction(const Census *census, const Usage *usage);

/* The usage of a reference by one of a record's `reached` instructions. */
Usage census_usage(const Census *census, int record, const Instruction *instruction, Reference reference);

/* Whether only a developers' menu leads to one of a record's `reached` instructions. */
static inline bool census_in_menu(const Census *census, int record, const Instruction *instruction)
{
    const RecordCensus *own = &census->records.items[record];
    return own->in_menu && own->in_menu[instruction - own->reached.items];
}

/* The record whose script a reference starts, or NOWHERE. */
int census_started_record(const Census *census, const Reference *reference);

/* The record's first start of this kind, or NULL. */
const Start *census_start(const Census *census, int record, StartKind kind);

/* Appends the engine's writes in one scene, or for NOWHERE those that can happen in any. */
void engine_usages(const Program *program, int scene, UsageList *usages);

/* Appends whatever could give a flag of any bank the `value` of `flag` while this scene is loaded: its own
 * instructions, and the engine. `flag.owner` says whose flag it is, where each context has its own. */
void census_find_writers(const Census *census, const Reference *flag, UsageList *writers);

/* Whether anything can start the record of a usage. */
static inline Startable census_startable(const Census *census, const Usage *usage)
{
    return usage->at.record == NOWHERE ? STARTABLE_YES : census->records.items[usage->at.record].startable;
}

static inline bool census_can_happen(const Census *census, const Usage *usage)
{
    return !usage->dead && census_startable(census, usage) != STARTABLE_NO;
}

typedef void CensusVisitor(void *data, const Census *census);

/* Shows `visit` the census of every scene, in the game's order. False if the user cancels. */
bool census_each(Program *program, CensusVisitor *visit, void *data, const Progress *progress, Error *error);

/* The same for one scene, or for every scene if that is NOWHERE. */
bool census_visit(Program *program, int scene, CensusVisitor *visit, void *data, const Progress *progress,
                  Error *error);
