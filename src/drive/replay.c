#include "drive/replay.h"

static bool is_input(const Act *act)
{
    return act->kind != ACT_RUN;
}

size_t recording_input_count(const Recording *recording)
{
    size_t count = 0;
    array_each (act, &recording->acts)
        count += is_input(act);
    return count;
}

RecordedMark *recording_mark(const Recording *recording, const char *name)
{
    array_each (mark, &recording->marks)
        if (name ? mark->name && same(mark->name, name) : !mark->name) return mark;
    return NULL;
}

bool recording_drop_mark(Recording *recording, const char *name)
{
    RecordedMark *mark = recording_mark(recording, name);
    if (!mark) return false;
    free(mark->name);
    acts_free(&mark->way);
    array_remove(&recording->marks, (size_t)(mark - recording->marks.items));
    return true;
}

void recording_free(Recording *recording)
{
    acts_free(&recording->acts);
    while (recording->marks.count)
        recording_drop_mark(recording, recording->marks.items->name);
    array_free(&recording->marks);
    *recording = (Recording){0};
}

/* Taking one. */

static size_t inputs_before(const History *history, uint64_t moment)
{
    const Input *next = history_next_input(history, moment);
    return next ? (size_t)(next - history->inputs.items) : history->inputs.count;
}

/* Only the moment is of use. */
static Clock after_inputs(const History *history, size_t count)
{
    return count ? (Clock){history->inputs.items[count - 1].clock.moment + 1} : history->start;
}

static void add_copies(ActList *to, const ActList *from)
{
    array_each (act, from)
        array_push(to, act_copy(act));
}

static bool add_mark(const Driver *driver, const char *name, Clock clock, size_t most_inputs,
                     Recording *recording, Error *error)
{
    const History *history = &driver->debugger->history;
    size_t inputs = MIN(inputs_before(history, clock.moment), most_inputs);
    array_push(&recording->marks, (RecordedMark){name ? copy_string(name) : NULL, inputs});
    return record_acts(driver, after_inputs(history, inputs), clock, &array_last(&recording->marks)->way,
                       error);
}

/* Runs alone are not worth going back for, once the user has gone elsewhere. */
static bool is_still_due(const Recording *waiting, const History *history)
{
    return waiting->due && waiting->inputs_seen == history->inputs.count &&
           waiting->branches_seen == history->branches.count &&
           (recording_input_count(waiting) || waiting->moment_seen == history->machine->clock.moment);
}

/* For a mark, once the acts that wait have come to follow `inputs` others. */
static size_t inputs_now(const Recording *waiting, const RecordedMark *mark, size_t inputs)
{
    return mark->inputs > waiting->inputs ? mark->inputs - waiting->inputs + inputs : mark->inputs;
}

bool recording_take(const Driver *driver, const Recording *waiting, Recording *recording, Error *error)
{
    const History *history = &driver->debugger->history;
    const Clock now = history->machine->clock;
    bool is_due = is_still_due(waiting, history);
    size_t inputs = is_due ? waiting->inputs : history->inputs.count;
    bool keeps_present = is_due && (waiting->ends_at_present || recording_mark(waiting, NULL));
    *recording = (Recording){.ends_at_present = keeps_present ? waiting->ends_at_present
                                                              : !is_due && now.moment == history->end.moment};
    if (!record_acts(driver, history->start, is_due ? waiting->start : history->end, &recording->acts, error))
        return false;
    recording->due = recording->acts.count + (is_due ? waiting->due : 0);
    if (is_due || recording_input_count(waiting)) add_copies(&recording->acts, &waiting->acts);

    array_each (mark, &history->bookmarks)
        if (!add_mark(driver, mark->name, mark->clock, inputs, recording, error)) return false;
    array_each (mark, &waiting->marks) {
        if (!mark->name && !keeps_present) continue;
        array_push(&recording->marks, (RecordedMark){mark->name ? copy_string(mark->name) : NULL,
                                                     inputs_now(waiting, mark, inputs)});
        add_copies(&array_last(&recording->marks)->way, &mark->way);
    }
    return keeps_present || recording->ends_at_present ||
           add_mark(driver, NULL, now, inputs, recording, error);
}

static void transfer_acts(ActList *acts, const char *list, Transfer *transfer)
{
    array_each (act, acts)
        transfer_act(transfer, list, (size_t)(act - acts->items), act);
}

void recording_transfer(Recording *recording, Transfer *transfer)
{
    transfer_acts(&recording->acts, "(inputs)", transfer);
    array_each (mark, &recording->marks)
        transfer_acts(&mark->way, mark->name ? mark->name : "(present)", transfer);
}

