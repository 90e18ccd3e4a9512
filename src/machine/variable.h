/* How a game describes its state, as data. Expressions, completion and the panes all read these tables. */
#pragma once

#include "program/program.h"

typedef struct Machine Machine;

/* Some bits of a machine's block. The mask is one run of bits within the `size` bytes, which are at most
 * four. */
typedef struct {
    uint32_t offset, size, mask;
    bool is_signed;
} Place;

static inline int64_t place_value(Place place, uint32_t raw)
{
    if (place.is_signed) return sign_extend(raw, place.size);
    return (raw & place.mask) >> __builtin_ctz(place.mask);
}

typedef enum {
    LAYOUT_VALUE,       /* one integer, or an array of them if `count` is set */
    LAYOUT_BITS,        /* `count` flags, lowest bit of each byte first */
    LAYOUT_BITS_MSB,    /* the same, highest bit first */
    LAYOUT_MEMORY,      /* an integer at any address, as in u8[ADDRESS] */
    LAYOUT_BARE_MEMORY, /* the same, with the address in plain hex */
} Layout;

/* A global variable or a field of a struct. A table of them ends with a null name. */
typedef struct {
    const char *name;
    uint32_t address; /* for a field, from the start of its struct */
    uint8_t size;
    bool is_signed;
    Kind kind; /* of the value; for flags, of the index */
    const char *meaning;
    Layout layout;
    uint32_t count;
    uint32_t stride; /* between the items of an array, if not `size` */
    bool is_private; /* `address` is an offset into the machine's block: the game keeps it outside memory */
    bool is_pc;      /* it holds the pc of its struct's context, or of the only one */
} Variable;

/* A family of structs, such as ctx[ID]. A table of them ends with a null name; the first is the contexts'. */
typedef struct {
    const char *name;
    Kind kind; /* of the id */
    const Variable *fields;
    bool (*locate)(const Machine *machine, int64_t id, uint32_t *address);
    uint32_t count; /* ids run from 0, if they are known in advance */
    bool is_roster; /* they are those who take part, and are best seen side by side */

    /* Both optional. Whether a field means anything in that one, or for NULL whether it is in use; and its
     * name. */
    bool (*has)(const Machine *machine, int64_t id, const Variable *field);
    void (*add_name)(const Machine *machine, int64_t id, Text *text);
    const char *if_none; /* for a roster with `has`: what to say when none is in use */
} StructType;

static inline bool variable_is_bank(const Variable *variable)
{
    return variable->layout == LAYOUT_BITS || variable->layout == LAYOUT_BITS_MSB;
}

static inline bool variable_is_memory(const Variable *variable)
{
    return variable->layout >= LAYOUT_MEMORY;
}

/* u8, u16, u24 and u32. */
extern const Variable memory_variables[];

/* Each gives NULL if the table, which may be null, has none. */
const Variable *variable_named(const Variable *table, const char *name);
const Variable *variable_bank_of(const Variable *table, Kind kind);

/* The address of item or flag `index`; for a field, from the start of its struct. */
uint32_t variable_address(const Variable *variable, uint32_t index);
