#include "field/describe.h"

#include "field/dispatch.h"
#include "field/nodes.h"
#include "field/ops.h"
#include "field/runner.h"
#include "formats/map.h"

static void add_context(const Field *f, Text *text, int32_t id)
{
    symbols_add_both(&f->machine.program->symbols, text, KIND_CONTEXT, id, f->host->world.scene);
}

/* Says what the busy context `node` is doing, as in "walk to (17,26)". */
static void add_motion(const Field *f, Node node, Text *text)
{
    Op op;
    Node actor = 0;
    if (!walk_motion(f, node, &op, &actor))
        text_add(text, "busy bit");
    else if (op.form->does.motion == walk_to_tile)
        text_printf(text, "walk to (%d,%d)", op.args[0] & 0x7F, op.args[1] & 0x7F);
    else if (op.form->does.motion)
        text_add(text, op.form->does.motion == walk_straight ? "walk" : "turn");
    else
        text_add(text, op.execute == op_hop           ? "hop"
                       : op.execute == op_crawl_start ? "text crawl"
                                                      : "palette fade");
}

static void describe_busy(const Field *f, Node node, Node target, Context *context, Text *text)
{
    text_add(text, target == node ? "its own " : "the ");
    add_motion(f, target, text);
    if (target != node) {
        text_add(text, " of ");
        add_context(f, text, context->held_by = node_id(f, target));
    }
    text_add(text, " to end");
    FORMAT(context->awaited, "ctx[0x%02x].cflag[%d]", node_id(f, target), __builtin_ctz(CFLAG_BUSY));
}

static void describe_flag(const Field *f, Kind kind, int32_t bit, Node owner, const char *change,
                          Context *context, Text *text)
{
    if (owner) text_printf(text, "ctx[0x%02x].", node_id(f, owner));
    text_printf(text, "%s[", kind_word(kind));
    kind_add_number(text, kind, bit);
    text_add_char(text, ']');
    FORMAT(context->awaited, "%s", text_string(text));
    const Symbol *symbol = symbols_find(&f->machine.program->symbols, kind, bit, EVERY_SCENE);
    text_printf(text, "%s%s to %s", symbol ? " " : "", symbol ? symbol->name : "", change);
}

static void describe_local_flag(const Field *f, const Op *op, Node target, Context *context, Text *text)
{
    int32_t bit = op->args[0] & 31;
    describe_flag(f, KIND_LFLAG, bit, target, "be set", context, text);
    if (bit > 15) text_add(text, ", but local flags end at 15");
    if (flag_mask(bit) != LFLAG_CLIP_END) return;
    if (peek_s16(f, target + NODE_CLIP) <= 0)
        text_add(text, ", but no clip is playing");
    else if (peek16(f, target + NODE_LOCAL_FLAGS) & LFLAG_HOLD)
        text_add(text, ", but the clip is held");
}

static const char *engine_wait(const Op *op)
{
    static const struct {
        const char *prefix, *words;
    } waits[] = {
        {"menu.reopen", "a menu that opens again each time it closes"},
        {"menu.", "a menu to close"},
        {"bgm.", "the music to load"},
        {"sfx.", "a sound bank to load"},
        {"xa.", "a streamed clip"},
        {"sound.", "a streamed clip"},
        {"camera.", "the camera's glide to end"},
        {"mode.", "a staged load"},
        {"pad.wait", "the confirm or cancel button"},
    };
    for (size_t i = 0; i < COUNT(waits); i++)
        if (op->form->flow == FLOW_WAIT && starts_with(op->form->mnemonic, waits[i].prefix))
            return waits[i].words;
    return op->form->flow == FLOW_BRANCH ? "its test to come out the other way"
                                         : "nothing: it jumps to itself for ever";
}

