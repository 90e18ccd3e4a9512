#include "formats/po.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/utf8.h"

#include <ctype.h>
#include <iconv.h>

/* In the order that an entry has them. */
typedef enum { PO_NOTHING, PO_CONTEXT, PO_ORIGINAL, PO_TRANSLATION, PO_PARTS } PoPart;

static const char *const keywords[PO_PARTS] = {"", "msgctxt", "msgid", "msgstr"};
static const char escaped[] = "\n\t\r\a\b\f\v\"\\", escapes[] = "ntrabfv\"\\";

typedef struct {
    PoEntries *entries;
    PoEntry entry;
    Text parts[PO_PARTS];
    PoPart part;
    Error *error;
} PoReader;

static bool finish_entry(PoReader *reader)
{
    if (reader->part != PO_TRANSLATION) return true;
    Text *parts = reader->parts;
    if (parts[PO_CONTEXT].count || parts[PO_ORIGINAL].count) { /* or else it is the header */
        reader->entry.context = copy_string(text_string(&parts[PO_CONTEXT]));
        reader->entry.original = copy_string(text_string(&parts[PO_ORIGINAL]));
        reader->entry.translation = copy_string(text_string(&parts[PO_TRANSLATION]));
        array_push(reader->entries, reader->entry);
    }
    for (PoPart part = 0; part < PO_PARTS; part++)
        text_truncate(&parts[part], 0);
    reader->entry = (PoEntry){0};
    reader->part = PO_NOTHING;
    return reader->entries->count <= PO_ENTRY_LIMIT ||
           fail(reader->error, "a PO file may have %d entries", PO_ENTRY_LIMIT);
}

/* Up to three digits in octal, or x and two in hex. 0 if there is neither. */
static long read_byte(const char **at)
{
    bool is_hex = **at == 'x';
    char digits[4];
    size_t length = strspn(*at + is_hex, is_hex ? "0123456789abcdefABCDEF" : "01234567");
    FORMAT(digits, "%.*s", (int)MIN(length, is_hex ? 2U : 3U), *at + is_hex);
    *at += is_hex + strlen(digits);
    return strtol(digits, NULL, is_hex ? 16 : 8);
}

/* `at` is just past the backslash. */
static bool read_escape(const char **at, Text *text, Error *error)
{
    const char *known = **at ? strchr(escapes, **at) : NULL;
    *at += known != NULL;
    long byte = known ? escaped[known - escapes] : read_byte(at);
    if (!byte || byte > UINT8_MAX)
        return fail(error, "a backslash must be written twice, or lead one of n, t and \"");
    text_add_char(text, (char)byte);
    return true;
}

static bool read_strings(const char *at, Text *text, Error *error)
{
    if (*at != '"') return fail(error, "expected text in straight double quotes");
    for (; *at == '"'; at = skip_spaces(at + 1)) {
        for (at++; *at != '"';) {
            size_t length = strcspn(at, "\"\\");
            text_add_chars(text, at, length);
            at += length;
            if (!*at) return fail(error, "the closing quote is missing");
            if (*at == '\\' && (at++, !read_escape(&at, text, error))) return false;
        }
    }
    if (*at && *at != '#')
        return fail(error, "there is more after the closing quote; write \\\" for a quote");
    return text->count <= PO_STRING_LIMIT || fail(error, "a string may have %d bytes", PO_STRING_LIMIT);
}

static bool read_comment(PoReader *reader, const char *line)
{
    if (!finish_entry(reader)) return false;
    if (line[1] == ',' && strstr(line, "fuzzy")) reader->entry.is_fuzzy = true;
    if (line[1] == ' ') reader->entry.has_remark = true;
    if (line[1] == '~') reader->entry.is_fuzzy = false; /* the flag was that of an obsolete entry */
    return true;
}

static bool read_keyword(PoReader *reader, const char *line, int number)
{
    size_t length = strcspn(line, " \t\"");
    PoPart part = PO_TRANSLATION;
    while (part && (strlen(keywords[part]) != length || !starts_with(line, keywords[part])))
        part--;
    if (starts_with(line, "msgid_plural")) return fail(reader->error, "the game's text has no plural forms");
    if (!part) return fail(reader->error, "expected msgctxt, msgid or msgstr, as in a PO file");
    if (part != PO_TRANSLATION && !finish_entry(reader)) return false;
    if (part <= reader->part || (part == PO_TRANSLATION && reader->part != PO_ORIGINAL))
        return fail(reader->error, "expected %s",
                    keywords[reader->part == PO_ORIGINAL ? PO_TRANSLATION : PO_ORIGINAL]);
    if (!reader->part) reader->entry.line = number;
    reader->entry.translation_line = number;
    reader->part = part;
    return read_strings(skip_spaces(line + length), &reader->parts[part], reader->error);
}

static bool read_line(PoReader *reader, const char *line, int number)
{
    if (!*line) return true;
    if (*line == '#') return read_comment(reader, line);
    if (reader->part && !isalpha((uint8_t)*line))
        return read_strings(line, &reader->parts[reader->part], reader->error);
    return read_keyword(reader, line, number);
}

