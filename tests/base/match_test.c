#include "base/match.h"
#include "support/test.h"

TEST(a_part_is_found_in_either_case)
{
    const char *line = "Long live the KING, the king!";
    ck_assert_ptr_eq(find_any_case(line, "the king"), line + 10);
    ck_assert_ptr_eq(find_any_case(line, "KING!"), line + 24);
    ck_assert_ptr_eq(find_any_case(line, ""), line);
    ck_assert_ptr_null(find_any_case(line, "king!!"));
    ck_assert_ptr_null(find_any_case("", "a"));
    ck_assert_ptr_null(find_any_case("[", "{"));
}

TEST(a_pattern_matches_in_either_case)
{
    ck_assert(glob_matches_any_case("FLAG.*", "flag.set"));
    ck_assert(glob_matches_any_case("[e-g]lag.?et", "Flag.Set"));
    ck_assert(!glob_matches_any_case("flag", "flag.set"));
}

TEST(numbers_are_in_order_of_size)
{
    static const char *const sorted[] = {"",       "P2[0]",  "P2[9]",   "P2[10]",     "P2[10] a",
                                         "P2[19]", "P2[99]", "P2[100]", "flag 0x009", "flag 0x010"};
    for (size_t i = 0; i < COUNT(sorted); i++)
        for (size_t j = 0; j < COUNT(sorted); j++)
            ck_assert_int_eq(natural_order(sorted[i], sorted[j]), ORDER(i, j));
}