static void describe_wait(const Field *f, Node node, Context *context, Text *text)
{
    Op op;
    op_decode(f, ram_bytes(f, node_due_address(f, node)), &op);
    Node target = op.prefix < 0 || op.prefix == node_id(f, node) ? node : node_resolve(f, op.prefix);
    bool busy = peek32(f, target + NODE_FLAGS) & CFLAG_BUSY;
    bool on_busy_bit = op.execute == op_cflag_wait_clear && flag_mask(op.args[0]) == CFLAG_BUSY;
    if (target != node && target) context->held_by = node_id(f, target);

    if (!target) {
        text_printf(text, "context 0x%02x, which has gone", op.prefix);
    } else if (busy && (on_busy_bit || op.form->flow == FLOW_PARK ||
                        (op.prefix >= 0 && dispatch_refuses(f, &op, node, target)))) {
        describe_busy(f, node, target, context, text);
    } else if (op.form->flow == FLOW_PARK && peek32(f, target + NODE_MOTION) == 0) {
        add_context(f, text, node_id(f, target));
        text_add(text, " to accept a motion, which it never will: its motion field is 0");
    } else if (op.execute == op_wait) {
        int32_t left = MAX(op.args[0] - peek_s16(f, target + NODE_PROGRESS), 0);
        text_printf(text, "%d more frame%s of %d", left, plural(left), op.args[0]);
    } else if (op.execute == op_flag_wait_set || op.execute == op_flag_wait_clear) {
        describe_flag(f, KIND_FLAG, op.args[0], 0, op.execute == op_flag_wait_set ? "be set" : "clear",
                      context, text);
    } else if (op.execute == op_gflag_wait_clear) {
        describe_flag(f, KIND_GFLAG, op.args[0] & 31, 0, "clear", context, text);
    } else if (op.execute == op_cflag_wait_clear) {
        describe_flag(f, KIND_CFLAG, op.args[0] & 31, target, "clear", context, text);
    } else if (op.execute == op_lflag_wait_set) {
        describe_local_flag(f, &op, target, context, text);
    } else if (op.form->flow == FLOW_WAIT || op.advance[OUTCOME_JUMP] == 0) {
        bool leaving = f->host->world.request != REQUEST_NONE && op.form->flow != FLOW_WAIT;
        text_add(text, leaving                                                    ? "the scene to end"
                       : op.form->flow == FLOW_NEXT || op.form->flow == FLOW_PARK ? "its next turn"
                                                                                  : engine_wait(&op));
    } else {
        text_add(text, "its next turn");
    }
}

static void describe_text(const Field *f, Node node, Context *context, Text *text)
{
    Node speaker = box_speaker(f);
    if (speaker == node) {
        text_add(text,
                 box_options(f) && !f->host->world.answer ? "the player to choose" : "the text box to close");
    } else if (speaker) {
        add_context(f, text, context->held_by = node_id(f, speaker));
        text_add(text, " to finish speaking");
    } else {
        text_add(text, "the text box to be free");
    }
}

static bool is_in_slice(const Field *f, Node node)
{
    for (int i = 0; i < f->host->depth; i++)
        if (f->host->slices[i].node == node && f->host->slices[i].result == SLICE_GOING) return true;
    return false;
}

static const char *describe_state(const Field *f, Node node, Context *context, Text *text)
{
    uint32_t flags = peek32(f, node + NODE_FLAGS);
    if (node == player(f)) return player_is_locked(f) ? "locked" : "free";
    if (is_in_slice(f, node)) return "running";
    if (!(flags & CFLAG_ENGAGED)) {
        if (node_id(f, node) == ID_SYSTEM && player_is_locked(f)) text_add(text, "the player to be free");
        return "idle";
    }
    if (peek32(f, RAM_GLOBAL_FLAGS) & GFLAG_FREEZE_ACTORS && node_id(f, node) != ID_SYSTEM) {
        describe_flag(f, KIND_GFLAG, __builtin_ctz(GFLAG_FREEZE_ACTORS), 0, "clear", context, text);
    } else if (peek16(f, node + NODE_RUNNER) != RUNNER_CODE) {
        describe_text(f, node, context, text);
        return "text";
    } else if (f->host->stalled_at[node_slot(node)] == node_due_address(f, node)) {
        describe_wait(f, node, context, text);
    } else {
        return "ready";
    }
    return "waiting";
}

