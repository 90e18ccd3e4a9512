#include "library/embedding.h"
#include "support/legaia_game.h"

#include <signal.h>
#include <sys/time.h>

enum { GOLD = 0x459C, SCRATCHPAD = 0x1F800000 };
#define RAM 0x80080000U

static const char endless[] = "top:\ninc long[c910]\ngoto top\n";

TEST(runs_the_demo_through_its_choice)
{
    scenedbg_stop stop;
    ck_assert_int_eq(scenedbg_stop_reason(game), SCENEDBG_STOP_NONE);
    open_demo();
    assert_fails(scenedbg_choose(game, 1), "no choice");
    assert_stops(scenedbg_tick(game, 3, &stop), STEP);
    ck_assert_uint_eq(stop.frame, 6);
    assert_stops(scenedbg_continue(game, &stop), CHOICE);
    assert_contains(stop.message, "I serve no one.");
    assert_fails(scenedbg_choose(game, 3), "from 1 to 2");
    assert_ok(scenedbg_choose(game, 2));
    assert_stops(scenedbg_continue(game, NULL), IDLE);
    ck_assert(value("king_crowned") && !value("oath_sworn"));
}

TEST(lists_contexts)
{
    open_demo();
    assert_ok(scenedbg_tick(game, 5, NULL));
    size_t count = 0, seen = 0;
    const scenedbg_context *contexts = scenedbg_contexts(game, &count);
    for (const scenedbg_context *each = contexts; each < contexts + count; each++) {
        scenedbg_instruction instruction;
        if (same(each->name, "coronation")) {
            assert_ok(scenedbg_decode(game, each->location, &instruction));
            ck_assert(each->state == SCENEDBG_CONTEXT_WAITING && instruction.pc == each->pc);
            ck_assert_str_eq(instruction.text, "@king cflag.wait_clear busy");
            assert_contains(each->waits_for, "king");
            seen++;
        } else if (same(each->name, "player")) {
            ck_assert(each->state == SCENEDBG_CONTEXT_LOCKED && !*each->location);
            ck_assert(each->on_stage && each->x == 19 && each->z == 29);
            seen++;
        }
    }
    ck_assert_uint_eq(seen, 2);
}

TEST(reads_and_writes_all_of_the_bytes_or_none)
{
    uint8_t bytes[4] = {0};
    open_demo();
    assert_ok(scenedbg_read(game, RAM + GOLD, bytes, 4));
    ck_assert_uint_eq(load_le(bytes, 4), 500);
    assert_ok(scenedbg_write(game, RAM + GOLD, "\x39\x30", 2));
    ck_assert_int_eq(value("gold"), 12345);

    assert_fails(scenedbg_write(game, SCRATCHPAD + 0x3FE, "abcd", 4), "0x1f800400 is not in");
    ck_assert_int_eq(value("u16[0x1f8003fe]"), 0);
    assert_fails(scenedbg_read(game, SCRATCHPAD + 0x3FE, bytes, 4), "0x1f800400 is not in");
    ck_assert_uint_eq(load_le(bytes, 4), 500);
    assert_fails(scenedbg_write(game, RAM, bytes, SIZE_MAX), "is not in");
    assert_fails(scenedbg_write(game, RAM, bytes, 0), "size is 0");
    assert_contains(command("info inputs"), "write 0x8008459c 3930");
}

TEST(sets_what_fits)
{
    open_demo();
    assert_ok(scenedbg_set(game, "flag[0x200..0x201]", 1));
    ck_assert(value("flag[0x200] + flag[0x201] + flag[0x202]") == 2);
    assert_fails(scenedbg_set(game, "flag[0x202]", 2), "holds 0 to 1");
    assert_fails(scenedbg_set(game, "1 + 1", 2), "is no flag");
    assert_fails(scenedbg_set(game, "battle win #", 2), "");
}

TEST(opens_a_save_a_state_or_a_patch)
{
    const char *disc = data_path("legaia/disc/disc.bin");
    assert_ok(scenedbg_open_files(game, &(scenedbg_files){disc, .save = data_path("legaia/cards/save.mcs")}));
    ck_assert_int_eq(value("gold"), 48211);
    assert_ok(scenedbg_open_files(game, &(scenedbg_files){.state = data_path("legaia/states/mednafen.mc0")}));
    ck_assert_int_eq(value("gold"), 370);

    const char *patches[] = {data_path("legaia/patch/door.ppf"), NULL};
    assert_ok(scenedbg_open_files(game, &(scenedbg_files){disc, "harbor", .patches = patches}));
    assert_contains(command("xref scene quarry2"), "\"scene\":\"harbor\"");
    assert_ok(scenedbg_open(game, disc, "harbor"));
    assert_lacks(command("xref scene quarry2"), "\"scene\":\"harbor\"");

    assert_fails(scenedbg_open_files(game, &(scenedbg_files){disc, .save = "none.mcr"}), "none.mcr");
    assert_fails(scenedbg_open_files(game, &(scenedbg_files){.patches = patches}), "name a file");
    assert_fails(scenedbg_open(game, NULL, "harbor"), "name the file");
    assert_fails(scenedbg_open_bytes(game, "field", NULL, 0, false), "no bytes");
    assert_ok(scenedbg_step(game, 1, NULL));
}

