/* `call`: one subroutine for real, or tried on copies of the machine for each value of a range. */
#include "base/lines.h"
#include "command/args.h"
#include "command/handlers.h"
#include "debug/location.h"
#include "debug/subroutine.h"

enum { RANGE_LIMIT = 1 << 16, OUTCOME_LIMIT = 4096, RUNS_SHOWN = 6, EFFECTS_SHOWN = 8 };

static json_t *json_change(const Machine *machine, const Change *change)
{
    Text place = {0}, text = {0};
    span_add_expression(&change->span, &place);
    span_add_name(machine, &change->span, &text);
    text_add_char(&text, ' ');
    span_add_value(machine, &change->span, change->old, &text);
    text_add(&text, " -> ");
    span_add_value(machine, &change->span, change->new, &text);
    if (change->span.variable->kind == KIND_HEX && change->new > 9)
        text_printf(&text, " (%lld)", (long long)change->new);
    return json_pack("{s:o,s:I,s:I,s:o}", "place", json_take_text(&place), "old", (json_int_t)change->old,
                     "new", (json_int_t)change->new, "text", json_take_text(&text));
}

static void report_changes(const Machine *before, const Machine *after, Reply *reply)
{
    ChangeList changes = {0};
    json_t *rows = json_array();
    subroutine_changes(before, after, &changes);
    array_each (change, &changes)
        json_array_append_new(rows, json_change(after, change));
    reply_set(reply, "changes", rows);
    reply_set(reply, "commands", json_integer((json_int_t)(after->clock.step - before->clock.step) + 1));
    reply_set(reply, "returned", json_boolean(machine_call_depth(after) <= machine_call_depth(before)));
    array_free(&changes);
}

/* It is `enter` and then `finish`, so points stop it and history keeps it. */
static bool call_once(Session *session, Act *enter, Reply *reply)
{
    Machine *machine = session_machine(session), *before = machine_clone(machine);
    bool ok = session_act(session, enter, reply);
    if (ok) {
        Reply finish = session_execute_whole(session, "finish");
        if (!(ok = finish.ok)) reply->error = finish.error;
        json_object_update_missing(reply->data, finish.data);
        reply_free(&finish);
        report_changes(before, machine, reply);
    }
    machine_free(before);
    return ok;
}

typedef struct {
    Span variable;
    int64_t first, last;
    Expr *counted; /* what an outcome is; NULL for everything that changed */
} Range;

/* Ends the string at a keyword, and returns what follows that; NULL if it is not there. */
static char *cut_at(char *string, const char *keyword)
{
    char *found = string ? strstr(string, keyword) : NULL;
    if (found) *found = '\0';
    return found ? found + strlen(keyword) : NULL;
}

static bool parse_variable(const Debugger *debugger, const char *text, Range *range, Error *error)
{
    Scope scope = debugger_scope(debugger);
    Expr *expr = expr_parse(debugger->machine, text, error);
    Place place;
    bool ok = expr && expr_span(expr, &scope, &range->variable, error) &&
              span_place(debugger->machine, &range->variable, 0, &place, error);
    expr_free(expr);
    if (!ok) return false;
    if (range->variable.count > 1) return fail(error, "`%s` is several values; name one", text);
    if (range->last < range->first) return fail(error, "the range ends before it starts");
    if (range->first < -((int64_t)place.mask + 1) / 2 || range->last > place.mask)
        return fail(error, "`%s` holds at most %u", text, place.mask);
    return range->last - range->first < RANGE_LIMIT || fail(error, "a range may have %d values", RANGE_LIMIT);
}

static bool parse_range(const Debugger *debugger, const char *typed, Range *range, Error *error)
{
    char *text = copy_string(typed);
    for (char *tab; (tab = strchr(text, '\t'));)
        *tab = ' ';
    char *first = cut_at(text, " in "), *last = cut_at(first, ".."), *counted = cut_at(last, " count ");
    bool ok = (last || fail(error, "write `for PLACE in FIRST..LAST`, and then `count EXPR` if you wish")) &&
              evaluate_number(debugger, KIND_NUMBER, first, &range->first, error) &&
              evaluate_number(debugger, KIND_NUMBER, last, &range->last, error) &&
              parse_variable(debugger, text, range, error) &&
              (!counted || (range->counted = expr_parse(debugger->machine, skip_spaces(counted), error)));
    free(text);
    return ok;
}

static void add_effect(json_t *effects, Text *text)
{
    json_array_append_new(effects, json_take_text(text));
}

