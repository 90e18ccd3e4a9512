/* `simulate`, on the battles of a made-up ROM, and the statistics under it. */
#include "drive/statistics.h"
#include "games/ffl3/isa/program.h"
#include "support/made_battles.h"

static const json_t *row_named(const json_t *result, const char *list, const char *name)
{
    json_each (row, json_object_get(result, list))
        if (same(json_get_text(row, "name"), name)) return row;
    ck_abort_msg("%s has no row for %s", list, name);
}

static double figure(const json_t *estimate, const char *key)
{
    return json_real_value(json_object_get(estimate, key));
}

static void assert_estimate(Estimate estimate, double value, double low, double high)
{
    ck_assert_double_eq_tol(estimate.value, value, 0.001);
    ck_assert_double_eq_tol(estimate.low, low, 0.001);
    ck_assert_double_eq_tol(estimate.high, high, 0.001);
}

TEST(the_ranges_are_those_of_the_formulas)
{
    assert_estimate(estimate_share(81, 263), 0.308, 0.2553, 0.3662);
    assert_estimate(estimate_share(0, 20), 0, 0, 0.1611);
    assert_estimate(estimate_mean(&(Sample){.items = (int64_t[]){1, 2, 3, 4, 5}, .count = 5}), 3, 1.037,
                    4.963);
    Bins bins = bins_for(INT64_MIN, INT64_MAX);
    ck_assert_uint_le(bins.count, BINS_LIMIT);
    ck_assert_uint_eq(bin_of(bins, INT64_MAX), bins.count - 1);
}

TEST(every_run_is_counted_and_the_machine_stays_as_it_is)
{
    run("open %s", battle_rom(0));
    const json_t *result = run("simulate 0 50");
    ck_assert_int_eq(json_get_number(result, "runs"), 50);
    ck_assert_int_eq(json_get_number(result, "won"), 50);
    ck_assert_double_eq(figure(row_named(result, "measures", "gold"), "value"), 25);
    ck_assert_int_ge(json_get_number(row_named(result, "measures", "damage_dealt"), "least"), 80);
    ck_assert_int_eq(json_get_number(run("simulate Titan 20"), "lost"), 20);
    run("assert step == 0 && gold == 0");
    run("menu run");
    ck_assert_int_eq(json_get_number(run("simulate 0 20"), "escaped"), 20);
}

TEST_EACH(the_results_do_not_depend_on_the_threads, 2)
{
    run("open %s", battle_rom(index));
    const json_t *alone = run("simulate 1 60 --threads 1");
    ck_assert(json_equal(alone, run("simulate 1 60 --threads 5")));
    const json_t *damage = row_named(alone, "measures", "damage_dealt");
    ck_assert_int_lt(json_get_number(damage, "least"), json_get_number(damage, "most"));
}

TEST_EACH(any_run_can_be_opened, 2)
{
    const char *rom = battle_rom(index);
    run("open %s", rom);
    const json_t *bins = json_object_get(run("simulate 1 40 --measure rng"), "histogram");
    int64_t runs = 0;
    json_each (bin, bins) {
        runs += json_get_number(bin, "runs");
        if (!json_get_number(bin, "runs")) continue;
        run("open %s", rom);
        run("simulate 1 --open %d", (int)json_get_number(bin, "example"));
        run_to("end", "continue");
        run("assert rng >= %d && rng <= %d", (int)json_get_number(bin, "first"),
            (int)json_get_number(bin, "last"));
    }
    ck_assert_int_eq(runs, 40);
}

TEST(a_hack_is_compared_with_the_original_on_the_same_dice)
{
    const char *original = battle_rom(0);
    run("open %s", original);
    const json_t *unchanged = row_named(run("simulate 1 50 --against %s", original), "measures", "rounds");
    ck_assert_double_eq(figure(json_object_get(unchanged, "change"), "high"), 0);

    Buffer rom = made_battle_rom();
    put_hex(&rom, 0x0B * ROM_BANK_SIZE + 0x0A19 + 2 * 12 + 1, "ff0f");
    run("open %s", write_rom("hack.gb", &rom));
    const json_t *won = row_named(run("simulate 1 50 --against %s", original), "results", "won");
    ck_assert_double_eq(figure(won, "value"), 0);
    ck_assert_double_gt(figure(json_object_get(won, "original"), "value"), 0.5);
    ck_assert_double_lt(figure(json_object_get(won, "change"), "high"), 0);
}

TEST(a_run_that_does_not_end_is_no_win_or_loss)
{
    run("open %s", battle_rom(0));
    run("edit battle_main return");
    const json_t *result = run("simulate 0 5");
    ck_assert_int_eq(json_get_number(result, "unfinished"), 5);
    ck_assert_int_eq(json_get_number(result, "lost"), 0);
    assert_lacks(run_text("simulate 0 5"), "damage_dealt");
}

TEST(what_cannot_be_simulated_is_refused)
{
    run("open %s", battle_rom(0));
    assert_contains(run_error("simulate"), "no battle is set up");
    assert_contains(run_error("simulate 0 0"), "COUNT must be");
    assert_contains(run_error("simulate 0 5 --measure 1/(gold-25)"), "run 1");
    assert_contains(run_error("simulate 0 5 --against %s", data_path("gb/marker.gb")), "marker.gb");
    open_fixture_scene("harbor");
    assert_contains(run_error("simulate 0"), "nothing to simulate");
}

TEST(the_real_game_drops_items_and_meat)
{
    run("open %s", real_ffl3_rom());
    const json_t *result = run("simulate 9 200");
    ck_assert_int_gt(json_get_number(row_named(result, "drops", "Razor"), "runs"), 0);
    ck_assert_int_gt(json_get_number(row_named(result, "drops", "meat of Wolf"), "runs"), 0);
    ck_assert_int_eq(json_get_number(result, "won") + json_get_number(result, "lost"), 200);
}
