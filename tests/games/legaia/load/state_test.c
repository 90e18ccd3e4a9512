/* Every emulator's states, against what an independent reader found in them. */
#include "formats/packing.h"
#include "games/legaia/formats/psx_state.h"
#include "games/legaia/isa/program.h"
#include "games/legaia/state/ram.h"
#include "support/legaia_game.h"
#include "support/made_states.h"
#include "support/terminal.h"

static const char *const states[] = {
    "mednafen.mc0", "mednafen.mca",      "beetle.state",    "beetle-2015.state", "beetle-plain.state.xz",
    "redux.sstate", "duck-v86-zstd.sav", "duck-v83-xz.sav", "duck-v71-zlib.sav", "duck-v55-none.sav.xz"};

/* Some fixtures are packed only to save space. */
static const char *state(const char *name)
{
    const char *path = data_path(format("legaia/states/%s", name));
    if (!strstr(name, ".xz")) return path;
    const char *unpacked = format("%.*s", (int)strlen(name) - 3, name);
    ck_assert_int_eq(system(format("xz -dc \"%s\" > %s", path, unpacked)), 0);
    return unpacked;
}

/* A copy of a file with some bytes replaced. */
static const char *altered(const char *path, size_t offset, Bytes bytes)
{
    Buffer copy = {0};
    buffer_add(&copy, read_file(path));
    memcpy(copy.items + offset, bytes.data, bytes.size);
    write_file("altered", buffer_bytes(&copy));
    array_free(&copy);
    return "altered";
}

static void assert_memory(void)
{
    const json_t *expected = json_object_get(legaia_expected("states"), "memory");
    const Machine *machine = the_machine();
    ck_assert(bytes_equal((Bytes){machine->bytes, RAM_SIZE}, read_file(state("ram.bin.xz"))));
    assert_game(json_object_get(expected, "game"));
    const Scene *scene = program_scene(machine->program, machine_scene(machine));
    ck_assert_str_eq(scene->name, json_get_text(expected, "loaded_scene"));
    ck_assert_int_eq(value_of("player.x"),
                     json_integer_value(json_array_get(json_object_get(expected, "player_xz"), 0)));
    ck_assert_int_eq(value_of("player.z"),
                     json_integer_value(json_array_get(json_object_get(expected, "player_xz"), 1)));
    ck_assert_int_eq(value_of("u16[%u]", RAM_MODE), json_get_number(expected, "game_mode"));
    ck_assert_int_eq(value_of("u32[%u]", RAM_MAN), json_get_number(expected, "man_address"));
    assert_contains(run_text("list P1[1]"), "Take this pass");
}

static void assert_scratchpad(void)
{
    ck_assert(bytes_equal((Bytes){the_machine()->bytes + SCRATCHPAD_OFFSET, SCRATCHPAD_SIZE},
                          read_file(state("scratchpad.bin"))));
}

TEST_EACH(every_state_holds_the_expected_memory, COUNT(states))
{
    ck_assert_int_eq(json_object_size(json_object_get(legaia_expected("states"), "files")), COUNT(states));
    assert_lacks(run_text("open \"%s\"", state(states[index])), "Warning");
    assert_memory();
    assert_scratchpad();

    assert_lacks(
        run_text("open \"%s\" --state \"%s\"", data_path("legaia/disc/disc.cue"), state(states[index])),
        "differ");
    assert_memory();
    ck_assert_int_eq(program_scene(the_machine()->program, machine_scene(the_machine()))->entry, 6);
}

static Bytes made_state(MadeState *make)
{
    Buffer file = {0};
    make(read_file(state("ram.bin.xz")), read_file(state("scratchpad.bin")), &file);
    const char *path = write_file("made", buffer_bytes(&file));
    array_free(&file);
    return read_file(path);
}

static Bytes packed(Packing *pack, Bytes inner)
{
    Buffer file = {0};
    pack(inner, &file);
    const char *path = write_file("packed", buffer_bytes(&file));
    array_free(&file);
    return read_file(path);
}

static void assert_opens_only_when_whole(Bytes file)
{
    assert_lacks(run_text("open %s", write_file("whole", file)), "Warning");
    assert_memory();
    assert_scratchpad();
    assert_contains(run_error("open %s", write_file("cut", bytes_slice(file, 0, file.size / 10))),
                    "cut short");
}

