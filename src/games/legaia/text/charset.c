#include "games/legaia/text/charset_rules.h"

const char *const region_words[REGION_COUNT] = {"us", "pal", "japan"};

const Escape charset_escapes[] = {
    {"name", 0xC1, 0xF1, "character"},
    {"item", 0xC2, 0xF2, "item"},
    {"spell", 0xC3, 0},
    {"item2", 0xC4, 0, "item"},
    {"art", 0xC5, 0},
    {"string", 0xC7, 0},
    {"icon", 0xCE, 0},
    {"colour", 0xCF, 0},
    {0},
};

static Converter converter_open(const char *encoding)
{
    return (Converter){iconv_open("UTF-8", encoding), iconv_open(encoding, "UTF-8")};
}

static bool is_open(iconv_t converter)
{
    return (intptr_t)converter != -1;
}

static void converter_close(const Converter *converter)
{
    if (is_open(converter->to_utf8)) iconv_close(converter->to_utf8);
    if (is_open(converter->from_utf8)) iconv_close(converter->from_utf8);
}

void charset_open(Charset *charset, Region region)
{
    *charset = (Charset){region, converter_open("CP932"), converter_open("CP437")};
    if (!is_open(charset->shift_jis.to_utf8)) charset->shift_jis = converter_open("SHIFT_JIS"); /* musl's */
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
}

CharsetGlyph glyph_convert(iconv_t converter, Bytes from)
{
    CharsetGlyph input = {.size = from.size}, output = {0};
    memcpy(input.bytes, from.data, from.size);
    char *in = (char *)input.bytes, *out = (char *)output.bytes;
    size_t room = sizeof output.bytes;
    if (is_open(converter) && iconv(converter, &in, &input.size, &out, &room) == 0)
        output.size = sizeof output.bytes - room;
    return output;
}

static const Escape *escape_of(const Charset *charset, Bytes rest, Framing framing)
{
    if (framing == FRAMING_LABEL || framing == FRAMING_NAME || rest.size < 2 || rest.data[0] == 0)
        return NULL;
    for (const Escape *escape = charset_escapes; escape->name; escape++)
        if (escape_byte(charset, framing, escape) == rest.data[0]) return escape;
    return NULL;
}

/* Only a character that converts back to the same bytes may stand for them. */
static bool add_converted(const Converter *converter, Bytes bytes, Text *text)
{
    CharsetGlyph utf8 = glyph_convert(converter->to_utf8, bytes);
    CharsetGlyph back = glyph_convert(converter->from_utf8, (Bytes){utf8.bytes, utf8.size});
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
    bool pair = is_paired(framing) || (framing == FRAMING_TERMINATED && leads_shown_pair(rest.data[0]));
    return MIN(rest.size, pair ? 2U : 1U);
}

/* Appends what is no character, and returns its size. */
static size_t add_braces(const Charset *charset, Bytes rest, Framing framing, Text *text)
{
    const Escape *escape = escape_of(charset, rest, framing);
    if (escape)
        text_printf(text, "{%s 0x%02x}", escape->name, rest.data[1]);
    else
        add_raw(bytes_slice(rest, 0, token_size(rest, framing)), text);
    return escape ? 2 : token_size(rest, framing);
}

/* Appends the region's own character that `rest` starts with, unprotected, and returns its size; or 0. */
static size_t add_own_character(const Charset *charset, Bytes rest, Framing framing, Text *text)
{
    uint8_t byte = rest.data[0];
    if (is_ascii_glyph(byte) && !is_paired(framing)) {
        text_add_char(text, (char)byte);
        return 1;
    }
    bool leads = is_shift_jis(charset, framing) && leads_shift_jis(byte);
    if (leads && rest.size >= 2 && add_converted(&charset->shift_jis, bytes_slice(rest, 0, 2), text))
        return 2;
    return is_pal_accent(charset, framing, byte) &&
           add_converted(&charset->code_page_437, bytes_slice(rest, 0, 1), text);
}

static size_t add_token(const Charset *charset, Bytes rest, Framing framing, bool quoted, Text *text)
{
    uint8_t byte = rest.data[0];
    if (is_ascii_glyph(byte) && !is_paired(framing)) {
        add_character((char)(byte == LINE_BREAK && !quoted ? '\n' : byte), quoted, text);
        return 1;
    }
    size_t size = add_own_character(charset, rest, framing, text);
    return size ? size : add_braces(charset, rest, framing, text);
}

/* Some bytes of a line, as a table reads them. */
typedef struct {
    Bytes bytes;
    const TblEntry *entry; /* NULL for one of the region's own characters, and for bytes that go in braces */
    bool is_argument;
    size_t offset, length; /* of its text, among that of all the pieces; the length is 0 for braces */
    bool parted;           /* from the next piece, by {} */
} TablePiece;

