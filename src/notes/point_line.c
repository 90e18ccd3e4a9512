
#include "expr/tree.h"
#include "notes/topic.h"
#include "source/lexer.h"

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

static size_t count_words(const char *text, const Token *word)
{
    size_t count = 0;
    for (Lexer lexer = lexer_open(text, IGNORED); lexer.token.kind != TOKEN_END; lexer_advance(&lexer))
        count +=
            lexer.token.length == word->length && memcmp(lexer.token.start, word->start, word->length) == 0;
    return count;
}

/* The user's own spelling is kept unless it has a word that the plain one lacks, which must be a name. */
static void add_condition(const Expr *condition, Text *text)
{
    SCOPED Text plain = {0};
    add_node(condition, condition->root, CONDITIONAL_PRECEDENCE, &plain);
    Lexer lexer = lexer_open(condition->text, IGNORED);
    while (lexer.token.kind != TOKEN_END &&
           (lexer.token.kind != TOKEN_NAME || count_words(text_string(&plain), &lexer.token)))
        lexer_advance(&lexer);
    text_printf(text, " if %s", lexer.token.kind == TOKEN_END ? condition->text : text_string(&plain));
}

void point_add_line(const Machine *machine, const Point *point, Text *text)
{
    text_printf(text, "%s%s%s ", point->enabled ? "" : "disabled ", point->trace ? "trace " : "",
                point->event == EVENT_ARRIVE ? "break" : point_kind_word(point));
    if (point->event == EVENT_ARRIVE) {
        text_add(text, topic_of_instruction(machine->program, point->at).text);
    } else if (point->span.variable) {
        span_add_expression(&point->span, text);
    } else {
        Point unnamed = *point;
        unnamed.target = NO_CONTEXT;
        point_add_subject(machine, &unnamed, text);
        if (point->target != NO_CONTEXT) text_printf(text, " 0x%02x", point->target);
    }
    if (point->condition) add_condition(point->condition, text);
}
