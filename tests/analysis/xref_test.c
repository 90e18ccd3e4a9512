/* `xref`, `info scenes` and `info records`. */
#include "shell/complete.h"
#include "support/test.h"

static const json_t *sites_of(const char *query)
{
    return json_object_get(run("xref %s", query), "sites");
}

/* How many sites are like this. A `pc` of 0 is the header. */
static int count_sites(const json_t *sites, const json_t *man, const json_t *record, int64_t pc,
                       const char *kind)
{
    const char *label =
        format("P%d[%d]", (int)json_get_number(record, "partition"), (int)json_get_number(record, "index"));
    int count = 0;
    for (size_t i = 0; i < json_array_size(sites); i++) {
        const json_t *site = json_array_get(sites, i);
        count += json_get_number(site, "entry") == json_get_number(man, "entry") &&
                 same(json_get_text(site, "record"), label) && json_get_number(site, "pc") == pc &&
                 same(json_get_text(site, "kind"), kind);
    }
    return count;
}

/* Returns how many sites of flags and scenes the file has. */
static size_t compare_man(const json_t *man)
{
    size_t i = 0, j = 0, count = 0;
    const json_t *row = NULL, *flag = NULL;
    json_array_foreach (json_object_get(man, "flag_sites"), i, row)
        count += count_sites(sites_of(format("flag %d", (int)json_get_number(row, "flag"))), man, row,
                             json_get_number(row, "pc"), json_get_text(row, "op")) == 1;
    ck_assert_uint_eq(count, i);
    json_array_foreach (json_object_get(man, "scene_changes"), i, row)
        ck_assert_int_eq(count_sites(sites_of(format("scene %s", json_get_text(row, "to"))), man, row,
                                     json_get_number(row, "pc"), "exit"),
                         1);
    count += i;
    json_array_foreach (json_object_get(man, "records"), i, row) {
        for (int value = 0; value <= 1; value++) {
            json_array_foreach (json_object_get(row, value ? "all_of" : "none_of"), j, flag)
                ck_assert_int_eq(count_sites(sites_of(format("flag %d", (int)json_integer_value(flag))), man,
                                             row, 0, "gate"),
                                 1);
            count += j;
        }
    }
    return count;
}

TEST(the_sites_are_those_that_an_independent_reader_found)
{
    const json_t *blocks =
        json_object_get(json_object_get(read_json(data_path("legaia/expected.json")), "disc"), "blocks");
    open_fixture_scene("");
    size_t i = 0, j = 0, expected = 0, found = json_array_size(sites_of("scene"));
    const json_t *block = NULL, *man = NULL, *sites = sites_of("flag");
    json_array_foreach (blocks, i, block)
        json_array_foreach (json_object_get(block, "mans"), j, man)
            expected += compare_man(man);
    for (i = 0; i < json_array_size(sites); i++)
        found += !strstr("engine read", json_get_text(json_array_get(sites, i), "kind"));
    ck_assert(expected > 20 && found == expected);
}

static const struct {
    const char *query;
    size_t count;
    const char *shows;
} queries[] = {
    {"flag 0x2a4", 6, "mill01:P2[1]+0x0e  gate  yes        starts only if flag[0x2a4] is set"},
    {"flag[0x2a4] --in mill01", 2, "flag[0x2a4] in mill01: 2 sites."},
    {"flag 142", 0, "flag[0x08e]: 0 sites."},
    {"flag 0xff0..0xfff", 3, "quarry2:P1[0]+0x06  set    flag[0xffe]"},
    {"flag 0x35", 2, "set by a battle"},
    {"flag 0x140", 4, "set   never runs: the text before it ends the script  flag.set 0x140"},
    {"gflag 5", 3, "gflag.wait_clear 5"},
    {"ctx[3].lflag[1]", 1, "lflag.set clip_hold"},
    {"cflag dead", 4, "set by the end of a cutscene"},
    {"item 0x77", 1, "item.give 0x77"},
    {"scene HARBOR", 2, "opdawn:P2[0]+0x15  exit"},
    {"music 2003", 1, "bgm.start 2003"},
    {"fmv", 1, "edbell:P1[0]+0x0d"},
    {"context 6", 1, "script.spawn intro"},
    {"gold", 2, "gold.add -40"},
    {"op JMP_REL --in attic", 2, "attic:P2[0]+0x28  use   never runs: the yield before"},
    {"op scene.*", 6, "scene.change 26"},
    {"bytes 3f ?? 00 06", 5, "scene.change 15"},
    {"text TIDE is", 1, "\"The tide is out.\""},
    {"at P1[1]+0x34", 6, "flag[0x2a4]: 6 sites."},
    {"at mill01:P2[0]", 2, "scene harbor: 2 sites."},
    {"flag 0x2a4 --bytewise", 8, "bytewise             raw bytes at 0xfbb of entry 44, in creature_tables"},
    {"scene mill01 --bytewise --in harbor", 1, "exit"},
};

TEST_EACH(each_kind_of_question_is_answered, COUNT(queries))
{
    open_fixture_scene("harbor");
    assert_contains(run_text("xref %s", queries[index].query), queries[index].shows);
    ck_assert_uint_eq(json_array_size(sites_of(queries[index].query)), queries[index].count);
}