TEST(memory_that_a_file_lacks_is_not_read_as_zero)
{
    uint8_t byte = 0;
    open_fixture_scene("harbor");
    assert_ok(scenedbg_open(game, write_dump("ram.bin"), NULL));
    assert_fails(scenedbg_read(game, SCRATCHPAD, &byte, 1), "unknown");
    assert_ok(scenedbg_write(game, SCRATCHPAD, "x", 1) && scenedbg_read(game, SCRATCHPAD, &byte, 1));
    ck_assert(byte == 'x');
}

TEST(nothing_succeeds_with_nothing_open)
{
    int64_t number = 0;
    size_t count = 1;
    scenedbg_moment moment = {0};
    scenedbg_instruction instruction;
#define assert_needs_a_machine(function, ...) assert_fails(function(game, __VA_ARGS__), "nothing is open")
    assert_needs_a_machine(scenedbg_evaluate, "1", &number);
    assert_needs_a_machine(scenedbg_set, "gold", 1);
    assert_needs_a_machine(scenedbg_read, RAM, &number, 1);
    assert_needs_a_machine(scenedbg_write, RAM, &number, 1);
    assert_needs_a_machine(scenedbg_choose, 1);
    assert_needs_a_machine(scenedbg_contexts, &count);
    assert_needs_a_machine(scenedbg_decode, ".", &instruction);
    assert_needs_a_machine(scenedbg_break, ".");
    assert_needs_a_machine(scenedbg_watch, "gold");
    assert_needs_a_machine(scenedbg_step, 1, NULL);
    assert_needs_a_machine(scenedbg_tick, 1, NULL);
    assert_needs_a_machine(scenedbg_continue, NULL);
    assert_needs_a_machine(scenedbg_resume, NULL);
    assert_needs_a_machine(scenedbg_rewind, 1, NULL);
    assert_needs_a_machine(scenedbg_now, &moment);
    assert_needs_a_machine(scenedbg_seek, &moment, NULL);
    assert_fails(scenedbg_forget_future(game), "nothing is open");
    assert_contains(scenedbg_command(game, "step"), "\"ok\":false");
    assert_contains(scenedbg_error(game), "nothing is open");
    ck_assert_uint_eq(count, 0);
}

TEST(an_open_command_list_takes_in_only_commands)
{
    open_demo();
    assert_ok(scenedbg_break(game, "coronation"));
    command("commands 1");
    ck_assert_int_eq(value("gold"), 500);
    assert_fails(scenedbg_continue(game, NULL), "`end`");
    assert_fails(scenedbg_open(game, NULL, NULL), "`end`");
    command("set gold = 7");
    command("continue");
    command("end");
    assert_stops(scenedbg_continue(game, NULL), CHOICE);
    ck_assert_int_eq(value("gold"), 7);
}

TEST(a_command_list_that_fails_fails_the_run)
{
    open_demo();
    assert_ok(scenedbg_break(game, "coronation"));
    command("commands 1 assert gold == 1; continue");
    assert_fails(scenedbg_continue(game, NULL), "assertion failed");
}

TEST(text_is_one_expression_and_a_count_is_not_0)
{
    int64_t number = 0;
    open_demo();
    assert_fails(scenedbg_evaluate(game, "1) + (2", &number), ")");
    assert_fails(scenedbg_evaluate(game, "flag[1..2]", &number), "not one value");
    assert_fails(scenedbg_step(game, 0, NULL), "count is 0");
    assert_fails(scenedbg_tick(game, 0, NULL), "count is 0");
    assert_fails(scenedbg_rewind(game, 0, NULL), "count is 0");
    assert_ok(scenedbg_open_bytes(game, "field", (const uint8_t *)"\x25", 1, true));
    assert_fails(scenedbg_tick(game, 1, NULL), "no game loop");
}

