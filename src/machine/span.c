#include "machine/span.h"
#include "machine/memory.h"

Span span_of_memory(const Machine *machine, uint32_t address, uint32_t size)
{
    const Variable *own = machine->type->memory_words;
    size = CLAMP(size, 1, 4);
    while (own && own->name && own->size != size)
        own++;
    return (Span){own && own->name ? own : &memory_variables[size - 1], .first = address, .count = 1};
}

const Variable *memory_variable_named(const Machine *machine, const char *name)
{
    const Variable *own = variable_named(machine->type->memory_words, name);
    return own ? own : variable_named(memory_variables, name);
}

Span span_of_pc(const Machine *machine, int context)
{
    const StructType *contexts = machine->type->structs;
    const Variable *global = variable_named(machine->type->variables, "pc");
    return global ? (Span){global, .count = 1}
                  : (Span){variable_named(contexts->fields, "pc"), contexts, context, 0, 1};
}

Span span_of_story_flags(const Machine *machine)
{
    for (const Variable *bank = machine->type->variables; bank->name; bank++)
        if (variable_is_bank(bank) && kind_class(bank->kind) == CLASS_STORY_FLAG)
            return (Span){bank, .count = bank->count};
    return (Span){0};
}

void spans_of_table(const Variable *table, const StructType *owner, int64_t id, SpanList *spans)
{
    for (; table->name; table++)
        array_push(spans, (Span){table, owner, id, 0, MAX(table->count, 1)});
}

void spans_of_structs(const Machine *machine, SpanList *spans)
{
    for (const StructType *type = machine->type->structs + 1; type->name; type++)
        for (uint32_t id = 0; id < type->count; id++)
            spans_of_table(type->fields, type, id, spans);
}

bool variable_place(const Machine *machine, const Variable *variable, uint32_t base, uint32_t index,
                    Place *place)
{
    uint32_t address = base + variable_address(variable, index);
    *place = (Place){address, variable->size, mask_of_size(variable->size), variable->is_signed};
    if (variable_is_bank(variable))
        place->mask = variable->layout == LAYOUT_BITS ? 1U << index % 8 : 0x80U >> index % 8;
    return variable->is_private || machine_consult(machine, address, place->size, &place->offset);
}

bool span_peek(const Machine *machine, const Span *span, int64_t *value)
{
    Place place;
    Error ignored;
    if (!span_place(machine, span, 0, &place, &ignored) || !place_is_known(machine, place)) return false;
    *value = memory_peek(machine, place);
    return true;
}

Span span_item(const Span *span, uint32_t item)
{
    uint32_t step = variable_is_memory(span->variable) ? span->variable->size : 1;
    return (Span){span->variable, span->owner, span->id, span->first + item * step, 1};
}

static bool locate_owner(const Machine *machine, const Span *span, uint32_t *base, Error *error)
{
    *base = 0;
    if (!span->owner || span->owner->locate(machine, span->id, base)) return true;
    if (span->owner == machine->type->structs && span->id == NO_CONTEXT)
        return fail(error, "no context is selected");
    return fail(error, "there is no %s[0x%02llx] now", span->owner->name, (unsigned long long)span->id);
}

bool span_place(const Machine *machine, const Span *span, uint32_t item, Place *place, Error *error)
{
    uint32_t base = 0, index = span_item(span, item).first;
    if (span->variable->count && index >= span->variable->count)
        return fail(error, "`%s` has no item %u", span->variable->name, index);
    if (!locate_owner(machine, span, &base, error)) return false;
    return variable_place(machine, span->variable, base, index, place) ||
           fail(error, "0x%x is not in the game's memory", base + span->variable->address + index);
}

bool span_address(const Machine *machine, const Span *span, uint32_t *address, Error *error)
{
    const Variable *variable = span->variable;
    if (variable->is_private)
        return fail(error, "`%s` is not in the game's memory, and has no address", variable->name);
    if (!locate_owner(machine, span, address, error)) return false;
    *address += variable_address(variable, span->first);
    return true;
}

PlaceList span_places(const Machine *machine, const Span *span)
{
    PlaceList places = {0};
    uint32_t base = 0;
    if (!locate_owner(machine, span, &base, IGNORED)) return places;
    array_reserve(&places, span->count);
    Place place;
    for (uint32_t i = 0;
         i < span->count && variable_place(machine, span->variable, base, span_item(span, i).first, &place);
         i++)
        array_push(&places, place);
    return places;
}

static void add_index(const Variable *variable, uint32_t index, Text *text)
{
    if (!variable_is_memory(variable))
        kind_add_number(text, !variable_is_bank(variable) ? KIND_NUMBER : variable->kind, index);
    else if (variable->layout == LAYOUT_MEMORY)
        kind_add_number(text, KIND_VARIABLE, index);
    else
        text_add_hex(text, index, 4);
}

void span_add_expression(const Span *span, Text *text)
{
    const Variable *variable = span->variable;
    if (span->owner) {
        text_printf(text, "%s[", span->owner->name);
        kind_add_number(text, span->owner->kind, span->id);
        text_add(text, "].");
    }
    text_add(text, variable->name);
    if (!variable->count && !variable_is_memory(variable)) return;

    text_add_char(text, '[');
    if (span->count == variable->count) {
        text_add_char(text, '*');
    } else {
        add_index(variable, span->first, text);
        if (span->count > 1) {
            text_add(text, "..");
            add_index(variable, span_item(span, span->count - 1).first, text);
        }
    }
    text_add_char(text, ']');
}

Kind span_symbol_id(const Span *span, int64_t *id)
{
    const Variable *variable = span->variable;
    *id = span->first;
    if (variable_is_memory(variable)) return KIND_VARIABLE;
    if (variable_is_bank(variable) && kind_class(variable->kind) != CLASS_NOTATION) return variable->kind;
    SCOPED Text text = {0};
    span_add_expression(span, &text);
    *id = (uint32_t)bytes_hash(text_bytes(&text), 0);
    return KIND_PLACE;
}

void span_add_name(const Machine *machine, const Span *span, Text *text)
{
    span_add_expression(span, text);
    if (span->count > 1) return;
    int64_t id = 0;
    Kind kind = span_symbol_id(span, &id);
    const Symbol *symbol = symbols_find(&machine->program->symbols, kind, id, machine_scene(machine));
    if (symbol) text_printf(text, " %s", symbol->name);
}

void span_add_value(const Machine *machine, const Span *span, int64_t value, Text *text)
{
    symbols_add_both(&machine->program->symbols, text, span_value_kind(span), value, machine_scene(machine));
}

void span_add_change(const Machine *machine, const Span *span, int64_t old, int64_t new, Text *text)
{
    span_add_name(machine, span, text);
    text_add_char(text, ' ');
    span_add_value(machine, span, old, text);
    text_add(text, " -> ");
    span_add_value(machine, span, new, text);
}
