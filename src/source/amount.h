/* A number as source writes it: digits, constants and names, joined by C's operators. The names are those of
 * the lexer's assembly, if it has one. */
#pragma once

#include "program/symbols.h"
#include "source/operators.h"

enum { AMOUNT_DEPTH_LIMIT = 64 };

typedef struct {
    int64_t value;
    const char *start; /* in the line */
    bool is_guess;     /* it has a name that only the last pass knows, and is 0 until then */
    bool is_bits;      /* it has hex or a name in it, and so may fill a signed field to its top bit */
    bool is_compound;  /* it has an operator outside any brackets */
    bool has_label;
    const Symbol *symbol; /* the last name of its kind that it has, or NULL */
} Amount;

/* Takes an amount whose operators have at least the `lowest` precedence. Besides constants it may have names
 * of `kind`, which for KIND_CODE include labels. */
bool amount_take(Lexer *lexer, const char *what, Kind kind, int lowest, Amount *amount);
bool amount_check(Lexer *lexer, const char *what, const Amount *amount, int64_t low, int64_t high);

/* Both in one, for the usual case. */
bool lexer_amount(Lexer *lexer, const char *what, Kind kind, int64_t low, int64_t high, int64_t *value);

/* The game's kind of this word; KIND_NUMBER if the lexer has no names. */
Kind lexer_kind(const Lexer *lexer, const char *word);

/* Takes bytes up to the end of the line, which commas or spaces part. */
bool amount_take_bytes(Lexer *lexer, Buffer *out);
