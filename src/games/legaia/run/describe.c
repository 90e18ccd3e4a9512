#include "games/legaia/run/describe.h"

#include "games/legaia/state/host.h"
#include "games/legaia/state/nodes.h"
#include "games/legaia/turn/ambient.h"
#include "games/legaia/turn/dispatch.h"
#include "games/legaia/world/services.h"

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
    else
        text_add(text, op.form->effects.words);
}

static void add_place(const Field *f, Location at, Text *text)
{
    program_add_location(f->machine.program, text, at, at.scene);
}

/* The player's walk or turn is stepped by the script that began it, which the system script cannot do. */
static bool is_stranded(const Field *f, Node node)
{
    Op op;
    Node actor = 0;
    if (!walk_motion(f, node, &op, &actor) || actor != player(f)) return false;
    if (op.form->effects.concern == CONCERN_CRAWL) return node != actor && !node_with_tick(f, TICK_CRAWL);

    NodeList contexts = nodes_list_contexts(f);
    array_each (each, &contexts)
        if (peek32(f, *each + NODE_TICK) == TICK_ACTOR && peek32(f, *each + NODE_FLAGS) & CFLAG_BUSY &&
            peek32(f, *each + NODE_MOTION) == peek32(f, node + NODE_MOTION))
            return false;
    return op.form->does.motion;
}

static void add_stranding(const Field *f, Node node, Text *text)
{
    Site start = node_motion_site(f, node);
    text_add(text, ", which it never will: it began at ");
    add_place(f, start.at, text);
    text_add(text, !(peek32(f, player(f) + NODE_FLAGS) & CFLAG_BUSY) ? ", and its end frees only the player"
                   : start.context == ID_SYSTEM ? ", and the system script cannot move the player"
                                                : ", and stopped when that script ended");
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
    if (crawl_is_paused(f)) text_add(text, ", and the crawl is paused");
    if (is_stranded(f, target)) {
        add_stranding(f, target, text);
        context->is_hopeless = true;
        return;
    }
    Reference busy = {KIND_CFLAG, .id = __builtin_ctz(CFLAG_BUSY), .owner = node_id(f, target)};
    context->awaited = span_of_flag(f->machine.program, &busy);
}

static void describe_flag(const Field *f, Kind kind, int32_t bit, Node owner, const char *change,
                          Context *context, Text *text)
{
    Reference flag = {kind, .id = bit, .owner = owner ? node_id(f, owner) : NO_CONTEXT};
    context->awaited = span_of_flag(f->machine.program, &flag);
    reference_add_name(f->machine.program, EVERY_SCENE, &flag, text);
    text_printf(text, " to %s", change);
}

static void describe_local_flag(const Field *f, const Op *op, Node target, Context *context, Text *text)
{
    int32_t bit = op->args[0] & 31;
    describe_flag(f, KIND_LFLAG, bit, target, "be set", context, text);
    if (bit > 15) text_add(text, ", but local flags end at 15");
    if (flag_mask(bit) != LFLAG_CLIP_END) return;
    if (peek_s16(f, target + NODE_CLIP) <= 0)
        text_add(text, ", but no clip is playing; `model.set` stops one");
    else if (peek16(f, target + NODE_LOCAL_FLAGS) & LFLAG_HOLD)
        text_add(text, ", but the clip is held");
}

static void describe_flag_wait(const Field *f, const Op *op, Node target, Context *context, Text *text)
{
    const Shape *shape = &f->program->codecs[SET_FIELD]->shapes[op->form - field_forms];
    Kind kind = shape->operands[shape->operand_count - 1].kind;
    if (kind == KIND_LFLAG)
        describe_local_flag(f, op, target, context, text);
    else
        describe_flag(f, kind, kind == KIND_FLAG ? op->args[0] : op->args[0] & 31,
                      kind == KIND_CFLAG ? target : 0,
                      op->form->effects.access == AWAITS_SET ? "be set" : "clear", context, text);
    if (kind == KIND_FLAG && op->form->effects.access == AWAITS_SET && countdown_will_set(f, op->args[0]))
        text_add(text, ", but the countdown stands still while a script holds the player");
}

