#include "machine/machine.h"

#include "machine/snapshot.h"

#include <stdio.h>

#define STOP_WORD(constant, word) word,

const char *stop_reason_word(StopReason reason)
{
    static const char *const words[] = {STOP_REASONS(STOP_WORD)};
    return words[reason];
}

Machine *machine_new(Program *program, const MachineType *type, size_t struct_size, size_t size)
{
    Machine *machine = allocate(1, struct_size);
    machine->program = program_retain(program);
    machine->game = program->game;
    machine->type = type;
    machine->size = (size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    machine->bytes = allocate(machine->size, 1);
    machine->write_traps = allocate(machine->size + BLUR_BYTES, 1); /* a summary may look past the end */
    machine->read_traps = allocate(machine->size, 1);
    tally_restart(&machine->writes, 0);
    machine->log = allocate(1, sizeof *machine->log);
    machine->step_alarm = UINT64_MAX;
    machine->site = site_of_nobody(BY_HOST, NOWHERE);
    return machine;
}

void machine_free(Machine *machine)
{
    if (!machine) return;
    if (machine->type->free) machine->type->free(machine);
    machine_drop_marks(machine);
    call_log_free(machine->log);
    conversation_truncate(&machine->conversation, 0);
    array_free(&machine->conversation);
    free(machine->bytes);
    free(machine->write_traps);
    free(machine->read_traps);
    tally_free(&machine->writes);
    program_release(machine->program);
    free(machine);
}

void machine_set_unknown(Machine *machine, uint32_t offset, uint32_t size, uint32_t learned_offset)
{
    machine->unknown_offset = offset;
    machine->unknown_size = size;
    machine->learned_offset = learned_offset;
}

void machine_copy_state(Machine *to, const Machine *from)
{
    for (size_t at = 0; at < from->size; at += PAGE_BYTES)
        if (memcmp(to->bytes + at, from->bytes + at, PAGE_BYTES) != 0)
            memcpy(to->bytes + at, from->bytes + at, PAGE_BYTES);
    machine_set_unknown(to, from->unknown_offset, from->unknown_size, from->learned_offset);
    to->clock = from->clock;
}

Machine *machine_clone(const Machine *machine)
{
    Machine *clone = machine->type->create(machine->program, machine->bare);
    machine_copy_state(clone, machine);
    clone->clock.calls = 0;
    clone->from_state = machine->from_state;
    return clone;
}

Code machine_code(const Machine *machine, int scene, int record)
{
    Code code = program_code(machine->program, scene, record);
    uint32_t address = 0, offset = 0;
    if (machine->type->record_address(machine, scene, record, &address) &&
        machine_translate(machine, address, (uint32_t)code.bytes.size, &offset))
        code.bytes.data = machine->bytes + offset;
    return code;
}

bool machine_locate(const Machine *machine, uint32_t address, Location *location)
{
    int scene = machine_scene(machine);
    if (scene == NOWHERE) return false;
    const Scene *loaded = program_scene(machine->program, scene);
    for (int i = 0; i < (int)loaded->records.count; i++) {
        const Record *record = &loaded->records.items[i];
        uint32_t start = 0;
        if (!machine->type->record_address(machine, scene, i, &start) || address - start >= record->size)
            continue;
        *location = (Location){scene, i, record->origin + (int32_t)(address - start)};
        return true;
    }
    return false;
}

void machine_add_stubbed(const Machine *machine, uint64_t since, StringList *names)
{
    SCOPED StringList found = {0};
    if (machine->type->stubbed) machine->type->stubbed(machine, since, &found);
    array_each (name, &found)
        strings_add_once(names, *name);
}

RunMode machine_swap_mode(Machine *machine, RunMode mode)
{
    RunMode old = {machine->observer, machine->step_alarm, machine->open_ended};
    machine->observer = mode.observer;
    machine->step_alarm = mode.step_alarm;
    machine->open_ended = mode.open_ended;
    return old;
}

void machine_begin_open_run(Machine *machine)
{
    if (machine->type->begin_open_run) machine->type->begin_open_run(machine);
}

void machine_run(Machine *machine, uint64_t deadline)
{
    machine->deadline = deadline;
    machine->stop.reason = STOP_NONE;
    machine->type->run(machine);
}

void machine_stop(Machine *machine, StopReason reason, const char *format, ...)
{
    machine->stop.reason = reason;
    machine->stop.site = machine->site;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(machine->stop.message, sizeof machine->stop.message, format, arguments);
    va_end(arguments);
    machine->deadline = 0;
}

Call *machine_begin_call(Machine *machine, const char *name, const char *signature)
{
    Clock *clock = &machine->clock;
    Call *call = &machine->log->slots[++clock->calls % CALL_LOG_WINDOW];
    if (call->text) free(call->text);
    call->ordinal = clock->calls;
    call->moment = clock->moment;
    call->step = clock->step;
    call->frame = clock->frame;
    call->site = machine->site;
    call->name = name;
    call->signature = signature;
    call->text = NULL;
    call->assumption = NULL;
    return call;
}

int32_t machine_ask(Machine *machine, Call *call, Answering answering)
{
    if (!UNLIKELY(machine->handler.answer)) return answering.stub;
    int32_t answer = machine->handler.answer(machine->handler.data, call, answering);
    if (answer != answering.stub) call->assumption = NULL;
    return answer;
}

void machine_announce_call(Machine *machine, const Call *call)
{
    if (machine_wants(machine, EVENT_CALL))
        machine->observer.notify(machine->observer.data, &(Event){.kind = EVENT_CALL, .call = call});
}

int32_t machine_end_call(Machine *machine, Call *call, int32_t answer)
{
    answer = machine_ask(machine, call, any_answer(answer));
    machine_announce_call(machine, call);
    return answer;
}

RecordMarks machine_marks(Machine *machine, Location location)
{
    const Record *record = program_record(machine->program, location);
    size_t index = record ? (size_t)location.scene + 1 : 0;
    while (machine->marks.count <= index)
        array_push(&machine->marks, (Marks){0});

    Marks *marks = &machine->marks.items[index];
    if (!marks->flags) {
        size_t scene_size = record ? program_scene(machine->program, location.scene)->bytes.count : 0;
        marks->size = MARKS_MARGIN + scene_size + MARKS_MARGIN;
        marks->flags = memset(allocate(marks->size, 1), MARK_FRESH, marks->size);
        marks->first_run = allocate(marks->size, sizeof *marks->first_run);
    }
    size_t zero =
        MARKS_MARGIN + (size_t)(record ? location_offset(machine->program, location) - location.pc : 0);
    return (RecordMarks){marks->flags + zero, marks->first_run + zero};
}

void machine_drop_marks(Machine *machine)
{
    array_each (marks, &machine->marks) {
        free(marks->flags);
        free(marks->first_run);
    }
    array_free(&machine->marks);
}

bool machine_has_run(Machine *machine, Location location)
{
    RecordMarks marks = machine_marks(machine, location);
    return !(marks.flags[location.pc] & MARK_FRESH) && marks.first_run[location.pc] < machine->clock.moment;
}

void machine_forget_future(Machine *machine)
{
    conversation_truncate(&machine->conversation, machine->clock.calls);
    if (machine->newest_first_run < machine->clock.moment) return;
    array_each (marks, &machine->marks)
        for (size_t i = 0; i < marks->size; i++)
            if (!(marks->flags[i] & MARK_FRESH) && marks->first_run[i] >= machine->clock.moment)
                marks->flags[i] |= MARK_FRESH;
    machine->newest_first_run = 0;
}
