/* Dialogue as UTF-8, and back to the same bytes.
 *
 * What is no plain character goes in braces: {item 0x77} and the other escapes by name, {0x8f} for any byte,
 * and {end 0x05} for a terminator that is not zero. A backslash protects \ " and {. With a table, {} parts
 * two entries that would otherwise be read as a longer one. */
#pragma once

#include "formats/tbl.h"
#include "source/lexer.h"

#include <iconv.h>

typedef enum { REGION_US, REGION_PAL, REGION_JAPAN, REGION_COUNT } Region;

extern const char *const region_words[REGION_COUNT];

/* Showing a line rewrites these as the escapes that they are short for. */
enum { SHORT_ICON = '^', SHORT_ICON_BIAS = 0x2D, SHORT_COLOUR = 0xFF };

static inline bool leads_shown_pair(uint8_t byte)
{
    return (byte & 0xF0) == 0xC0 || byte == SHORT_ICON || byte == SHORT_COLOUR;
}

typedef enum {
    FRAMING_TERMINATED, /* a line in the region's characters, then a terminator */
    FRAMING_COUNTED,    /* a count, then that many pairs of bytes */
    FRAMING_LABEL,      /* Shift-JIS with no frame, in every region */
    FRAMING_NAME,       /* ASCII with no frame */
} Framing;

typedef struct {
    iconv_t to_utf8, from_utf8;
} Converter;

typedef struct {
    Region region;
    Converter shift_jis, code_page_437;
    Tbl *table; /* for dialogue, in place of those of the region's characters that it has; or NULL */
} Charset;

static inline bool leads_shift_jis(uint8_t byte)
{
    return (byte > 0x80 && byte < 0xA0) || (byte >= 0xE0 && byte < 0xF0);
}

void charset_open(Charset *charset, Region region);
void charset_close(Charset *charset);

/* Retains the table, which may be null. */
void charset_use_table(Charset *charset, Tbl *table);

/* Appends a framed line as a string of source text, with its quotes. */
void charset_quote(const Charset *charset, Bytes line, Framing framing, Text *text);

/* The same with no quotes around it, nor backslashes before those in it; and such words as a framed line. */
void charset_add_words(const Charset *charset, Bytes line, Framing framing, Text *text);
bool charset_encode(const Charset *charset, const char *words, Framing framing, Buffer *out, Error *error);

/* Appends it for reading: no quotes or backslashes, and real line breaks. */
void charset_add_plain(const Charset *charset, Bytes line, Framing framing, Text *text);

/* Takes a string token and appends the framed line. */
bool charset_parse(const Charset *charset, Lexer *lexer, Framing framing, Buffer *out);

/* Takes the string of a `.table` line in the source at `path`, and uses that table unless there is one
 * already. */
bool charset_parse_table(Charset *charset, Lexer *lexer, const char *path, const Progress *progress);

/* Whether eight bytes are all ASCII characters that stand for themselves. Each term sets a byte's top bit. */
static inline bool are_plain_characters(const uint8_t *bytes)
{
    const uint64_t each = UINT64_MAX / UINT8_MAX;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return !((word | (word - 0x1F * each) | ((word ^ SHORT_ICON * each) - each)) & 0x80 * each);
}

/* The size of the line at the start of `bytes`; more than `bytes.size` if it does not end there. One that is
 * `shown` before it is measured has escapes of two more bytes. */
static ALWAYS_INLINE size_t line_size(Bytes bytes, bool counted, bool shown)
{
    if (counted) return 1 + 2 * (size_t)bytes_le(bytes, 0, 1);
    size_t length = 0;
    while (length + 8 <= bytes.size && are_plain_characters(bytes.data + length))
        length += 8;
    for (uint8_t byte; length < bytes.size && (byte = bytes.data[length]) > 0x1E;)
        length += (shown ? leads_shown_pair(byte) : (byte & 0xF0) == 0xC0) ? 2 : 1;
    return length + 1;
}
