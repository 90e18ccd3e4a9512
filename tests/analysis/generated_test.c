/* The analyses, against a disc whose truth is known. */
#include "support/generated.h"
#include "support/test.h"

static Generated open_generated(Recipe recipe)
{
    Generated disc = generate_disc(recipe);
    run("open %s zone000", write_file("disc.bin", buffer_bytes(&disc.image)));
    return disc;
}

static const char *location_of(const Spot *spot)
{
    return format("%s.%d:%s+%#x", spot->scene, spot->entry, spot->record, spot->pc);
}

static void assert_row_is_at(const json_t *row, const Spot *spot)
{
    ck_assert_str_eq(json_get_text(row, "scene"), spot->scene);
    ck_assert_int_eq(json_get_number(row, "entry"), spot->entry);
    ck_assert_str_eq(json_get_text(row, "record"), spot->record);
    ck_assert_int_eq(json_get_number(row, "pc"), spot->pc);
}

/* A site is one line of text, so that two lists of them can be sorted and compared. */
static void add_line(StringList *lines, int64_t entry, const char *record, int64_t pc, const char *kind,
                     int64_t id, bool startable)
{
    Text line = {0};
    text_printf(&line, "entry %d %s+%#x %s %#x%s", (int)entry, record, same(kind, "gate") ? 0 : (unsigned)pc,
                kind, (unsigned)id, startable ? "" : " unstartable");
    array_push(lines, text_take(&line));
}

