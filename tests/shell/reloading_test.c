/* Files that a build rewrites while they are open. */
#include "support/ffl3_game.h"

#include <unistd.h>

static void shell(const char *command)
{
    ck_assert_int_eq(system(command), 0);
}

/* A large one is read only as it is needed. */
static void copy_disc(bool large)
{
    write_file("disc.cue", read_file(data_path("legaia/disc/disc.cue")));
    write_file("disc.bin", read_file(data_path("legaia/disc/disc.bin")));
    if (large) ck_assert_int_eq(truncate("disc.bin", (off_t)2352 * 30000), 0);
}

/* Makes next.bin of disc.bin, as the modder's own tools would. */
static void build_next(const char *scene, const char *script)
{
    run_program("disasm disc.cue %s -o next.s --force", scene);
    change_file("next.s", script);
    ck_assert_int_eq(run_program("patch disc.cue %s next.s -o next.bin --force", scene).status, 0);
}

TEST_EACH(a_disc_that_is_truncated_loses_nothing, 2)
{
    copy_disc(index);
    shell("cp disc.bin next.bin");
    run("open disc.cue harbor");
    run("edit P1[1]+0x36 gold.add 1");
    shell(": > disc.bin");
    assert_contains(index ? run_error("scene quarry") : json_get_text(run("scene quarry"), "warning"),
                    "disc.bin has changed since it was opened");
    for (int i = 0; i < 2 * index; i++)
        assert_contains(run_error("xref flag 0x140"), "has changed");
    assert_lacks(run_text("list harbor:P1[1]+0x36 1"), "has changed");
    assert_contains(run_error("patch -o mod.ppf"), "has changed");
    assert_contains(run_error("patch -o mod.cue"), "has changed");
    assert_contains(run_error("reload"), "disc.bin");

    shell("cat next.bin > disc.bin");
    assert_contains(run_text("reload"), "Made 1 edit again.");
    run("scene quarry");
    assert_contains(run_text("patch -o mod.ppf"), "Changed: harbor.");
    run("open disc.cue harbor --patch mod.ppf");
    assert_contains(run_text("list P1[1]+0x36 1"), "gold.add 1\n");
}

TEST(a_large_disc_that_is_replaced_can_still_be_read)
{
    copy_disc(true);
    build_next("harbor", "s/gold.add 250/gold.add 9/");
    run("open disc.cue quarry");
    shell("mv next.bin disc.bin");
    assert_contains(run_text("list harbor:P1[1]+0x36 1"), "gold.add 250");
    run("reload");
    assert_contains(run_text("list harbor:P1[1]+0x36 1"), "gold.add 9");
    assert_contains(run_text("reload"), "No file has changed.");
}

TEST(edits_points_notes_and_inputs_carry_over_to_a_new_build)
{
    copy_disc(false);
    build_next("harbor", "s/^    gold.add 250/    flag.set 0x333\\n&/");
    run("open disc.cue harbor");
    run("list quarry:P0[0] 1");
    run("edit P0[0]+0x0a nop.25");
    run("set flag[0x140] = 1");
    run("continue");
    run("bookmark before");
    run("break P1[1]+0x36");
    run("name P1[1]+0x36 reward");
    run("display gold");
    for (int page = 0; page < 2; page++) {
        run("talk 3");
        run("continue");
    }
    run("fork");
    shell("cat next.bin > disc.bin");
    const char *reply = run_text("reload");
    assert_contains(reply, "Machine 2 is a fork");
    assert_contains(reply, "1: gold = 500");
    ck_assert_int_eq(value_of("flag[0x333]"), 1);
    assert_contains(run_text("list reward 1"), "*> P1[1]+0x38");
    assert_contains(run_text("list P0[0]+0x0a 1"), "nop.25");
    run("seek before");
    ck_assert_int_eq(value_of("flag[0x333]"), 0);
    run("undo");
    assert_contains(run_text("list P0[0]+0x0a 1"), "nop.24");
}

TEST(an_edit_of_code_that_the_build_changed_too_is_dropped_only_if_forced)
{
    copy_disc(false);
    build_next("harbor", "s/gold.add 250/gold.add 9/");
    run("open disc.cue harbor");
    run("edit P1[1]+0x36 gold.add 1");
    run("edit P0[0]+0x0a nop.25");
    shell("cat next.bin > disc.bin");
    assert_contains(run_error("reload"), "the edit at harbor:P1[1]+0x36 cannot be made again");
    ck_assert_uint_eq(the_session()->tabs.count, 1);
    assert_contains(run_text("list P1[1]+0x36 1"), "gold.add 1\n");
    assert_contains(run_text("reload --force"), "Dropped the edit at harbor:P1[1]+0x36");
    assert_contains(run_text("list P1[1]+0x36 1"), "gold.add 9");
    assert_contains(run_text("list P0[0]+0x0a 1"), "nop.25");
}

TEST_EACH(edits_that_the_new_file_has_already_are_met, 2)
{
    copy_disc(false);
    write_file("game.gb", read_file(data_path("gb/marker.gb")));
    run(index ? "open game.gb" : "open disc.cue harbor");
    for (int i = 1; i <= 2; i++)
        run(index ? "edit 6e9b byte[c900] = 0x60 + %d + 6" : "edit P1[1]+0x36 gold.add %d", i);
    run(index ? "patch -o next.gb" : "patch -o next.bin");
    shell(index ? "cp next.gb game.gb" : "cp next.bin disc.bin");
    assert_lacks(run_text("reload"), "edit");
    assert_contains(run_text(index ? "list 6e9b 1" : "list P1[1]+0x36 1"), index ? "+ 2 + 6" : "gold.add 2");
}

TEST(a_patch_never_reverts_a_newer_rom)
{
    enum { ELSEWHERE = 0x9000 };
    Buffer rom = copy_of_data("gb/marker.gb");
    run("open %s", write_rom("game.gb", &rom));
    run("edit 6e9b byte[c900] = 0x60 + 6 + 6");
    rom = copy_of_data("gb/marker.gb");
    rom.items[ELSEWHERE] = 0x5A;
    write_rom("game.gb", &rom);
    assert_contains(run_error("patch -o mod.ips"), "game.gb has changed");
    assert_contains(run_error("patch -o mod.gb"), "game.gb has changed");
    run("reload");
    run("patch -o mod.ips");
    run("open game.gb --patch mod.ips");
    assert_contains(run_text("list 6e9b 1"), "+ 6 + 6");
    run("patch -o mod.gb");
    ck_assert_int_eq(read_file("mod.gb").data[ELSEWHERE], 0x5A);
}