TEST(epsxe_and_rearmed_states_open_gzipped_or_bare)
{
    static MadeState *const makers[] = {make_epsxe_state, make_rearmed_state};
    for (size_t i = 0; i < COUNT(makers); i++) {
        assert_opens_only_when_whole(made_state(makers[i]));
        assert_opens_only_when_whole(packed(pack_gzip, made_state(makers[i])));
    }
}

/* SwanStation's is DuckStation's of version 55, uncompressed. */
TEST_EACH(retroarchs_cores_open_in_each_of_its_wrappers, 2)
{
    Bytes file = packed(pack_rastate,
                        index ? made_state(make_rearmed_state) : read_file(state("duck-v55-none.sav.xz")));
    assert_opens_only_when_whole(file);
    assert_opens_only_when_whole(packed(pack_rzip_zlib, file));
    assert_opens_only_when_whole(packed(pack_rzip_zstd, file));
}

TEST(a_damaged_rzip_header_is_refused)
{
    const char *path = write_file("sound", packed(pack_rzip_zstd, made_state(make_rearmed_state)));
    assert_contains(run_error("open %s", altered(path, 6, bytes_of_string("\3"))), "version 3");
    assert_contains(run_error("open %s", altered(path, 12, (Bytes){(const uint8_t[4]){0}, 4})), "damaged");
}

TEST(an_epsxe_state_of_another_disc_is_refused_by_its_serial)
{
    const char *path = write_file("sound", made_state(make_epsxe_state));
    assert_contains(run_error("open %s", altered(path, 7, bytes_of_string("SCES_019.44"))), "SCES-01944");
}

TEST(a_plain_dump_has_no_scratchpad_until_it_runs)
{
    assert_contains(run_text("open --state %s", state("ram.bin.xz")), "unknown");
    assert_memory();
    assert_contains(run_text("print dt"), "unknown");
    ck_assert_str_eq(json_get_text(run("read 0x1f800393 2"), "hex"), "????");
    run("set gflag[3] = 1");
    run("write 0x1f800000 ab");
    ck_assert_int_eq(value_of("gflag[3]"), 1);
    ck_assert_str_eq(json_get_text(run("read 0x1f800000 2"), "hex"), "ab??");
    assert_contains(run_text("print gflag[4]"), "unknown");

    run("tick");
    assert_contains(json_get_text(last_call("resume"), "call"), "dt=2, gflags=0x08");
    ck_assert_int_eq(value_of("gflag[3] + 2 * gflag[4]"), 1);
    run("reverse-continue");
    assert_contains(run_text("print gflag[3]"), "unknown");
    run("tick 2");
    ck_assert_int_eq(value_of("gflag[3]"), 1);
    ck_assert_int_eq(json_array_size(json_object_get(run("calls resume"), "calls")), 1);
}

TEST(what_a_dump_lacks_is_not_compared)
{
    const json_t *rows =
        json_object_get(run("diff \"%s\" %s", state("redux.sstate"), state("ram.bin.xz")), "differences");
    ck_assert_int_eq(json_array_size(rows), 2);
    ck_assert_str_eq(json_get_text(json_array_get(rows, 0), "what"), "gflag");
    ck_assert_str_eq(json_get_text(json_array_get(rows, 0), "after"), "unknown");
}

TEST(the_panes_show_what_a_dump_lacks_as_unknown)
{
    Terminal terminal = terminal_start(120, 40, state("ram.bin.xz"));
    terminal_expect(&terminal, "gflag     0 ???? ????");
    terminal_type(&terminal, "memory 0x1f800390\r");
    terminal_expect(&terminal, "1f800390▶?? ?? ?? ??");
    terminal_type(&terminal, "tick\r");
    terminal_expect(&terminal, "1f800390▶00 00 00 02");
    terminal_expect(&terminal, "assumed: these values");
    terminal_type(&terminal, "quit\r");
    ck_assert_int_eq(terminal_finish(&terminal), 0);
}

