#include "program/relocation.h"

#include "base/align.h"

/* An edit may be of code that nothing is known to lead to. */
static InstructionList rows_with(const Code *code, const CodeRanges *ranges)
{
    if (!ranges) return dormant_rows(code);
    SCOPED IntList starts = {0};
    array_each (range, ranges)
        array_push(&starts, range->start);
    return flow_rows(code, starts.items, starts.count);
}

static MovedRows list_rows(const Program *program, int scene, int record, const CodeRanges *ranges)
{
    Code code = program_code(program, scene, record);
    SCOPED InstructionList listed = rows_with(&code, ranges);
    MovedRows rows = {0};
    array_each (row, &listed)
        array_push(&rows,
                   (MovedRow){row->pc, row->size, code_row_key(&code, row), {scene, record, row->pc}, true});
    return rows;
}

Relocation relocation_begin(const Program *program, int scene, const CodeRanges *ranges)
{
    const Scene *old = program_scene(program, scene);
    Relocation relocation = {.scene = scene};
    buffer_add(&relocation.bytes, buffer_bytes(&old->bytes));
    if (old->is_aside) return relocation; /* its bytes are only ever written over */
    for (int i = 0; i < (int)old->records.count; i++) {
        MovedRecord moved = {old->records.items[i], i,
                             list_rows(program, scene, i, program->type->shares_space ? ranges : NULL)};
        moved.record.title = moved.record.problem = NULL;
        array_push(&relocation.records, moved);
    }
    return relocation;
}

static HashList keys_of(const MovedRows *rows)
{
    HashList keys = {0};
    array_each (row, rows)
        array_push(&keys, row->key);
    return keys;
}

/* Between two rows that stay, the old are paired with the new in order. `end` is what follows the new. */
static void match(const MovedRows *old, const MovedRows *new, Location end)
{
    SCOPED HashList before = keys_of(old), after = keys_of(new);
    SCOPED MatchList stays = align(&before, &after);
    array_push(&stays, (Match){old->count, new->count});
    const Match *next = stays.items;
    for (size_t i = 0, j = 0; i < old->count; i++, j++) {
        bool kept = i == next->before;
        j = kept ? next++->after : MIN(j, next->after);
        old->items[i].now = j < new->count ? new->items[j].now : end;
        old->items[i].kept = kept;
    }
}

/* How many rows start before `pc`. */
static size_t rows_before(const MovedRows *rows, int64_t pc)
{
    size_t count = 0;
    while (count < rows->count && rows->items[count].pc < pc)
        count++;
    return count;
}

static void match_record(MovedRecord *old, const Program *program, int scene)
{
    const Record *record = program_record_at(program, scene, old->now);
    SCOPED MovedRows new = list_rows(program, scene, old->now, NULL);
    match(&old->rows, &new, (Location){scene, old->now, record->origin + (int32_t)record->size});
}

typedef ARRAY(MovedRow *) RowPointers;

/* The rows that start in the ranges, in their order, and copies of them to match. */
static RowPointers gather_rows(const Relocation *listed, const CodeRanges *ranges, MovedRows *copies)
{
    RowPointers found = {0};
    array_each (range, ranges)
        array_each (record, &listed->records)
            for (size_t i = rows_before(&record->rows, range->start),
                        end = rows_before(&record->rows, range->end);
                 i < end; i++) {
                array_push(&found, &record->rows.items[i]);
                array_push(copies, record->rows.items[i]);
            }
    return found;
}

static void match_ranges(Relocation *relocation, const Program *program, const Move *move)
{
    int scene = relocation->scene;
    array_each (record, &relocation->records)
        array_each (row, &record->rows)
            row->now = program_locate(program, (Location){scene, NOWHERE, row->pc});
    array_each (before, &move->before)
        array_each (after, &move->after)
            if (before->is_entry && after->is_entry && before->start == after->start)
                array_push(&relocation->entries,
                           program_locate(program, (Location){scene, NOWHERE, after->start}));
    if (!move->after.count) return;

    Relocation listed = relocation_begin(program, relocation->scene, &move->after);
    SCOPED MovedRows old = {0}, new = {0};
    SCOPED RowPointers homes = gather_rows(relocation, &move->before, &old);
    free((void *)gather_rows(&listed, &move->after, &new).items);
    match(&old, &new, program_locate(program, (Location){scene, NOWHERE, array_last(&move->after)->end}));
    for (size_t i = 0; i < old.count; i++)
        *homes.items[i] = old.items[i];
    relocation_free(&listed);
}

void relocation_finish(Relocation *relocation, const Program *program, const Move *move)
{
    if (program->type->shares_space) {
        match_ranges(relocation, program, move);
        return;
    }
    const Scene *new = program_scene(program, relocation->scene);
    array_each (old, &relocation->records) {
        old->now = scene_find_record(new, old->record.label);
        if (old->now != NOWHERE) match_record(old, program, relocation->scene);
    }
}

void relocation_free(Relocation *relocation)
{
    array_each (old, &relocation->records)
        array_free(&old->rows);
    array_free(&relocation->records);
    array_free(&relocation->entries);
    array_free(&relocation->bytes);
}

Location relocate(const Relocation *relocation, Location location)
{
    if (location.scene != relocation->scene || location.record == NOWHERE || !relocation->records.count)
        return location;
    array_each (entry, &relocation->entries)
        if (entry->pc == location.pc) return *entry;
    const MovedRecord *old = &relocation->records.items[location.record];
    size_t count = rows_before(&old->rows, (int64_t)location.pc + 1);
    if (old->now == NOWHERE || count == 0) return (Location){location.scene, old->now, location.pc};
    const MovedRow *row = &old->rows.items[count - 1];
    Location now = row->now;
    if (row->kept) now.pc += location.pc - row->pc;
    return now;
}

bool relocate_after(const Relocation *relocation, Location *location)
{
    const MovedRows *rows = &relocation->records.items[location->record].rows;
    size_t count = rows_before(rows, location->pc);
    if (count == 0 || !rows->items[count - 1].kept) return false;
    const MovedRow *row = &rows->items[count - 1];
    *location = (Location){row->now.scene, row->now.record, row->now.pc + location->pc - row->pc};
    return true;
}

uint32_t relocate_offset(const Relocation *relocation, const Program *program, uint32_t offset)
{
    const MovedRecord *last = NULL; /* to start at or before it */
    array_each (old, &relocation->records)
        if (old->record.offset <= offset && old->record.size && old->now != NOWHERE &&
            (!last || old->record.offset > last->record.offset))
            last = old;
    if (!last) return offset;

    const Record *was = &last->record, *now = program_record_at(program, relocation->scene, last->now);
    if (offset - was->offset >= was->size)
        return offset - (was->offset + was->size) + now->offset + now->size;
    Location at = relocate(relocation, (Location){relocation->scene, (int)(last - relocation->records.items),
                                                  was->origin + (int32_t)(offset - was->offset)});
    return (uint32_t)location_offset(program, at);
}
