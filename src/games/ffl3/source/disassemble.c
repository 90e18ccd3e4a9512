/* A program as source text: the user's own code if there is any, or else the scripts' bank of the ROM. */
#include "games/ffl3/isa/decode.h"
#include "games/ffl3/isa/listing.h"
#include "games/ffl3/isa/machine_code.h"

enum { DATA_ROW_SIZE = 16, COMMENT_COLUMN = 64 };

typedef struct {
    Code code;
    InstructionList commands;
    uint8_t *marks; /* for each address */
} SourceWriter;

void acc24_add_label(const Symbols *symbols, int32_t pc, bool called, Text *text)
{
    const Symbol *symbol = symbols_find(symbols, KIND_CODE, pc, 0);
    size_t start = text->count;
    text_add(text, symbol ? symbol->name : called ? "sub_" : "at_");
    if (symbol) return;
    text_add_hex(text, (uint64_t)pc, 4);
    while (symbols_named(symbols, KIND_CODE, text->items + start, 0))
        text_add_char(text, '_');
}

int32_t acc24_label_address(const Symbols *symbols, const char *label)
{
    const Symbol *symbol = symbols_named(symbols, KIND_CODE, label, 0);
    return symbol ? (int32_t)symbol->id : acc24_spelt_address(label);
}

int32_t acc24_spelt_address(const char *label)
{
    if (!starts_with(label, "sub_") && !starts_with(label, "at_")) return NOWHERE;
    const char *digits = strchr(label, '_') + 1;
    bool spells = strspn(digits, "0123456789abcdef") == 4 && !digits[4 + strspn(digits + 4, "_")];
    return spells ? (int32_t)strtol(digits, NULL, 16) : NOWHERE;
}

static bool add_label(const void *data, int32_t pc, Text *text)
{
    const SourceWriter *source = data;
    const Symbols *symbols = &source->code.program->symbols;
    uint8_t marks = source->marks[pc];
    bool has_label = (marks & ROW_STARTS && marks & (ROW_JUMPED_TO | ROW_CALLED)) ||
                     symbols_find(symbols, KIND_CODE, pc, 0);
    if (has_label) acc24_add_label(symbols, pc, marks & ROW_CALLED, text);
    return has_label;
}

/* A hack's scripts in the padding of bank 00 are listed too. */
static Stretch listed_stretch(const Acc24Program *program, const InstructionList *reached)
{
    bool game_is_edited = false;
    array_each (subroutine, &program->rewritten)
        game_is_edited |= !acc24_is_placed(program, (uint16_t)subroutine->room.start);
    if ((program->own_code.end && !game_is_edited) || !program->rom.count)
        return acc24_placed_extent(program);
    return (Stretch){reached->count ? MIN(reached->items[0].pc, BANKED_ROM) : BANKED_ROM, ROM_END};
}

static SourceWriter read_source(const Program *program, bool linear)
{
    const uint8_t *space = acc24_space(program);
    SCOPED InstructionList found = acc24_walk(space, &acc24_program(program)->entries, true);
    Stretch stretch = listed_stretch(acc24_program(program), &found);
    Bytes bytes = {space + stretch.start, (size_t)(stretch.end - stretch.start)};
    SourceWriter source = {{program, 0, NOWHERE, bytes, stretch.start, &acc24_isa}};
    if (linear) {
        array_free(&found);
        found = flow_linear(&source.code, stretch.start, SIZE_MAX);
    }
    int32_t free_from = stretch.start;
    array_each (command, &found) {
        if (!command->mnemonic || command->pc < free_from || instruction_end(command) > stretch.end) continue;
        array_push(&source.commands, *command);
        free_from = instruction_end(command);
    }
    source.marks = acc24_mark(space, &source.commands);
    return source;
}

/* The assembler knows the built-in names, and labels define themselves. */
static void add_definitions(const SourceWriter *source, Text *text)
{
    const Symbols *symbols = &source->code.program->symbols;
    array_each (symbol, &symbols->all) {
        if (kind_class(symbol->kind) != CLASS_ADDRESS || symbol->kind == KIND_PLACE || symbol->built_in ||
            symbol->id >= SPACE_SIZE || symbols_find(symbols, symbol->kind, symbol->id, 0) != symbol ||
            (symbol->kind == KIND_CODE && source->marks[(uint16_t)symbol->id] & ROW_STARTS))
            continue;
        text_printf(text, ".%s %s 0x%04x", kind_word(symbol->kind), symbol->name, (unsigned)symbol->id);
        text_printf(text, symbol->size > 1 ? " %d\n" : "\n", symbol->size);
    }
}

