#include "debug/recall.h"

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

void recall_calls(Debugger *debugger, uint64_t first, uint64_t last,
                  void (*visit)(void *data, const Call *call), void *data)
{
    Machine *machine = debugger->machine;
    History *history = &debugger->history;
    for (const Call *call;
         first <= last && ((call = call_log_find(machine->log, first)) || !debugger->target->has_history);
         first++)
        if (call) visit(data, call);
    if (first > last) return;

    Snapshot *present = snapshot_take(machine, history_checkpoint(history, machine->clock.moment));
    const Snapshot *from = history->checkpoints.items[0];
    array_each (checkpoint, &history->checkpoints)
        if ((*checkpoint)->clock.calls < first) from = *checkpoint;
    snapshot_restore(from, machine);
    CallVisit state = {machine, first, last, visit, data};
    history_replay(history, present->clock.moment, &(Observer){visit_call, &state, EVENT_BIT(EVENT_CALL)},
                   UINT64_MAX);
    snapshot_restore(present, machine);
    snapshot_free(present);
}
