/* The disassembler and the assembler. */
#include "games/legaia/formats/map_rows.h"
#include "games/legaia/isa/listing.h"
#include "games/legaia/source/assemble.h"
#include "support/field_script.h"

static void assert_round_trip(const Program *program, int scene, bool linear)
{
    Text source = {0};
    field_disassemble(program, scene, &(ListingOptions){linear}, &source);
    Error error;
    FieldProgram *again = field_assemble("again.s", text_bytes(&source), REGION_US, &error);
    if (!again) ck_abort_msg("%s in:\n%.3000s", error.message, text_string(&source));
    SceneFiles old = scene_files_of(buffer_bytes(&program_scene(program, scene)->bytes)),
               new = scene_files_of(buffer_bytes(&program_scene(&again->base, 0)->bytes));
    SCOPED Buffer map = {0}, changed = {0};
    field_read_map(field_program(program), field_scene(program, scene), &map);
    buffer_add(&changed, buffer_bytes(&map));
    if (!bytes_equal(old.scripts, new.scripts) || !bytes_equal(old.prescript, new.prescript) ||
        !map_put_rows(&changed, new.rows) || !bytes_equal(buffer_bytes(&map), buffer_bytes(&changed)))
        ck_abort_msg("other bytes come from:\n%.3000s", text_string(&source));
    program_release(&again->base);
    array_free(&source);
}

TEST(every_scene_of_the_disc_survives)
{
    open_fixture_scene("");
    IntList scenes = program_all_scenes(the_machine()->program);
    ck_assert_int_eq(scenes.count, 10);
    array_each (scene, &scenes)
        for (int linear = 0; linear < 2; linear++)
            assert_round_trip(the_machine()->program, *scene, linear);
    array_free(&scenes);
}

TEST_EACH(random_bytes_survive, REGION_COUNT)
{
    static const uint8_t common[] = {0x4C, 0x4C, 0xCC, 0x1F, 0x43, 0x4E, 0x35, 0x36,
                                     0x49, 0x45, 0x00, 0x01, 0x02, 0x27, 0x82};
    Random random = {(uint64_t)index};
    for (int round = 0; round < 40; round++) {
        uint8_t bytes[2000];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = random_below(&random, 3) ? (uint8_t)random_below(&random, 256)
                                                : common[random_below(&random, COUNT(common))];
        FieldProgram *program = field_program_new("random", (Region)index);
        field_program_add_code(program, "random", (Bytes){bytes, sizeof bytes});
        assert_round_trip(&program->base, 0, round % 2);
        program_release(&program->base);
    }
}

TEST(damaged_scenes_survive)
{
    Bytes original = read_file(data_path("legaia/man/harbor.6.man"));
    Random random = {1};
    int accepted = 0;
    for (int round = 0; round < 200; round++) {
        Buffer bytes = {0};
        buffer_add(&bytes, original);
        for (int i = 0; i < 6; i++)
            bytes.items[random_below(&random, i ? (uint32_t)bytes.count : 0x43)] =
                (uint8_t)(random_below(&random, 2) * random_below(&random, 256));
        FieldProgram *program = field_program_new("damaged", REGION_US);
        Error error;
        if (field_program_add_man(program, "damaged", NOWHERE, (SceneFiles){buffer_bytes(&bytes)}, &error) ==
                0 &&
            ++accepted)
            assert_round_trip(&program->base, 0, false);
        program_release(&program->base);
        array_free(&bytes);
    }
    ck_assert_int_gt(accepted, 100);
}

TEST(random_scenes_survive)
{
    for (Random random = {0}; the_session()->last_serial < 30;) {
        open_source(random_field_scene(&random));
        assert_round_trip(the_machine()->program, 0, false);
    }
}

TEST(dialogue_is_never_code_and_unreached_bytes_are_data)
{
    open_source(".record P1\ntext \"Spot a tap\"\njump end\n.byte 0x51, 0x42\nend: yield\n");
    const char *source = run_text("disasm");
    assert_contains(source, "text \"Spot a tap\"");
    assert_contains(source, ".byte 0x51, 0x42");
    assert_lacks(source, "flag.");
    assert_contains(run_text("disasm --linear"), "flag.set 0x142");
}

static const char *assembled(const char *source)
{
    run("asm %s -o out.bin", write_text("test.s", source));
    Text hex = {0};
    text_add_bytes(&hex, read_file("out.bin"), "");
    const char *result = format("%s", text_string(&hex));
    array_free(&hex);
    return result;
}

