/* Adding records and doors to a scene, and opening its source with the disc. */
#include "games/legaia/formats/map_rows.h"
#include "games/legaia/isa/program.h"
#include "program/record_names.h"
#include "support/made_archive.h"
#include "support/test.h"

#define DISC data_path("legaia/disc/disc.cue")

/* Every way in which a number stands for a record. */
static const char square[] = ".record P0 gate\nyield\n"
                             ".record P1\ntop: yield\njump top\n"
                             ".record P1 cat clip=1 x=3 z=3\nwait 1\nyield\n"
                             ".record P1 dog clip=1 x=4 z=4\nwait 2\nwait 3\nyield\n"
                             ".record P2 first\n@dog turn.to_actor 9, cat\n@gate effect.spawn spark\n"
                             "talk.trio cat, dog, cat, 0, second\nscript.spawn second\nyield\n"
                             ".record P2 second\nflag.set 0x200\nyield\n"
                             ".record IDLE actors=[dog]\nidle.otherwise\nidle.wait 9\nidle.restart\n"
                             ".record FX[1] flash\nfx.store_actor dog, 0\nfx.halt\n"
                             ".record FX[2] spark\nfx.spawn flash\nfx.wait 5\nfx.halt\n"
                             ".section 0\n.byte 8, 4, 12, 0, 0, 0\n";

static void open_square(void)
{
    MadeArchive entries = {0};
    SCOPED MadeMap *map = allocate(1, sizeof *map);
    made_map_trigger(map, 10, 10, 1);
    made_map_object(map, 20, 20, 0);
    made_scene(&entries, "square", square, map, (Bytes){0});
    made_archive_open(&entries);
    run("disasm square -o square.s");
}

static const char *patched_listing(void)
{
    run("patch square square.s -o new.dat");
    ck_assert_int_eq(rename("new.dat", "PROT.DAT"), 0);
    run("open PROT.DAT square");
    return run_text("disasm");
}

static const char insertions[] = "s/^.record P0\\[0\\]/.record P0 well\\nwait 70\\nyield\\n&/;"
                                 "s/^.record P1\\[1\\]/.record P1 hen\\ntext \"Cluck\"\\nyield\\n&/;"
                                 "s/^.record P2\\[0\\]/.record P2 dawn\\nbgm.start 5\\nyield\\n&/;"
                                 "s/^.record FX\\[1\\]/.record FX\\nfx.wait 77\\nfx.wait 78\\nfx.halt\\n&/";

static void assert_all_followed(const char *listing)
{
    static const char *const lines[] = {"@actor_3 turn.to_actor 9, actor_2",
                                        "@object_1 effect.spawn effect_3",
                                        "talk.trio actor_2, actor_3, actor_2, 0, cutscene_2",
                                        "script.spawn cutscene_2",
                                        "actors=[actor_3]",
                                        "fx.store_actor actor_3, 0",
                                        "fx.spawn effect_2",
                                        ".trigger 10, 10, cutscene_2",
                                        ".object 20, 20, object_1"};
    for (size_t i = 0; i < COUNT(lines); i++)
        assert_contains(listing, lines[i]);
}

TEST(a_record_of_each_sort_can_be_inserted_and_nothing_is_redirected)
{
    open_square();
    change_file("square.s", insertions);
    assert_all_followed(patched_listing());
    run("move 10 10");
    run("continue");
    ck_assert_int_eq(value_of("flag[0x200]"), 1);
}

TEST(the_rows_of_the_disc_follow_source_that_lists_none)
{
    open_square();
    change_file("square.s", format("%s;/^.map/d;/^.trigger/d;/^.object/d", insertions));
    assert_all_followed(patched_listing());
}

TEST(a_row_cannot_lose_its_record)
{
    open_square();
    write_text("square.s", square);
    change_file("square.s", "/^.record P2 second/,+2d;/talk.trio/d;/script.spawn/d");
    assert_contains(run_error("patch square square.s -o new.dat"),
                    "square.s:1:1: the map's tile 10, 10 has P2[1], which this source no longer has");
}

static const struct {
    const char *change, *message;
} stale_numbers[] = {
    {"s/^@dog/@3/", "0x03 in P2[0] was the number of P1[2], which now has another; write `dog`"},
    {"s/^script.spawn second/44 05/", "0x05 in P2[0] was the number of P2[1]"},
    {"s/^@dog/.name context 3 hound\\n@hound/", "0x03 in P2[0] was the number of P1[2]"},
    {"s/actors=.dog./actors=[3]/", "0x03 in IDLE[0] was the number of P1[2]"},
    {"/^.record FX/,+2d;/fx/d;/effect.spawn/d", "1 in FX[1] was the number of P1[2]"},
};

