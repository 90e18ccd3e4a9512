/* The instruction set. Every opcode, of a command or of an operator, is one byte:
 *
 *       7 6 5   4 3 2 1 0
 *     | a a a | b b b b b |     a: the type of its argument     b: its code
 *
 * `let` and `if` are followed by an expression: operators, each with an operand, and then code 1F. */
#pragma once

#include "base/bytes.h"
#include "games/ffl3/isa/ram_map.h"

/* clang-format off */
/*    constant    mnemonic  size  encoding                 syntax                 summary */
#define COMMANDS(X)                                                                                                                                \
    X(CMD_LET,    "let",    2, "00 target terms 1f",    "TARGET = TERMS",      "Store the value of an expression.")                                \
    X(CMD_IF,     "if",     2, "01 operand terms 1f",   "if (OPERAND TERMS)",  "Skip the next command unless the comparison holds.")               \
    X(CMD_GOTO,   "goto",   3, "02 lo hi",              "goto ADDRESS",        "Jump.")                                                            \
    X(CMD_NATIVE, "native", 3, "03 lo hi",              "native ADDRESS",      "Call a routine in the processor's own code.")                      \
    X(CMD_NOP,    "nop",    2, "04 byte",               "nop BYTE",            "Do nothing.")                                                      \
    X(CMD_CALL,   "call",   3, "05 lo hi",              "call ADDRESS",        "Call a subroutine.")                                               \
    X(CMD_RETURN, "return", 1, "06",                    "return",              "Return from a subroutine.")                                        \
    X(CMD_INC,    "inc",    2, "07 variable",           "inc WIDTH[VARIABLE]", "Add 1 to a number of 1 to 8 bytes.")                               \
    X(CMD_DEC,    "dec",    2, "08 variable",           "dec WIDTH[VARIABLE]", "Subtract 1 from a number of 1 to 8 bytes.")                        \
    X(CMD_CALLI,  "calli",  2, "09 variable",           "call word[VARIABLE]", "Call the address that a variable holds.")                          \
    X(CMD_GOTOI,  "gotoi",  2, "0a variable",           "goto word[VARIABLE]", "Jump to the address that a variable holds.")                       \
    X(CMD_SET,    "set",    3, "0b target byte",        "TARGET := BYTE",      "Store a constant. A false `if` skips only its first byte.")        \
    X(CMD_CALLT,  "callt",  1, "0c",                    "call table[INDEX]",   "Call one of the eight subroutines of the short-call table.")       \
    X(CMD_GOTOT,  "gotot",  1, "0d",                    "goto table[INDEX]",   "Jump to an entry of the short-jump table.")                        \
    X(CMD_RESUME, "resume", 0, "0e-1e operand terms 1f", "resume acc TERMS",   "Go on with the last expression. Skipping it crashes the game.")    \
    X(CMD_END,    "end",    1, "1f",                    "end",                 "End the script, at any depth of calls.")

/*    constant     mnemonic  symbol */
#define OPERATORS(X)              \
    X(TERM_LOAD,   "load",   ",")  \
    X(TERM_MUL,    "mul",    "*")  \
    X(TERM_DIV,    "div",    "/")  \
    X(TERM_ADD,    "add",    "+")  \
    X(TERM_SUB,    "sub",    "-")  \
    X(TERM_AND,    "and",    "&")  \
    X(TERM_OR,     "or",     "|")  \
    X(TERM_NAND,   "nand",   "~&") \
    X(TERM_XOR,    "xor",    "^")  \
    X(TERM_NOT,    "not",    ",")  \
    X(TERM_SHR,    "shr",    ">>") \
    X(TERM_SHL,    "shl",    "<<") \
    X(TERM_EQ,     "eq",     "==") \
    X(TERM_LT,     "lt",     "<")  \
    X(TERM_GT,     "gt",     ">")  \
    X(TERM_LE,     "le",     "<=") \
    X(TERM_GE,     "ge",     ">=") \
    X(TERM_SUBZ,   "subz",   "-|") \
    X(TERM_RAND,   "rand",   ",")  \
    X(TERM_ABS,    "abs",    "==")
/* clang-format on */

#define ISA_CONSTANT(constant, ...) constant,
typedef enum { COMMANDS(ISA_CONSTANT) COMMAND_COUNT } CommandKind;
typedef enum { OPERATORS(ISA_CONSTANT) OPERATOR_COUNT } Operator;

