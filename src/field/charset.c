#include "field/charset.h"

#include "base/suggest.h"
#include "base/utf8.h"
#include "field/isa.h"

const char *const region_words[REGION_COUNT] = {"us", "pal", "japan"};

enum { LINE_BREAK = '|', SHORT_ICON = '^', COUNTED_LIMIT = 0x1F };

/* Each takes one byte as its argument. */
static const struct Escape {
    const char *name;
    uint8_t western, japanese;
} escapes[] = {
    {"name", 0xC1, 0xF1}, {"item", 0xC2, 0xF2}, {"spell", 0xC3, 0}, {"item2", 0xC4, 0},
    {"art", 0xC5, 0},     {"string", 0xC7, 0},  {"icon", 0xCE, 0},  {"colour", 0xCF, 0},
};

static Converter converter_open(const char *encoding)
{
    return (Converter){iconv_open("UTF-8", encoding), iconv_open(encoding, "UTF-8")};
}

static void converter_close(const Converter *converter)
{
    if ((intptr_t)converter->to_utf8 != -1) iconv_close(converter->to_utf8);
    if ((intptr_t)converter->from_utf8 != -1) iconv_close(converter->from_utf8);
}

void charset_open(Charset *charset, Region region)
{
    *charset = (Charset){region, converter_open("CP932"), converter_open("CP437")};
}

void charset_close(Charset *charset)
{
    converter_close(&charset->shift_jis);
    converter_close(&charset->code_page_437);
}

typedef struct {
    uint8_t bytes[8];
    size_t size; /* 0 if there is no such character */
} Glyph;

static Glyph convert(iconv_t converter, Bytes from)
{
    Glyph input = {.size = from.size}, output = {0};
    memcpy(input.bytes, from.data, from.size);
    char *in = (char *)input.bytes, *out = (char *)output.bytes;
    size_t room = sizeof output.bytes;
    if (iconv(converter, &in, &input.size, &out, &room) == 0) output.size = sizeof output.bytes - room;
    return output;
}

static bool is_shift_jis(const Charset *charset, Framing framing)
{
    return framing == FRAMING_LABEL || (framing != FRAMING_NAME && charset->region == REGION_JAPAN);
}

static bool is_paired(Framing framing)
{
    return framing == FRAMING_COUNTED || framing == FRAMING_LABEL;
}

static bool is_pal_accent(const Charset *charset, Framing framing, uint8_t byte)
{
    return charset->region == REGION_PAL && framing == FRAMING_TERMINATED &&
           ((byte >= 0x80 && byte <= 0x9A) || byte == 0xE1);
}

static bool is_ascii_glyph(uint8_t byte)
{
    return byte >= 0x20 && byte < 0x7F && byte != SHORT_ICON;
}

static uint8_t escape_byte(const Charset *charset, const struct Escape *escape)
{
    return charset->region == REGION_JAPAN ? escape->japanese : escape->western;
}

static const struct Escape *escape_of(const Charset *charset, Bytes rest, Framing framing)
{
    if (framing == FRAMING_LABEL || framing == FRAMING_NAME || rest.size < 2 || rest.data[0] == 0)
        return NULL;
    for (size_t i = 0; i < COUNT(escapes); i++)
        if (escape_byte(charset, &escapes[i]) == rest.data[0]) return &escapes[i];
    return NULL;
}

/* Only a character that converts back to the same bytes may stand for them. */
static bool add_converted(const Converter *converter, Bytes bytes, Text *text)
{
    Glyph utf8 = convert(converter->to_utf8, bytes);
    Glyph back = convert(converter->from_utf8, (Bytes){utf8.bytes, utf8.size});
    if (!bytes_equal(bytes, (Bytes){back.bytes, back.size})) return false;
    text_add_chars(text, (const char *)utf8.bytes, utf8.size);
    return true;
}

static size_t add_token(const Charset *charset, Bytes rest, Framing framing, bool quoted, Text *text)
{
    uint8_t byte = rest.data[0];
    if (is_ascii_glyph(byte) && !is_paired(framing)) {
        if (quoted && (byte == '"' || byte == '\\' || byte == '{')) text_add_char(text, '\\');
        text_add_char(text, (char)(byte == LINE_BREAK && !quoted ? '\n' : byte));
        return 1;
    }
    const struct Escape *escape = escape_of(charset, rest, framing);
    if (escape) {
        text_printf(text, "{%s 0x%02x}", escape->name, rest.data[1]);
        return 2;
    }
    bool leads =
        is_shift_jis(charset, framing) && ((byte > 0x80 && byte < 0xA0) || (byte >= 0xE0 && byte < 0xF0));
    if (leads && rest.size >= 2 && add_converted(&charset->shift_jis, bytes_slice(rest, 0, 2), text))
        return 2;
    if (is_pal_accent(charset, framing, byte) &&
        add_converted(&charset->code_page_437, bytes_slice(rest, 0, 1), text))
        return 1;

    bool pair = is_paired(framing) || (framing == FRAMING_TERMINATED && (byte & 0xF0) == 0xC0);
    Bytes raw = bytes_slice(rest, 0, pair ? 2 : 1);
    text_add(text, "{0x");
    text_add_bytes(text, raw, " 0x");
    text_add_char(text, '}');
    return raw.size;
}

static void add_line(const Charset *charset, Bytes line, Framing framing, bool quoted, Text *text)
{
    Bytes body = framing == FRAMING_COUNTED ? bytes_from(line, 1) : line;
    if (framing == FRAMING_TERMINATED && body.size) body.size--;
    while (body.size)
        body = bytes_from(body, add_token(charset, body, framing, quoted, text));
    if (quoted && framing == FRAMING_TERMINATED && line.size && line.data[line.size - 1])
        text_printf(text, "{end 0x%02x}", line.data[line.size - 1]);
}