/* The file is converted before it is read, since a character of Shift-JIS or Big5 may end in the byte of a
 * backslash. An editor that saves a file as UTF-8 leaves its header alone, so that is believed only if it
 * must be. NULL if the file is to be read as it is. */
static char *converted(Bytes file)
{
    SCOPED char *text = copy_chars((const char *)file.data, file.size);
    const char *name = utf8_is_valid(text) ? NULL : strstr(text, "charset=");
    if (!name) return NULL;
    name += strlen("charset=");
    SCOPED char *charset = copy_chars(name, strcspn(name, " \t\r\n;\\\""));
    /* Plain Shift-JIS has a yen sign in the place of the backslash. */
    iconv_t converter = iconv_open("UTF-8", strcasecmp(charset, "SHIFT_JIS") == 0 ? "CP932" : charset);
    if ((intptr_t)converter == -1) return NULL;
    size_t left = strlen(text), room = 4 * left;
    char *utf8 = allocate(room + 1, 1), *in = text, *out = utf8;
    while (iconv(converter, &in, &left, &out, &room) == (size_t)-1 && left && room) {
        *out++ = (char)0xFF; /* never UTF-8, so that its entry is refused */
        in++, left--, room--;
    }
    iconv_close(converter);
    return utf8;
}

static bool check_utf8(const char *path, const PoEntries *entries, Error *error)
{
    array_each (entry, entries) {
        if (utf8_is_valid(entry->context) && utf8_is_valid(entry->original) &&
            utf8_is_valid(entry->translation))
            continue;
        error_set(error, "not UTF-8, nor what the header says; save the file as UTF-8");
        return fail_at_line(error, path, entry->translation_line, 0);
    }
    return true;
}

bool po_parse(const char *path, Bytes file, PoEntries *entries, const Progress *progress, Error *error)
{
    if (bytes_le(file, 0, 4) == 0x950412DE)
        return fail(error, "%s is a compiled MO file; give the PO file that it was made from", path);
    if (file.size > TEXT_FILE_LIMIT) return fail(error, "%s: " TEXT_TOO_LARGE, path, TEXT_FILE_LIMIT / MIB);
    if (!looks_like_text(file)) return fail(error, "%s: " NOT_TEXT, path);
    PoReader reader = {entries, .error = error};
    SCOPED char *utf8 = converted(file);
    SCOPED_BY(lines_close) Lines lines = lines_open(utf8 ? bytes_of_string(utf8) : file);
    bool ok = true;
    for (const char *line; ok && (line = lines_next(&lines));)
        ok = (read_line(&reader, skip_spaces(line), lines.number) ||
              fail_at_line(error, path, lines.number, 0)) &&
             progress_step(progress, "reading", (uint64_t)lines.number, 0, error);
    if (ok && (!finish_entry(&reader) || (reader.part && !fail(error, "the file ends inside this entry"))))
        ok = fail_at_line(error, path, reader.entry.line, 0);
    ok = ok && check_utf8(path, entries, error);
    for (PoPart part = 0; part < PO_PARTS; part++)
        array_free(&reader.parts[part]);
    return ok;
}

void po_free(PoEntries *entries)
{
    array_each (entry, entries) {
        free(entry->context);
        free(entry->original);
        free(entry->translation);
    }
    array_free(entries);
}

/* A string of several lines has each on a line of the file, as gettext writes it. */
static void add_string(Text *text, PoPart part, const char *string)
{
    const char *newline = strchr(string, '\n');
    text_add(text, keywords[part]);
    text_add(text, newline && newline[1] ? " \"\"\n\"" : " \"");
    for (const char *c = string; *c; c++) {
        const char *special = strchr(escaped, *c);
        if (special) text_add_char(text, '\\');
        text_add_char(text, *(special ? &escapes[special - escaped] : c));
        if (*c == '\n' && c[1]) text_add(text, "\"\n\"");
    }
    text_add(text, "\"\n");
}

void po_add_header(Text *text, const char *project)
{
    SCOPED char *header = copy_formatted("Project-Id-Version: %s\n"
                                         "PO-Revision-Date: YEAR-MO-DA HO:MI+ZONE\n"
                                         "Last-Translator: \nLanguage-Team: \nLanguage: \n"
                                         "MIME-Version: 1.0\n"
                                         "Content-Type: text/plain; charset=UTF-8\n"
                                         "Content-Transfer-Encoding: 8bit\n",
                                         project);
    add_string(text, PO_ORIGINAL, "");
    add_string(text, PO_TRANSLATION, header);
}

void po_add_comment(Text *text, char mark, const char *remark)
{
    while (*remark) {
        size_t length = strcspn(remark, "\r\n");
        text_printf(text, "#%c %.*s\n", mark, (int)length, remark);
        remark += length + (remark[length] != '\0');
    }
}

void po_add_entry(Text *text, const char *context, const char *original, const char *translation)
{
    add_string(text, PO_CONTEXT, context);
    add_string(text, PO_ORIGINAL, original);
    add_string(text, PO_TRANSLATION, translation);
}
