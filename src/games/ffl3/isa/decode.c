#include "games/ffl3/isa/decode.h"

static int32_t word_at(const uint8_t *space, int32_t address)
{
    return (int32_t)load_le(space + address, 2);
}

/* With no ROM, the tables are empty. */
static int32_t table_entry(const uint8_t *space, int32_t table, uint8_t opcode)
{
    int32_t target = word_at(space, table + 2 * (int32_t)opcode_type(opcode));
    return target ? target : NOWHERE;
}

/* NOWHERE if the command has none that its bytes tell. */
static int32_t target_of(const uint8_t *space, int32_t pc, int32_t next)
{
    switch (command_kind(space[pc])) {
    case CMD_GOTO:
    case CMD_CALL: return word_at(space, pc + 1);
    case CMD_CALLT: return table_entry(space, ROM_CALL_TABLE, space[pc]);
    case CMD_GOTOT: return table_entry(space, ROM_GOTO_TABLE, space[pc]);
    case CMD_IF: {
        unsigned distance = skip_distance(space, (uint16_t)next);
        return distance && distance <= COMMAND_SIZE_LIMIT ? (uint16_t)(next + (int32_t)distance) : NOWHERE;
    }
    default: return NOWHERE;
    }
}

Instruction acc24_decode_in(const uint8_t *space, int32_t pc, int32_t end)
{
    Instruction instruction = data_row(pc, pc + 1);
    size_t size = command_size((Bytes){space + pc, (size_t)(end - pc)});
    if (!size) return instruction;

    CommandKind kind = command_kind(space[pc]);
    instruction.size = (uint32_t)size;
    instruction.form = &command_forms[kind];
    instruction.mnemonic = command_forms[kind].mnemonic;
    instruction.may_skip = kind == CMD_IF;
    instruction.calls = kind == CMD_CALL || kind == CMD_CALLI || kind == CMD_CALLT;
    instruction.terse = kind == CMD_CALLT || kind == CMD_GOTOT;
    instruction.falls_through = command_falls_through(kind);
    instruction.targets[0] = target_of(space, pc, pc + (int32_t)size);
    instruction.target_count = instruction.targets[0] != NOWHERE;
    return instruction;
}

bool acc24_decode_all(const uint8_t *space, Stretch stretch, InstructionList *commands)
{
    bool all = true;
    for (int32_t pc = stretch.start; pc < stretch.end; pc = instruction_end(array_last(commands))) {
        array_push(commands, acc24_decode_in(space, pc, stretch.end));
        all &= array_last(commands)->mnemonic != NULL;
    }
    return all;
}

/* A record's bytes, the program's or a machine's, lie at their address within a whole space. */
static const uint8_t *space_around(const Code *code)
{
    return code->bytes.data - code->origin;
}

Instruction acc24_decode(const Code *code, int32_t pc, uint8_t mode)
{
    return acc24_decode_in(space_around(code), pc, code_end(code));
}

/* Whether the two commands before `pc` fetch the vector from a table, wherever an edit has put them. */
static bool follows_lookup(const uint8_t *space, int32_t pc, int32_t table)
{
    enum { FETCH_SIZE = 5, ADDITION_SIZE = 4 };
    const uint8_t addition[] = {opcode_of(ARG_LARGE, TERM_ADD), (uint8_t)table, (uint8_t)(table >> 8),
                                CODE_END};
    return table && pc >= FETCH_SIZE + ADDITION_SIZE &&
           memcmp(space + pc - FETCH_SIZE - ADDITION_SIZE, addition, ADDITION_SIZE) == 0;
}

/* The game's `calli` and `gotoi` commands; and with no pc, the tables of `callt` and `gotot`. */
static const struct {
    int32_t pc, table, count, fixed[2];
} sites[] = {
    {0x52C6, 0x7CEA, 39},   {0x5A90, 0x5A92, 5}, {0x5F02, .fixed = {0x4711, 0x4725}},
    {0x7468, 0x7503, 33},   {0x7E51, 0x7E53, 5}, {0, ROM_CALL_TABLE, 8},
    {0, ROM_GOTO_TABLE, 6},
};

