/* C's binary operators on 64-bit integers, for source and for the debugger's expressions. */
#pragma once

#include "source/lexer.h"

/* clang-format off */
/*    constant        sign  precedence */
#define BINARY_OPERATORS(X)                                                                                  \
    X(BINARY_MULTIPLY, "*", 10) X(BINARY_DIVIDE, "/", 10)  X(BINARY_REMAINDER, "%", 10)                      \
    X(BINARY_ADD, "+", 9)       X(BINARY_SUBTRACT, "-", 9) X(BINARY_LEFT, "<<", 8) X(BINARY_RIGHT, ">>", 8)  \
    X(BINARY_LESS, "<", 7)      X(BINARY_AT_MOST, "<=", 7) X(BINARY_MORE, ">", 7)  X(BINARY_AT_LEAST, ">=", 7) \
    X(BINARY_EQUAL, "==", 6)    X(BINARY_UNEQUAL, "!=", 6)                                                   \
    X(BINARY_BIT_AND, "&", 5)   X(BINARY_BIT_XOR, "^", 4)  X(BINARY_BIT_OR, "|", 3)                          \
    X(BINARY_AND, "&&", 2)      X(BINARY_OR, "||", 1)

#define OPERATOR_CONSTANT(constant, sign, precedence) constant,
typedef enum { BINARY_OPERATORS(OPERATOR_CONSTANT) } BinaryOperator;
/* clang-format on */

enum { PRECEDENCE_ANY = 1, PRECEDENCE_SUM = 9, PRECEDENCE_NONE = 11 };

/* Passes an operator of at least the `lowest` precedence, and returns its own; 0 if there is none. */
int lexer_accept_binary(Lexer *lexer, int lowest, BinaryOperator *binary);

static inline bool divides_by_zero(BinaryOperator binary, int64_t b)
{
    return b == 0 && (binary == BINARY_DIVIDE || binary == BINARY_REMAINDER);
}

/* Arithmetic wraps instead of overflowing, and a division by zero gives 0. */
static ALWAYS_INLINE int64_t binary_apply(BinaryOperator binary, int64_t a, int64_t b)
{
    switch (binary) {
    case BINARY_MULTIPLY: return (int64_t)((uint64_t)a * (uint64_t)b);
    case BINARY_DIVIDE: return b == 0 ? 0 : b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b;
    case BINARY_REMAINDER: return b == 0 || b == -1 ? 0 : a % b;
    case BINARY_ADD: return (int64_t)((uint64_t)a + (uint64_t)b);
    case BINARY_SUBTRACT: return (int64_t)((uint64_t)a - (uint64_t)b);
    case BINARY_LEFT: return (uint64_t)b < 64 ? (int64_t)((uint64_t)a << b) : 0;
    case BINARY_RIGHT: return a >> MIN((uint64_t)b, 63);
    case BINARY_LESS: return a < b;
    case BINARY_AT_MOST: return a <= b;
    case BINARY_MORE: return a > b;
    case BINARY_AT_LEAST: return a >= b;
    case BINARY_EQUAL: return a == b;
    case BINARY_UNEQUAL: return a != b;
    case BINARY_BIT_AND: return a & b;
    case BINARY_BIT_XOR: return a ^ b;
    case BINARY_BIT_OR: return a | b;
    case BINARY_AND: return a && b;
    default: return a || b;
    }
}