typedef struct {
    ARRAY(TablePiece) list;
    Text text;
} TablePieces;

/* Only an entry that its own text leads back to may stand for its bytes in source. */
static const TblEntry *entry_at(const Tbl *table, Bytes rest, bool quoted)
{
    const TblEntry *entry = tbl_match_bytes(table, rest);
    return entry && (!quoted || tbl_match_text(table, bytes_of_string(entry->text)) == entry) ? entry : NULL;
}

static void add_piece(TablePieces *pieces, TablePiece piece, const char *text)
{
    piece.offset = pieces->text.count;
    piece.length = strlen(text);
    text_add(&pieces->text, text);
    array_push(&pieces->list, piece);
}

/* The region's character stands for bytes that the table lacks, unless the table has that character. */
static void add_unlisted_piece(const Charset *charset, Bytes rest, Framing framing, TablePieces *pieces)
{
    SCOPED Text own = {0};
    size_t size = add_own_character(charset, rest, framing, &own);
    if (!size || tbl_match_text(charset->table, text_bytes(&own)) ||
        tbl_match_bytes(charset->table, bytes_slice(rest, 0, size)))
        add_piece(pieces, (TablePiece){bytes_slice(rest, 0, size ? size : token_size(rest, framing))}, "");
    else
        add_piece(pieces, (TablePiece){bytes_slice(rest, 0, size)}, text_string(&own));
}

static TablePieces split_by_table(const Charset *charset, Bytes body, Framing framing, bool quoted)
{
    TablePieces pieces = {0};
    for (size_t arguments = 0; body.size; body = bytes_from(body, array_last(&pieces.list)->bytes.size)) {
        const TblEntry *entry = arguments ? NULL : entry_at(charset->table, body, quoted);
        if (entry && is_end_token(entry, framing)) entry = NULL;
        if (arguments)
            add_piece(&pieces, (TablePiece){bytes_slice(body, 0, arguments), .is_argument = true}, "");
        else if (entry)
            add_piece(&pieces, (TablePiece){bytes_slice(body, 0, entry->size), entry}, entry->text);
        else
            add_unlisted_piece(charset, body, framing, &pieces);
        arguments = entry ? entry->arguments : 0;
    }
    return pieces;
}

/* Parts each piece whose text, with what follows it, would assemble as a longer entry. */
static void part_ambiguous_pieces(const Tbl *table, TablePieces *pieces)
{
    size_t run_end = pieces->text.count;
    for (size_t i = pieces->list.count; i--;) {
        TablePiece *piece = &pieces->list.items[i];
        Bytes run = bytes_slice(text_bytes(&pieces->text), piece->offset, run_end - piece->offset);
        piece->parted = piece->length && tbl_match_text(table, run) != piece->entry;
        if (piece->parted || !piece->length) run_end = piece->offset + piece->length;
    }
}

/* `terminator` is the byte that ends the line, if that must be shown. False if the table lacks its token. */
static bool add_by_table(const Charset *charset, Bytes body, Bytes terminator, Framing framing, bool quoted,
                         Text *text)
{
    TablePieces pieces = split_by_table(charset, body, framing, quoted);
    const TblEntry *end = entry_at(charset->table, terminator, quoted);
    if (end && !is_end_token(end, framing)) end = NULL;
    if (end) add_piece(&pieces, (TablePiece){terminator, end}, end->text);
    if (quoted) part_ambiguous_pieces(charset->table, &pieces);
    array_each (piece, &pieces.list) {
        if (piece->is_argument)
            add_raw(piece->bytes, text);
        else if (!piece->length)
            add_braces(charset, piece->bytes, framing, text);
        else if (!quoted && (piece->entry ? piece->entry->breaks_line : piece->bytes.data[0] == LINE_BREAK))
            text_add_char(text, '\n');
        else
            for (size_t i = 0; i < piece->length; i++)
                add_character(pieces.text.items[piece->offset + i], quoted, text);
        if (piece->parted) text_add(text, "{}");
    }
    array_free(&pieces.list);
    array_free(&pieces.text);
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

void charset_add_words(const Charset *charset, Bytes line, Framing framing, Text *text)
{
    size_t kept = text->count;
    add_line(charset, line, framing, true, text);
    for (size_t at = kept; at < text->count; at++) {
        if (text->items[at] == '\\' && text->items[++at] != '"') text->items[kept++] = '\\';
        text->items[kept++] = text->items[at];
    }
    text_truncate(text, kept);
}

void charset_add_plain(const Charset *charset, Bytes line, Framing framing, Text *text)
{
    add_line(charset, line, framing, false, text);
}
