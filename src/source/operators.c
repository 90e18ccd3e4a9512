#include "source/operators.h"

#define OPERATOR_ROW(constant, sign, precedence) {sign, precedence},

int lexer_accept_binary(Lexer *lexer, int lowest, BinaryOperator *binary)
{
    static const struct {
        const char *sign;
        int precedence;
    } operators[] = {BINARY_OPERATORS(OPERATOR_ROW)};
    for (size_t i = 0; lexer->token.kind == TOKEN_SIGN && i < COUNT(operators); i++) {
        if (*operators[i].sign != *lexer->token.start || operators[i].precedence < lowest ||
            !lexer_accept(lexer, operators[i].sign))
            continue;
        *binary = (BinaryOperator)i;
        return operators[i].precedence;
    }
    return 0;
}
