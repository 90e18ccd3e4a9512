/* `call`: one subroutine, or its odds over a range. */
#include "support/ffl3_game.h"

static void open_subroutines(void)
{
    open_acc24("word[c910] = 1 + 2\nend\n"
               "strike: word[damage] = byte[actor_attack] * 30\n"
               "    word[combatants + 0x290] = 999\n    return\n"
               "dice: byte[c911] := 1\n    if (byte[c947] <= 2)\n    native animate_miss\n    return\n"
               "risky: if (byte[c947] == 3)\n    end\n"
               "spin: if (byte[c947] == 4)\n    goto spin\n    return\n");
}

TEST(a_call_says_what_it_changed_and_is_history)
{
    open_subroutines();
    run("set actor_attack = 10");
    ck_assert_str_eq(run_text("call strike"), "It returned after 4 commands, and changed:\n"
                                              "  word[c9c0] damage 0x00 -> 0x12c (300)\n"
                                              "  combatant[5].hp 0 -> 999\n");
    run("assert pc == 0xc100 && sp == 0xcc11");
    assert_contains(run_text("call strike"), "changed nothing");
    run("seek start");
    run("assert damage == 0");
}

TEST(a_point_stops_a_call)
{
    open_subroutines();
    run("watch combatant[5].hp");
    const json_t *reply = run("call strike");
    ck_assert(json_is_false(json_object_get(reply, "returned")));
    run("finish");
    run("assert pc == 0xc100");
}

TEST(a_range_counts_outcomes_and_changes_nothing)
{
    open_subroutines();
    ck_assert_str_eq(run_text("call dice for byte[c947] in 0..15"), "Stubbed: animate_miss\n"
                                                                    "Always: byte[c911] = 1\n"
                                                                    "odds         when   outcome\n"
                                                                    "3/16 18.8%   0..2   animate_miss()\n"
                                                                    "13/16 81.2%  3..15  nothing more\n");
    run("assert step == 0 && byte[c911] == 0 && byte[c947] == 0");
    const json_t *outcomes =
        json_object_get(run("call strike for actor_attack in 0..99 count damage > 600"), "outcomes");
    ck_assert_int_eq(json_get_number(json_array_get(outcomes, 0), "count"), 21);
    ck_assert_int_eq(json_get_number(json_array_get(outcomes, 1), "value"), 1);
}

TEST(a_trial_that_never_returns_is_an_outcome)
{
    open_subroutines();
    const char *text = run_text("call risky for byte[c947] in 2..5");
    assert_contains(text, "3     end: the script has ended");
    assert_contains(text, "4     limit: no end");
}

static const char *const refusals[][2] = {
    {"call strik", "did you mean `strike`"},
    {"call strike+1", "inside the instruction"},
    {"call mul32", "mul32 is machine code"},
    {"call dice for byte[c947]", "FIRST..LAST"},
    {"call dice for byte[c947] in 5..4", "ends before it starts"},
    {"call dice for byte[c947] in 0..256", "at most 255"},
    {"call dice for long[c947] in 0..99999", "65536 values"},
};

TEST_EACH(a_bad_call_is_refused, COUNT(refusals))
{
    open_subroutines();
    assert_contains(run_error("%s", refusals[index][0]), refusals[index][1]);
}

TEST(a_call_waits_for_the_command_that_is_under_way)
{
    open_subroutines();
    run("stepi");
    assert_contains(run_error("call strike"), "`step` finishes it");
    assert_contains(run_error("call dice for byte[c947] in 0..1"), "`step` finishes it");
    run("open");
    assert_contains(run_error("call coronation"), "no subroutines");
}
