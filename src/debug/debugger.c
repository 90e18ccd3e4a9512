#include "debug/debugger.h"

static bool local_run(Debugger *debugger, uint64_t budget)
{
    return history_run(&debugger->history, debugger->machine->clock.moment + budget);
}

static bool local_act(Debugger *debugger, const Act *act, bool *branched, Error *error)
{
    return history_act(&debugger->history, act, branched, error);
}

static void local_close(Debugger *debugger)
{
    history_close(&debugger->history);
}

static const Target local_target = {
    .has_history = true, .run = local_run, .act = local_act, .close = local_close};

Debugger *debugger_new_mirror(Machine *machine, const Target *target, void *target_data)
{
    Debugger *debugger = allocate(1, sizeof *debugger);
    *debugger = (Debugger){machine,
                           target,
                           target_data,
                           .points.machine = machine,
                           .limits = DEFAULT_RUN_LIMITS,
                           .context = NO_CONTEXT};
    debugger_stop_here(debugger, STOP_START, "");
    return debugger;
}

Debugger *debugger_new(Machine *machine, bool in_place)
{
    History history;
    history_open(&history, machine, in_place);
    Debugger *debugger = debugger_new_mirror(machine, &local_target, NULL);
    debugger->history = history;
    return debugger;
}

void debugger_free(Debugger *debugger)
{
    if (!debugger) return;
    debugger->target->close(debugger);
    points_free(&debugger->points);
    array_free(&debugger->hits);
    machine_free(debugger->scratch);
    machine_free(debugger->machine);
    free(debugger);
}

const Hit *debugger_main_hit(const Debugger *debugger)
{
    return debugger->hits.count && debugger->stop.reason != STOP_FAULT ? debugger->hits.items : NULL;
}

StopReason debugger_reason(const Debugger *debugger)
{
    return debugger_main_hit(debugger) ? debugger_main_hit(debugger)->reason : debugger->stop.reason;
}

Site debugger_site(const Debugger *debugger)
{
    return debugger_main_hit(debugger) ? debugger_main_hit(debugger)->site : debugger->stop.site;
}

/* With nobody named, the selection stays if it still exists, or else goes to a context that is mid-way. In
 * another scene, its id is somebody else's. */
static void select_context(Debugger *debugger, int named)
{
    if (debugger->context_scene != machine_scene(debugger->machine)) debugger->context = NO_CONTEXT;
    debugger->context_scene = machine_scene(debugger->machine);
    SCOPED ContextList contexts = machine_contexts(debugger->machine);
    const Context *best = NULL;
    int best_rank = -1;
    array_each (context, &contexts) {
        bool has_script = context->at.record != NOWHERE;
        int rank = context->id == named && has_script ? 4
                   : context->id == debugger->context
                       ? 3
                       : (has_script && !context->in_background) + context_is_engaged(context);
        if (rank > best_rank) best = context;
        best_rank = MAX(rank, best_rank);
    }
    debugger->context = best ? best->id : NO_CONTEXT;
}

static void set_stop(Debugger *debugger, StopReason reason, const char *message)
{
    debugger->stop.reason = reason;
    machine_next_site(debugger->machine, &debugger->stop.site);
    FORMAT(debugger->stop.message, "%s", message);
}

void debugger_stop_here(Debugger *debugger, StopReason reason, const char *message)
{
    set_stop(debugger, reason, message);
    select_context(debugger, debugger_site(debugger).context);
}

static bool arrival_meets_goal(Debugger *debugger, EventKind kind)
{
    const Machine *machine = debugger->machine;
    Goal *goal = &debugger->goal;
    switch (goal->kind) {
    case GOAL_STEP: return kind == EVENT_ARRIVE;
    case GOAL_NEXT:
        return machine->site.context == debugger->followed &&
               machine_call_depth(machine) <= debugger->depth && --goal->count == 0;
    case GOAL_FINISH: return machine_call_depth(machine) < debugger->depth;
    case GOAL_UNTIL:
        if (!location_equal(machine->site.at, goal->until)) return false;
        if (--goal->count) debugger->began = machine->clock; /* each arrival has the whole of the limits */
        return goal->count == 0;
    default: return false;
    }
}

