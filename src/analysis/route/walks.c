#include "analysis/route/route.h"

typedef struct {
    WalkQuestion question;
    int scene_number;
} Asking;

static void list_runnable(const SceneIndex *indexed, PlacedList *runnable)
{
    array_each (record, &indexed->records) {
        Location at = {indexed->scene, (int)(record - indexed->records.items), 0};
        array_each (instruction, &record->reached) {
            at.pc = instruction->pc;
            if (instruction->mnemonic && record->startable != STARTABLE_NO &&
                !record->dead[instruction - record->reached.items])
                array_push(runnable, (Placed){at, *instruction});
        }
    }
}

static void add_entrances(void *data, const SceneIndex *other)
{
    Asking *asking = data;
    array_each (usage, &other->usages)
        if (usage->reference.use == USE_EXIT && usage->reference.id == asking->scene_number &&
            index_can_happen(other, usage))
            array_push(&asking->question.entrances, (Placed){usage->at, *index_instruction(other, usage)});
}

bool walks_find(const Machine *machine, const SceneIndex *indexed, int record, WalkList *walks,
                const Progress *progress, Error *error)
{
    Asking asking = {{record, &indexed->starts}, program_scene(machine->program, indexed->scene)->number};
    list_runnable(indexed, &asking.question.runnable);
    bool ok = index_visit(machine->program, NOWHERE, add_entrances, &asking, progress, error);
    if (ok) machine->game->stage->find_walks(machine, &asking.question, walks);
    array_free(&asking.question.runnable);
    array_free(&asking.question.entrances);
    return ok;
}

void walks_free(WalkList *walks)
{
    array_each (walk, walks)
        array_free(&walk->barriers);
    array_free(walks);
}
