#include "games/ffl3/isa/listing.h"

#include "games/ffl3/isa/decode.h"
#include "source/lexer.h"

/* A name wins over plain hex when a line is read, so hex that spells a name gets a prefix. */
static void add_address(const Symbols *symbols, Kind kind, uint32_t address, Text *text)
{
    const Symbol *symbol = symbols_find(symbols, kind, address, 0);
    if (symbol) {
        text_add(text, symbol->name);
        return;
    }
    size_t start = text->count;
    text_add_hex(text, address, 4);
    if (!symbols_named(symbols, kind, text->items + start, 0) &&
        !symbols_named(symbols, KIND_CODE, text->items + start, 0))
        return;
    text_truncate(text, start);
    kind_add_number(text, kind, address);
}

typedef struct {
    unsigned width;
    bool indirect, absolute;
    uint32_t operand;
} Mention;

static uint32_t mentioned_address(Mention reference)
{
    return reference.operand + (reference.absolute ? 0 : DIRECT_PAGE);
}

/* For a type below ARG_RANDOM. */
static Mention mention_of_type(unsigned type, uint32_t operand)
{
    return (Mention){type_width(type), type >= ARG_BYTE_AT, false, operand};
}

static Mention mention_of_abs(const Term *term)
{
    unsigned type = opcode_type(term->opcode);
    return (Mention){absolute_width(type), type >= ARG_BYTE_AT, true, term->operand};
}

/* Of a `let` or a `set`. */
static Mention mention_of_target(Bytes command)
{
    unsigned type = opcode_type(command.data[0]);
    return type >= ARG_ABSOLUTE ? (Mention){type_width(type), false, true, bytes_le(command, 1, 2)}
                                : mention_of_type(type, command.data[1]);
}

static uint32_t first_operand_of_if(Bytes command)
{
    return bytes_le(command, 1, command_head_size(command.data[0]) - 1);
}

static void add_reference(const Symbols *symbols, Mention reference, Text *text)
{
    text_add(text, width_words[reference.width - 1]);
    text_add(text, reference.indirect ? "[[" : "[");
    if (reference.absolute && reference.operand - DIRECT_PAGE < DIRECT_PAGE_SIZE) text_add_char(text, '!');
    add_address(symbols, KIND_VARIABLE, mentioned_address(reference), text);
    text_add(text, reference.indirect ? "]]" : "]");
}

static void add_byte(uint32_t value, Text *text)
{
    kind_add_number(text, value < 10 ? KIND_NUMBER : KIND_HEX, value);
}

static void add_typed(const Symbols *symbols, unsigned type, uint32_t operand, Text *text)
{
    if (type < ARG_RANDOM) {
        add_reference(symbols, mention_of_type(type, operand), text);
    } else if (type == ARG_RANDOM) {
        text_add(text, "rand(");
        text_add_decimal(text, operand);
        text_add_char(text, ')');
    } else if (type == ARG_SMALL) {
        add_byte(operand, text);
    } else {
        kind_add_number(text, KIND_VARIABLE, operand);
    }
}

void acc24_add_operand(const Symbols *symbols, const Term *term, Text *text)
{
    unsigned type = opcode_type(term->opcode);
    if (term->action == TERM_ABS) {
        add_reference(symbols, mention_of_abs(term), text);
    } else if (term->action == TERM_RAND) {
        text_add(text, "rand(");
        add_typed(symbols, ARG_BYTE_VAR, term->operand, text);
        text_add_char(text, ')');
    } else {
        if (term->action == TERM_NOT) text_add_char(text, '~');
        add_typed(symbols, type, term->operand, text);
    }
}

void acc24_add_subject(const Symbols *symbols, Bytes command, Text *text)
{
    if (command_kind(command.data[0]) == CMD_IF)
        add_typed(symbols, opcode_type(command.data[0]), first_operand_of_if(command), text);
    else
        add_reference(symbols, mention_of_target(command), text);
}

static void add_braced(const char *before, uint8_t opcode, const char *after, Text *text)
{
    text_add(text, before);
    text_add_char(text, '{');
    text_add_hex(text, opcode, 2);
    text_add_char(text, '}');
    text_add(text, after);
}

/* The opcode that a term's text assembles to. */
static uint8_t usual_opcode(const Term *term, bool assigns)
{
    unsigned type = opcode_type(term->opcode);
    if (term->offset == 0) return term->opcode;
    if (term->action == TERM_RAND) return TERM_RAND;
    if (term->action == TERM_ABS) return opcode_of(MIN(type, ARG_LONG_AT), TERM_ABS);
    bool loads = term->action == TERM_LOAD || operator_compares(term->action);
    return opcode_of(type, assigns && loads ? TERM_EQ : term->action);
}

