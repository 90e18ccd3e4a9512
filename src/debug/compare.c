#include "debug/compare.h"

#include "expr/location.h"
#include "game/saves.h"

/* Of an array as long as video memory, only the number of differences is of use. */
enum { LONGEST_LISTED = 4096 };

typedef struct {
    const Machine *machines[2];
    DifferenceList list;
} StateComparison;

/* Lists two values if they differ. */
static void add(StateComparison *comparison, const char *what, const char *before, const char *after)
{
    if (!same(before, after))
        array_push(&comparison->list,
                   (Difference){copy_string(what), copy_string(before), copy_string(after)});
}

static void add_item(StateComparison *comparison, Span item, const Place *places)
{
    const Machine *a = comparison->machines[0], *b = comparison->machines[1];
    SCOPED Text what = {0}, before = {0}, after = {0};
    span_add_name(b, &item, &what);
    span_add_value(b, &item, memory_peek(a, places[0]), &before);
    span_add_value(b, &item, memory_peek(b, places[1]), &after);
    add(comparison, text_string(&what), text_string(&before), text_string(&after));
}

static void compare_span(StateComparison *comparison, Span span)
{
    const Machine *a = comparison->machines[0], *b = comparison->machines[1];
    SCOPED PlaceList before = span_places(a, &span), after = span_places(b, &span);
    size_t differing = 0;
    bool unknown[2] = {false};
    for (uint32_t i = 0; i < MIN(before.count, after.count); i++) {
        Place places[] = {before.items[i], after.items[i]};
        bool known[] = {place_is_known(a, places[0]), place_is_known(b, places[1])};
        unknown[0] |= !known[0];
        unknown[1] |= !known[1];
        if (!known[0] || !known[1] || memory_peek(a, places[0]) == memory_peek(b, places[1])) continue;
        if (span.count <= LONGEST_LISTED) add_item(comparison, span_item(&span, i), places);
        differing++;
    }
    /* What only one side knows can be called neither the same nor different. */
    add(comparison, span.variable->name, unknown[0] ? "unknown" : "known", unknown[1] ? "unknown" : "known");
    if (!differing || span.count <= LONGEST_LISTED) return;
    SCOPED char *count = copy_formatted("%zu items differ", differing);
    add(comparison, span.variable->name, "", count);
}

/* A word that is only a bank of flags by another name is compared as those flags. */
static bool is_bank_as_word(const Machine *machine, const Span *span)
{
    const Variable *word = span->variable;
    for (const Variable *each = span->owner ? span->owner->fields : machine->type->variables; each->name;
         each++)
        if (variable_is_bank(each) && !variable_is_bank(word) && each->address == word->address) return true;
    return false;
}

/* Frees the list. */
static void compare_spans(StateComparison *comparison, SpanList *spans)
{
    array_each (span, spans)
        if (variable_is_memory(span->variable) || !is_bank_as_word(comparison->machines[0], span))
            compare_span(comparison, *span);
    array_free(spans);
}

static void spans_of_names(const Machine *machine, SpanList *spans)
{
    const Symbols *symbols = &machine->program->symbols;
    array_each (symbol, &symbols->all) {
        if (symbol->kind != KIND_VARIABLE ||
            symbols_find(symbols, KIND_VARIABLE, symbol->id, EVERY_SCENE) != symbol)
            continue;
        if (variable_named(machine->type->variables, symbol->name) ||
            variable_named(machine->type->structs->fields, symbol->name))
            continue;
        bool whole = symbol->size <= 3;
        const Variable *width = &memory_variables[whole ? MAX(symbol->size, 1) - 1 : 0];
        array_push(spans, (Span){width, NULL, 0, (uint32_t)symbol->id, whole ? 1 : (uint32_t)symbol->size});
    }
}

static void add_standing(const Machine *machine, int id, Text *what, Text *text)
{
    Context context;
    if (!machine_context(machine, id, &context)) {
        text_add(text, "absent");
        return;
    }
    if (!what->count) text_printf(what, "context 0x%02x %s", id, context_name(machine, &context));
    text_add(text, context_state_word(context.state));
    if (context.at.record == NOWHERE) return;
    text_add(text, " at ");
    location_add_text(machine, context.at, text);
}

static void compare_contexts(StateComparison *comparison)
{
    SCOPED ContextList contexts = {0};
    SCOPED_BY(map_free) Map seen = {0};
    for (int side = 0; side < 2; side++)
        comparison->machines[side]->type->contexts(comparison->machines[side], &contexts);
    array_each (context, &contexts) {
        if (map_find(&seen, (uint64_t)context->id)) continue;
        map_put(&seen, (uint64_t)context->id, true);
        SCOPED Text what = {0}, before = {0}, after = {0};
        add_standing(comparison->machines[0], context->id, &what, &before);
        add_standing(comparison->machines[1], context->id, &what, &after);
        add(comparison, text_string(&what), text_string(&before), text_string(&after));
        const StructType *type = comparison->machines[0]->type->structs;
        SpanList fields = {0};
        spans_of_table(type->fields, type, context->id, &fields);
        compare_spans(comparison, &fields);
    }
}

/* The loaded scene, or else that of the loaded save. */
static void add_scene(const Machine *machine, Text *name)
{
    SCOPED SaveList saves = {0};
    if (machine_scene(machine) != NOWHERE)
        text_add(name, program_scene(machine->program, machine_scene(machine))->name);
    else if (machine_has_card(machine))
        machine->game->saves->list(machine, &saves);
    array_each (save, &saves)
        if (save->loaded) text_add(name, save->scene);
}

DifferenceList compare_machines(const Machine *a, const Machine *b)
{
    StateComparison comparison = {{a, b}};
    SCOPED Text before = {0}, after = {0};
    add_scene(a, &before);
    add_scene(b, &after);
    add(&comparison, "scene", text_string(&before), text_string(&after));

    /* Contexts have nothing in common unless both are running the same scene. */
    bool same_scene = !comparison.list.count && machine_scene(a) != NOWHERE && machine_scene(b) != NOWHERE;
    SpanList spans = {0};
    spans_of_table(a->type->variables, NULL, 0, &spans);
    spans_of_names(b, &spans);
    spans_of_structs(a, &spans);
    compare_spans(&comparison, &spans);
    if (same_scene) compare_contexts(&comparison);
    return comparison.list;
}

void differences_free(DifferenceList *list)
{
    array_each (difference, list) {
        free(difference->what);
        free(difference->before);
        free(difference->after);
    }
    array_free(list);
}
