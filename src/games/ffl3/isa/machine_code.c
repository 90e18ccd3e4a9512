/* Instructions are written as RGBDS reads them. In a pattern, these stand for what the opcode's fields or the
 * next bytes say:
 *
 *     Y, Z  a byte register      P, Q  a pair, with sp or with af      C  a condition      B  a bit
 *     N     a byte               W     a word                          S  a signed byte    V  a restart
 *     R     a relative jump      H     an address from ff00            F  a far call's target
 */
#include "games/ffl3/isa/machine_code.h"

#include "games/ffl3/isa/decode.h"

typedef enum { GOES_ON, BRANCHES, JUMPS, CALLS, LEAVES } Sm83Flow;

typedef struct {
    uint8_t mask, opcode;
    const char *mnemonic, *operands;
    Sm83Flow flow;
} Sm83Form;

enum { PREFIX = 0xCB, FAR_CALL = 0xDF };

/* The first that matches is taken. */
/* clang-format off */
static const Sm83Form forms[] = {
    {0xFF, 0x00, "nop", ""},           {0xFF, 0x08, "ld", "[W], sp"},       {0xFF, 0x10, "stop", ""},
    {0xFF, 0x18, "jr", "R", JUMPS},    {0xE7, 0x20, "jr", "C, R", BRANCHES},
    {0xCF, 0x01, "ld", "P, W"},        {0xCF, 0x09, "add", "hl, P"},
    {0xFF, 0x22, "ld", "[hl+], a"},    {0xFF, 0x2A, "ld", "a, [hl+]"},
    {0xFF, 0x32, "ld", "[hl-], a"},    {0xFF, 0x3A, "ld", "a, [hl-]"},
    {0xCF, 0x02, "ld", "[P], a"},      {0xCF, 0x0A, "ld", "a, [P]"},
    {0xCF, 0x03, "inc", "P"},          {0xCF, 0x0B, "dec", "P"},
    {0xC7, 0x04, "inc", "Y"},          {0xC7, 0x05, "dec", "Y"},            {0xC7, 0x06, "ld", "Y, N"},
    {0xFF, 0x07, "rlca", ""},          {0xFF, 0x0F, "rrca", ""},            {0xFF, 0x17, "rla", ""},
    {0xFF, 0x1F, "rra", ""},           {0xFF, 0x27, "daa", ""},             {0xFF, 0x2F, "cpl", ""},
    {0xFF, 0x37, "scf", ""},           {0xFF, 0x3F, "ccf", ""},
    {0xFF, 0x76, "halt", ""},          {0xC0, 0x40, "ld", "Y, Z"},
    {0xF8, 0x80, "add", "a, Z"},       {0xF8, 0x88, "adc", "a, Z"},         {0xF8, 0x90, "sub", "a, Z"},
    {0xF8, 0x98, "sbc", "a, Z"},       {0xF8, 0xA0, "and", "a, Z"},         {0xF8, 0xA8, "xor", "a, Z"},
    {0xF8, 0xB0, "or", "a, Z"},        {0xF8, 0xB8, "cp", "a, Z"},
    {0xFF, 0xC6, "add", "a, N"},       {0xFF, 0xCE, "adc", "a, N"},         {0xFF, 0xD6, "sub", "a, N"},
    {0xFF, 0xDE, "sbc", "a, N"},       {0xFF, 0xE6, "and", "a, N"},         {0xFF, 0xEE, "xor", "a, N"},
    {0xFF, 0xF6, "or", "a, N"},        {0xFF, 0xFE, "cp", "a, N"},
    {0xE7, 0xC0, "ret", "C"},          {0xFF, 0xC9, "ret", "", LEAVES},     {0xFF, 0xD9, "reti", "", LEAVES},
    {0xE7, 0xC2, "jp", "C, W", BRANCHES}, {0xFF, 0xC3, "jp", "W", JUMPS},   {0xFF, 0xE9, "jp", "hl", LEAVES},
    {0xE7, 0xC4, "call", "C, W", CALLS},  {0xFF, 0xCD, "call", "W", CALLS}, {0xC7, 0xC7, "rst", "V"},
    {0xCF, 0xC1, "pop", "Q"},          {0xCF, 0xC5, "push", "Q"},
    {0xFF, 0xE0, "ldh", "[H], a"},     {0xFF, 0xF0, "ldh", "a, [H]"},
    {0xFF, 0xE2, "ldh", "[c], a"},     {0xFF, 0xF2, "ldh", "a, [c]"},
    {0xFF, 0xEA, "ld", "[W], a"},      {0xFF, 0xFA, "ld", "a, [W]"},
    {0xFF, 0xE8, "add", "sp, S"},      {0xFF, 0xF8, "ld", "hl, spS"},       {0xFF, 0xF9, "ld", "sp, hl"},
    {0xFF, 0xF3, "di", ""},            {0xFF, 0xFB, "ei", ""},
    {0},
};

