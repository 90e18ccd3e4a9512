#include "drive/trials.h"

#include "drive/copies.h"

#include <pthread.h>

enum { WIDEST_VARIABLE = 3, COMPARED_AT_ONCE = 256 };

bool subroutine_act(const Machine *machine, int32_t pc, Act *act, Error *error)
{
    const Verb *enter = game_verb(machine->game, VERB_ENTER);
    if (!enter) return fail(error, "the %s VM has no subroutines to call", machine->game->name);
    *act = act_verb(enter, pc);
    act->kind = ACT_CALL;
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

/* If the subroutine does not return, the machine's `stop` says why. */
static bool try_call(MachineCopy *copy, const Act *call, Error *error)
{
    Machine *machine = copy_begin(copy);
    Caller caller = {machine, machine_call_depth(machine)};
    if (!act_perform(call, machine, error)) return false;
    RunMode usual =
        machine_swap_mode(machine, (RunMode){{halt_on_return, &caller, EVENT_BIT(EVENT_ARRIVE)}, 0});
    copy_run(copy, TRIAL_MOMENTS);
    machine_swap_mode(machine, usual);
    return true;
}

static bool find_field(const Machine *machine, uint32_t address, Span *span)
{
    for (const StructType *type = machine->type->structs; type->name; type++) {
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

void subroutine_changes(const Machine *before, const Machine *after, ValueChanges *changes)
{
    bool (*holds_results)(uint32_t address) = after->game->holds_results;
    uint32_t offset = 0, reported_to = 0;
    for (uint32_t start = 0; machine_translate(after, start, COMPARED_AT_ONCE, &offset);
         start += COMPARED_AT_ONCE) {
        if (memcmp(before->bytes + offset, after->bytes + offset, COMPARED_AT_ONCE) == 0) continue;
        for (uint32_t i = 0; i < COMPARED_AT_ONCE; i++) {
            if (before->bytes[offset + i] == after->bytes[offset + i] || offset + i < reported_to ||
                (holds_results && !holds_results(start + i)))
                continue;
            Span span = span_holding(after, start + i);
            Place place;
            if (!span_place(after, &span, 0, &place, IGNORED)) continue;
            array_push(changes, (ValueChange){span, memory_peek(before, place), memory_peek(after, place)});
            reported_to = place.offset + place.size;
        }
    }
}

static void list_effects(const Machine *before, const Machine *after, StringList *effects)
{
    SCOPED ValueChanges changes = {0};
    subroutine_changes(before, after, &changes);
    array_each (change, &changes) {
        Text text = {0};
        span_add_name(after, &change->span, &text);
        text_printf(&text, " = %lld", (long long)change->new);
        array_push(effects, text_take(&text));
    }
    for (uint64_t ordinal = 1; ordinal <= after->clock.calls; ordinal++) {
        const Call *call = call_log_find(after->log, ordinal);
        if (call) strings_add_once(effects, copy_formatted("%s()", call->name));
    }
}

/* Takes the outcome over. `known` maps the hash of effects to their outcome. */
static void count_outcome(Trials *trials, Map *known, TrialOutcome outcome, int64_t value)
{
    uint64_t key = 0;
    array_each (effect, &outcome.effects)
        key = bytes_hash(bytes_of_string(*effect), key + 1);
    if (map_find(known, key)) {
        strings_free(&outcome.effects);
    } else {
        map_put(known, key, trials->outcomes.count);
        array_push(&trials->outcomes, outcome);
    }
    array_push(&trials->outcomes.items[*map_find(known, key)].values, value);
}

static bool judge(const Trials *trials, const Machine *start, const Scope *end, TrialOutcome *outcome,
                  Error *error)
{
    const Stop *stop = &end->machine->stop;
    if (trials->counted && !expr_evaluate(trials->counted, end, &outcome->result, error)) return false;
    if (stop->reason != STOP_NONE)
        array_push(&outcome->effects,
                   copy_formatted("%s: %s", stop_reason_word(stop->reason), stop->message));
    if (trials->counted)
        array_push(&outcome->effects,
                   copy_formatted("%s = %lld", expr_text(trials->counted), (long long)outcome->result));
    else
        list_effects(start, end->machine, &outcome->effects);
    return true;
}

static bool is_in_all(const Trials *trials, const char *effect)
{
    array_each (outcome, &trials->outcomes)
        if (!strings_find(&outcome->effects, effect)) return false;
    return true;
}

static void take_common_effects(Trials *trials)
{
    if (trials->outcomes.count < 2) return;
    array_each (effect, &trials->outcomes.items[0].effects)
        if (is_in_all(trials, *effect)) array_push(&trials->always, copy_string(*effect));
    array_each (outcome, &trials->outcomes) {
        array_each (common, &trials->always) {
            char **found = strings_find(&outcome->effects, *common);
            free(*found);
            array_remove(&outcome->effects, (size_t)(found - outcome->effects.items));
        }
    }
}

static int by_result(const void *a, const void *b)
{
    const TrialOutcome *first = a, *second = b;
    int order = ORDER(first->result, second->result);
    return order ? order : ORDER(first->values.items[0], second->values.items[0]);
}

typedef struct {
    Trials *trials;
    const Act *call;
    int context;
    pthread_mutex_t lock; /* of what trials_run fills, and of `known` */
    Map known;
} TrialJob;

static bool try_value(void *data, MachineCopy *copy, uint64_t index, Error *error)
{
    TrialJob *job = data;
    Trials *trials = job->trials;
    int64_t value = trials->first + (int64_t)index;
    Act set = act_set(copy->before, trials->variable, value);
    TrialOutcome outcome = {0};
    if (!act_perform(&set, copy->before, error) || !try_call(copy, job->call, error) ||
        !judge(trials, copy->before, &(Scope){copy->after, job->context}, &outcome, error))
        return false;
    pthread_mutex_lock(&job->lock);
    machine_add_stubbed(copy->after, copy->before->clock.moment, &trials->stubbed);
    count_outcome(trials, &job->known, outcome, value);
    bool has_room = trials->outcomes.count <= TRIAL_OUTCOMES_LIMIT;
    pthread_mutex_unlock(&job->lock);
    return has_room || fail(error, "there are more than %d outcomes; add `count EXPR` to say what matters",
                            TRIAL_OUTCOMES_LIMIT);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool trials_run(Trials *trials, const Debugger *debugger, const Act *call, const Progress *progress,
                Error *error)
{
    TrialJob job = {trials, call, debugger->context, PTHREAD_MUTEX_INITIALIZER};
    bool ok =
        copies_work(&(CopyJob){"calling", (uint64_t)(trials->last - trials->first) + 1, 0, try_value, &job},
                    debugger->machine, progress, error);
    map_free(&job.known);
    if (!ok) return false;
    array_each (outcome, &trials->outcomes)
        sample_sort(&outcome->values);
    array_sort(&trials->outcomes, by_result);
    array_sort(&trials->stubbed, by_name);
    take_common_effects(trials);
    return true;
}

void trials_free(Trials *trials)
{
    array_each (outcome, &trials->outcomes) {
        strings_free(&outcome->effects);
        array_free(&outcome->values);
    }
    array_free(&trials->outcomes);
    strings_free(&trials->always);
    strings_free(&trials->stubbed);
}