static void start_comment(size_t line_start, int32_t pc, Text *text)
{
    text_add_spaces(text, MAX(COMMENT_COLUMN - (int)(text->count - line_start), 1));
    text_add(text, "; ");
    text_add_hex(text, (uint64_t)pc, 4);
}

static void add_bytes(const SourceWriter *source, int32_t pc, size_t size, Text *text)
{
    text_add(text, "    .byte 0x");
    text_add_bytes(text, code_bytes(&source->code, pc, size), ", 0x");
}

/* Each of these two appends a line, and returns where the next starts. */
static int32_t add_table_entry(const SourceWriter *source, int32_t pc, Text *text)
{
    const Symbol *table = symbols_find(&source->code.program->symbols, KIND_VARIABLE, pc, 0);
    int32_t target = (int32_t)bytes_le(code_bytes(&source->code, pc, 2), 0, 2);
    if (table) text_printf(text, "\n; %s\n", table->name);
    size_t start = text->count;
    text_add(text, "    .word ");
    if (!add_label(source, target, text)) kind_add_number(text, KIND_CODE, target);
    start_comment(start, pc, text);
    text_add_char(text, '\n');
    return pc + 2;
}

/* The assembler does not read machine code, so that is a comment on its bytes. */
static int32_t add_machine_code(const SourceWriter *source, int32_t pc, int32_t end, Text *text)
{
    Code code = machine_code_around(source->code.program, (uint16_t)pc);
    Instruction row = code_decode(&code, pc, 0);
    if (code_label(&code, pc)) text_printf(text, "\n; native %s\n", code_label(&code, pc));
    size_t start = text->count;
    end = MIN(end, instruction_end(&row));
    add_bytes(source, pc, (size_t)(end - pc), text);
    start_comment(start, pc, text);
    text_add(text, " ; ");
    code_add_row(&code, &row, text);
    text_add_char(text, '\n');
    return end;
}

static bool starts_machine_code(const SourceWriter *source, int32_t pc)
{
    return acc24_program(source->code.program)->byte_uses[pc] == BYTE_STARTS_MACHINE_CODE;
}

static void add_data(const SourceWriter *source, int32_t pc, int32_t end, Text *text)
{
    while (pc < end) {
        Instruction row = acc24_data(&source->code, pc, MIN(end, pc + DATA_ROW_SIZE));
        if (row.is_pointer) {
            pc = add_table_entry(source, pc, text);
        } else if (starts_machine_code(source, pc)) {
            pc = add_machine_code(source, pc, end, text);
        } else {
            while (++pc < instruction_end(&row) && !starts_machine_code(source, pc))
                continue;
            add_bytes(source, row.pc, (size_t)(pc - row.pc), text);
            text_add_char(text, '\n');
        }
    }
}

void acc24_add_line(const Code *code, const Instruction *command, const Labeller *labeller, Text *text)
{
    size_t start = text->count;
    text_add(text, "    ");
    acc24_format(code, command, labeller, text);
    start_comment(start, command->pc, text);
    if (command->terse && command->target_count) {
        text_add(text, ", to ");
        if (!labeller->label(labeller->data, command->targets[0], text))
            text_add_hex(text, (uint64_t)command->targets[0], 4);
    }
    SCOPED Text gloss = {0};
    code_add_gloss(code, command, &gloss);
    if (gloss.count) text_printf(text, " ; %s", text_string(&gloss));
    const char *comment = symbols_comment(&code->program->symbols, KIND_CODE, command->pc, 0);
    if (comment) text_printf(text, " ; %s", comment);
    text_add_char(text, '\n');
}

static void add_command(const SourceWriter *source, const Instruction *command, Text *text)
{
    if (source->marks[command->pc] & ROW_CALLED) text_add_char(text, '\n');
    if (add_label(source, command->pc, text)) text_add(text, ":\n");
    acc24_add_line(&source->code, command, &(Labeller){add_label, source}, text);
}

void acc24_disassemble(const Program *program, int scene, const ListingOptions *options, Text *text)
{
    SourceWriter source = read_source(program, options->linear);
    int32_t pc = source.code.origin;
    add_definitions(&source, text);
    text_printf(text, ".org 0x%04x\n", pc);
    array_each (command, &source.commands) {
        add_data(&source, pc, command->pc, text);
        add_command(&source, command, text);
        pc = instruction_end(command);
    }
    add_data(&source, pc, code_end(&source.code), text);
    array_free(&source.commands);
    free(source.marks);
}
