#include "program/flow.h"

/* Appends the runs of instructions from `pc` that stop by `end` or flow into it, and returns their end. */
static int32_t add_runs(const Code *code, int32_t pc, int32_t end, InstructionList *rows)
{
    size_t whole = rows->count;
    int32_t reached = pc;
    for (uint8_t mode = 0; pc < end;) {
        Instruction row = code_decode(code, pc, mode);
        pc += (int32_t)row.size;
        if (!row.mnemonic || row.invalid || pc > end) break;
        array_push(rows, row);
        mode = row.falls_through ? row.next_mode : 0;
        if (row.falls_through && (pc < end || end == code_end(code))) continue;
        whole = rows->count;
        reached = pc;
    }
    rows->count = whole;
    return reached;
}

static bool jumps_astray(const InstructionList *rows, const Instruction *row)
{
    for (size_t i = 0; i < row->target_count && !row->calls; i++)
        if (!flow_find(rows, row->targets[i])) return true;
    return false;
}

InstructionList dormant_rows(const Code *code)
{
    InstructionList listed = flow_rows(code, NULL, 0), rows = {0};
    for (size_t i = 0, next; i < listed.count; i = next) {
        next = i + 1;
        if (listed.items[i].mnemonic) {
            array_push(&rows, listed.items[i]);
            continue;
        }
        while (next < listed.count && !listed.items[next].mnemonic)
            next++;
        int32_t pc = add_runs(code, listed.items[i].pc,
                              next < listed.count ? listed.items[next].pc : code_end(code), &rows);
        for (const Instruction *data = &listed.items[i]; data < listed.items + next; data++)
            if (instruction_end(data) > pc)
                array_push(&rows, data_row(MAX(pc, data->pc), instruction_end(data)));
    }
    array_each (row, &rows) {
        const Instruction *reached = flow_find(&listed, row->pc);
        if (!(reached && reached->mnemonic) && jumps_astray(&rows, row))
            *row = data_row(row->pc, instruction_end(row));
    }
    array_free(&listed);
    return rows;
}
