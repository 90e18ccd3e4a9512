/* The `retail` rule of `check`, on archives that have the real game's names and little else. */
#include "games/legaia/formats/clips.h"
#include "games/legaia/isa/program.h"
#include "games/legaia/state/ram.h"
#include "support/legaia_game.h"
#include "support/made_archive.h"
#include "support/test.h"

static MadeArchive begin_disc(void)
{
    MadeArchive entries = {0};
    made_block(&entries, "init_data");
    made_filler(&entries, 3);
    return entries;
}

/* `grids` may be null. The two lists of rows are emptied. */
static void add_map(MadeArchive *entries, const uint8_t *grids, Buffer *teleports, Buffer *starts)
{
    Buffer *out = made_entry(entries);
    size_t end = out->count + MAP_FILE_SIZE;
    buffer_extend(out, MAP_TRIGGERS);
    if (grids) memcpy(out->items + out->count - MAP_TRIGGERS, grids, MAP_TRIGGERS);
    made_triggers(out, teleports, starts);
    buffer_extend(out, end - out->count);
}

static void add_scene(MadeArchive *entries, const char *name, const char *source)
{
    made_block(entries, name);
    made_filler(entries, entries->starts.count + 3);
    made_bundle(made_entry(entries), (MadeAsset[]){{ASSET_MAN, made_man(source)}, {0}});
}

/* The rule's warnings and the notes, each between line breaks. Other rules may find errors. */
static const char *report(void)
{
    Reply reply = session_execute_whole(the_session(), "check");
    Text text = {0};
    size_t i = 0;
    const json_t *row = NULL;
    json_array_foreach (json_object_get(reply.data, "findings"), i, row)
        if (same(json_get_text(row, "rule"), "retail"))
            text_printf(&text, "\n%s\n", json_get_text(row, "message"));
    json_array_foreach (json_object_get(reply.data, "notes"), i, row)
        text_printf(&text, "\n%s\n", json_string_value(row));
    const char *result = format("%s", text_string(&text));
    array_free(&text);
    reply_free(&reply);
    return result;
}

static void assert_differs(const char *text, const char *what, const char *found, const char *retail)
{
    assert_contains(text, format("\n%s: %s, where the retail disc has %s\n", what, found, retail));
}

static void assert_agrees(const char *text, const char *what)
{
    assert_lacks(text, format("\n%s: ", what));
}

TEST(other_discs_are_not_compared)
{
    open_fixture_scene("");
    assert_lacks(report(), "retail");
    assert_lacks(report(), "figures");
}

TEST(two_names_may_share_a_number)
{
    MadeArchive entries = begin_disc();
    add_scene(&entries, "town01", ".bits 0x100\n.record P0\n.record P1\nyield\n.record P1\n");
    add_scene(&entries, "suimon",
              format("%s%s%s", repeated(".record P0\n", 10), repeated(".record P1\n", 7),
                     repeated(".record P2\n", 3)));
    for (int i = 0; i < 122; i++) {
        made_block(&entries, format("n%d", i));
        made_filler(&entries, entries.starts.count + (i > 0));
    }
    const char *size = format("%zu", entries.names.count);
    made_archive_open(&entries);
    const char *text = report();
    assert_agrees(text, "names in CDNAME.TXT");
    assert_agrees(text, "numbers in CDNAME.TXT");
    assert_differs(text, "bytes in CDNAME.TXT", size, "2551");
    assert_differs(text, "entries", "132", "1235");
    assert_differs(text, "scenes", "2", "101");
    assert_agrees(text, "entry of town01's scripts");
    assert_differs(text, "entry of map01's scripts", "none", "88");
    assert_differs(text, "records in town01", "1 2 0", "36 53 39");
    assert_agrees(text, "records in suimon");
    assert_differs(text, "world maps", "town01", "map01 map02 map03");

    long differences = 0;
    for (const char *at = text; (at = strstr(at, "where the retail")); at++)
        differences++;
    const char *last = memrchr(text, '\n', strlen(text) - 1);
    long agreed = strtol(last, NULL, 10);
    ck_assert_int_gt(agreed, 0);
    assert_contains(last, format("%ld of %ld figures agree", agreed, agreed + differences));
}

