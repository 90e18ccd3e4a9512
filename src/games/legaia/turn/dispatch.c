#include "games/legaia/turn/dispatch.h"

#include "games/legaia/isa/listing.h"
#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/runner.h"

bool op_accesses(const Field *f, const Op *op, Access access, Kind bank)
{
    if (op->form->effects.access != access) return false;
    const Shape *shape = &f->program->codecs[SET_FIELD]->shapes[op->form - field_forms];
    return shape->operands[1].kind == bank;
}

bool op_decode(const Field *f, FormSet set, Bytes bytes, Op *op)
{
    static const Form cut_off = {"invalid", .flow = FLOW_INVALID, .does.execute = op_invalid};
    *op = (Op){.execute = op_invalid, .form = &cut_off, .prefix = -1};
    Decoded decoded;
    if (!codec_decode(f->program->codecs[set], bytes,
                      (Setting){.japanese = set == SET_FIELD && field_is_japanese(f->machine.program)},
                      &decoded))
        return false;

    const Shape *shape = decoded.shape;
    op->form = shape->form;
    op->execute = shape->form->does.execute;
    op->prefix = (int16_t)decoded.prefix;
    op->prefixed = decoded.prefixed;
    op->advance[OUTCOME_NEXT] = (int16_t)decoded.size;
    op->advance[OUTCOME_DERAIL] = decoded.prefixed;
    int32_t *arg = op->args;
    for (size_t i = 0; i < shape->operand_count; i++) {
        const Operand *operand = &shape->operands[i];
        if (operand->type == TYPE_FIXED || operand->unread) continue;
        *arg = operand->repeats || !operand->size ? (int32_t)decoded_offset(&decoded, i)
                                                  : decoded_value(&decoded, i, 0);
        if (operand->type == TYPE_TARGET) op->advance[OUTCOME_JUMP] = (int16_t)*arg;
        if (operand->type == TYPE_FLAG && decoded.prefix >= 0) *arg += 0x8000;
        arg++;
    }
    if (op->form->effects.concern == CONCERN_LIGHT) {
        bool has_block = BYTES_MATCH(bytes, decoded.size, "\x40");
        op->advance[OUTCOME_JUMP] =
            (int16_t)(decoded.size + (has_block ? 2 + bytes_le(bytes, decoded.size + 1, 1) : 0));
    }
    op->cancels_motion =
        set == SET_FIELD && op_accesses(f, op, CLEARS, KIND_CFLAG) && flag_mask(op->args[0]) == CFLAG_BUSY;
    return decoded.size <= INT16_MAX;
}

void dispatch_init(Field *f)
{
    static const uint8_t zeros[sizeof f->cache[0].raw];
    op_decode(f, SET_FIELD, (Bytes){zeros, sizeof zeros}, &f->cache[0]);
    for (size_t i = 1; i < OP_CACHE_SIZE; i++)
        f->cache[i] = f->cache[0];
}

static NEVER_INLINE const Op *refill(Field *f, uint32_t offset, Op *entry)
{
    Bytes bytes = bytes_from((Bytes){f->machine.bytes, RAM_SIZE}, offset);
    if (!op_decode(f, SET_FIELD, bytes, &f->long_op) ||
        f->long_op.advance[OUTCOME_NEXT] > (int)sizeof entry->raw)
        return &f->long_op;
    *entry = f->long_op;
    memcpy(&entry->raw, bytes.data, sizeof entry->raw);
    return entry;
}

/* An entry is good for as long as memory holds the bytes that it was decoded from. So nothing has to tell the
 * cache about a write to code, a scene load or a restored checkpoint. */
static ALWAYS_INLINE const Op *fetch(Field *f, uint32_t address)
{
    uint64_t raw;
    memcpy(&raw, f->machine.bytes + address % RAM_SIZE, sizeof raw);
    Op *entry = &f->cache[address % OP_CACHE_SIZE];
    return UNLIKELY(entry->raw != raw) ? refill(f, address % RAM_SIZE, entry) : entry;
}

bool dispatch_refuses(const Field *f, const Op *op, Node caller, Node target)
{
    return peek32(f, target + NODE_FLAGS) & CFLAG_BUSY && !peek16(f, scene_block(f) + SCENE_LOADING) &&
           script_id(f, caller) != ID_SYSTEM && !op->cancels_motion;
}

