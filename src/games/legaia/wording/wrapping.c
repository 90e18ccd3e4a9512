/* Turns a translator's words into rows that fit the box. */
#include "base/utf8.h"
#include "games/legaia/text/charset_rules.h"
#include "games/legaia/wording/wording.h"

typedef struct {
    Font font;
    Framing framing;
    Error *error;
    bool by_character; /* a row may end inside a word */
} Wrapper;

/* The length of a character, or of an escape in braces. */
static size_t symbol_length(const char *at)
{
    if (*at == '{' && strchr(at, '}')) return (size_t)(strchr(at, '}') + 1 - at);
    const char *end = at + (*at == '\\' && at[1]);
    utf8_next(&end);
    return (size_t)(end - at);
}

/* Punctuation that no row may start with, even where French puts a space before it. */
static bool clings(const char *at)
{
    char first[8];
    FORMAT(first, "%.*s", *at ? (int)MIN(symbol_length(at), 4) : 0, at);
    return *first && strstr("!?:;»、。，．！？」』）ー", first);
}

/* The length of what is never parted: a word or a character, with the spaces before it. */
static size_t unit_length(const Wrapper *wrapper, const char *at)
{
    const char *end = skip_spaces(at);
    while (*end) {
        end += symbol_length(end);
        if ((wrapper->by_character || *end == ' ') && !clings(skip_spaces(end))) break;
    }
    return (size_t)(end - at);
}

/* 0 for what cannot be written, which is refused with its whole row. */
static int width_of(const Wrapper *wrapper, const char *words, size_t length)
{
    SCOPED char *part = copy_chars(words, length);
    SCOPED Buffer line = {0};
    if (!charset_encode(&wrapper->font.program->charset, part, wrapper->framing, &line, IGNORED)) return 0;
    return font_width(&wrapper->font, line_body(buffer_bytes(&line), wrapper->framing), wrapper->framing);
}

/* How much of a row fits, in whole units. The first is kept in any case. */
static size_t fitting_length(const Wrapper *wrapper, const char *row, int limit)
{
    size_t kept = unit_length(wrapper, row);
    for (int width = width_of(wrapper, row, kept); row[kept];) {
        size_t next = unit_length(wrapper, row + kept);
        width += width_of(wrapper, row + kept, next);
        if (width > limit) break;
        kept += next;
    }
    return kept;
}

/* How much of a row is to stay on it. A row with a break of the game's own is the translator's to lay out.
 * Japanese is broken at its spaces only if that is enough. */
static size_t kept_length(Wrapper wrapper, const char *row, int limit)
{
    int whole = width_of(&wrapper, row, strlen(row));
    if ((whole && whole <= limit) || strchr(row, LINE_BREAK)) return strlen(row);
    if (wrapper.framing == FRAMING_COUNTED) {
        int first = width_of(&wrapper, row, unit_length(&wrapper, row));
        wrapper.by_character = !first || first > limit;
    }
    return fitting_length(&wrapper, row, limit);
}

static bool add_row(const Wrapper *wrapper, const char *row, size_t length, Buffer *lines)
{
    SCOPED char *words = copy_chars(row, length);
    return charset_encode(&wrapper->font.program->charset, words, wrapper->framing, lines, wrapper->error);
}

/* Any row but the first may come to be under the hand that waits for the button. */
static bool add_wrapped(const Wrapper *wrapper, const char *row, Buffer *lines)
{
    do {
        size_t length = kept_length(*wrapper, row, lines->count ? WIDTH_BESIDE_HAND : ROW_WIDTH);
        if (!add_row(wrapper, row, length, lines)) return false;
        row += length + strspn(row + length, " ");
    } while (*row);
    return true;
}

static bool check_row_count(const Program *program, const Passage *old, size_t rows, Error *error)
{
    size_t had = 0;
    for (Bytes lines = buffer_bytes(&old->lines); lines.size; had++)
        take_line(&lines, passage_framing(program, old));
    switch (passage_sort(old)) {
    case PASSAGE_PAGE: return true;
    case PASSAGE_CRAWL: return rows <= UINT8_MAX || fail(error, "a crawl may have %d lines", UINT8_MAX);
    case PASSAGE_OPTIONS:
        return rows == had ||
               fail(error, "the menu has %zu options, and this has %zu line%s; put one on each line", had,
                    rows, plural((int64_t)rows));
    default: return rows == 1 || fail(error, "this must be one line, and has %zu", rows);
    }
}

bool field_reword(const Program *program, const Passage *old, const char *words, Passage *new, Error *error)
{
    Wrapper wrapper = {font_of(field_program(program)), passage_framing(program, old), error};
    wrapper.font.fillers = (Fillers){0}; /* leaves room for the longest names */
    SCOPED_BY(strings_free) StringList rows = {0};
    for (const char *at = words;; at += strcspn(at, "\n") + 1) {
        array_push(&rows, copy_chars(at, strcspn(at, "\n")));
        if (!strchr(at, '\n')) break;
    }
    *new = (Passage){old->kind, old->at, old->end};
    bool ok = check_row_count(program, old, rows.count, error);
    array_each (row, &rows)
        ok = ok && (passage_sort(old) == PASSAGE_PAGE ? add_wrapped(&wrapper, *row, &new->lines)
                                                      : add_row(&wrapper, *row, strlen(*row), &new->lines));
    if (ok)
        passage_read(program, new);
    else
        passage_free(new);
    return ok;
}

size_t field_fit_row(const Machine *machine, const TextBox *box, int index, const char *row)
{
    const Program *program = machine->program;
    Wrapper wrapper = {font_of(field_program(program)),
                       field_is_japanese(program) ? FRAMING_COUNTED : FRAMING_TERMINATED};
    SCOPED_BY(strings_free) StringList page = rows_of_text(text_string(&box->text));
    int room = (size_t)index < page.count ? ROW_WIDTH : OPTION_WIDTH;
    int whole = width_of(&wrapper, row, strlen(row));
    if (whole && whole <= room) return strlen(row);
    size_t fits = 0;
    while (row[fits] && (room -= width_of(&wrapper, row + fits, symbol_length(row + fits))) >= 0)
        fits += symbol_length(row + fits);
    return fits;
}
