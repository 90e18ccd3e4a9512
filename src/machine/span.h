/* What an expression such as flag[0x140..0x14f], ctx[2].x or u16[0x80084594] points at. A span names its
 * struct by id, so it can be found again after contexts have come and gone. */
#pragma once

#include "machine/variable.h"

enum { SPAN_LIMIT = 1 << 21 };

typedef struct {
    const Variable *variable;
    const StructType *owner; /* NULL for a global */
    int64_t id;              /* of the struct */
    uint32_t first, count;   /* items; for plain memory, `first` is the address */
} Span;

typedef ARRAY(Span) SpanList;
typedef ARRAY(Place) PlaceList;

/* Each appends whole variables: those of a table; and the fields of the structs that are known in advance. */
void spans_of_table(const Variable *table, const StructType *owner, int64_t id, SpanList *spans);
void spans_of_structs(const Machine *machine, SpanList *spans);

/* One number of 1 to 4 bytes in plain memory, in the form that suits the game. */
Span span_of_memory(const Machine *machine, uint32_t address, uint32_t size);

/* The variable of that name among those that stand for plain memory; or NULL. */
const Variable *memory_variable_named(const Machine *machine, const char *name);

/* The pc of a context. */
Span span_of_pc(const Machine *machine, int context);

/* All of the story flags. Its `variable` is NULL in a game that has none. */
Span span_of_story_flags(const Machine *machine);

/* The place of item or flag `index` of a variable; `base` is the address of its struct, or 0. */
bool variable_place(const Machine *machine, const Variable *variable, uint32_t base, uint32_t index,
                    Place *place);

/* False if the first item cannot be found now, or is unknown. */
bool span_peek(const Machine *machine, const Span *span, int64_t *value);

/* The place of item `item`, from 0. It fails if the struct is absent now, or the address is no memory. */
bool span_place(const Machine *machine, const Span *span, uint32_t item, Place *place, Error *error);

/* The game's address of the first item. */
bool span_address(const Machine *machine, const Span *span, uint32_t *address, Error *error);

/* Every item's place, in the items' order; none if the span cannot be found now. */
PlaceList span_places(const Machine *machine, const Span *span);

Span span_item(const Span *span, uint32_t item);

static inline bool span_equal(const Span *a, const Span *b)
{
    return a->variable == b->variable && a->owner == b->owner && (!a->owner || a->id == b->id) &&
           a->first == b->first && a->count == b->count;
}

static inline Kind span_value_kind(const Span *span)
{
    return variable_is_bank(span->variable) ? KIND_NUMBER : span->variable->kind;
}

/* Appends the span as it can be typed back. */
void span_add_expression(const Span *span, Text *text);

/* The kind and the id by which the first item has a name. A flag's is its number and memory's its address. */
Kind span_symbol_id(const Span *span, int64_t *id);

/* The expression, followed by its name if it has one. */
void span_add_name(const Machine *machine, const Span *span, Text *text);

/* Appends a value of the span's kind, with its name if it has one. */
void span_add_value(const Machine *machine, const Span *span, int64_t value, Text *text);

/* Appends its name and two values, as in `flag[0x142] king_crowned 0 -> 1`. */
void span_add_change(const Machine *machine, const Span *span, int64_t old, int64_t new, Text *text);
