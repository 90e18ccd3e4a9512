#include "base/match.h"

#include "base/array.h"

#include <fnmatch.h>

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
