#include "debug/recall.h"

/* How far a replay goes between two looks at the user: some tens of milliseconds, if each is a write
 * that is wanted. */
enum { MOMENTS_BETWEEN_REPORTS = 1 << 19 };

Snapshot *recall_leave(Debugger *debugger)
{
    Machine *machine = debugger->machine;
    points_disarm(&debugger->points);
    array_push(&debugger->history.set_aside, machine->writes);
    machine->writes = (TallyTable){0};
    tally_restart(&machine->writes, machine->clock.moment);
    return snapshot_take(machine, history_checkpoint(&debugger->history, machine->clock.moment));
}

void recall_return(Debugger *debugger, Snapshot *present)
{
    snapshot_restore(present, debugger->machine);
    snapshot_free(present);
    tally_free(&debugger->machine->writes);
    debugger->machine->writes = debugger->history.set_aside.items[--debugger->history.set_aside.count];
    points_rearm(&debugger->points);
}

static uint32_t watched_bits(const Machine *machine, const WriteTally *tally)
{
    return load_le(machine->write_traps + tally->offset, 4) & tally->mask;
}

static bool writes_watched_bits(const Machine *machine, const WriteSummary *summary)
{
    array_each (tally, &summary->tallies)
        if (watched_bits(machine, tally)) return true;
    return false;
}

static bool can_pass_over(const Search *search, const Chapter *chapter)
{
    const Machine *machine = search->points->machine;
    if (summary_blurs(&chapter->writes, machine->write_traps)) return false;
    return !writes_watched_bits(machine, &chapter->writes) ||
           (chapter->to == search->reached && search->takes_summary &&
            search->takes_summary(search->observer.data, &chapter->writes));
}

/* Moves the search back over the chapters that need no replay. A watched context stays in one place through
 * all of those, so it is found once. */
static void skim(History *history, Search *search, uint64_t floor)
{
    Points *points = search->points;
    if (!points || points->wanted & ~(EVENT_BIT(EVENT_WRITE) | EVENT_BIT(EVENT_LAYOUT))) return;
    bool can_move = points->wanted & EVENT_BIT(EVENT_LAYOUT), located = !can_move;
    while (search->reached >= floor) {
        const Chapter *chapter = ledger_find(&history->ledger, search->reached);
        if (!chapter || (can_move && chapter->writes.moved)) return;
        if (!located) {
            const Snapshot *within = history_checkpoint(history, search->reached);
            if (within->clock.moment < chapter->from) return;
            snapshot_restore(within, history->machine);
            points_relocate(points);
            located = true;
        }
        if (!can_pass_over(search, chapter)) return;
        search->reached = chapter->from;
    }
}

bool recall_search(Debugger *debugger, Search *search, uint64_t floor, uint64_t ceiling, Error *error)
{
    History *history = &debugger->history;
    const Clock *clock = &debugger->machine->clock;
    floor = MAX(floor, history->checkpoints.items[0]->clock.moment + 1);
    for (search->reached = ceiling;;) {
        skim(history, search, floor);
        if (search->reached < floor) break;
        snapshot_restore(history_checkpoint(history, search->reached - 1), debugger->machine);
        if (search->points) points_relocate(search->points);
        uint64_t from = clock->moment;
        for (bool going = true; going && clock->moment < search->reached;) {
            uint64_t done = ceiling - search->reached + clock->moment - from;
            if (!progress_report(search->progress, search->task, done, ceiling - floor + 1, error))
                return false;
            going = history_replay(history, MIN(search->reached, clock->moment + MOMENTS_BETWEEN_REPORTS),
                                   &search->observer, search->step_alarm);
        }
        search->reached = from;
        if (search->found(search->observer.data)) break;
    }
    return true;
}

typedef struct {
    Machine *machine;
    uint64_t next, last;
    void (*visit)(void *data, const Call *call);
    void *data;
} CallVisit;

static void visit_call(void *data, const Event *event)
{
    CallVisit *visit = data;
    if (event->call->ordinal == visit->next && visit->next <= visit->last) {
        visit->visit(visit->data, event->call);
        visit->next++;
    }
    if (visit->next > visit->last) machine_halt(visit->machine);
}

