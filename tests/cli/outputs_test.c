/* No writer costs the user a file. */
#include "support/test.h"

#include <sys/stat.h>

static void copy_fixtures(void)
{
    ck_assert_int_eq(system(format("cd \"%s\" && cp legaia/disc/* legaia/cards/* legaia/patch/* gb/marker* "
                                   "legaia/states/frozen.mc0 legaia/states/*zstd.sav \"$HOME\" && cd && "
                                   "chmod u+w * && xz -d PROT.DAT.xz",
                                   data_path(""))),
                     0);
    write_text("marker.sym", "0c:5dcf strike\n");
    write_text("a.tbl", "41=A\n");
    write_text("h.s", "wait 30\n");
    write_text("t.s", ".table \"a.tbl\"\nwait 30\n");
    write_text("m.s", ".org 0xc100\nend\n");
    write_text("words.txt", "keep");
    write_text("run.x", "record save run.x --force\n");
}

static const struct {
    const char *arguments, *file, *cause;
} refusals[] = {
    {"disc.cue harbor --log disc.bin -e c", "disc.bin", "being read"},
    {"-x run.x --log run.x", "run.x", "being read"},
    {"-x run.x", "run.x", "being read"},
    {"-x - <run.x", "run.x", "being read"},
    {"-e 'source run.x'", "run.x", "being read"},
    {"marker.gb m.s --log m.s", "m.s", "being read"},
    {"--log card.mcr", "card.mcr", "not a log"},
    {"--log words.txt", "words.txt", "not a log"},
    {"asm h.s -o disc.bin", "disc.bin", "--force"},
    {"asm h.s -o disc.chd", "disc.chd", "--force"},
    {"asm h.s -o PROT.DAT", "PROT.DAT", "--force"},
    {"asm h.s -o card.mcr", "card.mcr", "--force"},
    {"asm h.s -o save.mcs", "save.mcs", "--force"},
    {"asm h.s -o rzip-blank.srm", "rzip-blank.srm", "--force"},
    {"asm h.s -o frozen.mc0", "frozen.mc0", "--force"},
    {"asm h.s -o duck-v86-zstd.sav", "duck-v86-zstd.sav", "--force"},
    {"asm m.s -o marker-dmg.s0", "marker-dmg.s0", "--force"},
    {"asm h.s -o words.txt", "words.txt", "--force"},
    {"asm h.s -o m.s", "m.s", "--force"},
    {"asm m.s -o marker.gb", "marker.gb", "`patch`"},
    {"asm h.s -o door.ppf", "door.ppf", "`patch`"},
    {"asm t.s -o a.tbl --force", "a.tbl", "being read"},
    {"asm h.s --table a.tbl -o a.tbl --force", "a.tbl", "being read"},
    {"t.s -e 'disasm -o a.tbl --force'", "a.tbl", "being read"},
    {"disc.cue harbor -e 'record save disc.bin --force'", "disc.bin", "being read"},
    {"disc.cue harbor -e 'notes save disc.bin --force'", "disc.bin", "being read"},
    {"graph disc.cue scenes -o disc.bin --force", "disc.bin", "being read"},
    {"disasm PROT.DAT harbor -o CDNAME.TXT --force", "CDNAME.TXT", "being read"},
    {"disasm marker.gb -o marker.sym --force", "marker.sym", "being read"},
    {"disasm disc.cue harbor --patch door.ppf -o door.ppf --force", "door.ppf", "being read"},
    {"marker.gb --state marker-dmg.s0 -e 'disasm -o marker-dmg.s0 --force'", "marker-dmg.s0", "being read"},
    {"card.mcr:1 -e 'open --add card.gme:1' -e 'export save card.mcr --force'", "card.mcr", "being read"},
};

TEST_EACH(a_file_is_left_as_it_was, COUNT(refusals))
{
    copy_fixtures();
    Bytes before = read_file(refusals[index].file);
    Ran ran = run_program("-b %s", refusals[index].arguments);
    ck_assert_int_eq(ran.status, 1);
    assert_contains(ran.err, refusals[index].cause);
    ck_assert(bytes_equal(read_file(refusals[index].file), before));
}

TEST(a_log_replaces_an_earlier_one_once_the_game_has_opened)
{
    ck_assert_int_eq(run_program("-b --log calls -e continue").status, 0);
    Bytes whole = read_file("calls");
    ck_assert_int_eq(run_program("-b nofile --log calls").status, 1);
    ck_assert(bytes_equal(read_file("calls"), whole));
    ck_assert_int_eq(run_program("-b --log calls").status, 0);
    ck_assert_int_lt(read_file("calls").size, whole.size);
    assert_contains(run_program("-b --log calls -e 'disasm -o calls --force'").err, "the log");

    Ran ran = run_program("-b --log /dev/stdout -e 'print 7' -e continue");
    assert_contains(ran.out, "7 = 7");
    assert_contains(ran.out, "\"bgm_start\"");
}

