#include "games/legaia/turn/ambient.h"

#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/dispatch.h"

static int record_starting_at(const Field *f, int first, int end, uint32_t offset, bool or_before)
{
    const Record *records = program_scene(f->machine.program, f->host->world.scene)->records.items;
    for (int record = first; record < end; record++)
        if (offset - records[record].offset <
            (or_before ? records[record].size : MIN(records[record].size, 1)))
            return record;
    return NOWHERE;
}

static bool runs_the_same(const Field *f, Node node, Node other, uint32_t field)
{
    return peek32(f, other + field) == peek32(f, node + field) &&
           peek32(f, other + NODE_TICK) == peek32(f, node + NODE_TICK) && !node_is_dead(f, other);
}

/* The copies of an effect are numbered by age. */
static int effect_copy(const Field *f, Node effect)
{
    int count = 0;
    list_each (other, f, RAM_EFFECT_LIST) {
        if (other == effect) break;
        count += runs_the_same(f, effect, other, EFFECT_RECORD);
    }
    return count;
}

/* Those of idle motion go by their actors' ids, since a teleport changes the order of the list. */
static int idle_copy(const Field *f, Node actor)
{
    int count = 0;
    list_each (other, f, RAM_ACTOR_LIST)
        count += runs_the_same(f, actor, other, NODE_IDLE_MOTION) && node_id(f, other) < node_id(f, actor);
    return count;
}

Slice effect_slice(const Field *f, Node effect)
{
    const FieldScene *scene = field_scene(f->machine.program, f->host->world.scene);
    uint32_t base = peek32(f, effect + EFFECT_RECORD);
    uint32_t offset = (uint32_t)scene->prescript_offset + base - peek32(f, RAM_PRESCRIPT);
    return (Slice){SLICE_EFFECT,
                   SLICE_GOING,
                   effect,
                   base,
                   record_starting_at(f, scene->first_effect, scene->record_count, offset, false),
                   .copy = effect_copy(f, effect)};
}

Slice idle_slice(const Field *f, Node actor)
{
    const FieldScene *scene = field_scene(f->machine.program, f->host->world.scene);
    uint32_t base = peek32(f, actor + NODE_IDLE_MOTION);
    int record = record_starting_at(f, scene->man.total, scene->first_effect,
                                    base - f->host->world.code_address, true);
    if (record != NOWHERE) f->machine.type->record_address(&f->machine, f->host->world.scene, record, &base);
    return (Slice){SLICE_IDLE, SLICE_GOING, actor, base, record, .copy = idle_copy(f, actor)};
}

/* An actor counts its idle pc from the row's first variant. */
static int32_t idle_origin(const Field *f, const Slice *slice)
{
    return (int16_t)(peek32(f, slice->node + NODE_IDLE_MOTION) - slice->base);
}

Site ambient_site(const Field *f, const Slice *slice)
{
    bool is_effect = slice->kind == SLICE_EFFECT;
    int32_t pc = is_effect ? 2 * peek_s16(f, slice->node + EFFECT_PC)
                           : (uint16_t)(idle_origin(f, slice) + peek_s16(f, slice->node + NODE_IDLE_PC));
    Location at = {f->host->world.scene, slice->record, pc};
    const Record *record = program_record(f->machine.program, at);
    return (Site){BY_SCRIPT, record ? record->context + ID_NEXT_COPY * slice->copy : NO_CONTEXT, at, 0};
}

Outcome ambient_go_to(Field *f, int32_t pc)
{
    const Slice *slice = slice_top(f);
    if (slice->kind == SLICE_EFFECT) {
        write16(f, slice->node + EFFECT_PC, pc >> 1);
    } else {
        write16(f, slice->node + NODE_IDLE_PC, pc - idle_origin(f, slice));
        write8(f, slice->node + NODE_IDLE_CURSOR, 0);
    }
    return OUTCOME_MOVED;
}

int32_t ambient_random(Field *f, Node node)
{
    f->watchdog.draws[node_slot(node)]++;
    return host_draw(f);
}

/* False if the slice has ended, or has started another. */
static bool execute(Field *f, Slice *slice, int32_t pc)
{
    Op op;
    int depth = f->host->depth;
    op_decode(f, slice->kind == SLICE_EFFECT ? SET_EFFECT : SET_IDLE,
              ram_bytes(f, slice->base + (uint32_t)pc), &op);
    f->base = slice->base;
    if (op.form->effects.concern == CONCERN_EFFECT) ambient_go_to(f, pc + op.advance[OUTCOME_NEXT]);

    Outcome outcome = op.execute(f, &op, slice->node);
    if (f->host->depth != depth) return false;
    switch (outcome) {
    case OUTCOME_NEXT:
    case OUTCOME_JUMP: ambient_go_to(f, pc + op.advance[outcome]); return true;
    case OUTCOME_MOVED: return true;
    case OUTCOME_YIELD: ambient_go_to(f, pc + op.advance[OUTCOME_NEXT]); break;
    case OUTCOME_FAULT: machine_stop(&f->machine, STOP_FAULT, "%s", f->fault); break;
    default: break;
    }
    slice->result = SLICE_ENDED;
    if (outcome != OUTCOME_FAULT)
        machine_notify(&f->machine, EVENT_FINISH,
                       !node_is_dead(f, slice->node) && op.form->flow != FLOW_HALT);
    return false;
}

bool ambient_begin(Field *f, const Slice *slice, uint64_t began)
{
    Machine *machine = &f->machine;
    machine->site = ambient_site(f, slice);
    RecordMarks marks = machine_marks(machine, machine->site.at);
    bool goes_on =
        slice->kind == SLICE_IDLE && peek8(f, slice->node + NODE_IDLE_CURSOR); /* with the same one */
    bool announced = marks.flags[machine->site.at.pc] & MARK_BREAK || machine->step_alarm == 0;
    if (announced && !goes_on && machine->clock.moment != began)
        machine_notify(machine, EVENT_PASS, NO_CONTEXT);
    if (machine->clock.moment >= machine->deadline) return false;

    machine_mark_run(machine, marks, machine->site.at.pc);
    if (!goes_on) machine_notify(machine, EVENT_EXECUTE, NO_CONTEXT);
    return true;
}

bool ambient_slice(Field *f, Slice *slice, uint64_t began)
{
    Machine *machine = &f->machine;
    for (bool going = true; going; machine->clock.moment++) {
        if (!ambient_begin(f, slice, began)) return false;
        if (++slice->executed > SLICE_STEP_LIMIT) {
            machine_stop(machine, STOP_FAULT, "a runaway: %d instructions with no wait", SLICE_STEP_LIMIT);
            slice->result = SLICE_ENDED;
        }
        going = slice->result == SLICE_GOING && execute(f, slice, machine->site.at.pc);
    }
    return true;
}
