/* The parts of a ROM or of the user's code, as `diff` compares them. */
#include "games/ffl3/analysis/analysis.h"

/* A ROM's words cannot be told from its tables or its machine code, so `code_only` hides nothing. */
static bool row_counts(const Code *code, const Instruction *row, bool code_only, uint64_t *key)
{
    for (uint32_t i = 0; i < row->size; i++)
        if (acc24_is_loaded(code->program, row->pc + (int32_t)i)) return true;
    return false;
}

const Contents acc24_contents = {row_counts};
