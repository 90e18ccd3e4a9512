#include "program/kind.h"

/* In the order of their names in the header. */
const KindInfo shared_kinds[] = {
    {"any"},
    {"hex", NULL, CLASS_NOTATION, 2},
    {"rgb", NULL, CLASS_NOTATION, 6},
    {"pointer", NULL, CLASS_NOTATION, 8},
    {"text"},
    {"context", NULL, CLASS_ID, 2},
    {"scene", NULL, CLASS_ID},
    {"variable", "var", CLASS_ADDRESS, 4},
    {"code", NULL, CLASS_ADDRESS, 4},
    {"native", NULL, CLASS_ADDRESS, 4},
    {"place", NULL, CLASS_ADDRESS, 8},
};

static bool is_called(Kind kind, const char *word, size_t length)
{
    return strncasecmp(kind_word(kind), word, length) == 0 && !kind_word(kind)[length];
}

Kind kind_named(const Kind *kinds, const char *word, size_t length)
{
    kinds_each (kind, kinds)
        if (is_called(*kind, word, length)) return *kind;
    for (Kind kind = shared_kinds; kind < shared_kinds + COUNT(shared_kinds); kind++)
        if (is_called(kind, word, length)) return kind;
    return is_called(KIND_NUMBER, word, length) ? KIND_NUMBER : KIND_ANY;
}

void kind_add_number(Text *text, Kind kind, int64_t value)
{
    char *at = text_room(text, NUMBER_ROOM);
    int digits = kind ? kind->hex_digits : 0;
    if (digits == 0 || value < 0) {
        text_end_at(text, spell_decimal(at, value));
    } else {
        *at++ = '0';
        *at++ = 'x';
        text_end_at(text, spell_hex(at, (uint64_t)value, digits));
    }
}
