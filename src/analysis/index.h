/* The index of a scene is all that one scene's reachable code refers to, and what can start each of its
 * records. Questions about the whole game take one scene's index at a time, so memory does not grow with the
 * game. */
#pragma once

#include "base/progress.h"
#include "game/analysis.h"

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
} RecordIndex;

typedef struct {
    const Program *program;
    int scene;
    ARRAY(RecordIndex) records;
    UsageList usages; /* by record and pc, then the engine's writes that belong to this scene */
    StartList starts;
    UsageList writes;         /* those that write a flag, then the engine's that can happen in any scene */
    const Progress *progress; /* of the question that it serves; may be null */
} SceneIndex;

/* The program's game must have an Analysis. */
SceneIndex scene_index_take(const Program *program, int scene);
void scene_index_free(SceneIndex *indexed);

/* The same for the scene of `also`, which is taken for code even if no flow leads there. If the user
 * interrupts, it is fit only to be freed. */
SceneIndex scene_index_take_with(const Program *program, Location also, const Progress *progress);

/* For the pauses between passes over a scene. Once false it stays so, and the question's answer is dropped.
 */
static inline bool index_goes_on(const SceneIndex *indexed, Error *error)
{
    return progress_report(indexed->progress, "reading the scene", 0, 0, error);
}

/* The record in which flow from `record` finds `pc`. It is another only where records share a space. */
int index_record_at(const SceneIndex *indexed, int record, int32_t pc);

/* Appends a start in words. */
void add_start_text(const Program *program, int scene, const Start *start, Text *text);

/* The instruction of a usage; NULL for a gate or the engine. */
const Instruction *index_instruction(const SceneIndex *indexed, const Usage *usage);

/* The usage of a reference by one of a record's `reached` instructions. */
Usage index_usage(const SceneIndex *indexed, int record, const Instruction *instruction, Reference reference);

/* Whether only a developers' menu leads to one of a record's `reached` instructions. */
static inline bool index_in_menu(const SceneIndex *indexed, int record, const Instruction *instruction)
{
    const RecordIndex *own = &indexed->records.items[record];
    return own->in_menu && own->in_menu[instruction - own->reached.items];
}

/* The record whose script a reference starts, or NOWHERE. */
int index_started_record(const SceneIndex *indexed, const Reference *reference);

/* The record's first start of this kind, or NULL. */
const Start *index_start(const SceneIndex *indexed, int record, StartKind kind);

/* The engine's writes in one scene, or for NOWHERE those that can happen in any. */
UsageList engine_usages(const Program *program, int scene);

/* Appends whatever could give a flag of any bank the `value` of `flag` while this scene is loaded: its own
 * instructions, and the engine. `flag.owner` says whose flag it is, where each context has its own. */
void index_find_writers(const SceneIndex *indexed, const Reference *flag, UsageList *writers);

/* Whether anything can start the record of a usage. */
static inline Startable index_startable(const SceneIndex *indexed, const Usage *usage)
{
    return usage->at.record == NOWHERE ? STARTABLE_YES : indexed->records.items[usage->at.record].startable;
}

static inline bool index_can_happen(const SceneIndex *indexed, const Usage *usage)
{
    return !usage->dead && index_startable(indexed, usage) != STARTABLE_NO;
}

typedef void IndexVisitor(void *data, const SceneIndex *indexed);

/* Shows `visit` the index of a scene, or for NOWHERE of each in the game's order. False if cancelled. */
bool index_visit(Program *program, int scene, IndexVisitor *visit, void *data, const Progress *progress,
                 Error *error);
