#include "game/act.h"

#include "game/usage.h"
#include "machine/memory.h"

/* The instruction that a pc of this value would mean. */
static Location place_of_pc(const Machine *machine, const Span *item, int32_t pc)
{
    Location at = NO_LOCATION;
    Context context;
    if (machine->program->type->shares_space)
        scene_locate(program_scene(machine->program, machine_scene(machine)), pc, &at);
    else if (machine_context(machine, (int)item->id, &context))
        at = (Location){context.at.scene, context.at.record, pc};
    return at;
}

bool act_can_set(const Machine *machine, const Span *span, const char *typed, int64_t value, Error *error)
{
    Place place;
    if (!span_place(machine, span, span->count - 1, &place, error)) return false;
    bool is_flag = variable_is_bank(span->variable);
    int64_t high = is_flag ? 1 : place.mask, low = is_flag ? 0 : -(high + 1) / 2;
    if (value < low || value > high)
        return fail(error, "`%s` holds %lld to %lld, not %lld", typed, (long long)low, (long long)high,
                    (long long)value);
    return span->count <= SET_ITEMS_LIMIT ||
           fail(error, "at most %d items can be set at once", SET_ITEMS_LIMIT);
}

Act act_set(const Machine *machine, Span item, int64_t value)
{
    return (Act){ACT_SET, item, value,
                 .args.at = item.variable->is_pc ? place_of_pc(machine, &item, (int32_t)value) : NO_LOCATION};
}

Act act_verb(const Verb *verb, int64_t value)
{
    return (Act){ACT_VERB, .verb = verb, .args = {{value}, 1, .at = NO_LOCATION}};
}

Act act_plain_verb(const Verb *verb)
{
    return (Act){ACT_VERB, .verb = verb, .args.at = NO_LOCATION};
}

static bool perform_set(const Act *act, Machine *machine, Error *error)
{
    Place place;
    if (!span_place(machine, &act->item, 0, &place, error)) return false;
    memory_learn(machine, place);
    memory_write(machine, place.offset, place.size, place.mask,
                 (uint32_t)act->value << __builtin_ctz(place.mask));
    return true;
}

/* Memory can be banked, so the bytes go in as runs that lie together in the block. */
static bool perform_write(const Act *act, Machine *machine, Error *error)
{
    int64_t address = act->address;
    uint32_t offset = 0, next = 0, count = (uint32_t)act->bytes.count;
    for (uint32_t i = 0; i < count; i++)
        if (!machine_require_byte(machine, address + i, &offset, error)) return false;

    for (uint32_t done = 0, size; done < count; done += size) {
        machine_translate(machine, address + done, 1, &offset);
        for (size = 0; done + size < count && machine_translate(machine, address + done + size, 1, &next) &&
                       next == offset + size;
             size++)
            memory_learn(machine, (Place){next, 1, UINT8_MAX, false});
        memory_copy(machine, offset, bytes_slice(buffer_bytes(&act->bytes), done, size));
    }
    return true;
}

bool act_store(const Act *act, Machine *machine, Error *error)
{
    if (!(act->kind == ACT_SET ? perform_set : perform_write)(act, machine, error)) return false;
    machine_notify(machine, EVENT_LAYOUT, NO_CONTEXT); /* it may have changed an id or a link */
    return true;
}

bool act_perform(const Act *act, Machine *machine, Error *error)
{
    machine->site = site_of_nobody(BY_USER, machine_scene(machine));
    return act->verb ? act->verb->perform(machine, &act->args, error) : act_store(act, machine, error);
}

bool act_equal(const Act *a, const Act *b)
{
    return a->kind == b->kind && span_equal(&a->item, &b->item) && a->value == b->value &&
           a->address == b->address && bytes_equal(buffer_bytes(&a->bytes), buffer_bytes(&b->bytes)) &&
           a->verb == b->verb && a->args.count == b->args.count && a->args.force == b->args.force &&
           memcmp(a->args.values, b->args.values, sizeof a->args.values) == 0 &&
           location_equal(a->args.at, b->args.at);
}

static void add_set(const Act *act, Text *text)
{
    text_add(text, "set ");
    span_add_expression(&act->item, text);
    text_add(text, " = ");
    kind_add_number(text, span_value_kind(&act->item), act->value);
}

static bool walks_to_tile(const Act *act)
{
    return verb_walks(act->verb) && act->args.count > 1;
}

