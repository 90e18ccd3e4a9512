/* Each function returns the index of the node that it has built, or NO_OPERAND with the error set. */
#include "expr/tree.h"
#include "source/lexer.h"

/* A word of hex digits with no 0x, in a game that writes its addresses so. What it means is known only once
 * its place in the expression is. */
typedef struct {
    int node;
    Word word;
    bool is_address;
} BareWord;

typedef struct {
    Lexer lexer;
    const Machine *machine;
    Expr *expr;
    int depth;
    Kind expected; /* names of this kind are numbers here */
    bool in_bulk;
    ARRAY(BareWord) bare;
} Parser;

static int parse_conditional(Parser *parser);

static int add_node(Parser *parser, ExprKind kind, int first, int second, int third)
{
    if (parser->expr->nodes.count >= EXPR_NODE_LIMIT)
        return fail_with(NO_OPERAND, parser->lexer.error, "an expression may have %d parts", EXPR_NODE_LIMIT);
    array_push(&parser->expr->nodes, (ExprNode){.kind = kind, .operands = {first, second, third}});
    return (int)parser->expr->nodes.count - 1;
}

static int add_leaf(Parser *parser, ExprKind kind, int64_t value)
{
    int node = add_node(parser, kind, NO_OPERAND, NO_OPERAND, NO_OPERAND);
    if (node != NO_OPERAND) parser->expr->nodes.items[node].value = value;
    return node;
}

static bool is_binary(const ExprNode *node, BinaryOperator binary)
{
    return node->kind == EXPR_BINARY && node->binary == binary;
}

static int add_span(Parser *parser, const Variable *variable, const StructType *owner, int id, int first,
                    int last)
{
    int index = add_node(parser, EXPR_SPAN, id, first, last);
    if (index == NO_OPERAND) return index;
    ExprNode *node = &parser->expr->nodes.items[index];
    node->variable = variable;
    node->owner = owner;

    /* Plain memory may be banked, so only a game's own variables keep their place. */
    const ExprNode *item = first == NO_OPERAND ? NULL : &parser->expr->nodes.items[first];
    bool constant =
        item ? item->kind == EXPR_NUMBER && last == NO_OPERAND && (uint64_t)item->value < variable->count
             : !variable->count;
    node->fixed =
        constant && !owner &&
        variable_place(parser->machine, variable, 0, item ? (uint32_t)item->value : 0, &node->place);
    return index;
}

bool could_be_bare_address(const Program *program, const char *word)
{
    size_t length = strspn(word, "0123456789abcdefABCDEF");
    return program->type->has_bare_addresses && length && length <= (size_t)program->type->address_digits &&
           !word[length];
}

static int add_number(Parser *parser, int64_t value, const char *spelling, size_t length)
{
    BareWord bare = {add_leaf(parser, EXPR_NUMBER, value)};
    FORMAT(bare.word.chars, "%.*s", (int)length, spelling);
    if (could_be_bare_address(parser->machine->program, bare.word.chars)) array_push(&parser->bare, bare);
    return bare.node;
}

/* An address is wanted at this node, which is returned. In a sum, it comes first. */
static int as_address(Parser *parser, int index)
{
    if (index == NO_OPERAND) return index;
    ExprNode *node = &parser->expr->nodes.items[index];
    if (node->kind == EXPR_CONDITIONAL)
        return as_address(parser, node->operands[1]) == NO_OPERAND ||
                       as_address(parser, node->operands[2]) == NO_OPERAND
                   ? NO_OPERAND
                   : index;
    const ExprNode *first = node;
    while (is_binary(first, BINARY_ADD) || is_binary(first, BINARY_SUBTRACT))
        first = &parser->expr->nodes.items[first->operands[0]];

    array_each (bare, &parser->bare) {
        if (&parser->expr->nodes.items[bare->node] != first) continue;
        const char *word = bare->word.chars;
        size_t digits = strspn(word, "0123456789");
        bare->is_address = word[digits] || digits == (size_t)parser->machine->program->type->address_digits;
        if (bare->is_address)
            parser->expr->nodes.items[bare->node].value = strtol(word, NULL, 16);
        else if (first == node && node->value > 9)
            return fail_with(NO_OPERAND, parser->lexer.error,
                             "the address %s could be hex or decimal; write 0x%s, or 0x%llx", word, word,
                             (unsigned long long)node->value);
    }
    return index;
}

static bool is_address(const Parser *parser, int index)
{
    const ExprNode *node = &parser->expr->nodes.items[index];
    if (is_binary(node, BINARY_ADD)) return is_address(parser, node->operands[0]);
    return node->kind == EXPR_ADDRESS_OF ||
           (node->kind == EXPR_SPAN && kind_class(node->variable->kind) == CLASS_ADDRESS);
}

