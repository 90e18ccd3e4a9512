/* What is missing from a file is named, and never passed over. */
#include "games/legaia/isa/program.h"
#include "support/test.h"

static const char *iso(void)
{
    return data_path("legaia/disc/disc.iso");
}

static const char *overwritten(const char *path, size_t offset, size_t size)
{
    Buffer copy = {0};
    buffer_add(&copy, read_file(path));
    memset(copy.items + offset, 0xFF, size);
    write_file("bad", buffer_bytes(&copy));
    array_free(&copy);
    return "bad";
}

/* Writes the disc with damage at the start of a scene's bytes, or else in the word that gives their type. */
static const char *disc_without(const char *name, bool type_word)
{
    run("open \"%s\"", iso());
    Program *program = the_machine()->program;
    int scene = program_find_scene(program, name);
    const Carrier *carrier = &field_scene(program, scene)->carrier;
    Extent entry = archive_entry(&field_program(program)->archive, carrier->entry);
    return overwritten(
        iso(), extent_image_offset(&entry, type_word ? carrier->word_offset : carrier->payload_offset),
        type_word ? 4 : 100);
}

static const struct {
    const char *scene;
    bool type_word;
    const char *message;
} losses[] = {
    {"harbor", false, "harbor (entry 6) is damaged: its LZS"},
    {"harbor", true, "harbor is damaged: it has a map"},
    {"quarry", false, "quarry (entry 19) is damaged: its tables"},
    {"quarry2.25", false, "quarry2 (entry 25) is damaged"},
    {"opdawn", false, "opdawn (entry 32) is damaged"},
    {"attic", false, "attic (entry 35) is damaged"},
};

TEST_EACH(a_damaged_scene_is_named_wherever_it_is_missed, COUNT(losses))
{
    const char *bad = disc_without(losses[index].scene, losses[index].type_word),
               *message = losses[index].message;
    assert_contains(run_error("open %s %s", bad, losses[index].scene), message);
    run("open %s", bad);
    static const char *const surveys[] = {"info scenes", "xref flag 0x2a4", "graph scenes",
                                          "graph flag 0x2a4", "reach mill01:P2[1]"};
    for (size_t i = 0; i < COUNT(surveys); i++)
        assert_contains(run_text("%s", surveys[i]), message);
    assert_lacks(run_text("disasm mill01"), "damaged");
    assert_contains(run_text("diff \"%s\" %s", iso(), bad), message);

    Ran checked = run_program("check %s", bad), listed = run_program("xref %s flag --csv", bad);
    ck_assert_int_eq(checked.status, 1);
    assert_contains(checked.out, format("error: %s", message));
    assert_contains(listed.err, message);
    assert_lacks(listed.out, "damaged");
}

TEST(so_it_is_where_another_file_or_nothing_would_take_its_place)
{
    assert_contains(run_text("open %s quarry2", disc_without("quarry2.24", false)), "(entry 24) is damaged");
    run("open %s opdawn", disc_without("harbor", false));
    assert_contains(run_text("continue"), "\"harbor\", which is damaged");
}

TEST(the_decoys_of_a_sound_disc_raise_no_alarm)
{
    open_fixture_scene("");
    ck_assert_ptr_null(json_object_get(run("info scenes"), "warning"));
}

TEST(an_archive_that_is_cut_short_is_refused_but_one_bad_entry_is_only_named)
{
    ck_assert_int_eq(system(format("xz -dc \"%s\" > whole", data_path("legaia/disc/PROT.DAT.xz"))), 0);
    write_file("CDNAME.TXT", read_file(data_path("legaia/disc/CDNAME.TXT")));
    Bytes whole = read_file("whole");
    const size_t sizes[] = {400000, (size_t)100 * SECTOR_SIZE, whole.size - 1};
    for (size_t i = 0; i < COUNT(sizes); i++)
        assert_contains(run_error("open %s", write_file("PROT.DAT", bytes_slice(whole, 0, sizes[i]))),
                        "cut short");
    run("open %s harbor", overwritten("whole", ARCHIVE_FIRST_ENTRY_WORD + 4 * 51, 4));
    assert_contains(run_text("info scenes"), "other9 (entry 50) is damaged: the archive's table");
}

TEST(a_card_that_is_cut_short_gives_only_its_whole_saves)
{
    Bytes card = read_file(data_path("legaia/cards/card.gme"));
    assert_contains(run_error("open %s", write_file("cut.gme", bytes_slice(card, 0, 4000))), "cut short");
    assert_contains(run_error("open %s:6", write_file("cut.gme", bytes_slice(card, 0, 14000))), "cut short");
    assert_contains(run_error("open %s:6", write_file("cut.gme", bytes_slice(card, 0, 30000))),
                    "block 6 is cut short");
    assert_contains(run_text("open cut.gme:1"), "cut.gme is cut short");
    assert_contains(run_text("info saves"), "cut short");
    assert_contains(run_error("export save copy.gme"), "cut short");
    run("export save rescued.mcs");
    run("open rescued.mcs");
    ck_assert_int_eq(value_of("gold"), 120);
}

TEST(a_block_that_holds_no_save_is_not_loaded)
{
    const char *bad =
        overwritten(data_path("legaia/cards/card.mcr"), (size_t)6 * CARD_BLOCK_SIZE, CARD_BLOCK_SIZE);
    assert_contains(run_error("open %s:6", bad), "block 6 is damaged");
}
