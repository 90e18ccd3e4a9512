#include "debug/subroutine.h"

#include "machine/datapath.h"

#define ENTER_VERB "enter"

enum { WIDEST_VARIABLE = 3, COMPARED_AT_ONCE = 256 };

bool subroutine_act(const Machine *machine, int32_t pc, Act *act, Error *error)
{
    const Verb *verb = machine->vm->verbs;
    while (verb->name && !same(verb->name, ENTER_VERB))
        verb++;
    if (!verb->name || !machine->vm->datapath)
        return fail(error, "the %s VM has no subroutines to call", machine->vm->name);
    Text command = {0};
    text_printf(&command, "%s 0x%04x", verb->name, pc);
    *act = (Act){ACT_VERB, .verb = verb, .args = {{pc}, 1}, .command = text_take(&command)};
    return true;
}

typedef struct {
    Machine *machine;
    int depth;
} Caller;

static void halt_on_return(void *data, const Event *event)
{
    const Caller *caller = data;
    if (machine_call_depth(caller->machine) <= caller->depth) machine_halt(caller->machine);
}

static void run_to_depth(Machine *machine, int depth)
{
    Caller caller = {machine, depth};
    machine->observer = (Observer){halt_on_return, &caller, EVENT_BIT(EVENT_ARRIVE)};
    machine->step_alarm = 0;
    machine->halted = false;
    machine_run(machine, machine->clock.moment + TRIAL_MOMENTS);
    machine->observer = (Observer){0};
    if (!machine->halted && machine->stop.reason == STOP_NONE)
        machine_stop(machine, STOP_LIMIT, "no return in %d units of work", TRIAL_MOMENTS);
}

bool subroutine_try(Machine *machine, const Act *enter, Error *error)
{

    int depth = machine_call_depth(machine);
    if (!act_perform(enter, machine, error)) return false;
    run_to_depth(machine, depth);
    return true;
}

bool subroutine_has_returned(History *history, const Input *input, uint64_t limit, Clock *when)
{
    if (input->act.kind != ACT_VERB || !same(input->act.verb->name, ENTER_VERB)) return false;
    history_seek(history, input->clock.moment + 1);
    Caller caller = {history->machine, machine_call_depth(history->machine) - 1};
    history_replay(history, limit, &(Observer){halt_on_return, &caller, EVENT_BIT(EVENT_ARRIVE)}, 0);
    bool returned = machine_call_depth(history->machine) <= caller.depth;
    if (returned) *when = history->machine->clock;
    return returned;
}

static bool find_field(const Machine *machine, uint32_t address, Span *span)
{
    for (const StructType *type = machine->vm->structs; type->name; type++) {
        for (uint32_t id = 0, base = 0;
             id < type->count && type->locate(machine, id, &base) && base <= address; id++) {
            for (const Variable *field = type->fields; field->name; field++) {
                uint32_t item = (address - base - field->address) / field->size;
                *span = (Span){field, type, id, item, 1};
                if (item < MAX(field->count, 1)) return true;
            }
        }
    }
    return false;
}

static Span span_holding(const Machine *machine, uint32_t address)
{
    Span field;
    if (find_field(machine, address, &field)) return field;
    for (uint32_t back = 0; back < WIDEST_VARIABLE; back++) {
        const Symbol *symbol =
            symbols_find(&machine->program->symbols, KIND_VARIABLE, address - back, EVERY_SCENE);
        if (symbol && symbol->size > (int)back && symbol->size <= WIDEST_VARIABLE)
            return span_of_memory(machine, address - back, (uint32_t)symbol->size);
    }
    return span_of_memory(machine, address, 1);
}

void subroutine_changes(const Machine *before, const Machine *after, ChangeList *changes)
{
    const Vm *vm = after->vm;
    uint32_t offset = 0, reported_to = 0;
    for (uint32_t start = 0; vm->translate(after, start, COMPARED_AT_ONCE, &offset);
         start += COMPARED_AT_ONCE) {
        if (memcmp(before->bytes + offset, after->bytes + offset, COMPARED_AT_ONCE) == 0) continue;
        for (uint32_t i = 0; i < COMPARED_AT_ONCE; i++) {
            if (before->bytes[offset + i] == after->bytes[offset + i] || offset + i < reported_to ||
                !vm->datapath->holds_results(start + i))
                continue;
            Span span = span_holding(after, start + i);
            Place place;
            Error ignored;
            if (!span_place(after, &span, 0, &place, &ignored)) continue;
            array_push(changes, (Change){span, memory_peek(before, place), memory_peek(after, place)});
            reported_to = place.offset + place.size;
        }
    }
}
