#include "games/legaia/source/record_uses.h"

#include "games/legaia/formats/idle_rows.h"
#include "games/legaia/formats/map_rows.h"
#include "games/legaia/isa/listing.h"
#include "program/flow.h"

static void add_operands(const Code *code, const Instruction *row, RecordUses *uses)
{
    Decoded decoded = field_operands(code, row);
    if (decoded.prefixed)
        array_push(uses, (RecordUse){code->record, row->pc + 1, form_of(row), NUMBERS_CONTEXTS, row->prefix});
    for (size_t i = 0; i < decoded.shape->operand_count; i++)
        if (decoded.shape->operands[i].numbering)
            array_push(uses,
                       (RecordUse){code->record, row->pc + (int32_t)decoded_offset(&decoded, i), form_of(row),
                                   decoded.shape->operands[i].numbering, decoded_value(&decoded, i, 0)});
}

static void add_record(const Code *code, RecordUses *uses)
{
    IdleRow idle = {0};
    if (code_set(code) == SET_IDLE) idle_row_take(&(Bytes){code->bytes.data, code->bytes.size}, &idle);
    for (size_t at = 0; at < idle.actors.size; at += 2)
        array_push(uses, (RecordUse){code->record, IDLE_ROW_ACTORS + (int32_t)at, NULL, NUMBERS_CONTEXTS,
                                     idle.actors.data[at]});
    SCOPED InstructionList rows = flow_rows(code, NULL, 0);
    array_each (row, &rows)
        if (row->mnemonic) add_operands(code, row, uses);
}

RecordUses field_record_uses(const Program *program, int scene)
{
    RecordUses uses = {0};
    const FieldScene *details = field_scene(program, scene);
    for (int record = 0; record < details->record_count; record++) {
        Code code = program_code(program, scene, record);
        add_record(&code, &uses);
    }
    for (size_t i = 0; i < rows_count(details->rows); i++) {
        MapRow row = rows_at(details->rows, i);
        if (row.kind == TRIGGER_RECORD)
            array_push(&uses, (RecordUse){NOWHERE, (int32_t)i, NULL,
                                          row.trigger.gate ? NUMBERS_CUTSCENES : NUMBERS_CONTEXTS,
                                          row.trigger.record});
    }
    return uses;
}

int field_numbered_record(const Program *program, int scene, Numbering numbering, int64_t value)
{
    NumberedIds ids = numbered_ids(numbering, field_scene(program, scene)->man.counts);
    int64_t id = ids.zero + value;
    bool is_engines = numbering == NUMBERS_CONTEXTS && (id == ID_PLAYER || id == ID_SYSTEM);
    return ids_hold(ids, id) && !is_engines ? scene_record_of_context(program_scene(program, scene), (int)id)
                                            : NOWHERE;
}

void record_use_add_number(const RecordUse *use, Text *text)
{
    kind_add_number(text, use->numbering == NUMBERS_CONTEXTS ? KIND_CONTEXT : KIND_NUMBER, use->value);
}

bool record_use_place(const Program *program, int scene, const RecordUse *use, SourcePlace *place)
{
    const SourceMap *map = program_scene(program, scene)->source;
    const SourceMark *row = use->record == NOWHERE ? source_map_find(map, MARK_ROW, use->pc) : NULL;
    if (row) *place = source_map_place(map, row->line, row->column);
    return row || source_place_of(program, (Location){scene, use->record, use->pc}, false, place);
}
