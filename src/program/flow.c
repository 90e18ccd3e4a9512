#include "program/flow.h"

enum { DATA_ROW_SIZE = 8 };

static int32_t entry_of(const Code *code)
{
    return program_scene(code->program, code->scene)->records.items[code->record].entry;
}

static int by_pc(const void *a, const void *b)
{
    return ORDER(((const Instruction *)a)->pc, ((const Instruction *)b)->pc);
}

/* Decodes from `pc` for as long as execution falls through, and queues the targets that it passes. */
static void follow(const Code *code, int32_t pc, bool *seen, IntList *queue, InstructionList *found)
{
    for (uint8_t mode = 0; code_holds(code, pc) && !seen[pc - code->origin];) {
        seen[pc - code->origin] = true;
        Instruction instruction = code_decode(code, pc, mode);
        array_push(found, instruction);
        for (size_t i = 0; i < instruction.target_count; i++)
            array_push(queue, instruction.targets[i]);
        if (!instruction.falls_through) break;
        pc += (int32_t)instruction.size;
        mode = instruction.next_mode;
    }
}

InstructionList flow_reach(const Code *code, const int32_t *extra_entries, size_t extra_count)
{
    InstructionList found = {0};
    bool *seen = allocate(code->bytes.size, sizeof *seen);
    IntList queue = {0};
    if (code->isa->entries)
        code->isa->entries(code, &queue);
    else
        array_push(&queue, entry_of(code));

    /* The extra entries come last, so that the flow from the real ones says how shared bytes decode. */
    for (size_t next = 0, extra = 0; next < queue.count || extra < extra_count;)
        follow(code, next < queue.count ? queue.items[next++] : extra_entries[extra++], seen, &queue, &found);
    array_sort(&found, by_pc);
    array_free(&queue);
    free(seen);
    return found;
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

static void add_gap(const Code *code, int32_t pc, int32_t end, InstructionList *rows)
{
    bool loose = program_scene(code->program, code->scene)->loose;
    for (uint8_t mode = 0; pc < end;) {
        Instruction row = loose ? code_decode(code, pc, mode) : (Instruction){0};
        if (!row.mnemonic || pc + (int32_t)row.size > end)
            row =
                (Instruction){.pc = pc, .size = (uint32_t)MIN(end - pc, DATA_ROW_SIZE), .prefix = NO_CONTEXT};
        array_push(rows, row);
        pc += (int32_t)row.size;
        mode = row.next_mode;
    }
}

static bool covers_an_entry(const Instruction *instruction, const int32_t *entries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (entries[i] > instruction->pc && entries[i] < instruction->pc + (int32_t)instruction->size)
            return true;
    return false;
}

InstructionList flow_rows(const Code *code, const int32_t *extra_entries, size_t extra_count)
{
    InstructionList reached = flow_reach(code, extra_entries, extra_count), rows = {0};
    int32_t pc = code->isa->entries ? code->origin : entry_of(code);
    for (size_t i = 0; i < extra_count; i++)
        if (code_holds(code, extra_entries[i])) pc = MIN(pc, extra_entries[i]);

    array_each (instruction, &reached) {
        if (instruction->pc < pc || !instruction->mnemonic) continue;
        if (covers_an_entry(instruction, extra_entries, extra_count)) continue;
        add_gap(code, pc, instruction->pc, &rows);
        array_push(&rows, *instruction);
        pc = instruction->pc + (int32_t)instruction->size;
    }
    add_gap(code, pc, code_end(code), &rows);
    array_free(&reached);
    return rows;
}

InstructionList flow_linear(const Code *code, int32_t pc, size_t limit)
{
    InstructionList rows = {0};
    for (uint8_t mode = 0; code_holds(code, pc) && rows.count < limit;) {
        Instruction row = code_decode(code, pc, mode);
        if (!row.mnemonic) row.size = 1;
        array_push(&rows, row);
        pc += (int32_t)row.size;
        mode = row.next_mode;
    }
    return rows;
}