TEST_EACH(a_number_that_would_change_its_meaning_is_refused, COUNT(stale_numbers))
{
    open_square();
    write_text("square.s", square);
    change_file("square.s", format("s/^.record P1 cat/.record P1 hen\\ntext \"Cluck\"\\nyield\\n&/;%s",
                                   stale_numbers[index].change));
    assert_contains(run_error("patch square square.s -o new.dat"), stale_numbers[index].message);
    ck_assert(!path_exists("new.dat"));
}

TEST(an_actor_added_to_source_with_numbers_never_redirects_a_cutscene)
{
    write_file("add_npc.s", read_file(data_path("legaia/source/add_npc.s")));
    Ran ran = run_program("patch \"%s\" harbor add_npc.s -o n.ppf", DISC);
    ck_assert_int_eq(ran.status, 1);
    ck_assert_str_eq(ran.err, "add_npc.s:33:5: 0x06 in P1[0] was the number of P2[1], which now has another; "
                              "give `.record P2[1]` a name, and write that\n");

    static const char *const mendings[] = {"s/spawn 0x06/spawn 0x07/",
                                           "s/spawn 0x07/spawn intro/;s/^.record P2\\[1\\]/& intro/"};
    for (size_t i = 0; i < COUNT(mendings); i++) {
        change_file("add_npc.s", mendings[i]);
        ck_assert_int_eq(run_program("patch \"%s\" harbor add_npc.s -o n.ppf --force", DISC).status, 0);
        run("open \"%s\" harbor --patch n.ppf", DISC);
        ck_assert_str_eq(json_get_text(run_to("stuck", "continue"), "record"), "P2[1]");
    }
}

static const struct {
    const char *source, *message;
} mistakes[] = {
    {".record P1[0]\n@1 yield\n.record P1\n.record P1[1]",
     "test.s:2:1: a new record has moved P1[1] to P1[2]"},
    {".record P1\n.record P1[0]", "test.s:2:9: P1[0] is the system script"},
    {".record P1\n.record P2[0]\n.record P2[2]", "test.s:3:9: P2[1] is missing"},
    {".record P2[0]\n.record P2[0]", "test.s:2:9: P2[0] is already defined"},
    {".record P1\n.record FX[2]\n.record FX[1]", "test.s:3:9: the records of FX must be in order"},
    {".record P1\n.record P1 cat\neffect.spawn cat", "test.s:3:14: `cat` is not an effect"},
    {".record P1\n.record P1 cat\n.trigger 1, 1, cat", "test.s:3:16: `cat` is not a cutscene"},
    {".record P2 a\n.trigger 1..3, 1, a\n.trigger 2, 1, a", "test.s:3:10: tile 2, 1 has a row at test.s:2"},
    {".record P2 a\n.trigger 128, 1, a", "test.s:2:10: the map's tiles are from 0 to 127"},
    {".record P2 a\n.teleport 1.5, 1, 2, 2", "a row is for a whole tile"},
    {".record P2 a\n.trigger 0..127, 0..127, a", "a map may have 2560 rows"},
};

TEST_EACH(a_mistake_is_named_with_its_place, COUNT(mistakes))
{
    assert_contains(run_error("asm %s -o out.man", write_text("test.s", mistakes[index].source)),
                    mistakes[index].message);
}

TEST(records_are_named_after_their_labels)
{
    open_source(
        ".record P1\n.record P1 label=\"OLD MAN\"\n.record P1 label=\"ノア\"\n.record P1 label=\"ノア\"\n"
        ".record P1 label=\"しょっぷ２\"\n.record P1 label=\"宝箱\"\n.record P1 label=\"PLAYER\"\n"
        ".record P1 actor_5\n.record P2 label=\"ティーチャー\"");
    static const char *const expected[] = {"system",   "old_man",  "noa",     "noa_3", "shoppu2",
                                           "actor_5_", "player_6", "actor_5", "ticha"};
    SCOPED_BY(strings_free) StringList names = scene_record_names(the_machine()->program, 0);
    for (size_t i = 0; i < COUNT(expected); i++)
        ck_assert_str_eq(names.items[i], expected[i]);
}

/* Doors. */

static const char door[] = ".record P2 way_out\nscene.change 15, \"quarry\", 69, 64, 2\nyield\n"
                           ".trigger 50..51, 50, way_out\n.teleport 9, 9, 20.5, 22\n";

static void write_harbor_with_door(void)
{
    open_fixture_scene("harbor");
    write_text("harbor.s", format("%s%s", run_text("disasm"), door));
}

