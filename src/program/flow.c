#include "program/flow.h"

enum { DATA_ROW_SIZE = 8 };

typedef struct {
    uint64_t *starts; /* a bit for each byte at which an instruction has been found */
    uint32_t *places; /* for each such byte, that instruction's index in `found` */
    IntList queue;
    InstructionList found;
} Traversal;

bool flow_may_walk(const Program *program, Error *error)
{
    const Scene *first = program->scenes.count ? program_scene(program, 0) : NULL;
    return !first || !first->loose || first->bytes.count <= WALKED_LIMIT ||
           fail(error, "%s has over %zu KiB of raw bytecode, which can only be listed and run; split it",
                program->title, WALKED_LIMIT / KIB);
}

/* Decodes from `pc` for as long as execution falls through, and queues the targets that it passes. */
static void follow(const Code *code, int32_t pc, FlowTargets *more, Traversal *walk)
{
    for (uint8_t mode = 0; code_holds(code, pc) && code_walk_goes_on(code, walk->found.count);) {
        size_t byte = (size_t)(pc - code->origin);
        if (walk->starts[byte / 64] >> byte % 64 & 1) break;
        walk->starts[byte / 64] |= UINT64_C(1) << byte % 64;
        walk->places[byte] = (uint32_t)walk->found.count;
        array_push(&walk->found, code_decode(code, pc, mode));
        const Instruction *instruction = array_last(&walk->found);
        for (size_t i = 0; i < instruction->target_count; i++)
            array_push(&walk->queue, instruction->targets[i]);
        if (more && instruction->mnemonic) more(code->bytes.data, pc, &walk->queue);
        if (!instruction->falls_through) break;
        pc = instruction_end(instruction);
        mode = instruction->next_mode;
    }
}

InstructionList flow_walk(const Code *code, const IntList *entries, FlowTargets *more)
{
    SCOPED uint64_t *starts = allocate(code->bytes.size / 64 + 1, sizeof *starts);
    SCOPED uint32_t *places = reallocate(NULL, code->bytes.size + 1, sizeof *places);
    Traversal walk = {starts, places};
    array_each (entry, entries) {
        size_t next = walk.queue.count;
        for (array_push(&walk.queue, *entry); next < walk.queue.count; next++)
            follow(code, walk.queue.items[next], more, &walk);
    }
    InstructionList sorted = {0};
    array_reserve(&sorted, walk.found.count);
    for (size_t word = 0; sorted.count < walk.found.count && code_walk_goes_on(code, word); word++)
        for (uint64_t left = starts[word]; left; left &= left - 1)
            sorted.items[sorted.count++] =
                walk.found.items[places[64 * word + (size_t)__builtin_ctzll(left)]];
    array_free(&walk.queue);
    array_free(&walk.found);
    return sorted;
}

InstructionList flow_reach(const Code *code, const int32_t *extra_entries, size_t extra_count)
{
    SCOPED IntList entries = {0};
    if (code->isa->entries)
        code->isa->entries(code, &entries);
    else
        array_push(&entries, code_record(code)->entry);
    for (size_t i = 0; i < extra_count; i++)
        array_push(&entries, extra_entries[i]);
    return flow_walk(code, &entries, NULL);
}

uint8_t *flow_mark(const Code *code, const InstructionList *rows)
{
    uint8_t *marks = allocate(code->bytes.size + 1, 1);
    array_each (row, rows) {
        uint8_t *first = marks + (row->pc - code->origin);
        *first |= ROW_STARTS;
        for (uint32_t i = 1; row->mnemonic && i < row->size; i++)
            first[i] |= ROW_INSIDE;
        for (size_t i = 0; i < row->target_count && !row->may_skip; i++)
            if (flow_landing(code, marks, row->targets[i]) != LANDS_OUTSIDE)
                marks[row->targets[i] - code->origin] |= row->calls ? ROW_CALLED : ROW_JUMPED_TO;
    }
    return marks;
}

int flow_index_at(const InstructionList *list, int32_t pc)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (list->items[middle].pc <= pc)
            low = middle + 1;
        else
            high = middle;
    }
    return (int)low - 1;
}

const Instruction *flow_find(const InstructionList *list, int32_t pc)
{
    int index = flow_index_at(list, pc);
    return index != NOWHERE && list->items[index].pc == pc ? &list->items[index] : NULL;
}

Instruction flow_row_at(const Code *code, int32_t pc)
{
    Instruction row = code_decode(code, pc, 0);
    if (row.invalid) { /* it may be valid where it stands */
        SCOPED InstructionList reached = flow_reach(code, &pc, 1);
        row = *flow_find(&reached, pc);
    }
    if (!row.mnemonic) row.size = MIN(row.size, DATA_ROW_SIZE);
    return row;
}

static void add_gap(const Code *code, int32_t pc, int32_t end, InstructionList *rows)
{
    bool loose = program_scene(code->program, code->scene)->loose;
    for (uint8_t mode = 0; pc < end && code_walk_goes_on(code, rows->count);) {
        Instruction row = loose ? code_decode(code, pc, mode) : (Instruction){0};
        int32_t data_end = MIN(end, pc + DATA_ROW_SIZE);
        if (!row.mnemonic || pc + (int32_t)row.size > end)
            row = code->isa->data ? code->isa->data(code, pc, data_end) : data_row(pc, data_end);
        array_push(rows, row);
        pc += (int32_t)row.size;
        mode = row.next_mode;
    }
}

static bool covers_an_entry(const Instruction *instruction, const int32_t *entries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (entries[i] > instruction->pc && entries[i] < instruction_end(instruction)) return true;
    return false;
}

static bool is_in_jump_table(const Code *code, int32_t pc)
{
    return code->isa->data && code_holds(code, pc) &&
           code->isa->data(code, pc, MIN(code_end(code), pc + DATA_ROW_SIZE)).is_pointer;
}

InstructionList flow_rows(const Code *code, const int32_t *extra_entries, size_t extra_count)
{
    if (extra_count == 1 && is_in_jump_table(code, *extra_entries)) extra_count = 0;
    SCOPED InstructionList reached = flow_reach(code, extra_entries, extra_count);
    InstructionList rows = {0};
    int32_t pc = code->isa->entries ? code->origin : code_record(code)->entry;
    for (size_t i = 0; i < extra_count; i++)
        if (code_holds(code, extra_entries[i])) pc = MIN(pc, extra_entries[i]);

    array_each (instruction, &reached) {
        if (!code_walk_goes_on(code, rows.count)) break;
        if (instruction->pc < pc || !instruction->mnemonic) continue;
        if (covers_an_entry(instruction, extra_entries, extra_count)) continue;
        add_gap(code, pc, instruction->pc, &rows);
        array_push(&rows, *instruction);
        pc = instruction_end(instruction);
    }
    add_gap(code, pc, code_end(code), &rows);
    return rows;
}

InstructionList flow_linear(const Code *code, int32_t pc, size_t limit)
{
    InstructionList rows = {0};
    for (uint8_t mode = 0;
         code_holds(code, pc) && rows.count < limit && code_walk_goes_on(code, rows.count);) {
        Instruction row = code_decode(code, pc, mode);
        if (!row.mnemonic) row.size = 1;
        array_push(&rows, row);
        pc += (int32_t)row.size;
        mode = row.next_mode;
    }
    return rows;
}
