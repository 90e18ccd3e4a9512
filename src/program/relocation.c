#include "program/relocation.h"

#include "program/dormant.h"

/* Rows that differ are paired by position instead once the table of their matches would pass this. */
#define MATCH_TABLE_LIMIT (64 * MIB)

typedef struct {
    MovedRow *items;
    size_t count;
} Rows;

static bool omit_target(const void *data, int32_t pc, Text *text)
{
    return true;
}

/* An edit may be of code that nothing is known to lead to. */
static InstructionList rows_with(const Code *code, const CodeRanges *ranges)
{
    if (!ranges) return dormant_rows(code);
    IntList starts = {0};
    array_each (range, ranges)
        array_push(&starts, range->start);
    InstructionList rows = flow_rows(code, starts.items, starts.count);
    array_free(&starts);
    return rows;
}

static MovedRows list_rows(const Program *program, int scene, int record, const CodeRanges *ranges)
{
    Code code = program_code(program, scene, record);
    InstructionList listed = rows_with(&code, ranges);
    MovedRows rows = {0};
    Text text = {0};
    array_each (row, &listed) {
        text_truncate(&text, 0);
        if (row->target_count) code.isa->format(&code, row, &(Labeller){omit_target, NULL}, &text);
        Bytes essence = row->target_count ? text_bytes(&text) : code_bytes(&code, row->pc, row->size);
        array_push(&rows,
                   (MovedRow){row->pc, row->size, bytes_hash(essence, 0), {scene, record, row->pc}, true});
    }
    array_free(&text);
    array_free(&listed);
    return rows;
}

Relocation relocation_begin(const Program *program, int scene, const CodeRanges *ranges)
{
    const Scene *old = program_scene(program, scene);
    Relocation relocation = {.scene = scene};
    buffer_add(&relocation.bytes, buffer_bytes(&old->bytes));
    for (int i = 0; i < (int)old->records.count; i++) {
        MovedRecord moved = {old->records.items[i], i,
                             list_rows(program, scene, i, program->type->shares_space ? ranges : NULL)};
        moved.record.title = moved.record.problem = NULL;
        array_push(&relocation.records, moved);
    }
    return relocation;
}

static Rows rows_from(Rows rows, size_t first, size_t end)
{
    return (Rows){first < end ? rows.items + first : NULL, end - first};
}

static void keep(MovedRow *old, const MovedRow *new)
{
    old->now = new->now;
    old->kept = true;
}

/* For rows with nothing in common. `next` is what follows the new ones. */
static void pair_in_order(Rows old, Rows new, Location next)
{
    for (size_t i = 0; i < old.count; i++) {
        old.items[i].now = i < new.count ? new.items[i].now : next;
        old.items[i].kept = false;
    }
}

/* Keeps the longest subsequence that the two have in common. */
static void match_middle(Rows old, Rows new, Location next)
{
    size_t width = new.count + 1, i = 0, j = 0, old_gap = 0, new_gap = 0;
    bool affordable = (old.count + 1) * width <= MATCH_TABLE_LIMIT;
    uint16_t *longest = allocate(affordable ? (old.count + 1) * width : 1, sizeof *longest);
    for (size_t a = affordable ? old.count : 0; a--;)
        for (size_t b = new.count, at = a * width + b - 1; b--; at--)
            longest[at] = old.items[a].key == new.items[b].key ? longest[at + width + 1] + 1
                                                               : MAX(longest[at + width], longest[at + 1]);
    while (affordable && i < old.count && j < new.count) {
        if (old.items[i].key == new.items[j].key) {
            pair_in_order(rows_from(old, old_gap, i), rows_from(new, new_gap, j), new.items[j].now);
            keep(&old.items[i], &new.items[j]);
            old_gap = ++i;
            new_gap = ++j;
        } else if (longest[(i + 1) * width + j] >= longest[i * width + j + 1]) {
            i++;
        } else {
            j++;
        }
    }
    pair_in_order(rows_from(old, old_gap, old.count), rows_from(new, new_gap, new.count), next);
    free(longest);
}

static void match(Rows old, Rows new, Location end)
{
    size_t first = 0;
    for (; first < MIN(old.count, new.count) && old.items[first].key == new.items[first].key; first++)
        keep(&old.items[first], &new.items[first]);
    while (first < MIN(old.count, new.count) && array_last(&old)->key == array_last(&new)->key) {
        keep(&old.items[--old.count], &new.items[--new.count]);
        end = new.items[new.count].now;
    }
    match_middle(rows_from(old, first, old.count), rows_from(new, first, new.count), end);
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
    const Record *record = &program_scene(program, scene)->records.items[old->now];
    MovedRows new = list_rows(program, scene, old->now, NULL);
    match((Rows){old->rows.items, old->rows.count}, (Rows){new.items, new.count},
          (Location){scene, old->now, record->origin + (int32_t)record->size});
    array_free(&new);
}

static Location locate_flat(const Scene *scene, int32_t pc)
{
    Location location = {scene->index, NOWHERE, pc};
    scene_locate(scene, pc, &location);
    return location;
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
    const Scene *scene = program_scene(program, relocation->scene);
    array_each (record, &relocation->records)
        array_each (row, &record->rows)
            row->now = locate_flat(scene, row->pc);
    array_each (before, &move->before)
        array_each (after, &move->after)
            if (before->is_entry && after->is_entry && before->start == after->start)
                array_push(&relocation->entries, locate_flat(scene, after->start));
    if (!move->after.count) return;

    Relocation listed = relocation_begin(program, relocation->scene, &move->after);
    MovedRows old = {0}, new = {0};
    RowPointers homes = gather_rows(relocation, &move->before, &old),
                unused = gather_rows(&listed, &move->after, &new);
    match((Rows){old.items, old.count}, (Rows){new.items, new.count},
          locate_flat(scene, array_last(&move->after)->end));
    for (size_t i = 0; i < old.count; i++)
        *homes.items[i] = old.items[i];
    array_free(&homes);
    array_free(&unused);
    array_free(&old);
    array_free(&new);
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
    if (location.scene != relocation->scene || location.record == NOWHERE) return location;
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
    now = program_record(program, at);
    return now->offset + (uint32_t)(at.pc - now->origin);
}