static void assert_doors_work(void)
{
    run("set flag[0x140] = 1");
    run("continue");
    run("move 9 9");
    run("continue");
    ck_assert_int_eq(value_of("ctx[player].x"), 20 * 128 + 128);
    ck_assert_int_eq(value_of("ctx[player].z"), 22 * 128 + 64);
    run("move 51 50");
    run("continue");
    ck_assert_str_eq(program_scene(the_machine()->program, machine_scene(the_machine()))->name, "quarry");
}

TEST(a_new_door_works_in_source_and_in_its_patch)
{
    write_harbor_with_door();
    run("open \"%s\" harbor.s", DISC);
    assert_doors_work();
    run("patch -o door.ppf");
    run("open \"%s\" harbor --patch door.ppf", DISC);

    /* The game looks for a row only on a marked cell, though the stub does not. */
    const Program *program = the_machine()->program;
    SCOPED Buffer map = {0};
    field_read_map(field_program(program), field_scene(program, machine_scene(the_machine())), &map);
    ck_assert(bytes_le(buffer_bytes(&map), MAP_CELLS + 2 * (50 * MAP_TILES + 51), 2) & CELL_HAS_TRIGGER);
    ck_assert(bytes_le(buffer_bytes(&map), MAP_CELLS + 2 * (9 * MAP_TILES + 9), 2) & CELL_HAS_TRIGGER);
    assert_doors_work();
}

TEST(rows_with_no_map_line_add_to_the_discs)
{
    write_harbor_with_door();
    change_file("harbor.s", "/^.map/,/^$/d;$a.teleport 20, 21, 1, 2");
    run("open \"%s\" harbor.s", DISC);
    const char *listing = run_text("disasm");
    assert_contains(listing, ".teleport 20, 21, 1, 2\n.teleport 9, 9, 20.5, 22\n.object 30, 12, door\n");
    assert_contains(listing, ".trigger 25..26, 46, exit");

    change_file("harbor.s", "/^.teleport/d");
    run("reload");
    assert_contains(run_text("disasm"), ".teleport 20, 21, 30, 30.5\n.object");
    change_file("harbor.s", "$a.trigger 30, 12, way_out");
    assert_contains(run_error("reload"), "gives an object its script");
}

TEST(a_trigger_works_with_no_disc)
{
    open_source(
        ".record P1\ntop: yield\njump top\n.record P2 trap\nflag.set 0x200\nyield\n.trigger 5, 6, trap\n");
    run("continue");
    run("move 5 6");
    run("continue");
    ck_assert_int_eq(value_of("flag[0x200]"), 1);
}

TEST(a_new_door_goes_into_a_game_in_progress)
{
    write_harbor_with_door();
    run("open \"%s\" harbor.s --state \"%s\"", DISC, data_path("legaia/states/frozen.mc0"));
    run("set gflag[5] = 0");
    assert_doors_work();

    change_file("harbor.s", "s/^.record P1\\[1\\]/.record P1\\nyield\\n&/");
    const char *state = data_path("legaia/states/frozen.mc0");
    assert_contains(run_error("open \"%s\" harbor.s --state \"%s\"", DISC, state),
                    "GAME harbor --source FILE");
    run("open \"%s\" harbor --source harbor.s --state \"%s\"", DISC, state);
}

TEST(the_two_files_of_a_scene_share_their_map)
{
    open_fixture_scene("");
    run("disasm quarry2.25 -o drained.s");
    change_file("drained.s", "$a.teleport 1, 2, 3, 4");
    run("open \"%s\" drained.s", DISC);
    ck_assert_int_eq(program_scene(the_machine()->program, machine_scene(the_machine()))->entry, 25);
    assert_contains(run_text("disasm quarry2.24"), ".teleport 1, 2, 3, 4");
    change_file("drained.s", "s/^.record P2\\[0\\]/.record P2\\nyield\\n&/");
    assert_contains(run_error("reload"), "share its map and its effects");
}