static Context describe_context(const Field *f, Node node)
{
    Site site = node_site(f, node, BY_SCRIPT);
    const Record *record = program_record(f->machine.program, site.at);
    Context context = {.id = node == player(f) ? ID_PLAYER : site.context,
                       .role = record ? record->role : "actor",
                       .at = site.at,
                       .held_by = NO_CONTEXT};
    Text text = {0};
    context.state = describe_state(f, node, &context, &text);
    FORMAT(context.waits_for, "%s", text_string(&text));

    Op op;
    Node actor = 0;
    if (peek32(f, node + NODE_FLAGS) & CFLAG_BUSY && walk_motion(f, node, &op, &actor) && actor == node) {
        text_truncate(&text, 0);
        add_motion(f, node, &text);
        Location starter;
        if (machine_locate(&f->machine, peek32(f, node + NODE_MOTION), &starter) &&
            starter.record != site.at.record) {
            const char *name = program_record_name(f->machine.program, starter);
            text_printf(&text, " by %s", name ? name : program_record(f->machine.program, starter)->label);
        }
        FORMAT(context.doing, "%s", text_string(&text));
        context.has_goal =
            op.form->does.motion == walk_to_tile || (op.execute == op_hop && (op.args[0] || op.args[1]));
        context.goal_x = op.args[0] & 0x7F;
        context.goal_z = op.args[1] & 0x7F;
    }
    array_free(&text);

    int32_t x = peek_s16(f, node + NODE_X), z = peek_s16(f, node + NODE_Z);
    context.x = x >> 7;
    context.z = z >> 7;
    context.on_stage = x > 0 && z > 0 && context.x < OFF_STAGE && context.z < OFF_STAGE &&
                       peek_s16(f, node + NODE_CLIP) != -1;
    return context;
}

void field_contexts(const Machine *machine, ContextList *contexts)
{
    const Field *f = as_const_field(machine);
    if (f->host->phase == PHASE_NO_SCENE) return;
    NodeList list;
    nodes_list_contexts(f, &list);
    for (size_t i = 0; i < list.count; i++)
        array_push(contexts, describe_context(f, list.items[i]));
    if (player(f)) array_push(contexts, describe_context(f, player(f)));
}

static bool has_idle_motion(const Field *f)
{
    list_each (node, f, RAM_ACTOR_LIST)
        if (peek32(f, node + NODE_IDLE_MOTION)) return true;
    return false;
}

void describe_stuck(Field *f)
{
    Machine *machine = &f->machine;
    ContextList contexts = {0};
    field_contexts(machine, &contexts);
    Text text = {0};
    const Context *blamed = NULL;
    array_each (context, &contexts) {
        if (context->at.record == NOWHERE || same(context->state, "idle")) continue;
        if (!blamed || (blamed->held_by != NO_CONTEXT && context->held_by == NO_CONTEXT)) blamed = context;
        text_printf(&text, "%s0x%02x %s at ", text.count ? "\n" : "", context->id,
                    context_name(machine, context));
        program_add_location(machine->program, &text, context->at, context->at.scene);
        if (context->awaited[0] || context->held_by != NO_CONTEXT || strstr(context->waits_for, "for ever"))
            text_printf(&text, " waits for %s", context->waits_for);
        else
            text_printf(&text, " goes round for ever, now waiting for %s",
                        context->waits_for[0] ? context->waits_for : "its next turn");
    }
    text_add(&text, blamed ? "\nNothing that is running will change that, and the player is locked."
                           : "the player is locked, and no script is left to free them.");
    if (has_idle_motion(f))
        text_add(
            &text,
            " This scene has idle-motion programs, which can write flags and which the stub does not run.");
    if (blamed) machine->site = (Site){BY_SCRIPT, blamed->id, blamed->at, 0};
    machine_stop(machine, STOP_STUCK, "%s", text_string(&text));
    array_free(&text);
    array_free(&contexts);
}

void field_stage(const Machine *machine, uint8_t *tiles)
{
    Bytes map = resident_map(as_const_field(machine));
    for (int z = 0; z < STAGE_TILES; z++) {
        for (int x = 0; x < STAGE_TILES; x++) {
            unsigned walls = map_walls(map, x, z + 1); /* collision reads the row after the one stood on */
            tiles[z * STAGE_TILES + x] = walls == 15 ? TILE_WALL : walls ? TILE_PART_WALL : TILE_FLOOR;
        }
    }
    Trigger row;
    for (TriggerKind kind = TRIGGER_TELEPORT; kind <= TRIGGER_RECORD; kind++)
        for (size_t i = 0; map_trigger(map, kind, i, &row); i++)
            if (row.x < STAGE_TILES && row.z < STAGE_TILES && (kind == TRIGGER_TELEPORT || row.gate))
                tiles[row.z * STAGE_TILES + row.x] = kind == TRIGGER_TELEPORT ? TILE_TELEPORT : TILE_TRIGGER;
}
