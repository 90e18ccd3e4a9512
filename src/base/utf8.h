/* UTF-8 whatever the locale, since source files and JSON are UTF-8 even where the terminal is not. */
#pragma once

#include "base/text.h"

enum { UTF8_REPLACEMENT = 0xFFFD };

/* Returns the character at `*cursor` and moves past it. A malformed byte gives UTF8_REPLACEMENT. */
uint32_t utf8_next(const char **cursor);

/* The ASCII quote, dash or space for which a word processor has put this character; or else the same. */
uint32_t utf8_plain_mark(uint32_t character);

bool utf8_is_valid(const char *string);
void utf8_add(Text *text, uint32_t character);

/* Fills `out`, if `file` is UTF-16 text with a byte-order mark, as Notepad and PowerShell write it. */
bool utf8_from_utf16(Bytes file, Buffer *out);

/* Appends `string` as valid UTF-8 with no control character but the newline, safe for any terminal. */
void utf8_add_printable(Text *text, const char *string);

/* The columns that `string` takes on a terminal. */
int utf8_width(const char *string);
