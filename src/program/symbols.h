/* Names for numbers. */
#pragma once

#include "base/map.h"
#include "base/suggest.h"
#include "program/kind.h"

enum { EVERY_SCENE = -1, SYMBOL_NAME_LIMIT = 63, SYMBOLS_LIMIT = 200000 /* from one file */ };

/* The id of a name that has been taken out of use. It keeps its place in the table, for `undo`. */
#define RETIRED_ID INT64_MIN

typedef struct {
    Kind kind;
    int64_t id;
    int scene; /* a context's id means something in one scene only; other names have EVERY_SCENE */
    char *name;
    char *meaning;    /* never NULL */
    bool built_in;    /* comes with scenedbg, so source may use it without defining it */
    int size;         /* of a variable, in bytes; 0 if unknown */
    bool noted;       /* the user gave it with `name` */
    bool is_nickname; /* made up from the game's own data; it gives way to any other name that is spelt so */
    char *place;      /* with KIND_PLACE, what it stands for, such as ctx[0x02].x */
} Symbol;

/* A zeroed table is empty. */
typedef struct {
    ARRAY(Symbol) all;
    Map by_id, by_name;
    const Kind *kinds;       /* the game's, ending with KIND_ANY; null in a table of no program */
    uint64_t kinds_named;    /* the kind_bit of each that has had a name */
    uint64_t kinds_by_scene; /* and of each that has had one for a single scene */
    StringList comments;
    Map comments_by_id;
} Symbols;

/* Copies the strings. A number shows its newest name, and its older names still work.
 * The pointer, like all from this table, is valid until the next addition. */
Symbol *symbols_add(Symbols *symbols, Kind kind, int64_t id, int scene, const char *name,
                    const char *meaning);

/* The same with all that is known of a name, but not its place. */
void symbols_add_copy(Symbols *symbols, Symbol symbol);

/* A name that comes with scenedbg. */
Symbol *symbols_add_built_in(Symbols *symbols, Kind kind, int64_t id, const char *name, const char *meaning);

/* Adds the rows of some kinds from a table in data/, unless their names or numbers are taken. The columns are
 * kind, id, name, meaning and, for a variable of several bytes, size. */
void symbols_add_table(Symbols *symbols, const char *table, const Kind *kinds);

/* A label that several records have is named with its record, as in elder.top. This gives its own part. */
static inline const char *label_within_record(const char *name)
{
    const char *dot = strchr(name, '.');
    return dot ? dot + 1 : name;
}

/* Call it after changing the ids of symbols in place. */
void symbols_reindex(Symbols *symbols);

/* These return NULL if there is none. A name of `scene` hides one of every scene. */
const Symbol *symbols_find(const Symbols *symbols, Kind kind, int64_t id, int scene);
const Symbol *symbols_named(const Symbols *symbols, Kind kind, const char *name, int scene);

/* Offers the names of `kind` that apply in `scene`; KIND_ANY means every kind. */
void symbols_suggest(const Symbols *symbols, Kind kind, int scene, Suggestion *suggestion);

/* The one of the numbers that a word is meant to name. If there is none, or several, the error says what may
 * have been meant. */
bool symbols_choose(const Symbols *symbols, Kind kind, const char *word, const IntList *ids, int64_t *id,
                    Error *error);

/* The shared kinds have the high bits, and a game's the low ones. Two of a game's may share a bit. */
static inline uint64_t kind_bit(Kind kind)
{
    bool is_shared = (uintptr_t)kind >= (uintptr_t)KIND_ANY && (uintptr_t)kind <= (uintptr_t)KIND_PLACE;
    return UINT64_C(1) << ((uintptr_t)kind / _Alignof(KindInfo) % 32 + (is_shared ? 32 : 0));
}

/* False if no number of this kind has a name, which spares looking. */
static inline bool symbols_may_name(const Symbols *symbols, Kind kind)
{
    return kind != KIND_NUMBER && symbols->kinds_named & kind_bit(kind);
}

/* Appends the name if there is one, else the number: what source text uses. */
void symbols_add_name(const Symbols *symbols, Text *text, Kind kind, int64_t id, int scene);

/* Appends the number and then any name: what replies use. */
void symbols_add_both(const Symbols *symbols, Text *text, Kind kind, int64_t id, int scene);

/* The user's comment on a number, named or not. It is copied; the lookup gives NULL for none. */
void symbols_set_comment(Symbols *symbols, Kind kind, int64_t id, int scene, const char *comment);
const char *symbols_comment(const Symbols *symbols, Kind kind, int64_t id, int scene);

/* Forgets the user's names and comments, so that the names which they hid show again. */
void symbols_drop_notes(Symbols *symbols);

/* Forgets the nicknames of a scene, whose records have changed. */
void symbols_drop_nicknames(Symbols *symbols, int scene);
void symbols_free(Symbols *symbols);
