/* Assembling and decoding. */
#include "library/library.h"

#include "expr/location.h"
#include "program/flow.h"

enum { PC_LIMIT = 0x10000 };

static uint8_t *assemble(scenedbg *handle, const OpenOptions *options, size_t *size)
{
    Buffer bytes = {0};
    bool ok = library_begin(handle) && load_assemble(options, &bytes, NULL, NULL, &handle->error) &&
              (bytes.count || fail(&handle->error, "%s: there is no code in it", options->file));
    if (!ok) array_free(&bytes);
    *size = bytes.count;
    return bytes.items;
}

uint8_t *scenedbg_assemble(scenedbg *handle, const char *source_file, size_t *size)
{
    return assemble(handle, &(OpenOptions){.file = source_file}, size);
}

uint8_t *scenedbg_assemble_text(scenedbg *handle, const char *vm, const char *source, size_t *size)
{
    return assemble(handle, &(OpenOptions){.file = "source", .vm = vm, .source = source ? source : ""}, size);
}

static scenedbg_instruction lend_instruction(Loans *loans, const Code *code, const Instruction *row)
{
    Text text = {0};
    code_add_row(code, row, &text);
    return (scenedbg_instruction){row->pc, row->size, row->mnemonic ? row->mnemonic : ".byte",
                                  lend_block(loans, text_take(&text))};
}

bool scenedbg_decode(scenedbg *handle, const char *location, scenedbg_instruction *instruction)
{
    const Debugger *debugger = library_debugger(handle);
    if (!debugger) return false;
    Scope scope = debugger_scope(debugger);
    Location at;
    if (!location_parse(&scope, debugger_here(debugger), location, &at, &handle->error)) return false;
    const Record *record = program_record(scope.machine->program, at);
    if (!record) return fail(&handle->error, "there is no current instruction; name a location");
    if (record->problem) return fail(&handle->error, "%s is damaged: %s", record->label, record->problem);
    Code code = machine_code(scope.machine, at.scene, at.record);
    if (!location_require_held(&code, at.pc, &handle->error)) return false;
    Instruction row = flow_row_at(&code, at.pc);
    *instruction = lend_instruction(library_lend(handle, LENT_INSTRUCTION), &code, &row);
    return true;
}

/* Gives the blank program of the game that has this instruction set. */
static Program *find_isa(scenedbg *handle, const char *name, const Isa **found)
{
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; loaders[i]; i++) {
        if (i == handle->blanks.count)
            array_push(&handle->blanks, loaders[i]->new_blank ? loaders[i]->new_blank() : NULL);
        Program *blank = handle->blanks.items[i];
        if (!blank) continue;
        for (const Isa *const *isa = blank->type->isas; (*found = *isa); isa++) {
            if (same(name, (*isa)->name)) return blank;
            suggestion_offer(&suggestion, (*isa)->name);
        }
    }
    error_set_unknown(&handle->error, "instruction set", &suggestion);
    return NULL;
}

static scenedbg_decoded lend_decoded(Loans *loans, const Code *code, const Instruction *row)
{
    OperandList values = {0};
    if (row->mnemonic && code->isa->operands) code->isa->operands(code, row, &values);
    scenedbg_operand *operands = lend_block(loans, allocate(values.count, sizeof *operands));
    scenedbg_decoded decoded = {lend_instruction(loans, code, row),
                                operands,
                                values.count,
                                row->targets,
                                row->target_count,
                                row->falls_through,
                                row->prefix};
    array_each (value, &values)
        *operands++ =
            (scenedbg_operand){value->name, value->kind, value->value, lend_block(loans, value->text)};
    array_free(&values);
    return decoded;
}

const scenedbg_decoded *scenedbg_decode_bytes(scenedbg *handle, const char *instruction_set,
                                              const uint8_t *bytes, size_t size, int32_t pc, size_t *count)
{
    *count = 0;
    const Isa *isa = NULL;
    Program *blank = library_begin(handle) ? find_isa(handle, instruction_set, &isa) : NULL;
    if (!blank) return NULL;
    if (!size || pc < 0 || pc >= PC_LIMIT || size > (size_t)(PC_LIMIT - pc)) {
        error_set(&handle->error, "there must be bytes, and their pcs must be from 0 to 0x%x", PC_LIMIT - 1);
        return NULL;
    }
    /* A decoder may look anywhere in the space around the code, and back as far as the record's entry. */
    uint8_t *space = allocate(PC_LIMIT, 1);
    memcpy(space + pc, bytes, size);
    blank->scenes.items[0]->records.items[0].entry = pc;
    Code code = {blank, .bytes = {space, (size_t)pc + size}, .isa = isa};

    Loans *loans = library_lend(handle, LENT_CODE);
    InstructionList rows = flow_linear(&code, pc, SIZE_MAX);
    lend_block(loans, rows.items);
    scenedbg_decoded *decoded = lend_block(loans, allocate(rows.count, sizeof *decoded));
    array_each (row, &rows)
        decoded[(*count)++] = lend_decoded(loans, &code, row);
    free(space);
    return decoded;
}