static void add_changes(const Machine *before, const Machine *after, json_t *effects)
{
    ChangeList changes = {0};
    Text text = {0};
    subroutine_changes(before, after, &changes);
    array_each (change, &changes) {
        span_add_name(after, &change->span, &text);
        text_printf(&text, " = %lld", (long long)change->new);
        add_effect(effects, &text);
    }
    array_free(&changes);

    for (uint64_t ordinal = 1; ordinal <= after->clock.calls; ordinal++) {
        const Call *call = call_log_find(after->log, ordinal);
        if (call) json_add_once(effects, json_sprintf("%s()", call->name));
    }
}

typedef struct {
    const Debugger *debugger;
    const Range *range;
    const Act *enter;
    Machine *start, *trial;
    json_t *outcomes; /* by the text of their effects */
} Trials;

static void count_outcome(Trials *trials, json_t *effects, int64_t value, const int64_t *result)
{
    char *key = json_dumps(effects, JSON_COMPACT);
    json_t *outcome = json_object_get(trials->outcomes, key);
    if (!outcome) {
        outcome = json_pack("{s:O,s:[]}", "effects", effects, "values");
        if (result) json_put(outcome, "value", json_integer(*result));
        json_put(trials->outcomes, key, outcome);
    }
    json_array_append_new(json_object_get(outcome, "values"), json_integer(value));
    free(key);
}

static bool try_value(Trials *trials, int64_t value, Reply *reply)
{
    Error *error = &reply->error;
    Machine *trial = trials->trial;
    Act set = {ACT_SET, .value = (uint32_t)value};
    if (!span_place(trials->start, &trials->range->variable, 0, &set.place, error) ||
        !act_perform(&set, trials->start, error))
        return false;
    machine_copy_state(trial, trials->start);
    if (!subroutine_try(trial, trials->enter, error)) return false;
    reply_add_stubbed(reply, trial, trials->start->clock.moment);

    const Expr *counted = trials->range->counted;
    int64_t result = 0;
    if (counted &&
        !expr_evaluate(counted, &(Scope){trial, .context = trials->debugger->context}, &result, error))
        return false;
    json_t *effects = json_array();
    Text text = {0};
    if (trial->stop.reason != STOP_NONE) {
        text_printf(&text, "%s: %s", stop_reason_word(trial->stop.reason), trial->stop.message);
        add_effect(effects, &text);
    }
    if (counted) text_printf(&text, "%s = %lld", expr_text(counted), (long long)result);
    if (counted) add_effect(effects, &text);
    if (!counted) add_changes(trials->start, trial, effects);
    count_outcome(trials, effects, value, counted ? &result : NULL);
    json_decref(effects);
    return json_object_size(trials->outcomes) <= OUTCOME_LIMIT ||
           fail(error, "there are more than %d outcomes; add `count EXPR` to say what matters",
                OUTCOME_LIMIT);
}

static void remove_item(json_t *array, const json_t *item)
{
    for (size_t i = json_array_size(array); i--;)
        if (json_equal(json_array_get(array, i), item)) json_array_remove(array, i);
}

/* Takes the effects that several outcomes all have out of them, and returns those. */
static json_t *take_common_effects(json_t *outcomes)
{
    size_t count = json_array_size(outcomes);
    json_t *common =
        count > 1 ? json_copy(json_object_get(json_array_get(outcomes, 0), "effects")) : json_array();
    for (size_t i = json_array_size(common); i--;) {
        size_t sharing = 0;
        while (sharing < count && json_has_item(json_object_get(json_array_get(outcomes, sharing), "effects"),
                                                json_array_get(common, i)))
            sharing++;
        for (size_t each = 0; sharing == count && each < count; each++)
            remove_item(json_object_get(json_array_get(outcomes, each), "effects"),
                        json_array_get(common, i));
        if (sharing < count) json_array_remove(common, i);
    }
    return common;
}

static void report_outcomes(const Trials *trials, Reply *reply)
{
    json_t *outcomes = json_array(), *outcome = NULL;
    const char *key = NULL;
    json_object_foreach (trials->outcomes, key, outcome) {
        json_put(outcome, "count",
                 json_integer((json_int_t)json_array_size(json_object_get(outcome, "values"))));
        size_t place = json_array_size(outcomes); /* counted values go in order */
        while (place && json_get_number(json_array_get(outcomes, place - 1), "value") >
                            json_get_number(outcome, "value"))
            place--;
        json_array_insert(outcomes, place, outcome);
    }
    reply_set(reply, "runs", json_integer(trials->range->last - trials->range->first + 1));
    reply_set(reply, "always", take_common_effects(outcomes));
    reply_set(reply, "outcomes", outcomes);
}

