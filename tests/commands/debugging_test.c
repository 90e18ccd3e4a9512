/* Run control, points and expressions, on the demo. */
#include "commands/table.h"
#include "shell/complete.h"
#include "support/test.h"

static void open_demo(void)
{
    run("open --vm field");
    run("set choices auto");
}

static const char *instruction_of(const json_t *stop)
{
    return json_get_text(stop, "instruction");
}

TEST(a_breakpoint_stops_once_for_each_arrival)
{
    open_demo();
    run("break coronation+0x1c");
    ck_assert_str_eq(instruction_of(run_to("breakpoint", "continue")), "wait 30");
    run_to("idle", "continue");
    assert_contains(run_error("break coronation+0x1d"), "inside the instruction at 0x1c");
}

TEST(a_step_counts_arrivals_and_not_retries)
{
    open_demo();
    int64_t step = json_get_number(run_to("step", "until coronation+0x15"), "step");
    const json_t *stop = run_to("step", "step");
    ck_assert(json_get_number(stop, "step") == step + 1 && json_get_number(stop, "frame") > 100);
    ck_assert_int_eq(json_get_number(run_to("step", "step 500"), "step"), step + 501);
}

TEST(next_and_finish_follow_the_selected_context)
{
    open_demo();
    run("until coronation");
    ck_assert_str_eq(instruction_of(run_to("step", "next 3")), "@king cflag.wait_clear busy");
    run_to("step", "finish");
    ck_assert_int_eq(value_of("king_crowned"), 1);
}

TEST(a_watch_sees_only_its_own_bits_and_writes_of_the_same_value)
{
    open_source("flag.set 0x143\nflag.clear 0x142\nflag.set 0x14f\nflag.clear_all\n");
    run("watch flag[0x142]");
    const json_t *stop = run_to("watch", "continue");
    ck_assert(json_get_number(stop, "pc") == 2 && json_get_number(stop, "old") == 0 &&
              json_get_number(stop, "new") == 0);
    run("delete 1");
    run("watch flag[0x140..0x14f] if old && !new");
    ck_assert_str_eq(json_get_text(run_to("watch", "continue"), "place"), "flag[0x143]");
}

TEST(a_watch_waits_for_its_context_and_a_read_watch_sees_tests)
{
    open_demo();
    assert_contains(run_text("watch king.z if new < 3500"), "once that exists");
    ck_assert_str_eq(json_get_text(run_to("watch", "continue"), "by"), "host");
    run("delete");
    run("rwatch king_crowned");
    assert_contains(instruction_of(run_to("watch", "continue")), "flag.jump_if_set king_crowned");
}

static const struct {
    const char *command, *instruction;
} catches[] = {
    {"catch cross king", "@king walk_to 17, 23, 0x02"},
    {"catch call bgm_*", "bgm.start coronation_march"},
    {"catch op WAIT_FRAMES", "wait 30"},
    {"catch op 4c 85", "@guard turn.to_actor 40, king"},
    {"catch spawn", "script.spawn coronation"},
    {"catch op flag.* if step > 15", "flag.set oath_sworn"},
};

TEST_EACH(a_catch_names_the_instruction_that_did_it, COUNT(catches))
{
    open_demo();
    run("%s", catches[index].command);
    ck_assert_str_eq(instruction_of(run_to("catch", "continue")), catches[index].instruction);
}

TEST(points_can_be_ignored_disabled_and_temporary)
{
    open_source("again: gold.add 1\nyield\njump again\n");
    run("break again");
    run("ignore 1 4");
    run_to("breakpoint", "continue");
    ck_assert_int_eq(value_of("gold"), 505);
    run("disable 1");
    run("tbreak again if gold == 510");
    run_to("breakpoint", "continue");
    ck_assert_int_eq(json_array_size(json_object_get(run("info breakpoints"), "breakpoints")), 1);
    run("enable");
    run("condition 1 gold %% 100 == 0");
    run_to("breakpoint", "continue");
    ck_assert_int_eq(value_of("gold"), 600);
}

TEST(command_lists_and_traces_run_on)
{
    open_demo();
    run("trace watch flag[*]");
    run("break crown");
    run("commands");
    run("set gold = gold + 1");
    run("continue");
    run("end");
    const char *text = run_text("continue");
    assert_contains(text, "trace 1: flag[0x141] oath_sworn 0 -> 1");
    assert_contains(text, "gold = 501");
    assert_contains(text, "idle");
}

static const struct {
    const char *text;
    int64_t value;
} sums[] = {
    {"1 + 2 * 3 << 1", 14},
    {"010", 10},
    {"$1F + 1fh + 0X1f", 93},
    {"-7 / 2", -3},
    {"1 ? 2 : 1 / 0", 2},
    {"0 && 1 / 0", 0},
    {"~0 == -1", 1},
    {"u32[&gold]", 500},
    {"king", 2},
    {"6 & 3 | 8 ^ 1", 11},
    {"flag[0x142] king_crowned", 0},
    {"ctx[guard].tile_x", 14},
};

TEST_EACH(expressions_follow_c, COUNT(sums))
{
    open_demo();
    ck_assert_int_eq(value_of("%s", sums[index].text), sums[index].value);
}

