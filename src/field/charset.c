#include "field/charset.h"

#include "base/suggest.h"
#include "base/utf8.h"
#include "field/isa.h"

const char *const region_words[REGION_COUNT] = {"us", "pal", "japan"};

enum { LINE_BREAK = '|', SHORT_ICON = '^', COUNTED_LIMIT = 0x1F, LAST_TERMINATOR = 0x1E };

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
    tbl_release(charset->table);
}

void charset_use_table(Charset *charset, Tbl *table)
{
    Tbl *old = charset->table;
    charset->table = tbl_retain(table);
    tbl_release(old);

    /* The space and the line break are not in the font, so tables leave them out. */
    for (const char *c = " |"; table && *c; c++) {
        Bytes byte = {(const uint8_t *)c, 1};
        if (!tbl_match_bytes(table, byte) && !tbl_match_text(table, byte))
            tbl_add(table, (TblEntry){{byte.data[0]}, 1, copy_chars(c, 1), .breaks_line = *c == LINE_BREAK});
    }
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

static bool uses_table(const Charset *charset, Framing framing)
{
    return charset->table && (framing == FRAMING_TERMINATED || framing == FRAMING_COUNTED);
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

static void add_character(char c, bool quoted, Text *text)
{
    if (quoted && (c == '"' || c == '\\' || c == '{')) text_add_char(text, '\\');
    text_add_char(text, c);
}

static void add_raw(Bytes raw, Text *text)
{
    text_add(text, "{0x");
    text_add_bytes(text, raw, " 0x");
    text_add_char(text, '}');
}

/* How many bytes the game takes as one. */
static size_t token_size(Bytes rest, Framing framing)
{
    bool pair = is_paired(framing) || (framing == FRAMING_TERMINATED && (rest.data[0] & 0xF0) == 0xC0);
    return MIN(rest.size, pair ? 2U : 1U);
}

/* Appends what is no character, and returns its size. */
static size_t add_braces(const Charset *charset, Bytes rest, Framing framing, Text *text)
{
    const struct Escape *escape = escape_of(charset, rest, framing);
    if (escape)
        text_printf(text, "{%s 0x%02x}", escape->name, rest.data[1]);
    else
        add_raw(bytes_slice(rest, 0, token_size(rest, framing)), text);
    return escape ? 2 : token_size(rest, framing);
}

static size_t add_token(const Charset *charset, Bytes rest, Framing framing, bool quoted, Text *text)
{
    uint8_t byte = rest.data[0];
    if (is_ascii_glyph(byte) && !is_paired(framing)) {
        add_character((char)(byte == LINE_BREAK && !quoted ? '\n' : byte), quoted, text);
        return 1;
    }
    bool leads =
        is_shift_jis(charset, framing) && ((byte > 0x80 && byte < 0xA0) || (byte >= 0xE0 && byte < 0xF0));
    if (leads && rest.size >= 2 && add_converted(&charset->shift_jis, bytes_slice(rest, 0, 2), text))
        return 2;
    if (is_pal_accent(charset, framing, byte) &&
        add_converted(&charset->code_page_437, bytes_slice(rest, 0, 1), text))
        return 1;
    return add_braces(charset, rest, framing, text);
}

/* An entry that stands for the terminator when it comes last. */
static bool is_end_token(const TblEntry *entry, Framing framing)
{
    return framing == FRAMING_TERMINATED && entry->bytes[entry->size - 1] <= LAST_TERMINATOR &&
           (entry->ends || entry->size == 1);
}

/* Some bytes of a line, as a table reads them. */
typedef struct {
    Bytes bytes;
    const TblEntry *entry; /* NULL for bytes that go in braces */
    bool is_argument;
    size_t offset; /* of its text, among that of all the pieces */
    bool parted;   /* from the next piece, by {} */
} Piece;

typedef ARRAY(Piece) PieceList;

/* Only an entry that its own text leads back to may stand for its bytes in source. */
static const TblEntry *entry_at(const Tbl *table, Bytes rest, bool quoted)
{
    const TblEntry *entry = tbl_match_bytes(table, rest);
    return entry && (!quoted || tbl_match_text(table, bytes_of_string(entry->text)) == entry) ? entry : NULL;
}

static PieceList split_by_table(const Tbl *table, Bytes body, Framing framing, bool quoted)
{
    PieceList pieces = {0};
    for (size_t arguments = 0; body.size; body = bytes_from(body, array_last(&pieces)->bytes.size)) {
        const TblEntry *entry = arguments ? NULL : entry_at(table, body, quoted);
        if (entry && is_end_token(entry, framing)) entry = NULL;
        size_t size = entry ? entry->size : arguments ? arguments : token_size(body, framing);
        array_push(&pieces, (Piece){bytes_slice(body, 0, size), entry, arguments > 0});
        arguments = entry ? entry->arguments : 0;
    }
    return pieces;
}

/* Parts each entry whose text, with what follows it, would assemble as a longer one. */
static void part_ambiguous_pieces(const Tbl *table, PieceList *pieces)
{
    Text all = {0};
    array_each (piece, pieces) {
        piece->offset = all.count;
        text_add(&all, piece->entry ? piece->entry->text : "");
    }
    size_t run_end = all.count;
    for (size_t i = pieces->count; i--;) {
        Piece *piece = &pieces->items[i];
        Bytes run = bytes_slice(text_bytes(&all), piece->offset, run_end - piece->offset);
        piece->parted = piece->entry && tbl_match_text(table, run) != piece->entry;
        if (piece->parted || !piece->entry)
            run_end = piece->offset + (piece->entry ? strlen(piece->entry->text) : 0);
    }
    array_free(&all);
}

/* `terminator` is the byte that ends the line, if that must be shown. False if the table has no token for it.
 */
static bool add_by_table(const Charset *charset, Bytes body, Bytes terminator, Framing framing, bool quoted,
                         Text *text)
{
    PieceList pieces = split_by_table(charset->table, body, framing, quoted);
    const TblEntry *end = entry_at(charset->table, terminator, quoted);
    if (end && !is_end_token(end, framing)) end = NULL;
    if (end) array_push(&pieces, (Piece){terminator, end});
    if (quoted) part_ambiguous_pieces(charset->table, &pieces);
    array_each (piece, &pieces) {
        if (piece->is_argument)
            add_raw(piece->bytes, text);
        else if (!piece->entry)
            add_braces(charset, piece->bytes, framing, text);
        else if (piece->entry->breaks_line && !quoted)
            text_add_char(text, '\n');
        else
            for (const char *c = piece->entry->text; *c; c++)
                add_character(*c, quoted, text);
        if (piece->parted) text_add(text, "{}");
    }
    array_free(&pieces);
    return end;
}

static void add_line(const Charset *charset, Bytes line, Framing framing, bool quoted, Text *text)
{
    Bytes body = framing == FRAMING_COUNTED ? bytes_from(line, 1) : line, terminator = {0};
    if (framing == FRAMING_TERMINATED && body.size && body.data[--body.size] && quoted)
        terminator = bytes_from(line, body.size);
    if (uses_table(charset, framing)) {
        if (add_by_table(charset, body, terminator, framing, quoted, text)) return;
    } else {
        while (body.size)
            body = bytes_from(body, add_token(charset, body, framing, quoted, text));
    }
    if (terminator.size) text_printf(text, "{end 0x%02x}", terminator.data[0]);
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
        if (!lexer_number(lexer, "a terminator", 0, LAST_TERMINATOR, terminator)) return false;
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

/* A string as it is being assembled. */
typedef struct {
    const Charset *charset;
    Framing framing;
    Lexer *lexer;
    const char *at, *end;
    Buffer *out;
    int64_t terminator;
    bool run_is_last;
} Encoding;

/* The characters up to the next brace, without their backslashes. */
static bool take_run(Encoding *encoding, Text *run)
{
    Lexer *lexer = encoding->lexer;
    const char *at = encoding->at;
    while (at < encoding->end && *at != '{') {
        const char *start = at;
        if (*at == '\\' && !strchr("\\\"{}", *++at))
            return lexer_fail_at(lexer, start, "a backslash protects only \\, \" and {; a line break is |");
        uint32_t character = utf8_next(&at);
        if (character == UTF8_REPLACEMENT)
            return lexer_fail_at(lexer, start, "not UTF-8; save the file as UTF-8");
        utf8_add(run, character);
    }
    encoding->run_is_last = at >= encoding->end;
    return true;
}

/* Appends the character or the entry that `rest` starts with, and returns its length; 0 if there is none. */
static size_t encode_next(Encoding *encoding, Bytes rest)
{
    if (!uses_table(encoding->charset, encoding->framing)) {
        const char *after = (const char *)rest.data;
        Glyph glyph = encode_character(encoding->charset, encoding->framing, utf8_next(&after));
        buffer_add(encoding->out, (Bytes){glyph.bytes, glyph.size});
        return glyph.size ? (size_t)(after - (const char *)rest.data) : 0;
    }
    const TblEntry *entry = tbl_match_text(encoding->charset->table, rest);
    if (!entry) return 0;
    bool terminates =
        is_end_token(entry, encoding->framing) && strlen(entry->text) == rest.size && encoding->run_is_last;
    buffer_add(encoding->out, (Bytes){entry->bytes, entry->size - terminates});
    if (terminates) encoding->terminator = entry->bytes[entry->size - 1];
    return strlen(entry->text);
}

static bool refuse_character(const Encoding *encoding, const char *start)
{
    const Charset *charset = encoding->charset;
    const char *after = start;
    uint32_t character = utf8_next(&after);
    int length = (int)(after - start);
    if (uses_table(charset, encoding->framing))
        return lexer_fail_at(encoding->lexer, encoding->at, "%s has no entry for `%.*s` (U+%04X)",
                             charset->table->path, length, start, character);
    return lexer_fail_at(encoding->lexer, encoding->at, "the game's %s text cannot show `%.*s` (U+%04X)",
                         region_words[charset->region], length, start, character);
}

static bool parse_run(Encoding *encoding)
{
    Text run = {0};
    bool ok = take_run(encoding, &run);
    for (size_t done = 0, length; ok && done < run.count; done += length) {
        length = encode_next(encoding, bytes_from(text_bytes(&run), done));
        ok = length || refuse_character(encoding, run.items + done);
        for (size_t i = 0; i < length; i++)
            encoding->at += *encoding->at == '\\' ? 2 : 1;
    }
    array_free(&run);
    return ok;
}

static bool parse_body(const Charset *charset, Lexer *lexer, Framing framing, Buffer *out,
                       int64_t *terminator)
{
    const char *end = lexer->token.start + lexer->token.length - 1;
    Encoding encoding = {charset, framing, lexer, lexer->token.start + 1, end, out};
    while (parse_run(&encoding)) {
        if (encoding.at >= end) {
            *terminator = encoding.terminator;
            lexer_restart(lexer, end + 1);
            return true;
        }
        lexer_restart(lexer, encoding.at + 1);
        if (!lexer_sees(lexer, "}") && !parse_braces(charset, lexer, out, &encoding.terminator)) return false;
        encoding.at = lexer->token.start + 1;
    }
    return false;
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