static Outcome execute_prefixed(Field *f, const Op *op, Node caller)
{
    Node target = op->prefix == script_id(f, caller) ? caller : node_resolve(f, op->prefix);
    if (!target) return OUTCOME_STAY; /* until it exists */
    if (cflags(f, target, CFLAG_BUSY) && dispatch_refuses(f, op, caller, target)) return OUTCOME_STAY;
    Outcome outcome = op->execute(f, op, target);
    if (UNLIKELY(outcome == OUTCOME_DERAIL)) HOST_CALL(f, "derail", "runs_as_code:hex", {op->prefix});
    if (UNLIKELY(machine_wants(&f->machine, EVENT_CROSS)) && target != caller && outcome != OUTCOME_STAY)
        machine_notify(&f->machine, EVENT_CROSS, op->prefix);
    return outcome;
}

static ALWAYS_INLINE int32_t wrap_pc(const Field *f, int32_t pc)
{
    return f->machine.bare ? (uint16_t)pc : (int16_t)pc;
}

Due dispatch_due(const Field *f, const Slice *slice, int32_t pc)
{
    if (slice->kind == SLICE_BARE || slice->kind == SLICE_AFTER_TEXT) return DUE_STEP;
    const Scene *scene = program_scene(f->machine.program, f->host->world.scene);
    uint32_t address = slice->base + (uint32_t)pc;
    if (scene->loose && (size_t)pc >= scene->bytes.count) return DUE_NOTHING;
    if (slice->kind != SLICE_RUNNER && starts_text((uint8_t)peek8(f, address))) return DUE_UNSHOWN_TEXT;
    return f->host->stalled_at[node_slot(slice->node)] == address ? DUE_RETRY : DUE_STEP;
}

/* Deals with an outcome that is more than a new pc. */
static void conclude(Field *f, Slice *slice, const Op *op, Outcome outcome)
{
    Machine *machine = &f->machine;
    int32_t pc = machine->site.at.pc, next = pc + op->advance[OUTCOME_NEXT];
    SliceResult result = SLICE_GOING;
    switch (outcome) {
    case OUTCOME_YIELD:
        write16(f, slice->node + NODE_PC, next);
        result = SLICE_ENDED;
        break;
    case OUTCOME_TEXT:
        machine->clock.step -= dispatch_due(f, slice, pc) == DUE_UNSHOWN_TEXT;
        result = SLICE_AT_TEXT;
        break;
    case OUTCOME_NESTED:
        slice->resume_pc = next;
        if (!slice_is_script(slice_top(f))) write16(f, slice->node + NODE_PC, next);
        break;
    case OUTCOME_FAULT: machine_stop(machine, STOP_FAULT, "%s", f->fault); break;
    default: f->host->stalled_at[node_slot(slice->node)] = slice->base + (uint32_t)pc; result = SLICE_STALLED;
    }
    if (slice->kind != SLICE_BARE)
        slice->result = result;
    else if (machine->open_ended && (result == SLICE_STALLED || result == SLICE_AT_TEXT))
        rest_check_bare(f);
}

/* In a scene, the game would read on into the next record. Pasted bytes have none. */
static bool is_cut_off(const Field *f, const Slice *slice, int32_t pc)
{
    if (slice->kind == SLICE_BARE || slice->record == NOWHERE ||
        !program_scene(f->machine.program, f->host->world.scene)->loose)
        return false;
    Code code = machine_code(&f->machine, f->host->world.scene, slice->record);
    return code_holds(&code, pc) && !field_decode(&code, pc, 0).mnemonic;
}

bool dispatch_arrive(Field *f, Due due, RecordMarks marks, uint64_t began)
{
    Machine *machine = &f->machine;
    bool announced =
        marks.flags[machine->site.at.pc] & MARK_BREAK || machine->clock.step >= machine->step_alarm;
    if (due == DUE_STEP && announced && machine->clock.moment != began)
        machine_notify(machine, EVENT_ARRIVE, NO_CONTEXT);
    return machine->clock.moment < machine->deadline;
}

