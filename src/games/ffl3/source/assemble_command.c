/* One command, from its text to its bytes. */
#include "base/lines.h"
#include "games/ffl3/source/assemble.h"

enum { NO_OVERRIDE = -1 };

typedef enum { VALUE_TYPED, VALUE_ABSOLUTE, VALUE_RANDOM_OF } ValueForm;

/* An operand or a target. The last two forms need an operator of their own. */
typedef struct {
    ValueForm form;
    unsigned type, width;
    bool indirect;
    uint32_t number;
    const char *start;
} Value;

typedef struct {
    const CommandSource *source;
    Lexer *lexer;
    Buffer *out;
    CommandKind kind;
    int depth; /* of brackets */
} Statement;

/* The width, if the line goes on with a word such as `byte` and a bracket; else 0. */
static unsigned width_ahead(const Lexer *lexer)
{
    for (unsigned i = 0; i < COUNT(width_words); i++)
        if (lexer_sees(lexer, width_words[i]) &&
            *skip_spaces(lexer->token.start + lexer->token.length) == '[')
            return i + 1;
    return 0;
}

static bool take_reference(Statement *statement, unsigned widest, Value *value)
{
    Lexer *lexer = statement->lexer;
    *value = (Value){.width = width_ahead(lexer), .start = lexer->token.start};
    if (!value->width || value->width > widest)
        return lexer_fail_expected(lexer, "byte[...], word[...] or long[...]");
    lexer_advance(lexer);
    lexer_advance(lexer);
    value->indirect = lexer_accept(lexer, "[");
    bool forced = lexer_accept(lexer, "!"), is_label = false;
    int64_t address = 0;
    if (!acc24_parse_address(statement->source, KIND_VARIABLE, &address, &is_label)) return false;

    bool direct =
        !forced && !is_label && address >> 8 == DIRECT_PAGE >> 8 && !(value->indirect && value->width == 3);
    value->form = direct ? VALUE_TYPED : VALUE_ABSOLUTE;
    value->type = value->width - 1 + (value->indirect ? ARG_BYTE_AT : 0);
    value->number = (uint32_t)address;
    return lexer_expect(lexer, "]") && (!value->indirect || lexer_expect(lexer, "]"));
}

static bool take_variable(Statement *statement, unsigned widest, Value *value)
{
    return take_reference(statement, widest, value) &&
           ((value->form == VALUE_TYPED && !value->indirect) ||
            lexer_fail_at(statement->lexer, value->start, "only a variable from c900 to c9ff can go here"));
}

static bool take_random(Statement *statement, Value *value)
{
    Lexer *lexer = statement->lexer;
    int64_t limit = 0;
    if (!lexer_expect(lexer, "(")) return false;
    if (width_ahead(lexer)) {
        if (!take_variable(statement, 1, value)) return false;
        value->form = VALUE_RANDOM_OF;
    } else {
        if (!lexer_amount(lexer, "the limit of rand", KIND_NUMBER, 0, UINT8_MAX, &limit)) return false;
        *value = (Value){.type = ARG_RANDOM, .number = (uint32_t)limit, .start = value->start};
    }
    return lexer_expect(lexer, ")");
}

/* Four hex digits ask for 16 bits, whatever their value. */
static bool is_written_wide(Token token)
{
    size_t marks = *token.start == '$' || (token.start[token.length - 1] | 0x20) == 'h' ? 1
                   : token.length > 2 && (token.start[1] | 0x20) == 'x'                 ? 2
                                                                                        : 0;
    return marks && token.length - marks >= 4;
}

/* `&name` is the address of a variable or a label. An offset after it would be another term. */
static bool take_address_of(Statement *statement, Value *value)
{
    const CommandSource *source = statement->source;
    Lexer *lexer = statement->lexer, ahead = *lexer;
    Word name = lexer_dotted(&ahead);
    const Symbols *tables[] = {source->defined, source->known};
    static const Kind kinds[] = {KIND_VARIABLE, KIND_CODE, KIND_NATIVE};
    value->type = ARG_LARGE;
    for (size_t i = 0; i < COUNT(tables) * COUNT(kinds) && !assembly_find_label(source->assembly, 0, &name);
         i++) {
        const Symbol *symbol =
            symbols_named(tables[i / COUNT(kinds)], kinds[i % COUNT(kinds)], name.chars, 0);
        if (!symbol) continue;
        value->number = (uint32_t)symbol->id;
        *lexer = ahead;
        return true;
    }
    Amount address;
    if (lexer->token.kind != TOKEN_NAME) return lexer_fail_expected(lexer, "a label");
    bool ok = amount_take(lexer, "a label", KIND_CODE, PRECEDENCE_NONE, &address) &&
              amount_check(lexer, "an address", &address, 0, SPACE_SIZE);
    value->number = (uint32_t)address.value;
    return ok;
}

