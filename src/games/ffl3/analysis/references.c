/* The variables, subroutines and native routines that a command refers to. */
#include "games/ffl3/analysis/analysis.h"

/* The variables in which the game's native routines leave their results. What they write through a pointer or
 * into a combatant's record is not here. */
static const struct {
    uint16_t routine, address;
    uint8_t size;
} results[] = {
    {0x1D69, RAM_MENU_CHOICES, 20},
    {0x1D74, RAM_MEMBER, 1},
    {0x1E46, 0xCD9D, 12},
    {0x2499, 0xCD46, 4},
    {0x24C7, 0xCD46, 6},
    {0x445F, 0xD87B, 3},
    {0x4490, 0xC90A, 6},
    {0x44AC, 0xD83E, 8},
    {0x49DB, 0xD846, 1},
    {0x49DB, 0xD86A, 1},
    {0x4BF6, 0xC997, 1},
    {0x5F9D, 0xCE8D, 2},
    {0x5FCC, 0xD83E, 8},
    {0x5FD3, 0xD86B, 8},
    {0x5FDB, 0xC9A5, 7},
    {0x5FF1, 0xD822, 26},
    {0x602B, 0xC9D8, 1},
    {0x6042, 0xC97E, 1},
    {0x605D, 0xCE8F, 2},
    {0x6083, 0xC940, 4},
    {0x6851, 0xC97B, 1},
    {0x6851, 0xC9FF, 1},
    {0x6851, 0xCE91, 3},
    {0x6B2B, 0xCE91, 1},
    {0x6B3B, 0xCE94, 1},
    {0x6B41, 0xCE3C, 7},
    {0x6B49, 0xC9AD, 18},
    {0x6B4C, 0xCE8F, 2},
    {0x6B52, 0xD888, 1},
    {0x6B55, 0xD888, 1},
    {0x6B58, 0xD87A, 1},
    {0x6B61, 0xCE28, 1},
    {0x6B64, 0xCE28, 2},
    {0x7E35, 0xC985, 3},
};

MemoryAccess term_access(const Term *term)
{
    unsigned type = opcode_type(term->opcode);
    if (term->action == TERM_ABS)
        return (MemoryAccess){term->operand, absolute_width(type), type >= ARG_BYTE_AT};
    if (term->action == TERM_RAND) type = ARG_BYTE_VAR;
    if (type >= ARG_RANDOM) return (MemoryAccess){0};
    return (MemoryAccess){DIRECT_PAGE + term->operand, type_width(type), type >= ARG_BYTE_AT};
}

MemoryAccess target_access(Bytes command)
{
    unsigned type = opcode_type(command.data[0]);
    if (type >= ARG_ABSOLUTE) return (MemoryAccess){(uint16_t)bytes_le(command, 1, 2), type_width(type)};
    return (MemoryAccess){DIRECT_PAGE + command.data[1], type_width(type), type >= ARG_BYTE_AT};
}

IntList acc24_destinations(const Program *program, const Instruction *command)
{
    SCOPED IntList all = {0};
    IntList distinct = {0};
    if (command->target_count && !command->may_skip) array_push(&all, command->targets[0]);
    acc24_indirect_targets(acc24_space(program), command->pc, &all);
    array_each (pc, &all) {
        const int *first = all.items;
        while (*first != *pc)
            first++;
        if (first == pc) array_push(&distinct, *pc);
    }
    return distinct;
}

typedef struct {
    const Symbols *symbols;
    ReferenceList *list;
    size_t first; /* of this command's references */
} Collector;

static void add(const Collector *collector, Kind kind, int32_t address, unsigned size, Use use)
{
    Reference reference = reference_to(kind, address, use);
    reference.more = (int32_t)size - 1;
    for (size_t i = collector->first; i < collector->list->count; i++) {
        Reference *earlier = &collector->list->items[i];
        if (earlier->kind != kind || earlier->id != address || earlier->use != use) continue;
        earlier->more = MAX(earlier->more, reference.more);
        return;
    }
    array_push(collector->list, reference);
}

/* Where a pointer leads depends on the commands before, and is for pointers.c. */
static void add_access(const Collector *collector, MemoryAccess access, Use use)
{
    if (access.indirect)
        add(collector, KIND_VARIABLE, access.address, sizeof(uint16_t), USE_READ);
    else if (access.width)
        add(collector, KIND_VARIABLE, access.address, access.width, use);
}

static void add_term(const Collector *collector, const Term *term, Use use)
{
    add_access(collector, term_access(term), use);
    if (term_is_random(term)) add(collector, KIND_VARIABLE, REG_RNG, 1, USE_WRITE);
}

