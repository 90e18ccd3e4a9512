#include "machine/variable.h"

const Variable memory_variables[] = {
    {"u8", .size = 1, .kind = KIND_HEX, .layout = LAYOUT_MEMORY},
    {"u16", .size = 2, .kind = KIND_HEX, .layout = LAYOUT_MEMORY},
    {"u24", .size = 3, .kind = KIND_HEX, .layout = LAYOUT_MEMORY},
    {"u32", .size = 4, .kind = KIND_HEX, .layout = LAYOUT_MEMORY},
    {0},
};

const Variable *variable_named(const Variable *table, const char *name)
{
    for (; table && table->name; table++)
        if (same(table->name, name)) return table;
    return NULL;
}

const Variable *variable_bank_of(const Variable *table, Kind kind)
{
    for (; table && table->name; table++)
        if (variable_is_bank(table) && table->kind == kind) return table;
    return NULL;
}

uint32_t variable_address(const Variable *variable, uint32_t index)
{
    if (variable_is_memory(variable)) return index;
    if (variable_is_bank(variable)) return variable->address + index / 8;
    return variable->address + index * (variable->stride ? variable->stride : variable->size);
}