/* Brackets are put in afterwards, around the present side of a comparison or the run since the last comma. */
typedef struct {
    const Symbols *symbols;
    Text *text;
    bool assigns, compared;
    size_t side, run;  /* where they start in the text */
    bool side_is_sum;  /* it holds a binary operator */
    Operator previous; /* the run's last binary operator, or TERM_LOAD */
} Expression;

static void bracket_from(Text *text, size_t start)
{
    size_t length = text->count - start;
    text_add(text, "))");
    memmove(text->items + start + 1, text->items + start, length);
    text->items[start] = '(';
}

static bool is_comma(const Term *term, bool assigns)
{
    return *operator_forms[term->action].symbol == ',' || (assigns && operator_compares(term->action));
}

static void add_term(Expression *expression, const Term *term, bool leads)
{
    Text *text = expression->text;
    bool comma = is_comma(term, expression->assigns), compares = !comma && operator_compares(term->action);
    bool binary = !comma && !compares;
    if (compares && expression->side_is_sum) bracket_from(text, expression->side);
    if (binary && expression->previous != TERM_LOAD && expression->previous != term->action)
        bracket_from(text, expression->run);

    if (term->opcode != usual_opcode(term, expression->assigns))
        add_braced(leads ? "" : " ", term->opcode, leads ? " " : "", text);
    if (!leads) {
        text_add(text, comma ? "" : " ");
        text_add(text, comma ? "," : operator_forms[term->action].symbol);
        text_add_char(text, ' ');
    }
    if (!binary && !leads) expression->run = text->count;
    if (compares) expression->side = text->count;
    expression->compared |= compares;
    expression->side_is_sum = !compares && (expression->side_is_sum || binary);
    expression->previous = binary ? term->action : TERM_LOAD;
    acc24_add_operand(expression->symbols, term, text);
}

static void add_expression(const Symbols *symbols, Bytes command, Text *text)
{
    CommandKind kind = command_kind(command.data[0]);
    Expression expression = {symbols, text, kind == CMD_LET, .side = text->count, .run = text->count};
    Term term = term_at(command, command_head_size(command.data[0]));
    bool leads = kind == CMD_LET && term.size > 1 && is_comma(&term, true);
    if (kind == CMD_IF)
        acc24_add_subject(symbols, command, text);
    else if (!leads)
        text_add(text, "acc");

    for (; term.size > 1; term = term_at(command, term.offset + term.size), leads = false)
        add_term(&expression, &term, leads);
    if (expression.compared && expression.side_is_sum) bracket_from(text, expression.side);
    if (term.opcode != CODE_END) add_braced(" ", term.opcode, "", text);
}

/* The commands that are a keyword and at most one argument. */
static void add_plain(const Symbols *symbols, Bytes command, const Labeller *labeller, Text *text)
{
    CommandKind kind = command_kind(command.data[0]);
    unsigned type = opcode_type(command.data[0]);
    uint32_t operand = bytes_le(command, 1, command.size - 1);
    bool counts = kind == CMD_INC || kind == CMD_DEC, indexes = kind == CMD_CALLT || kind == CMD_GOTOT;
    if (type && !counts && !indexes) add_braced("", command.data[0], " ", text);
    const char *syntax = command_forms[kind].syntax;
    size_t keyword = strcspn(syntax, " ");
    text_add_chars(text, syntax, keyword + (syntax[keyword] == ' '));

    if (counts || kind == CMD_CALLI || kind == CMD_GOTOI) {
        add_reference(symbols, (Mention){counts ? type + 1 : 2, .operand = operand}, text);
    } else if (indexes) {
        text_printf(text, "table[%u]", type);
    } else if (kind == CMD_NOP) {
        add_byte(operand, text);
    } else if (kind == CMD_NATIVE) {
        add_address(symbols, KIND_NATIVE, operand, text);
    } else if (command.size > 1 && !(labeller && labeller->label(labeller->data, (int32_t)operand, text))) {
        add_address(symbols, KIND_CODE, operand, text);
    }
}

void acc24_format(const Code *code, const Instruction *instruction, const Labeller *labeller, Text *text)
{
    const Symbols *symbols = &code->program->symbols;
    Bytes command = code_bytes(code, instruction->pc, instruction->size);
    switch (instruction_kind(instruction)) {
    case CMD_LET:
        acc24_add_subject(symbols, command, text);
        text_add(text, " = ");
        add_expression(symbols, command, text);
        break;
    case CMD_SET:
        acc24_add_subject(symbols, command, text);
        text_add(text, " := ");
        add_byte(command.data[command.size - 1], text);
        break;
    case CMD_IF:
        text_add(text, "if (");
        add_expression(symbols, command, text);
        text_add_char(text, ')');
        break;
    case CMD_RESUME:
        text_add(text, "resume ");
        add_expression(symbols, command, text);
        break;
    default: add_plain(symbols, command, labeller, text);
    }
}

