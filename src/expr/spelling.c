/* An expression as text again, with numbers in place of names. */
#include "expr/tree.h"

enum { CONDITIONAL_PRECEDENCE = 0, UNARY_PRECEDENCE = 11, LARGEST_DECIMAL = 9999 };

typedef struct {
    const char *sign;
    int precedence;
} Spelling;

#define OPERATOR_SPELLING(constant, sign, precedence) [constant] = {sign, precedence},
static const Spelling spellings[] = {
    [EXPR_STEP] = {"step"},    [EXPR_FRAME] = {"frame"},  [EXPR_OLD] = {"old"},
    [EXPR_NEW] = {"new"},      [EXPR_NEGATE] = {"-"},     [EXPR_NOT] = {"!"},
    [EXPR_COMPLEMENT] = {"~"}, [EXPR_ADDRESS_OF] = {"&"}, [EXPR_CONDITIONAL] = {"?"}};
static const Spelling binary_spellings[] = {BINARY_OPERATORS(OPERATOR_SPELLING)};

static void add_node(const Expr *expr, int index, int lowest, Text *text);

static void add_index(const Expr *expr, int index, Text *text)
{
    const ExprNode *node = &expr->nodes.items[index];
    if (node->kind == EXPR_NUMBER)
        kind_add_number(text, KIND_HEX, node->value);
    else
        add_node(expr, index, UNARY_PRECEDENCE, text);
}

static void add_span(const Expr *expr, const ExprNode *node, Text *text)
{
    if (node->operands[0] != NO_OPERAND) {
        text_printf(text, "%s[", node->owner->name);
        add_index(expr, node->operands[0], text);
        text_add(text, "].");
    }
    text_add(text, node->variable->name);
    if (node->operands[1] == NO_OPERAND) return;
    text_add_char(text, '[');
    add_index(expr, node->operands[1], text);
    text_add_char(text, ']');
}

/* `lowest` is the weakest operator that needs no parentheses here. */
static void add_node(const Expr *expr, int index, int lowest, Text *text)
{
    const ExprNode *node = &expr->nodes.items[index];
    const int *operands = node->operands;
    Spelling spelling = node->kind == EXPR_BINARY ? binary_spellings[node->binary] : spellings[node->kind];
    if (node->kind == EXPR_NUMBER) {
        kind_add_number(text, node->value > LARGEST_DECIMAL ? KIND_HEX : KIND_NUMBER, node->value);
    } else if (node->kind == EXPR_SPAN) {
        add_span(expr, node, text);
    } else if (node->kind == EXPR_CALL) {
        text_printf(text, "%s(", node->function->name);
        add_index(expr, operands[0], text);
        text_add_char(text, ')');
    } else if (operands[1] == NO_OPERAND) {
        text_add(text, spelling.sign);
        if (operands[0] != NO_OPERAND) add_node(expr, operands[0], UNARY_PRECEDENCE, text);
    } else {
        if (spelling.precedence < lowest) text_add_char(text, '(');
        add_node(expr, operands[0], MAX(spelling.precedence, 1), text);
        text_printf(text, " %s ", spelling.sign);
        add_node(expr, operands[1], spelling.precedence + 1, text);
        if (node->kind == EXPR_CONDITIONAL) {
            text_add(text, " : ");
            add_node(expr, operands[2], CONDITIONAL_PRECEDENCE, text);
        }
        if (spelling.precedence < lowest) text_add_char(text, ')');
    }
}

void expr_add_plain(const Expr *expr, Text *text)
{
    add_node(expr, expr->root, CONDITIONAL_PRECEDENCE, text);
}

void expr_map_contexts(Expr *expr, ContextMap *map, void *data)
{
    bool has_changed = false;
    array_each (node, &expr->nodes) {
        if (node->kind != EXPR_SPAN || node->operands[0] == NO_OPERAND) continue;
        ExprNode *id = &expr->nodes.items[node->operands[0]];
        if (node->owner->kind != KIND_CONTEXT || id->kind != EXPR_NUMBER) continue;
        int64_t now = map(data, id->value);
        has_changed |= now != id->value;
        id->value = now;
    }
    if (!has_changed) return;
    Text text = {0};
    expr_add_plain(expr, &text);
    free(expr->text);
    expr->text = text_take(&text);
}
