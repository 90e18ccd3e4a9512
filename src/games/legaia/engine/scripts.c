/* Follows the game's three dispatchers and its runner, so that steps, slices and events are as under the
 * stub. */
#include "games/legaia/engine/parts.h"
#include "games/legaia/formats/map.h"
#include "games/legaia/isa/listing.h"
#include "games/legaia/turn/ambient.h"
#include "games/legaia/turn/dispatch.h"
#include "games/legaia/turn/runner.h"
#include "games/legaia/world/services.h"

/* More than the game's loops take between two calls of the dispatcher. */
enum { LOOP_INSTRUCTIONS = 32 };

void engine_check_layout(Field *f)
{
    NodeList contexts = nodes_list_contexts(f);
    uint64_t layout = player(f);
    array_each (node, &contexts)
        layout = layout * 0x100000001B3 + ((uint64_t)script_id(f, *node) << 32 | *node);
    if (layout == engine_of(f)->layout) return;
    engine_of(f)->layout = layout;
    machine_notify(&f->machine, EVENT_LAYOUT, NO_CONTEXT);
}

static bool is_within(const Field *f, RoutineKind kind)
{
    return routine_top(f) && routine_top(f)->kind == kind;
}

/* What starts now may do so from inside an instruction. */
static bool begin(Field *f, Activation routine)
{
    prediction_settle(f, true, 0);
    return processor_follow(f, routine);
}

static void tell_of_finish(Field *f, Node node)
{
    f->machine.site = node_site(f, node, BY_SCRIPT);
    machine_notify(&f->machine, EVENT_FINISH, node_id(f, node) == ID_SYSTEM);
}

/* Field scripts. */

static void begin_turn(Field *f)
{
    Node node = argument(f, 0);
    verifier_hear(f, TURN_BEGINS);
    processor_follow(
        f, (Activation){ROUTINE_RUNNER, .node = node, peek_s16(f, node + NODE_PC), peek32(f, RAM_BOX)});
}

static void end_turn(Field *f, Activation turn)
{
    Node node = turn.node;
    if (slice_top(f) && slice_top(f)->node == node) f->host->depth--; /* its text */
    f->machine.site = node_site(f, node, BY_HOST);
    if (peek16(f, node + NODE_RUNNER) == RUNNER_IN_BOX && peek32(f, RAM_BOX) != turn.before) box_log_page(f);
    if (!(peek32(f, node + NODE_FLAGS) & CFLAG_ENGAGED) && !peek16(f, node + NODE_ENGAGEMENTS)) {
        node_forget_leak(f, node);
        tell_of_finish(f, node);
    }
}

static void begin_instruction(Field *f)
{
    Node node = argument(f, 2);
    SliceKind kind = is_within(f, ROUTINE_RUNNER) ? SLICE_RUNNER
                     : f->host->depth             ? SLICE_NESTED
                                                  : SLICE_PROLOGUE;
    Activation call = {ROUTINE_DISPATCHER,
                       .node = node,
                       peek_s16(f, node + NODE_PC),
                       peek32(f, RAM_MENU),
                       peek32(f, node + NODE_SCRIPT),
                       peek8(f, node_due_address(f, node))};
    if (!begin(f, call)) return;
    engine_check_layout(f);
    slice_push(f, kind, node);
    engine_of(f)->is_due = true;
}

/* Whether the game's loop goes on to another instruction, after the one at `pc` has returned `next_pc`. */
static bool slice_goes_on(const Field *f, uint32_t base, int32_t pc, int32_t next_pc)
{
    return next_pc != pc && peek8(f, base + (uint32_t)pc) != YIELD &&
           !starts_text((uint8_t)peek8(f, base + (uint32_t)next_pc));
}

static int32_t returned_pc(const Field *f)
{
    return (int16_t)r3000_register(&engine_of(f)->cpu, REG_V0);
}

static void end_instruction(Field *f, Activation call)
{
    if (!slice_top(f)) return;
    Slice slice = *slice_top(f);
    int32_t pc = call.argument, next_pc = returned_pc(f);
    f->machine.site = (Site){BY_SCRIPT, node_id(f, call.node), {f->host->world.scene, slice.record, pc}, 0};
    prediction_settle(f, false, next_pc);
    if (!call.before && menu_in_use(f)) {
        services_retire(f, TICK_MENU);
        menu_open(f);
    }
    engine_note_request(f);
    verifier_hear(f, INSTRUCTION_ENDS);
    f->host->depth--;
    f->host->stalled_at[node_slot(call.node)] = next_pc == pc ? slice.base + (uint32_t)pc : 0;
    if (slice.kind != SLICE_RUNNER && !slice_goes_on(f, slice.base, pc, next_pc))
        tell_of_finish(f, call.node);
}