static int alphabetical(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static size_t compare_sites(const Generated *disc, const char *subject)
{
    StringList found = {0}, truth = {0};
    size_t i = 0;
    const json_t *rows = json_object_get(run("xref %s", subject), "sites"), *row = NULL;
    json_array_foreach (rows, i, row) {
        const char *kind = json_get_text(row, "kind");
        if (same(kind, "engine") || same(kind, "read")) continue; /* flags that no operand names */
        int64_t id = same(subject, "scene") ? strtol(json_get_text(row, "name") + strlen("zone"), NULL, 10)
                                            : json_get_number(row, "id");
        add_line(&found, json_get_number(row, "entry"), json_get_text(row, "record"),
                 json_get_number(row, "pc"), json_get_text(row, "kind"), id,
                 json_is_true(json_object_get(row, "startable")));
    }
    array_each (site, &disc->sites)
        if (same(site->subject, subject))
            add_line(&truth, site->at.entry, site->at.record, site->at.pc, site->kind, site->id,
                     site->startable);
    array_sort(&found, alphabetical);
    array_sort(&truth, alphabetical);
    for (i = 0; i < MIN(found.count, truth.count); i++)
        if (!same(found.items[i], truth.items[i]))
            ck_abort_msg("%s: found `%s` for `%s`", subject, found.items[i], truth.items[i]);
    ck_assert_uint_eq(found.count, truth.count);
    strings_free(&found);
    strings_free(&truth);
    return i;
}

TEST(xref_has_no_false_and_no_missed_site_on_a_disc_of_the_real_size)
{
    static const char *const subjects[] = {"flag",  "gflag", "lflag", "cflag",  "item",
                                           "scene", "bgm",   "fmv",   "battle", "context"};
    Generated disc = open_generated((Recipe){.seed = 1, .scenes = RETAIL_SCENES});
    ck_assert_uint_eq(json_array_size(json_object_get(run("info scenes"), "scenes")), disc.files);
    ck_assert_uint_gt(disc.files, RETAIL_SCENES);
    ck_assert_uint_ge(disc.records, 10000);
    ck_assert_uint_ge(disc.script_size, 6000000);

    size_t compared = 0;
    for (size_t i = 0; i < COUNT(subjects); i++)
        compared += compare_sites(&disc, subjects[i]);
    ck_assert_uint_eq(compared, disc.sites.count);
    generated_free(&disc);
}

TEST(a_flag_is_unused_exactly_if_no_site_has_it)
{
    enum { FIRST = 0x700, END = 0x1000 };
    Generated disc = open_generated((Recipe){.seed = 2, .scenes = 2});
    bool used[END] = {0};
    array_each (site, &disc.sites)
        if (same(site->subject, "flag")) used[site->id] = true;
    const json_t *unused = json_object_get(run("xref flag %d..%d --unused", FIRST, END - 1), "unused");
    size_t count = 0;
    for (int flag = FIRST; flag < END; flag++)
        if (!used[flag]) ck_assert_int_eq(json_integer_value(json_array_get(unused, count++)), flag);
    ck_assert(count > 0 && count == json_array_size(unused));
    generated_free(&disc);
}

TEST(check_finds_every_planted_fault_and_nothing_else)
{
    static const char *const rules[PLANTED_KINDS] = {
        [PLANTED_UNDECODABLE] = "undecodable", [PLANTED_JUMP_OUTSIDE] = "bad-jump",
        [PLANTED_JUMP_INSIDE] = "bad-jump",    [PLANTED_NO_CONTEXT] = "no-context",
        [PLANTED_RUNAWAY] = "endless-loop",    [PLANTED_ENDLESS_WAIT] = "endless-wait",
        [PLANTED_NO_SCENE] = "no-scene",       [PLANTED_UNSET_FLAG] = "never-set",
        [PLANTED_WRONG_CHEST] = "chest"};
    Generated disc = open_generated((Recipe){.seed = 3, .scenes = RETAIL_SCENES, .faults = true});
    Reply reply = session_execute_whole(the_session(), "check");
    const json_t *findings = json_object_get(reply.data, "findings");
    ck_assert(!reply.ok);
    ck_assert_uint_eq(json_array_size(findings), RETAIL_SCENES / 2);
    array_each (fault, &disc.faults) {
        const json_t *row = json_array_get(findings, (size_t)(fault - disc.faults.items));
        Spot at = fault->at;
        if (fault->kind == PLANTED_RUNAWAY) at.pc += 3; /* a loop is reported at the jump that closes it */
        assert_row_is_at(row, &at);
        ck_assert_str_eq(json_get_text(row, "rule"), rules[fault->kind]);
        ck_assert_str_eq(json_get_text(row, "severity"),
                         fault->kind >= PLANTED_UNSET_FLAG ? "warning" : "error");
    }
    reply_free(&reply);
    generated_free(&disc);
}

TEST(a_translation_introduces_nothing_but_text_over_music_is_noticed)
{
    enum { RAW_SECTOR = 2352, DATA_START = 24, SECTORS_AFTER_MUSIC = 1 };
    Recipe recipe = {.seed = 4, .scenes = 2 * PLANTED_KINDS, .faults = true};
    Generated original = generate_disc(recipe);
    write_file("original.bin", buffer_bytes(&original.image));
    recipe.wording = 1;
    Generated mod = open_generated(recipe);
    assert_contains(run_text("check --against original.bin"),
                    "Left out: 9 findings that the original has too.\nNot examined: ");
    ck_assert_uint_eq(json_array_size(json_object_get(run("check --against original.bin"), "findings")), 0);

    mod.image.items[mod.image.count - (size_t)(SECTORS_AFTER_MUSIC + 1) * RAW_SECTOR + DATA_START + 100] =
        'A';
    run("open %s", write_file("spilt.bin", buffer_bytes(&mod.image)));
    assert_contains(run_text("check --against original.bin"),
                    "in music_01, has changed, and holds no script");
    generated_free(&original);
    generated_free(&mod);
}

TEST(playing_a_clean_scene_gets_everywhere_and_finds_nothing)
{
    Generated disc = open_generated((Recipe){.seed = 5, .scenes = 2});
    const char *text = run_text("check zone000 --run");
    assert_contains(text, "Played 1 scene in ");
    assert_lacks(text, "No run got to");
    assert_contains(text, "0 errors and 0 warnings");
    generated_free(&disc);
}

/* Each target is approached from wherever the one before has left the game. */
TEST_EACH(reach_arrives_at_every_target_tried, 2)
{
    enum { TRIED = 40 };
    Generated disc = open_generated((Recipe){.seed = 6 + (uint64_t)index, .scenes = 3});
    Random random = {(uint64_t)index};
    for (size_t i = 0, stride = disc.targets.count / TRIED; i < TRIED; i++) {
        const Spot *target = &disc.targets.items[i * stride + random_below(&random, (uint32_t)stride)];
        const json_t *reply = run("reach %s --go", location_of(target)),
                     *stop = json_object_get(reply, "stop");
        ck_assert_msg(json_is_true(json_object_get(reply, "arrived")), "%s", location_of(target));
        ck_assert_str_eq(json_get_text(stop, "record"), target->record);
        ck_assert_int_eq(value_of("pc"), target->pc);
        assert_row_is_at(run("reach ."), target);
    }
    generated_free(&disc);
}

static const json_t *first_of(const json_t *object, const char *key)
{
    return json_array_get(json_object_get(object, key), 0);
}

TEST(a_painted_wall_is_traced_to_its_flag)
{
    Generated disc = open_generated((Recipe){.seed = 8, .scenes = 2});
    const json_t *walk = first_of(run("reach P2[2]"), "walks"), *wall = first_of(walk, "walls"),
                 *key = first_of(wall, "keys");
    ck_assert_str_eq(json_get_text(walk, "way"), "shut");
    ck_assert_str_eq(json_get_text(wall, "instruction"), "wall.fill 100, 100, 100, 100");
    ck_assert_int_eq(json_get_number(key, "value"), 1);
    ck_assert_str_eq(json_get_text(first_of(key, "writers"), "kind"), "set");
    assert_lacks(run_text("reach P2[0]"), "wall");

    run("edit P2[1] wall.clear 100, 100, 100, 100");
    assert_contains(run_text("reach P2[2]"),
                    "opens   wall.clear 100, 100, 100, 100  stepping on tile 12, 12");

    run("set flag[%d] = 1", (int)json_get_number(key, "flag"));
    run("scene zone000");
    ck_assert_str_eq(json_get_text(first_of(run("reach P2[2]"), "walks"), "way"), "open");
    generated_free(&disc);
}
