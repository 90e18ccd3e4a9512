/* The tree that parse.c builds and expr.c evaluates. */
#pragma once

#include "expr/expr.h"
#include "source/operators.h"

/* clang-format off */
typedef enum {
    EXPR_NUMBER, EXPR_STEP, EXPR_FRAME, EXPR_OLD, EXPR_NEW,
    EXPR_SPAN,  /* operands: the struct's id, the first index and the last; any may be absent */
    EXPR_CALL, EXPR_NEGATE, EXPR_NOT, EXPR_COMPLEMENT, EXPR_ADDRESS_OF, EXPR_CONDITIONAL,
    EXPR_BINARY,
} ExprKind;
/* clang-format on */

enum { NO_OPERAND = -1 };

typedef struct {
    ExprKind kind;
    BinaryOperator binary;
    int operands[3]; /* indexes of other nodes */
    int64_t value;
    const Variable *variable;
    const StructType *owner;
    const Function *function;
    bool fixed; /* the span is one global item, whose place is known */
    Place place;
} ExprNode;

struct Expr {
    char *text;
    ARRAY(ExprNode) nodes;
    int root;
};
