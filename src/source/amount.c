#include "source/amount.h"

#include "source/assembly.h"

typedef struct {
    Lexer *lexer;
    const char *what;
    Kind kind;
    bool in_list; /* where `1 -2` is two numbers */
    int depth;
    Amount *amount;
} Computation;

static bool take_binary(Computation *computation, int lowest, int64_t *value);

static const Symbol *find_symbol(const Assembly *assembly, Kind kind, const char *name)
{
    const Symbol *symbol = assembly->defined ? symbols_named(assembly->defined, kind, name, 0) : NULL;
    return symbol || !assembly->known ? symbol : symbols_named(assembly->known, kind, name, 0);
}

static bool unknown_name(const Computation *computation, const Word *name)
{
    Lexer *lexer = computation->lexer;
    const Assembly *assembly = lexer->assembly;
    Kind kind = computation->kind;
    bool only_constants = kind_class(kind) == CLASS_NOTATION;
    if (only_constants && !assembly->constants.count)
        return lexer_fail(lexer, "expected %s, not `%s`, which no `.const` has defined", computation->what,
                          name->chars);

    Suggestion suggestion = {.typed = name->chars};
    array_each (constant, &assembly->constants)
        suggestion_offer(&suggestion, constant->name.chars);
    array_each (label, &assembly->labels)
        if (kind == KIND_CODE && label->scope == assembly->scope)
            suggestion_offer(&suggestion, label->name.chars);
    if (assembly->defined) symbols_suggest(assembly->defined, kind, 0, &suggestion);
    if (assembly->known) symbols_suggest(assembly->known, kind, 0, &suggestion);
    lexer->error_at = lexer->token.start;
    return fail_unknown(lexer->error,
                        only_constants      ? "constant"
                        : kind == KIND_CODE ? "label"
                                            : kind_word(kind),
                        &suggestion);
}

static bool take_name(Computation *computation, int64_t *value)
{
    Lexer *lexer = computation->lexer, after = *lexer;
    const Assembly *assembly = lexer->assembly;
    Amount *amount = computation->amount;
    Word name;
    lexer->error_at = lexer->token.start;
    if (!lexer_name(&after, computation->what, &name)) return false;

    const Constant *constant = NULL;
    if (!assembly_find_constant(lexer, &name, &constant)) return false;
    const Label *label =
        computation->kind == KIND_CODE ? assembly_find_label(assembly, assembly->scope, &name) : NULL;
    const Symbol *symbol = constant || label ? NULL : find_symbol(assembly, computation->kind, name.chars);
    if (!constant && !label && !symbol) {
        if (assembly->final || kind_class(computation->kind) == CLASS_NOTATION)
            return unknown_name(computation, &name);
        amount->is_guess = true;
    }
    *value = constant ? constant->value : label ? label->value : symbol ? symbol->id : 0;
    amount->is_bits |= !constant || constant->is_bits;
    amount->has_label |= label != NULL;
    if (symbol) amount->symbol = symbol;
    *lexer = after;
    return true;
}

static bool take_unary(Computation *computation, int64_t *value)
{
    Lexer *lexer = computation->lexer;
    Token token = lexer->token;
    if (token.kind == TOKEN_NUMBER) {
        *value = token.value;
        computation->amount->is_bits |= strspn(token.start, "0123456789") < token.length;
        lexer_advance(lexer);
        return true;
    }
    if (token.kind == TOKEN_NAME && lexer->assembly) return take_name(computation, value);
    if (token.kind != TOKEN_SIGN || token.length > 1 || !strchr("(+-~!", *token.start))
        return lexer_fail_expected(lexer, computation->what);
    if (++computation->depth > AMOUNT_DEPTH_LIMIT)
        return lexer_fail(lexer, "arithmetic may nest %d deep", AMOUNT_DEPTH_LIMIT);

    lexer_advance(lexer);
    bool ok = *token.start == '('
                  ? take_binary(computation, PRECEDENCE_ANY, value) && lexer_expect(lexer, ")")
                  : take_unary(computation, value);
    computation->depth--;
    if (*token.start == '-') *value = binary_apply(BINARY_SUBTRACT, 0, *value);
    if (*token.start == '~') *value = ~*value;
    if (*token.start == '!') *value = !*value;
    return ok;
}

static bool sees_next_item(const Computation *computation)
{
    const char *at = computation->lexer->token.start;
    return computation->in_list && !computation->depth && at[0] == '-' && strchr(" \t", at[-1]) &&
           !strchr(" \t", at[1]);
}

static bool take_binary(Computation *computation, int lowest, int64_t *value)
{
    Lexer *lexer = computation->lexer;
    if (!take_unary(computation, value)) return false;
    while (!sees_next_item(computation)) {
        const char *start = lexer->token.start;
        BinaryOperator binary = BINARY_ADD;
        int precedence = lexer_accept_binary(lexer, lowest, &binary);
        if (!precedence) break;
        int64_t right = 0;
        if (!take_binary(computation, precedence + 1, &right)) return false;
        if (divides_by_zero(binary, right) && !computation->amount->is_guess)
            return lexer_fail_at(lexer, start, "division by zero");
        *value = binary_apply(binary, *value, right);
        computation->amount->is_compound |= !computation->depth;
    }
    return true;
}

static bool reckon(Computation computation, int lowest)
{
    Amount *amount = computation.amount;
    *amount = (Amount){.start = computation.lexer->token.start};
    bool ok = take_binary(&computation, lowest, &amount->value);
    if (amount->is_guess) amount->value = 0;
    return ok;
}

bool amount_take(Lexer *lexer, const char *what, Kind kind, int lowest, Amount *amount)
{
    return reckon((Computation){lexer, what, kind, .amount = amount}, lowest);
}

bool amount_check(Lexer *lexer, const char *what, const Amount *amount, int64_t low, int64_t high)
{
    return amount->is_guess || (amount->value >= low && amount->value <= high) ||
           lexer_fail_at(lexer, amount->start, "%s must be from %lld to %lld, not %lld", what, (long long)low,
                         (long long)high, (long long)amount->value);
}

bool lexer_amount(Lexer *lexer, const char *what, Kind kind, int64_t low, int64_t high, int64_t *value)
{
    Amount amount;
    if (!amount_take(lexer, what, kind, PRECEDENCE_ANY, &amount) ||
        !amount_check(lexer, what, &amount, low, high))
        return false;
    *value = amount.value;
    return true;
}

Kind lexer_kind(const Lexer *lexer, const char *word)
{
    const Symbols *names = lexer->assembly ? lexer->assembly->defined : NULL;
    return names && names->kinds ? kind_named(names->kinds, word, strlen(word)) : KIND_NUMBER;
}

bool amount_take_bytes(Lexer *lexer, Buffer *out)
{
    while (lexer->token.kind != TOKEN_END) {
        Amount byte;
        if (!reckon((Computation){lexer, "a byte", KIND_CODE, .in_list = true, .amount = &byte},
                    PRECEDENCE_ANY) ||
            !amount_check(lexer, "a byte", &byte, INT8_MIN, UINT8_MAX))
            return false;
        array_push(out, (uint8_t)byte.value);
        lexer_accept(lexer, ",");
    }
    return true;
}