static int parse_as(Parser *parser, Kind kind)
{
    Kind outer = parser->expected;
    parser->expected = kind;
    int node = parse_conditional(parser);
    parser->expected = outer;
    return kind_class(kind) == CLASS_ADDRESS ? as_address(parser, node) : node;
}

static const Symbol *find_symbol(const Parser *parser, Kind kind, const char *name)
{
    const Machine *machine = parser->machine;
    return symbols_named(&machine->program->symbols, kind, name, machine_scene(machine));
}

static const Variable *memory_of_size(const Parser *parser, int size)
{
    return span_of_memory(parser->machine, 0, (uint32_t)size).variable;
}

static int parse_item(Parser *parser, const Variable *variable, const StructType *owner, int id);

/* A bare address is typed as listings have it: perhaps after a `!`, or as [POINTER]. */
static int parse_index(Parser *parser, const Variable *variable)
{
    if (!variable_is_memory(variable))
        return parse_as(parser, !variable_is_bank(variable) ? KIND_NUMBER : variable->kind);
    Lexer *lexer = &parser->lexer;
    if (variable->layout == LAYOUT_MEMORY) return parse_as(parser, KIND_VARIABLE);
    if (lexer_sees(lexer, "[") && parser->depth++ < EXPR_DEPTH_LIMIT)
        return parse_item(parser, memory_of_size(parser, parser->machine->program->type->address_digits / 2),
                          NULL, NO_OPERAND);
    lexer_accept(lexer, "!");
    return parse_as(parser, KIND_VARIABLE);
}

/* What may follow a variable's name: [N], [A..B] or [*]. An array with none of them is whole. */
static int parse_item(Parser *parser, const Variable *variable, const StructType *owner, int id)
{
    Lexer *lexer = &parser->lexer;
    int first = NO_OPERAND, last = NO_OPERAND;
    if (variable_is_memory(variable) || (variable->count && lexer_sees(lexer, "["))) {
        if (!lexer_expect(lexer, "[")) return NO_OPERAND;
        if (!variable->count || !lexer_accept(lexer, "*")) {
            if ((first = parse_index(parser, variable)) == NO_OPERAND) return NO_OPERAND;
            if (lexer_accept(lexer, "..") && (last = parse_index(parser, variable)) == NO_OPERAND)
                return NO_OPERAND;
        }
        if (!lexer_expect(lexer, "]")) return NO_OPERAND;
    }
    return add_span(parser, variable, owner, id, first, last);
}

static void offer_variables(Suggestion *suggestion, const Variable *table)
{
    for (; table && table->name; table++)
        suggestion_offer(suggestion, table->name);
}

static int parse_field(Parser *parser, const StructType *owner, int id)
{
    Word name;
    if (id == NO_OPERAND || !lexer_expect(&parser->lexer, ".") ||
        !lexer_name(&parser->lexer, "a field", &name))
        return NO_OPERAND;
    const Variable *field = variable_named(owner->fields, name.chars);
    if (field) return parse_item(parser, field, owner, id);
    Suggestion suggestion = {.typed = name.chars};
    offer_variables(&suggestion, owner->fields);
    error_set_unknown(parser->lexer.error, "field", &suggestion);
    return NO_OPERAND;
}

static int parse_struct(Parser *parser, const StructType *owner)
{
    if (!lexer_expect(&parser->lexer, "[")) return NO_OPERAND;
    int id = parse_as(parser, owner->kind);
    return id != NO_OPERAND && lexer_expect(&parser->lexer, "]") ? parse_field(parser, owner, id)
                                                                 : NO_OPERAND;
}

static int parse_place(Parser *parser, const char *place)
{
    Lexer outer = parser->lexer;
    parser->lexer = lexer_open(place, outer.error);
    int node = parse_as(parser, KIND_NUMBER);
    parser->lexer = outer;
    return node;
}

/* A flag's or a variable's name stands for the thing itself, and any other name for its number. */
static int parse_symbol(Parser *parser, const Symbol *symbol)
{
    if (symbol->place) return parse_place(parser, symbol->place);
    const MachineType *tables = parser->machine->type;
    int number = add_leaf(parser, EXPR_NUMBER, symbol->id);
    if (number == NO_OPERAND) return number;
    for (const StructType *type = tables->structs; type->name; type++)
        if (type->kind == symbol->kind && lexer_sees(&parser->lexer, "."))
            return parse_field(parser, type, number);
    if (symbol->kind == parser->expected) return number;

    const Variable *global = variable_bank_of(tables->variables, symbol->kind),
                   *field = variable_bank_of(tables->structs->fields, symbol->kind);
    if (symbol->kind == KIND_VARIABLE) global = memory_of_size(parser, symbol->size);
    if (!global && !field) return number;
    return add_span(parser, global ? global : field, global ? NULL : tables->structs, NO_OPERAND, number,
                    NO_OPERAND);
}

