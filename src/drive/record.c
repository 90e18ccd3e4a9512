#include "drive/record.h"

#include "debug/recall.h"
#include "drive/trials.h"

typedef struct {
    Debugger *debugger;
    ActList acts;
    Clock anchor; /* where the lines so far lead */
    size_t next_rest;
    int seen[STOP_LIMIT + 1];
} Recorder;

typedef struct {
    const Machine *machine;
    uint64_t count, last_moment;
} Ticks;

static void count_tick(void *data, const Event *event)
{
    Ticks *ticks = data;
    ticks->count++;
    ticks->last_moment = ticks->machine->clock.moment + 1;
}

/* With no stop to anchor to, it goes by steps if the place is an instruction, and else by ticks and units. */
static void count_the_way(Recorder *recorder, Clock to)
{
    History *history = &recorder->debugger->history;
    Machine *machine = history->machine;
    Ticks ticks = {machine, 0, recorder->anchor.moment};
    history_seek(history, recorder->anchor.moment);
    uint64_t steps = to.step - recorder->anchor.step + machine_under_way(machine);
    history_replay(history, to.moment, &(Observer){count_tick, &ticks, EVENT_BIT(EVENT_TICK)}, UINT64_MAX);

    Site site;
    if (machine_next_site(machine, &site) && steps) {
        array_push(&recorder->acts, act_run((Goal){GOAL_STEP, steps}));
        return;
    }
    if (ticks.count) array_push(&recorder->acts, act_run((Goal){GOAL_TICK, ticks.count}));
    if (to.moment > ticks.last_moment)
        array_push(&recorder->acts, act_run((Goal){GOAL_UNIT, to.moment - ticks.last_moment}));
}

/* Where a `continue` from the anchor would stop, if that is by `rest`. Where a run comes to rest depends on
 * where it began, and the user's may have begun later. */
static bool foresee_rest(const Recorder *recorder, Rest *rest)
{
    Machine *machine = recorder->debugger->machine;
    history_seek(&recorder->debugger->history, recorder->anchor.moment);
    machine_begin_open_run(machine);
    RunMode usual = machine_swap_mode(machine, (RunMode){.step_alarm = UINT64_MAX, .open_ended = true});
    machine_run(machine, rest->clock.moment);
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
    const History *history = &recorder->debugger->history;
    for (; recorder->next_rest < history->rests.count; recorder->next_rest++) {
        Rest rest = history->rests.items[recorder->next_rest];
        if (rest.clock.moment > to.moment) break;
        if (rest.clock.moment <= recorder->anchor.moment || !foresee_rest(recorder, &rest)) continue;
        bool expected = answered && rest.clock.moment == to.moment;
        array_push(&recorder->acts,
                   (Act){ACT_RUN, .value = ++recorder->seen[rest.reason], .reason = rest.reason,
                         .goal = {GOAL_CONTINUE, .expected = expected ? rest.reason : STOP_NONE}});
        recorder->anchor = rest.clock;
    }
    if (recorder->anchor.moment < to.moment) count_the_way(recorder, to);
    recorder->anchor = to;
}

/* A subroutine that has returned by the moment `limit` is recorded as a call, which an edit may lengthen. */
static void add_input(Recorder *recorder, const Input *input, uint64_t limit)
{
    array_push(&recorder->acts, act_copy(&input->act));
    if (subroutine_has_returned(&recorder->debugger->history, input, limit, &recorder->anchor))
        array_last(&recorder->acts)->kind = ACT_CALL;
    else
        recorder->anchor.moment++;
}

ActList record_acts(Debugger *debugger, Clock to)
{
    const History *history = &debugger->history;
    Recorder recorder = {debugger, .anchor = history->start};
    Snapshot *present = recall_leave(debugger);
    array_each (input, &history->inputs) {
        if (input->clock.moment >= to.moment) break;
        go_to(&recorder, input->clock, true);
        add_input(&recorder, input,
                  input < array_last(&history->inputs) ? MIN(input[1].clock.moment, to.moment) : to.moment);
    }
    go_to(&recorder, to, false);
    recall_return(debugger, present);
    return recorder.acts;
}

/* A counted run fits only if it went the whole way. */
static bool play(Driver *driver, const Act *act, Error *why)
{
    driver->debugger->muted = true;
    if (!drive(driver, act, why)) return false;
    StopReason reason = act_runs(act) ? debugger_reason(driver->debugger) : STOP_STEP;
    if (reason == STOP_INTERRUPT) return fail_as(why, ERROR_INTERRUPTED, "interrupted");
    return reason == STOP_STEP || (act->kind == ACT_RUN && act->goal.kind == GOAL_CONTINUE) ||
           fail(why, "the run stopped early, as %s", stop_reason_word(reason));
}

static size_t record_play(Driver *driver, const ActList *acts, Error *why)
{
    size_t played = 0;
    while (played < acts->count && play(driver, &acts->items[played], why))
        played++;
    driver->debugger->muted = false;
    return played;
}

Recording recording_take(Debugger *debugger)
{
    Recording recording = {record_acts(debugger, debugger->machine->clock)};
    array_each (mark, &debugger->history.bookmarks)
        array_push(&recording.marks,
                   (RecordedMark){copy_string(mark->name), record_acts(debugger, mark->clock)});
    return recording;
}

void recording_relocate(Recording *recording, const Relocation *relocation)
{
    array_each (act, &recording->acts)
        act_relocate(act, relocation);
    array_each (mark, &recording->marks)
        array_each (act, &mark->acts)
            act_relocate(act, relocation);
}

/* Each is found on a copy, so that one which no longer fits does not spoil the run. */
static Clock find_mark(const Driver *driver, const RecordedMark *mark)
{
    Driver trial = driver_rehearsal(driver->debugger->machine, driver->progress);
    record_play(&trial, &mark->acts, IGNORED);
    Clock clock = trial.debugger->machine->clock;
    debugger_free(trial.debugger);
    return clock;
}

size_t recording_play(Driver *driver, const Recording *recording, Error *why)
{
    History *history = &driver->debugger->history;
    BookmarkList marks = {0}; /* apart from history, where each act would drop those ahead of it */
    array_each (mark, &recording->marks)
        array_push(&marks, (Bookmark){copy_string(mark->name), find_mark(driver, mark)});

    size_t played = record_play(driver, &recording->acts, why);
    history->bookmarks = marks;
    array_each (mark, &history->bookmarks)
        if (mark->clock.moment > history->end.moment) mark->clock = history->end;
    return played;
}

void recording_free(Recording *recording)
{
    acts_free(&recording->acts);
    array_each (mark, &recording->marks) {
        free(mark->name);
        acts_free(&mark->acts);
    }
    array_free(&recording->marks);
}