void dispatch_begin(Field *f, Node node, Due due, RecordMarks marks)
{
    Machine *machine = &f->machine;
    f->retrying = due == DUE_RETRY;
    f->host->stalled_at[node_slot(node)] = 0;
    machine->clock.step += !f->retrying;
    if (due != DUE_STEP) return;
    machine_mark_run(machine, marks, machine->site.at.pc);
    machine_notify(machine, EVENT_EXECUTE, NO_CONTEXT);
}

typedef enum { GO_ON, UNIT_DONE, RUN_OVER } Clearance;

/* Everything that can come before an instruction, but for the plain case that the loop handles. */
static NEVER_INLINE Clearance clear_to_execute(Field *f, Slice *slice, RecordMarks marks, uint64_t began)
{
    Machine *machine = &f->machine;
    int32_t pc = machine->site.at.pc;
    Due due = dispatch_due(f, slice, pc);
    if (!dispatch_arrive(f, due, marks, began)) return RUN_OVER;

    if (due == DUE_NOTHING) {
        machine_stop(machine, STOP_END,
                     pc < 0 ? "a jump to before the start of the code" : "the end of the code");
        return RUN_OVER;
    }
    if (marks.flags[pc] & MARK_FRESH && is_cut_off(f, slice, pc)) {
        machine_stop(machine, STOP_FAULT, "the code ends in the middle of this instruction");
        return RUN_OVER;
    }
    if (slice->kind != SLICE_BARE && machine->clock.step - slice->first_step >= SLICE_STEP_LIMIT) {
        machine_stop(machine, STOP_FAULT, "a runaway: %d instructions with no yield, wait or text",
                     SLICE_STEP_LIMIT);
        slice->first_step = machine->clock.step; /* as a unit of its own, so that the user can go on */
        return UNIT_DONE;
    }
    dispatch_begin(f, slice->node, due, marks);
    if (slice->kind != SLICE_AFTER_TEXT) return GO_ON;
    runner_after_text(f, slice);
    return UNIT_DONE;
}

/* How many instructions can run before each needs clear_to_execute. */
static int64_t plain_steps(const Field *f, const Slice *slice)
{
    const Machine *machine = &f->machine;
    if (f->retrying || machine_wants(machine, EVENT_EXECUTE)) return 0;
    uint64_t end = MIN(machine->step_alarm,
                       slice->kind == SLICE_BARE ? INT64_MAX : slice->first_step + SLICE_STEP_LIMIT);
    return (int64_t)end - (int64_t)machine->clock.step;
}

bool dispatch_slice(Field *f, Slice *slice, uint64_t began)
{
    Machine *machine = &f->machine;
    const Node caller = f->caller = slice->node;
    const uint32_t base = f->base = slice->base;
    int32_t pc = wrap_pc(f, (int32_t)peek16(f, caller + NODE_PC));
    machine->site = (Site){BY_SCRIPT, script_id(f, caller), {f->host->world.scene, slice->record, pc}, 0};
    const RecordMarks marks = machine_marks(machine, machine->site.at);
    const uint32_t pc_offset = (caller + NODE_PC) % RAM_SIZE;
    const uint64_t first = machine->clock.moment;
    Clearance clearance = GO_ON;

    for (int64_t plain = 0;; machine->clock.moment++) {
        machine->site.at.pc = pc;
        if (UNLIKELY(marks.flags[pc] || --plain < 0 || machine->clock.moment >= machine->deadline)) {
            if ((clearance = clear_to_execute(f, slice, marks, began)) != GO_ON) break;
            plain = plain_steps(f, slice);
        } else {
            machine->clock.step++;
        }

        const Op *op = fetch(f, base + (uint32_t)pc);
        Outcome outcome = op->prefix < 0 ? op->execute(f, op, caller) : execute_prefixed(f, op, caller);
        if (outcome == OUTCOME_NEXT) { /* a branch of its own, so the next fetch need not wait for this one */
            pc += op->advance[OUTCOME_NEXT];
        } else if (op->advance[outcome]) {
            pc += op->advance[outcome];
        } else {
            conclude(f, slice, op, outcome);
            break;
        }
        if (UNLIKELY((uint32_t)pc > INT16_MAX)) pc = wrap_pc(f, pc);
        memory_write_uncounted(machine, pc_offset, 2, (uint32_t)pc);
    }
    memory_count_writes(machine, pc_offset, 2, machine->clock.moment - first);
    if (clearance == RUN_OVER) return false;
    machine->clock.moment++;
    return true;
}