TEST(bad_questions_say_what_is_wrong)
{
    open_fixture_scene("harbor");
    assert_contains(run_error("xref falg 1"), "did you mean `flag`");
    assert_contains(run_error("xref 0x142"), "has no kind or name");
    assert_contains(run_error("xref flag 0x1000"), "the last is 0xfff");
    assert_contains(run_error("xref flag 5..2"), "runs backwards");
    assert_contains(run_error("xref scene harbour"), "did you mean `harbor`");
    assert_contains(run_error("xref bytes 4c ?"), "write ??");
    assert_contains(run_error("xref item --unused"), "is for the flags");
    assert_contains(run_error("xref at P1[0]"), "names no flag");
    assert_contains(run_error("xref flag 0..0x200 --bytewise"), "at most 256");
    run("open \"%s\"", data_path("legaia/cards/one.srm"));
    assert_contains(run_error("xref flag 1"), "holds no scripts");
}

TEST(words_and_data_are_sites_only_bytewise)
{
    open_source(".record P1\n"
                "top: text \"Spring\"\n"
                "     yield\n"
                "     jump top\n"
                "     .byte 0x4c, 0xe2, 7, 0, 0, 0\n");
    ck_assert_uint_eq(json_array_size(sites_of("flag 0x370")) + json_array_size(sites_of("fmv")), 0);
    assert_contains(run_text("xref flag 0x370 --bytewise"), "P1[0]+0x06  bytewise");
    assert_contains(run_text("xref flag 0x360..0x37f --bytewise"), "P1[0]+0x06  bytewise");
    assert_contains(run_text("xref fmv --bytewise"), "P1[0]+0x11  bytewise");
}

TEST(words_may_run_over_the_lines_of_a_page)
{
    open_source(".record P1\ntext \"Well. It's a long\"\ntext \"way|home.\"\nyield\n");
    assert_contains(run_text("xref text it's a long way home"), "P1[0]+0x05");
    ck_assert_int_eq(json_get_number(json_array_get(sites_of("text home"), 0), "pc"), 0x18);
}

TEST(flags_outside_the_scripts_are_in_use)
{
    open_source(".record P1\ntimer.start 0x201, 0x202, 60, 20\nyield\n"
                ".section 0\n.byte 8, 4, 12, 0, 2, 0x03, 0x02, 0, 0, 0xff, 0xff, 0, 0, 0\n"
                ".section 1\n.byte 1, 12, 0, 1, 0, 0xff, 0xff, 0, 0, 0x07, 0x04, 0x02, 0\n"
                ".section 4\n.byte 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x05, 0x02\n");
    assert_contains(run_text("xref flag 0x202"), "timer.start");
    assert_contains(run_text("xref flag 0x203"), "read by the table of random battles");
    assert_contains(run_text("xref flag 0x204"), "IDLE[0]+0x09  set");
    assert_contains(run_text("xref flag 0x205"), "read by the table of fog.refresh");
    ck_assert_str_eq(run_program("xref test.s flag 0x200..0x208 --unused --csv").out,
                     "first,last,count\n512,512,1\n518,520,3\n");
}

TEST(a_spawn_that_never_runs_starts_nothing)
{
    open_source(".record P1\nscript.spawn first\nyield\n"
                ".record P2 first\nyield\nscript.spawn second\nyield\n"
                ".record P2 second\nscript.spawn third\nyield\n"
                ".record P2 third\nyield\n");
    assert_contains(run_text("info records"), "the script at P2[0]+0x05, which never runs");
    ck_assert(json_is_true(json_object_get(json_array_get(sites_of("context second"), 0), "dead")));
}

TEST(text_stays_text_in_csv)
{
    open_source(".record P1 label=\"Ａ\"\n@0xf8 face 2\ntext \"=1+1, \\\"he\\\" said\"\nyield\n");
    assert_contains(run_text("xref context --csv"), ",\"'@");
    assert_contains(run_text("xref text 1+1 --csv"), ",\"text \"\"=1+1, \\\"\"he\\\"\" said\"\"\"\n");
}

TEST(scenes_and_records_are_listed_with_their_gates_and_triggers)
{
    open_fixture_scene("harbor");
    assert_contains(run_text("info scenes --csv"), "\n\"harbor\",6,\"2 3 3\",480,2,5,\"Gull Harbor\",");
    assert_contains(run_text("info records"),
                    "0x5ff 0xffe  0x2a4 0x140  stepping on tile 40, 9; stepping on tile 41, 9");
    assert_contains(run_text("info records"), "FX[4]+0x04");
}

TEST(the_shell_form_gives_the_same)
{
    Ran ran = run_program("xref \"%s\" flag 0x9c1 --json", data_path("legaia/disc/disc.cue"));
    ck_assert(ran.status == 0 && !*ran.err);
    assert_contains(ran.out, "{\"ok\":true,\"sites\":[{\"scene\":\"quarry\",\"record\":\"P0[0]\",\"pc\":14,");
    ck_assert_int_eq(run_program("xref \"%s\"", data_path("legaia/disc/disc.cue")).status, 2);
}

TEST(kinds_and_their_names_are_completed)
{
    static const char *const cases[][2] = {
        {"xref sce", "scene "}, {"xref scene harb", "harbor "}, {"xref cflag dea", "dead "}};
    open_fixture_scene("harbor");
    for (size_t i = 0; i < COUNT(cases); i++) {
        Completion completion = session_complete(the_session(), cases[i][0]);
        ck_assert_uint_eq(completion.candidates.count, 1);
        ck_assert_str_eq(completion.candidates.items[0], cases[i][1]);
        strings_free(&completion.candidates);
    }
}

TEST(a_shop_uses_its_stock)
{
    open_source(".record P1\nmenu.shop [0x21, 0x22], \"Shop\"\nyield\n");
    assert_contains(run_text("xref item 0x22"), "menu.shop");
    assert_lacks(run_text("xref item 0x23"), "menu.shop");
}
