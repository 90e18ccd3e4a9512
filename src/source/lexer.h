/* Tokens of one line of source text or of an expression. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef enum {
    TOKEN_END,    /* of the line, or the ; that starts a comment */
    TOKEN_NAME,   /* letters, digits and _; not a number */
    TOKEN_NUMBER, /* 31, 0x1f, $1f or 1fh, in either case, or FFh; never octal */
    TOKEN_STRING, /* in double quotes, which the token includes; a backslash protects the next character */
    TOKEN_SIGN,   /* one of C's operators, .., or any other single character */
    TOKEN_BAD,    /* a string with no end, or a number that is too large */
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *start;
    size_t length;
    int64_t value;
} Token;

typedef struct Assembly Assembly;

/* `token` is the one being looked at. A copy of the struct is a place to come back to. */
typedef struct {
    const char *line;
    Token token;
    Error *error;
    const char *error_at;     /* where in the line the error lies */
    const Assembly *assembly; /* whose names the line can use, or NULL */
} Lexer;

enum { WORD_LIMIT = 80 };

typedef struct {
    char chars[WORD_LIMIT];
} Word;

Lexer lexer_open(const char *line, Error *error);
void lexer_advance(Lexer *lexer);

/* Goes on from another place in the line. */
void lexer_restart(Lexer *lexer, const char *at);

/* A keyword may be in either case. */
bool lexer_sees(const Lexer *lexer, const char *spelling);

/* Passes the token if it is spelt so. */
bool lexer_accept(Lexer *lexer, const char *spelling);
bool lexer_expect(Lexer *lexer, const char *spelling);
bool lexer_expect_end(Lexer *lexer);

/* Whether a line of source has nothing more but a comment. */
bool lexer_sees_no_statement(const Lexer *lexer);

/* Passes a directive, such as ".const", if the line goes on with it. */
bool lexer_accept_directive(Lexer *lexer, const char *directive);

/* Takes a name. */
bool lexer_name(Lexer *lexer, const char *what, Word *name);

/* Takes a run of name characters and dots, such as a mnemonic or a directive. It may be empty. */
Word lexer_dotted(Lexer *lexer);

/* Takes a number, with an optional minus sign, that lies in [low, high]. */
bool lexer_number(Lexer *lexer, const char *what, int64_t low, int64_t high, int64_t *value);

/* Takes a number in which plain digits are hex, as in the address c947. False, with no error, if it sees
 * none. */
bool lexer_accept_hex(Lexer *lexer, int64_t *value);

/* Sets the error, at `at` or at the current token. */
PRINTF_LIKE(3, 4) void lexer_set_error(Lexer *lexer, const char *at, const char *format, ...);
void lexer_set_expected(Lexer *lexer, const char *what);
#define lexer_fail_at(...) (lexer_set_error(__VA_ARGS__), false)
#define lexer_fail(lexer, ...) lexer_fail_at(lexer, (lexer)->token.start, __VA_ARGS__)
#define lexer_fail_expected(lexer, what) (lexer_set_expected(lexer, what), false)

/* The column of a place in the line, in characters from 1. */
int lexer_column(const Lexer *lexer, const char *at);

/* Whether the whole string would be read as one name. */
bool is_name(const char *string);

/* Reads bytes as people paste them: "4c51", "4C 51", "0x4c, 0x51", "$4c $51" or "\x4c\x51". */
bool parse_hex_bytes(const char *string, Buffer *bytes, Error *error);
