/* Effect programs and idle motion, which run beside the field scripts. */
#include "support/made_archive.h"
#include "support/test.h"

#define SYSTEM ".record P1\nidle: yield\njump idle\n"
#define CART ".record P1 cart clip=1 x=10 z=10\nyield\n"
#define TABLES ".section 0\n.byte 8, 4, 12, 0, 0, 0\n"

/* The cutscene hands flag 0x200 to an effect, and waits to have it back. */
static const char handshake[] =
    SYSTEM ".record P2\neffect.spawn 0\nflag.set 0x200\nflag.wait_clear 0x200\nflag.set 0x201\nyield\n"
           ".record FX[1]\nfx.loop_a 2\nfx.wait 8\nfx.repeat_a\nfx.flag_clear 0x200\nfx.halt\n";

static void open_handshake(void)
{
    open_source(handshake);
    run("spawn P2[0]");
}

TEST(an_effect_releases_a_cutscene_and_is_named_for_it)
{
    open_handshake();
    run("watch flag[0x200] if !new");
    const json_t *stop = run_to("watch", "continue");
    ck_assert_str_eq(json_get_text(stop, "record"), "FX[1]");
    ck_assert_int_eq(json_get_number(stop, "pc"), 0x0E);
    run_to("idle", "continue");
    ck_assert_int_eq(value_of("flag[0x201]"), 1);
    assert_contains(run_text("why flag[0x200]"), "FX[1]+0x0e: fx.flag_clear 0x200");
    assert_contains(run_text("xref flag 0x200"), "FX[1]+0x0e");
    assert_contains(run_text("reach P2[0]+0x0d"), "FX[1]+0x0e");
    assert_contains(run_text("check"), "0 errors and 0 warnings");
}

TEST(effects_are_part_of_history)
{
    open_handshake();
    run_to("idle", "continue");
    run("watch flag[0x200] if !new");
    ck_assert_str_eq(json_get_text(run_to("watch", "reverse-continue"), "record"), "FX[1]");
    run("delete");
    run("seek 3");
    ck_assert(value_of("flag[0x200]") && !value_of("flag[0x201]"));
    run_to("idle", "continue");
    ck_assert_int_eq(value_of("flag[0x201]"), 1);
}

static const char restless[] =
    ".record P1\nnop.25\neffect.spawn 0\nyield\nidle: yield\njump idle\n" CART
    ".record P2\nflag.wait_set 0x200\nyield\n"
    ".record IDLE actors=[cart]\nidle.otherwise\nidle.wander 2, 2, 30, 30\nidle.restart\n"
    ".record FX[1]\nfx.loop_a 0x4000\nfx.spawn 2\nfx.wait 3\nfx.repeat_a\n"
    ".record FX[2]\nfx.wait 20\nfx.halt\n" TABLES;

TEST(a_scene_in_which_they_never_stop_still_comes_to_rest)
{
    open_source(restless);
    run_to("idle", "continue");
    ck_assert(value_of("cart.x") != 10 * 128 + 64 || value_of("cart.z") != 10 * 128 + 64);
    run("spawn P2[0]");
    assert_contains(json_get_text(run_to("stuck", "continue"), "message"), "flag[0x200] to be set");
}

TEST(idle_motion_follows_a_flag_and_sets_another)
{
    open_source(SYSTEM ".record P1 cart clip=1 x=10 z=10\nflag.set 0x466\nyield\n"
                       ".record IDLE actors=[cart]\n"
                       "idle.while 0x466, parked\nidle.walk 0x60, 3\nidle.flag_set 0x467\nidle.flag_clear "
                       "0x466\nidle.wait 1\nidle.restart\n"
                       "parked: idle.otherwise\nidle.wait 30\nidle.restart\n" TABLES);
    run_to("idle", "continue");
    run("talk cart");
    run("move 1 1 --force");
    run("watch flag[0x467]");
    ck_assert_str_eq(json_get_text(run_to("watch", "continue"), "location"), "IDLE[0]+0x0c");
    ck_assert_int_eq(value_of("cart.x >> 7"), 13);
}

TEST(a_loop_that_spends_no_time_is_a_fault)
{
    open_source(SYSTEM CART
                ".record IDLE actors=[cart]\nidle.otherwise\nidle.sound 1\nidle.restart\n" TABLES);
    ck_assert_str_eq(json_get_text(run_to("fault", "continue"), "record"), "IDLE[0]");
    assert_contains(run_error("check"), "1 error");
}

TEST(their_source_gives_the_same_bytes_again)
{
    open_source(restless);
    run("disasm -o again.s");
    for (const char *const *end = (const char *[]){"man", "fx", NULL}; *end; end++) {
        run("asm test.s -o first.%s", *end);
        run("asm again.s -o again.%s", *end);
        ck_assert(bytes_equal(read_file(format("first.%s", *end)), read_file(format("again.%s", *end))));
    }
}

TEST(an_edited_effect_is_written_to_the_disc)
{
    open_fixture_scene("harbor");
    run("edit FX[1]+0x04 fx.flag_set 0x321");
    run("patch -o effect.ppf");
    open_fixture_scene("harbor --patch effect.ppf");
    assert_contains(run_text("list FX[1] 1"), "fx.flag_set 0x321");
}

TEST(an_effect_is_listed_and_stepped_like_a_script)
{
    open_handshake();
    assert_contains(run_text("list FX[1]"), "fx.repeat_a");
    assert_contains(run_text("help fx.wait"), "09 00 frames:s16");
    run("tbreak FX[1]+0x08");
    run_to("breakpoint", "continue");
    assert_contains(run_text("info contexts"), "0x4001  effect");
    static const int pcs[] = {0x0C, 0x08, 0x0C};
    for (size_t i = 0; i < COUNT(pcs); i++) {
        ck_assert_str_eq(json_get_text(run_to("step", "next"), "record"), "FX[1]");
        ck_assert_int_eq(value_of("pc"), pcs[i]);
    }
    run("reverse-next");
    ck_assert_int_eq(value_of("pc"), 0x08);
    run("break FX[1]+0x04");
    ck_assert_int_eq(json_get_number(run_to("breakpoint", "reverse-continue"), "pc"), 0x04);
}

TEST(a_plain_step_passes_over_effects)
{
    open_handshake();
    for (int step = 1; step <= 6; step++) {
        const json_t *stop = run_to("step", "step");
        ck_assert_int_eq(json_get_number(stop, "step"), step);
        assert_lacks(json_get_text(stop, "record"), "FX");
    }
}

TEST(idle_motion_takes_a_breakpoint_and_an_edit)
{
    open_source(restless);
    run("break IDLE[0]+0x09");
    assert_contains(json_get_text(run_to("breakpoint", "continue"), "instruction"), "idle.wander");
    run("edit . idle.wait 5");
    assert_contains(run_text("list IDLE[0]"), "idle.wait 5");
    assert_contains(run_text("disasm"), "idle.wait 5");
}