/* A constant, or #(arithmetic). Any operator after it is the machine's. */
static bool take_worked_out(Lexer *lexer, Value *value)
{
    Amount amount;
    if (!amount_take(lexer, "a number", KIND_NUMBER, PRECEDENCE_NONE, &amount) ||
        !amount_check(lexer, "a number", &amount, 0, UINT16_MAX))
        return false;
    value->type = amount.value > UINT8_MAX ? ARG_LARGE : ARG_SMALL;
    value->number = (uint32_t)amount.value;
    return true;
}

static bool take_operand(Statement *statement, Value *value)
{
    Lexer *lexer = statement->lexer;
    Token token = lexer->token;
    *value = (Value){.start = token.start};
    if (width_ahead(lexer)) return take_reference(statement, 3, value);
    if (lexer_accept(lexer, "rand")) return take_random(statement, value);
    if (lexer_accept(lexer, "&")) return take_address_of(statement, value);
    if (lexer_accept(lexer, "#")) return take_worked_out(lexer, value);
    if (lexer_sees(lexer, "("))
        return lexer_fail(lexer, "terms apply from left to right, so a bracket cannot open here; work this "
                                 "part out first, in a variable, or write #(...) if it has only numbers");
    if (token.kind == TOKEN_NAME) {
        Lexer after = *lexer;
        Word name = lexer_dotted(&after);
        const Constant *constant = NULL;
        if (!assembly_find_constant(lexer, &name, &constant)) return false;
        if (constant) return take_worked_out(lexer, value);
        int length = (int)MIN(token.length, WORD_LIMIT);
        return lexer_fail(lexer, "write byte[%.*s] or word[%.*s] for a value, or &%.*s for an address",
                          length, token.start, length, token.start, length, token.start);
    }
    int64_t number = 0;
    if (!lexer_number(lexer, "a number", 0, UINT16_MAX, &number)) return false;
    value->type = number > UINT8_MAX || is_written_wide(token) ? ARG_LARGE : ARG_SMALL;
    value->number = (uint32_t)number;
    return true;
}

/* An opcode in braces replaces the usual one. */
static bool take_override(Lexer *lexer, int *opcode)
{
    int64_t value = 0;
    if (!lexer_accept(lexer, "{")) return true;
    const char *start = lexer->token.start;
    if (!lexer_accept_hex(lexer, &value) || value > UINT8_MAX)
        return lexer_fail_at(lexer, start, "expected an opcode of two hex digits");
    *opcode = (int)value;
    return lexer_expect(lexer, "}");
}

static void emit(Statement *statement, uint8_t opcode, size_t operand_size, uint32_t operand)
{
    array_push(statement->out, opcode);
    buffer_add_le(statement->out, operand_size, operand);
}

/* Takes the longest symbol that the line goes on with. */
static bool accept_operator(Lexer *lexer, Operator *action)
{
    size_t longest = 0;
    for (Operator each = 0; each < OPERATOR_COUNT; each++) {
        const char *symbol = operator_forms[each].symbol;
        if (strlen(symbol) <= longest || !starts_with(lexer->token.start, symbol)) continue;
        longest = strlen(symbol);
        *action = each;
    }
    if (longest) lexer_restart(lexer, lexer->token.start + longest);
    return longest;
}

static void open_brackets(Statement *statement)
{
    while (lexer_accept(statement->lexer, "("))
        statement->depth++;
}

