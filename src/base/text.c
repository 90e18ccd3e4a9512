#include "base/text.h"

#include <stdio.h>

void text_make_room(Text *text, size_t length)
{
    array_reserve(text, length + 1);
}

void text_add_decimal(Text *text, int64_t value)
{
    text_end_at(text, spell_decimal(text_room(text, NUMBER_ROOM), value));
}

void text_add_hex(Text *text, uint64_t value, int digits)
{
    text_end_at(text, spell_hex(text_room(text, NUMBER_ROOM), value, MIN(digits, NUMBER_ROOM)));
}

void text_add_bytes(Text *text, Bytes bytes, const char *separator)
{
    for (size_t i = 0; i < bytes.size; i++) {
        for (const char *c = separator; i && *c; c++)
            text_add_char(text, *c);
        text_add_hex(text, bytes.data[i], 2);
    }
}

void text_add_spaces(Text *text, int count)
{
    if (count > 0) memset(text_extend(text, (size_t)count), ' ', (size_t)count);
}

void text_vprintf(Text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length > 0) vsnprintf(text_extend(text, (size_t)length), (size_t)length + 1, format, arguments);
}

void text_printf(Text *text, const char *format, ...)
{
    text_add_formatted(text, format);
}

char *text_take(Text *text)
{
    text_extend(text, 0);
    char *string = text->items;
    *text = (Text){0};
    return string;
}

char *copy_formatted(const char *format, ...)
{
    Text text = {0};
    text_add_formatted(&text, format);
    return text_take(&text);
}