static void meet_goal(Debugger *debugger, const char *message)
{
    debugger->stop.reason = STOP_STEP;
    debugger->stop.site = debugger->machine->site;
    FORMAT(debugger->stop.message, "%s", message);
    machine_halt(debugger->machine);
}

static bool counts_time(Goal goal)
{
    return goal.kind == GOAL_TICK || goal.kind == GOAL_FRAME || goal.kind == GOAL_UNIT;
}

static bool frames_are_bounded(const Debugger *debugger)
{
    return debugger->target->has_history && debugger->goal.kind != GOAL_STEP && !counts_time(debugger->goal);
}

static bool frames_are_up(const Debugger *debugger)
{
    return frames_are_bounded(debugger) &&
           debugger->machine->clock.frame - debugger->began.frame >= debugger->limits.frames;
}

static NEVER_INLINE void follow_goal(Debugger *debugger, const Event *event)
{
    Machine *machine = debugger->machine;
    Goal *goal = &debugger->goal;
    if (event->kind == EVENT_TICK && frames_are_up(debugger)) machine_halt(machine);
    if (event_is_arrival(event->kind) && arrival_meets_goal(debugger, event->kind)) meet_goal(debugger, "");
    if (event->kind == EVENT_TICK && goal->kind == GOAL_TICK && --goal->count == 0) meet_goal(debugger, "");
    if (event->kind == EVENT_TICK && goal->kind == GOAL_FRAME &&
        machine->clock.frame - debugger->began.frame >= goal->count)
        meet_goal(debugger, "");
    if (event->kind != EVENT_FINISH || machine->site.context != debugger->followed) return;
    if (goal->kind == GOAL_FINISH) meet_goal(debugger, "its turn is over");

    /* Like gdb at the end of a function, `next` goes on to whoever runs when a script will not by itself. */
    if (goal->kind == GOAL_NEXT && !event->target) {
        goal->kind = GOAL_STEP;
        machine->step_alarm = machine->clock.step;
    }
}

void debugger_match(Debugger *debugger, const Event *event, HitList *hits)
{
    bool silent = debugger->muted || debugger->machine->site.agent == BY_USER;
    if (!silent || event->kind == EVENT_LAYOUT) points_match(&debugger->points, event, hits);
}

bool debugger_count_hits(Debugger *debugger, size_t first)
{
    for (size_t i = debugger->hits.count; i-- > first;) {
        Point *point = points_find(&debugger->points, debugger->hits.items[i].id);
        point->hits++;
        if (point->ignore == 0) continue;
        point->ignore--;
        array_remove(&debugger->hits, i);
    }
    return debugger->hits.count > first;
}

static void report_call(const Debugger *debugger, const Call *call)
{
    if (debugger->on_call && call->moment >= debugger->history.end.moment)
        debugger->on_call(debugger->on_call_data, debugger, call);
}

static void observe(void *data, const Event *event)
{
    Debugger *debugger = data;
    if (event->kind == EVENT_CALL) report_call(debugger, event->call);
    if (event->kind == EVENT_CROSS && debugger->crossings.wanted)
        crossings_note(&debugger->crossings, &debugger->history, event->target);
    size_t before = debugger->hits.count;
    debugger_match(debugger, event, &debugger->hits);
    if (debugger->hits.count > before && debugger_count_hits(debugger, before))
        machine_halt(debugger->machine);
    bool before_alarm =
        event->kind == EVENT_ARRIVE && debugger->machine->clock.step < debugger->machine->step_alarm;
    if (!before_alarm) follow_goal(debugger, event);
}

static void observe_act(void *data, const Event *event)
{
    const Debugger *debugger = data;
    if (debugger->on_call) debugger->on_call(debugger->on_call_data, debugger, event->call);
}

static void look_for_rest_afresh(Debugger *debugger)
{
    debugger->at_rest = debugger->machine->clock;
    machine_begin_open_run(debugger->machine);
}