TEST(maps_are_measured)
{
    static uint8_t grids[MAP_TRIGGERS] = {[32 + 0x12] = 4};
    Buffer teleports = {0}, starts = {0};
    for (int x = 0; x < 3; x++)
        grids[MAP_CELLS + 2 * x] = 1;
    made_row(&starts, 0, 0, 0, 0);
    made_row(&starts, 1, 0, 0, 0);
    made_row(&starts, 29, 91, 3, 1);
    made_row(&teleports, 5, 5, 1, 1);
    MadeArchive entries = begin_disc();
    made_block(&entries, "town01");
    add_map(&entries, grids, &teleports, &starts);
    made_stream(
        made_entry(&entries),
        (MadeAsset[]){{ASSET_MAN, made_man(".record P0\nyield\n")}, {ASSET_CLIPS, made_clips(69, 1)}, {0}});

    made_block(&entries, "uru");
    for (int x = 0; x < 4; x++)
        made_row(&starts, x / 2, 0, 0, 1);
    made_row(&starts, 9, 9, 0, 0);
    made_row(&teleports, 5, 5, 1, 1);
    made_row(&teleports, 6, 5, 1, 1);
    add_map(&entries, NULL, &teleports, &starts);
    made_row(&starts, 1, 0, 0, 1);
    made_row(&starts, 2, 0, 0, 1);
    made_triggers(made_entry(&entries), &teleports, &starts);

    made_block(&entries, "town0c");
    grids[MAP_WALLS + 20 * MAP_TILES + 26] = grids[MAP_WALLS + 20 * MAP_TILES + 14] = 0xF0;
    add_map(&entries, grids, &teleports, &starts);
    made_archive_open(&entries);
    const char *text = report();
    assert_differs(text, "maps", "3", "101");
    assert_differs(text, ".PCH files", "1", "97");
    assert_differs(text, "teleports", "3", "2330");
    assert_differs(text, "scenes with teleports", "2", "73");
    assert_differs(text, "trigger tiles in uru", "3", "118");
    assert_differs(text, "placed objects in town01", "3", "46");
    assert_differs(text, "object contexts in town01", "2", "37");
    assert_agrees(text, "rows that start P2[3] from tile 29, 91 in town01");
    assert_agrees(text, "clips in town01");
    assert_differs(text, "bytes of clips in town01", "1936", "96448");
    assert_agrees(text, "a walk to 3386, 2606 in town0c");
    assert_differs(text, "a walk to 1838, 2526 in town0c", "an earlier stop", "a stop");
}

TEST(instructions_are_counted_through_text_and_dead_code)
{
    MadeArchive entries = begin_disc();
    add_scene(&entries, "town01",
              ".record P0\n31 11\nb1 f8 11\n31 12\n.record P1\n"
              "text \"LR L9 ?\"\nchoice.2 a, a\ntext \"1\"\ntext \"2\"\n"
              "a: 34 05 ff ff ff 41 00\nscene.change 3, \"town01\", 1, 1, 0\nb: jump b\n4c ea\n"
              "scene.change 3, \"town01\", 1, 1, 0\n3e 63 00\n3e ff 00\n4c 39\n4c 52 01\n"
              "49 04 08 04 04 38 01\n49 04 07 00 07 38 01\n"
              "20\n4c 39\n4c 52 01\n");
    add_scene(&entries, "uru",
              format(".record P1\n%s4c 52 01\n4c e2 07 00 00 00\n49 02 00 00 00 00 00\n",
                     repeated("4c cf 00 00\n", 50)));
    made_archive_open(&entries);
    const char *text = report();
    assert_differs(text, "instructions 3f", "2", "498");
    assert_differs(text, "instructions 3f after a fade to white", "1", "446");
    assert_differs(text, "records with 4c ea", "town01:P1[0]", "map01:P2[39] map02:P1[2] map03:P2[9]");
    assert_differs(text, "scenes with 4c ea after a jump to itself", "town01", "map01 map03");
    assert_differs(text, "instructions 3e below 100", "1", "10");
    assert_differs(text, "instructions 4c 39", "2", "323");
    assert_differs(text, "instructions 4c 52", "2", "70");
    assert_differs(text, "files with 4c 52", "2", "25");
    assert_differs(text, "instructions 49 04", "2", "24");
    assert_differs(text, "instructions 49 04 with 8 flags from 0x138", "1", "24");
    assert_differs(text, "places with 49 02", "uru:P1[0]+0xd6", "doman:P1[18]+0x768");
    assert_differs(text, "instructions 31 11", "2", "26");
    assert_agrees(text, "partitions with 31 11");
    assert_agrees(text, "instructions 4c cf");
    assert_agrees(text, "scenes with 4c cf");
}