static const struct {
    const char *command, *message;
} errors[] = {
    {"contineu", "did you mean `continue`?"},
    {"info contxts", "did you mean `info contexts`?"},
    {"print 1 / 0", "division by zero"},
    {"print flag[0x1000]", "from 0 to 0xfff"},
    {"print king_crownd", "`king_crowned`"},
    {"set flag[1] = 2", "holds 0 to 1"},
    {"watch 1 + 2", "is no flag"},
    {"break . if new", "belong in a watch"},
    {"step 0", "at least 1"},
    {"assert gold == 1", "assertion failed"},
    {"read 0x1234 1", "not in the game's"},
    {"list . 1 2 3", "unexpected"},
    {"move 1", "usage: move X Z"},
    {"print 99999999999999999999", "too large"},
};

TEST_EACH(mistakes_get_a_message, COUNT(errors))
{
    open_demo();
    assert_contains(run_error("%s", errors[index].command), errors[index].message);
}

TEST(a_decimal_flag_is_echoed_in_hex)
{
    open_demo();
    ck_assert_str_eq(run_text("set flag[322] = 1"), "flag[0x142] king_crowned = 1\n");
}

TEST(every_command_has_help)
{
    open_demo();
    array_each (command, &the_session()->commands)
        assert_contains(run_text("help %s", command->name), command->name);
}

static const struct {
    const char *line, *only;
} completions[] = {
    {"wat", "watch "},
    {"info cont", "contexts "},
    {"b coro", "coronation"},
    {"watch flag[king", "king_crowned]"},
    {"p ctx[2].head", "heading"},
    {"talk gu", "guard "},
    {"set battle l", "lose "},
    {"break . if gold + coi", "coins"},
    {"help flag.clear_a", "flag.clear_all "},
};

TEST_EACH(words_are_completed, COUNT(completions))
{
    open_demo();
    Completion completion = session_complete(the_session(), completions[index].line);
    ck_assert_msg(completion.candidates.count == 1, "`%s` has %zu completions", completions[index].line,
                  completion.candidates.count);
    ck_assert_str_eq(completion.candidates.items[0], completions[index].only);
    strings_free(&completion.candidates);
}

TEST(a_run_stops_at_exactly_its_limit)
{
    open_source("again: wait 4\ngold.add 1\njump again\n");
    run("set limit frames 10");
    ck_assert_int_eq(json_get_number(run_to("limit", "continue"), "frame"), 10);
}

TEST(idle_is_where_the_player_can_act)
{
    open_source(
        ".record P1\nnop.25\nyield\nagain: wait 30\nyield\njump again\n.record P1\ngold.add 1\nyield\n");
    run_to("idle", "continue");
    run("talk 1");
    run("continue");
    ck_assert_int_eq(value_of("gold"), 501);
}

TEST(pasted_bytes_are_not_made_up)
{
    run("open --hex '3a 10'");
    assert_contains(json_get_text(run_to("fault", "continue"), "message"), "middle of this instruction");
    ck_assert_int_eq(value_of("gold"), 500);
    run("open --bare --hex '26 ff ff'");
    run_to("stuck", "continue");
    ck_assert_int_eq(json_get_number(run_to("step", "step 200000"), "pc"), 0);
}

TEST(points_that_stop_together_are_all_named)
{
    run("open --hex '51 42 51 43 21'");
    run("watch flag[0x142]");
    run("break code+2");
    ck_assert_int_eq(json_array_size(json_object_get(run_to("watch", "continue"), "ids")), 2);
}

TEST(gdb_habits_work_or_are_answered)
{
    open_demo();
    ck_assert_str_eq(run_text("p/x gold"), "gold = 0x1f4\n");
    ck_assert_str_eq(run_text("p/t -5"), "-5 = -101\n");
    assert_contains(run_text("where"), "guard");
    assert_contains(run_text("disassemble coronation 1"), "bgm.start");
    assert_contains(run_error("run"), "seek start");
    assert_contains(run_error("x/8xb 0x80000000"), "read ADDR [LEN]");
    assert_contains(run_text("catch cross 0x46"), "no such context");
}

TEST_EACH(a_command_list_runs_on_however_continue_is_spelt, 3)
{
    static const char *const lists[] = {"print gold ; continue ; end", "Continue", "print gold;c"};
    open_demo();
    run("break coronation");
    run("commands 1 %s", lists[index]);
    run_to("idle", "continue");
}

TEST(a_command_list_cannot_take_over_the_run)
{
    open_demo();
    run("break coronation");
    assert_contains(run_error("commands 1 reach crown --go; continue"), "cannot be in a command list");
}

TEST(a_display_follows_each_stop_until_it_is_removed)
{
    open_demo();
    run("display gold");
    assert_contains(run_text("step"), "1: gold = 500");
    run("undisplay 1");
    assert_lacks(run_text("step"), "gold");
}

TEST(a_selected_context_gives_its_fields)
{
    open_demo();
    run_to("step", "until coronation");
    run("context king");
    ck_assert_int_eq(value_of("pc"), value_of("king.pc"));
    assert_contains(run_text("info fields"), "0x02 king");
    assert_contains(run_text("info fields guard"), "0x01 guard");
    assert_contains(run_error("context 77"), "0x4d");
}

TEST(an_address_is_a_location)
{
    open_demo();
    run_to("step", "until coronation");
    assert_contains(run_text("list *%#llx 1", (long long)value_of("script + pc")), "P2[0]+0x06");
    assert_contains(run_error("list P2[0]-1"), "before the start of P2[0]");
}

TEST(plain_help_names_every_command)
{
    open_demo();
    const char *help = run_text("help");
    for (const CommandGroup *group = command_groups; group->title; group++)
        for (const Command *command = group->commands; command->name; command++)
            assert_contains(help, command->name);
}
