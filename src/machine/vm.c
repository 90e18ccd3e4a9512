#include "machine/vm.h"

Code machine_code(const Machine *machine, int scene, int record)
{
    Code code = program_code(machine->program, scene, record);
    uint32_t address = 0, offset = 0;
    if (machine->vm->record_address(machine, scene, record, &address) &&
        machine->vm->translate(machine, address, (uint32_t)code.bytes.size, &offset))
        code.bytes.data = machine->bytes + offset;
    return code;
}

bool machine_locate(const Machine *machine, uint32_t address, Location *location)
{
    int scene = machine->vm->scene(machine);
    if (scene == NOWHERE) return false;
    const Scene *loaded = program_scene(machine->program, scene);
    for (int i = 0; i < (int)loaded->records.count; i++) {
        const Record *record = &loaded->records.items[i];
        uint32_t start = 0;
        if (!machine->vm->record_address(machine, scene, i, &start) || address - start >= record->size)
            continue;
        *location = (Location){scene, i, record->origin + (int32_t)(address - start)};
        return true;
    }
    return false;
}

bool machine_context(const Machine *machine, int id, Context *context)
{
    ContextList contexts = {0};
    machine->vm->contexts(machine, &contexts);
    size_t i = 0;
    while (i < contexts.count && contexts.items[i].id != id)
        i++;
    bool found = i < contexts.count;
    if (found) *context = contexts.items[i];
    array_free(&contexts);
    return found;
}

const char *context_name(const Machine *machine, const Context *context)
{
    const Symbol *symbol =
        symbols_find(&machine->program->symbols, KIND_CONTEXT, context->id, machine->vm->scene(machine));
    return symbol ? symbol->name : context->role;
}

uint32_t variable_address(const Variable *variable, uint32_t index)
{
    if (variable->layout != LAYOUT_VALUE) return variable->address + index / 8;
    return variable->address + index * (variable->stride ? variable->stride : variable->size);
}

bool variable_place(const Machine *machine, const Variable *variable, uint32_t base, uint32_t index,
                    Place *place)
{
    uint32_t address = base + variable_address(variable, index);
    *place = (Place){address, variable->size, mask_of_size(variable->size), variable->is_signed};
    if (variable->layout != LAYOUT_VALUE)
        place->mask = variable->layout == LAYOUT_BITS ? 1U << index % 8 : 0x80U >> index % 8;
    return variable->is_private || machine->vm->translate(machine, address, place->size, &place->offset);
}

bool *program_match_forms(const Program *program, const char *word, Error *error)
{
    ARRAY(bool) matches = {0};
    Suggestion suggestion = {.typed = word};
    bool any = false;
    FormInfo form;
    for (size_t i = 0; program->vm->form_info(program, i, &form); i++) {
        array_push(&matches, program->vm->form_matches(program, i, word));
        any |= matches.items[i];
        suggestion_offer(&suggestion, form.mnemonic);
    }
    if (!any) array_free(&matches);
    if (!any) error_set_unknown(error, "instruction", &suggestion);
    return matches.items;
}

const Variable *variable_named(const Variable *table, const char *name)
{
    for (; table && table->name; table++)
        if (same(table->name, name)) return table;
    return NULL;
}

const char *code_label(const Code *code, int32_t pc)
{
    const Record *record = program_record(code->program, (Location){code->scene, code->record, pc});
    int64_t offset = (int64_t)record->offset + pc - record->origin;
    bool applies = code_holds(code, pc) || code->program->vm->flat_addresses;
    const Symbol *symbol =
        applies ? symbols_find(&code->program->symbols, KIND_CODE, offset, code->scene) : NULL;
    return symbol ? symbol->name : NULL;
}

static bool add_label(const void *code, int32_t pc, Text *text)
{
    const char *label = code_label(code, pc);
    if (label) text_add(text, label);
    return label;
}

void code_add_row(const Code *code, const Instruction *row, Text *text)
{
    if (row->mnemonic) {
        code->program->vm->format(code, row, &(Labeller){add_label, code}, text);
        return;
    }
    text_add(text, ".byte 0x");
    text_add_bytes(text, code_bytes(code, row->pc, row->size), ", 0x");
}
