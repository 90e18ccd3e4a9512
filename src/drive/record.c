#include "drive/record.h"

#include "debug/recall.h"

/* How far back from a moment its instruction is looked for. */
enum { NEARBY_MOMENTS = 1 << 16 };

typedef struct {
    const Driver *driver;
    History *history;
    Machine *machine;
    ActList *acts;
    Clock anchor; /* where the acts so far lead */
    size_t next_rest;
    int seen[STOP_LIMIT + 1];
    bool cancelled; /* after which all that follows returns at once */
} Recorder;

static bool goes_on(Recorder *recorder)
{
    recorder->cancelled =
        recorder->cancelled ||
        !progress_report(recorder->driver->progress, "looking through history",
                         recorder->machine->clock.moment, recorder->history->end.moment, IGNORED);
    return !recorder->cancelled;
}

static void replay(Recorder *recorder, uint64_t moment, const Observer *observer, uint64_t step_alarm)
{
    const Clock *clock = &recorder->machine->clock;
    while (clock->moment < moment && goes_on(recorder) &&
           history_replay(recorder->history, MIN(moment, clock->moment + RUN_BUDGET), observer, step_alarm))
        continue;
}

static void seek(Recorder *recorder, uint64_t moment)
{
    uint64_t now = recorder->machine->clock.moment,
             checkpoint = history_checkpoint(recorder->history, moment)->clock.moment;
    if (goes_on(recorder) && (now > moment || now < checkpoint)) history_seek(recorder->history, checkpoint);
    replay(recorder, moment, NULL, UINT64_MAX);
}

bool record_seek(const Driver *driver, uint64_t moment)
{
    Recorder recorder = {driver, &driver->debugger->history, driver->debugger->machine};
    seek(&recorder, moment);
    points_relocate(&driver->debugger->points);
    return !recorder.cancelled;
}

/* Takes it over. */
static Act *add_act(const Recorder *recorder, Act act)
{
    act_find_place(&act, recorder->machine);
    array_push(recorder->acts, act);
    return array_last(recorder->acts);
}

/* Ends of ticks and arrivals at instructions, which a run can be told to go to. */
typedef struct {
    const Machine *machine;
    Location at; /* of the last; nowhere for a tick */
    uint64_t moment, count;
} Milestones;

static void note_last(void *data, const Event *event)
{
    Milestones *last = data;
    const Machine *machine = last->machine;
    Location at = event->kind == EVENT_TICK ? NO_LOCATION : machine->site.at;
    const Record *record = program_record(machine->program, at);
    if (event->kind != EVENT_TICK && (!record || (uint32_t)(at.pc - record->origin) >= record->size)) return;
    last->at = at;
    last->moment = machine->clock.moment + (event->kind == EVENT_TICK);
}

static void count_alike(void *data, const Event *event)
{
    Milestones *alike = data;
    if (event->kind != EVENT_TICK && !location_equal(alike->machine->site.at, alike->at)) return;
    alike->count++;
    alike->moment = alike->machine->clock.moment + (event->kind == EVENT_TICK);
}

/* With no stop to anchor to, it goes to the last instruction or tick on the way, and by units from there. */
static void count_the_way(Recorder *recorder, Clock to)
{
    Machine *machine = recorder->machine;
    uint64_t from = recorder->anchor.moment;
    Milestones passed = {machine, NO_LOCATION};
    seek(recorder, to.moment - MIN(to.moment - from, NEARBY_MOMENTS));
    replay(recorder, to.moment, &(Observer){note_last, &passed, ARRIVALS | EVENT_BIT(EVENT_TICK)}, 0);

    bool by_ticks = passed.at.record == NOWHERE;
    uint8_t *mark = &machine_marks(machine, passed.at).flags[passed.at.pc];
    passed.moment = from;
    seek(recorder, from);
    if (!by_ticks) *mark |= MARK_BREAK;
    replay(recorder, to.moment,
           &(Observer){count_alike, &passed, by_ticks ? EVENT_BIT(EVENT_TICK) : ARRIVALS}, UINT64_MAX);
    *mark &= (uint8_t)~MARK_BREAK;

    if (passed.count)
        add_act(recorder, act_run((Goal){by_ticks ? GOAL_TICK : GOAL_UNTIL, passed.count, passed.at}));
    if (to.moment > passed.moment) add_act(recorder, act_run((Goal){GOAL_UNIT, to.moment - passed.moment}));
}

