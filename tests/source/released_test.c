/* Files that release 0.1.0 wrote. */
#include "support/test.h"

static const char *released(const char *name)
{
    const char *path = data_path(format("released/%s", name));
    if (path_exists(path)) return path;
    ck_assert_int_eq(system(format("xz -dc \"%s.xz\" > %s", path, name)), 0);
    return name;
}

static void assert_assembles_to(const char *source, Bytes expected)
{
    run("asm \"%s\" -o out.bin", released(source));
    ck_assert(bytes_equal(read_file("out.bin"), expected));
}

static const char *const scenes[] = {"attic.35",  "cellar.37", "edbell.29", "harbor.6",   "mill01.13",
                                     "opdawn.32", "other9.50", "quarry.19", "quarry2.24", "quarry2.25"};

TEST_EACH(its_field_source_gives_the_same_bytes_and_changes_no_disc, COUNT(scenes))
{
    const char *source = format("%s.field", scenes[index]);
    assert_assembles_to(source, read_file(data_path(format("legaia/man/%s.man", scenes[index]))));
    open_fixture_scene("");
    assert_contains(run_text("patch %s \"%s\" -o out.ppf", scenes[index], released(source)), "no scene");
}

TEST(its_source_of_the_demos_gives_the_same_bytes)
{
    assert_assembles_to("demo-throne.field", read_file(released("demo-throne.bin")));
    assert_assembles_to("demo-robot.acc24", read_file(released("demo-robot.bin")));
}

TEST(its_source_of_a_rom_gives_the_same_bank)
{
    enum { BANK = 0x4000 };
    assert_assembles_to("marker.acc24",
                        bytes_slice(read_file(data_path("gb/marker.gb")), 12 * (size_t)BANK, BANK));
}

TEST(its_notes_open_whole)
{
    write_file("my.notes", read_file(released("released.notes")));
    run("open \"%s\" harbor --notes my.notes", data_path("legaia/disc/disc.cue"));
    assert_contains(run_text("list pays 1"), "gold.add 250  ; the fare comes back");
    assert_contains(run_text("disasm"), "; plays once\n.record P2[1]");
    assert_contains(run_text("list ferryman"), "has_pass");
    const char *points = run_text("info breakpoints");
    assert_contains(points, "P1[1]+0x36");
    assert_contains(points, "gold");
    assert_contains(points, "bgm_*");
}

TEST(its_recording_plays)
{
    Ran ran = run_program("-b -x \"%s\" -e 'assert gold == 750'", released("released-run.txt"));
    ck_assert_msg(ran.status == 0, "%s", ran.err);
}