bool recall_calls(Debugger *debugger, uint64_t first, uint64_t last,
                  void (*visit)(void *data, const Call *call), void *data, const Progress *progress,
                  Error *error)
{
    Machine *machine = debugger->machine;
    History *history = &debugger->history;
    bool replayable = debugger->target->has_history;
    for (; first <= last; first++) {
        const Call *call = call_log_find(machine->log, first);
        if (call) visit(data, call);
        if (!call && replayable && first > history->checkpoints.items[0]->clock.calls) break;
    }
    if (first > last) return true;

    Snapshot *present = recall_leave(debugger);
    const Snapshot *from = history->checkpoints.items[0];
    array_each (checkpoint, &history->checkpoints)
        if ((*checkpoint)->clock.calls < first) from = *checkpoint;
    snapshot_restore(from, machine);
    CallVisit state = {machine, first, last, visit, data};
    bool ok = true;
    for (bool going = true; going && machine->clock.moment < present->clock.moment;)
        going =
            (ok = progress_report(progress, "looking back", state.next - first, last + 1 - first, error)) &&
            history_replay(history,
                           MIN(present->clock.moment, machine->clock.moment + MOMENTS_BETWEEN_REPORTS),
                           &(Observer){visit_call, &state, EVENT_BIT(EVENT_CALL)}, UINT64_MAX) &&
            state.next <= last;
    recall_return(debugger, present);
    return ok;
}

typedef struct {
    Points watch;
    HitList hits;
    bool to_change;
    size_t limit;
    Writes stretch; /* of the stretch being replayed */
    Writes *all;
} WriteSearch;

static void keep_newest(Writes *writes, size_t limit)
{
    size_t dropped = writes->newest.count - MIN(writes->newest.count, limit);
    writes->newest.count -= dropped;
    if (dropped)
        memmove(writes->newest.items, writes->newest.items + dropped, limit * sizeof *writes->newest.items);
}

static void note_write(void *data, const Event *event)
{
    WriteSearch *search = data;
    Writes *stretch = &search->stretch;
    search->hits.count = 0;
    points_match(&search->watch, event, &search->hits);
    array_each (hit, &search->hits) {
        Write write = {search->watch.machine->clock, hit->site, hit->item, hit->old, hit->new};
        if (search->to_change && hit->old != hit->new) {
            stretch->changed = true;
            stretch->change = write;
            stretch->count = stretch->newest.count = 0;
            continue;
        }
        stretch->count++;
        array_push(&stretch->newest, write);
        if (stretch->newest.count > 2 * search->limit) keep_newest(stretch, search->limit);
    }
}

/* The search goes back in time, and so does its list until it ends. */
static bool join_writes(void *data)
{
    WriteSearch *search = data;
    Writes *stretch = &search->stretch, *all = search->all;
    while (stretch->newest.count && all->newest.count < search->limit)
        array_push(&all->newest, stretch->newest.items[--stretch->newest.count]);
    all->count += stretch->count;
    all->changed = stretch->changed;
    all->change = stretch->change;
    stretch->count = stretch->newest.count = 0;
    return all->changed;
}

/* Once the list is full, earlier writes are only counted. A write counts once, unless it changes several
 * items. Machine code may mean fewer bits than it stores, so one that is wider than the watch is replayed. */
static bool count_writes(void *data, const WriteSummary *summary)
{
    WriteSearch *search = data;
    const Machine *machine = search->watch.machine;
    if (search->all->newest.count < search->limit) return false;
    uint64_t count = 0;
    array_each (tally, &summary->tallies) {
        if (!watched_bits(machine, tally)) continue;
        if (watched_bits(machine, tally) != tally->mask) return false;
        size_t changed =
            point_count_items(search->watch.all.items, (Place){tally->offset, 4, tally->changed});
        if (tally->count >= UNCOUNTED || changed > (search->to_change ? 0 : 1)) return false;
        count += tally->count;
    }
    search->all->count += count;
    return true;
}

bool recall_writes(Debugger *debugger, const Span *span, bool to_change, size_t limit,
                   const Progress *progress, Writes *writes, Error *error)
{
    *writes = (Writes){0};
    WriteSearch state = {{debugger->machine}, .to_change = to_change, .limit = limit, .all = writes};
    Snapshot *present = recall_leave(debugger);
    Point watch = point_on(EVENT_WRITE);
    watch.span = *span;
    points_add(&state.watch, watch);

    Search search = {{note_write, &state, state.watch.wanted},
                     UINT64_MAX,
                     &state.watch,
                     join_writes,
                     "looking back",
                     progress,
                     count_writes};
    bool ok = recall_search(debugger, &search, 0, present->clock.moment, error);
    points_free(&state.watch);
    array_free(&state.hits);
    array_free(&state.stretch.newest);
    if (!ok) array_free(&writes->newest);
    array_reverse(&writes->newest);
    recall_return(debugger, present);
    return ok;
}