static void add_verb(Program *program, const Act *act, const char *name, Text *text)
{
    Parameter parameters[ARGS_LIMIT];
    size_t declared = usage_parameters(act->verb->usage, parameters);
    text_add(text, name);
    for (int i = 0; i < act->args.count; i++) {
        int64_t value = act->args.values[i];
        const Parameter *parameter = &parameters[MIN((size_t)i, declared - 1)];
        text_add_char(text, ' ');
        switch (parameter->type) {
        case ARG_KEYWORD: keyword_add(parameter, value, text); break;
        case ARG_SCENE:
            if (act->is_lost)
                text_add_char(text, '?');
            else
                program_add_scene_name(program, text, (int)value);
            break;
        case ARG_LOCATION:
            text_add(text, program_record(program, act->args.at)
                               ? program_record(program, act->args.at)->label
                               : "?");
            break;
        default:
            kind_add_number(text, walks_to_tile(act) ? KIND_NUMBER : parameter_kind(parameter, program),
                            value);
        }
    }
    if (act->args.force) text_add(text, " --force");
    if (act->kind == ACT_VERB && verb_walks(act->verb)) text_add(text, " --later");
}

static void add_run(Program *program, const Act *act, Text *text)
{
    static const char *const words[] = {[GOAL_CONTINUE] = "continue", [GOAL_STEP] = "step",
                                        [GOAL_UNIT] = "stepi",        [GOAL_NEXT] = "next",
                                        [GOAL_FINISH] = "finish",     [GOAL_UNTIL] = "until ",
                                        [GOAL_TICK] = "tick",         [GOAL_FRAME] = "seek frame frame +"};
    const Goal *goal = &act->goal;
    text_add(text, words[goal->kind]);
    if (goal->kind == GOAL_UNTIL)
        program_add_location(program, text, goal->until, goal->from_afar ? NOWHERE : goal->until.scene);
    if (goal->count > (goal->kind == GOAL_UNTIL)) text_printf(text, " %llu", (unsigned long long)goal->count);
    if (goal->expected) text_printf(text, " --expect %s", stop_reason_word(goal->expected));
}

void act_add_command(Program *program, const Act *act, Text *text)
{
    switch (act->kind) {
    case ACT_SET: add_set(act, text); break;
    case ACT_WRITE:
        text_printf(text, "write 0x%x ", act->address);
        text_add_bytes(text, buffer_bytes(&act->bytes), "");
        break;
    case ACT_WALK:
    case ACT_VERB: add_verb(program, act, act->verb->name, text); break;
    case ACT_RUN: add_run(program, act, text); break;
    case ACT_CALL: add_verb(program, act, "call", text); break;
    case ACT_LIMIT: text_printf(text, "set limit frames %lld", (long long)act->value);
    }
}

static bool has_role(const Act *act, VerbRole role)
{
    return act->verb && act->verb->role == role;
}

/* The argument that is the id of a context, or NULL. */
static int64_t *context_argument(Act *act)
{
    if (act->kind == ACT_SET)
        return act->item.owner && act->item.owner->kind == KIND_CONTEXT ? &act->item.id : NULL;
    if (act->verb && walks_to_tile(act)) return NULL;
    Parameter parameters[ARGS_LIMIT];
    size_t declared = act->verb ? usage_parameters(act->verb->usage, parameters) : 0;
    for (size_t i = 0; i < declared && i < (size_t)act->args.count; i++)
        if (parameters[i].type == ARG_NUMBER && parameters[i].kind == KIND_CONTEXT)
            return &act->args.values[i];
    return NULL;
}

void act_find_place(Act *act, const Machine *machine)
{
    int scene = machine_scene(machine);
    int64_t first = act->args.values[0];
    if (act->kind == ACT_RUN)
        act->place = act->goal.kind == GOAL_UNTIL ? act->goal.until : NO_LOCATION;
    else if (has_role(act, VERB_ENTER))
        act->place = program_locate(machine->program, (Location){scene, NOWHERE, (int32_t)first});
    else if (has_role(act, VERB_LOAD_SCENE))
        act->place = (Location){(int)first, NOWHERE};
    else if (act->kind != ACT_WRITE && act->args.at.record != NOWHERE)
        act->place = act->args.at;
    else
        act->place = context_argument(act)
                         ? program_locate_context(machine->program, scene, *context_argument(act))
                         : NO_LOCATION;
}

void act_move(Act *act, const Program *program, Location to)
{
    bool names_scene = has_role(act, VERB_LOAD_SCENE), names_code = act->args.at.scene != NOWHERE;
    act->place = to;
    act->is_lost = (names_scene ? to.scene : to.record) == NOWHERE;
    if (act->kind == ACT_RUN) act->goal.until = to;
    if (names_code) act->args.at = to;
    if (names_scene) act->args.values[0] = to.scene;
    if (act->is_lost) return;
    if (act->kind == ACT_SET && names_code) act->value = to.pc;
    if (has_role(act, VERB_ENTER)) act->args.values[0] = to.pc;
    if (context_argument(act) && !program->type->shares_space)
        *context_argument(act) = program_record(program, to)->context;
}

Act act_copy(const Act *act)
{
    Act copy = *act;
    copy.bytes = (Buffer){0};
    if (act->bytes.count) buffer_add(&copy.bytes, buffer_bytes(&act->bytes));
    return copy;
}

void act_free(Act *act)
{
    array_free(&act->bytes);
}

void acts_free(ActList *acts)
{
    array_each (act, acts)
        act_free(act);
    array_free(acts);
}