static bool call_for_each(Session *session, const Act *enter, const Range *range, Reply *reply)
{
    const Machine *machine = session_machine(session);
    Trials trials = {session_debugger(session), range,        enter, machine_clone(machine),
                     machine_clone(machine),    json_object()};
    bool ok = true;
    for (int64_t value = range->first; ok && value <= range->last; value++)
        ok = progress_report(&session->progress, "calling", (uint64_t)(value - range->first),
                             (uint64_t)(range->last - range->first) + 1, &reply->error) &&
             try_value(&trials, value, reply);
    if (ok) report_outcomes(&trials, reply);
    json_decref(trials.outcomes);
    machine_free(trials.start);
    machine_free(trials.trial);
    return ok;
}

static bool call(Session *session, const Args *args, Reply *reply)
{
    Location at = arg(args, "LOC")->location;
    Act enter;
    if (!subroutine_act(session_machine(session), at.pc, &enter, &reply->error)) return false;
    bool ranges = arg(args, "for") || arg(args, "RANGE");
    bool ok = location_settle(session_machine(session), &at, &reply->error);
    if (ok && !ranges) return call_once(session, &enter, reply);

    Range range = {0};
    ok = ok &&
         parse_range(session_debugger(session), arg(args, "RANGE") ? arg_text(args, "RANGE") : "", &range,
                     &reply->error) &&
         call_for_each(session, &enter, &range, reply);
    expr_free(range.counted);
    act_free(&enter);
    return ok;
}

static void add_effects(const json_t *effects, Text *text)
{
    size_t count = json_array_size(effects);
    for (size_t i = 0; i < MIN(count, EFFECTS_SHOWN); i++)
        text_printf(text, "%s%s", i ? ", " : "", json_string_value(json_array_get(effects, i)));
    if (count > EFFECTS_SHOWN) text_printf(text, ", and %zu more", count - EFFECTS_SHOWN);
}

/* As runs of consecutive values, such as "0..2, 7". */
static void add_values(const json_t *values, Text *text)
{
    size_t count = json_array_size(values), next = 0;
    for (int runs = 0; next < count && runs < RUNS_SHOWN; runs++) {
        long long first = json_integer_value(json_array_get(values, next++)), last = first;
        for (; next < count && json_integer_value(json_array_get(values, next)) == last + 1; next++)
            last++;
        text_printf(text, last > first ? "%s%lld..%lld" : "%s%lld", runs ? ", " : "", first, last);
    }
    if (next < count) text_add(text, ", ...");
}

static void show_outcomes(const json_t *data, Text *text)
{
    const json_t *outcomes = json_object_get(data, "outcomes"), *always = json_object_get(data, "always"),
                 *outcome = NULL;
    int64_t runs = json_get_number(data, "runs");
    json_t *rows = json_array();
    size_t index = 0;
    json_array_foreach (outcomes, index, outcome) {
        Text odds = {0}, values = {0}, effects = {0};
        int64_t count = json_get_number(outcome, "count");
        text_printf(&odds, "%lld/%lld %.1f%%", (long long)count, (long long)runs,
                    100.0 * (double)count / (double)runs);
        add_values(json_object_get(outcome, "values"), &values);
        add_effects(json_object_get(outcome, "effects"), &effects);
        if (!effects.count) text_add(&effects, json_array_size(always) ? "nothing more" : "nothing changes");
        json_array_append_new(rows, json_pack("{s:o,s:o,s:o}", "odds", json_take_text(&odds), "when",
                                              json_take_text(&values), "outcome", json_take_text(&effects)));
    }
    if (json_array_size(always)) {
        text_add(text, "Always: ");
        add_effects(always, text);
        text_add_char(text, '\n');
    }
    show_table(rows, "odds when outcome", text);
    json_decref(rows);
}

static void show_call(const json_t *data, Text *text)
{
    if (!json_is_false(json_object_get(data, "returned"))) show_stubbed(data, text);
    if (json_object_get(data, "outcomes")) show_outcomes(data, text);
    const json_t *changes = json_object_get(data, "changes"), *change = NULL;
    if (!changes) return;
    bool returned = json_is_true(json_object_get(data, "returned"));
    int64_t commands = json_get_number(data, "commands");
    if (!returned) show_stop(data, text);
    text_printf(text, "%s %lld command%s, and changed%s\n",
                returned ? "It returned after" : "It has not returned after", (long long)commands,
                plural(commands), json_array_size(changes) ? ":" : " nothing.");
    size_t index = 0;
    json_array_foreach (changes, index, change)
        text_printf(text, "  %s\n", json_get_text(change, "text"));
}

const Command call_commands[] = {
    {"call", NULL, "LOC [for RANGE...]", call, show_call, MOVES,
     "Run one subroutine from the present state, and say what it changed.",
     "Its changes stay, as part of history, and points can stop it. With `for PLACE in FIRST..LAST`, it is "
     "tried on "
     "a copy of the machine for each value, and the outcomes are counted. An outcome is everything that "
     "changed, "
     "or the value of EXPR if `count EXPR` follows the range."},
    {0},
};
