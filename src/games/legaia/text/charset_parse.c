/* From a string of source text to the game's bytes. */
#include "base/file.h"
#include "base/lines.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "games/legaia/text/charset_rules.h"
#include "source/amount.h"

static bool parse_escape_name(const Charset *charset, Framing framing, Lexer *lexer, Kind *kind, Buffer *out)
{
    const char *start = lexer->token.start;
    Word name;
    if (!lexer_name(lexer, "an escape", &name)) return false;
    Suggestion suggestion = {.typed = name.chars};
    for (const Escape *escape = charset_escapes; escape->name; escape++) {
        if (!escape_byte(charset, framing, escape)) continue;
        suggestion_offer(&suggestion, escape->name);
        if (strcasecmp(name.chars, escape->name) != 0) continue;
        array_push(out, escape_byte(charset, framing, escape));
        if (escape->kind) *kind = lexer_kind(lexer, escape->kind);
        return true;
    }
    lexer->error_at = start;
    return fail_unknown(lexer->error, "escape", &suggestion);
}

/* The lexer is just past the opening brace, and is left on the closing one. */
static bool parse_braces(const Charset *charset, Framing framing, Lexer *lexer, Buffer *out,
                         int64_t *terminator)
{
    if (lexer_accept(lexer, "end")) {
        if (!lexer_amount(lexer, "a terminator", KIND_NUMBER, 0, LAST_TERMINATOR, terminator)) return false;
    } else {
        bool named = lexer->token.kind == TOKEN_NAME;
        Kind kind = KIND_NUMBER;
        if (named && !parse_escape_name(charset, framing, lexer, &kind, out)) return false;
        do {
            int64_t byte = 0;
            if (!lexer_amount(lexer, "a byte", kind, 0, UINT8_MAX, &byte)) return false;
            array_push(out, (uint8_t)byte);
        } while (!named && lexer->token.kind == TOKEN_NUMBER);
    }
    return lexer_sees(lexer, "}") || lexer_fail_expected(lexer, "`}`");
}