static const Sm83Form prefixed_forms[] = {
    {0xF8, 0x00, "rlc", "Z"},    {0xF8, 0x08, "rrc", "Z"},    {0xF8, 0x10, "rl", "Z"},   {0xF8, 0x18, "rr", "Z"},
    {0xF8, 0x20, "sla", "Z"},    {0xF8, 0x28, "sra", "Z"},    {0xF8, 0x30, "swap", "Z"}, {0xF8, 0x38, "srl", "Z"},
    {0xC0, 0x40, "bit", "B, Z"}, {0xC0, 0x80, "res", "B, Z"}, {0xC0, 0xC0, "set", "B, Z"},
    {0},
};
/* clang-format on */

/* In the game, `rst $18` calls into another bank, and the byte after it says where. */
static const Sm83Form far_call = {0xFF, FAR_CALL, "farcall", "F"};

/* False if the ROM does not have the game's way of doing so. */
static bool far_call_target(const Code *code, uint8_t index, RomPlace *target)
{
    enum { BANKS = 0x3802, FAR_ROUTINES = 0x3806, HOME_ROUTINES = 0x38C4, IS_FAR = 0x08 };
    Bytes home = acc24_rom_from(code->program, (RomPlace){0});
    if (!BYTES_MATCH(home, 0x18, "\xC3\x8A\x37")) return false;
    size_t slot = (size_t)(index & 7) * 2;
    uint32_t far = bytes_le(home, FAR_ROUTINES + (index & 0xF0) + slot, 2);
    *target = index & IS_FAR
                  ? (RomPlace){home.data[BANKS + (far >> 14)], (uint16_t)(BANKED_ROM + far % ROM_BANK_SIZE)}
                  : (RomPlace){0, (uint16_t)bytes_le(home, HOME_ROUTINES + slot, 2)};
    return true;
}

static const Sm83Form *form_of(const Code *code, Bytes bytes)
{
    bool is_prefixed = bytes.data[0] == PREFIX;
    uint8_t opcode = (uint8_t)bytes_le(bytes, is_prefixed, 1);
    if (!is_prefixed && opcode == FAR_CALL && far_call_target(code, 0, &(RomPlace){0})) return &far_call;
    const Sm83Form *form = is_prefixed ? prefixed_forms : forms;
    while (form->mnemonic && (opcode & form->mask) != form->opcode)
        form++;
    return form;
}

static int32_t operand_address(const Sm83Form *form, Bytes bytes, int32_t pc)
{
    if (strchr(form->operands, 'R')) return (uint16_t)(pc + 2 + (int8_t)bytes.data[1]);
    return (int32_t)(strchr(form->operands, 'H') ? IO_PORTS + bytes_le(bytes, 1, 1) : bytes_le(bytes, 1, 2));
}

