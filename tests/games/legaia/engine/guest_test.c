/* The game's own code, with our own guest in its place. */
#include "support/guest.h"
#include "support/legaia_game.h"

/* What var[254] has the guest do. */
enum { SPINS = 1, WRITES_TO_NOWHERE, LEAVES_THE_FIELD };

static void open_state(const char *state, const char *options)
{
    run("open \"%s\" --state %s %s", data_path("guest/fair.field"), state, options);
}

static void open_guest(void)
{
    open_state(guest_write_state(""), "");
}

static void open_borrowed(void)
{
    run("open \"%s\" --engine %s", data_path("guest/fair.field"), guest_write_state(""));
    run("tick 2");
}

static void (*const openers[])(void) = {open_guest, open_borrowed};

static void assert_engine(const char *engine, const char *why)
{
    const json_t *info = run("info engine");
    ck_assert_str_eq(json_get_text(info, "engine"), engine);
    assert_contains(json_get_text(info, "why"), why);
}

static const char *dump(const json_t *reply, const char *key)
{
    SCOPED char *text = json_dumps(json_object_get(reply, key), JSON_INDENT(1));
    return format("%s", text);
}

TEST(a_state_that_holds_the_code_runs_on_it)
{
    open_guest();
    assert_engine("game", "holds it");
    run("open guest.mc0 --engine stub");
    assert_engine("stub", "asked");
    run("open %s", write_dump("ram.bin"));
    assert_engine("stub", "scratchpad");
    run("open \"%s\"", data_path("legaia/states/frozen.mc0"));
    assert_engine("stub", "does not hold");
}

TEST(an_engine_that_cannot_be_had_is_refused)
{
    const char *plain = data_path("legaia/states/frozen.mc0"), *source = data_path("guest/fair.field");
    guest_write_state("");
    assert_contains(run_error("open \"%s\" --engine game", plain), "does not hold");
    assert_contains(run_error("open \"%s\" --engine game", source), "--engine STATE");
    assert_contains(run_error("open \"%s\" --engine \"%s\"", source, plain), "does not hold");
    assert_contains(run_error("open \"%s\" --engine gmae", source), "stub, game or a state");
    assert_contains(run_error("open guest.mc0 --engine guest.mc0"), "stub or game");
    assert_contains(run_error("open --vm acc24 --hex 00 --engine guest.mc0"), "only its stub");
    assert_contains(run_error("open --engine guest.mc0"), "name a file");
    run("open \"%s\"", source);
    assert_contains(run_error("verify"), "needs the game's own code");
}

static const char *steps_of_the_show(void)
{
    run("spawn P2[0]");
    run("trace catch op *");
    run("tbreak P2[0]+0x2d");
    return dump(run("continue"), "output");
}

TEST(steps_effects_and_idle_motion_are_as_under_the_stub)
{
    open_guest();
    const char *on_code = steps_of_the_show(), *calls = dump(run("calls"), "calls");
    assert_contains(on_code, "fx.flag_set lit");
    assert_contains(on_code, "idle.flag_set paced");
    assert_contains(on_code, "Roll up!");
    assert_contains(calls, "actor_respawn");
    open_state("guest.mc0", "--engine stub");
    ck_assert_str_eq(on_code, steps_of_the_show());
    ck_assert_str_eq(calls, dump(run("calls"), "calls"));
}

TEST_EACH(watches_name_the_instruction, COUNT(openers))
{
    openers[index]();
    run("spawn P2[0]");
    run("watch flag[beside]"); /* which shares its byte with one that is set first */
    run("watch flag[lit]");
    run("watch gold");
    ck_assert_str_eq(json_get_text(run_to("watch", "continue"), "instruction"), "flag.set beside");
    ck_assert_str_eq(json_get_text(run_to("watch", "continue"), "record"), "FX[1]");
    ck_assert_int_eq(json_get_number(run_to("watch", "continue"), "new"), 507);
    assert_contains(run_text("why flag[opened]"), "P2[0]+0x04");
    assert_engine("game", "");
}

TEST(a_watch_in_machine_code_shows_that_code)
{
    open_guest();
    run("set var[255] = 0x200");
    run("watch flag[0x200]");
    const json_t *stop = run_to("watch", "continue");
    ck_assert_str_eq(json_get_text(stop, "by"), "native");
    ck_assert_int_eq(json_get_number(stop, "native_address"), GUEST_FLAG_STORE);
    assert_contains(dump(stop, "code"), "sb $v0, 0x5758($a1)");
    int64_t back = json_integer_value(json_array_get(json_object_get(stop, "returns"), 0));
    assert_contains(run_text("code %lld 1", (long long)back - 8), "jal 0x8003ce08");

    run("tick 20");
    ck_assert_int_eq(json_get_number(json_object_get(run("why flag[0x200]"), "write"), "native_address"),
                     GUEST_FLAG_STORE);
    assert_contains(run_text("reverse-continue"), "=> 0x8003ce28");
    assert_contains(run_error("code 0x80000002"), "no instruction");
}

TEST_EACH(a_battle_is_stubbed_and_the_cutscene_goes_on, COUNT(openers))
{
    openers[index]();
    run("spawn P2[0]");
    run_to("idle", "continue");
    ck_assert(last_call("battle_start") && last_call("battle_end") && value_of("flag[won]"));
    assert_engine("game", "");
}

TEST(a_lost_battle_ends_the_game)
{
    open_guest();
    run("set battle lose");
    run("spawn P2[0]");
    run_to("end", "continue");
    ck_assert(last_call("game_over") && !value_of("flag[won]"));
}