TEST(setters_leave_out_what_is_no_part_of_the_story)
{
    MadeArchive entries = begin_disc();
    add_scene(&entries, "town01",
              ".record P1\nflag.jump_if_set 0x5a0, a\na: flag.set 0x193\nyield\n.record P1\n"
              "top: text \"?\"\nchoice.2 on, off\ntext \"On\"\ntext \"Off\"\n"
              "on: flag.set 0x1be\nflag.set 0x482\njump top\noff: flag.clear 0x1be\njump top\n");
    add_scene(&entries, "other7", ".record P1\nflag.set 0x1be\nyield\n");
    add_scene(&entries, "geremi", ".record P2\nflag.set 0x1be\nflag.set 0x1be\nyield\n");
    add_scene(&entries, "map01", ".record P2 unless=[0x482]\nyield\n");
    made_archive_open(&entries);
    const char *text = report();
    assert_agrees(text, "records that set flag 0x1be");
    assert_differs(text, "records that set flag 0x193", "town01:P1[0]", "vozz:P1[7]");
    assert_differs(text, "records that set flag 0x482", "town01:P1[1]", "none");
    assert_differs(text, "records that test flag 0x5a0", "town01:P1[0]", "none");
    assert_agrees(text, "cutscenes in map01 that flag 0x482 shuts off");
}

TEST(bytes_are_compared_at_their_offsets)
{
    enum { FIRST_INSTRUCTION = 0x2B + 3 + 2 };
    const char *lines =
        repeated("31 00 31 00 31 00 31 00 31 00 31 00 31 00 31 00\n", (0xDA4 - FIRST_INSTRUCTION) / 16);
    MadeArchive entries = begin_disc();
    add_scene(&entries, "town01", ".record P0\nyield\n");
    add_scene(&entries, "vozz", format(".record P0\n%s31 00 31 00\n52 ac 51 93\nyield\n", lines));
    add_scene(&entries, "urudre1", format(".record P0\n%s%syield\n", lines, lines));
    made_archive_open(&entries);
    const char *text = report();
    assert_agrees(text, "bytes at 0xda4 of vozz");
    assert_differs(text, "bytes at 0x1804 of urudre1", "31", "3f");
    assert_differs(text, "bytes at 0x47a3 of kor", "none", "49 04");
}

static MadeAsset clips_in_memory(uint32_t pointer)
{
    Bytes bank =
        bytes_from((Bytes){the_machine()->bytes, RAM_SIZE}, (size_t)value_of("u32[%u]", pointer) % RAM_SIZE);
    return (MadeAsset){ASSET_CLIPS,
                       read_file(write_file("bank", bytes_slice(bank, 0, clip_bank_size(bank))))};
}

TEST(a_real_state_in_teien_has_the_reported_figures)
{
    open_real_state("stub");
    assert_contains(report(), "\n6 of 6 figures agree");

    MadeAsset man = {ASSET_MAN, field_scripts_of(program_scene(the_machine()->program, 0))};
    MadeArchive entries = begin_disc();
    add_scene(&entries, "town01", ".record P0\nyield\n");
    made_block(&entries, "teien");
    buffer_add(made_entry(&entries), field_scene(the_machine()->program, 0)->prescript);
    made_bundle(made_entry(&entries), (MadeAsset[]){man, clips_in_memory(0x8007B888), {0}});
    made_block(&entries, "rest");
    made_filler(&entries, 876);
    made_bundle(made_entry(&entries), (MadeAsset[]){{2}, clips_in_memory(0x8007B75C), {0}});
    made_archive_open(&entries);
    const char *text = report();
    assert_lacks(text, "teien");
    assert_lacks(text, "party");
    assert_differs(text, "instructions 3f after a fade to white", "2", "446");
}