TEST(scripts_that_differ_from_the_discs_are_kept_and_a_reload_is_offered)
{
    const char *notes =
        run_text("open \"%s\" --patch \"%s\" --state \"%s\"", data_path("legaia/disc/disc.cue"),
                 data_path("legaia/patch/door.ppf"), state("redux.sstate"));
    assert_contains(notes, "differ");
    assert_contains(notes, "`scene harbor`");
    const Machine *machine = the_machine();
    ck_assert_str_eq(program_scene(machine->program, machine_scene(machine))->name, "harbor_ram");
    run("scene harbor");
    ck_assert(bytes_equal(field_scripts_of(program_scene(machine->program, machine_scene(machine))),
                          read_file(data_path("legaia/patch/door.man"))));
    ck_assert_int_eq(value_of("flag[4093]"), 1);
}

TEST(the_first_line_tells_of_a_battle)
{
    const char *notes =
        run_text("open %s", altered(state("ram.bin.xz"), RAM_MODE - RAM_START, bytes_of_string("\x15")));
    ck_assert(starts_with(notes, "The game is in a battle, so no field script is running.\n"));
    ck_assert_int_eq(json_array_size(json_object_get(run("info contexts"), "contexts")), 0);
    ck_assert_int_eq(value_of("gold"), 370);
    assert_contains(json_get_text(run_to("scene", "continue"), "message"), "in a battle");
    run("scene harbor");
    run_to("idle", "continue");
}

TEST(the_real_games_names_apply_and_its_memory_names_the_items)
{
    const char *dump = altered(state("ram.bin.xz"), RAM_SCENE_NAME - RAM_START, bytes_of_string("town01"));
    dump = altered(dump, 0x7436C + 12 * 48, bytes_of_string("\x01\x01\x02\x80"));
    run("open %s", altered(dump, 0x20101, bytes_of_string("Miller's Lamp")));
    ck_assert(field_program(the_machine()->program)->retail_names);
    assert_contains(run_text("print bag[0]"), "millers_lamp");
}

TEST(a_newer_duckstation_is_searched_with_a_warning)
{
    assert_contains(run_text("open %s", altered(state("duck-v86-zstd.sav"), 4, bytes_of_string("\x63"))),
                    "Warning");
    assert_memory();
}

TEST(other_games_and_builds_are_refused_with_the_reason)
{
    const char *duck = state("duck-v86-zstd.sav");
    assert_contains(run_error("open %s", altered(duck, 0x88, bytes_of_string("SCES-01944"))), "SCES-01944");
    assert_contains(run_error("open %s", altered(duck, 4, bytes_of_string("\x10"))), "version 16");
    assert_contains(run_error("open %s", altered(duck, 0xD0, bytes_of_string("\xff\xff\xff\x7f"))), "64 MiB");
    assert_contains(run_error("open %s", altered(state("ram.bin.xz"), RAM_PLAYER - RAM_START + 2,
                                                 bytes_of_string("\x10"))),
                    "player pointer");
    assert_contains(run_error("open --state %s", write_text("notes", "hello")), "not a state");
    assert_contains(run_error("open \"%s\" --state \"%s\"", duck, duck), "one state");
}

TEST_EACH(a_state_cut_short_is_refused, COUNT(states))
{
    Bytes file = read_file(state(states[index]));
    assert_contains(run_error("open %s", write_file("cut", bytes_slice(file, 0, file.size / 10))),
                    "cut short");
}

TEST_EACH(damage_never_yields_less_than_a_whole_memory, COUNT(states))
{
    Bytes bytes = read_file(state(states[index]));
    Buffer store = {0}, file = {0};
    Error error;
    ck_assert(unpack(&bytes, &store, NULL, &error));
    buffer_add(&file, bytes);
    Random random = {(uint64_t)index};
    for (int round = 0; round < 16; round++) {
        uint8_t *byte = file.items + random_below(&random, 256), old = *byte;
        *byte = (uint8_t)random_below(&random, 256);
        PsxState parsed;
        if (psx_state_parse(buffer_bytes(&file), &parsed, &error))
            ck_assert_int_eq(parsed.ram.size, RAM_SIZE);
        psx_state_free(&parsed);
        *byte = old;
    }
    array_free(&store);
    array_free(&file);
}

TEST(a_forced_spawn_says_why_it_still_cannot_start)
{
    run("open \"%s\"", state("mednafen.mca"));
    ck_assert_str_eq(run_error("spawn P2[0] --force"),
                     "the scene's scripts are not running; `scene NAME` starts them");
}
