/* Writing a Game Boy game's edits back: IPS, BPS and ROMs, from edits and from source. */
#include "support/made_rom.h"

#include "games/ffl3/formats/rom_patch.h"

static const char *const outputs[] = {"out.ips", "out.bps", "OUT.GB"};

static const char *open_output(const char *name)
{
    return strstr(name, ".GB") ? run_text("open %s", name) : run_text("open game.gb --patch %s", name);
}

static void write_listing(const char *script)
{
    run("disasm -o battle.s");
    change_file("battle.s", script);
}

TEST_EACH(an_edit_comes_back_with_right_checksums, COUNT(outputs))
{
    open_made_rom(made_battle);
    Bytes before = read_file("game.gb");
    run("edit 4a45 word[c902] = 0x0100 + 12");
    run("patch -o %s", outputs[index]);
    assert_lacks(open_output(outputs[index]), "checksum");
    ck_assert_int_eq(results(), 0x020c0603);
    ck_assert(bytes_equal(before, read_file("game.gb")));
}

TEST(an_unedited_listing_patches_to_no_change)
{
    open_made_rom(made_battle);
    write_listing("");
    assert_contains(run_program("patch game.gb battle battle.s -o out.gb").out, "Changed: no scene");
    ck_assert(bytes_equal(read_file("out.gb"), read_file("game.gb")));
}

TEST_EACH(a_listings_subroutines_grow_and_shrink_without_moving_others, 2)
{
    open_made_rom(made_battle);
    write_listing(
        "s/^at_4a48:/ inc byte[c902]\\n&/; s/^sub_4a49:/&\\n inc byte[c903]/; s/; 4a2d/\\n call sub_4a49/; "
        "/; 4a36/d");
    if (index) run("open game.gb battle.s");
    run(index ? "patch -o out.gb" : "patch battle battle.s -o out.gb");
    run("open out.gb");
    ck_assert_int_eq(results(), 0x040a0003);
    ck_assert_int_eq(value_of("u24[0x4a4e]"), 0x030201);
}

TEST(a_listing_whose_data_would_move_is_refused)
{
    open_made_rom(made_battle);
    write_listing("2d");
    assert_contains(run_error("patch battle battle.s -o out.gb"), "would move from 4a2d to 4a1d");
    run("disasm -o battle.s --force");
    change_file("battle.s", "s/:= 9/:= nine/");
    assert_contains(run_error("patch battle battle.s -o out.gb"), "battle.s:");
}

TEST(a_listing_may_start_in_the_padding_of_bank_00_but_other_code_must_fit_there)
{
    open_made_rom(format("%s.org 3e00\n%s", made_battle, repeated(".byte 0\n", 512)));
    run("patch battle %s -o first.gb",
        write_text("hack.s", "far: byte[c902] := 5\n goto 4a48\n.org 4a45\n goto far\n"));
    run("open first.gb");
    write_listing("s/:= 5/:= 6/");
    run("open game.gb battle.s");
    ck_assert_int_eq(results(), 0x01060603);
    assert_contains(run_error("patch battle %s -o out.gb", write_text("big.s", repeated("nop 0\n", 2000))),
                    "big.s:1:1: the code is 3489 bytes too large");
}

static const char hack[] = "mine:   byte[c902] := 5\n"
                           "        goto 4a48\n"
                           ".org 4a45\n"
                           "        goto mine\n";

TEST_EACH(source_goes_into_free_space, 2)
{
    open_made_rom(made_battle);
    write_text("hack.s", hack);
    Ran ran = run_program(index ? "patch game.gb battle hack.s -o out.ips"
                                : "game.gb hack.s -b -e 'patch -o out.ips'");
    assert_contains(format("%s%s", ran.out, ran.err), "free space at 7f00-7f05");
    open_output("out.ips");
    ck_assert_int_eq(results(), 0x01050603);
}

TEST(a_spill_keeps_clear_of_the_users_code_and_disasm_writes_both)
{
    open_made_rom(made_battle);
    run("open game.gb %s", write_text("own.s", "mine: inc byte[c902]\n return\n"));
    run("edit 4a49 call mine");
    assert_contains(run_text("disasm"), "call mine");
    run("patch -o out.gb");
    run("open out.gb");
    ck_assert_int_eq(results(), 0x000a0603);
}

TEST(a_patch_includes_the_one_that_was_applied)
{
    open_made_rom(made_battle);
    run("patch battle %s -o first.bps", write_text("hack.s", hack));
    open_output("first.bps");
    run("edit 4a49 byte[c903] = 8");
    run("patch -o second.ips");
    open_output("second.ips");
    ck_assert_int_eq(results(), 0x08050603);
}