static const struct {
    const char *name;
    ExprKind kind;
} built_ins[] = {{"step", EXPR_STEP}, {"frame", EXPR_FRAME}, {"old", EXPR_OLD}, {"new", EXPR_NEW}};

static int unknown_name(Parser *parser, const char *name)
{
    const Machine *machine = parser->machine;
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT(built_ins); i++)
        suggestion_offer(&suggestion, built_ins[i].name);
    offer_variables(&suggestion, machine->type->variables);
    for (const StructType *type = machine->type->structs; type->name; type++)
        suggestion_offer(&suggestion, type->name);
    if (!parser->in_bulk)
        symbols_suggest(&machine->program->symbols, KIND_ANY, machine_scene(machine), &suggestion);
    error_set_unknown(parser->lexer.error, "name", &suggestion);
    if (name[strspn(name, "0123456789abcdefABCDEF")] == '\0')
        error_set(parser->lexer.error,
                  machine->program->type->has_bare_addresses
                      ? "unknown name `%s`; write 0x%s for the number, or %s[%s] for what is there"
                      : "unknown name `%s`; for hex, write 0x%s%.0s%.0s",
                  name, name, memory_of_size(parser, 1)->name, name);
    return NO_OPERAND;
}

static int parse_call(Parser *parser, const Function *function)
{
    int argument = parse_as(parser, function->kind);
    if (argument == NO_OPERAND || !lexer_expect(&parser->lexer, ")")) return NO_OPERAND;
    int call = add_node(parser, EXPR_CALL, argument, NO_OPERAND, NO_OPERAND);
    if (call != NO_OPERAND) parser->expr->nodes.items[call].function = function;
    return call;
}

static int parse_name(Parser *parser)
{
    const MachineType *tables = parser->machine->type;
    Word word;
    if (!lexer_name(&parser->lexer, "a value", &word)) return NO_OPERAND;
    const char *name = word.chars;
    for (const Function *function = parser->machine->game->functions; function && function->name; function++)
        if (same(name, function->name) && lexer_accept(&parser->lexer, "("))
            return parse_call(parser, function);
    const Symbol *symbol =
        lexer_sees(&parser->lexer, "[") ? NULL : find_symbol(parser, parser->expected, name);
    if (symbol) return parse_symbol(parser, symbol);

    for (size_t i = 0; i < COUNT(built_ins); i++)
        if (same(name, built_ins[i].name)) return add_leaf(parser, built_ins[i].kind, 0);
    const Variable *variable = variable_named(tables->variables, name);
    if (!variable) variable = memory_variable_named(parser->machine, name);
    if (variable) return parse_item(parser, variable, NULL, NO_OPERAND);
    for (const StructType *type = tables->structs; type->name; type++)
        if (same(name, type->name)) return parse_struct(parser, type);
    if ((variable = variable_named(tables->structs->fields, name)))
        return parse_item(parser, variable, tables->structs, NO_OPERAND);

    kinds_each (kind, parser->machine->program->symbols.kinds) {
        const Symbol *found = find_symbol(parser, *kind, name);
        if (found && (!symbol || symbol->is_nickname)) symbol = found;
    }
    if (symbol) return parse_symbol(parser, symbol);
    return could_be_bare_address(parser->machine->program, name) ? add_number(parser, 0, name, strlen(name))
                                                                 : unknown_name(parser, name);
}

/* A word with letters in it is no number, unless it has turned out to be an address. */
static bool check_bare_words(Parser *parser)
{
    array_each (bare, &parser->bare)
        if (!bare->is_address && bare->word.chars[strspn(bare->word.chars, "0123456789")])
            return unknown_name(parser, bare->word.chars) != NO_OPERAND;
    return true;
}

static int parse_primary(Parser *parser)
{
    Lexer *lexer = &parser->lexer;
    if (lexer->token.kind == TOKEN_NUMBER) {
        Token token = lexer->token;
        lexer_advance(lexer);
        return add_number(parser, token.value, token.start, token.length);
    }
    if (!lexer_accept(lexer, "(")) return parse_name(parser);
    int inner = parse_conditional(parser);
    return inner != NO_OPERAND && lexer_expect(lexer, ")") ? inner : NO_OPERAND;
}

static int parse_unary(Parser *parser);

static int parse_prefixed(Parser *parser, ExprKind kind)
{
    int operand = kind == EXPR_SPAN ? as_address(parser, parse_unary(parser)) : parse_unary(parser);
    if (operand == NO_OPERAND) return operand;
    if (kind == EXPR_SPAN)
        return add_span(parser, memory_of_size(parser, 1), NULL, NO_OPERAND, operand, NO_OPERAND);
    if (kind != EXPR_ADDRESS_OF || parser->expr->nodes.items[operand].kind == EXPR_SPAN)
        return add_node(parser, kind, operand, NO_OPERAND, NO_OPERAND);
    return fail_with(NO_OPERAND, parser->lexer.error, "only a variable, a flag or a field has an address");
}

