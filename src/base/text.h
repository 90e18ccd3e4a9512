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

/* Out of line, so that the usual case of text_room stays small. */
__attribute__((cold)) void text_make_room(Text *text, size_t length);

/* For writing straight into a text: where up to `length` characters may go, and then where they ended. */
static inline char *text_room(Text *text, size_t length)
{
    if (UNLIKELY(text->count + length >= text->capacity)) text_make_room(text, length);
    return text->items + text->count;
}

static inline void text_end_at(Text *text, char *end)
{
    text->count = (size_t)(end - text->items);
    *end = '\0';
}

/* Each writes at most NUMBER_ROOM characters, and returns their end. */
enum { NUMBER_ROOM = 20 };

static inline char *spell_decimal(char *at, int64_t value)
{
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    if (value < 0) *at++ = '-';
    char *end = at + 1;
    for (uint64_t power = 10; power <= magnitude; power *= 10)
        end++;
    for (char *digit = end; digit > at; magnitude /= 10)
        *--digit = (char)('0' + magnitude % 10);
    return end;
}

static inline char *spell_hex(char *at, uint64_t value, int digits)
{
    char *end = at + MAX(digits, (67 - __builtin_clzll(value | 1)) / 4);
    for (char *digit = end; digit > at; value >>= 4)
        *--digit = "0123456789abcdef"[value & 15];
    return end;
}

/* Lengthens the text and returns the new characters, for the caller to fill. */
static inline char *text_extend(Text *text, size_t length)
{
    char *start = text_room(text, length);
    text_end_at(text, start + length);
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

/* The caller frees it. */
PRINTF_LIKE(1, 2) char *copy_formatted(const char *format, ...);