/* A constant that goes into a word is taken for an address if it is in work RAM or has a name. */
static void add_address(const Collector *collector, const Term *term)
{
    bool loads = term->action == TERM_LOAD || operator_compares(term->action);
    if (!term_is_literal(term) || term->operand <= UINT8_MAX || !(loads || term->action == TERM_ADD)) return;
    if (symbols_find(collector->symbols, KIND_CODE, term->operand, EVERY_SCENE))
        add(collector, KIND_CODE, term->operand, 1, USE_ADDRESS);
    else if (stretch_holds((Stretch){WORK_RAM, ECHO_RAM}, term->operand) ||
             symbols_find(collector->symbols, KIND_VARIABLE, term->operand, EVERY_SCENE))
        add(collector, KIND_VARIABLE, term->operand, 1, USE_ADDRESS);
}

static void add_native(const Collector *collector, uint16_t routine, bool is_the_games)
{
    add(collector, KIND_NATIVE, routine, 1, USE_CALL);
    for (size_t i = 0; i < COUNT(results) && is_the_games; i++)
        if (results[i].routine == routine)
            add(collector, KIND_VARIABLE, results[i].address, results[i].size, USE_WRITE);
}

static void add_variables_and_code(const Code *code, const Instruction *command, ReferenceList *references)
{
    Collector collector = {&code->program->symbols, references, references->count};
    SCOPED IntList destinations = acc24_destinations(code->program, command);
    array_each (pc, &destinations)
        add(&collector, KIND_CODE, *pc, 1, command->calls ? USE_CALL : USE_JUMP);

    Bytes bytes = code_bytes(code, command->pc, command->size);
    CommandKind kind = instruction_kind(command);
    uint16_t variable = DIRECT_PAGE + bytes_le(bytes, 1, 1), routine = (uint16_t)bytes_le(bytes, 1, 2);
    if (kind == CMD_LET || kind == CMD_SET) add_access(&collector, target_access(bytes), USE_WRITE);
    if (kind == CMD_INC || kind == CMD_DEC)
        add(&collector, KIND_VARIABLE, variable, opcode_type(bytes.data[0]) + 1, USE_WRITE);
    if (kind == CMD_CALLI || kind == CMD_GOTOI)
        add(&collector, KIND_VARIABLE, variable, sizeof(uint16_t), USE_READ);
    if (kind == CMD_NATIVE)
        add_native(&collector, routine, !acc24_is_placed(acc24_program(code->program), routine));
    if (kind == CMD_IF) {
        Term first = first_operand(bytes);
        add_term(&collector, &first, USE_TEST);
    }
    if (!command_has_expression(kind)) return;
    terms_each (term, bytes) {
        add_term(&collector, &term, kind == CMD_IF ? USE_TEST : USE_READ);
        if (kind == CMD_LET && target_access(bytes).width == sizeof(uint16_t)) add_address(&collector, &term);
    }
}

void acc24_references(const Code *code, const Instruction *command, ReferenceList *references)
{
    add_variables_and_code(code, command, references);
    acc24_meanings(code, command, references);
}

static bool reads_through_pointer(Bytes command)
{
    if (command_kind(command.data[0]) != CMD_IF) return false;
    Term first = first_operand(command);
    bool found = term_access(&first).indirect;
    terms_each (term, command)
        found |= term_access(&term).indirect;
    return found;
}

/* A pointer may point anywhere, and not all is known of what a native routine, or code that is not loaded,
 * writes. */
static bool may_write_anywhere(const Code *code, const Instruction *command)
{
    CommandKind kind = instruction_kind(command);
    if (kind == CMD_LET || kind == CMD_SET)
        return target_access(code_bytes(code, command->pc, command->size)).indirect;
    return kind == CMD_NATIVE || kind == CMD_CALLI ||
           (command->calls &&
            !(command->target_count && acc24_is_loaded(code->program, command->targets[0])));
}

bool acc24_disturbs(const Code *code, const Instruction *command, const Condition *condition)
{
    if (may_write_anywhere(code, command)) return true;
    const Program *program = code->program;
    Code test_code =
        program_code(program, code->scene, acc24_locate(program, (uint16_t)condition->args[IF_PC]).record);
    Instruction test = acc24_decode_in(acc24_space(program), condition->args[IF_PC], SPACE_SIZE);
    bool reads_anywhere = reads_through_pointer(code_bytes(&test_code, test.pc, test.size)), found = false;
    SCOPED ReferenceList writes = {0}, reads = {0};
    acc24_references(code, command, &writes);
    acc24_references(&test_code, &test, &reads);
    array_each (write, &writes)
        array_each (read, &reads)
            found |= write->use == USE_WRITE && read->kind == KIND_VARIABLE &&
                     (reads_anywhere || reference_covers(write, read->id, read->id + read->more));
    return found;
}