/* Where a `continue` from the anchor would stop, if that is by `rest`. Where a run comes to rest depends on
 * where it began, and the user's may have begun later. */
static bool foresee_rest(Recorder *recorder, Rest *rest)
{
    Machine *machine = recorder->machine;
    seek(recorder, recorder->anchor.moment);
    machine_begin_open_run(machine);
    RunMode usual = machine_swap_mode(machine, (RunMode){.step_alarm = UINT64_MAX, .open_ended = true});
    do
        machine_run(machine, MIN(rest->clock.moment, machine->clock.moment + RUN_BUDGET));
    while (machine->stop.reason == STOP_NONE && machine->clock.moment < rest->clock.moment &&
           goes_on(recorder));
    machine_swap_mode(machine, usual);

    StopReason reason = machine->stop.reason;
    machine->stop.reason = STOP_NONE;
    if (reason == STOP_NONE) return rest->reason != STOP_IDLE && rest->reason != STOP_STUCK;
    *rest = (Rest){machine->clock, reason};
    return true;
}

/* Only a stop that an input answers must come again; a fix is expected to change how the run ends. */
static void go_to(Recorder *recorder, Clock to, bool answered)
{
    const History *history = recorder->history;
    for (; recorder->next_rest < history->rests.count && !recorder->cancelled; recorder->next_rest++) {
        Rest rest = history->rests.items[recorder->next_rest];
        if (rest.clock.moment > to.moment) break;
        if (rest.clock.moment <= recorder->anchor.moment || !foresee_rest(recorder, &rest)) continue;
        bool expected = answered && rest.clock.moment == to.moment;
        add_act(recorder, (Act){ACT_RUN, .value = ++recorder->seen[rest.reason], .reason = rest.reason,
                                .goal = {GOAL_CONTINUE, .expected = expected ? rest.reason : STOP_NONE}});
        recorder->anchor = rest.clock;
    }
    if (recorder->anchor.moment < to.moment) count_the_way(recorder, to);
    recorder->anchor = to;
}

typedef struct {
    Machine *machine;
    int depth;
} Callee;

static void halt_when_left(void *data, const Event *event)
{
    const Callee *callee = data;
    if (machine_call_depth(callee->machine) < callee->depth) machine_halt(callee->machine);
}

/* A subroutine that has returned by the moment `limit` is recorded as a call, which an edit may lengthen. */
static void add_input(Recorder *recorder, const Input *input, uint64_t limit)
{
    Machine *machine = recorder->machine;
    seek(recorder, input->clock.moment);
    Act *act = add_act(recorder, act_copy(&input->act));
    recorder->anchor.moment++;
    if (!act_has_role(act, VERB_ENTER)) return;

    seek(recorder, recorder->anchor.moment);
    Callee callee = {machine, machine_call_depth(machine)};
    replay(recorder, limit, &(Observer){halt_when_left, &callee, EVENT_BIT(EVENT_ARRIVE)}, 0);
    if (machine_call_depth(machine) >= callee.depth) return;
    act->kind = ACT_CALL;
    recorder->anchor = machine->clock;
}

bool record_acts(const Driver *driver, Clock from, Clock to, ActList *acts, Error *error)
{
    Debugger *debugger = driver->debugger;
    History *history = &debugger->history;
    Recorder recorder = {driver, history, debugger->machine, acts, from};
    Snapshot *present = recall_leave(debugger);
    array_each (input, &history->inputs) {
        if (input->clock.moment < from.moment || input->clock.moment >= to.moment || recorder.cancelled)
            continue;
        go_to(&recorder, input->clock, true);
        add_input(&recorder, input,
                  input < array_last(&history->inputs) ? MIN(input[1].clock.moment, to.moment) : to.moment);
    }
    const Input *next = history_next_input(history, to.moment);
    go_to(&recorder, to, next && next->clock.moment == to.moment);
    recall_return(debugger, present);
    return !recorder.cancelled || fail_as(error, ERROR_INTERRUPTED, "interrupted");
}
