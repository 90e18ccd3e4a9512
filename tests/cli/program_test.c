/* The command line: exit statuses, streams and JSON. */
#include "support/test.h"

TEST(a_batch_stops_at_the_first_failure)
{
    Ran ran = run_program("-b -e 'print 1' -e nonsense -e 'print 2'");
    ck_assert_int_eq(ran.status, 1);
    ck_assert_str_eq(ran.out, "1 = 1\n");
    assert_contains(ran.err, "unknown command `nonsense`");
    assert_contains(run_program("-b --keep-going -e nonsense -e 'print 2'").out, "2 = 2");
}

TEST(bad_usage_is_status_2_and_a_bad_file_1)
{
    ck_assert_int_eq(run_program("--bacth").status, 2);
    ck_assert_int_eq(run_program("disasm").status, 2);
    ck_assert_int_eq(run_program("asm x.s").status, 2);
    ck_assert_int_eq(run_program("-b missing.cue").status, 1);
    assert_contains(run_program("</dev/null").err, "needs a terminal");
}

TEST(json_has_one_line_for_each_command)
{
    write_text("script", "\xEF\xBB\xBFprint 1\r\n\r\n# a comment\r\nnonsense\r\nprint 2 # another");
    Ran ran = run_program("--json --keep-going -x - <script");
    ck_assert_str_eq(ran.out, "{\"ok\":true,\"value\":1,\"text\":\"1 = 1\"}\n"
                              "{\"ok\":false,\"error\":\"unknown command `nonsense`; `help` lists them\"}\n"
                              "{\"ok\":true,\"value\":2,\"text\":\"2 = 2\"}\n");
}

TEST(the_log_holds_every_engine_call)
{
    ck_assert_int_eq(run_program("-b --log calls.jsonl -e continue").status, 0);
    const char *log = (const char *)read_file("calls.jsonl").data;
    assert_contains(log, "\"name\":\"scene_load\"");
    assert_contains(log, "\"name\":\"bgm_start\",\"args\":{\"id\":2016,\"entry\":1006}");
}

TEST(disasm_and_asm_give_the_same_file)
{
    ck_assert_int_eq(run_program("disasm \"%s\" harbor >harbor.s", data_path("legaia/disc/disc.cue")).status,
                     0);
    ck_assert_int_eq(run_program("asm harbor.s -o harbor.man").status, 0);
    ck_assert(bytes_equal(read_file("harbor.man"), read_file(data_path("legaia/man/harbor.6.man"))));
    assert_contains(run_program("asm harbor.s -o harbor.s").err, "being read");
}

TEST(text_from_a_file_cannot_reach_the_terminal)
{
    Ran ran = run_program("-b --hex '3f 00 00 04 1b 5b 32 4a 00 00 00 21' -e continue -e calls");
    assert_contains(ran.out, "scene_change");
    assert_lacks(ran.out, "\033");
}

TEST(source_with_a_control_character_is_not_taken_for_bytecode)
{
    write_text(
        "mine.acc24",
        "; doubles the damage of the present action\nword[damage] = word[damage] * 2 ; \033[31m\nreturn\n");
    Ran ran = run_program("disasm mine.acc24");
    ck_assert_int_eq(ran.status, 1);
    assert_contains(ran.err, "mine.acc24:2: there is a control character");
}
