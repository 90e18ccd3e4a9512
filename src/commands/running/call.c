/* `call`: one subroutine for real, or tried on copies of the machine for each value of a range. */
#include "base/lines.h"
#include "drive/trials.h"
#include "expr/location.h"
#include "shell/args.h"
#include "shell/present.h"
#include "shell/running.h"

enum { RANGE_LIMIT = 1 << 16, RUNS_SHOWN = 6, EFFECTS_SHOWN = 8 };

static json_t *json_change(const Machine *machine, const ValueChange *change)
{
    Text place = {0}, text = {0};
    span_add_expression(&change->span, &place);
    span_add_change(machine, &change->span, change->old, change->new, &text);
    if (change->span.variable->kind == KIND_HEX && change->new > 9)
        text_printf(&text, " (%lld)", (long long)change->new);
    return json_pack("{s:o,s:I,s:I,s:o}", "place", json_take_text(&place), "old", (json_int_t)change->old,
                     "new", (json_int_t)change->new, "text", json_take_text(&text));
}

static void report_changes(const Machine *before, const Machine *after, Reply *reply)
{
    SCOPED ValueChanges changes = {0};
    json_t *rows = json_put_array(reply->data, "changes");
    subroutine_changes(before, after, &changes);
    array_each (change, &changes)
        json_array_append_new(rows, json_change(after, change));
    reply_set(reply, "commands", json_integer((json_int_t)(after->clock.step - before->clock.step) + 1));
    reply_set(reply, "returned", json_boolean(machine_call_depth(after) <= machine_call_depth(before)));
}

/* It is `enter` and then `finish`, so points stop it and history keeps it. */
static bool call_once(Session *session, const Act *call, Reply *reply)
{
    Machine *machine = session_machine(session), *before = machine_clone(machine);
    bool ok = reply_act(reply, call);
    if (ok) {
        reply_end_run(reply);
        report_changes(before, machine, reply);
    }
    machine_free(before);
    return ok;
}

/* Ends the string at a keyword, and returns what follows that; NULL if it is not there. */
static char *cut_at(char *string, const char *keyword)
{
    char *found = string ? strstr(string, keyword) : NULL;
    if (found) *found = '\0';
    return found ? found + strlen(keyword) : NULL;
}

static bool parse_variable(const Debugger *debugger, const char *text, Trials *range, Error *error)
{
    Scope scope = debugger_scope(debugger);
    Place place;
    if (!span_parse(&scope, text, &range->variable, error) ||
        !span_place(debugger->machine, &range->variable, 0, &place, error))
        return false;
    if (range->variable.count > 1) return fail(error, "`%s` is several values; name one", text);
    if (range->last < range->first) return fail(error, "the range ends before it starts");
    if (range->first < -((int64_t)place.mask + 1) / 2 || range->last > place.mask)
        return fail(error, "`%s` holds at most %u", text, place.mask);
    return range->last - range->first < RANGE_LIMIT || fail(error, "a range may have %d values", RANGE_LIMIT);
}

static bool parse_range(const Debugger *debugger, const char *typed, Trials *range, Expr **counts,
                        Error *error)
{
    SCOPED char *text = copy_string(typed);
    for (char *tab; (tab = strchr(text, '\t'));)
        *tab = ' ';
    char *first = cut_at(text, " in "), *last = cut_at(first, ".."), *counted = cut_at(last, " count ");
    return (last || fail(error, "write `for PLACE in FIRST..LAST`, and then `count EXPR` if you wish")) &&
           evaluate_number(debugger, KIND_NUMBER, first, &range->first, error) &&
           evaluate_number(debugger, KIND_NUMBER, last, &range->last, error) &&
           parse_variable(debugger, text, range, error) &&
           (!counted ||
            (range->counted = *counts = expr_parse(debugger->machine, skip_spaces(counted), error)));
}

static void report_trials(const Trials *trials, Reply *reply)
{
    json_t *outcomes = json_put_array(reply->data, "outcomes");
    array_each (outcome, &trials->outcomes) {
        json_t *values = json_array();
        array_each (value, &outcome->values)
            json_array_append_new(values, json_integer(*value));
        json_t *row = json_pack("{s:o,s:o}", "effects", json_strings(&outcome->effects), "values", values);
        if (trials->counted) json_put(row, "value", json_integer(outcome->result));
        json_put(row, "count", json_integer((json_int_t)outcome->values.count));
        json_array_append_new(outcomes, row);
    }
    if (trials->stubbed.count) reply_set(reply, "stubbed", json_strings(&trials->stubbed));
    reply_set(reply, "runs", json_integer(trials->last - trials->first + 1));
    reply_set(reply, "always", json_strings(&trials->always));
}

static bool call(Session *session, const Args *args, Reply *reply)
{
    const Debugger *debugger = session_debugger(session);
    Location at = arg(args, "LOC")->location;
    Act act;
    if (!subroutine_act(debugger->machine, at.pc, &act, &reply->error) ||
        !location_settle(debugger->machine, &at, &reply->error))
        return false;
    if (!arg(args, "for") && !arg(args, "RANGE")) return call_once(session, &act, reply);

    SCOPED_BY(trials_free) Trials trials = {0};
    Expr *counted = NULL;
    bool ok = parse_range(debugger, arg(args, "RANGE") ? arg_text(args, "RANGE") : "", &trials, &counted,
                          &reply->error) &&
              trials_run(&trials, debugger, &act, &session->progress, &reply->error);
    if (ok) report_trials(&trials, reply);
    expr_free(counted);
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
    const json_t *outcomes = json_object_get(data, "outcomes"), *always = json_object_get(data, "always");
    int64_t runs = json_get_number(data, "runs");
    json_auto_t *rows = json_array();
    json_each (outcome, outcomes) {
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
}

static void show_call(const json_t *data, Text *text)
{
    if (!json_is_false(json_object_get(data, "returned"))) show_stubbed(data, text);
    if (json_object_get(data, "outcomes")) show_outcomes(data, text);
    const json_t *changes = json_object_get(data, "changes");
    if (!changes) return;
    bool returned = json_is_true(json_object_get(data, "returned"));
    int64_t commands = json_get_number(data, "commands");
    if (!returned) show_stop(data, text);
    text_printf(text, "%s %lld command%s, and changed%s\n",
                returned ? "It returned after" : "It has not returned after", (long long)commands,
                plural(commands), json_array_size(changes) ? ":" : " nothing.");
    json_each (change, changes)
        text_printf(text, "  %s\n", json_get_text(change, "text"));
}

const Command call_commands[] = {
    {"call", NULL, "LOC [for RANGE...]", call, show_call, MOVES,
     "Run one subroutine from the present state, and say what it changed.",
     "Its changes stay, as part of history, and points can stop it. With `for PLACE in FIRST..LAST`, it is "
     "tried on a copy of the machine for each value, and the outcomes are counted. An outcome is everything "
     "that changed, or the value of EXPR if `count EXPR` follows the range."},
    {0},
};
