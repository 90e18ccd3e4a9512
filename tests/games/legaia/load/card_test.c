/* Memory cards, against what an independent reader found on them. */
#include "games/legaia/formats/card.h"
#include "support/legaia_game.h"
#include "support/made_states.h"
#include "support/terminal.h"

static const char *card(const char *name)
{
    return data_path(format("legaia/cards/%s", name));
}

static const char *loaded_scene(void)
{
    const Machine *machine = the_machine();
    return program_scene(machine->program, machine_scene(machine))->name;
}

static const char *const cards[] = {"card.mcr", "card.gme", "one.srm", "save.mcs"};

TEST_EACH(every_save_gives_its_expected_values, COUNT(cards))
{
    const json_t *saves = json_object_get(json_object_get(legaia_expected("cards"), cards[index]), "saves"),
                 *save = NULL;
    run("open \"%s\"", card(cards[index]));
    const json_t *rows = json_object_get(run("info saves"), "saves");
    ck_assert_int_eq(json_array_size(rows), json_array_size(saves));
    size_t i = 0;
    json_array_foreach (saves, i, save) {
        const json_t *row = json_array_get(rows, i), *game = json_object_get(save, "game");
        int block = (int)json_get_number(save, "block");
        ck_assert_int_eq(json_get_number(row, "block"), block);
        ck_assert_str_eq(json_get_text(row, "file"), json_get_text(save, "filename"));
        ck_assert(json_object_get(row, "loadable") == json_object_get(save, "legaia"));
        if (!game) continue;
        ck_assert(json_object_get(row, "checksum_ok") == json_object_get(save, "checksum_ok"));
        ck_assert_str_eq(json_get_text(row, "place"), json_get_text(game, "location"));
        assert_contains(json_get_text(row, "party"), "Ansel L");

        const char *notes = run_text("open \"%s:%d\"", card(cards[index]), block);
        ck_assert(!strstr(notes, "checksum is wrong") == json_is_true(json_object_get(save, "checksum_ok")));
        assert_game(game);
        run("open \"%s\" --save \"%s:%d\"", data_path("legaia/disc/disc.cue"), card(cards[index]), block);
        ck_assert_str_eq(loaded_scene(), json_get_text(game, "scene"));
        run("set flag[7] = 0"); /* every load sets it, and these made-up saves lack it */
        assert_game(game);
    }
}

TEST(a_save_starts_where_the_player_stood_and_its_flags_steer_the_scene)
{
    open_fixture_scene(format("--save \"%s\"", card("one.srm")));
    ck_assert_int_eq(value_of("player.x"), 0x528);
    ck_assert_int_eq(value_of("player.z"), 0x1683);
    run_to("idle", "continue"); /* a new game is stuck here */
    open_fixture_scene(format("quarry --save \"%s\"", card("one.srm")));
    ck_assert_str_eq(loaded_scene(), "quarry");
    ck_assert_int_eq(value_of("gold"), 120);
}

TEST(several_saves_are_listed_and_none_is_guessed)
{
    const char *notes =
        run_text("open \"%s\" --save \"%s\"", data_path("legaia/disc/disc.cue"), card("card.mcr"));
    assert_contains(notes, "Old Mill");
    assert_contains(run_text("print gold"), "unknown");
    assert_contains(run_error("info flags"), "info saves");
    assert_contains(run_text("continue"), "load save");
    assert_contains(run_error("export save out.mcr"), "load save");
    assert_contains(run_error("load save 4"), "no save"); /* a deleted one */
    assert_contains(run_error("load save 2"), "another game");
    run("load save 6");
    ck_assert_str_eq(loaded_scene(), "mill01");
    run("continue");
    run("load save 1");
    run("continue");
    ck_assert_int_eq(value_of("gold"), 120);
    run("seek 1");
    ck_assert_int_eq(value_of("gold"), 48211);
}

TEST(the_screen_opens_on_the_list_of_saves)
{
    Terminal terminal = terminal_start(
        80, 24, format("'%s' --save '%s'", data_path("legaia/disc/disc.cue"), card("card.mcr")));
    assert_contains(terminal_expect(&terminal, "Pick a save"), "[Saves] card.mcr");
    terminal_type(&terminal, KEY_DOWN_ARROW "\r");
    terminal_expect(&terminal, "[1 field: mill01]");
    terminal_type(&terminal, "print gold\r");
    terminal_expect(&terminal, "gold = 48211");
    terminal_type(&terminal, "quit\r");
    ck_assert_int_eq(terminal_finish(&terminal), 0);
}

TEST(a_card_alone_says_that_scripts_need_a_disc)
{
    run("open \"%s\"", card("one.srm"));
    assert_contains(run_text("info variables"), "[0] 0"); /* the first character's id is no empty slot */
    assert_contains(run_text("continue"), "no disc is open");
    assert_contains(run_error("scene harbor"), "no disc is open");
    assert_contains(run_text("open \"%s\" --save \"%s\"", data_path("legaia/disc/disc.cue"), card("one.srm")),
                    "saved in harbor");
    assert_contains(
        run_text("open \"%s\" quarry --save \"%s\"", data_path("legaia/disc/disc.cue"), card("one.srm")),
        "starts in quarry instead");
}

