/* Tables, and lists whose rows are made as they are presented. */
#include "support/test.h"

static size_t line_length(const char *text, const char *start)
{
    assert_contains(text, start);
    return strcspn(strstr(text, start) + 1, "\n");
}

TEST(one_long_value_does_not_widen_the_other_rows)
{
    open_source(".record P1\nidle: yield\njump idle\n");
    size_t usual = line_length(run_text("info variables"), "\ngold");
    run("set var[8..216] = -20000");
    const char *table = run_text("info variables");
    ck_assert_uint_eq(line_length(table, "\ngold"), usual);
    assert_contains(table, "[215] -20000, [216] -20000");
}

TEST(cells_that_are_all_long_stay_aligned)
{
    json_auto_t *rows =
        json_pack("[{s:s,s:i},{s:s,s:i}]", "a", format("%060d", 0), "b", 1, "a", format("%070d", 0), "b", 2);
    SCOPED Text table = {0};
    show_table(rows, "a b", &table);
    ck_assert_str_eq(table.items, format("%-72sb\n%060d%12s1\n%070d  2\n", "a", 0, "", 0));
}

TEST_EACH(a_long_list_can_be_cancelled, 2)
{
    run("open --bare --hex '51 42 26 fd ff'");
    run("step 10000");
    the_session()->progress = (Progress){cancel_task, "listing"};
    SCOPED_BY(reply_free) Reply reply = session_execute_whole(the_session(), "history flag[0x142]");
    SCOPED Text text = {0};
    SCOPED char *json = index ? reply_json(&reply) : NULL;
    if (!index) reply_show(&reply, &text);
    ck_assert(!reply.ok && reply.error.code == ERROR_INTERRUPTED);
    ck_assert_str_eq(index ? json : text_string(&text),
                     index ? "{\"ok\":false,\"error\":\"interrupted\"}" : "");
}

TEST(a_listing_of_many_pieces_is_the_same_as_text_as_json_and_in_a_file)
{
    open_source(format(".table \"%s\"\n%s", write_text("a.tbl", "41=α\n"), repeated("text \"ααα\"\n", 1000)));
    run("disasm -o out.s");
    Bytes written = read_file("out.s");
    ck_assert(bytes_equal(bytes_of_string(run_text("disasm")), written));
    ck_assert(bytes_equal(bytes_of_string(json_get_text(run("disasm"), "source")), written));
}