bool debugger_carry_on(Debugger *debugger, Error *error)
{
    static const uint32_t goal_events[] = {
        [GOAL_STEP] = EVENT_BIT(EVENT_ARRIVE),
        [GOAL_NEXT] = ARRIVALS | EVENT_BIT(EVENT_FINISH),
        [GOAL_FINISH] = ARRIVALS | EVENT_BIT(EVENT_FINISH),
        [GOAL_UNTIL] = ARRIVALS,
        [GOAL_TICK] = EVENT_BIT(EVENT_TICK),
        [GOAL_FRAME] = EVENT_BIT(EVENT_TICK),
    };
    uint32_t wanted = debugger->points.wanted | goal_events[debugger->goal.kind] |
                      (debugger->on_call ? EVENT_BIT(EVENT_CALL) : 0) |
                      (debugger->crossings.wanted ? EVENT_BIT(EVENT_CROSS) : 0) |
                      (frames_are_bounded(debugger) ? EVENT_BIT(EVENT_TICK) : 0);
    debugger->machine->observer = (Observer){observe, debugger, wanted};
    debugger->hits.count = 0;
    debugger->stop.reason = STOP_NONE;
    debugger->running = !debugger->target->begin || debugger->target->begin(debugger, error);
    return debugger->running;
}

static bool follows_context(Goal goal)
{
    return goal.kind == GOAL_NEXT || goal.kind == GOAL_FINISH;
}

bool debugger_follow(Debugger *debugger, Goal goal, Error *error)
{
    debugger->followed = debugger->context;
    return !follows_context(goal) || debugger_here(debugger).record != NOWHERE ||
           fail(error, "no context with a script is selected; try `step`");
}

bool debugger_start(Debugger *debugger, Goal goal, Error *error)
{
    Machine *machine = debugger->machine;
    if (goal.kind == GOAL_TICK && machine->bare)
        return fail(error, "a bare machine has no game loop; use `step`");
    bool is_long = goal.kind != GOAL_STEP && goal.kind != GOAL_UNIT && goal.kind != GOAL_NEXT;
    if (is_long && machine->type->is_ready && !machine->type->is_ready(machine, error)) return false;
    if (!debugger_follow(debugger, goal, error)) return false;

    goal.count = MAX(goal.count, 1);
    if (goal.kind == GOAL_STEP && machine_under_way(machine)) goal.count--; /* to finish that is a step */
    debugger->goal = goal;
    debugger->began = machine->clock;
    debugger->depth = machine_call_depth(machine);
    machine->step_alarm = goal.kind == GOAL_STEP ? machine->clock.step + goal.count
                          : follows_context(goal) || goal.kind == GOAL_UNTIL ? 0
                                                                             : UINT64_MAX;
    machine->open_ended = !counts_time(goal);
    look_for_rest_afresh(debugger);
    return debugger_carry_on(debugger, error);
}

static void end_run(Debugger *debugger)
{
    debugger->running = debugger->muted = false;
    if (debugger->target->end) debugger->target->end(debugger);
    debugger->machine->observer = (Observer){0};
}

static bool stop_at_limit(Debugger *debugger)
{
    const Clock *now = &debugger->machine->clock;
    GoalKind kind = debugger->goal.kind;
    bool by_moments = kind != GOAL_STEP && kind != GOAL_UNIT && debugger->target->has_history &&
                      now->moment - debugger->began.moment >= debugger->limits.moments;
    if (!by_moments && !frames_are_up(debugger)) return false;
    char message[160];
    FORMAT(message, "the run has not come to rest in %llu %s; `set limit` changes that bound",
           (unsigned long long)(by_moments ? debugger->limits.moments : debugger->limits.frames),
           by_moments ? "units of work" : "frames");
    set_stop(debugger, STOP_LIMIT, message);
    return true;
}

/* A counted run of steps or arrivals is not at rest while those keep coming, even the same ones. */
static bool rest_is_premature(const Debugger *debugger)
{
    StopReason reason = debugger->machine->stop.reason;
    if (reason != STOP_IDLE && reason != STOP_STUCK) return false;
    return debugger->goal.kind == GOAL_STEP ? debugger->machine->clock.step > debugger->at_rest.step
                                            : debugger->began.moment > debugger->at_rest.moment;
}