static OperandValue value_of_mention(const Symbols *symbols, const char *name, Mention reference)
{
    static const char *const pointers[] = {"byte pointer", "word pointer", "long pointer"};
    Text text = {0};
    add_reference(symbols, reference, &text);
    return (OperandValue){name, (reference.indirect ? pointers : width_words)[reference.width - 1],
                          mentioned_address(reference), text_take(&text)};
}

static OperandValue value_of_type(const Symbols *symbols, const char *name, unsigned type, uint32_t operand)
{
    if (type < ARG_RANDOM) return value_of_mention(symbols, name, mention_of_type(type, operand));
    Text text = {0};
    add_typed(symbols, type, operand, &text);
    return (OperandValue){name, type == ARG_RANDOM ? "rand" : kind_word(KIND_NUMBER), operand,
                          text_take(&text)};
}

/* It is named by what its operator does in this command. */
static OperandValue value_of_term(const Symbols *symbols, const Term *term, bool assigns)
{
    Operator action = term->action == TERM_ABS ? TERM_EQ : term->action;
    if (action == TERM_RAND || (assigns && operator_compares(action))) action = TERM_LOAD;
    const char *name = operator_forms[action].mnemonic;
    if (term->action == TERM_ABS) return value_of_mention(symbols, name, mention_of_abs(term));
    if (term->action != TERM_RAND)
        return value_of_type(symbols, name, opcode_type(term->opcode), term->operand);
    Text text = {0};
    acc24_add_operand(symbols, term, &text);
    return (OperandValue){name, "rand of byte", DIRECT_PAGE + term->operand, text_take(&text)};
}

static OperandValue value_of_address(const Symbols *symbols, Kind kind, uint32_t address)
{
    Text text = {0};
    add_address(symbols, kind, address, &text);
    return (OperandValue){"address", kind_word(kind), address, text_take(&text)};
}

/* What comes before any expression. Its name is NULL if there is nothing. */
static OperandValue value_of_head(const Symbols *symbols, Bytes command)
{
    unsigned type = opcode_type(command.data[0]);
    switch (command_kind(command.data[0])) {
    case CMD_LET:
    case CMD_SET: return value_of_mention(symbols, "target", mention_of_target(command));
    case CMD_IF: return value_of_type(symbols, "load", type, first_operand_of_if(command));
    case CMD_INC:
    case CMD_DEC: return value_of_mention(symbols, "target", (Mention){type + 1, .operand = command.data[1]});
    case CMD_CALLI:
    case CMD_GOTOI: return value_of_type(symbols, "address", ARG_WORD_VAR, command.data[1]);
    case CMD_CALLT:
    case CMD_GOTOT: return value_of_type(symbols, "index", ARG_SMALL, type);
    case CMD_CALL:
    case CMD_GOTO: return value_of_address(symbols, KIND_CODE, bytes_le(command, 1, 2));
    case CMD_NATIVE: return value_of_address(symbols, KIND_NATIVE, bytes_le(command, 1, 2));
    default: return (OperandValue){0};
    }
}

void acc24_list_operands(const Code *code, const Instruction *instruction, OperandList *operands)
{
    const Symbols *symbols = &code->program->symbols;
    Bytes command = code_bytes(code, instruction->pc, instruction->size);
    CommandKind kind = instruction_kind(instruction);
    OperandValue head = value_of_head(symbols, command);
    if (head.name) array_push(operands, head);
    if (kind == CMD_SET || kind == CMD_NOP)
        array_push(operands, value_of_type(symbols, "value", ARG_SMALL, command.data[command.size - 1]));
    if (!command_has_expression(kind)) return;
    for (Term term = term_at(command, command_head_size(command.data[0])); term.size > 1;
         term = term_at(command, term.offset + term.size))
        array_push(operands, value_of_term(symbols, &term, kind == CMD_LET));
}

bool acc24_form_info(const Isa *isa, const Program *program, size_t index, FormInfo *info)
{
    if (index >= COMMAND_COUNT) return false;
    const CommandForm *form = &command_forms[index];
    *info = (FormInfo){form,           form->mnemonic, "",
                       form->encoding, form->summary,  "checked against the game's code"};
    FORMAT(info->syntax, "%s", form->syntax);
    return true;
}

bool acc24_form_matches(const void *form, const char *word)
{
    SCOPED Buffer bytes = {0};
    return parse_hex_bytes(word, &bytes, IGNORED) && bytes.count == 1 &&
           &command_forms[command_kind(bytes.items[0])] == form;
}
