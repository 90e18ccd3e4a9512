/* What reading text and writing it must agree on. */
#pragma once

#include "games/legaia/text/charset.h"

enum { LINE_BREAK = '|', COUNTED_LIMIT = 0x1F, LAST_TERMINATOR = 0x1E };

/* Each takes one byte as its argument. The table ends with a null name. */
typedef struct {
    const char *name;
    uint8_t western, japanese;
    const char *kind; /* of the argument, if that can have a name */
} Escape;

extern const Escape charset_escapes[];

typedef struct {
    uint8_t bytes[8];
    size_t size; /* 0 if there is no such character */
} CharsetGlyph;

CharsetGlyph glyph_convert(iconv_t converter, Bytes from);

static inline bool is_shift_jis(const Charset *charset, Framing framing)
{
    return framing == FRAMING_LABEL || framing == FRAMING_COUNTED ||
           (framing == FRAMING_TERMINATED && charset->region == REGION_JAPAN);
}

static inline bool is_paired(Framing framing)
{
    return framing == FRAMING_COUNTED || framing == FRAMING_LABEL;
}

/* A table describes the release's own font, which leftover Japanese lines are not in. */
static inline bool uses_table(const Charset *charset, Framing framing)
{
    return charset->table &&
           (framing == FRAMING_TERMINATED || (framing == FRAMING_COUNTED && charset->region == REGION_JAPAN));
}

static inline bool is_pal_accent(const Charset *charset, Framing framing, uint8_t byte)
{
    return charset->region == REGION_PAL && framing == FRAMING_TERMINATED &&
           ((byte >= 0x80 && byte <= 0x9A) || byte == 0xE1);
}

static inline bool is_ascii_glyph(uint8_t byte)
{
    return byte >= 0x20 && byte < 0x7F && byte != SHORT_ICON;
}

static inline uint8_t escape_byte(const Charset *charset, Framing framing, const Escape *escape)
{
    return charset->region == REGION_JAPAN || framing == FRAMING_COUNTED ? escape->japanese : escape->western;
}

/* An entry that stands for the terminator when it comes last. */
static inline bool is_end_token(const TblEntry *entry, Framing framing)
{
    return framing == FRAMING_TERMINATED && entry->bytes[entry->size - 1] <= LAST_TERMINATOR &&
           (entry->ends || entry->size == 1);
}