/* The dispatcher sees neither a page nor the control or choice after it, but each is a step. */
static void begin_text(Field *f)
{
    if (!is_within(f, ROUTINE_RUNNER) || f->host->depth) return;
    slice_push(f, SLICE_RUNNER, routine_top(f)->node);
    engine_of(f)->is_due = true;
}

static void begin_after_text(Field *f)
{
    Node node = argument(f, 0);
    if (is_within(f, ROUTINE_RUNNER)) runner_mark_page(f, node, routine_top(f)->argument);
    if (!runner_goes_on_after_text(f, node) || !begin(f, (Activation){ROUTINE_AFTER_TEXT, .node = node}))
        return;
    slice_push(f, SLICE_AFTER_TEXT, node);
    engine_of(f)->is_due = true;
}

static void begin_walk(Field *f)
{
    processor_follow(f, (Activation){ROUTINE_WALK, .node = argument(f, 0)});
}

/* Cutscenes. */

static Node last_system_node(const Field *f)
{
    return peek32(f, peek32(f, RAM_SYSTEM_LIST) + NODE_TICK);
}

static void begin_spawn(Field *f)
{
    int32_t x = (int32_t)argument(f, 0), z = (int32_t)argument(f, 1);
    uint32_t index = argument(f, 2);
    if (!argument(f, 3) || index >= (uint32_t)loaded_man(f)->counts[PARTITION_CUTSCENES]) return;
    int record = man_flat_index(loaded_man(f), PARTITION_CUTSCENES, (int)index);
    Trigger trigger;
    if (!f->host->depth && map_trigger_at(resident_map(f), TRIGGER_RECORD, x, z, &trigger) &&
        trigger.record == index)
        player_log_trigger(f, x, z, record);
    processor_follow(f, (Activation){ROUTINE_SPAWN, .argument = record, last_system_node(f)});
}

static void end_spawn(Field *f, Activation spawn)
{
    f->machine.site = engine_site(f);
    engine_check_layout(f);
    if (last_system_node(f) != spawn.before)
        node_announce_cutscene(f, spawn.argument);
    else if (!f->host->depth)
        node_gates_allow(f, spawn.argument, NULL); /* to log which has refused */
}

/* Effects and idle motion. */

static void begin_background(Field *f, Slice slice)
{
    if (begin(f, (Activation){ROUTINE_BACKGROUND, .node = slice.node}))
        f->host->slices[f->host->depth++] = slice;
}

static void begin_effect(Field *f)
{
    Slice slice = effect_slice(f, argument(f, 0));
    const Record *record = program_record(f->machine.program, (Location){f->host->world.scene, slice.record});
    if (f->host->depth && record) machine_notify(&f->machine, EVENT_SPAWN, record->context);
    begin_background(f, slice);
}

static void begin_idle_motion(Field *f)
{
    if (!idle_is_paused(f, argument(f, 0))) begin_background(f, idle_slice(f, argument(f, 0)));
}

static void begin_background_instruction(Field *f)
{
    engine_of(f)->is_due = is_within(f, ROUTINE_BACKGROUND) && slice_top(f);
}

static void end_background(Field *f, Activation turn)
{
    if (!slice_top(f)) return;
    f->machine.site = engine_site(f);
    f->host->depth--;
    machine_notify(&f->machine, EVENT_FINISH, !node_is_dead(f, turn.node));
}

const Hook script_hooks[] = {
    {CODE_RUNNER, begin_turn},
    {CODE_DISPATCHER, begin_instruction},
    {CODE_RUNNER_AT_TEXT, begin_text},
    {CODE_AFTER_TEXT, begin_after_text},
    {CODE_WALK, begin_walk},
    {CODE_SPAWN_CUTSCENE, begin_spawn},
    {CODE_EFFECT, begin_effect},
    {CODE_EFFECT_NEXT, begin_background_instruction},
    {CODE_IDLE, begin_idle_motion},
    {CODE_IDLE_NEXT, begin_background_instruction},
    {0},
};