bool debugger_resume(Debugger *debugger, uint64_t budget)
{
    Machine *machine = debugger->machine;
    if (!debugger->running) return false;
    uint64_t allowed = debugger->goal.kind == GOAL_UNIT   ? debugger->goal.count
                       : debugger->goal.kind == GOAL_STEP ? UINT64_MAX
                                                          : debugger->limits.moments;
    uint64_t done = machine->clock.moment - debugger->began.moment;
    debugger->target->run(debugger, MIN(budget, allowed - MIN(done, allowed)));

    if (rest_is_premature(debugger))
        look_for_rest_afresh(debugger);
    else if (machine->stop.reason != STOP_NONE &&
             (debugger->stop.reason == STOP_NONE || machine->stop.reason == STOP_FAULT))
        debugger->stop = machine->stop;
    if (debugger->target->has_history && machine->stop.reason != STOP_NONE &&
        debugger->stop.reason == machine->stop.reason)
        history_note_rest(&debugger->history, machine->stop.reason);
    machine->stop.reason = STOP_NONE;
    if (debugger->stop.reason == STOP_NONE && debugger->goal.kind == GOAL_UNIT &&
        machine->clock.moment - debugger->began.moment >= allowed)
        set_stop(debugger, STOP_STEP, "");
    if (debugger->stop.reason == STOP_NONE && !stop_at_limit(debugger) && debugger->hits.count == 0)
        return true;

    end_run(debugger);
    Conversation news = machine_conversation(machine, debugger->began.calls);
    int named = debugger_site(debugger).context;
    bool has_talker = news.count && array_last(&news)->site.at.scene == machine_scene(debugger->machine);
    select_context(debugger, named == NO_CONTEXT && has_talker ? array_last(&news)->site.context : named);
    return false;
}

void debugger_interrupt(Debugger *debugger)
{
    if (!debugger->running) return;
    end_run(debugger);
    debugger_stop_here(debugger, STOP_INTERRUPT, "");
}

bool debugger_act(Debugger *debugger, const Act *act, bool *branched, Error *error)
{
    debugger->machine->observer = (Observer){observe_act, debugger, EVENT_BIT(EVENT_CALL)};
    bool ok = debugger->target->act(debugger, act, branched, error);
    debugger->machine->observer = (Observer){0};
    if (ok) debugger->hits.count = 0;
    points_relocate(&debugger->points);
    select_context(debugger, NO_CONTEXT);
    return ok;
}

Scope debugger_scope(const Debugger *debugger)
{
    return (Scope){.machine = debugger->machine, .context = debugger->context};
}

Location debugger_here(const Debugger *debugger)
{
    Context context;
    if (machine_context(debugger->machine, debugger->context, &context)) return context.at;
    return (Location){machine_scene(debugger->machine), NOWHERE, 0};
}

Location debugger_innermost(const Debugger *debugger)
{
    Site due;
    machine_next_site(debugger->machine, &due);
    return site_has_native_location(&due) ? due.native_at : debugger_here(debugger);
}

bool debugger_foresee(Debugger *debugger, Location *after)
{
    enum { UNITS_IN_A_STEP = 64 };
    Machine *machine = debugger->machine;
    Site due;
    if (!machine_next_site(machine, &due) || due.context != debugger->context) return false;

    /* A scratch machine spares the real one's log, marks and handler. */
    if (!debugger->scratch) debugger->scratch = machine->type->create(machine->program, machine->bare);
    Machine *scratch = debugger->scratch;
    machine_copy_state(scratch, machine);
    Context context = {0};
    for (int units = 0; units < UNITS_IN_A_STEP; units++) {
        machine_run(scratch, scratch->clock.moment + 1);
        Site next;
        if (machine_next_site(scratch, &next) || next.agent == BY_HOST || scratch->stop.reason != STOP_NONE)
            break;
    }
    *after = machine_context(scratch, due.context, &context) ? context.at : due.at;
    return true;
}
