#include "debug/travel.h"

#include "debug/recall.h"

static void halt_machine(void *machine, const Event *event)
{
    machine_halt(machine);
}

static bool is_at_arrival(const Machine *machine)
{
    Site site;
    return machine_next_site(machine, &site);
}

static void settle(Debugger *debugger, StopReason reason)
{
    points_relocate(&debugger->points);
    debugger_stop_here(debugger, reason, reason == STOP_START ? "the beginning of history" : "");
}

/* Goes to the last checkpoint whose step or frame is still short of `value`. */
static void seek_before(History *history, bool by_frame, uint64_t value)
{
    uint64_t moment = history->start.moment;
    array_each (checkpoint, &history->checkpoints) {
        const Clock *clock = &(*checkpoint)->clock;
        if ((by_frame ? clock->frame : clock->step) < value) moment = MAX(moment, clock->moment);
    }
    history_seek(history, moment);
}

static void seek_step(History *history, uint64_t step)
{
    Machine *machine = history->machine;
    seek_before(history, false, step);
    if (machine->clock.step < step || !is_at_arrival(machine))
        history_replay(history, history->end.moment,
                       &(Observer){halt_machine, machine, EVENT_BIT(EVENT_ARRIVE)}, step);
}

static void seek_frame(History *history, uint64_t frame)
{
    Machine *machine = history->machine;
    seek_before(history, true, frame);
    while (machine->clock.frame < frame && machine->clock.moment < history->end.moment)
        history_replay(history, history->end.moment,
                       &(Observer){halt_machine, machine, EVENT_BIT(EVENT_TICK)}, UINT64_MAX);
}

bool when_seek(Debugger *debugger, When when)
{
    History *history = &debugger->history;
    const Clock *clock = &debugger->machine->clock;
    points_disarm(&debugger->points); /* a break mark is an arrival too */
    if (when.unit == WHEN_MOMENT)
        history_seek(history, CLAMP(when.value, history->start.moment, history->end.moment));
    if (when.unit == WHEN_STEP) seek_step(history, when.value);
    if (when.unit == WHEN_FRAME) seek_frame(history, when.value);
    points_rearm(&debugger->points);
    return when.unit == WHEN_FRAME ? clock->frame >= when.value
                                   : when.value == (when.unit == WHEN_STEP ? clock->step : clock->moment);
}

bool travel_to(Debugger *debugger, When when)
{
    bool reached = when_seek(debugger, when);
    debugger->hits.count = 0;
    settle(debugger, STOP_STEP);
    return reached;
}

/* A search for the last event of one kind in the selected context. */
typedef struct {
    const Machine *machine;
    int context, deepest;
    uint64_t step;   /* the event must come before this step has arrived */
    uint64_t moment; /* and, in a background program, before this moment */
    bool found;
    Clock clock;
} Sighting;

static void note_sighting(void *data, const Event *event)
{
    Sighting *sighting = data;
    const Machine *machine = sighting->machine;
    bool is_past = event->kind == EVENT_PASS ? machine->clock.moment < sighting->moment
                                             : machine->clock.step < sighting->step;
    if (machine->site.context != sighting->context || !is_past) return;
    if (event->kind == EVENT_ARRIVE && machine_call_depth(machine) > sighting->deepest) return;
    sighting->found = true;
    sighting->clock = machine->clock;
}

static bool is_sighted(void *data)
{
    return ((const Sighting *)data)->found;
}

static bool find_sighting(Debugger *debugger, Sighting *sighting, EventKind kind, uint64_t ceiling,
                          const Progress *progress, Error *error)
{
    sighting->found = false;
    Search search = {{note_sighting, sighting, kind == EVENT_ARRIVE ? ARRIVALS : EVENT_BIT(kind)},
                     0,
                     NULL,
                     is_sighted,
                     "going back",
                     progress};
    if (!recall_search(debugger, &search, debugger->history.start.moment, ceiling, error)) return false;
    if (sighting->found || kind != EVENT_ARRIVE) return true;

    /* No event announces the instruction that the machine opened on. */
    history_seek(&debugger->history, debugger->history.start.moment);
    if (machine_next_site(debugger->machine, &debugger->machine->site))
        note_sighting(sighting, &(Event){EVENT_ARRIVE});
    return true;
}

static void halt_in_context(void *data, const Event *event)
{
    Debugger *debugger = data;
    if (debugger->machine->site.context == debugger->followed) machine_halt(debugger->machine);
}

/* From an instruction of a context to the first one of the same turn. */
static bool find_turn_start(Debugger *debugger, Sighting *sighting, const Progress *progress, Error *error)
{
    History *history = &debugger->history;
    uint64_t within = sighting->clock.moment;
    sighting->step = UINT64_MAX;
    if (!find_sighting(debugger, sighting, EVENT_FINISH, within, progress, error)) return false;
    history_seek(history, sighting->found ? sighting->clock.moment : history->start.moment);
    Site site;
    if (sighting->found || !machine_next_site(debugger->machine, &site) || site.context != sighting->context)
        history_replay(history, within, &(Observer){halt_in_context, debugger, ARRIVALS}, 0);
    sighting->found = true;
    sighting->clock = debugger->machine->clock;
    return true;
}