void routine_returned(Field *f, Activation routine)
{
    switch (routine.kind) {
    case ROUTINE_RUNNER: end_turn(f, routine); break;
    case ROUTINE_DISPATCHER: end_instruction(f, routine); break;
    case ROUTINE_AFTER_TEXT: f->host->depth -= f->host->depth > 0; break;
    case ROUTINE_BACKGROUND: end_background(f, routine); break;
    case ROUTINE_SPAWN: end_spawn(f, routine); break;
    default: break;
    }
}

/* One instruction. */

/* Runs until another instruction is due, or the routines are fewer than `depth`. False if it could not. */
static bool run_within(Field *f, int depth)
{
    const EngineState *engine = engine_of(f);
    while (!engine->is_due && engine->depth >= depth)
        if (!processor_advance(f, UINT64_MAX, false)) return false;
    return true;
}

/* The dispatcher's caller stores the pc, and may end the turn. That is the instruction's doing too. */
static void dispatch(Field *f, const Slice *slice)
{
    const EngineState *engine = engine_of(f);
    const Activation call = *routine_top(f);
    const uint32_t base = slice->base;
    bool is_in_turn = engine->depth > 1 && routine_top(f)[-1].kind == ROUTINE_RUNNER;
    if (call.kind == ROUTINE_DISPATCHER) {
        verifier_hear(f, INSTRUCTION_BEGINS);
        prediction_make(f);
    }
    if (!run_within(f, engine->depth - is_in_turn) || call.kind != ROUTINE_DISPATCHER || is_in_turn) return;

    int32_t next_pc = returned_pc(f);
    bool goes_on = slice_goes_on(f, base, call.argument, next_pc);
    for (int i = 0; i < LOOP_INSTRUCTIONS && !engine->is_due && engine->depth; i++)
        if ((!goes_on && peek_s16(f, call.node + NODE_PC) == next_pc) || !processor_advance(f, 1, false))
            break;
}

static bool begin_step(Field *f, const Slice *slice, uint64_t began)
{
    Location at = (f->machine.site = engine_site(f)).at;
    Due due = dispatch_due(f, slice, at.pc);
    RecordMarks marks = machine_marks(&f->machine, at);
    if (!dispatch_arrive(f, due, marks, began)) return false;
    dispatch_begin(f, slice->node, due, marks);
    return true;
}

/* Whether the user has changed the instruction that is due, since the game called its dispatcher for it. */
static bool has_been_moved(const Field *f)
{
    const Activation *call = routine_top(f);
    return call->kind == ROUTINE_DISPATCHER && (peek_s16(f, call->node + NODE_PC) != call->argument ||
                                                peek32(f, call->node + NODE_SCRIPT) != call->script ||
                                                peek8(f, node_due_address(f, call->node)) != call->opcode);
}

/* Returns as if from an instruction that had jumped there. Each of the game's loops keeps the opcode and the
 * pc in two neighbouring saved registers, and the script in another. */
static void dispatch_afresh(Field *f)
{
    EngineState *engine = engine_of(f);
    const Activation call = engine->routines[--engine->depth];
    int32_t pc = peek_s16(f, call.node + NODE_PC);
    r3000_return(&engine->cpu, (uint32_t)pc);
    for (uint32_t *saved = &engine->cpu.r[REG_S0]; saved < &engine->cpu.r[REG_S7]; saved++) {
        if (saved[0] == call.script) saved[0] = peek32(f, call.node + NODE_SCRIPT);
        if (saved[0] != call.opcode || saved[1] != (uint32_t)call.argument) continue;
        saved[0] = 0x24; /* any that does not end the turn */
        saved[1] = (uint32_t)~pc;
    }
    engine->is_due = false;
    f->host->depth--;
    for (int i = 0; i < LOOP_INSTRUCTIONS && !engine->is_due && engine->depth; i++)
        if (!processor_advance(f, 1, false)) break;
}

bool instruction_run(Field *f, uint64_t began)
{
    Machine *machine = &f->machine;
    if (has_been_moved(f) && machine->clock.moment < machine->deadline) dispatch_afresh(f);
    if (!engine_of(f)->runs || !engine_is_at_instruction(f)) return true;
    const Slice *slice = slice_top(f);
    if (slice_is_script(slice) ? !begin_step(f, slice, began) : !ambient_begin(f, slice, began)) return false;

    Site site = machine->site;
    engine_of(f)->is_due = false;
    f->tools->instruction = &site;
    dispatch(f, slice);
    f->tools->instruction = NULL;
    f->tools->prediction.is_pending = false;
    machine->clock.moment++;
    return true;
}
