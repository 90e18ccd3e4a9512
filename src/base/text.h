/* Growable UTF-8 strings. A zeroed Text is empty. Listings append piece by piece, as printf is slow. */
#pragma once

#include "base/bytes.h"

#include <stdarg.h>

typedef ARRAY(char) Text;

/* The string so far; valid until the next change. */
static inline const char *text_string(const Text *text)
{
    return text->items ? text->items : "";
}

static inline Bytes text_bytes(const Text *text)
{
    return (Bytes){(const uint8_t *)text_string(text), text->count};
}

/* Lengthens the text and returns the new characters, for the caller to fill. */
static inline char *text_extend(Text *text, size_t length)
{
    array_reserve(text, length + 1);
    char *start = text->items + text->count;
    text->count += length;
    start[length] = '\0';
    return start;
}

static inline void text_add_chars(Text *text, const char *chars, size_t length)
{
    memcpy(text_extend(text, length), chars, length);
}

static inline void text_add(Text *text, const char *string)
{
    text_add_chars(text, string, strlen(string));
}

static inline void text_add_char(Text *text, char c)
{
    *text_extend(text, 1) = c;
}

static inline void text_truncate(Text *text, size_t length)
{
    text->count = MIN(length, text->count);
    if (text->items) text->items[text->count] = '\0';
}

void text_add_decimal(Text *text, int64_t value);

/* Lower-case hex of at least `digits` digits, with no prefix. */
void text_add_hex(Text *text, uint64_t value, int digits);

/* Each byte as two hex digits, with `separator` between them. */
void text_add_bytes(Text *text, Bytes bytes, const char *separator);
void text_add_spaces(Text *text, int count);
PRINTF_LIKE(2, 3) void text_printf(Text *text, const char *format, ...);
PRINTF_LIKE(2, 0) void text_vprintf(Text *text, const char *format, va_list arguments);

/* In a variadic function: appends the arguments that follow its parameter `format`, formatted by it. */
#define text_add_formatted(text, format)                                                                     \
    do {                                                                                                     \
        va_list rest;                                                                                        \
        va_start(rest, format);                                                                              \
        text_vprintf(text, format, rest);                                                                    \
        va_end(rest);                                                                                        \
    } while (0)

/* Hands the string to the caller, who frees it, and leaves the text empty. */
char *text_take(Text *text);