TEST(two_saves_are_compared)
{
    run("open \"%s\"", card("one.srm"));
    run("set flag[0x142] = 1");
    run("export save later.srm");
    const json_t *rows = json_object_get(run("diff \"%s:1\" later.srm", card("card.gme")), "differences");
    ck_assert_int_eq(json_array_size(rows), 1);
    ck_assert_str_eq(json_get_text(json_array_get(rows, 0), "what"), "flag[0x142]");
    assert_contains(run_error("diff \"%s\" later.srm", card("card.mcr")), "name a block");
    open_fixture_scene("--save later.srm");
    assert_lacks(run_text("diff later.srm"), "context");
}

TEST(a_scene_with_no_save_picked_says_that_it_is_a_new_game)
{
    open_fixture_scene(format("--save \"%s\"", card("card.mcr")));
    run("scene harbor");
    ck_assert_int_eq(value_of("gold"), 500);
    assert_contains(json_get_text(last_call("resume"), "call"), "a new game");
}

TEST_EACH(an_export_changes_only_the_flag_and_the_checksum, COUNT(cards))
{
    static const size_t first_blocks[] = {0x2000, 0x2F40, 0x2000, 0x80};
    Bytes before = read_file(card(cards[index]));
    run("open --save \"%s:1\"", card(cards[index]));
    run("set flag[0x142] = 1");
    run("export save out");

    Buffer wanted = {0};
    buffer_add(&wanted, before);
    uint8_t *block = wanted.items + first_blocks[index];
    block[0x1618 + 0x142 / 8] |= 0x20;
    store_le(block + 0x1FFC, 4, load_le(block + 0x1FFC, 4) + 0x20);
    ck_assert(bytes_equal(read_file("out"), buffer_bytes(&wanted)));
    array_free(&wanted);
}

TEST(an_export_mends_a_checksum_and_replaces_nothing_unasked)
{
    write_file("mine.mcr", read_file(card("card.mcr")));
    run("open mine.mcr:9");
    run("set gold = 7");
    assert_contains(run_error("export save ./mine.mcr --force"), "never written");
    assert_contains(run_error("export save %s", write_text("out.mcr", "x")), "--force");
    run("export save out.mcr --force");
    assert_lacks(run_text("open out.mcr:9"), "checksum");
    ck_assert_int_eq(value_of("gold"), 7);
    ck_assert_int_ne(run_program("--save mine.mcr:9 --log mine.mcr -b -e quit").status, 0);
    ck_assert(bytes_equal(read_file("mine.mcr"), read_file(card("card.mcr"))));
}

TEST(retroarchs_compression_and_a_short_dexdrive_file_read_the_same)
{
    Buffer packed = {0};
    pack_rzip_zlib(read_file(card("one.srm")), &packed);
    run("open %s", write_file("packed.srm", buffer_bytes(&packed)));
    ck_assert_int_eq(value_of("gold"), 120);
    array_free(&packed);
    run("open %s:1",
        write_file("short.gme", bytes_slice(read_file(card("card.gme")), 0, 0xF40 + 2 * CARD_BLOCK_SIZE)));
    ck_assert_int_eq(value_of("gold"), 120);
}

static const struct {
    const char *name, header[16];
    size_t header_size;
    bool is_signed;
} wrappers[] = {
    {"blank.gme", "", 3904}, {"psp.VMP", "\0PMV\x80", 128, true}, {"vgs.mem", "VgsM\1\0\0\0\1", 64}};

TEST_EACH(a_card_opens_and_exports_behind_any_header, COUNT(wrappers))
{
    const char *name = wrappers[index].name;
    SCOPED Buffer file = {0};
    memcpy(buffer_extend(&file, wrappers[index].header_size), wrappers[index].header,
           sizeof wrappers->header);
    buffer_add(&file, read_file(card("card.mcr")));
    assert_contains(run_text("open %s", write_file(name, buffer_bytes(&file))), "Old Mill");
    run("open %s:1", name);
    ck_assert_int_eq(value_of("gold"), 120);
    run("export save bare.mcr");
    ck_assert(bytes_equal(read_file("bare.mcr"), read_file(card("card.mcr"))));
    if (wrappers[index].is_signed) {
        assert_contains(run_error("export save copy-%s", name), "can be written as .mcr");
    } else {
        run("export save copy-%s", name);
        ck_assert(bytes_equal(read_file(format("copy-%s", name)), buffer_bytes(&file)));
    }
    assert_contains(run_error("open %s", write_file("cut", bytes_slice(buffer_bytes(&file), 0, 5000))),
                    "cut short");
}

TEST(cards_that_cannot_be_used_say_why)
{
    assert_contains(run_error("open \"%s\"", card("blank.mcd")), "blank.mcd: the card has no saves");
    assert_contains(run_error("open --save \"%s\"", card("rzip-blank.srm")), "the card has no saves");
    assert_contains(run_error("open \"%s:77\"", card("card.mcr")), "1, 6, 9");
    assert_contains(
        run_error("open %s", write_file("cut.mcr", bytes_slice(read_file(card("card.mcr")), 0, 9000))),
        "cut short");
    assert_contains(run_error("open %s", write_file("a.psv", (Bytes){(const uint8_t *)"\0VSP\0", 5})), "PS3");
    assert_contains(run_error("open --save %s", write_text("notes.txt", "hello")), "not a memory card");
    assert_contains(run_error("open --state \"%s\"", card("one.srm")), "--save");
    assert_contains(run_error("open --save \"%s\"", data_path("legaia/states/redux.sstate")), "--state");
    open_fixture_scene("harbor");
    assert_contains(run_error("info saves"), "--save");
}
