/* CHD images and their cache, and patches as a disc opens. */
#include "base/cache.h"
#include "games/legaia/isa/program.h"
#include "support/terminal.h"

#include <sys/stat.h>

static const char *chd(void)
{
    return data_path("legaia/disc/disc.chd");
}

static void require_chdman(void)
{
    if (system("command -v chdman >/dev/null") != 0) test_skip("chdman is not installed");
}

/* Every scene as source, with the list of them and the disc's serial. */
static const char *whole_game(void)
{
    Program *program = the_machine()->program;
    Text text = {0};
    text_printf(&text, "%s\n%s", field_program(program)->serial, run_text("info scenes"));
    IntList scenes = program_all_scenes(program);
    array_each (scene, &scenes)
        program->game->disassemble(program, *scene, &(ListingOptions){0}, &text);
    const char *string = format("%s", text_string(&text));
    array_free(&scenes);
    array_free(&text);
    return string;
}

static void fake_chdman(const char *script)
{
    ck_assert_int_eq(chmod(write_text("chdman", format("#!/bin/sh\n%s\n", script)), 0700), 0);
    setenv("PATH", format("%s:%s", getenv("HOME"), getenv("PATH")), true);
}

TEST(a_chd_gives_the_scenes_of_its_cue_and_then_needs_no_chdman)
{
    require_chdman();
    open_fixture_scene("");
    ck_assert(field_program(the_machine()->program)->whole_disc);
    const char *expected = whole_game();
    run("open %s", write_file("first.chd", read_file(chd())));
    ck_assert(same(whole_game(), expected) && !field_program(the_machine()->program)->whole_disc);

    ck_assert_int_eq(system(format("test $(cat .cache/scenedbg/* | wc -c) -lt %zu",
                                   read_file(data_path("legaia/disc/disc.iso")).size)),
                     0);
    fake_chdman("exit 1");
    ck_assert_int_eq(rename("first.chd", "moved.chd"), 0);
    run("open moved.chd harbor");
    ck_assert(same(whole_game(), expected));
    run_to("stuck", "continue"); /* by a trigger of the map */
}

static size_t cached_count(void)
{
    SCOPED_BY(strings_free) StringList cached = cache_find("chd-*");
    return cached.count;
}

/* The first is in its data, and the second in the SHA-1 of that. */
TEST_EACH(a_damaged_chd_is_refused_and_never_cached, 2)
{
    require_chdman();
    SCOPED Buffer bad = {0};
    buffer_add(&bad, read_file(chd()));
    for (size_t i = 0; i < 16; i++)
        bad.items[(index ? 64 : bad.count / 2) + i] ^= 0xFF;
    write_file("bad.chd", buffer_bytes(&bad));
    open_fixture_scene("");
    const char *expected = whole_game();
    for (size_t cached = 0; cached < 2; cached++) {
        assert_contains(run_error("open bad.chd"), "bad.chd: it is damaged: Error");
        ck_assert_uint_eq(cached_count(), cached);
        run("open \"%s\"", chd());
        ck_assert(same(whole_game(), expected));
    }
}

static void make_chd(const char *cue, const char *options, const char *name)
{
    ck_assert_int_eq(system(format("chdman createcd -f %s -i %s -o %s >/dev/null 2>&1", options, cue, name)),
                     0);
}

/* An uncompressed image has no SHA-1 to tell its versions apart. */
TEST(the_cache_keeps_one_version_of_a_file_and_few_files)
{
    require_chdman();
    for (int version = 1; version <= 6; version++) {
        const char *name = format("mod%d.chd", MAX(version, 3));
        open_fixture_scene("harbor");
        run("edit P1[1]+0x36 gold.add %d", version);
        run("patch -o mod.cue --force");
        make_chd("mod.cue", "-c none", name);
        run("open %s harbor", name);
        assert_contains(run_text("list P1[1]+0x36 1"), format("gold.add %d", version));
        ck_assert_uint_eq(cached_count(), (size_t)CLAMP(version - 2, 1, 3));
    }
}

