#include "base/match.h"

#include "base/utf8.h"

#include <fnmatch.h>
#include <wctype.h>

static char lowered(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

const char *find_any_case(const char *string, const char *part)
{
    for (;; string++) {
        size_t length = 0;
        while (part[length] && lowered(string[length]) == lowered(part[length]))
            length++;
        if (!part[length]) return string;
        if (!string[length]) return NULL;
    }
}

static char *copy_lowered(const char *string)
{
    char *copy = copy_string(string);
    for (char *c = copy; *c; c++)
        *c = lowered(*c);
    return copy;
}

bool glob_matches_any_case(const char *pattern, const char *string)
{
    SCOPED char *lower_pattern = copy_lowered(pattern);
    SCOPED char *lower_string = copy_lowered(string);
    return fnmatch(lower_pattern, lower_string, 0) == 0;
}

void text_add_folded(Text *folded, const char *string)
{
    enum { ELLIPSIS = 0x2026, FULL_WIDTH_FIRST = 0xFF01, FULL_WIDTH_LAST = 0xFF5E };
    while (*string) {
        uint32_t character = utf8_plain_mark(utf8_next(&string));
        if (character >= FULL_WIDTH_FIRST && character <= FULL_WIDTH_LAST)
            character -= FULL_WIDTH_FIRST - '!';
        if (character == '\n') character = ' ';
        if (character == '"' || (character == ' ' && folded->count && *array_last(folded) == ' ')) continue;
        if (character == ELLIPSIS)
            text_add(folded, "...");
        else
            utf8_add(folded, (uint32_t)towlower((wint_t)character));
    }
}

bool has_words(const char *text, const char *words)
{
    SCOPED Text folded = {0}, wanted = {0};
    text_add_folded(&folded, text);
    text_add_folded(&wanted, words);
    return strstr(text_string(&folded), text_string(&wanted));
}

/* Digits that start with 0, as in 0x0a1, are no decimal number. */
static size_t number_length(const char *string)
{
    return *string == '0' ? 0 : strspn(string, "0123456789");
}

int natural_order(const char *a, const char *b)
{
    for (bool in_digits = false;; a++, b++) {
        size_t first = in_digits ? 0 : number_length(a), second = in_digits ? 0 : number_length(b);
        if (first && second && first != second) return ORDER(first, second);
        if (*a != *b || !*a) return ORDER((uint8_t)*a, (uint8_t)*b);
        in_digits = *a >= '0' && *a <= '9';
    }
}
