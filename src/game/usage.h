/* A usage such as "LOC [COUNT] [if EXPR]" declares the arguments of a command or a verb.
 *
 * Brackets make one optional, `a|b` is a choice of keywords, `--name` a switch, `-o FILE` an option with a
 * value, and `WORDS...` the rest of the line as typed. usage.c has the type of some other words, and the rest
 * are numbers. */
#pragma once

#include "program/program.h"

typedef enum {
    ARG_NUMBER,
    ARG_WORD,
    ARG_FILE,
    ARG_KEYWORD,
    ARG_SWITCH,
    ARG_LOCATION,
    ARG_SCENE,
    ARG_EXPR,
    ARG_SPAN,
    ARG_REST,
    ARG_REMARK, /* the rest of the line, even past a # */
} ArgType;

/* What a word, or the rest of a line, holds. It matters to completion, and to what # means. */
typedef enum {
    HOLDS_ANYTHING,
    HOLDS_FILES,
    HOLDS_TOPIC,
    HOLDS_MNEMONIC,
    HOLDS_QUERY,
    HOLDS_QUERY_ID,
    HOLDS_LOCATION,
    HOLDS_EXPRESSION,
} Holding;

typedef struct {
    char name[96]; /* as in the usage; for an option, its own name, such as "-o" or "if" */
    ArgType type;
    Kind kind; /* of a number */
    Holding holds;
    bool optional, is_option;
} Parameter;

enum { ARGS_LIMIT = 12 };

/* Fills `parameters`, which holds ARGS_LIMIT, and returns how many there are. */
size_t usage_parameters(const char *usage, Parameter *parameters);

/* The kind of a number. A word such as ITEM stands for the game's own kind of that name. */
Kind parameter_kind(const Parameter *parameter, const Program *program);

/* The index of `text` among the keywords of a choice, or -1. */
int64_t keyword_index(const Parameter *choice, const char *text);
void keyword_add(const Parameter *choice, int64_t index, Text *text);
