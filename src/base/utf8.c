#include "base/utf8.h"

#include <iconv.h>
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

uint32_t utf8_plain_mark(uint32_t character)
{
    if (character >= 0x2010 && character <= 0x2015) return '-';
    if (character >= 0x2018 && character <= 0x201B) return '\'';
    if (character >= 0x201C && character <= 0x201F) return '"';
    return character == 0xA0 || character == 0x202F || character == 0x3000 ? ' ' : character;
}

bool utf8_is_valid(const char *string)
{
    for (const char *start; *(start = string);) {
        if ((uint8_t)*string < 0x80)
            string++;
        else if (utf8_next(&string) == UTF8_REPLACEMENT && string == start + 1)
            return false;
    }
    return true;
}

void utf8_add(Text *text, uint32_t character)
{
    static const uint8_t lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    text_add_char(text, (char)(lead[more] | character >> (6 * more)));
    while (more--)
        text_add_char(text, (char)(0x80 | (character >> (6 * more) & 0x3F)));
}

bool utf8_from_utf16(Bytes file, Buffer *out)
{
    if (!BYTES_MATCH(file, 0, "\xFF\xFE") && !BYTES_MATCH(file, 0, "\xFE\xFF")) return false;
    size_t room = file.size / 2 * 3;
    array_reserve(out, room);
    char *from = (char *)file.data, *to = (char *)out->items;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) return false;
    bool is_whole = iconv(converter, &from, &file.size, &to, &room) == 0;
    iconv_close(converter);
    out->count = (size_t)(to - (char *)out->items);

    /* Bytecode can start with those two bytes too, but no file of ours with a letter outside ASCII. */
    return is_whole && (!out->count || out->items[0] < 0x80) && !memchr(out->items, 0, out->count);
}

void utf8_add_printable(Text *text, const char *string)
{
    while (*string) {
        const char *plain = string;
        while ((*string >= ' ' && *string <= '~') || *string == '\n')
            string++;
        text_add_chars(text, plain, (size_t)(string - plain));
        if (!*string) break;
        uint32_t character = utf8_next(&string);
        if (character == '\t') character = ' ';
        bool control = character < 0x20 || (character >= 0x7F && character < 0xA0);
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
