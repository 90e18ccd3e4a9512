#include "drive/sandbox.h"

#include "game/engine.h"

static void stop_here(Sandbox *sandbox, StopReason reason)
{
    Stop *stop = &sandbox->driver.debugger->stop;
    if (stop->reason != STOP_NONE || sandbox->machine->stop.reason != STOP_NONE) return;
    stop->reason = reason;
    stop->site = sandbox->machine->site;
    stop->message[0] = '\0';
    sandbox->held_up = reason == STOP_STEP;
    machine_halt(sandbox->machine);
}

static void observe(void *data, const Event *event)
{
    Sandbox *sandbox = data;
    const Machine *machine = sandbox->machine;
    if (sandbox->inner.wanted & EVENT_BIT(event->kind)) sandbox->inner.notify(sandbox->inner.data, event);
    if (event_is_arrival(event->kind) && sandbox->on_arrive &&
        sandbox->on_arrive(sandbox->data, machine->site.at))
        stop_here(sandbox, STOP_STEP);
    if (event->kind != EVENT_TICK) return;
    sandbox->ticks++;
    if (machine->clock.frame - sandbox->driver.debugger->began.frame >= sandbox->stretch)
        stop_here(sandbox, STOP_LIMIT);
}

static bool begin_run(Debugger *debugger, Error *error)
{
    Sandbox *sandbox = debugger->target_data;
    Machine *machine = debugger->machine;
    sandbox->inner = machine->observer;
    machine->observer =
        (Observer){observe, sandbox,
                   sandbox->inner.wanted | EVENT_BIT(EVENT_TICK) | (sandbox->on_arrive ? ARRIVALS : 0)};
    if (sandbox->on_arrive) machine->step_alarm = 0;
    return true;
}

static bool run_for(Debugger *debugger, uint64_t budget)
{
    Machine *machine = debugger->machine;
    machine_run(machine, machine->clock.moment + budget);
    if (machine->clock.moment - debugger->began.moment >= debugger->limits.moments)
        stop_here(debugger->target_data, STOP_LIMIT);
    return machine->deadline;
}

static bool perform(Debugger *debugger, const Act *act, bool *branched, Error *error)
{
    bool ok = act_perform(act, debugger->machine, error);
    debugger->machine->clock.moment += ok;
    return ok;
}

static void close_nothing(Debugger *debugger)
{
}

Sandbox *sandbox_new(const Machine *original, const Progress *progress)
{
    static const Target target = {.begin = begin_run, .run = run_for, .act = perform, .close = close_nothing};
    Sandbox *sandbox = allocate(1, sizeof *sandbox);
    sandbox->machine = machine_clone(original);
    machine_use_stub(sandbox->machine);
    sandbox->driver = (Driver){debugger_new_mirror(sandbox->machine, &target, sandbox), progress};
    sandbox->stretch = STRETCH_FRAMES;
    return sandbox;
}

void sandbox_free(Sandbox *sandbox)
{
    debugger_free(sandbox->driver.debugger);
    acts_free(&sandbox->acts);
    free(sandbox);
}

/* A run that the sandbox has cut short is written as one that ends there by itself. */
static void note_act(Sandbox *sandbox, const Act *act, int scene)
{
    const Debugger *debugger = sandbox->driver.debugger;
    bool ran_out = act_runs(act) && debugger_reason(debugger) == STOP_LIMIT && sandbox->ticks;
    bool is_cut = ran_out || sandbox->held_up;
    if (!is_cut || act->kind == ACT_WALK) array_push(&sandbox->acts, act_copy(act));
    if (!is_cut) return;
    if (act->kind == ACT_WALK) array_last(&sandbox->acts)->kind = ACT_VERB;
    array_push(&sandbox->acts, act_run(ran_out ? (Goal){GOAL_TICK, sandbox->ticks}
                                               : (Goal){GOAL_UNTIL, .until = debugger->stop.site.at,
                                                        .from_afar = debugger->stop.site.at.scene != scene}));
}

bool sandbox_do(Sandbox *sandbox, Act act)
{
    int scene = machine_scene(sandbox->machine);
    sandbox->ticks = 0;
    sandbox->held_up = false;
    uint64_t stretch = sandbox->stretch;
    if (act.kind == ACT_WALK) sandbox->stretch = MAX(stretch, WALK_FRAMES);
    bool ok = sandbox->cancelled || drive(&sandbox->driver, &act, &sandbox->failure);
    sandbox->stretch = stretch;
    if (!ok) return false;
    sandbox->cancelled |= act_runs(&act) && debugger_reason(sandbox->driver.debugger) == STOP_INTERRUPT;
    if (sandbox->cancelled) return fail_as(&sandbox->failure, ERROR_INTERRUPTED, "interrupted");
    note_act(sandbox, &act, scene);
    return true;
}

StopReason sandbox_run(Sandbox *sandbox, Act act)
{
    return sandbox_do(sandbox, act) ? debugger_reason(sandbox->driver.debugger) : STOP_NONE;
}

Checkpoint sandbox_checkpoint(const Sandbox *sandbox, const Checkpoint *neighbour)
{
    return (Checkpoint){snapshot_take(sandbox->machine, neighbour ? neighbour->snapshot : NULL),
                        sandbox->acts.count};
}

void sandbox_go_back(Sandbox *sandbox, const Checkpoint *checkpoint)
{
    snapshot_restore(checkpoint->snapshot, sandbox->machine);
    conversation_truncate(&sandbox->machine->conversation, sandbox->machine->clock.calls);
    while (sandbox->acts.count > checkpoint->acts)
        act_free(&sandbox->acts.items[--sandbox->acts.count]);
}

WalkOutcome sandbox_walk(Sandbox *sandbox, Act walk, Obstacle *obstacle)
{
    walk.kind = ACT_WALK;
    StopReason reason = sandbox_run(sandbox, walk);
    WalkOutcome outcome =
        reason ? sandbox->machine->game->play->walk_outcome(sandbox->machine, obstacle) : WALK_UNDER_WAY;
    if (outcome || reason == STOP_CHOICE || reason == STOP_SHOP || reason == STOP_STEP) return outcome;

    const Stop *stop = &sandbox->driver.debugger->stop;
    *obstacle = (Obstacle){OBSTACLE_OTHER, .by = reason ? stop->site.at : NO_LOCATION};
    if (reason)
        FORMAT(obstacle->words, "the run stops on the way, as %s%s%.*s", stop_reason_word(reason),
               *stop->message ? ": " : "", (int)strcspn(stop->message, "\n"), stop->message);
    else
        FORMAT(obstacle->words, "%s", sandbox->failure.message);
    return WALK_BLOCKED;
}

bool walk_is_possible(const Machine *machine, const Act *walk, const Progress *progress, Error *error)
{
    SCOPED_BY(sandbox_release) Sandbox *sandbox = sandbox_new(machine, progress);
    Obstacle obstacle;
    if (sandbox_walk(sandbox, *walk, &obstacle) != WALK_BLOCKED) return true;
    if (sandbox->acts.count) return fail(error, "the player cannot walk there: %s", obstacle.words);
    *error = sandbox->failure;
    return false;
}