/* Where the goal lies if no point comes first. `sighting->found` is false if that is before history. */
static bool find_goal(Debugger *debugger, Goal goal, Sighting *sighting, const Progress *progress,
                      Error *error)
{
    Machine *machine = debugger->machine;
    Clock now = machine->clock;
    bool leaves_call = goal.kind == GOAL_FINISH && machine->type->call_depth;
    *sighting =
        (Sighting){machine, debugger->followed, machine_call_depth(machine) - leaves_call, .clock = now};
    if (goal.kind == GOAL_CONTINUE) return true;
    if (goal.kind == GOAL_STEP) {
        sighting->found = goal.count <= now.step - debugger->history.start.step;
        if (sighting->found) seek_step(&debugger->history, now.step - goal.count);
        sighting->clock = machine->clock;
        return true;
    }
    do {
        sighting->step = sighting->clock.step;
        sighting->moment = sighting->clock.moment;
        if (!find_sighting(debugger, sighting, EVENT_ARRIVE, sighting->clock.moment, progress, error))
            return false;
    } while (sighting->found && --goal.count);
    return goal.kind == GOAL_NEXT || leaves_call || !sighting->found ||
           find_turn_start(debugger, sighting, progress, error);
}

/* A search for the last moment at which a run forwards would have stopped for a point. */
typedef struct {
    Debugger *debugger;
    uint64_t floor, ceiling;
    bool arrival_at_ceiling; /* counts too */
    uint64_t moment;
    HitList fresh;
} HitSearch;

static void note_hits(void *data, const Event *event)
{
    HitSearch *search = data;
    Debugger *debugger = search->debugger;
    search->fresh.count = 0;
    debugger_match(debugger, event, &search->fresh);
    uint64_t moment = debugger->machine->clock.moment + !event_is_arrival(event->kind);
    if (moment < search->floor ||
        (moment == search->ceiling && event_is_arrival(event->kind) && !search->arrival_at_ceiling))
        return;
    array_each (hit, &search->fresh) {
        if (point_passes(points_find(&debugger->points, hit->id))) continue;
        if (moment != search->moment) debugger->hits.count = 0;
        search->moment = moment;
        array_push(&debugger->hits, *hit);
    }
}

static bool hits_found(void *data)
{
    return ((const HitSearch *)data)->debugger->hits.count > 0;
}

/* Leaves the hits in the debugger. `*moment` is theirs, or how far it got if the user cancelled it. */
static bool find_hits(HitSearch *state, uint64_t *moment, const Progress *progress, Error *error)
{
    Debugger *debugger = state->debugger;
    Search search = {{note_hits, state, debugger->points.wanted},
                     UINT64_MAX,
                     &debugger->points,
                     hits_found,
                     "going back",
                     progress};
    bool ok = true, ignored = true;
    while (ok && ignored && debugger->points.wanted) {
        ok = recall_search(debugger, &search, state->floor, state->ceiling, error);
        ignored = ok && debugger->hits.count > 0 && !debugger_count_hits(debugger, 0);
        state->ceiling = state->moment - 1;
        state->arrival_at_ceiling = true;
    }
    if (!ok) debugger->hits.count = 0;
    if (!ok || debugger->hits.count) *moment = ok ? state->moment : search.reached;
    array_free(&state->fresh);
    return ok;
}

bool travel_back(Debugger *debugger, Goal goal, const Progress *progress, Error *error)
{
    History *history = &debugger->history;
    uint64_t now = debugger->machine->clock.moment;
    if (!debugger_follow(debugger, goal, error)) return false;

    /* A write that has just happened is behind us, unless it is the very stop that we are at. */
    bool includes_now = goal.kind == GOAL_CONTINUE && debugger->hits.count == 0;
    debugger->hits.count = 0;
    Sighting sighting;
    Error cancelled;
    points_disarm(&debugger->points);
    bool finished = find_goal(debugger, goal, &sighting, progress, &cancelled);
    points_rearm(&debugger->points);

    uint64_t moment = !finished ? now : sighting.found ? sighting.clock.moment : history->start.moment;
    HitSearch search = {debugger, MAX(moment, history->start.moment + 1), includes_now ? now : now - 1,
                        !includes_now};
    if (finished && now > history->start.moment) finished = find_hits(&search, &moment, progress, &cancelled);
    history_seek(history, MAX(moment, history->start.moment));
    settle(debugger, !finished              ? STOP_INTERRUPT
                     : debugger->hits.count ? STOP_NONE
                     : sighting.found       ? STOP_STEP
                                            : STOP_START);
    array_each (hit, &debugger->hits) {
        const Point *point = points_find(&debugger->points, hit->id);
        if (point && point->temporary) points_remove(&debugger->points, hit->id);
    }
    return true;
}
