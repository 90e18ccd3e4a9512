#include "field/ambient.h"

#include "field/dispatch.h"
#include "field/host.h"
#include "field/nodes.h"

static int record_starting_at(const Field *f, int first, int end, uint32_t offset, bool or_before)
{
    const Record *records = program_scene(f->machine.program, f->host->world.scene)->records.items;
    for (int record = first; record < end; record++)
        if (offset - records[record].offset <
            (or_before ? records[record].size : MIN(records[record].size, 1)))
            return record;
    return NOWHERE;
}

Slice effect_slice(const Field *f, Node effect)
{
    const FieldScene *scene = field_scene(f->machine.program, f->host->world.scene);
    uint32_t base = peek32(f, effect + EFFECT_RECORD);
    uint32_t offset = (uint32_t)scene->prescript_offset + base - peek32(f, RAM_PRESCRIPT);
    return (Slice){SLICE_EFFECT, SLICE_GOING, effect, base,
                   record_starting_at(f, scene->first_effect, scene->record_count, offset, false)};
}

Slice idle_slice(const Field *f, Node actor)
{
    const FieldScene *scene = field_scene(f->machine.program, f->host->world.scene);
    uint32_t base = peek32(f, actor + NODE_IDLE_MOTION);
    int record = record_starting_at(f, scene->man.total, scene->first_effect,
                                    base - f->host->world.code_address, true);
    if (record != NOWHERE) f->machine.vm->record_address(&f->machine, f->host->world.scene, record, &base);
    return (Slice){SLICE_IDLE, SLICE_GOING, actor, base, record};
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
    return (Site){BY_SCRIPT, record ? record->context : NO_CONTEXT, at, 0};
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
    if (op.form->effects.subject == SUBJECT_EFFECT) ambient_go_to(f, pc + op.advance[OUTCOME_NEXT]);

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
    return false;
}

bool ambient_slice(Field *f, Slice *slice, uint64_t began)
{
    Machine *machine = &f->machine;
    for (bool going = true; going; machine->clock.moment++) {
        machine->site = ambient_site(f, slice);
        if (machine->clock.moment >= machine->deadline) return false;

        if (++slice->executed > SLICE_STEP_LIMIT) {
            machine_stop(machine, STOP_FAULT, "a runaway: %d instructions with no wait", SLICE_STEP_LIMIT);
            slice->result = SLICE_ENDED;
        }
        machine_mark_run(machine, machine_marks(machine, machine->site.at), machine->site.at.pc);
        going = slice->result == SLICE_GOING && execute(f, slice, machine->site.at.pc);
    }
    return true;
}
