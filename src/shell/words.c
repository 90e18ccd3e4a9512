#include "shell/words.h"

#include "base/lines.h"
#include "base/utf8.h"

#include <ctype.h>

static bool is_protected(const char *at)
{
    return at[0] == '\\' && at[1] && strchr(" \"'\\", at[1]);
}

/* Passes a character, and returns it as a keyboard has it. One that is protected is given as the backslash.
 */
static uint32_t next_plain(const char **at)
{
    if (!is_protected(*at)) return utf8_plain_mark(utf8_next(at));
    *at += 2;
    return '\\';
}

/* What lies between a pair of quotes, and where the second ends. All are null if there is no pair. */
typedef struct {
    const char *start, *end, *after;
} Quoted;

/* A straight double quote opens anywhere, and runs to the next or to the end. The other marks are also found
 * within names and dialogue, so they open only at a word's start, and must close at a word's end. */
static Quoted quoted_at(const char *at, const char *word)
{
    bool is_straight = *at == '"';
    if (!is_straight && at != word) return (Quoted){0};
    uint32_t mark = next_plain(&at);
    if (mark != '"' && mark != '\'') return (Quoted){0};
    for (const char *start = at; *at || is_straight;) {
        const char *end = at;
        if (!*at) return (Quoted){start, end, end};
        if (next_plain(&at) != mark || (is_straight && *end != '"')) continue;
        if (is_straight || !isalpha((uint8_t)*at)) return (Quoted){start, end, at};
        if (end[-1] == ' ') break;
    }
    return (Quoted){0};
}

/* A bracket that is never closed does not take in an option or a comment. */
static bool ends_word(const char *at, int depth)
{
    return !*at || (strchr(" \t", *at) && (depth <= 0 || starts_with(at + 1, "--") || at[1] == '#'));
}

static size_t measure_word(const char *text, bool *is_open)
{
    const char *at = text;
    for (int depth = 0; !ends_word(at, depth);) {
        Quoted quoted = quoted_at(at, text);
        *is_open |= quoted.start && quoted.end == quoted.after;
        depth += (*at == '[' || *at == '(') - (*at == ']' || *at == ')');
        at = quoted.start ? quoted.after : at + 1 + is_protected(at);
    }
    return (size_t)(at - text);
}

size_t word_length(const char *text)
{
    return measure_word(text, &(bool){false});
}

bool words_are_whole(const char *text, Error *error)
{
    bool is_open = false;
    while (*(text = skip_spaces(text)))
        text += measure_word(text, &is_open);
    return !is_open || fail(error, "a quote is not closed; for the mark itself, write \\\"");
}

static void add_unprotected(Text *text, const char *at, const char *end)
{
    for (; at < end; at++)
        text_add_char(text, *(at += is_protected(at)));
}

/* As in the shell, ~/ at the start is the home folder, unless it is in quotes. */
char *unquote(const char *word, size_t length)
{
    Text text = {0};
    const char *home = starts_with(word, "~/") ? getenv("HOME") : NULL;
    if (home) text_add(&text, home);
    for (const char *at = word + (home != NULL); at < word + length;) {
        Quoted part = quoted_at(at, word);
        const char *next = at + 1 + is_protected(at);
        if (!part.start) part = (Quoted){at, next, next};
        add_unprotected(&text, part.start, part.end);
        at = part.after;
    }
    return text_take(&text);
}

StringList split_words(const char *text)
{
    StringList words = {0};
    for (size_t length; (length = word_length(text = skip_spaces(text))); text += length)
        array_push(&words, unquote(text, length));
    return words;
}

void add_quoted_word(Text *text, const char *word)
{
    const char *second = word;
    uint32_t first = *word ? next_plain(&second) : 0;
    bool plain = first && (first > 0x7F || !strchr("~#\"'", (int)first)) && !strpbrk(word, " \t\"'\\(") &&
                 !strchr(word, '[') == !strchr(word, ']') && !strstr(word, "\u00A0");
    if (!plain) text_add_char(text, '"');
    for (; *word; word++) {
        if (*word == '"' || *word == '\\') text_add_char(text, '\\');
        text_add_char(text, *word);
    }
    if (!plain) text_add_char(text, '"');
}

static bool looks_like_name(const char *word)
{
    const char *dot = memchr(word, '.', strcspn(word, " \t"));
    return isdigit((uint8_t)word[1]) || (dot && isalnum((uint8_t)dot[1]));
}

char *without_comment(const char *line, bool has_names)
{
    const char *start = skip_spaces(line), *end = start;
    for (const char *word;
         *(word = skip_spaces(end)) && (*word != '#' || (has_names && looks_like_name(word)));)
        end = word + word_length(word);
    return copy_chars(start, (size_t)(end - start));
}
