#include "field/facts.h"

#include "field/flag_menu.h"
#include "field/retail.h"

Reading reading_of(const Code *code, const Instruction *instruction)
{
    Decoded decoded = field_operands(code, instruction);
    int own = program_scene(code->program, code->scene)->records.items[code->record].context;
    return (Reading){code, decoded.shape->form, decoded, decoded.prefixed ? decoded.prefix : own};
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
    .prescripts = field_prescripts,
    .ground = field_ground,
    .engine_writes = field_engine_writes,
    .asset = field_asset,
    .holds = field_holds,
    .remedy = field_remedy,
    .check_record = field_check_record,
    .check_scene = field_check_triggers,
    .check_program = field_compare_with_retail,
};
