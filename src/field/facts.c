#include "field/facts.h"

#include "field/flag_menu.h"
#include "field/retail.h"
#include "formats/idle_rows.h"

/* Idle motion acts on the actors of its row; of several, on no one in particular. */
static int own_target(const Code *code)
{
    if (field_record_set(code->program, code->scene, code->record) != SET_IDLE)
        return program_record_at(code->program, code->scene, code->record)->context;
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

const Facts field_facts = {
    .references = field_references,
    .condition = field_condition,
    .disturbs = field_disturbs,
    .shift = field_shift,
    .is_too_short = field_is_too_short,
    .hands_over = field_hands_over,
    .dialogue = field_dialogue,
    .ground_effect = field_ground_effect,
    .spellings = field_spellings,
    .starts = field_starts,
    .gates = field_gates,
    .runs_once = field_runs_once,
    .developer_menus = field_mark_flag_menus,
    .always_present = field_always_present,
    .start_command = field_start_command,
    .ground = field_ground,
    .engine_writes = field_engine_writes,
    .asset = field_asset,
    .holds = field_holds,
    .remedy = field_remedy,
    .check_record = field_check_record,
    .check_scene = field_check_triggers,
    .check_program = field_compare_with_retail,
};
