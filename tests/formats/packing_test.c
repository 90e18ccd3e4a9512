/* A packed file gives what the plain one does, or says why it cannot. */
#include "support/made_rom.h"
#include "support/made_states.h"

#include "formats/packing.h"

static const char *write_packed(const char *name, const char *format, const char *filter,
                                const Member *members)
{
    Buffer packed = {0};
    pack_members(format, filter, members, &packed);
    return write_buffer(name, &packed);
}

static Bytes fixture(const char *name)
{
    return read_file(data_path(name));
}

static const struct {
    const char *format, *filter;
} packings[] = {{"raw", "gzip"}, {"raw", "bzip2"}, {"raw", "xz"},  {"raw", "zstd"},
                {"zip"},         {"7zip"},         {"pax", "gzip"}};

static const char *pack(int index, const char *name, Bytes bytes)
{
    return write_packed(name, packings[index].format, packings[index].filter,
                        (const Member[]){{"folder/file", bytes}, {0}});
}

TEST_EACH(roms_states_cards_and_patches_open_in_any_packing, COUNT(packings))
{
    run("open %s --state %s", pack(index, "rom", fixture("gb/marker.gb")),
        pack(index, "state", fixture("gb/marker-dmg.s0")));
    ck_assert_int_eq(value_of("word[c947]"), 0xD829);
    run("open --state state");
    ck_assert_int_eq(value_of("word[c947]"), 0xD829);
    assert_contains(run_error("open rom state"), "give it as `--state state`");

    run("open %s:6", pack(index, "card", fixture("legaia/cards/card.mcr")));
    ck_assert_int_eq(value_of("gold"), 48211);
    open_fixture_scene(format("harbor --patch %s", pack(index, "patch", fixture("legaia/patch/door.ppf"))));
    assert_contains(run_text("list P2[0] 9"), "quarry2");
}

TEST_EACH(damage_is_refused_or_changes_nothing, COUNT(packings))
{
    Bytes card = fixture("legaia/cards/card.mcr"), sound = read_file(pack(index, "card", card));
    assert_contains(run_error("open %s", write_file("cut", bytes_slice(sound, 0, sound.size / 2))),
                    "cut short");

    if (packings[index].filter && same(packings[index].filter, "zstd")) return; /* written with no checksum */

    SCOPED Buffer file = {0}, store = {0};
    buffer_add(&file, sound);
    Random random = {(uint64_t)index};
    for (int round = 0; round < 40; round++) {
        uint8_t *byte = file.items + 16 + random_below(&random, (uint32_t)file.count - 16);
        *byte ^= 0x10;
        Bytes bytes = buffer_bytes(&file);
        ck_assert(!unpack(&bytes, &store, NULL, IGNORED) || bytes_equal(bytes, card));
        *byte ^= 0x10;
    }
}

TEST(a_patch_of_a_packed_game_is_that_of_the_plain_one)
{
    open_made_rom(made_battle);
    write_packed("game.zip", "zip", NULL, (const Member[]){{"game.gb", read_file("game.gb")}, {0}});
    write_text("hack.acc24", ".org 0x4a48\nend\n");
    ck_assert_int_eq(run_program("patch game.gb battle hack.acc24 -o plain.bps").status, 0);
    ck_assert_int_eq(run_program("patch game.zip battle hack.acc24 -o packed.bps").status, 0);
    ck_assert(bytes_equal(read_file("plain.bps"), read_file("packed.bps")));

    const char *discs[] = {data_path("legaia/disc/disc.bin"),
                           pack(0, "disc.gz", fixture("legaia/disc/disc.bin"))};
    for (size_t i = 0; i < COUNT(discs); i++) {
        run("open \"%s\" harbor", discs[i]);
        run("edit P1[1]+0x36 gold.add 1");
        run("patch -o %zu.ppf", i);
    }
    ck_assert(bytes_equal(read_file("0.ppf"), read_file("1.ppf")));
}

TEST(an_archive_gives_its_one_file_that_is_no_text_and_never_a_guess)
{
    Bytes rom = fixture("gb/marker.gb"), text = bytes_of_string("Read me.\r\n");
    run("open %s", write_packed("one.zip", "zip", NULL,
                                (const Member[]){{"readme.txt", text},
                                                 {"__MACOSX/._game.gb", bytes_of_string("\5\x16\7")},
                                                 {"game.gb", rom},
                                                 {0}}));
    ck_assert_str_eq(the_machine()->game->name, "acc24");
    write_packed("two.zip", "zip", NULL, (const Member[]){{"a.gb", rom}, {"b.gb", rom}, {0}});
    assert_contains(run_error("open two.zip"), "two.zip: it holds several files, such as a.gb and b.gb");
    write_packed("hawk.State", "zip", NULL, (const Member[]){{"BizState 1.0", text}, {"Core.bin", rom}, {0}});
    assert_contains(run_error("open hawk.State"), "dump its RAM");
}

TEST(a_whole_disc_must_be_unpacked_first)
{
    SCOPED Buffer disc = {0};
    buffer_extend(&disc, UNPACKED_LIMIT + 1);
    write_packed("disc.zip", "zip", NULL, (const Member[]){{"disc.bin", buffer_bytes(&disc)}, {0}});
    assert_contains(run_error("open disc.zip"), "more than 64 MiB; if it is a disc, unpack it first");
}

TEST_EACH(retroarchs_sameboy_states_open_with_their_padding, 3)
{
    static Packing *const compressions[] = {NULL, pack_rzip_zlib, pack_rzip_zstd};
    SCOPED Buffer core = copy_of_data("gb/marker-dmg.s0"), state = {0}, packed = {0};
    buffer_extend(&core, 50000);
    pack_rastate(buffer_bytes(&core), &state);
    if (index) compressions[index](buffer_bytes(&state), &packed);
    write_file("game.state", buffer_bytes(index ? &packed : &state));
    run("open game.state");
    ck_assert_int_eq(value_of("word[c947]"), 0xD829);
    run("open \"%s\" --state game.state", data_path("gb/marker.gb"));
    run_to("end", "continue");
}
