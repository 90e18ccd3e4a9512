/* Discs in every layout, against what an independent reader found in them. */
#include "games/legaia/formats/lzs.h"
#include "games/legaia/formats/map.h"
#include "games/legaia/isa/listing.h"
#include "games/legaia/isa/program.h"
#include "support/test.h"

static const json_t *expected_blocks(void)
{
    return json_object_get(json_object_get(read_json(data_path("legaia/expected.json")), "disc"), "blocks");
}

static void check_records(int scene, const json_t *records)
{
    const Program *program = the_machine()->program;
    size_t flat = 0, i = 0;
    const json_t *expected = NULL, *pc = NULL;
    ck_assert_int_eq(field_scene(program, scene)->man.total, json_array_size(records));
    json_array_foreach (records, flat, expected) {
        const Record *record = program_record(program, (Location){scene, (int)flat, 0});
        ck_assert(record->offset == json_get_number(expected, "offset") &&
                  record->size == json_get_number(expected, "size") &&
                  record->entry == json_get_number(expected, "pc0"));
        Code code = program_code(program, scene, (int)flat);
        InstructionList rows = flow_linear(&code, record->entry, SIZE_MAX);
        json_array_foreach (json_object_get(expected, "instruction_pcs"), i, pc)
            if (i >= rows.count || rows.items[i].pc != json_integer_value(pc))
                ck_abort_msg("%s: instruction %zu is misplaced", record->label, i);
        array_free(&rows);
    }
}

static void check_scenes(void)
{
    Program *program = the_machine()->program;
    size_t i = 0, j = 0, count = 0;
    const json_t *block = NULL, *man = NULL;
    json_array_foreach (expected_blocks(), i, block) {
        json_array_foreach (json_object_get(block, "mans"), j, man) {
            int scene = program_find_scene(
                program, format("%s.%d", json_get_text(block, "name"), (int)json_get_number(man, "entry")));
            ck_assert_int_ne(scene, NOWHERE);
            ck_assert(bytes_equal(field_scripts_of(program_scene(program, scene)),
                                  read_file(data_path(format("legaia/%s", json_get_text(man, "file"))))));
            const Carrier *carrier = &field_scene(program, scene)->carrier;
            ck_assert_int_eq(carrier->payload_offset, json_get_number(man, "payload_offset"));
            if (carrier->packed) ck_assert_int_eq(carrier->stored_size, json_get_number(man, "lzs_size"));
            check_records(scene, json_object_get(man, "records"));
            count++;
        }
    }
    ck_assert_int_eq(json_array_size(json_object_get(run("info scenes"), "scenes")), count);
}

TEST_EACH(the_fixture_images_hold_the_expected_scenes, 3)
{
    static const char *const names[] = {"disc.cue", "disc.bin", "disc.iso"};
    run("open \"%s\"", data_path(format("legaia/disc/%s", names[index])));
    check_scenes();
}

TEST_EACH(other_sector_layouts_do_too, 3)
{
    static const size_t layouts[][2] = {{2352, 16}, {2336, 8}, {2448, 24}};
    Bytes iso = read_file(data_path("legaia/disc/disc.iso"));
    Buffer image = {0};
    buffer_extend(&image, 150 * layouts[index][0]);
    for (size_t at = 0; at < iso.size; at += SECTOR_SIZE)
        memcpy(buffer_extend(&image, layouts[index][0]) + layouts[index][1], iso.data + at, SECTOR_SIZE);
    write_file("My Game.IMG", buffer_bytes(&image));
    array_free(&image);
    run("open %s", write_text("g.cue", "\xEF\xBB\xBFREM x\r\nfile C:\\discs\\my game.img binary\r\n track 01 "
                                       "MODE2/2352\r\n  INDEX 00 00:00:00\r\n  index 01 00:02:00\r\n"));
    check_scenes();
}

TEST(an_archive_needs_its_names_beside_it)
{
    ck_assert_int_eq(system(format("xz -dc \"%s\" > PROT.DAT", data_path("legaia/disc/PROT.DAT.xz"))), 0);
    assert_contains(run_error("open PROT.DAT"), "CDNAME.TXT");
    write_file("cdname.txt", read_file(data_path("legaia/disc/CDNAME.TXT")));
    run("open PROT.DAT");
    check_scenes();
}

