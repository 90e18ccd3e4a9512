/* Decoding, and the walk that finds the scripts in the whole address space. Flow passes from record to
 * record, as when a hack jumps to the padding of bank 00. */
#pragma once

#include "games/ffl3/isa/program.h"

/* `program` may be null where no name is wanted. */
static inline Code acc24_whole_space(const Program *program, const uint8_t *space)
{
    return (Code){program, 0, NOWHERE, {space, SPACE_SIZE}, 0, &acc24_isa};
}

/* Decodes from a 64 KiB address space. The command must lie before `end`. The target of an `if` is where its
 * skip lands, and that of a short call or jump is read from its table. */
Instruction acc24_decode_in(const uint8_t *space, int32_t pc, int32_t end);

/* Appends the rows of a stretch, one after another. False if any is no command. */
bool acc24_decode_all(const uint8_t *space, Stretch stretch, InstructionList *commands);

/* For the Isa. */
Instruction acc24_decode(const Code *code, int32_t pc, uint8_t mode);
Instruction acc24_data(const Code *code, int32_t pc, int32_t end);

/* Whether an entry of one of the game's jump tables starts at an address, and points at a script. */
bool acc24_is_table_entry(const Program *program, int32_t address);

static inline CommandKind instruction_kind(const Instruction *instruction)
{
    return (CommandKind)((const CommandForm *)instruction->form - command_forms);
}

static inline bool spells_target(const Instruction *command)
{
    return instruction_kind(command) == CMD_GOTO || instruction_kind(command) == CMD_CALL;
}

enum { DISPATCH_VECTOR = 0xCA }; /* the variable that every `calli` and `gotoi` of the game's goes through */

/* Appends where the game's `calli` or `gotoi` at `pc` can go. It adds nothing for any other command. */
void acc24_indirect_targets(const uint8_t *space, int32_t pc, IntList *targets);

/* The commands that the entries lead to, by ascending pc. */
InstructionList acc24_walk(const uint8_t *space, const IntList *entries, bool follow_indirect);

/* As flow_mark, by address, with the targets of the game's `calli` and `gotoi` too. */
uint8_t *acc24_mark(const uint8_t *space, const InstructionList *commands);

void acc24_entries(const Code *code, IntList *entries);

/* Makes an entry of the bytes that were last placed, and of every command in them that nothing leads to. */
void acc24_enter_own_code(Acc24Program *program);
