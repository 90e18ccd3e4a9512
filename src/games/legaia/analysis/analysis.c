#include "games/legaia/analysis/analysis.h"

#include "games/legaia/formats/idle_rows.h"

/* Idle motion acts on the actors of its row; of several, on no one in particular. */
static int own_target(const Code *code)
{
    if (code_set(code) != SET_IDLE) return code_record(code)->context;
    return code->bytes.data[0] == 1 ? code->bytes.data[IDLE_ROW_ACTORS] : NO_CONTEXT;
}

Reading reading_of(const Code *code, const Instruction *instruction)
{
    Decoded decoded = field_operands(code, instruction);
    return (Reading){code, decoded.shape->form, instruction, decoded,
                     decoded.prefixed ? decoded.prefix : own_target(code)};
}

size_t reading_index(const Reading *reading, const char *name)
{
    size_t index = 0;
    while (!same(reading->decoded.shape->operands[index].name, name))
        index++;
    return index;
}

int32_t reading_value(const Reading *reading, const char *name)
{
    return decoded_value(&reading->decoded, reading_index(reading, name), 0);
}

Bytes reading_bytes(const Reading *reading, const char *name)
{
    return decoded_bytes(&reading->decoded, reading_index(reading, name));
}

bool reading_names(const Reading *reading, Kind kind, uint32_t bits)
{
    const Shape *shape = reading->decoded.shape;
    for (size_t i = 0; i < shape->operand_count; i++)
        if (shape->operands[i].kind == kind) return bits >> (decoded_value(&reading->decoded, i, 0) & 31) & 1;
    return false;
}
