/* The game has no log, and many of its engine calls are only stores. So each instruction first runs on
 * scenedbg's own VM, in the engine's memory, and is undone. If the game's dispatcher then goes to the same
 * place, the calls that the VM made are the instruction's. */
#include "games/legaia/engine/parts.h"

/* What one costs, in instructions of the processor. */
enum { PREDICTION_COST = 200 };

static void note_event(void *data, const Event *event)
{
    Prediction *prediction = data;
    array_push(&prediction->events, *event);
}

static void create(Prediction *prediction, const Field *f)
{
    Machine *machine = f->machine.type->create(f->machine.program, false);
    memset(machine->write_traps, UINT8_MAX, machine->size);
    machine->observer = (Observer){note_event, prediction,
                                   EVENT_BIT(EVENT_WRITE) | EVENT_BIT(EVENT_CROSS) | EVENT_BIT(EVENT_SPAWN)};
    prediction->f = as_field(machine);
}

void prediction_free(Prediction *prediction)
{
    if (prediction->f) machine_free(&prediction->f->machine);
    array_free(&prediction->events);
}

void prediction_make(Field *f)
{
    Prediction *prediction = &f->tools->prediction;
    if (!prediction->f) create(prediction, f);
    Field *vm = prediction->f;
    uint8_t *own_bytes = vm->machine.bytes;
    memcpy(vm->host, f->host, offsetof(Host, learned));
    vm->watchdog = f->watchdog;
    vm->watchdog.seen = vm->watchdog.signals = (Map){0};
    vm->machine.clock = (Clock){.step = f->machine.clock.step, .frame = f->machine.clock.frame};
    prediction->events.count = 0;
    conversation_truncate(&vm->machine.conversation, 0);

    vm->machine.bytes = f->machine.bytes;
    machine_run(&vm->machine, 1);
    prediction->next_pc = peek_s16(vm, slice_top(f)->node + NODE_PC);
    vm->machine.bytes = own_bytes;
    for (size_t i = prediction->events.count; i--;) {
        const Event *event = &prediction->events.items[i];
        if (event->kind == EVENT_WRITE)
            store_le(f->machine.bytes + event->place.offset, event->place.size, event->old);
    }

    prediction->is_pending = vm->machine.stop.reason == STOP_NONE;
    prediction->nests = vm->host->depth > f->host->depth;
    prediction->draws = vm->host->random != f->host->random;
    engine_of(f)->owed += PREDICTION_COST + (uint32_t)prediction->events.count;
}

static void tell(Field *f, const Event *event)
{
    Place place = event->place;
    if (event->kind == EVENT_WRITE && place.offset >= HOST_OFFSET) /* video memory, which the engine lacks */
        memory_write(&f->machine, place.offset, place.size, place.mask, event->new);

    /* Cutscenes and effects are seen as the game starts them. */
    bool is_seen =
        event->kind == EVENT_SPAWN && event->target >= man_flat_index(loaded_man(f), PARTITION_CUTSCENES, 0);
    if (event->kind != EVENT_WRITE && !is_seen) machine_notify(&f->machine, event->kind, event->target);
}

static void take_notes(Field *f, const Field *vm)
{
    Watchdog *watchdog = &f->watchdog;
    watchdog->last_pad_read = vm->watchdog.last_pad_read;
    watchdog->last_draw = vm->watchdog.last_draw;
    memcpy(watchdog->last_look, vm->watchdog.last_look, sizeof watchdog->last_look);
    f->host->world.prompting = vm->host->world.prompting;
    f->host->leak = vm->host->leak;
}

void prediction_settle(Field *f, bool nests, int32_t next_pc)
{
    Prediction *prediction = &f->tools->prediction;
    if (!prediction->is_pending) return;
    prediction->is_pending = false;
    if (nests ? !prediction->nests : !prediction->nests && next_pc != prediction->next_pc) {
        if (!f->retrying)
            HOST_CALL(f, "unknown_instruction", "",
                      .assumption = "the game's code does something else than scenedbg knows of it");
        return;
    }

    const Field *vm = prediction->f;
    for (uint64_t ordinal = 1; ordinal <= vm->machine.clock.calls; ordinal++) {
        const Call *call = call_log_find(vm->machine.log, ordinal);
        if (!call) continue;
        HostCall same = {call->name, call->signature, .text = call->text, .assumption = call->assumption};
        memcpy(same.args, call->args, sizeof same.args);
        host_call(f, same);
        array_each (said, &vm->machine.conversation)
            if (said->call == ordinal) machine_say(&f->machine, said->speech, said->text);
    }
    array_each (event, &prediction->events)
        tell(f, event);
    take_notes(f, vm);
}
