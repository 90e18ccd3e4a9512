#include "tui/view/baseline.h"

#include "debug/recall.h"

static uint32_t struct_address(const Machine *machine, int id)
{
    uint32_t address = 0;
    machine->type->structs->locate(machine, id, &address);
    return address;
}

static Baseline take_beside(const Machine *machine, const Snapshot *neighbour)
{
    Baseline baseline = {snapshot_take(machine, neighbour), machine_scene(machine)};
    SCOPED ContextList contexts = machine_contexts(machine);
    array_each (context, &contexts)
        array_push(&baseline.contexts, (Lodging){context->id, struct_address(machine, context->id)});
    return baseline;
}

Baseline baseline_take(const Machine *machine, const Baseline *neighbour)
{
    return take_beside(machine, neighbour ? neighbour->state : NULL);
}

Baseline baseline_recall(Debugger *debugger)
{
    Snapshot *present = recall_leave(debugger);
    history_seek(&debugger->history, present->clock.moment - 1);
    Baseline baseline = take_beside(debugger->machine, present);
    recall_return(debugger, present);
    return baseline;
}

void baseline_free(Baseline *baseline)
{
    snapshot_free(baseline->state);
    array_free(&baseline->contexts);
    baseline->state = NULL;
}

bool baseline_had_context(const Baseline *baseline, const Machine *machine, int id)
{
    array_each (context, &baseline->contexts)
        if (context->id == id)
            return baseline->scene == machine_scene(machine) &&
                   context->address == struct_address(machine, id);
    return false;
}
