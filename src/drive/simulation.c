#include "drive/simulation.h"

#include "drive/copies.h"

ActList simulation_opening(const Simulation *simulation, const Game *game, uint64_t run)
{
    ActList acts = {0};
    array_push(&acts, act_verb(game_verb(game, VERB_SHUFFLE), (int64_t)run));
    if (simulation->opening) array_push(&acts, *simulation->opening);
    return acts;
}

typedef struct {
    const Simulation *simulation;
    SimulatedRun *runs;
} SimulationJob;

/* Every question gets its standing answer. */
static void play_out(MachineCopy *copy)
{
    Machine *machine = copy_begin(copy);
    Act accept = act_plain_verb(game_verb(machine->game, VERB_ACCEPT));
    do
        copy_run(copy, CONTEST_MOMENTS);
    while (machine->stop.reason == STOP_CHOICE && accept.verb && act_perform(&accept, machine, IGNORED));
}

static bool play(void *data, MachineCopy *copy, uint64_t index, Error *error)
{
    const SimulationJob *job = data;
    const Simulation *simulation = job->simulation;
    const Machine *before = copy->before, *after = copy->after;
    SCOPED ActList opening = simulation_opening(simulation, before->game, index + 1);
    array_each (act, &opening)
        if (!act_perform(act, copy->before, error)) return false;
    if (before->type->is_ready && !before->type->is_ready(before, error)) return false;
    play_out(copy);

    SimulatedRun *run = &job->runs[index];
    run->score.result = NOWHERE;
    if (after->stop.reason == STOP_END) after->game->contest->score(before, after, &run->score);
    return run->score.result == NOWHERE || !simulation->measured ||
           expr_evaluate(simulation->measured, &(Scope){after, simulation->context}, &run->value, error) ||
           fail_at(error, "run %llu", (unsigned long long)index + 1);
}

SimulatedRun *simulation_run(const Simulation *simulation, const Machine *machine, const Progress *progress,
                             Error *error)
{
    SimulationJob job = {simulation, allocate(simulation->count, sizeof *job.runs)};
    if (copies_work(&(CopyJob){"simulating", simulation->count, simulation->threads, play, &job}, machine,
                    progress, error))
        return job.runs;
    free(job.runs);
    return NULL;
}
