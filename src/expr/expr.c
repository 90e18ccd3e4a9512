#include "expr/tree.h"

typedef struct {
    const Expr *expr;
    const Scope *scope;
    Error *error;
    bool failed; /* once it is set, values mean nothing */
} Evaluation;

static int64_t evaluate_node(Evaluation *evaluation, const ExprNode *node);

/* Most of a condition is numbers and plain variables, which are not worth a call. */
static ALWAYS_INLINE int64_t evaluate(Evaluation *evaluation, int index)
{
    const ExprNode *node = &evaluation->expr->nodes.items[index];
    const Machine *machine = evaluation->scope->machine;
    if (node->kind == EXPR_NUMBER) return node->value;
    if (node->fixed && !machine->unknown_size) return memory_peek(machine, node->place);
    return evaluate_node(evaluation, node);
}

static bool resolve_range(Evaluation *evaluation, const ExprNode *node, Span *span)
{
    const Variable *variable = node->variable;
    int64_t first = evaluate(evaluation, node->operands[1]);
    int64_t last = node->operands[2] == NO_OPERAND ? first : evaluate(evaluation, node->operands[2]);
    if (evaluation->failed) return false;

    bool memory = variable_is_memory(variable);
    int64_t end = memory ? (int64_t)UINT32_MAX + 1 : variable->count;
    if (first < 0 || last >= end)
        return fail(evaluation->error, "`%s` takes an index from 0 to 0x%llx", variable->name,
                    (unsigned long long)end - 1);
    if (last < first) return fail(evaluation->error, "the range ends before it starts");
    if (last - first >= SPAN_LIMIT) return fail(evaluation->error, "a range may have %d items", SPAN_LIMIT);
    span->first = (uint32_t)first;
    span->count = (uint32_t)(last - first) / (memory ? variable->size : 1) + 1;
    return true;
}

static bool resolve_span(Evaluation *evaluation, const ExprNode *node, Span *span)
{
    *span = (Span){node->variable, node->owner, evaluation->scope->context, 0, MAX(node->variable->count, 1)};
    if (node->operands[0] != NO_OPERAND) span->id = evaluate(evaluation, node->operands[0]);
    return !evaluation->failed && (node->operands[1] == NO_OPERAND || resolve_range(evaluation, node, span));
}

static bool find_place(Evaluation *evaluation, const ExprNode *node, Place *place)
{
    Span span;
    if (!resolve_span(evaluation, node, &span)) return false;
    if (span.count > 1)
        return fail(evaluation->error, "several items of `%s` are not one value", span.variable->name);
    return span_place(evaluation->scope->machine, &span, 0, place, evaluation->error);
}

static int64_t give_up(Evaluation *evaluation, const char *message)
{
    if (message && !evaluation->failed) error_set(evaluation->error, "%s", message);
    evaluation->failed = true;
    return 0;
}

/* A context in the background has no struct, and yet a pc. */
static int64_t read_placeless(Evaluation *evaluation, const ExprNode *node)
{
    Span span;
    Context context;
    bool found = node->variable->is_pc && resolve_span(evaluation, node, &span) &&
                 machine_context(evaluation->scope->machine, (int)span.id, &context);
    return found ? context.at.pc : give_up(evaluation, NULL);
}

static NEVER_INLINE int64_t read_span(Evaluation *evaluation, const ExprNode *node)
{
    Place place = node->place;
    if (!node->fixed && !find_place(evaluation, node, &place)) return read_placeless(evaluation, node);
    if (!place_is_known(evaluation->scope->machine, place))
        return give_up(evaluation, "the value is unknown: the opened file does not hold that memory");
    return memory_peek(evaluation->scope->machine, place);
}

static NEVER_INLINE int64_t address_of(Evaluation *evaluation, const ExprNode *node)
{
    Span span;
    uint32_t address = 0;
    bool ok = resolve_span(evaluation, node, &span) &&
              span_address(evaluation->scope->machine, &span, &address, evaluation->error);
    return ok ? address : give_up(evaluation, NULL);
}

static ALWAYS_INLINE int64_t evaluate_binary(Evaluation *evaluation, const ExprNode *node)
{
    int64_t left = evaluate(evaluation, node->operands[0]);
    if (node->binary == (left ? BINARY_OR : BINARY_AND)) return left != 0;
    int64_t right = evaluate(evaluation, node->operands[1]);
    return UNLIKELY(divides_by_zero(node->binary, right)) ? give_up(evaluation, "division by zero")
                                                          : binary_apply(node->binary, left, right);
}

static int64_t evaluate_node(Evaluation *evaluation, const ExprNode *node)
{
    const Scope *scope = evaluation->scope;
    const int *operand = node->operands;
    switch (node->kind) {
    case EXPR_STEP: return (int64_t)scope->machine->clock.step;
    case EXPR_FRAME: return (int64_t)scope->machine->clock.frame;
    case EXPR_OLD:
    case EXPR_NEW:
        if (!scope->has_change) return give_up(evaluation, "`old` and `new` belong in a watch's condition");
        return node->kind == EXPR_OLD ? scope->old : scope->new;
    case EXPR_SPAN: return read_span(evaluation, node);
    case EXPR_ADDRESS_OF: return address_of(evaluation, &evaluation->expr->nodes.items[operand[0]]);
    case EXPR_CALL: return node->function->evaluate(scope->machine, evaluate(evaluation, operand[0]));
    case EXPR_NEGATE: return (int64_t)(0 - (uint64_t)evaluate(evaluation, operand[0]));
    case EXPR_NOT: return !evaluate(evaluation, operand[0]);
    case EXPR_COMPLEMENT: return ~evaluate(evaluation, operand[0]);
    case EXPR_CONDITIONAL: return evaluate(evaluation, operand[evaluate(evaluation, operand[0]) ? 1 : 2]);
    default: return evaluate_binary(evaluation, node);
    }
}

bool expr_evaluate(const Expr *expr, const Scope *scope, int64_t *value, Error *error)
{
    Evaluation evaluation = {expr, scope, error, false};
    *value = evaluate(&evaluation, expr->root);
    return !evaluation.failed;
}

bool expr_is_span(const Expr *expr)
{
    return expr->nodes.items[expr->root].kind == EXPR_SPAN;
}

bool expr_span(const Expr *expr, const Scope *scope, Span *span, Error *error)
{
    if (!expr_is_span(expr))
        return fail(error, "`%s` is no flag, variable, field or memory such as u8[ADDRESS]", expr->text);
    return resolve_span(&(Evaluation){expr, scope, error, false}, &expr->nodes.items[expr->root], span);
}

bool expr_value_of(const Scope *scope, Kind kind, const char *text, int64_t *value, Error *error)
{
    Expr *expr = expr_parse_as(scope, kind, text, error);
    bool ok = expr && expr_evaluate(expr, scope, value, error);
    expr_free(expr);
    return ok;
}

bool span_parse(const Scope *scope, const char *text, Span *span, Error *error)
{
    Expr *expr = expr_parse_as(scope, KIND_NUMBER, text, error);
    bool ok = expr && expr_span(expr, scope, span, error);
    expr_free(expr);
    return ok;
}

bool expr_uses_change(const Expr *expr)
{
    array_each (node, &expr->nodes)
        if (node->kind == EXPR_OLD || node->kind == EXPR_NEW) return true;
    return false;
}

const char *expr_text(const Expr *expr)
{
    return expr->text;
}

void expr_free(Expr *expr)
{
    if (!expr) return;
    array_free(&expr->nodes);
    free(expr->text);
    free(expr);
}
