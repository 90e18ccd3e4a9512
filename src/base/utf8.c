#include "base/utf8.h"

#include <wchar.h>

uint32_t utf8_next(const char **cursor)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)(*cursor)++;
    if (bytes[0] < 0x80) return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) return UTF8_REPLACEMENT;

    int more = bytes[0] >= 0xF0 ? 3 : bytes[0] >= 0xE0 ? 2 : 1;
    uint32_t character = bytes[0] & (0x3FU >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return UTF8_REPLACEMENT;
        character = character << 6 | (bytes[i] & 0x3F);
    }
    bool surrogate = character >= 0xD800 && character <= 0xDFFF;
    if (character < smallest[more] || character > 0x10FFFF || surrogate) return UTF8_REPLACEMENT;
    *cursor += more;
    return character;
}

void utf8_add(Text *text, uint32_t character)
{
    static const uint8_t lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    text_add_char(text, (char)(lead[more] | character >> (6 * more)));
    while (more--)
        text_add_char(text, (char)(0x80 | (character >> (6 * more) & 0x3F)));
}

void utf8_add_printable(Text *text, const char *string)
{
    while (*string) {
        uint32_t character = utf8_next(&string);
        if (character == '\t') character = ' ';
        bool control = (character < 0x20 && character != '\n') || (character >= 0x7F && character < 0xA0);
        utf8_add(text, control ? UTF8_REPLACEMENT : character);
    }
}

int utf8_width(const char *string)
{
    int width = 0;
    while (*string) {
        int columns = wcwidth((wchar_t)utf8_next(&string));
        width += columns < 0 ? 1 : columns;
    }
    return width;
}