static const char *other_wait(const Field *f, const Op *op)
{
    if (op->form->flow == FLOW_WAIT) return op->form->effects.words;
    if (op->form->flow == FLOW_INVALID) return "nothing: the instruction is invalid";
    if (op->advance[OUTCOME_JUMP] || (op->form->flow != FLOW_JUMP && op->form->flow != FLOW_BRANCH))
        return "its next turn";
    if (f->host->world.request != REQUEST_NONE) return "the scene to end";
    return op->form->flow == FLOW_BRANCH ? "its test to come out the other way"
                                         : "nothing: it jumps to itself for ever";
}

static void describe_wait(const Field *f, Node node, Context *context, Text *text)
{
    Op op;
    op_decode(f, SET_FIELD, ram_bytes(f, node_due_address(f, node)), &op);
    const Effects *effects = &op.form->effects;
    Node target = op.prefix < 0 || op.prefix == node_id(f, node) ? node : node_resolve(f, op.prefix);
    bool busy = peek32(f, target + NODE_FLAGS) & CFLAG_BUSY;
    bool on_busy_bit = op_accesses(f, &op, AWAITS_CLEAR, KIND_CFLAG) && flag_mask(op.args[0]) == CFLAG_BUSY;
    if (target != node && target) context->held_by = node_id(f, target);

    if (!target) {
        text_add(text, "context ");
        add_context(f, text, op.prefix);
        text_add(text, " to exist, as its prefix names it");
        context->is_hopeless = true;
    } else if (busy && (on_busy_bit || op.form->flow == FLOW_PARK ||
                        (op.prefix >= 0 && dispatch_refuses(f, &op, node, target)))) {
        describe_busy(f, node, target, context, text);
    } else if (op.form->flow == FLOW_PARK && peek32(f, target + NODE_MOTION) == 0 && target != player(f)) {
        text_add(text, peek_s16(f, target + NODE_CLIP) == -1
                           ? "its own motion to start, which it never will: a cutscene has no body to move"
                           : "a motion to start, which it never will: its motion field is 0");
        context->is_hopeless = true;
    } else if (effects->traits & TIMED) {
        int32_t left = MAX(op.args[0] - peek_s16(f, target + NODE_PROGRESS), 0);
        text_printf(text, "%d more frame%s of %d", left, plural(left), op.args[0]);
    } else if (effects->access == AWAITS_SET || effects->access == AWAITS_CLEAR) {
        describe_flag_wait(f, &op, target, context, text);
    } else {
        text_add(text, other_wait(f, &op));
        context->is_hopeless =
            op.form->flow == FLOW_INVALID || (op.form->flow == FLOW_JUMP && !op.advance[OUTCOME_JUMP]);
    }
}

/* With no script engaged, only a lost share of the count can keep the player locked. */
static bool lock_is_lost(const Field *f)
{
    NodeList contexts = nodes_list_contexts(f);
    for (size_t i = 0; i < contexts.count; i++)
        if (peek32(f, contexts.items[i] + NODE_FLAGS) & CFLAG_ENGAGED) return false;
    return peek16(f, scene_block(f) + SCENE_ENGAGEMENTS) && f->host->leak.kind;
}