TEST(asm_replaces_its_earlier_output_and_the_rest_if_forced)
{
    copy_fixtures();
    write_text("out.bin", "");
    run("open disc.cue");
    run("disasm mill01 -o large.s");
    write_text("printable.s", "flag.set 0x142\n");
    static const char *const sources[] = {"large.s", "h.s", "m.s", "printable.s", "large.s"};
    for (size_t i = 0; i < COUNT(sources); i++) {
        int64_t size = json_get_number(run("asm %s -o out.bin", sources[i]), "size");
        ck_assert_int_eq(read_file("out.bin").size, size);
    }
    run("asm h.s -o card.mcr --force");
    ck_assert_int_eq(read_file("card.mcr").size, 3);
}

TEST(asm_replaces_nothing_that_it_did_not_write)
{
    copy_fixtures();
    write_file("picture.png", (Bytes){(const uint8_t *)"\x89PNG\r\n\x1A\n\0\0\0\rIHDR", 16});
    write_file("unknown.sav", bytes_slice(read_file("frozen.mc0"), 100, 2000));
    write_file("font.bin", (Bytes){(const uint8_t *)"\x18\x24\x42\x7E\x42\0", 6});
    write_file("wide.txt", (Bytes){(const uint8_t *)"h\0i\0\n", 6});
    run("asm h.s -o changed.bin");
    write_file("changed.bin", bytes_slice(read_file("changed.bin"), 0, 2));
    static const char *const others[] = {"picture.png", "unknown.sav", "font.bin",
                                         "wide.txt",    "door.man",    "changed.bin"};
    for (size_t i = 0; i < COUNT(others); i++)
        assert_contains(run_error("asm t.s -o %s", others[i]), "is not what `asm` last wrote there; --force");
}

TEST(a_file_is_free_again_once_it_has_been_read)
{
    open_source("wait 30\n");
    run("record save run.x");
    run("source run.x");
    run("record save run.x --force");
    run("disasm -o copy.s");
    run("asm copy.s -o copy.bin");
    run("disasm -o copy.s --force");
    assert_contains((const char *)read_file("copy.s").data, "wait 30");
}

TEST(a_replaced_file_keeps_its_permissions)
{
    open_source("wait 30\n");
    struct stat status;
    ck_assert_int_eq(chmod(write_text("private.s", "old"), 0600), 0);
    run("disasm -o private.s --force");
    ck_assert(stat("private.s", &status) == 0 && (status.st_mode & ACCESSPERMS) == 0600);
}

TEST(a_tilde_is_the_home_folder_unless_quoted)
{
    copy_fixtures();
    run("open ~/disc.cue harbor --patch ~/door.ppf");
    run("disasm -o ~/door.s");
    ck_assert(path_exists("door.s"));
    assert_contains(run_error("disasm -o \"~/other.s\""), "~/other.s: cannot write");
}

TEST(a_name_never_promises_another_format)
{
    copy_fixtures();
    assert_contains(run_program("graph disc.cue scenes -o map.png").err, "dot -Tpng");
    ck_assert(!path_exists("map.png"));

    run("open card.mcr:6");
    run("export save direct.mcr");
    run("export save direct.mcs");
    assert_contains(run_error("export save out.gme"), "can be written as .mcr");
    assert_contains(run_error("export save out.psv"), "can be written as .mcr");
    run("open card.gme:6");
    run("export save out.mcr");
    run("export save out.mcs");
    ck_assert(bytes_equal(read_file("out.mcr"), read_file("direct.mcr")));
    ck_assert(bytes_equal(read_file("out.mcs"), read_file("direct.mcs")));
    run("open out.mcs");
    ck_assert_int_eq(value_of("gold"), 48211);
    assert_contains(run_error("export save one.mcr"), "can be written as .mcs");
}

static const struct {
    const char *arguments, *advice;
    int status;
} slips[] = {
    {"disc.cue frozen.mc0", "`--state frozen.mc0`", 1},
    {"disc.cue card.mcr:6", "`--save card.mcr:6`", 1},
    {"disc.cue door.ppf", "`--patch door.ppf`", 1},
    {"disc.cue harbor card.gme", "`--save card.gme`", 2},
    {"marker.gb marker-dmg.s0", "`--state marker-dmg.s0`", 1},
    {"frozen.mc0 disc.cue", "name it first", 1},
    {"door.ppf", "`GAME --patch door.ppf`", 1},
    {"frozen.mc0 -e 'edit P2[1]+0x14 yield' -e 'patch -o f.ppf'", "`DISC --state STATE`", 1},
    {"check frozen.mc0 --against disc.cue", "`disc.cue --state STATE`", 1},
    {"check marker-dmg.s0", "`GAME --state marker-dmg.s0`", 1},
    {"--vm foo --hex 21", "unknown VM", 2},
    {"--hex 21 disc.cue", "stands in for a file", 2},
    {"asm h.s --vm field --at 5 -o h.bin", "--at is for acc24", 1},
};

TEST_EACH(a_slip_gets_the_right_command_line, COUNT(slips))
{
    copy_fixtures();
    Ran ran = run_program("-b %s", slips[index].arguments);
    assert_contains(ran.err, slips[index].advice);
    ck_assert_int_eq(ran.status, slips[index].status);
}
