/* A line as the text box draws it. An escape whose words are not loaded stays an escape. */
#include "games/legaia/isa/tables.h"
#include "games/legaia/state/host.h"

enum { ESCAPE_NAME = 0xC1, ESCAPE_ITEM, ESCAPE_SPELL, ESCAPE_ITEM2, ESCAPE_ART, ESCAPE_STRING = 0xC7 };
enum { ESCAPE_ICON = 0xCE, ESCAPE_COLOUR, THE_LEADER = 0x63, FIRST_COUNTER_ICON = 0x0B, COUNTER_ICONS = 4 };

static Bytes character_name(const Field *f, uint32_t id)
{
    if (id == THE_LEADER) id = peek8(f, RAM_PARTY_LEADER);
    Bytes name = bytes_slice(ram_bytes(f, RAM_CHARACTERS + id * CHARACTER_SIZE + CHARACTER_NAME), 0,
                             id < SPLIT_MEMBERS ? CHARACTER_NAME_SIZE : 0);
    return bytes_slice(name, 0, line_size(name, false, false) - 1);
}

static Bytes replacement(const Field *f, uint8_t escape, uint8_t argument)
{
    switch (escape) {
    case ESCAPE_NAME: return character_name(f, argument);
    case ESCAPE_ITEM:
    case ESCAPE_ITEM2: return table_string(f->program, TABLE_ITEMS, argument);
    case ESCAPE_SPELL: return table_string(f->program, TABLE_SPELLS, argument);
    case ESCAPE_ART: return table_string(f->program, TABLE_ARTS, argument);
    case ESCAPE_STRING: return table_string(f->program, TABLE_STRINGS, argument);
    default: return (Bytes){0};
    }
}

static void add_counter(const Field *f, uint32_t counter, Buffer *out)
{
    char digits[NUMBER_ROOM];
    const char *end = spell_decimal(digits, MAX(peek_s16(f, RAM_VARS + 2 * counter), 0));
    buffer_add(out, (Bytes){(const uint8_t *)digits, (size_t)(end - digits)});
}

/* The words of an escape can hold a character's name in turn. */
static void expand(const Field *f, Bytes body, int levels, Buffer *out)
{
    for (size_t at = 0; at < body.size; at++) {
        uint8_t byte = body.data[at], escape = byte == SHORT_ICON     ? ESCAPE_ICON
                                               : byte == SHORT_COLOUR ? ESCAPE_COLOUR
                                                                      : byte;
        if ((escape & 0xF0) != 0xC0 || at + 1 == body.size) {
            array_push(out, byte);
            continue;
        }
        uint8_t argument = (uint8_t)(body.data[++at] - (byte == SHORT_ICON ? SHORT_ICON_BIAS : 0));
        Bytes words = levels ? replacement(f, escape, argument) : (Bytes){0};
        if (words.size)
            expand(f, words, levels - 1, out);
        else if (escape == ESCAPE_ICON && (unsigned)(argument - FIRST_COUNTER_ICON) < COUNTER_ICONS)
            add_counter(f, argument - FIRST_COUNTER_ICON, out);
        else if (escape != ESCAPE_COLOUR)
            buffer_add(out, (Bytes){(const uint8_t[]){escape, argument}, 2});
    }
}

void shown_add_line(const Field *f, Bytes line, Framing framing, Text *text)
{
    SCOPED Buffer shown = {0};
    if (framing == FRAMING_TERMINATED && line.size) {
        expand(f, bytes_slice(line, 0, line.size - 1), 2, &shown);
        array_push(&shown, 0);
        line = buffer_bytes(&shown);
    }
    charset_add_plain(&f->program->charset, line, framing, text);
}