/* Settles the operator that a symbol stands for with this operand. */
static bool fit_operator(Statement *statement, const Value *value, Operator *action)
{
    Lexer *lexer = statement->lexer;
    if (statement->kind == CMD_LET && operator_compares(*action))
        return lexer_fail_at(lexer, value->start, "only an `if` can compare");
    if (value->form == VALUE_RANDOM_OF && *action != TERM_LOAD)
        return lexer_fail_at(lexer, value->start,
                             "rand of a variable can only be loaded, after = or a comma");
    if (statement->kind == CMD_LET && *action == TERM_LOAD) *action = TERM_EQ;
    if (value->form == VALUE_ABSOLUTE && *action != TERM_EQ)
        return lexer_fail_at(lexer, value->start,
                             "memory outside c900-c9ff can only be loaded in an assignment, or follow ==");
    if (value->form != VALUE_TYPED) *action = value->form == VALUE_ABSOLUTE ? TERM_ABS : TERM_RAND;
    return true;
}

/* Takes what follows an operator's symbol. */
static bool take_term(Statement *statement, Operator action, int override)
{
    Lexer *lexer = statement->lexer;
    if (action == TERM_LOAD || operator_compares(action)) open_brackets(statement);
    if (action == TERM_LOAD && lexer_accept(lexer, "~")) action = TERM_NOT;
    Value value;
    if (!take_operand(statement, &value) || !fit_operator(statement, &value, &action)) return false;

    bool resumes = statement->kind == CMD_RESUME;
    if (resumes && action > TERM_GE)
        return lexer_fail_at(lexer, value.start, "this term cannot start a `resume`");
    if (resumes) statement->kind = CMD_IF;
    uint8_t opcode = opcode_of(value.type, action + (resumes ? CMD_RESUME : 0));
    size_t size = term_size(opcode, action);
    if (override != NO_OVERRIDE) opcode = (uint8_t) override;
    if (opcode_code(opcode) == CODE_END || term_size(opcode, term_operator(opcode, resumes)) != size)
        return lexer_fail_at(lexer, value.start, "the opcode in braces takes an operand of another size");
    emit(statement, opcode, size - 1, value.number);
    return true;
}

static bool take_terms(Statement *statement)
{
    Lexer *lexer = statement->lexer;
    for (;;) {
        int override = NO_OVERRIDE;
        Operator action = TERM_LOAD;
        while (statement->depth && lexer_accept(lexer, ")"))
            statement->depth--;
        const char *start = lexer->token.start;
        if (!take_override(lexer, &override)) return false;
        if (accept_operator(lexer, &action)) {
            if (!take_term(statement, action, override)) return false;
            continue;
        }
        if (lexer_sees(lexer, "!="))
            return lexer_fail(lexer, "there is no !=; test == and jump the other way");
        if (statement->kind == CMD_RESUME) return lexer_fail_expected(lexer, "an operator");
        if (override != NO_OVERRIDE && opcode_code((uint8_t) override) != CODE_END)
            return lexer_fail_at(lexer, start, "an expression must close with code 1f");
        array_push(statement->out, override == NO_OVERRIDE ? CODE_END : (uint8_t) override);
        for (; statement->depth; statement->depth--)
            if (!lexer_expect(lexer, ")")) return false;
        return true;
    }
}

static bool take_assignment(Statement *statement)
{
    Lexer *lexer = statement->lexer;
    Value target;
    if (!take_reference(statement, 3, &target)) return false;
    bool absolute = target.form == VALUE_ABSOLUTE;
    if (absolute && target.indirect)
        return lexer_fail_at(lexer, target.start,
                             "a target's pointer must be in c900-c9ff, and to a byte or a word");
    statement->kind = lexer_accept(lexer, ":") ? CMD_SET : CMD_LET;
    if (!lexer_expect(lexer, "=")) return false;
    emit(statement, opcode_of(target.type + (absolute ? ARG_ABSOLUTE : 0), statement->kind), absolute ? 2 : 1,
         target.number);

    if (statement->kind == CMD_SET) {
        int64_t value = 0;
        if (!lexer_amount(lexer, "the value of :=", KIND_NUMBER, 0, UINT8_MAX, &value)) return false;
        array_push(statement->out, (uint8_t)value);
        return true;
    }
    int override = NO_OVERRIDE;
    open_brackets(statement);
    return (lexer_accept(lexer, "acc") ||
            (take_override(lexer, &override) && take_term(statement, TERM_LOAD, override))) &&
           take_terms(statement);
}