static int parse_unary(Parser *parser)
{
    static const struct {
        const char *sign;
        ExprKind kind;
    } prefixes[] = {{"-", EXPR_NEGATE},
                    {"!", EXPR_NOT},
                    {"~", EXPR_COMPLEMENT},
                    {"&", EXPR_ADDRESS_OF},
                    {"*", EXPR_SPAN}};
    if (parser->depth >= EXPR_DEPTH_LIMIT)
        return fail_with(NO_OPERAND, parser->lexer.error, "an expression may nest %d deep", EXPR_DEPTH_LIMIT);
    int depth = parser->depth++;
    lexer_accept(&parser->lexer, "+");
    size_t i = 0;
    while (i < COUNT(prefixes) && !lexer_accept(&parser->lexer, prefixes[i].sign))
        i++;
    int node = i < COUNT(prefixes) ? parse_prefixed(parser, prefixes[i].kind) : parse_primary(parser);
    parser->depth = depth;
    return node;
}

/* What is compared with an address is one too. */
static int add_binary(Parser *parser, BinaryOperator binary, int left, int right)
{
    if (right == NO_OPERAND) return right;
    bool compares = binary >= BINARY_LESS && binary <= BINARY_UNEQUAL;
    if (compares && is_address(parser, left))
        right = as_address(parser, right);
    else if (compares && is_address(parser, right))
        left = as_address(parser, left);
    if (left == NO_OPERAND || right == NO_OPERAND) return NO_OPERAND;
    int node = add_node(parser, EXPR_BINARY, left, right, NO_OPERAND);
    if (node != NO_OPERAND) parser->expr->nodes.items[node].binary = binary;
    return node;
}

static int parse_binary(Parser *parser, int lowest)
{
    int left = parse_unary(parser);
    BinaryOperator binary;
    for (int precedence;
         left != NO_OPERAND && (precedence = lexer_accept_binary(&parser->lexer, lowest, &binary));)
        left = add_binary(parser, binary, left, parse_binary(parser, precedence + 1));
    return left;
}

static int parse_conditional(Parser *parser)
{
    int condition = parse_binary(parser, PRECEDENCE_ANY);
    if (condition == NO_OPERAND || !lexer_accept(&parser->lexer, "?")) return condition;
    int then = parse_conditional(parser);
    if (then == NO_OPERAND || !lexer_expect(&parser->lexer, ":")) return NO_OPERAND;
    int otherwise = parse_conditional(parser);
    return otherwise == NO_OPERAND ? otherwise
                                   : add_node(parser, EXPR_CONDITIONAL, condition, then, otherwise);
}

/* Replies print a place or a number and then its name, and that can be typed back. */
static void pass_echoed_name(Parser *parser)
{
    Lexer *lexer = &parser->lexer;
    const ExprNode *root = &parser->expr->nodes.items[parser->expr->root];
    if (root->kind == EXPR_SPAN && root->operands[1] != NO_OPERAND)
        root = &parser->expr->nodes.items[root->operands[1]];
    char name[WORD_LIMIT];
    FORMAT(name, "%.*s", (int)lexer->token.length, lexer->token.start);
    if (find_symbol(parser, KIND_PLACE, name) && lexer_accept(lexer, name)) return;
    if (root->kind != EXPR_NUMBER) return;
    kinds_each (kind, parser->machine->program->symbols.kinds) {
        const Symbol *symbol = find_symbol(parser, *kind, name);
        if (symbol && symbol->id == root->value && lexer_accept(lexer, name)) return;
    }
}

Expr *expr_parse_as(const Scope *scope, Kind kind, const char *text, Error *error)
{
    Expr *expr = allocate(1, sizeof *expr);
    expr->text = copy_string(text);
    Parser parser = {lexer_open(expr->text, error), scope->machine, expr, 0, kind, scope->in_bulk};
    expr->root = parse_as(&parser, kind);
    bool is_parsed = expr->root != NO_OPERAND && check_bare_words(&parser);
    array_free(&parser.bare);
    if (is_parsed) {
        pass_echoed_name(&parser);
        if (lexer_sees(&parser.lexer, "="))
            error_set(error, "`=` does not compare; write `==`");
        else if (*parser.lexer.token.start == '\0')
            return expr;
        else
            error_set(error, "unexpected `%.40s` after the expression", parser.lexer.token.start);
    }
    expr_free(expr);
    return NULL;
}

Expr *expr_parse(const Machine *machine, const char *text, Error *error)
{
    return expr_parse_as(&(Scope){machine}, KIND_NUMBER, text, error);
}
