#include "command/record.h"

#include "command/present.h"
#include "debug/recall.h"
#include "debug/subroutine.h"

typedef struct {
    Debugger *debugger;
    StringList lines;
    Clock anchor; /* where the lines so far lead */
    size_t next_rest;
    int seen[STOP_LIMIT + 1];
} Recorder;

PRINTF_LIKE(2, 3) static void add_line(Recorder *recorder, const char *format, ...)
{
    Text line = {0};
    text_add_formatted(&line, format);
    array_push(&recorder->lines, text_take(&line));
}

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
    if (machine->vm->next_site(machine, &site) && steps) {
        add_line(recorder, "step %llu", (unsigned long long)steps);
        return;
    }
    if (ticks.count) add_line(recorder, "tick %llu", (unsigned long long)ticks.count);
    if (to.moment > ticks.last_moment)
        add_line(recorder, "stepi %llu", (unsigned long long)(to.moment - ticks.last_moment));
}

/* Where a `continue` from the anchor would stop, if that is by `rest`. Where a run comes to rest depends on
 * where it began, and the user's may have begun later. */
static bool foresee_rest(const Recorder *recorder, Rest *rest)
{
    Machine *machine = recorder->debugger->machine;
    history_seek(&recorder->debugger->history, recorder->anchor.moment);
    if (machine->vm->begin_open_run) machine->vm->begin_open_run(machine);
    bool was_open_ended = machine->open_ended;
    machine->open_ended = true;
    machine_run(machine, rest->clock.moment);
    machine->open_ended = was_open_ended;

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
        const char *word = stop_reason_word(rest.reason);
        bool expected = answered && rest.clock.moment == to.moment;
        add_line(recorder, "continue%s%s  # %s %d", expected ? " --expect " : "", expected ? word : "", word,
                 ++recorder->seen[rest.reason]);
        recorder->anchor = rest.clock;
    }
    if (recorder->anchor.moment < to.moment) count_the_way(recorder, to);
    recorder->anchor = to;
}

/* A subroutine that has returned by the moment `limit` is recorded as a `call`, which an edit may lengthen.
 */
static bool add_whole_call(Recorder *recorder, const Input *input, uint64_t limit)
{
    if (!subroutine_has_returned(&recorder->debugger->history, input, limit, &recorder->anchor)) return false;
    add_line(recorder, "call 0x%04x", (unsigned)input->act.args.values[0]);
    return true;
}

StringList record_lines(Debugger *debugger)
{
    if (!debugger->target->has_history) return (StringList){0};
    const History *history = &debugger->history;
    Recorder recorder = {debugger, .anchor = history->start};
    Snapshot *present = recall_leave(debugger);
    array_each (input, &history->inputs) {
        if (input->clock.moment >= present->clock.moment) break;
        go_to(&recorder, input->clock, true);
        const Input *next = input < array_last(&history->inputs) ? input + 1 : NULL;
        if (add_whole_call(&recorder, input,
                           MIN(next ? next->clock.moment : UINT64_MAX, present->clock.moment)))
            continue;
        add_line(&recorder, "%s", input->act.command);
        recorder.anchor.moment++;
    }
    go_to(&recorder, present->clock, false);
    recall_return(debugger, present);
    return recorder.lines;
}

/* A counted run fits only if it went the whole way. */
static bool line_fits(const char *line, const Reply *reply, Error *why)
{
    *why = reply->error;
    const char *reason = json_get_text(json_object_get(reply->data, "stop"), "reason");
    if (!reply->ok || same(reason, "interrupt")) return !reply->ok ? false : fail(why, "interrupted");
    return !*reason || starts_with(line, "continue") || same(reason, "step") ||
           fail(why, "the run stopped early, as %s", reason);
}

size_t record_play(Session *session, const StringList *lines, Error *why)
{
    Debugger *debugger = session_debugger(session);
    size_t played = 0;
    for (bool fits = true; fits && played < lines->count; played += fits) {
        debugger->muted = true;
        Reply reply = session_execute_whole(session, lines->items[played]);
        fits = line_fits(lines->items[played], &reply, why);
        reply_free(&reply);
    }
    debugger->muted = false;
    return played;
}
