#include "base/align.h"
#include "support/test.h"

enum { LONGEST = 24 };

static HashList random_list(Random *random, uint32_t alphabet)
{
    HashList list = {0};
    for (uint32_t count = random_below(random, LONGEST + 1); count--;)
        array_push(&list, random_below(random, alphabet));
    return list;
}

static size_t longest_by_table(const HashList *before, const HashList *after)
{
    size_t table[LONGEST + 1][LONGEST + 1] = {0};
    for (size_t i = 0; i < before->count; i++)
        for (size_t j = 0; j < after->count; j++)
            table[i + 1][j + 1] =
                before->items[i] == after->items[j] ? table[i][j] + 1 : MAX(table[i][j + 1], table[i + 1][j]);
    return table[before->count][after->count];
}

TEST(it_finds_a_longest_common_subsequence)
{
    Random random = {1};
    for (uint32_t round = 0; round < 2000; round++) {
        HashList before = random_list(&random, 2 + round % 5), after = random_list(&random, 2 + round % 7);
        MatchList matches = align(&before, &after);
        ck_assert_uint_eq(matches.count, longest_by_table(&before, &after));
        array_each (match, &matches) {
            ck_assert(match->before < before.count && match->after < after.count);
            ck_assert(before.items[match->before] == after.items[match->after]);
            ck_assert(match == matches.items ||
                      (match[-1].before < match->before && match[-1].after < match->after));
        }
        array_free(&before);
        array_free(&after);
        array_free(&matches);
    }
}

TEST(past_the_limit_only_the_ends_are_matched)
{
    HashList before = {0}, after = {0};
    for (uint64_t i = 0; i <= 4 * (uint64_t)ALIGN_EDIT_LIMIT; i++) {
        array_push(&before, i);
        array_push(&after, i % 2 ? ~i : i);
    }
    MatchList matches = align(&before, &after);
    ck_assert_uint_eq(matches.count, 2);
    array_free(&before);
    array_free(&after);
    array_free(&matches);
}
