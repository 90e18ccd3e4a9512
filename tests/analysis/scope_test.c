/* An answer of "nothing" is true, or says what was searched. */
#include "support/ffl3_game.h"
#include "support/legaia_game.h"

#include "games/legaia/formats/image.h"
#include "games/legaia/formats/iso9660.h"

static int64_t sites(const char *subject)
{
    return json_get_number(run("xref %s", subject), "count");
}

TEST(an_address_finds_the_flags_that_lie_in_it)
{
    open_fixture_scene("harbor");
    int64_t count = sites("flag 0x30..0x37");
    ck_assert_int_ge(count, 3);
    static const char *const forms[] = {"u8[0x8008575e]", "variable 0x8008575e", "u8[0x8575e]",
                                        "u8[0xa008575e]"};
    for (size_t i = 0; i < COUNT(forms); i++)
        ck_assert_int_eq(sites(forms[i]), count);
    assert_contains(run_text("xref u8[0x8008575e]"), "harbor:P0[1]");
    assert_contains(run_text("xref u16[0x8008575e]"), "which holds flag[0x030..0x03f]");
    ck_assert_int_eq(sites("u8[&gflag[5]]"), sites("gflag 0..7"));
    ck_assert_int_eq(sites("u32[&gold & 0x1fffff]"), sites("gold"));
    assert_contains(run_error("xref variable 0x12345678"), "memory");

    open_source(".record P1\nyield\n.record P1 elder\nidle: cflag.set 5\nyield\njump idle\n");
    run("tick");
    ck_assert_int_eq(sites("elder.flags"), 1);
    ck_assert_int_eq(sites("u8[&elder.flags]"), 1);
    ck_assert_int_eq(sites("u8[&elder.flags + 1]"), 0);
}

TEST(no_sites_come_with_their_scope)
{
    open_fixture_scene("harbor");
    assert_contains(run_text("xref flag 0x777"),
                    "Searched: the scripts of 10 scenes. Not searched: the game's machine code.");
    assert_contains(run_text("xref flag 0x777 --in quarry"), "of 1 scene.");
    assert_contains(run_text("xref party_size"), "`watch` finds any other use");
    assert_lacks(run_text("xref flag 0x2a4"), "Searched");
    assert_contains(run_error("xref text thirty-three characters are a lot --bytewise"), "at most 32");

    open_source(".record P1\n.byte 0x42, 0xff\nflag.set 0x777\n");
    assert_contains(run_text("xref flag 0x777"), "what follows a fault in 1 record");
    Ran ran = run_program("xref test.s flag 0x777 --csv");
    assert_lacks(ran.out, "Searched");
    assert_contains(ran.err, "Searched");

    assert_contains(run_text("calls no_such_call"), "is called `no_such_call`");
}

TEST(a_state_offers_no_flag_that_is_set_and_says_that_it_has_one_scene)
{
    open_fixture_scene("harbor");
    run("set flag[0x820..0x825] = 1");
    run("open %s", write_state("game.mc0"));
    const json_t *answer = run("xref flag 0x820..0x827 --unused");
    ck_assert_uint_eq(json_array_size(json_object_get(answer, "unused")), 2);
    assert_contains(json_get_text(answer, "searched"),
                    "the scripts of harbor. Not searched: the game's other scenes");
    assert_contains(run_text("xref flag 0x2a4"), "the game's other scenes");
    assert_contains(run_error("xref flag 0x5000 --unused"), "the last is 0xfff");
}

/* Gives the fixture disc a new root, with its old files and many of one byte. Those are 0, but for one. */
static const char *write_crowded_disc(const char *name, int count, int odd_one)
{
    enum { ROOM = 64 };
    Buffer disc = copy_of_data("legaia/disc/disc.iso");
    size_t root = (size_t)VOLUME_SECTOR * SECTOR_SIZE + ROOT_RECORD, data = disc.count / SECTOR_SIZE;
    buffer_extend(&disc, (size_t)2 * SECTOR_SIZE)[SECTOR_SIZE] = 1;
    size_t start = disc.count, old = (size_t)load_le(disc.items + root + RECORD_SECTOR, 4) * SECTOR_SIZE;
    buffer_extend(&disc, SECTOR_SIZE);
    memcpy(disc.items + start, disc.items + old, SECTOR_SIZE);
    for (int i = 0; i < count; i++) {
        uint8_t *record = buffer_extend(&disc, ROOM);
        record[0] = ROOM;
        store_le(record + RECORD_SECTOR, 4, (uint32_t)data + (i == odd_one));
        store_le(record + RECORD_SIZE, 4, 1);
        record[RECORD_NAME_LENGTH] = 6;
        format_into((char *)record + RECORD_NAME, 7, "F%05d", i);
    }
    store_le(disc.items + root + RECORD_SECTOR, 4, (uint32_t)(start / SECTOR_SIZE));
    store_le(disc.items + root + RECORD_SIZE, 4, (uint32_t)(disc.count - start));
    return write_buffer(name, &disc);
}

TEST(diff_reads_every_file_of_a_disc_or_refuses_it)
{
    const char *changes = run_text("diff %s %s", write_crowded_disc("a.iso", 5000, -1),
                                   write_crowded_disc("b.iso", 5000, 4500));
    assert_contains(changes, "changed  file  F04500");
    assert_contains(run_error("diff a.iso %s", write_crowded_disc("c.iso", 70000, -1)), "take over 4 MiB");
}

TEST(no_difference_comes_with_its_scope)
{
    const char *disc = data_path("legaia/disc/disc.iso"), *card = data_path("legaia/cards/one.srm");
    assert_contains(run_text("diff \"%s\" \"%s\"", disc, data_path("legaia/man/quarry.19.man")),
                    "Compared: the file of one scene");
    assert_contains(run_text("diff \"%s\" \"%s\"", disc, data_path("legaia/disc/PROT.DAT.xz")),
                    "Not compared: the other files");
    assert_contains(run_text("diff \"%s\" \"%s\"", card, card), "Not compared: the rest of memory");
    assert_contains(run_error("diff \"%s\" \"%s\" --code-only", card, card), "holds no scripts");
}

TEST(diff_and_asm_take_the_options_that_say_how_to_read)
{
    write_text("my.tbl", "41=é\n42=è\n");
    write_text("a.s", ".record P1\ntext \"é\"\nyield\n");
    write_text("b.s", ".record P1\ntext \"è\"\nyield\n");
    static const char *const forms[] = {"diff a.s b.s --table my.tbl", "--table my.tbl diff a.s b.s",
                                        "diff a.s --table=my.tbl b.s"};
    for (size_t i = 0; i < COUNT(forms); i++)
        assert_contains(run_program("%s", forms[i]).out, "text \"è\"");
    ck_assert_int_eq(run_program("asm a.s --table=my.tbl -o a.man").status, 0);
    assert_contains(run_program("diff a.s b.s --state x").err, "`diff` does not take --state");
}
