/* The rules of an expression. What is not a plain test of a flag, an item or a number may come true at any
 * time, as far as they know. */
#include "analysis/logic/reading.h"
#include "expr/tree.h"

typedef struct {
    LogicReader *reader;
    const Scope *scope;
    const Expr *expr;
} Wish;

static const ExprNode *node_at(const Wish *wish, int index)
{
    return &wish->expr->nodes.items[index];
}

/* The condition that a node is within `low`..`high`; false if no script could be said to bring that about. */
static bool condition_of_node(const Wish *wish, int index, int64_t low, int64_t high, Condition *condition)
{
    const Program *program = wish->scope->machine->program;
    const ExprNode *node = node_at(wish, index);
    bool wants_some = low > 0;
    if (node->kind == EXPR_CALL && kind_class(node->function->kind) == CLASS_ITEM) {
        const ExprNode *item = node_at(wish, node->operands[0]);
        if (item->kind != EXPR_NUMBER || (low <= 0 && high != 0)) return false;
        *condition = wish->reader->play->holding(program, (int32_t)item->value, wants_some);
        return true;
    }
    Expr part = *wish->expr;
    part.root = index;
    Span span;
    int64_t id = 0;
    uint32_t address = 0;
    if (!node->fixed || !expr_span(&part, wish->scope, &span, IGNORED)) return false;
    Kind kind = span_symbol_id(&span, &id);
    if (kind_is_flag(kind)) {
        Reference flag = reference_to(kind, (int32_t)id, wants_some ? USE_SET : USE_CLEAR);
        *condition = condition_of_flag(program, NOWHERE, &flag);
        return wants_some || high == 0;
    }
    if (!span_address(wish->scope->machine, &span, &address, IGNORED)) return false;
    *condition = (Condition){CONDITION_RANGE, span, low, high,
                             reference_to(KIND_VARIABLE, (int32_t)address, USE_TEST)};
    SCOPED Text name = {0};
    span_add_expression(&span, &name);
    FORMAT(condition->words, "%s is %s%lld", text_string(&name),
           low == high       ? ""
           : low > INT32_MIN ? "at least "
                             : "at most ",
           (long long)(low > INT32_MIN ? low : high));
    return true;
}

/* `node SIGN number` is as `value` says. */
static bool condition_of_comparison(const Wish *wish, int node, BinaryOperator sign, int64_t number,
                                    bool value, Condition *condition)
{
    if (number <= INT32_MIN || number >= INT32_MAX) return false;
    if (sign == BINARY_EQUAL || sign == BINARY_UNEQUAL) {
        if (value == (sign == BINARY_EQUAL)) return condition_of_node(wish, node, number, number, condition);
        return !number && condition_of_node(wish, node, 1, INT32_MAX, condition);
    }
    int64_t least_above = number + (sign == BINARY_MORE || sign == BINARY_AT_MOST);
    return value == (sign == BINARY_MORE || sign == BINARY_AT_LEAST)
               ? condition_of_node(wish, node, least_above, INT32_MAX, condition)
               : condition_of_node(wish, node, INT32_MIN, least_above - 1, condition);
}

static void add_test(const Wish *wish, int index, bool value, int atom)
{
    const ExprNode *node = node_at(wish, index);
    bool compares = node->kind == EXPR_BINARY && node->binary >= BINARY_LESS &&
                    node->binary <= BINARY_UNEQUAL && node_at(wish, node->operands[1])->kind == EXPR_NUMBER;
    Condition condition;
    if (compares ? condition_of_comparison(wish, node->operands[0], node->binary,
                                           node_at(wish, node->operands[1])->value, value, &condition)
                 : condition_of_comparison(wish, index, BINARY_UNEQUAL, 0, value, &condition))
        add_rule(wish->reader, (Rule){ALWAYS, fact_atom(wish->reader, NOWHERE, &condition), atom});
    else
        add_step(wish->reader, ALWAYS, atom, TRUST_DOUBTFUL);
}

/* The atom of a node being true, or false. */
static int node_atom(const Wish *wish, int index, bool value)
{
    const ExprNode *node = node_at(wish, index);
    if (node->kind == EXPR_NOT) return node_atom(wish, node->operands[0], !value);
    int atom = add_atom(wish->reader, ATOM_PLAIN, NO_LOCATION, 0);
    if (node->kind != EXPR_BINARY || (node->binary != BINARY_AND && node->binary != BINARY_OR)) {
        add_test(wish, index, value, atom);
        return atom;
    }
    int left = node_atom(wish, node->operands[0], value), right = node_atom(wish, node->operands[1], value);
    if (value == (node->binary == BINARY_AND)) {
        add_rule(wish->reader, (Rule){left, right, atom});
    } else {
        add_step(wish->reader, left, atom, TRUST_SURE);
        add_step(wish->reader, right, atom, TRUST_SURE);
    }
    return atom;
}

int expression_atom(LogicReader *reader, const Scope *scope, const Expr *expr)
{
    return node_atom(&(Wish){reader, scope, expr}, expr->root, true);
}