static Instruction decode(const Code *code, int32_t pc, uint8_t mode)
{
    Bytes bytes = code_bytes(code, pc, 3);
    const Sm83Form *form = form_of(code, bytes);
    Instruction row = data_row(pc, pc + 1);
    if (!form->mnemonic) return row;
    uint32_t size = strchr(form->operands, 'W')                                   ? 3
                    : bytes.data[0] == PREFIX || strpbrk(form->operands, "NSRHF") ? 2
                                                                                  : 1;
    if (size > bytes.size) return row;

    row.size = size;
    row.form = form;
    row.mnemonic = form->mnemonic;
    row.calls = form->flow == CALLS;
    row.falls_through = form->flow != JUMPS && form->flow != LEAVES;
    row.target_count = form->flow != GOES_ON && form->flow != LEAVES;
    if (row.target_count) row.targets[0] = operand_address(form, bytes, pc);
    return row;
}

static bool add_name(const Code *code, Kind kind, RomPlace place, Text *text)
{
    const Symbol *symbol =
        symbols_find(&code->program->symbols, kind, (int64_t)rom_place_offset(place), BANKS_SCENE);
    if (symbol) text_add(text, symbol->name);
    return symbol;
}

/* From bank 00, nothing says which bank an address from 4000 is in. */
static void add_address(const Code *code, const Sm83Form *form, int32_t address, Text *text)
{
    bool is_banked = address >= BANKED_ROM && address < ROM_END;
    RomPlace place = {(uint16_t)code->record, (uint16_t)address};
    if ((is_banked && code->origin != BANKED_ROM) ||
        !add_name(code, form->flow == GOES_ON ? KIND_VARIABLE : KIND_NATIVE, place, text))
        text_printf(text, "$%04x", address);
}

static void add_far_target(const Code *code, uint8_t index, Text *text)
{
    RomPlace target = {0};
    far_call_target(code, index, &target);
    if (!add_name(code, KIND_NATIVE, target, text))
        text_printf(text, "%02x:%04x", target.bank, target.address);
    if (target.address < BANKED_ROM && index >> 4) text_printf(text, ", bank $%02x", index >> 4);
}

static void format(const Code *code, const Instruction *instruction, const Labeller *labeller, Text *text)
{
    static const char *const registers[] = {"b", "c", "d", "e", "h", "l", "[hl]", "a"},
                             *const pairs[] = {"bc", "de", "hl", "sp", "af"},
                             *const conditions[] = {"nz", "z", "nc", "c"};
    const Sm83Form *form = instruction->form;
    Bytes bytes = code_bytes(code, instruction->pc, instruction->size);
    uint8_t opcode = bytes.data[bytes.data[0] == PREFIX], y = opcode >> 3 & 7,
            next = (uint8_t)bytes_le(bytes, 1, 1);
    text_printf(text, "%s%s", form->mnemonic, *form->operands ? " " : "");
    for (const char *mark = form->operands; *mark; mark++) {
        switch (*mark) {
        case 'Y': text_add(text, registers[y]); break;
        case 'Z': text_add(text, registers[opcode & 7]); break;
        case 'P':
        case 'Q': text_add(text, pairs[y / 2 + (*mark == 'Q' && y / 2 == 3)]); break;
        case 'C': text_add(text, conditions[y & 3]); break;
        case 'B': text_add_decimal(text, y); break;
        case 'V': text_printf(text, "$%02x", 8 * y); break;
        case 'N': text_printf(text, "$%02x", next); break;
        case 'S': text_printf(text, "%+d", (int8_t)next); break;
        case 'F': add_far_target(code, next, text); break;
        case 'W':
        case 'R':
        case 'H': add_address(code, form, operand_address(form, bytes, instruction->pc), text); break;
        default: text_add_char(text, *mark);
        }
    }
}

/* Nothing says where a bank's code starts, so a listing goes on from wherever it is asked to. */
static void no_entries(const Code *code, IntList *entries)
{
}

const Isa sm83_isa = {
    .name = "sm83", .in_background = true, .decode = decode, .format = format, .entries = no_entries};

/* A record's index is its bank, and RAM's is the last. */

static size_t bank_count(const Acc24Program *program)
{
    return MAX(program->rom.count / ROM_BANK_SIZE, SCRIPT_BANK + 1);
}

