#include "games/ffl3/isa/isa.h"

#define ISA_ROW(constant, ...) {__VA_ARGS__},
const CommandForm command_forms[] = {COMMANDS(ISA_ROW)};
const OperatorForm operator_forms[] = {OPERATORS(ISA_ROW)};

const char *const width_words[] = {"byte", "word", "long", "u32", "u40", "u48", "u56", "u64"};

Term term_at(Bytes bytes, size_t offset)
{
    uint8_t opcode = (uint8_t)bytes_le(bytes, offset, 1);
    Operator action = term_operator(opcode, offset == 0);
    size_t size = opcode_code(opcode) == CODE_END ? 1 : term_size(opcode, action);
    return (Term){opcode, action, (uint16_t)bytes_le(bytes, offset + 1, size - 1), offset, size};
}

size_t command_size(Bytes bytes)
{
    bytes = bytes_slice(bytes, 0, COMMAND_SIZE_LIMIT);
    uint8_t opcode = (uint8_t)bytes_le(bytes, 0, 1);
    size_t size = command_head_size(opcode);
    for (bool open = command_has_expression(command_kind(opcode)); open && size <= bytes.size;) {
        Term term = term_at(bytes, size);
        size += term.size;
        open = term.size > 1;
    }
    return size <= bytes.size ? size : 0;
}

unsigned skip_distance(const uint8_t *space, uint16_t address)
{
    CommandKind kind = command_kind(space[address]);
    if (kind == CMD_SET) return 1;
    if (kind != CMD_LET && kind != CMD_IF) return command_forms[kind].size;

    for (unsigned distance = command_head_size(space[address]); distance < SPACE_SIZE;) {
        uint8_t opcode = space[(uint16_t)(address + distance)];
        if (opcode_code(opcode) == CODE_END) return distance + 1;
        distance += opcode_code(opcode) == TERM_ABS || opcode_type(opcode) == ARG_LARGE ? 3 : 2;
    }
    return 0;
}