TEST_EACH(a_choice_waits_for_the_user, 2)
{
    open_guest();
    run("talk 1");
    run_to("choice", "continue");
    run("choose %d", 1 + index);
    run_to("idle", "continue");
    ck_assert_int_eq(value_of("flag[yes]"), index == 0);
}

TEST(a_wait_that_nothing_ends_is_stuck)
{
    open_guest();
    run("talk 2");
    assert_contains(json_get_text(run_to("stuck", "continue"), "message"), "never");
}

TEST_EACH(going_back_restores_every_byte, COUNT(openers))
{
    Machine *seen[20];
    openers[index]();
    run("spawn P2[0]");
    for (size_t i = 0; i < COUNT(seen); i++) {
        run("step");
        seen[i] = machine_clone(the_machine());
    }
    for (size_t i = COUNT(seen); i--;) {
        size_t same_size = 0;
        while (same_size < seen[i]->size && seen[i]->bytes[same_size] == the_machine()->bytes[same_size])
            same_size++;
        ck_assert_uint_eq(the_machine()->clock.moment, seen[i]->clock.moment);
        ck_assert_uint_eq(same_size, seen[i]->size);
        machine_free(seen[i]);
        run("reverse-step");
    }
}

TEST(a_scene_that_is_not_at_hand_stops_the_run)
{
    open_guest();
    run("spawn P2[1]");
    ck_assert_str_eq(json_get_text(run_to("scene", "continue"), "location"), "P2[1]+0x04");
}

TEST(the_stub_takes_over_at_a_scene_change)
{
    open_guest();
    run("edit P2[1]+0x04 scene.change 0, \"fair\", 20, 20, 0");
    run("set flag[0x300] = 1");
    run("spawn P2[1]");
    assert_contains(run_text("continue"), "stub has taken over");
    assert_engine("stub", "needs its drive");
    ck_assert(value_of("flag[0x300]") && value_of("var[4]") == 2);
    run("seek 0");
    assert_engine("game", "");
}

TEST_EACH(the_stub_takes_over_from_a_tick_that_goes_wrong, 2)
{
    open_guest();
    run("spawn P2[0]");
    run("set var[254] = %d", index ? LEAVES_THE_FIELD : SPINS);
    assert_contains(run_text("continue"), index ? "mode 12" : "budget");
    assert_engine("stub", "");
    ck_assert(last_call("stub_takes_over") && value_of("flag[won]"));
}

TEST(a_crash_is_a_fault_that_the_stub_can_go_on_from)
{
    open_guest();
    run("spawn P2[0]");
    run("set var[254] = %d", WRITES_TO_NOWHERE);
    for (int i = 0; i < 2; i++)
        assert_contains(json_get_text(run_to("fault", "continue"), "message"), "has no memory");
    run("set engine stub");
    run_to("idle", "continue");
    ck_assert(value_of("flag[won]"));
}

TEST_EACH(an_edit_runs_on_the_code, COUNT(openers))
{
    openers[index]();
    run("spawn P2[0]");
    run_to("idle", "continue");
    run("edit P2[0]+0x04 gold.add 100"); /* which is longer, and so moves all that follows */
    run_to("idle", "continue");
    ck_assert_int_eq(value_of("gold"), 607);
    assert_engine("game", "");
}

TEST(a_borrowed_engine_starts_a_new_game_and_names_its_stand_ins)
{
    open_guest();
    run("set gold = 9");
    run("set flag[0x300] = 1");
    Ran ran = run_program("'%s' --engine %s -b -e 'assert gold == 500 && !flag[0x300]' -e 'info engine'",
                          data_path("guest/fair.field"), write_state("later.mc0"));
    ck_assert_int_eq(ran.status, 0);
    assert_contains(ran.err, "models are stand-ins");
    assert_contains(ran.err, "empty section 0");
    assert_contains(ran.out, "borrowed from later.mc0");
    assert_contains(run_text("scene fair"), "models are stand-ins");
}

TEST(a_mod_of_the_code_is_what_runs)
{
    run("open %s", guest_write_state("-DWRONG"));
    run("spawn P2[0]");
    run_to("idle", "continue");
    ck_assert_int_eq(value_of("gold"), 508);
}

TEST(verify_agrees_with_code_that_is_right)
{
    open_guest();
    run("spawn P2[0]");
    const json_t *verdict = run("verify");
    ck_assert(value_of("flag[won]"));
    ck_assert_int_gt(json_get_number(verdict, "agreed"), 15);
    ck_assert_int_gt(json_get_number(json_object_get(verdict, "ticks"), "agreed"), 8);
}

TEST(verify_names_the_instruction_that_differs)
{
    Ran ran = run_program("%s -b -e 'spawn P2[0]' -e 'verify 30'", guest_write_state("-DWRONG"));
    ck_assert_int_eq(ran.status, 1);
    assert_contains(ran.out, "P2[0]+0x20: gold.add 7");
    assert_contains(ran.out, "the tick at frame");
}

TEST(solve_says_that_its_route_leaves_the_code)
{
    open_guest();
    assert_contains(run_text("solve flag[yes] --go"), "leaving the game's own code");
    assert_engine("stub", "");
}

TEST(a_route_that_is_found_under_the_stub_is_taken_on_the_code)
{
    open_guest();
    run("reach P1[1]+0x26 --go");
    run("step");
    ck_assert(value_of("flag[yes]"));
    assert_engine("game", "");
}