static void add_records(Acc24Program *program)
{
    Scene *scene = program->base.scenes.items[BANKS_SCENE];
    scene->loose = true;
    scene->records.count = 0;
    for (size_t bank = 0; bank <= bank_count(program); bank++) {
        bool is_ram = bank == bank_count(program);
        RomPlace start = {(uint16_t)bank, is_ram ? ROM_END : bank ? BANKED_ROM : 0};
        Record record = {.isa = &sm83_isa,
                         .role = "machine code",
                         .offset = (uint32_t)rom_place_offset(start),
                         .size = is_ram ? SPACE_SIZE - ROM_END : ROM_BANK_SIZE,
                         .origin = start.address,
                         .entry = start.address,
                         .context = NO_CONTEXT};
        if (record.offset >= scene->bytes.count) record.size = 0;
        FORMAT(record.label, is_ram ? "ram" : "%02zx", bank);
        array_push(&scene->records, record);
    }
}

Location machine_code_location(const Program *program, RomPlace place)
{
    size_t banks = bank_count(acc24_program(program));
    size_t record = place.address >= ROM_END ? banks : place.address < BANKED_ROM ? 0 : place.bank;
    bool exists = rom_place_is_mapped(place) || (record > 0 && record < banks &&
                                                 program_record_at(program, BANKS_SCENE, (int)record)->size);
    return (Location){BANKS_SCENE, exists ? (int)record : NOWHERE, place.address};
}

RomPlace machine_code_place(Location at)
{
    return (RomPlace){at.scene == BANKS_SCENE ? (uint16_t)at.record : SCRIPT_BANK, (uint16_t)at.pc};
}

Code machine_code_around(const Program *program, uint16_t address)
{
    Code code = program_code(program, BANKS_SCENE,
                             machine_code_location(program, (RomPlace){SCRIPT_BANK, address}).record);
    code.bytes.data = acc24_space(program) + code.origin;
    return code;
}

static void mark(Acc24Program *program, const InstructionList *rows, ByteUse first, ByteUse rest)
{
    array_each (row, rows) {
        if (!row->mnemonic) continue;
        memset(program->byte_uses + row->pc, (int)rest, row->size);
        program->byte_uses[row->pc] = (uint8_t)first;
    }
}

void machine_code_survey(Acc24Program *program)
{
    const uint8_t *space = acc24_space(&program->base);
    SCOPED InstructionList commands = acc24_walk(space, &program->entries, true);
    SCOPED IntList routines = {0};
    add_records(program);
    memset(program->byte_uses, BYTE_UNKNOWN, sizeof program->byte_uses);
    array_each (command, &commands) {
        uint16_t routine = (uint16_t)bytes_le((Bytes){space, SPACE_SIZE}, (size_t)command->pc + 1, 2);
        if (instruction_kind(command) == CMD_NATIVE &&
            ((program->rom.count && routine < ROM_END) || acc24_is_placed(program, routine)))
            array_push(&routines, routine);
    }
    for (int32_t region = 0; region <= ROM_END; region += ROM_BANK_SIZE) {
        Code code = machine_code_around(&program->base, (uint16_t)region);
        SCOPED InstructionList reached = flow_walk(&code, &routines, NULL);
        mark(program, &reached, BYTE_STARTS_MACHINE_CODE, BYTE_IN_MACHINE_CODE);
    }
    mark(program, &commands, BYTE_IN_SCRIPT, BYTE_IN_SCRIPT);
}

/* Most of bank 00 is the game's engine, which no script calls. */
Location as_machine_code(const Program *program, Location at)
{
    const Acc24Program *own = acc24_program(program);
    uint16_t address = (uint16_t)at.pc;
    if (at.scene != SCRIPTS_SCENE || at.pc != address) return at;
    ByteUse use = own->byte_uses[address];
    bool is_engine = use == BYTE_UNKNOWN && address < ROM_INTERPRETER_END && own->rom.count &&
                     !acc24_is_placed(own, address);
    return is_engine || use >= BYTE_STARTS_MACHINE_CODE
               ? machine_code_location(program, (RomPlace){SCRIPT_BANK, address})
               : at;
}