TEST(random_rows_come_back_from_a_map)
{
    open_fixture_scene("harbor");
    const Program *program = the_machine()->program;
    Random random = {1};
    for (int round = 0; round < 50; round++) {
        SCOPED Buffer map = {0}, rows = {0};
        field_read_map(field_program(program), field_scene(program, machine_scene(the_machine())), &map);
        uint32_t regions = map_regions_at(buffer_bytes(&map), 30, 30);
        array_push(&rows, true);
        for (uint32_t count = random_below(&random, 2400); count; count--)
            rows_add(&rows, (MapRow){(uint8_t)random_below(&random, 2),
                                     {(uint8_t)random_below(&random, 60), (uint8_t)random_below(&random, 60),
                                      .record = (uint8_t)count, 1}});
        ck_assert(map_put_rows(&map, buffer_bytes(&rows)));
        ck_assert_int_eq(map_regions_at(buffer_bytes(&map), 30, 30), regions);
        for (size_t i = 0; i < rows_count(buffer_bytes(&rows)); i += 37) {
            MapRow row =
                rows_at(buffer_bytes(&rows), rows_find(buffer_bytes(&rows), rows_at(buffer_bytes(&rows), i)));
            Trigger found;
            ck_assert(map_trigger_at(buffer_bytes(&map), row.kind, row.trigger.x, row.trigger.z, &found));
            ck_assert_int_eq(found.record, row.trigger.record);
        }
    }
}

/* With the disc. */

TEST(source_opens_in_place_of_its_scene_with_its_names_and_comments)
{
    open_fixture_scene("");
    run("disasm harbor -o harbor.s");
    run("disasm quarry -o quarry.s");
    change_file("harbor.s", "s/^.record P1\\[1\\] ferry/; He rows\\n; all day.\\n.record P1[1] charon/;"
                            "s/gold.add 250.*/pays: gold.add 9 ; the fare/");
    change_file("quarry.s", "s/Chalk/Slate/");
    run("open \"%s\" harbor.s --source quarry.s", DISC);
    assert_contains(run_text("list charon.pays 1"), "gold.add 9  ; the fare");
    assert_contains(run_text("disasm"), "; He rows all day.\n.record P1[1] charon");
    assert_lacks(run_text("list charon"), "+0x0f\n");
    assert_contains(run_text("info scenes"), "Slate Quarry");
    assert_contains(run_text("break quarry.s:6"), "quarry:");
    assert_contains(run_error("undo"), "no edit");
    assert_contains(run_text("patch -o mod.ppf"), "Changed: harbor, quarry.");

    assert_contains(run_program("check \"%s\" harbor.s", DISC).out, "\nharbor.s:");
    ck_assert_int_eq(run_program("patch \"%s\" harbor.s --source quarry.s -o same.ppf", DISC).status, 0);
    ck_assert(bytes_equal(read_file("same.ppf"), read_file("mod.ppf")));
    assert_contains(run_error("open \"%s\" harbor.s --source harbor.s", DISC), "harbor is given twice");
    assert_contains(run_error("open \"%s\" \"%s\"", DISC, data_path("legaia/source/town.s")),
                    "town.s:2:8: source takes the place of the scene of its name: unknown scene `brook`");
}

TEST(reload_takes_up_an_included_file_and_keeps_the_edits_of_other_scenes)
{
    open_fixture_scene("");
    run("disasm harbor -o harbor.s");
    change_file("harbor.s", "s/gold.add 250.*/pays: gold.add FARE/;1i.include \"fare.inc\"");
    write_text("fare.inc", ".const FARE 9\n");
    run("open \"%s\" harbor.s", DISC);
    run("break ferry.pays");
    run("edit quarry:P0[0]+0x0e flag.set 5");
    write_text("fare.inc", ".const FARE 77\n");
    run("reload");
    assert_contains(run_text("list ferry.pays 1"), "gold.add 77");
    assert_contains(run_text("info breakpoints"), "P1[1]+0x36");
    assert_contains(run_text("patch -o mod.ppf"), "Changed: harbor, quarry.");
}

TEST(an_edit_adds_no_names_of_its_own)
{
    open_fixture_scene("harbor");
    run("edit P1[1]+0x36 gold.add 1");
    assert_contains(run_error("break object_1"), "unknown location");
}

TEST(an_unused_row_does_not_come_to_life_unseen)
{
    write_text("doors.s", ".record P1\nyield\n.record P2 a\nyield\n.record P2 b\nyield\n.map\n"
                          ".trigger 5, 6, a\n.trigger 5, 6, b unused\n");
    run("open doors.s");
    change_file("doors.s", "/6, a/d");
    assert_contains(run_error("reload"), "doors.s:8:10: no row above has tile 5, 6");
}

TEST(diff_follows_records_to_their_new_numbers)
{
    write_text("old.s", ".record P1\nyield\n.record P1 label=\"A\"\nflag.set 1\nyield\n"
                        ".record P1 label=\"B\"\ngold.add 2\nyield\n");
    write_text("new.s", ".record P1\nyield\n.record P1 label=\"B\"\ngold.add 2\nyield\n");
    const char *rows = run_program("diff old.s new.s --code-only").out;
    assert_contains(rows, "flag.set 0x001");
    assert_contains(rows, "bytes, was P1[2]");
    assert_lacks(rows, "gold.add");
}