void charset_quote(const Charset *charset, Bytes line, Framing framing, Text *text)
{
    text_add_char(text, '"');
    add_line(charset, line, framing, true, text);
    text_add_char(text, '"');
}

void charset_add_plain(const Charset *charset, Bytes line, Framing framing, Text *text)
{
    add_line(charset, line, framing, false, text);
}

static bool parse_escape_name(const Charset *charset, Lexer *lexer, Buffer *out)
{
    const char *start = lexer->token.start;
    Word name;
    if (!lexer_name(lexer, "an escape", &name)) return false;
    Suggestion suggestion = {.typed = name.chars};
    for (size_t i = 0; i < COUNT(escapes); i++) {
        if (!escape_byte(charset, &escapes[i])) continue;
        suggestion_offer(&suggestion, escapes[i].name);
        if (!same(name.chars, escapes[i].name)) continue;
        array_push(out, escape_byte(charset, &escapes[i]));
        return true;
    }
    lexer->error_at = start;
    return fail_unknown(lexer->error, "escape", &suggestion);
}

/* The lexer is just past the opening brace, and is left on the closing one. */
static bool parse_braces(const Charset *charset, Lexer *lexer, Buffer *out, int64_t *terminator)
{
    if (lexer_accept(lexer, "end")) {
        if (!lexer_number(lexer, "a terminator", 0, 0x1E, terminator)) return false;
    } else {
        bool named = lexer->token.kind == TOKEN_NAME;
        if (named && !parse_escape_name(charset, lexer, out)) return false;
        do {
            int64_t byte = 0;
            if (!lexer_number(lexer, "a byte", 0, UINT8_MAX, &byte)) return false;
            array_push(out, (uint8_t)byte);
        } while (!named && lexer->token.kind == TOKEN_NUMBER);
    }
    return lexer_sees(lexer, "}") || lexer_fail_expected(lexer, "`}`");
}

static Glyph encode_character(const Charset *charset, Framing framing, uint32_t character)
{
    if (character < 0x7F && !is_paired(framing))
        return (Glyph){{(uint8_t)character}, is_ascii_glyph((uint8_t)character)};

    /* Where every character takes two bytes, ASCII stands for its full-width form. */
    enum { WIDE_SPACE = 0x3000, WIDE_OFFSET = 0xFEE0 };
    if (character >= ' ' && character < 0x7F)
        character = character == ' ' ? WIDE_SPACE : character + WIDE_OFFSET;
    Text utf8 = {0};
    utf8_add(&utf8, character);
    bool japanese = is_shift_jis(charset, framing);
    Glyph glyph =
        convert((japanese ? charset->shift_jis : charset->code_page_437).from_utf8, text_bytes(&utf8));
    array_free(&utf8);
    if (japanese ? glyph.size != 2 : !is_pal_accent(charset, framing, glyph.bytes[0])) glyph.size = 0;
    return glyph;
}

static bool parse_body(const Charset *charset, Lexer *lexer, Framing framing, Buffer *out,
                       int64_t *terminator)
{
    const char *at = lexer->token.start + 1, *end = lexer->token.start + lexer->token.length - 1;
    while (at < end) {
        const char *start = at;
        if (*at == '{') {
            lexer_restart(lexer, at + 1);
            if (!parse_braces(charset, lexer, out, terminator)) return false;
            at = lexer->token.start + 1;
            continue;
        }
        if (*at == '\\' && !strchr("\\\"{}", *++at))
            return lexer_fail_at(lexer, start, "a backslash protects only \\, \" and {; a line break is |");
        uint32_t character = utf8_next(&at);
        if (character == UTF8_REPLACEMENT)
            return lexer_fail_at(lexer, start, "not UTF-8; save the file as UTF-8");
        Glyph glyph = encode_character(charset, framing, character);
        if (glyph.size == 0)
            return lexer_fail_at(lexer, start, "the game's %s text cannot show `%.*s` (U+%04X)",
                                 region_words[charset->region], (int)(at - start), start, character);
        buffer_add(out, (Bytes){glyph.bytes, glyph.size});
    }
    lexer_restart(lexer, end + 1);
    return true;
}

bool charset_parse(const Charset *charset, Lexer *lexer, Framing framing, Buffer *out)
{
    const char *at = lexer->token.start;
    if (lexer->token.kind != TOKEN_STRING)
        return lexer_fail_expected(lexer, "text in straight double quotes");
    size_t start = out->count;
    int64_t terminator = 0;
    if (framing == FRAMING_COUNTED) array_push(out, 0);
    if (!parse_body(charset, lexer, framing, out, &terminator)) return false;

    size_t size = out->count - start - (framing == FRAMING_COUNTED);
    if (is_paired(framing) && size % 2)
        return lexer_fail_at(lexer, at, "this text must have two bytes a character");
    if (framing == FRAMING_COUNTED) {
        if (size / 2 > COUNTED_LIMIT)
            return lexer_fail_at(lexer, at, "a line may have %d characters, not %zu", COUNTED_LIMIT,
                                 size / 2);
        out->items[start] = (uint8_t)(size / 2);
    } else if (framing == FRAMING_TERMINATED) {
        array_push(out, (uint8_t)terminator);
        if (line_size(bytes_from(buffer_bytes(out), start), false) != size + 1)
            return lexer_fail_at(lexer, at, "a byte in this text would move the end of the line");
    }
    return true;
}
