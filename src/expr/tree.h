/* The tree that parse.c builds and expr.c evaluates. */
#pragma once

#include "expr/expr.h"

/* clang-format off */
/*    constant        sign  precedence */
#define BINARY_OPERATORS(X)                                                                     \
    X(EXPR_MULTIPLY, "*", 10) X(EXPR_DIVIDE, "/", 10)  X(EXPR_REMAINDER, "%", 10)                \
    X(EXPR_ADD, "+", 9)       X(EXPR_SUBTRACT, "-", 9) X(EXPR_LEFT, "<<", 8) X(EXPR_RIGHT, ">>", 8) \
    X(EXPR_LESS, "<", 7)      X(EXPR_AT_MOST, "<=", 7) X(EXPR_MORE, ">", 7)  X(EXPR_AT_LEAST, ">=", 7) \
    X(EXPR_EQUAL, "==", 6)    X(EXPR_UNEQUAL, "!=", 6)                                           \
    X(EXPR_BIT_AND, "&", 5)   X(EXPR_BIT_XOR, "^", 4)  X(EXPR_BIT_OR, "|", 3)                    \
    X(EXPR_AND, "&&", 2)      X(EXPR_OR, "||", 1)

#define OPERATOR_CONSTANT(constant, sign, precedence) constant,
typedef enum {
    EXPR_NUMBER, EXPR_STEP, EXPR_FRAME, EXPR_OLD, EXPR_NEW,
    EXPR_SPAN,  /* operands: the struct's id, the first index and the last; any may be absent */
    EXPR_CALL, EXPR_NEGATE, EXPR_NOT, EXPR_COMPLEMENT, EXPR_ADDRESS_OF, EXPR_CONDITIONAL,
    BINARY_OPERATORS(OPERATOR_CONSTANT)
} ExprKind;
/* clang-format on */

enum { NO_OPERAND = -1 };

typedef struct {
    ExprKind kind;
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