static bool take_condition(Statement *statement)
{
    Value value;
    statement->kind = CMD_IF;
    open_brackets(statement);
    if (!take_operand(statement, &value)) return false;
    if (value.form != VALUE_TYPED)
        return lexer_fail_at(statement->lexer, value.start,
                             "an `if` cannot start with this; copy it to a variable from c900 to c9ff first");
    emit(statement, opcode_of(value.type, CMD_IF), value.type == ARG_LARGE ? 2 : 1, value.number);
    return take_terms(statement);
}

static bool take_resume(Statement *statement)
{
    statement->kind = CMD_RESUME;
    open_brackets(statement);
    return lexer_expect(statement->lexer, "acc") && take_terms(statement);
}

/* Takes the argument of `goto` or `call`, which also says which of their three forms is meant. */
static bool take_destination(Statement *statement, bool calls, Value *value)
{
    Lexer *lexer = statement->lexer, ahead = *lexer;
    int64_t number = 0;
    if (width_ahead(lexer) == 2) {
        statement->kind = calls ? CMD_CALLI : CMD_GOTOI;
        bool ok = take_variable(statement, 2, value);
        value->type = 0;
        return ok;
    }
    if (lexer_accept(&ahead, "table") && lexer_accept(&ahead, "[")) {
        *lexer = ahead;
        statement->kind = calls ? CMD_CALLT : CMD_GOTOT;
        bool ok = lexer_amount(lexer, "the index", KIND_NUMBER, 0, 7, &number) && lexer_expect(lexer, "]");
        value->type = (unsigned)number;
        return ok;
    }
    bool ok = acc24_parse_address(statement->source, KIND_CODE, &number, NULL);
    value->number = (uint32_t)number;
    return ok;
}

static bool take_argument(Statement *statement, Value *value)
{
    int64_t number = 0;
    bool ok = true;
    switch (statement->kind) {
    case CMD_GOTO:
    case CMD_CALL: return take_destination(statement, statement->kind == CMD_CALL, value);
    case CMD_INC:
    case CMD_DEC: return take_variable(statement, COUNT(width_words), value);
    case CMD_NATIVE: ok = acc24_parse_address(statement->source, KIND_NATIVE, &number, NULL); break;
    case CMD_NOP: ok = lexer_amount(statement->lexer, "a byte", KIND_NUMBER, 0, UINT8_MAX, &number); break;
    default: break;
    }
    value->number = (uint32_t)number;
    return ok;
}

static bool take_keyword(Statement *statement)
{
    static const CommandKind kinds[] = {CMD_GOTO, CMD_CALL, CMD_RETURN, CMD_NATIVE,
                                        CMD_INC,  CMD_DEC,  CMD_NOP,    CMD_END};
    Lexer *lexer = statement->lexer;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        statement->kind = kinds[i];
        if (lexer_accept(lexer, command_forms[kinds[i]].mnemonic)) return true;
    }
    return lexer_fail_expected(lexer, "a command, such as `byte[c900] = 1`, `if`, `goto` or `call`");
}

static bool take_plain(Statement *statement)
{
    Lexer *lexer = statement->lexer;
    const char *start = lexer->token.start;
    int override = NO_OVERRIDE;
    Value value = {0};
    if (!take_override(lexer, &override) || !take_keyword(statement) || !take_argument(statement, &value))
        return false;
    uint8_t opcode = statement->kind == CMD_END ? CODE_END : opcode_of(value.type, statement->kind);
    if (override != NO_OVERRIDE) opcode = (uint8_t) override;
    if (command_kind(opcode) != statement->kind)
        return lexer_fail_at(lexer, start, "the opcode in braces is that of another command");
    emit(statement, opcode, command_forms[statement->kind].size - 1U, value.number);
    return true;
}

bool acc24_assemble_command(const CommandSource *source, Buffer *out)
{
    Lexer *lexer = &source->assembly->lexer;
    Statement statement = {source, lexer, out};
    if (width_ahead(lexer)) return take_assignment(&statement);
    if (lexer_accept(lexer, "if")) return take_condition(&statement);
    return lexer_accept(lexer, "resume") ? take_resume(&statement) : take_plain(&statement);
}