TEST(mistakes_are_explained_and_no_input_is_written)
{
    open_made_rom(made_battle);
    assert_contains(run_error("patch -o out.ips"), "nothing to write");
    assert_contains(run_error("patch hack.s -o out.ips"), "the only one is `battle`");
    assert_contains(run_program("diff game.gb game.gb --patch hack.ips").err, "`diff` does not take --patch");
    assert_contains(run_error("patch battle %s -o ram.ips", write_text("ram.s", ".org c100\nend\n")),
                    "is in RAM");

    run("open game.gb %s", write_text("hack.ips", hack));
    assert_contains(run_error("patch -o out.ppf"), "must end in .ips, .bps, .gb or .gbc");
    assert_contains(run_error("patch -o game.gb --force"), "being read");
    assert_contains(run_error("patch -o hack.ips --force"), "being read");
    assert_contains(run_error("patch -o %s", write_text("old.ips", "old")), "exists");
    assert_contains(run_error("patch -o nowhere/out.ips"), "cannot write");
    run("edit mine byte[c902] := 6");
    assert_contains(run_error("patch battle ram.s -o other.ips"), "take the place of your edits");
}

/* The formats. */

static void assert_applies(Bytes patch, Bytes source, Bytes target)
{
    Buffer rom = {0};
    Error error;
    buffer_add(&rom, source);
    ck_assert_msg(rom_patch_apply(patch, &rom, &error), "%s", error.message);
    ck_assert(bytes_equal(buffer_bytes(&rom), target));
    array_free(&rom);
}

static void assert_flips_agrees(const char *flips, bool ips, Bytes patch, Bytes source, Bytes target)
{
    write_file("source", source);
    ck_assert_int_eq(
        system(format("%s --apply --exact %s source theirs > /dev/null", flips, write_file("ours", patch))),
        0);
    ck_assert(bytes_equal(read_file("theirs"), target));
    if (ips && target.size < source.size) return; /* Flips cannot always read its own patch of that kind */
    ck_assert_int_eq(
        system(format("%s --create --exact --%s source theirs made > /dev/null", flips, ips ? "ips" : "bps")),
        0);
    assert_applies(read_file("made"), source, target);
}

static void assert_patches(void (*write)(Bytes, Bytes, Buffer *), Bytes source, Bytes target)
{
    Buffer patch = {0};
    write(source, target, &patch);
    assert_applies(buffer_bytes(&patch), source, target);
    const char *flips = getenv("SCENEDBG_FLIPS");
    if (flips) assert_flips_agrees(flips, write == ips_write, buffer_bytes(&patch), source, target);
    array_free(&patch);
}

/* With SCENEDBG_FLIPS naming Floating IPS, each side also applies what the other makes. */
TEST_EACH(random_changes_and_sizes_survive_both_formats, 12)
{
    enum { SPELLS_EOF = 0x454F46 };
    Random random = {(uint64_t)index};
    Buffer source = {0}, target = {0};
    buffer_extend(&source, index == 0 ? SPELLS_EOF + 99 : 100000 + random_below(&random, 50000));
    for (size_t i = 0; i < source.count; i += 1 + source.count / 100000)
        source.items[i] = (uint8_t)random_below(&random, 4);
    buffer_add(&target, buffer_bytes(&source));
    if (index % 3 == 1) target.count -= random_below(&random, 5000);
    if (index % 3 == 2) buffer_extend(&target, random_below(&random, 90000));
    if (index == 0) target.items[SPELLS_EOF] = 9;
    if (index == 3) memset(target.items, 9, 70000);
    for (int change = 0; change < 200; change++)
        memset(target.items + random_below(&random, 90000), (int)random_below(&random, 8),
               1 + random_below(&random, 20));
    assert_patches(ips_write, buffer_bytes(&source), buffer_bytes(&target));
    assert_patches(bps_write, buffer_bytes(&source), buffer_bytes(&target));
    array_free(&source);
    array_free(&target);
}

TEST_EACH(a_listing_may_rename_its_labels_and_reuse_the_names, 2)
{
    open_made_rom(made_battle);
    run("name 4a34 count");
    run("name 4a49 leap");
    run("disasm -o battle.s --force");
    change_file("battle.s", "s/count/tally/; s/leap/count/; s/at_4a48/leap/");
    if (index) change_file("battle.s", "s/^leap:/ inc byte[c902]\\n&/; s/^count:/&\\n inc byte[c903]/");
    run("patch battle battle.s -o out.gb");
    ck_assert(index || bytes_equal(read_file("out.gb"), read_file("game.gb")));
    run("open out.gb");
    ck_assert_int_eq(results(), index ? 0x020a0603 : 0x01090603);
}

TEST(keywords_may_be_in_either_case)
{
    open_made_rom(made_battle);
    run("disasm -o battle.s --force");
    change_file("battle.s", "s/byte\\|if \\|goto\\|return\\|inc \\|org\\|c90./\\U&/g; s/call/Call/");
    assert_contains(run_text("patch battle battle.s -o out.gb"), "Changed: no scene");
}
