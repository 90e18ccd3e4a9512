#include "program/isa.h"

#include "base/match.h"
#include "program/source_map.h"

Code program_code(const Program *program, int scene, int record)
{
    const Scene *owner = program_scene(program, scene);
    const Record *part = &owner->records.items[record];
    Bytes bytes = bytes_slice(buffer_bytes(&owner->bytes), part->offset, part->size);
    return (Code){program, scene, record, bytes, part->origin, part->isa};
}

void code_add_blanked(const Code *code, const Instruction *row, bool only_movable, Buffer *bytes)
{
    Bytes own = code_bytes(code, row->pc, row->size);
    buffer_add(bytes, own);
    if (row->target_count && own.size == row->size && code->isa->blank_targets)
        code->isa->blank_targets(code, row, only_movable, bytes->items + bytes->count - own.size);
}

uint64_t code_row_key(const Code *code, const Instruction *row)
{
    if (!row->target_count) return bytes_hash(code_bytes(code, row->pc, row->size), 0);
    SCOPED Buffer bytes = {0};
    code_add_blanked(code, row, false, &bytes);
    uint64_t key = bytes_hash(buffer_bytes(&bytes), 0);
    return key;
}

const char *code_label(const Code *code, int32_t pc)
{
    if (!code_holds(code, pc) && !code->program->type->shares_space) return NULL;
    int64_t offset = location_offset(code->program, (Location){code->scene, code->record, pc});
    Kind kind = program_scene(code->program, code->scene)->is_aside ? KIND_NATIVE : KIND_CODE;
    const Symbol *symbol = symbols_find(&code->program->symbols, kind, offset, code->scene);
    if (!symbol) return NULL;
    return code->program->type->shares_space ? symbol->name : label_within_record(symbol->name);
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
        code->isa->format(code, row, &(Labeller){add_label, code}, text);
        return;
    }
    if (row->is_pointer) {
        uint32_t target = bytes_le(code_bytes(code, row->pc, row->size), 0, row->size);
        text_add(text, ".word ");
        if (!add_label(code, (int32_t)target, text)) kind_add_number(text, KIND_CODE, target);
        return;
    }
    text_add(text, ".byte 0x");
    text_add_bytes(text, code_bytes(code, row->pc, row->size), ", 0x");
}

void code_add_row_as_written(const Code *code, const Instruction *row, Text *text)
{
    int64_t offset = location_offset(code->program, (Location){code->scene, code->record, row->pc});
    if (!source_add_statement(program_scene(code->program, code->scene), offset,
                              code_bytes(code, row->pc, row->size), text))
        code_add_row(code, row, text);
}

static void add_forms(const Program *program, const char *word, FormList *forms, Suggestion *suggestion)
{
    FormInfo info;
    for (const Isa *const *each = program->type->isas, *isa; (isa = *each); each++) {
        for (size_t i = 0; isa->form_info(isa, program, i, &info); i++) {
            if (glob_matches_any_case(word, info.mnemonic) ||
                (isa->form_matches && isa->form_matches(info.form, word)))
                array_push(forms, info);
            suggestion_offer(suggestion, info.mnemonic);
        }
    }
}

FormList program_forms(const Program *program)
{
    FormList forms = {0};
    add_forms(program, "*", &forms, &(Suggestion){.typed = ""});
    return forms;
}

bool program_match_forms(const Program *program, const char *word, FormList *forms, Error *error)
{
    Suggestion suggestion = {.typed = word};
    add_forms(program, word, forms, &suggestion);
    return forms->count || fail_unknown(error, "instruction", &suggestion);
}

const char *code_comment(const Code *code, const Instruction *row)
{
    int64_t offset = location_offset(code->program, (Location){code->scene, code->record, row->pc});
    const char *comment = NULL;
    for (uint32_t i = 0; !comment && i < (row->mnemonic ? 1 : row->size); i++)
        comment = symbols_comment(&code->program->symbols, KIND_CODE, offset + i, code->scene);
    if (!comment) comment = source_comment(program_scene(code->program, code->scene), MARK_CODE, offset);
    return !comment && row->terse && row->target_count ? code_label(code, row->targets[0]) : comment;
}

const char *record_comment(const Program *program, Location location)
{
    const Record *record = program_record(program, location);
    const char *noted = symbols_comment(&program->symbols, KIND_CONTEXT, record->context, location.scene);
    return noted ? noted
                 : source_comment(program_scene(program, location.scene), MARK_RECORD, record->offset);
}