TEST(a_point_may_have_a_condition)
{
    scenedbg_stop stop;
    open_text("acc24", endless);
    assert_fails(scenedbg_break(game, "top if new"), "watch's condition");
    assert_fails(scenedbg_break(game, "c101"), "inside the instruction");
    ck_assert_int_eq(scenedbg_watch(game, "byte[c910] if new == 5"), 1);
    ck_assert_int_eq(scenedbg_break(game, "top if byte[c910] == 9"), 2);
    assert_stops(scenedbg_continue(game, &stop), WATCH);
    ck_assert(stop.point == 1 && stop.old_value == 4 && stop.new_value == 5);
    assert_stops(scenedbg_continue(game, &stop), BREAKPOINT);
    ck_assert(stop.point == 2 && stop.step == 18);
    assert_stops(scenedbg_rewind(game, UINT64_MAX, &stop), WATCH);
    assert_stops(scenedbg_rewind(game, UINT64_MAX, &stop), START);
}

TEST_EACH(a_run_in_budgets_ends_where_a_whole_one_does, 4)
{
    scenedbg_moment ends[2];
    for (int sliced = 0; sliced < 2; sliced++) {
        open_demo();
        command("set choices auto");
        scenedbg_set_budget(game, sliced ? 7 : 0);
        scenedbg_stop stop;
        int slices = 0;
        assert_ok(index == 0   ? scenedbg_step(game, 30, &stop)
                  : index == 1 ? scenedbg_tick(game, 50, &stop)
                               : scenedbg_continue(game, &stop));
        for (; scenedbg_stop_reason(game) == SCENEDBG_STOP_BUDGET; slices++) {
            ck_assert_str_eq(stop.reason, "budget");
            assert_ok(index == 3 ? scenedbg_continue(game, &stop) : scenedbg_resume(game, &stop));
        }
        ck_assert(sliced ? slices > 10 : slices == 0);
        ck_assert_str_eq(stop.reason, index < 2 ? "step" : "idle");
        assert_fails(scenedbg_resume(game, NULL), "no run is paused");
        ends[sliced] = now();
    }
    ck_assert(ends[0].step == ends[1].step && ends[0].frame == ends[1].frame);
}

TEST(a_change_ends_a_paused_run)
{
    open_text("acc24", endless);
    scenedbg_set_budget(game, 100);
    assert_stops(scenedbg_step(game, UINT64_MAX, NULL), BUDGET);
    ck_assert_int_eq(value("long[c910]"), 50);
    assert_stops(scenedbg_resume(game, NULL), BUDGET);
    assert_ok(scenedbg_set(game, "long[c910]", 0));
    assert_fails(scenedbg_resume(game, NULL), "no run is paused");
}

static void cancel_game(int signal)
{
    scenedbg_cancel(game);
}

TEST_EACH(a_signal_handler_cancels_a_run, 2)
{
    open_text("acc24", endless);
    command("set limit frames 1000000000");
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = cancel_game}, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 20000}, NULL);
    assert_stops(index ? scenedbg_continue(game, NULL) : command("continue") != NULL, INTERRUPT);
    assert_stops(scenedbg_step(game, 1, NULL), STEP);
}

TEST(a_cancel_that_comes_early_ends_the_next_run_only)
{
    scenedbg_stop stop;
    open_text("acc24", endless);
    scenedbg_cancel(game);
    assert_stops(scenedbg_step(game, 5, &stop), INTERRUPT);
    ck_assert_uint_eq(stop.step, 0);
    assert_stops(scenedbg_resume(game, &stop), STEP);
    ck_assert_uint_eq(stop.step, 5);
}

TEST(goes_back_and_forth_between_moments)
{
    scenedbg_stop stop;
    open_text("acc24", endless);
    scenedbg_moment start = now();
    assert_ok(scenedbg_step(game, 10, NULL) && scenedbg_set(game, "long[c910]", 100));
    scenedbg_moment middle = now();
    assert_ok(scenedbg_step(game, 10, NULL));
    scenedbg_moment end = now();

    assert_ok(scenedbg_seek(game, &start, &stop));
    ck_assert(stop.step == 0 && value("long[c910]") == 0);
    assert_ok(scenedbg_seek(game, &end, NULL));
    ck_assert_int_eq(value("long[c910]"), 105);
    assert_stops(scenedbg_rewind(game, 4, &stop), STEP);
    ck_assert(stop.step == 16 && value("long[c910]") == 103);

    assert_ok(scenedbg_set(game, "long[c910]", 7) && scenedbg_step(game, 100, NULL));
    assert_fails(scenedbg_seek(game, &end, NULL), "forgotten");
    assert_ok(scenedbg_seek(game, &middle, NULL));
    ck_assert_int_eq(value("long[c910]"), 100);
    command("edit top dec long[c910]");
    assert_fails(scenedbg_seek(game, &middle, NULL), "before an edit");
    start = now();
    open_text("acc24", endless);
    assert_fails(scenedbg_seek(game, &start, NULL), "another machine");
}
