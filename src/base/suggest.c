#include "base/suggest.h"

#include <ctype.h>

enum { LONGEST = 63 };

/* Edits needed to turn one word into the other; swapping two neighbours is one. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int best = (int)(i + j);
            if (i && j) {
                bool differ = tolower((uint8_t)a[i - 1]) != tolower((uint8_t)b[j - 1]);
                best = MIN(cost[i - 1][j - 1] + differ, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_length][b_length];
}

static bool negates(const char *word, size_t length, const char *other, size_t other_length)
{
    static const char *const prefixes[] = {"n", "no", "not", "un"};
    for (size_t i = 0; i < COUNT(prefixes); i++)
        if (length == strlen(prefixes[i]) + other_length && starts_with(word, prefixes[i]) &&
            strncmp(word + strlen(prefixes[i]), other, other_length) == 0)
            return true;
    return false;
}

/* In a long name, few edits turn one word into its opposite, as jump_if_clear into jump_if_set. So each word
 * must itself be a slip of the other's. A slip may also join or split words; then there must be just the one.
 */
static bool words_are_near(const char *a, const char *b, size_t distance)
{
    for (;; a++, b++) {
        size_t a_length = strcspn(a, "._"), b_length = strcspn(b, "._");
        if (negates(a, a_length, b, b_length) || negates(b, b_length, a, a_length)) return false;
        if (!a[a_length] != !b[b_length] ||
            edit_distance(a, a_length, b, b_length) > MAX((MIN(a_length, b_length) + 1) / 3, 1))
            return distance == 1;
        if (!*(a += a_length) || !*(b += b_length)) return true;
    }
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    size_t typed_length = strlen(suggestion->typed), length = strlen(candidate);
    size_t furthest = (typed_length + 1) / 3;
    if (MAX(typed_length, length) > MIN(LONGEST, MIN(typed_length, length) + furthest)) return;
    size_t distance = edit_distance(suggestion->typed, typed_length, candidate, length);
    if (distance > furthest || (suggestion->best[0] && distance >= suggestion->distance)) return;
    if (!words_are_near(suggestion->typed, candidate, distance)) return;
    suggestion->distance = distance;
    FORMAT(suggestion->best, "%s", candidate);
}

void error_set_unknown(Error *error, const char *what, const Suggestion *suggestion)
{
    error_set(error, "unknown %s `%.80s`", what, suggestion->typed);
    if (!suggestion->best[0]) return;
    error_set(error, "%s; did you mean `%s`?", error->message, suggestion->best);
    error->code = ERROR_MISSPELT;
}
