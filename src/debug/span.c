#include "debug/span.h"

enum { FIRST_HEX_VARIABLE = 4 };

const Variable memory_variables[] = {
    {"u8", .size = 1, .kind = KIND_HEX, .stride = 1},   {"u16", .size = 2, .kind = KIND_HEX, .stride = 1},
    {"u24", .size = 3, .kind = KIND_HEX, .stride = 1},  {"u32", .size = 4, .kind = KIND_HEX, .stride = 1},
    {"byte", .size = 1, .kind = KIND_HEX, .stride = 1}, {"word", .size = 2, .kind = KIND_HEX, .stride = 1},
    {"long", .size = 3, .kind = KIND_HEX, .stride = 1}, {0},
};

bool variable_is_memory(const Variable *variable)
{
    return variable->stride == 1 && variable->count == 0;
}

Span span_of_memory(const Machine *machine, uint32_t address, uint32_t size)
{
    uint32_t first = machine->vm->flat_addresses && size < 4 ? FIRST_HEX_VARIABLE : 0;
    return (Span){&memory_variables[first + CLAMP(size, 1, 4) - 1], .first = address, .count = 1};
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
    if (span->owner == machine->vm->structs && span->id == NO_CONTEXT)
        return fail(error, "no context is selected");
    return fail(error, "there is no %s[0x%02llx] now", span->owner->name, (unsigned long long)span->id);
}

bool span_place(const Machine *machine, const Span *span, uint32_t item, Place *place, Error *error)
{
    uint32_t base = 0, index = span_item(span, item).first;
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

void span_places(const Machine *machine, const Span *span, PlaceList *places)
{
    uint32_t base = 0;
    Error ignored;
    if (!locate_owner(machine, span, &base, &ignored)) return;
    Place place;
    for (uint32_t i = 0;
         i < span->count && variable_place(machine, span->variable, base, span_item(span, i).first, &place);
         i++)
        array_push(places, place);
}

static void add_index(const Variable *variable, uint32_t index, Text *text)
{
    if (!variable_is_memory(variable))
        kind_add_number(text, variable->layout == LAYOUT_VALUE ? KIND_NUMBER : variable->kind, index);
    else if (variable - memory_variables < FIRST_HEX_VARIABLE)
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
        if (span->count > 1) text_add(text, "..");
        if (span->count > 1) add_index(variable, span_item(span, span->count - 1).first, text);
    }
    text_add_char(text, ']');
}

Kind span_symbol_id(const Span *span, int64_t *id)
{
    const Variable *variable = span->variable;
    *id = span->first;
    if (variable_is_memory(variable)) return KIND_VARIABLE;
    if (variable->layout != LAYOUT_VALUE && variable->kind > KIND_TEXT) return variable->kind;
    Text text = {0};
    span_add_expression(span, &text);
    *id = (uint32_t)bytes_hash(text_bytes(&text), 0);
    array_free(&text);
    return KIND_PLACE;
}

void span_add_name(const Machine *machine, const Span *span, Text *text)
{
    span_add_expression(span, text);
    if (span->count > 1) return;
    int64_t id = 0;
    Kind kind = span_symbol_id(span, &id);
    const Symbol *symbol = symbols_find(&machine->program->symbols, kind, id, machine->vm->scene(machine));
    if (symbol) text_printf(text, " %s", symbol->name);
}

void span_add_value(const Machine *machine, const Span *span, int64_t value, Text *text)
{
    Kind kind = span->variable->layout == LAYOUT_VALUE ? span->variable->kind : KIND_NUMBER;
    symbols_add_both(&machine->program->symbols, text, kind, value, machine->vm->scene(machine));
}