static void check_triggers(Bytes map, TriggerKind kind, size_t first, const json_t *rows)
{
    size_t i = 0;
    const json_t *row = NULL;
    json_array_foreach (rows, i, row) {
        Trigger trigger;
        ck_assert(map_trigger(map, kind, first + i, &trigger));
        for (size_t byte = 0; byte < sizeof trigger; byte++)
            ck_assert_int_eq(((const uint8_t *)&trigger)[byte],
                             json_integer_value(json_array_get(row, byte)));
    }
}

TEST(maps_hold_the_expected_triggers)
{
    open_fixture_scene("");
    const Archive *archive = &field_program(the_machine()->program)->archive;
    size_t i = 0;
    const json_t *block = NULL;
    json_array_foreach (expected_blocks(), i, block) {
        const json_t *kinds = json_object_get(block, "map_triggers");
        Buffer map = {0};
        ck_assert(block_read_map(archive, archive_block(archive, json_get_text(block, "name")), &map) ==
                  json_is_integer(json_object_get(block, "map_entry")));
        check_triggers(buffer_bytes(&map), TRIGGER_TELEPORT, 0, json_object_get(kinds, "kind0"));
        check_triggers(buffer_bytes(&map), TRIGGER_RECORD, 0, json_object_get(kinds, "kind1"));
        check_triggers(buffer_bytes(&map), TRIGGER_RECORD, json_array_size(json_object_get(kinds, "kind1")),
                       json_object_get(block, "pch_triggers"));
        array_free(&map);
    }
}

TEST(every_scene_runs_to_a_rest)
{
    open_fixture_scene("");
    size_t i = 0;
    const json_t *scene = NULL, *scenes = json_object_get(run("info scenes"), "scenes");
    json_array_foreach (scenes, i, scene) {
        const char *name = json_get_text(scene, "name");
        open_fixture_scene(format("%s.%d", name, (int)json_get_number(scene, "entry")));
        run_to(same(name, "harbor") || same(name, "opdawn") ? "stuck" : "idle", "continue");
    }
}

TEST(a_copy_can_read_what_it_has_just_written)
{
    uint8_t output[8];
    size_t used = 0;
    ck_assert(lzs_unpack(bytes_of_string("\x03\x41\x42\xEE\xF3"), output, sizeof output, &used));
    ck_assert_mem_eq(output, "ABABABAB", sizeof output);
    ck_assert(!lzs_unpack(bytes_of_string("\x03\x41\x42\xEE"), output, sizeof output, &used));
}

TEST(bad_files_are_named_with_their_cause)
{
    Bytes disc = read_file(data_path("legaia/disc/disc.bin")),
          man = read_file(data_path("legaia/man/harbor.6.man"));
    assert_contains(run_error("open missing.bin"), "missing.bin: No such file");
    assert_contains(run_error("open %s", write_text("empty", "")), "empty: the file is empty");
    assert_contains(run_error("open %s", write_file("half.bin", bytes_slice(disc, 0, disc.size / 2))),
                    "half.bin: the image is cut short");
    assert_contains(run_error("open %s", write_file("cut.man", bytes_slice(man, 0, 440))),
                    "cut.man: offset 0x19e: section 0 passes the end");
    assert_contains(
        run_error("open %s", write_text("g.cue", "FILE \"gone.bin\" BINARY\nTRACK 01 MODE2/2352\n")),
        "gone.bin");
    assert_contains(run_error("open %s", write_file("g.ecm", (Bytes){(const uint8_t *)"ECM\0\1", 5})),
                    "unecm");
    assert_contains(run_error("open %s", write_text("raw", "\x26\x01\x02")), "--vm field");
    assert_contains(run_error("open \"%s\" harbour", data_path("legaia/disc/disc.cue")),
                    "did you mean `harbor`?");
    assert_contains(run_error("open --hex 5"), "odd number");
}

TEST(one_bad_record_hides_no_other)
{
    Buffer man = {0};
    buffer_add(&man, read_file(data_path("legaia/man/harbor.6.man")));
    man.items[MAN_TABLE + 3 * 4 + 2] = 0x7F;
    assert_contains(run_text("open %s", write_file("bad.man", buffer_bytes(&man))), "bad:P1[2] is damaged");
    array_free(&man);
    assert_contains(run_text("list P1[1]"), "Take this pass");
    run_to("stuck", "continue");
}
