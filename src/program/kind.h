/* A number has a kind, which says how it is written and which names apply to it. A few kinds are shared, and
 * a game adds its own. */
#pragma once

#include "base/text.h"

typedef enum {
    CLASS_NOTATION,    /* only a way to write a number; it takes no names */
    CLASS_STORY_FLAG,  /* it lasts from scene to scene */
    CLASS_SCRIPT_FLAG, /* it starts clear, and only scripts are known to set it */
    CLASS_ENGINE_FLAG, /* the engine may have left it either way */
    CLASS_ITEM,        /* the player has it, or does not */
    CLASS_ID,
    CLASS_ADDRESS,
} KindClass;

typedef struct {
    const char *word, *alias; /* `alias` may be null */
    KindClass class;
    int hex_digits; /* or 0 for decimal */
} KindInfo;

typedef const KindInfo *Kind;

/* A plain number is null, so that a row of a table need not name it. */
#define KIND_NUMBER ((Kind)NULL)

/* clang-format off */
extern const KindInfo shared_kinds[];
#define KIND_ANY      (&shared_kinds[0]) /* ends a list; as an answer, no kind */
#define KIND_HEX      (&shared_kinds[1])
#define KIND_RGB      (&shared_kinds[2])
#define KIND_POINTER  (&shared_kinds[3])
#define KIND_TEXT     (&shared_kinds[4])
#define KIND_CONTEXT  (&shared_kinds[5])
#define KIND_SCENE    (&shared_kinds[6])
#define KIND_VARIABLE (&shared_kinds[7])
#define KIND_CODE     (&shared_kinds[8])
#define KIND_NATIVE   (&shared_kinds[9])
#define KIND_PLACE    (&shared_kinds[10])
/* clang-format on */

/* Declares `kind`, a pointer to each of a list in turn. */
#define kinds_each(kind, list) for (const Kind *(kind) = (list); *(kind) != KIND_ANY; (kind)++)

static inline const char *kind_word(Kind kind)
{
    return kind ? kind->word : "number";
}

static inline KindClass kind_class(Kind kind)
{
    return kind ? kind->class : CLASS_NOTATION;
}

static inline bool kind_is_flag(Kind kind)
{
    return kind_class(kind) >= CLASS_STORY_FLAG && kind_class(kind) <= CLASS_ENGINE_FLAG;
}

/* The kind, shared or in a game's list, that the first `length` characters of `word` name; or KIND_ANY. */
Kind kind_named(const Kind *kinds, const char *word, size_t length);

/* Appends the number as its kind is written, such as 0x142 or 2016. */
void kind_add_number(Text *text, Kind kind, int64_t value);