/* Types as operands. As targets, and in operator 13, the last three stand for other things. */
enum { ARG_BYTE_VAR, ARG_WORD_VAR, ARG_LONG_VAR, ARG_BYTE_AT, ARG_WORD_AT, ARG_RANDOM, ARG_SMALL, ARG_LARGE };

enum {
    CODE_END = 0x1F,
    ARG_ABSOLUTE = 5,          /* the first type of a target that is given by its address */
    ARG_LONG_AT = 5,           /* in operator 13 */
    COMMAND_SIZE_LIMIT = 1024, /* a longer one runs, but is listed as data */
};

typedef struct {
    const char *mnemonic;
    uint8_t size; /* up to any expression, with the shortest argument */
    const char *encoding, *syntax, *summary;
} CommandForm;

typedef struct {
    const char *mnemonic, *symbol;
} OperatorForm;

extern const CommandForm command_forms[COMMAND_COUNT];
extern const OperatorForm operator_forms[OPERATOR_COUNT];

/* What `inc` and `dec` call their widths. The first three serve everywhere. */
extern const char *const width_words[8];

static inline unsigned opcode_code(uint8_t opcode)
{
    return opcode & 0x1FU;
}

static inline unsigned opcode_type(uint8_t opcode)
{
    return opcode >> 5;
}

static inline uint8_t opcode_of(unsigned type, unsigned code)
{
    return (uint8_t)(type << 5 | code);
}

static inline CommandKind command_kind(uint8_t opcode)
{
    return opcode_code(opcode) == CODE_END ? CMD_END : MIN(opcode_code(opcode), CMD_RESUME);
}

static inline bool command_has_expression(CommandKind kind)
{
    return kind == CMD_LET || kind == CMD_IF || kind == CMD_RESUME;
}

static inline bool command_falls_through(CommandKind kind)
{
    return kind != CMD_GOTO && kind != CMD_GOTOI && kind != CMD_GOTOT && kind != CMD_RETURN &&
           kind != CMD_END;
}

static inline bool operator_compares(Operator action)
{
    return (action >= TERM_EQ && action <= TERM_GE) || action == TERM_ABS;
}

/* The bytes that a target has at this type. */
static inline unsigned type_width(unsigned type)
{
    return type < ARG_BYTE_AT ? type + 1 : type < ARG_ABSOLUTE ? type - 2 : MIN(type - 4, 3);
}

/* The same for the operand of operator 13. */
static inline unsigned absolute_width(unsigned type)
{
    return type >= ARG_LONG_AT ? 3 : type_width(type);
}

/* The size of a term with its opcode, as it runs. A skip measures byte F2 differently. */
static inline unsigned term_size(uint8_t opcode, Operator action)
{
    return action == TERM_ABS || (opcode_type(opcode) == ARG_LARGE && action != TERM_RAND) ? 3 : 2;
}

/* A `resume` is an operator in a command's place, with its code raised by that of the first `resume`. */
static inline Operator term_operator(uint8_t opcode, bool resumes)
{
    unsigned code = opcode_code(opcode) - (resumes ? CMD_RESUME : 0);
    return code < OPERATOR_COUNT ? code : TERM_LOAD;
}

/* The size of a command before its first term. */
static inline unsigned command_head_size(uint8_t opcode)
{
    CommandKind kind = command_kind(opcode);
    bool wide = kind == CMD_IF ? opcode_type(opcode) == ARG_LARGE
                               : (kind == CMD_LET || kind == CMD_SET) && opcode_type(opcode) >= ARG_ABSOLUTE;
    return command_forms[kind].size + wide;
}

typedef struct {
    uint8_t opcode;
    Operator action;
    uint16_t operand;
    size_t offset, size; /* within the command; a size of 1 is the closing byte */
} Term;

/* The term at `offset` of the command that `bytes` start with. */
Term term_at(Bytes bytes, size_t offset);

/* The size of the command that `bytes` start with; 0 if they end first, or it passes COMMAND_SIZE_LIMIT. */
size_t command_size(Bytes bytes);

/* How far a false `if` moves over the command at `address` of the 64 KiB `space`. It is not always the
 * command's size. 0 where the game would crash or hang. */
unsigned skip_distance(const uint8_t *space, uint16_t address);
