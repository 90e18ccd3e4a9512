/* Dialogue in the replies of runs. */
#include "support/test.h"

#include "game/dialogue.h"

#define QUESTION "coronation | Will you swear to serve the crown?\nchoice: "

static void open_demo(bool prints_pages)
{
    the_session()->prints_pages = prints_pages;
    run("open --vm field");
}

TEST(a_batch_prints_pages_as_they_pass)
{
    Ran ran = run_program("-b -e 'trace watch king_crowned' -e continue -e 1 -e 'talk guard' -e continue");
    assert_contains(ran.out, QUESTION);
    assert_contains(ran.out, "you > I swear it.\ntrace 1: ");
    assert_contains(ran.out, "flag.set king_crowned\ncoronation | Long live the king!\nidle");
    assert_contains(ran.out, "guard | The king's friends are paid well.\nidle");
}

TEST(json_keeps_to_one_object_a_line)
{
    Ran ran = run_program("--json -e continue");
    ck_assert_str_eq(strchr(ran.out, '\n'), "\n");
    json_auto_t *reply = json_loads(ran.out, 0, NULL);
    ck_assert_ptr_null(json_object_get(reply, "output"));
    const json_t *page = json_array_get(json_object_get(reply, "dialogue"), 0);
    ck_assert_str_eq(json_get_text(page, "kind"), "page");
    ck_assert_str_eq(json_get_text(page, "text"), "Will you swear to serve the crown?");
    ck_assert_int_eq(json_get_number(page, "context"), 3);
    assert_contains(ran.out, "\"options\":[\"I swear it.\",\"I serve no one.\"]");
}

TEST(catch_text_shows_the_text_once_and_its_script)
{
    open_demo(true);
    run("catch text");
    const char *text = run_text("continue");
    ck_assert(starts_with(text, "catch 1: dialogue(\"Will you swear to serve the crown?\")\n"));
    assert_contains(text, "] 0x03 coronation at P2[0]+0x1f: text ");
    assert_contains(run_text("continue"), QUESTION);
}

TEST(a_number_answers_and_goes_on_as_the_last_run_did)
{
    open_demo(true);
    assert_contains(run_error("1"), "no choice is on offer");
    run_to("choice", "step 100");
    assert_contains(run_error("3"), "choose from 1 to 2");
    run_to("step", "2");
    assert_contains(run_text("list . 1"), "hop");
}

TEST(the_rows_of_a_page_line_up)
{
    the_session()->prints_pages = true;
    open_source(".record P1\nyield\n.record P1 bard\ntext \"One,\"\ntext \"two.\"\nyield\n");
    run("continue");
    run("talk bard");
    ck_assert_int_eq(session_debugger(the_session())->context, value_of("bard"));
    assert_contains(run_text("continue"), "bard | One,\n     | two.\n");
}

TEST(the_conversation_follows_history)
{
    open_demo(false);
    run("continue");
    run("1");
    ck_assert_uint_eq(machine_conversation(the_machine(), 0).count, 4);
    run("seek 14");
    ck_assert_uint_eq(machine_conversation(the_machine(), 0).count, 0);
    run("seek 19");
    run("choose 2");
    run("continue");
    Conversation said = machine_conversation(the_machine(), 0);
    ck_assert_uint_eq(said.count, 4);
    ck_assert_str_eq(said.items[2].text, "I serve no one.");

    SCOPED_BY(text_box_free) TextBox box = machine_text_box(the_machine());
    ck_assert(!box.is_open);
    ck_assert_str_eq(text_string(&box.text), "Long live the king!");
}

TEST(an_endless_talk_keeps_its_newest_pages)
{
    open_source(".record P1\ntop: text \"Again.\"\nnop.25\njump top\n");
    const json_t *reply = run("tick %d", CONVERSATION_LIMIT + 100);
    ck_assert_uint_le(the_machine()->conversation.count, CONVERSATION_LIMIT);
    ck_assert_int_gt(json_get_number(reply, "dialogue_dropped"), 0);
}