TEST_EACH(the_first_track_may_have_a_pregap_stored_or_not, 2)
{
    require_chdman();
    SCOPED Buffer image = {0};
    if (index) buffer_extend(&image, (size_t)150 * RAW_SECTOR_SIZE);
    buffer_add(&image, read_file(data_path("legaia/disc/disc.bin")));
    write_file("gap.bin", buffer_bytes(&image));
    write_text("gap.cue",
               format("FILE \"gap.bin\" BINARY\nTRACK 01 MODE2/2352\n%s\n",
                      index ? "INDEX 00 00:00:00\nINDEX 01 00:02:00" : "PREGAP 00:02:00\nINDEX 01 00:00:00"));
    make_chd("gap.cue", "", "gap.chd");
    open_fixture_scene("");
    const char *expected = whole_game();
    run("open gap.chd");
    ck_assert(same(whole_game(), expected));
}

TEST(a_name_that_starts_with_a_dash_is_no_option_to_chdman)
{
    require_chdman();
    write_file("-x.chd", read_file(chd()));
    ck_assert_int_eq(run_program("-b -- -x.chd harbor").status, 0);
}

TEST(a_damaged_or_unwritable_cache_only_costs_time)
{
    require_chdman();
    run("open \"%s\"", chd());
    ck_assert_int_eq(system("truncate -s 5000 .cache/scenedbg/*"), 0);
    run("open \"%s\" other9", chd());
    setenv("XDG_CACHE_HOME", format("%s/%s", getenv("HOME"), write_text("not-a-folder", "")), true);
    assert_contains(run_text("open \"%s\" other9", chd()), "unpacked again");
}

TEST_EACH(a_patch_applies_in_memory_alone, 2)
{
    if (index) require_chdman();
    const char *disc = index ? chd() : data_path("legaia/disc/disc.cue");
    for (int patched = 0; patched < 3; patched++) {
        run("open \"%s\" %s", disc,
            patched == 1 ? format("--patch \"%s\"", data_path("legaia/patch/door.ppf")) : "");
        Program *program = the_machine()->program;
        ck_assert(bytes_equal(
            field_scripts_of(program_scene(program, program_find_scene(program, "harbor"))),
            read_file(data_path(patched == 1 ? "legaia/patch/door.man" : "legaia/man/harbor.6.man"))));
    }
    assert_contains(run_error("open \"%s\" --patch %s", disc, write_text("a.ips", "PATCHEOF")),
                    "a.ips: not a PPF");
    assert_contains(run_error("open \"%s\" --patch a.ips", data_path("legaia/man/harbor.6.man")),
                    "disc image");
}

TEST(what_goes_wrong_with_chdman_is_said)
{
    fake_chdman("echo 'Error opening CHD file' >&2; exit 1");
    assert_contains(run_error("open \"%s\"", chd()),
                    "disc.chd: chdman could not unpack it: Error opening CHD file");
    setenv("PATH", "/nowhere", true);
    assert_contains(run_error("open \"%s\"", chd()), "mame-tools");
}

static bool cancel_at_42(void *data, const char *task, uint64_t done, uint64_t total)
{
    return done != 42;
}

TEST(progress_is_reported_and_cancelling_leaves_nothing)
{
    fake_chdman("printf 'Extracting, 42.5%% complete... \\r' >&2; exec sleep 600");
    the_session()->progress = (Progress){cancel_at_42, NULL};
    assert_contains(run_error("open \"%s\"", chd()), "interrupted");
    ck_assert_int_eq(system("rmdir .cache/scenedbg"), 0);
}

TEST(a_terminal_shows_the_progress_and_ctrl_c_ends_it)
{
    fake_chdman("printf 'Extracting, 42.5%% complete... \\r' >&2; exec sleep 600");
    Terminal terminal = terminal_start(200, 24, format("'%s'", chd()));
    terminal_expect(&terminal, "unpacking the CHD: 42%");
    terminal_type(&terminal, "\003");
    terminal_expect(&terminal, "interrupted");
    ck_assert_int_eq(terminal_finish(&terminal), 1);
}

TEST(other_compressed_images_name_their_converters)
{
    assert_contains(run_error("open %s", write_file("EBOOT.PBP", (Bytes){(const uint8_t *)"\0PBP\0", 5})),
                    "PSXPackager");
    assert_contains(run_error("open %s", write_file("game.ecm", (Bytes){(const uint8_t *)"ECM\0\0", 5})),
                    "unecm");
}
