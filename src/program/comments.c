#include "program/comments.h"

const char *code_comment(const Code *code, const Instruction *row)
{
    int64_t offset = location_offset(code->program, (Location){code->scene, code->record, row->pc});
    const char *comment = NULL;
    for (uint32_t i = 0; !comment && i < (row->mnemonic ? 1 : row->size); i++)
        comment = symbols_comment(&code->program->symbols, KIND_CODE, offset + i, code->scene);
    return !comment && row->terse && row->target_count ? code_label(code, row->targets[0]) : comment;
}

const char *record_comment(const Program *program, Location location)
{
    return symbols_comment(&program->symbols, KIND_CONTEXT, program_record(program, location)->context,
                           location.scene);
}
