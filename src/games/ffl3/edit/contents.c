/* The parts of a ROM or of the user's code, as `diff` compares them. */
#include "games/ffl3/analysis/analysis.h"

static bool has_bytes_at_hand(const Program *program, const Instruction *row)
{
    for (uint32_t i = 0; i < row->size; i++)
        if (acc24_is_at_hand(program, row->pc + (int32_t)i)) return true;
    return false;
}

/* A ROM's words cannot be told from its tables or its machine code, so `code_only` hides nothing. */
static bool hash_row(const Code *code, const Instruction *row, bool code_only, uint64_t *hash)
{
    bool spells_target =
        row->mnemonic && (instruction_kind(row) == CMD_GOTO || instruction_kind(row) == CMD_CALL);
    *hash = bytes_hash(code_bytes(code, row->pc, spells_target ? 1 : row->size), row->mnemonic != NULL);
    return has_bytes_at_hand(code->program, row);
}

const Contents acc24_contents = {hash_row};
