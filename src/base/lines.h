/* Splits a text file into lines as people save them: with or without a BOM, and with LF, CRLF or CR. */
#pragma once

#include "base/text.h"

typedef struct {
    Bytes rest;
    int number; /* of the current line, from 1 */
    Text line;
} Lines;

Lines lines_open(Bytes file);

/* The next line without its ending, or NULL after the last. It is valid until the next call. */
const char *lines_next(Lines *lines);
void lines_close(Lines *lines);

/* False for binary data, and for text in an encoding that is full of zero bytes. */
bool looks_like_text(Bytes file);
#define NOT_TEXT "not text in UTF-8, nor in UTF-16 with a byte-order mark; save it again as UTF-8"
#define TEXT_TOO_LARGE "a text file may have at most %zu MiB"

/* A copy in which the no-break spaces that web pages leave are plain, except in double quotes. The caller
 * frees it. */
char *with_plain_spaces(const char *line);

static inline const char *skip_spaces(const char *string)
{
    return string + strspn(string, " \t");
}