bool recording_resume(const Driver *driver, Recording *waiting, Error *error)
{
    const History *history = &driver->debugger->history;
    if (is_still_due(waiting, history)) {
        if (!record_seek(driver, waiting->start.moment))
            return fail_as(error, ERROR_INTERRUPTED, "interrupted");
    } else {
        size_t inputs = inputs_before(history, history->machine->clock.moment);
        array_each (mark, &waiting->marks)
            mark->inputs = inputs_now(waiting, mark, inputs);
        waiting->inputs = inputs;
    }
    waiting->due = waiting->acts.count;
    return true;
}

/* Playing it. */

/* A counted run fits only if it went the whole way. */
static bool play(Driver *driver, const Act *act, Error *why)
{
    Debugger *debugger = driver->debugger;
    if (act->is_lost) return fail(why, "what it names is gone");
    debugger->muted = true;
    bool ok = progress_report(driver->progress, "replaying", 0, 0, why) && drive(driver, act, why);
    debugger->muted = false;
    if (!ok || !act_runs(act)) return ok;
    StopReason reason = debugger_reason(debugger);
    if (reason == STOP_INTERRUPT) return fail_as(why, ERROR_INTERRUPTED, "interrupted");
    return reason == STOP_STEP || (act->kind == ACT_RUN && act->goal.kind == GOAL_CONTINUE) ||
           fail(why, "the run stopped early, as %s", stop_reason_word(reason));
}

/* It is looked for on a copy, so that one which no longer fits does not spoil the run. If it is not found,
 * `*clock` is how far the way led. */
static bool find_mark(const Driver *driver, const RecordedMark *mark, Clock *clock, Error *why)
{
    History *history = &driver->debugger->history;
    if (!record_seek(driver, after_inputs(history, mark->inputs).moment))
        return fail_as(why, ERROR_INTERRUPTED, "interrupted");
    Driver trial = driver_rehearsal(history->machine, driver->progress);
    trial.debugger->limits = driver->debugger->limits;
    bool fits = true;
    array_each (act, &mark->way)
        fits = fits && play(&trial, act, why);
    *clock = trial.debugger->machine->clock;
    clock->calls += history->machine->clock.calls;
    debugger_free(trial.debugger);

    Clock limit =
        mark->inputs < history->inputs.count ? history->inputs.items[mark->inputs].clock : history->end;
    if (clock->moment > limit.moment) *clock = limit;
    return fits;
}

/* Gives history the bookmarks that the replay has reached, and goes back to the present if it reached that.
 */
static void place_marks(const Driver *driver, Recording *recording)
{
    Debugger *debugger = driver->debugger;
    Snapshot *end = snapshot_take(debugger->machine, history_checkpoint(&debugger->history, UINT64_MAX));
    Clock present = end->clock;
    for (size_t i = 0; i < recording->marks.count; i++) {
        const RecordedMark *mark = &recording->marks.items[i];
        Clock clock;
        Error why = {0};
        bool fits = mark->inputs <= recording->inputs && find_mark(driver, mark, &clock, &why);
        if (mark->inputs > recording->inputs || why.code == ERROR_INTERRUPTED) continue;
        if (!mark->name) present = clock;
        if (!fits) continue;
        if (mark->name) array_push(&debugger->history.bookmarks, (Bookmark){copy_string(mark->name), clock});
        recording_drop_mark(recording, mark->name);
        i--;
    }
    snapshot_restore(end, debugger->machine);
    points_relocate(&debugger->points);
    if (present.moment != end->clock.moment) {
        record_seek(driver, present.moment);
        debugger_stop_here(debugger, STOP_STEP, "");
    }
    snapshot_free(end);
}

ReplayResult recording_play(Driver *driver, Recording *recording)
{
    const History *history = &driver->debugger->history;
    ActList *acts = &recording->acts;
    ReplayResult result = {.due = recording->due};
    size_t settled = 0; /* the runs after the last input that fits are for the next input's sake */
    recording->start = history->machine->clock;
    while (result.played < result.due && play(driver, &acts->items[result.played], &result.why)) {
        if (!is_input(&acts->items[result.played++])) continue;
        settled = result.played;
        recording->start = history->machine->clock;
        recording->inputs++;
    }
    if (result.played < result.due)
        act_add_command(history->machine->program, &acts->items[result.played], &result.unfit);
    else
        settled = result.played;

    for (size_t i = 0; i < settled; i++)
        act_free(&acts->items[i]);
    array_keep(act, acts, (size_t)(act - acts->items) >= settled);
    recording->due -= settled;
    if (recording->marks.count) place_marks(driver, recording);
    recording->inputs_seen = history->inputs.count;
    recording->branches_seen = history->branches.count;
    recording->moment_seen = history->machine->clock.moment;
    return result;
}
