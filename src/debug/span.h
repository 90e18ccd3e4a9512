/* What an expression such as flag[0x140..0x14f], ctx[2].x or u16[0x80084594] points at. A span names its
 * struct by id, so it can be found again after contexts have come and gone. */
#pragma once

#include "machine/memory.h"
#include "machine/vm.h"

enum { SPAN_LIMIT = 1 << 21 };

typedef struct {
    const Variable *variable;
    const StructType *owner; /* NULL for a global */
    int64_t id;              /* of the struct */
    uint32_t first, count;   /* items; for plain memory, `first` is the address */
} Span;

typedef ARRAY(Place) PlaceList;

/* u8, u16, u24 and u32, then byte, word and long, whose addresses are written in hex. */
extern const Variable memory_variables[];
bool variable_is_memory(const Variable *variable);

/* One number of 1 to 4 bytes in plain memory, in the form that suits the VM. */
Span span_of_memory(const Machine *machine, uint32_t address, uint32_t size);

/* The place of item `item`, from 0. It fails if the struct does not exist now, or the address is no memory.
 */
bool span_place(const Machine *machine, const Span *span, uint32_t item, Place *place, Error *error);

/* The game's address of the first item. */
bool span_address(const Machine *machine, const Span *span, uint32_t *address, Error *error);

/* Appends every item's place, by ascending offset; none if the span cannot be found now. */
void span_places(const Machine *machine, const Span *span, PlaceList *places);

Span span_item(const Span *span, uint32_t item);

/* Appends the span as it can be typed back. */
void span_add_expression(const Span *span, Text *text);

/* The kind and the id by which the first item has a name. A flag's is its number and memory's its address. */
Kind span_symbol_id(const Span *span, int64_t *id);

/* The expression, followed by its name if it has one. */
void span_add_name(const Machine *machine, const Span *span, Text *text);

/* Appends a value of the span's kind, with its name if it has one. */
void span_add_value(const Machine *machine, const Span *span, int64_t value, Text *text);