static const char *const untranslated = ".record P1\nidle: yield\njump idle\n.record P1\ntop:\n"
                                        "text.japanese \"{item 0x77}です\"\nchoice.2 yes, top\n"
                                        "text.japanese \"はい\"\ntext.japanese \"いいえ\"\n"
                                        "yes: flag.set 0x431\nyield\njump top\n";

TEST(japanese_lines_in_another_release_hide_nothing)
{
    open_source(untranslated);
    assert_contains(run_text("disasm"), "text.japanese \"{item 0x77}です\"");
    assert_contains(run_text("xref flag 0x431"), "flag.set 0x431");
    assert_contains(run_text("xref item 0x77"), "show");
    assert_contains(run_text("xref text いいえ"), "1 site");
    assert_contains(run_text("check"), "`xref op text.japanese` lists them.\n0 errors and 0 warnings");
    assert_contains(run_text("xref op text.japanese"), "3 sites");
    assert_round_trip(the_machine()->program, 0, false);

    run("open test.s --table %s", write_text("my.tbl", "82=x\n"));
    assert_contains(run_text("disasm"), "text.japanese \"はい\"");
    assert_round_trip(the_machine()->program, 0, false);
}

TEST(only_a_whole_line_of_shift_jis_is_taken_for_one)
{
    ck_assert_str_eq(assembled("text.japanese \"はい\""), "0282cd82a2");
    ck_assert_str_eq(assembled("stop.byte 0x0002\n.byte 0x82, 0xcd, 0x82, 0xa2"), "0282cd82a2");
    static const char *const others[] = {"02 82 cd 82", "02 82 cd 51 42", "02 82 cd 82 21", "00 82 cd"};
    for (size_t i = 0; i < COUNT(others); i++) {
        run("open --vm field --hex \"%s\"", others[i]);
        assert_contains(run_text("disasm"), "stop.byte");
    }
}

TEST(source_reads_the_same_however_it_is_typed)
{
    const char *clean = assembled("top: flag.set 0x1f\n@0x46 walk_to 17, 26.5, 0x33\njump top\n");
    ck_assert_str_eq(clean, "501fc746119a3326f8ff");
    ck_assert_str_eq(
        assembled(
            "\xEF\xBB\xBF\r\ntop:\r\n\tFLAG.SET\t$1F ; note\r\n\r\n@46h walk_to 17,26.5,0X33\r\nJMP_REL top"),
        clean);
    ck_assert_str_eq(assembled("top: 50 1F\n@70 47 17, 26.5, 51\n26 top\n"), clean);
}

static const struct {
    const char *source, *message;
} mistakes[] = {
    {"yield\n  flag.sett 1", "test.s:2:3: unknown instruction `flag.sett`; did you mean `flag.set`?"},
    {"jump nowhere", "test.s:1:6: unknown label `nowhere`"},
    {"a: yield\na: yield", "test.s:2:1: the label `a` is already defined"},
    {"flag.set 0x1000", "test.s:1:10: `flag` must be from 0 to 4095"},
    {"wait 40000", "must be from -32768 to 32767"},
    {"walk_to 1, 2", "write `walk_to x, z, mode`"},
    {"turn 1, 0", "would read `turn` as `face`"},
    {"@1 flag.set 2", "cannot take a prefix"},
    {".record P1\n@kign yield\n.record P1 king", "test.s:2:2: unknown context `kign`; did you mean `king`?"},
    {"text \"caf\xC3\xA9\"", "test.s:1:10: the game's us text cannot show `\xC3\xA9`"},
    {"text \"open", "no closing quote"},
    {"text \"a{0}b\"", "would move the end of the line"},
    {".region japan\ncaption \"あの\"", "ends in the byte 0xcc, which would hide the end of the line"},
    {".record P2[1]", "P2[0] is missing"},
    {"MENU_CTRL", "covers several instructions"},
};

TEST_EACH(a_mistake_is_named_with_its_place, COUNT(mistakes))
{
    assert_contains(run_error("asm %s -o out.bin", write_text("test.s", mistakes[index].source)),
                    mistakes[index].message);
    ck_assert(!path_exists("out.bin"));
}

TEST(every_form_has_help)
{
    run("open --hex 21");
    for (size_t i = 0; i < field_table.count; i++)
        assert_contains(run_text("help %s", field_forms[i].mnemonic), field_forms[i].mnemonic);
    assert_contains(run_text("help 4c 51"), "seat x, z, dir, clip");
    assert_contains(run_text("help JMP_REL"), "jump to");
}

TEST(a_label_may_start_like_a_made_up_one)
{
    open_source(".record P1\nat_gate: yield\nwas_angry: jump at_gate\n");
    run("break at_gate");
    assert_contains(run_text("list was_angry 1"), "jump at_gate");
}