bool acc24_is_table_entry(const Program *program, int32_t address)
{
    const Acc24Program *own = acc24_program(program);
    for (size_t i = 0; i < COUNT(sites) && own->rom.count; i++)
        if (stretch_holds((Stretch){sites[i].table, sites[i].table + 2 * sites[i].count}, address))
            return (address - sites[i].table) % 2 == 0 &&
                   own->byte_uses[word_at(acc24_space(program), address)] == BYTE_IN_SCRIPT;
    return false;
}

Instruction acc24_data(const Code *code, int32_t pc, int32_t end)
{
    Instruction row = data_row(pc, pc + 1);
    row.is_pointer = pc + 2 <= end && acc24_is_table_entry(code->program, pc);
    row.size += row.is_pointer;
    while (!row.is_pointer && instruction_end(&row) < end &&
           !acc24_is_table_entry(code->program, instruction_end(&row)))
        row.size++;
    return row;
}

void acc24_indirect_targets(const uint8_t *space, int32_t pc, IntList *targets)
{
    CommandKind kind = command_kind(space[pc]);
    for (size_t i = 0; i < COUNT(sites) && (kind == CMD_CALLI || kind == CMD_GOTOI); i++) {
        if (!sites[i].pc || (sites[i].pc != pc && !follows_lookup(space, pc, sites[i].table)) ||
            space[pc + 1] != DISPATCH_VECTOR)
            continue;
        for (int32_t slot = 0; slot < sites[i].count; slot++)
            array_push(targets, word_at(space, sites[i].table + 2 * slot));
        for (size_t j = 0; j < COUNT(sites[i].fixed) && sites[i].fixed[j]; j++)
            array_push(targets, sites[i].fixed[j]);
    }
}

InstructionList acc24_walk(const uint8_t *space, const IntList *entries, bool follow_indirect)
{
    Code code = acc24_whole_space(NULL, space);
    InstructionList found = flow_walk(&code, entries, follow_indirect ? acc24_indirect_targets : NULL);
    array_keep(command, &found, command->mnemonic);
    return found;
}

uint8_t *acc24_mark(const uint8_t *space, const InstructionList *commands)
{
    Code code = acc24_whole_space(NULL, space);
    uint8_t *marks = flow_mark(&code, commands);
    SCOPED IntList targets = {0};
    array_each (command, commands) {
        acc24_indirect_targets(space, command->pc, &targets);
        while (targets.count)
            marks[targets.items[--targets.count]] |= command->calls ? ROW_CALLED : ROW_JUMPED_TO;
    }
    return marks;
}

/* Flow may come from any record, so every command that a walk of them all finds is a way in. */
void acc24_entries(const Code *code, IntList *entries)
{
    Code space = acc24_whole_space(NULL, space_around(code));
    SCOPED InstructionList all =
        flow_walk(&space, &acc24_program(code->program)->entries, acc24_indirect_targets);
    array_each (command, &all)
        if (code_holds(code, command->pc)) array_push(entries, command->pc);
}

void acc24_enter_own_code(Acc24Program *program)
{
    const uint8_t *space = acc24_space(&program->base);
    Stretch own = *array_last(&program->placed);
    array_push(&program->entries, own.start);
    SCOPED InstructionList reached = acc24_walk(space, &program->entries, true);
    bool led_to = true;
    size_t next = 0;
    for (int32_t pc = own.start; pc < own.end;) {
        while (next < reached.count && reached.items[next].pc < pc)
            next++;
        int32_t known = next < reached.count ? MIN(reached.items[next].pc, own.end) : own.end;
        Instruction row = known == pc ? reached.items[next] : acc24_decode_in(space, pc, known);
        if (known != pc && row.mnemonic && !led_to) array_push(&program->entries, pc);
        led_to = row.falls_through;
        pc += (int32_t)row.size;
    }
}
