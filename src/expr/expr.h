/* Expressions: C's operators on 64-bit integers, over the variables that a game describes. Text is parsed
 * once into a tree, which a condition then evaluates at every hit. */
#pragma once

#include "game/game.h"
#include "machine/memory.h"

enum { EXPR_DEPTH_LIMIT = 64, EXPR_NODE_LIMIT = 1024 };

typedef struct Expr Expr;

typedef struct {
    const Machine *machine;
    int context;  /* whose fields a bare `pc` or `lflag[N]` means */
    bool in_bulk; /* the text is one of many, so no time goes to guessing what an unknown name meant */
    bool has_change;
    int64_t old, new;
} Scope;

/* Whether the game would read this word as hex where an address is wanted. A number with fewer digits than an
 * address has is refused there, and one with more is decimal, as all others are. */
bool could_be_bare_address(const Program *program, const char *word);

/* NULL on an error. */
Expr *expr_parse(const Machine *machine, const char *text, Error *error);

/* The same, but a name of `kind` stands for its number, even where it could also be read as a variable. */
Expr *expr_parse_as(const Scope *scope, Kind kind, const char *text, Error *error);
void expr_free(Expr *expr);

/* The text that it was parsed from. */
const char *expr_text(const Expr *expr);

/* Appends it with numbers in place of names. */
void expr_add_plain(const Expr *expr, Text *text);

/* Replaces the id of each context whose field it reads. If that changes any, its text becomes the plain one.
 */
typedef int64_t ContextMap(void *data, int64_t id);
void expr_map_contexts(Expr *expr, ContextMap *map, void *data);

bool expr_evaluate(const Expr *expr, const Scope *scope, int64_t *value, Error *error);

/* Whether it is a variable, a flag, a field or memory, and so can be set and watched. */
bool expr_is_span(const Expr *expr);
bool expr_span(const Expr *expr, const Scope *scope, Span *span, Error *error);

/* Each parses text and evaluates it once. */
bool expr_value_of(const Scope *scope, Kind kind, const char *text, int64_t *value, Error *error);
bool span_parse(const Scope *scope, const char *text, Span *span, Error *error);

/* Whether it uses `old` or `new`, which only a watch has. */
bool expr_uses_change(const Expr *expr);