static void describe_lost_lock(const Field *f, Text *text)
{
    static const char *const causes[] = {
        [LEAK_DIED] = "a script died holding it, by the instruction at ",
        [LEAK_DISENGAGED] = "a script was stopped while it held it, by the instruction at ",
        [LEAK_RESPAWNED] = "a script was reset while it held it, by the instruction at ",
        [LEAK_RETURN] =
            "the game lost count of it, as a battle, minigame or movie began while a script stood at ",
    };
    text_printf(text, "the lock to end, which it never will: %s", causes[f->host->leak.kind]);
    add_place(f, f->host->leak.site.at, text);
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

static ContextState describe_state(const Field *f, Node node, Context *context, Text *text)
{
    uint32_t flags = peek32(f, node + NODE_FLAGS);
    if (node == player(f) && player_is_locked(f) && lock_is_lost(f)) describe_lost_lock(f, text);
    if (node == player(f)) return player_is_locked(f) ? CONTEXT_LOCKED : CONTEXT_FREE;
    if (is_in_slice(f, node)) return CONTEXT_RUNNING;
    if (!(flags & CFLAG_ENGAGED)) {
        if (node_id(f, node) == ID_SYSTEM && player_is_locked(f)) text_add(text, "the player to be free");
        return CONTEXT_IDLE;
    }
    if (peek32(f, RAM_GLOBAL_FLAGS) & GFLAG_FREEZE_ACTORS && node_id(f, node) != ID_SYSTEM) {
        describe_flag(f, KIND_GFLAG, __builtin_ctz(GFLAG_FREEZE_ACTORS), 0, "clear", context, text);
    } else if (peek16(f, node + NODE_RUNNER) != RUNNER_CODE) {
        describe_text(f, node, context, text);
        return CONTEXT_TEXT;
    } else if (f->host->stalled_at[node_slot(node)] == node_due_address(f, node)) {
        describe_wait(f, node, context, text);
    } else {
        return CONTEXT_READY;
    }
    return CONTEXT_WAITING;
}

static Context describe_context(const Field *f, Node node)
{
    Site site = node_site(f, node, BY_SCRIPT);
    const Record *record = program_record(f->machine.program, site.at);
    Context context = {
        .id = site.context, .role = record ? record->role : "actor", .at = site.at, .held_by = NO_CONTEXT};
    SCOPED Text text = {0};
    context.state = describe_state(f, node, &context, &text);
    FORMAT(context.waits_for, "%s", text_string(&text));

    Op op;
    Node actor = 0;
    if (peek32(f, node + NODE_FLAGS) & CFLAG_BUSY && walk_motion(f, node, &op, &actor) && actor == node) {
        text_truncate(&text, 0);
        add_motion(f, node, &text);
        context.motion = node_motion_site(f, node);
        context.is_moved = context.motion.agent == BY_MOTION;
        Location starter = context.motion.at;
        if (context.is_moved && starter.record != site.at.record) {
            const char *name = program_record_name(f->machine.program, starter);
            text_printf(&text, " by %s", name ? name : program_record(f->machine.program, starter)->label);
        }
        FORMAT(context.doing, "%s", text_string(&text));
        context.has_goal =
            op.form->effects.traits & TO_TILE && (op.form->does.motion || op.args[0] || op.args[1]);
        context.goal_x = op.args[0] & 0x7F;
        context.goal_z = op.args[1] & 0x7F;
    }

    int32_t x = peek_s16(f, node + NODE_X), z = peek_s16(f, node + NODE_Z);
    context.x = x >> 7;
    context.z = z >> 7;
    context.facing =
        (int)((peek16(f, node + NODE_HEADING) + (FULL_TURN + COMPASS_STEP) / 2) % FULL_TURN / COMPASS_STEP);
    context.on_stage = x > 0 && z > 0 && context.x < OFF_STAGE && context.z < OFF_STAGE &&
                       peek_s16(f, node + NODE_CLIP) != -1;
    return context;
}

static ContextState describe_background_state(const Field *f, const Slice *slice, Context *context)
{
    for (int i = 0; i < f->host->depth; i++)
        if (f->host->slices[i].node == slice->node && f->host->slices[i].kind == slice->kind &&
            f->host->slices[i].result == SLICE_GOING)
            return CONTEXT_RUNNING;
    if (slice->kind == SLICE_EFFECT) {
        int32_t left = MAX(peek_s16(f, slice->node + EFFECT_TIMER), 0) / 8;
        FORMAT(context->waits_for, left ? "%d more frame%s" : "the next tick", left, plural(left));
        return CONTEXT_WAITING;
    }
    Op op;
    SCOPED Text actor = {0};
    op_decode(f, SET_IDLE, ram_bytes(f, slice->base + (uint32_t)context->at.pc), &op);
    add_context(f, &actor, node_id(f, slice->node));
    FORMAT(context->doing, "%s of %s", op.form->effects.words ? op.form->effects.words : "motion",
           text_string(&actor));
    return idle_is_paused(f, slice->node) ? CONTEXT_IDLE : CONTEXT_READY;
}

static void add_background(const Field *f, Slice slice, ContextList *contexts)
{
    Site site = ambient_site(f, &slice);
    const Record *record = program_record(f->machine.program, site.at);
    if (!record || node_is_dead(f, slice.node)) return;
    Context context = {site.context, record->role, site.at, .held_by = NO_CONTEXT, .in_background = true};
    context.at.pc = MAX(context.at.pc, record->entry);
    context.state = describe_background_state(f, &slice, &context);
    array_push(contexts, context);
}

void field_contexts(const Machine *machine, ContextList *contexts)
{
    const Field *f = as_const_field(machine);
    if (f->host->phase == PHASE_NO_SCENE) return;
    NodeList list = nodes_list_contexts(f);
    for (size_t i = 0; i < list.count; i++)
        array_push(contexts, describe_context(f, list.items[i]));
    if (player(f)) array_push(contexts, describe_context(f, player(f)));
    if (machine->bare) return;
    list_each (actor, f, RAM_ACTOR_LIST)
        if (peek32(f, actor + NODE_IDLE_MOTION) && peek32(f, actor + NODE_TICK) == TICK_ACTOR)
            add_background(f, idle_slice(f, actor), contexts);
    list_each (effect, f, RAM_EFFECT_LIST)
        if (peek32(f, effect + NODE_TICK) == TICK_EFFECT)
            add_background(f, effect_slice(f, effect), contexts);
}

static void add_wait(const Field *f, const Context *context, Text *text)
{
    text_printf(text, "0x%02x %s at ", context->id, context_name(&f->machine, context));
    add_place(f, context->at, text);
    if (context->awaited.variable || context->held_by != NO_CONTEXT || context->is_hopeless)
        text_printf(text, " waits for %s\n", context->waits_for);
    else
        text_printf(text, " goes round for ever, now waiting for %s\n",
                    context->waits_for[0] ? context->waits_for : "its next turn");
}

void describe_stuck(Field *f, Text *text)
{
    SCOPED ContextList contexts = {0};
    field_contexts(&f->machine, &contexts);
    const Context *blamed = NULL;
    array_each (context, &contexts) {
        if (!context_is_engaged(context)) continue;
        if (!blamed || (blamed->held_by != NO_CONTEXT && context->held_by == NO_CONTEXT)) blamed = context;
        add_wait(f, context, text);
    }
    if (blamed) {
        text_add(text, "Nothing that is running will change that, and the player is locked.");
        f->machine.site = (Site){BY_SCRIPT, blamed->id, blamed->at, 0};
    } else if (lock_is_lost(f)) {
        text_add(text, "the player waits for ");
        describe_lost_lock(f, text);
        f->machine.site = f->host->leak.site;
    } else {
        text_add(text, "the player is locked, and no script is left to free them.");
    }
    if (blamed && f->host->lacks_effects)
        text_add(text, " An effect program that was started might, but the scene's are not loaded.");
}

void describe_replay(Field *f, int record, uint64_t period, bool holds_player, Text *text)
{
    const Record *cutscene = program_record_at(f->machine.program, f->host->world.scene, record);
    text_printf(text, "%s, context ", cutscene->label);
    add_context(f, text, cutscene->context);
    text_add(text, ", loops: it starts again and again");
    if (period) text_printf(text, ", every %llu frames", (unsigned long long)period);
    text_add(text, holds_player ? ", and the player never gets to act"
                                : "; nothing else happens until the player acts");
    if (holds_player)
        f->machine.site =
            (Site){BY_SCRIPT, cutscene->context, {f->host->world.scene, record, cutscene->entry}, 0};
}
