/* A player's state in teien, against what the game's own code does from there. */
#include "games/legaia/state/ram.h"
#include "support/legaia_game.h"

static const char *const engines[] = {"stub", "game"};

/* The lines that a trace prints on the way to the exit. */
static const json_t *traced_to_the_exit(const char *engine, const char *point)
{
    open_real_state(engine);
    run("trace %s", point);
    const json_t *reply = run("continue"), *stop = json_object_get(reply, "stop");
    ck_assert_str_eq(json_get_text(stop, "reason"), "scene");
    ck_assert_str_eq(json_get_text(stop, "location"), "P2[2]+0x8a7");
    assert_contains(json_get_text(stop, "message"), "map02");
    return json_object_get(reply, "output");
}

static int count_lines(const json_t *lines, const char *part)
{
    int count = 0;
    for (size_t i = 0; i < json_array_size(lines); i++)
        count += strstr(json_string_value(json_array_get(lines, i)), part) != NULL;
    return count;
}

/* The game's dispatcher never sees text, nor the byte after a page. */
TEST_EACH(it_arrives_at_as_many_instructions, COUNT(engines))
{
    const json_t *lines = traced_to_the_exit(engines[index], "catch op *");
    int counts[3] = {0};
    static const char *const records[] = {"at P2[1]+", "at P1[0]+", "at P2[2]+"};
    bool follows_page = true; /* as the state was saved with a box open */
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *line = json_string_value(json_array_get(lines, i));
        if (!strstr(line, "at P")) continue; /* effects and idle motion have other dispatchers */
        bool is_page = strstr(line, ": text ");
        for (size_t record = 0; record < COUNT(records); record++)
            counts[record] += strstr(line, records[record]) && !is_page && !follows_page;
        follows_page = is_page;
    }
    ck_assert_str_eq(format("%d %d %d", counts[0], counts[1], counts[2]), "220 81 393");
}

TEST_EACH(its_flags_change_in_the_same_order, COUNT(engines))
{
    static const char *const changes[][2] = {{"0x63b", "0"}, {"0x00e", "1"}, {"0x035", "0"}, {"0x035", "1"},
                                             {"0x00e", "0"}, {"0x1c9", "1"}, {"0x00b", "1"}, {"0x00b", "0"},
                                             {"0x00b", "1"}, {"0x00b", "0"}, {"0x00b", "1"}, {"0x00a", "1"},
                                             {"0x00a", "0"}, {"0x00b", "0"}};
    const json_t *lines = traced_to_the_exit(engines[index], "watch flag[*] if new != old");
    ck_assert_uint_eq(json_array_size(lines), COUNT(changes));
    for (size_t i = 0; i < COUNT(changes); i++) {
        const char *line = json_string_value(json_array_get(lines, i));
        assert_contains(line, format("flag[%s]", changes[i][0]));
        assert_contains(line, format("-> %s ", changes[i][1]));
    }
    ck_assert_int_eq(count_lines(lines, "at FX["), 2);
}

TEST_EACH(an_effect_answers_the_cutscene_in_48_frames, 2 * COUNT(engines))
{
    open_real_state(engines[index / 2]);
    run("set dt = %d", 2 + index % 2);
    run("watch flag[0xa] if new != old");
    int64_t asked = json_get_number(run_to("watch", "continue"), "frame");
    const json_t *stop = run_to("watch", "continue");
    ck_assert_str_eq(json_get_text(stop, "record"), "FX[3]");
    ck_assert_int_eq(json_get_number(stop, "frame") - asked, 48);
}

TEST_EACH(the_effect_that_sets_a_flag_is_named, COUNT(engines))
{
    open_real_state(engines[index]);
    run("watch flag[0xb] if new != old");
    for (int i = 0; i < 4; i++)
        ck_assert_str_eq(json_get_text(run_to("watch", "continue"), "record"), "P2[2]");
    ck_assert_str_eq(json_get_text(run_to("watch", "continue"), "record"), "FX[10]");
    ck_assert_str_eq(json_get_text(json_object_get(run("why flag[0xb]"), "write"), "record"), "FX[10]");
    assert_contains(run_text("xref flag 0xb"), "FX[10]+0xea");
}

TEST(check_finds_no_error)
{
    open_real_state("game");
    assert_contains(run_text("check"), "0 errors");
}

TEST_EACH(nothing_that_the_state_holds_is_assumed, COUNT(engines))
{
    open_real_state(engines[index]);
    run("scene teien");
    run("spawn P2[2] --force");
    run_to("scene", "continue");
    const char *calls = run_text("calls --last 1000");
    assert_lacks(calls, "poses");
    assert_lacks(calls, "{name");
    assert_contains(calls, "Noa");
}

TEST(the_real_scene_has_no_number_for_a_record_and_comes_back_whole)
{
    open_real_state("game");
    assert_lacks(run_text("disasm"), "@0x");
    run("disasm -o real.s");
    run("asm real.s -o real.man");
    run("asm real.s -o real.fx");
    const FieldScene *scene = field_scene(the_machine()->program, machine_scene(the_machine()));
    ck_assert(bytes_equal(read_file("real.man"), scene->man.bytes));
    ck_assert(bytes_equal(read_file("real.fx"), scene->prescript));
    run("open \"%s\" real.s", getenv("SCENEDBG_LEGAIA_STATE"));
    ck_assert_int_eq(program_scene(the_machine()->program, machine_scene(the_machine()))->original.count, 0);
}
