/* The game's values, and what changed them, as JSON. */
#include "shell/present.h"

json_t *json_span(const Machine *machine, const Span *span, Error *error)
{
    if (span->count > PRINT_LIMIT)
        return fail_with(NULL, error, "at most %d items can be printed at once", PRINT_LIMIT);
    json_auto_t *values = json_array();
    SCOPED Text text = {0};
    span_add_name(machine, span, &text);
    text_add(&text, " =");
    for (uint32_t i = 0; i < span->count; i++) {
        Place place;
        if (!span_place(machine, span, i, &place, error)) return NULL;
        bool known = place_is_known(machine, place);
        int64_t value = memory_peek(machine, place);
        json_array_append_new(values, known ? json_integer(value) : json_null());
        text_add(&text, known ? " " : " unknown");
        if (known) span_add_value(machine, span, value, &text);
        if (known && span->count == 1 && span->variable->kind == KIND_HEX && value > 9)
            text_printf(&text, " (%lld)", (long long)value);
    }
    return json_pack("{s:O,s:o}", "value", span->count == 1 ? json_array_get(values, 0) : values, "text",
                     json_take_text(&text));
}

json_t *json_value(const Debugger *debugger, const Expr *expr, Error *error)
{
    Scope scope = debugger_scope(debugger);
    Span span;
    if (expr_is_span(expr)) {
        if (!expr_span(expr, &scope, &span, error)) return NULL;
        json_t *items = json_span(debugger->machine, &span, error);
        if (items || !span.variable->is_pc) return items; /* a pc may have a value and no place */
    }
    int64_t value = 0;
    if (!expr_evaluate(expr, &scope, &value, error)) return NULL;
    Text text = {0};
    text_printf(&text, "%s = %lld", expr_text(expr), (long long)value);
    if (value > 9) text_printf(&text, " (0x%llx)", (unsigned long long)value);
    return json_pack("{s:I,s:o}", "value", (json_int_t)value, "text", json_take_text(&text));
}

json_t *json_write(const Debugger *debugger, const Write *write)
{
    const Machine *machine = debugger->machine;
    json_t *object = json_pack("{s:I,s:I,s:I,s:I}", "step", (json_int_t)write->clock.step, "frame",
                               (json_int_t)write->clock.frame, "old", (json_int_t)write->old, "new",
                               (json_int_t)write->new);
    json_put_site(object, machine, &write->site);
    const Input *input = history_next_input(&debugger->history, write->clock.moment);
    if (write->site.agent == BY_USER && input)
        json_put(object, "instruction", json_act(machine->program, &input->act));

    Text text = {0};
    span_add_change(machine, &write->item, write->old, write->new, &text);
    json_put(object, "change", json_take_text(&text));
    return object;
}

json_t *json_strings(const StringList *strings)
{
    json_t *array = json_array();
    array_each (string, strings)
        json_array_append_new(array, json_text(*string));
    return array;
}

json_t *json_act(Program *program, const Act *act)
{
    Text command = {0};
    act_add_command(program, act, &command);
    return json_take_text(&command);
}

json_t *json_acts(Program *program, const ActList *acts)
{
    json_t *commands = json_array();
    array_each (act, acts)
        json_array_append_new(commands, json_act(program, act));
    return commands;
}