static CharsetGlyph encode_character(const Charset *charset, Framing framing, uint32_t character)
{
    if (character < 0x7F && !is_paired(framing))
        return (CharsetGlyph){{(uint8_t)character}, is_ascii_glyph((uint8_t)character)};

    /* Where every character takes two bytes, ASCII stands for its full-width form. */
    enum { WIDE_SPACE = 0x3000, WIDE_OFFSET = 0xFEE0, APOSTROPHE = 0x2019, CLOSING_QUOTE = 0x201D };
    bool is_label = framing == FRAMING_LABEL;
    if (!is_label && (character == '\'' || character == '"')) /* their own lie among the escapes */
        character = character == '"' ? CLOSING_QUOTE : APOSTROPHE;
    else if (character >= ' ' && character < 0x7F)
        character = character == ' ' ? WIDE_SPACE : character + WIDE_OFFSET;
    SCOPED Text utf8 = {0};
    utf8_add(&utf8, character);
    bool japanese = is_shift_jis(charset, framing);
    CharsetGlyph glyph =
        glyph_convert((japanese ? charset->shift_jis : charset->code_page_437).from_utf8, text_bytes(&utf8));
    if (japanese ? glyph.size != 2 || !(is_label || leads_shift_jis(glyph.bytes[0]))
                 : !is_pal_accent(charset, framing, glyph.bytes[0]))
        glyph.size = 0;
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

/* Empty if the region lacks the character, or the table has given its bytes to another. */
static CharsetGlyph own_glyph(const Encoding *encoding, uint32_t character)
{
    CharsetGlyph glyph = encode_character(encoding->charset, encoding->framing, character);
    if (uses_table(encoding->charset, encoding->framing) &&
        tbl_match_bytes(encoding->charset->table, (Bytes){glyph.bytes, glyph.size}))
        glyph.size = 0;
    return glyph;
}

/* Appends the entry or the character that `rest` starts with, and returns its length; 0 if there is none. */
static size_t encode_exactly(Encoding *encoding, Bytes rest, bool may_end)
{
    const TblEntry *entry = uses_table(encoding->charset, encoding->framing)
                                ? tbl_match_text(encoding->charset->table, rest)
                                : NULL;
    if (!entry) {
        const char *after = (const char *)rest.data;
        CharsetGlyph glyph = own_glyph(encoding, utf8_next(&after));
        buffer_add(encoding->out, (Bytes){glyph.bytes, glyph.size});
        return glyph.size ? (size_t)(after - (const char *)rest.data) : 0;
    }
    bool terminates = is_end_token(entry, encoding->framing) && strlen(entry->text) == rest.size && may_end;
    buffer_add(encoding->out, (Bytes){entry->bytes, entry->size - terminates});
    if (terminates) encoding->terminator = entry->bytes[entry->size - 1];
    return strlen(entry->text);
}

/* What word processors make of plain punctuation, and the plain form of each; or NULL. */
static const char *folded(uint32_t character)
{
    static const struct {
        const char *fancy, *plain;
    } folds[] = {
        {"“”„«»", "\""}, {"‘’‚‹›", "'"}, {"‐‑‒–—―−", "-"}, {"…", "..."}, {"\u00A0\u2009\u202F", " "}};
    for (size_t i = 0; i < COUNT(folds); i++)
        for (const char *at = folds[i].fancy; *at;)
            if (utf8_next(&at) == character) return folds[i].plain;
    return NULL;
}

static size_t encode_next(Encoding *encoding, Bytes rest)
{
    size_t length = encode_exactly(encoding, rest, encoding->run_is_last);
    const char *after = (const char *)rest.data, *plain = length ? NULL : folded(utf8_next(&after));
    if (!plain) return length;
    for (; *plain; plain += length)
        if (!(length = encode_exactly(encoding, bytes_of_string(plain), false))) return 0;
    return (size_t)(after - (const char *)rest.data);
}

static bool has_padded_entry(const Tbl *table, const char *character, size_t length)
{
    array_each (entry, &table->entries)
        if (strncmp(entry->text, character, length) == 0 && !*skip_spaces(entry->text + length)) return true;
    return false;
}

static bool refuse_character(const Encoding *encoding, const char *start)
{
    const Charset *charset = encoding->charset;
    const char *after = start;
    uint32_t character = utf8_next(&after);
    int length = (int)(after - start);
    if (uses_table(charset, encoding->framing))
        return lexer_fail_at(encoding->lexer, encoding->at, "%s has no entry for `%.*s` (U+%04X)%s",
                             charset->table->path, length, start, character,
                             has_padded_entry(charset->table, start, (size_t)length)
                                 ? "; its line for that ends in a space, which counts as part of the text"
                                 : "");
    return lexer_fail_at(encoding->lexer, encoding->at, "the game's %s text cannot show `%.*s` (U+%04X)",
                         region_words[encoding->framing == FRAMING_COUNTED ? REGION_JAPAN : charset->region],
                         length, start, character);
}

static bool parse_run(Encoding *encoding)
{
    SCOPED Text run = {0};
    bool ok = take_run(encoding, &run);
    for (size_t done = 0, length; ok && done < run.count; done += length) {
        length = encode_next(encoding, bytes_from(text_bytes(&run), done));
        ok = length || refuse_character(encoding, run.items + done);
        for (size_t i = 0; i < length; i++)
            encoding->at += *encoding->at == '\\' ? 2 : 1;
    }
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
        if (!lexer_sees(lexer, "}") && !parse_braces(charset, framing, lexer, out, &encoding.terminator))
            return false;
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
        Bytes line = bytes_from(buffer_bytes(out), start);
        size_t measured = line_size(line, false, false);
        if (measured == size + 1 || line_size(line, false, true) == size + 1) return true;
        if (measured <= size)
            return lexer_fail_at(lexer, at, "a byte in this text would move the end of the line");
        return lexer_fail_at(
            lexer, at,
            "this text ends in the byte 0x%02x, which would hide the end of the line; add a space after it",
            line.data[size - 1]);
    }
    return true;
}

bool charset_encode(const Charset *charset, const char *words, Framing framing, Buffer *out, Error *error)
{
    SCOPED Text quoted = {0};
    text_add_char(&quoted, '"');
    for (const char *c = words; *c; c++) {
        if (*c == '"' || (*c == '\\' && !c[1]))
            text_add_char(&quoted, '\\');
        else if (*c == '\\')
            text_add_char(&quoted, *c++);
        text_add_char(&quoted, *c);
    }
    text_add_char(&quoted, '"');
    Lexer lexer = lexer_open(text_string(&quoted), error);
    return charset_parse(charset, &lexer, framing, out);
}

bool charset_parse_table(Charset *charset, Lexer *lexer, const char *path, const Progress *progress)
{
    Token token = lexer->token;
    if (token.kind != TOKEN_STRING) return lexer_fail_expected(lexer, "a file's name in double quotes");
    lexer_advance(lexer);
    if (charset->table) return true;

    SCOPED Text name = {0};
    for (size_t i = 1; i + 1 < token.length; i++) {
        i += token.start[i] == '\\';
        text_add_char(&name, token.start[i]);
    }
    SCOPED char *beside = path_beside(path, text_string(&name));
    const char *file = beside ? beside : text_string(&name);
    bool is_plain = !path_is_special(file) || fail(lexer->error, "%s is not a plain file", file);
    Tbl *table = is_plain ? tbl_open(file, progress, lexer->error) : NULL;
    lexer->error_at = token.start;
    charset_use_table(charset, table);
    tbl_release(table);
    return charset->table;
}
