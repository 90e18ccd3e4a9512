/* What both assemblers share: constants, arithmetic, includes and the places of errors. */
#include "source/reading.h"
#include "support/test.h"

#include <sys/stat.h>
#include <unistd.h>

static const char *assembled(const char *vm, const char *source)
{
    run("asm %s --vm %s -o out.bin --force", write_text("test.s", source), vm);
    SCOPED Text hex = {0};
    text_add_bytes(&hex, read_file("out.bin"), "");
    return format("%s", text_string(&hex));
}

static const char *refusal(const char *vm, const char *source)
{
    return run_error("asm %s --vm %s -o out.bin", write_text("test.s", source), vm);
}

static const struct {
    const char *vm, *source, *plain;
} equals[] = {
    {"field", ".const SECOND 60\nwait 2 * SECOND + 5", "wait 125"},
    {"field", ".const A = 3\n.const B (A + 1) << 2 | 1\nwait -B % 5", "wait -2"},
    {"field", ".const BASE 0x300\n.name flag BASE + 2 open\nflag.set open + 1", "flag.set 0x303"},
    {"field", ".const X 10\nwalk_to X.5, (X - 1).5, ~0 & 3", "walk_to 10.5, 9.5, 3"},
    {"field", ".const ALL, 0xffff\nwait ALL", "wait -1"},
    {"field", "top: yield\njump top + 1\n.byte end - top, 1 -2, 1 - 2\nend:", "21 26 ff ff 08 01 fe ff"},
    {"field", ".name item 0x90 ore\ntext \"{item ore}{item2 ore + 1}{name noa}\"",
     "text \"{item 0x90}{item2 0x91}{name 1}\""},
    {"field", "text \"{item late}\"\n.name item 7 late", "text \"{item 7}\""},
    {"field", ".const RED 2\ntext \"{colour RED}{(RED + 0x80)}\"", "text \"{colour 2}{0x82}\""},
    {"field", ".const X 4\n.const X 2 + 2\n.record P1 x=X z=X * 2 clip=X", ".record P1 x=4 z=8 clip=4"},
    {"acc24", ".const LIMIT 999\nword[c947] = word[c949] + LIMIT", "word[c947] = word[c949] + 999"},
    {"acc24", ".const N 3\nbyte[c900] = N + #(N * 2 + 1) * 2", "byte[c900] = 3 + 7 * 2"},
    {"acc24", ".const AT 0xc900\n.const N 4\nbyte[AT + N * 2 - 1] := N * N", "byte[c907] := 16"},
    {"acc24", ".const N 4\nbyte[c910 - N + 1] = rand(N + 1)", "byte[c90d] = rand(5)"},
    {"acc24", ".const HOME 0xd000\n.org HOME + 2\nhere: .byte here & 0xff, here >> 8", ".word 0xd002"},
};

TEST_EACH(arithmetic_gives_the_bytes_of_its_value, COUNT(equals))
{
    ck_assert_str_eq(assembled(equals[index].vm, equals[index].source),
                     assembled(equals[index].vm, equals[index].plain));
}

static const struct {
    const char *vm, *source, *message;
} mistakes[] = {
    {"field", "wait 1 / (2 - 2)", "test.s:1:8: division by zero"},
    {"field", ".const LONG 40000\nwait LONG", "test.s:2:6: `frames` must be from -32768 to 32767, not 40000"},
    {"field", ".const SECOND 60\nwait SECOMD",
     "test.s:2:6: unknown constant `SECOMD`; did you mean `SECOND`?"},
    {"field", "flag.set N\n.const N 1", "test.s:1:10: the `.const` of `N` must come before this line"},
    {"field", ".const N 1\n.const N 2", "test.s:2:8: `N` is already 1"},
    {"field", "top: yield\n.const top 1", "test.s:1:1: `top` is the name of a constant"},
    {"field", ".const cat 1\n.record P1 cat", "test.s:2:12: `cat` is the name of a constant"},
    {"field", "walk_to 3 - 1.5, 1, 0", "test.s:1:14: for half a tile after arithmetic"},
    {"field", "text \"{item oar}\"\n.name item 1 ore", "test.s:1:13: unknown item `oar`"},
    {"field", "wait SECOND", "test.s:1:6: expected `frames`, not `SECOND`, which no `.const` has defined"},
    {"field", "top: .const N 1", "test.s:1:6: this directive takes no label"},
    {"field", ".cosnt N 1", "did you mean `.const`?"},
    {"field", "; nothing", "test.s:1:1: there are no instructions"},
    {"field", ".record P1\n.record FX[1]\n.byte 1", "test.s:2:9: FX[1] has an odd number of bytes"},
    {"acc24", "goto LATE\n.const LATE 1", "test.s:1:6: the `.const` of `LATE` must come before this line"},
    {"acc24", "byte[c900] = #(1 << 16)", "test.s:1:15: a number must be from 0 to 65535"},
};

TEST_EACH(a_mistake_has_its_line_and_column, COUNT(mistakes))
{
    assert_contains(refusal(mistakes[index].vm, mistakes[index].source), mistakes[index].message);
}

TEST(arithmetic_has_a_limit)
{
    SCOPED Text source = {0};
    text_add(&source, "wait ");
    memset(text_extend(&source, 100000), '(', 100000);
    assert_contains(refusal("field", text_string(&source)), "arithmetic may nest 64 deep");
}

TEST(errors_come_together_and_as_editors_read_them)
{
    write_text("test.s", "jump nowhere\n\tflag.sett 1\nyield\ntext \"caf\xC3\xA9\"\n");
    Ran ran = run_program("asm test.s -o out.bin");
    ck_assert_int_eq(ran.status, 1);
    ck_assert_str_eq(ran.err, "test.s:1:6: unknown label `nowhere`\n"
                              "test.s:2:2: unknown instruction `flag.sett`; did you mean `flag.set`?\n"
                              "test.s:4:10: the game's us text cannot show `\xC3\xA9` (U+00E9)\n");
    assert_contains(refusal("acc24", "goto nowhere\nreturn\nfrob\n"), "\ntest.s:3:1: expected a command");
}

/* Includes. */

static void make_project(void)
{
    mkdir("mod", 0700);
    mkdir("mod/lib", 0700);
    mkdir("mod-other", 0700);
    write_text("mod/lib/times.inc", "\xEF\xBB\xBF.const SECOND 60\r\n.include \"more.inc\"\r\n");
    write_text("mod/lib/more.inc", ".const MINUTE 60 * SECOND");
    write_text("mod-other/far.inc", ".const MINUTE 7\n");
}

static const char *try_include(const char *line, const char *options)
{
    write_text("mod/main.s", format("%s\nwait MINUTE\n", line));
    return run_program("asm mod/main.s -o out.bin %s", options).err;
}

TEST(an_include_is_found_from_the_file_that_names_it)
{
    make_project();
    static const char *const lines[] = {".include \"lib/times.inc\"",
                                        " .INCLUDE \"lib\\times.inc\" ; Windows",
                                        ".include \"lib/times.inc\"\n.include \"lib/../lib/more.inc\""};
    for (size_t i = 0; i < COUNT(lines); i++) {
        ck_assert_str_eq(try_include(lines[i], ""), "");
        ck_assert(BYTES_MATCH(read_file("out.bin"), 0, "\x4A\x10\x0E"));
    }
    write_text("mod/hack.acc24", ".include \"lib/times.inc\"\nword[c900] = MINUTE\n");
    run("open mod/hack.acc24");
    assert_contains(run_text("list"), "word[c900] = 0x0e10");
}

TEST(an_error_names_the_included_file_and_the_lines_after_keep_their_numbers)
{
    make_project();
    write_text("mod/lib/more.inc", "\n  wiat 1\n.const MINUTE 1");
    const char *errors = try_include(".include \"lib/times.inc\"\nyeild", "");
    assert_contains(errors, "mod/lib/more.inc:2:3: unknown instruction `wiat`");
    assert_contains(errors, "\nmod/main.s:2:1: unknown instruction `yeild`");
}

TEST(no_include_leaves_the_folder_unasked)
{
    make_project();
    ck_assert_int_eq(symlink("../mod-other/far.inc", "mod/link.inc"), 0);
    ck_assert_int_eq(symlink("../mod-other", "mod/door"), 0);
    SCOPED char *absolute = realpath("mod-other/far.inc", NULL);
    const char *const names[] = {"../mod-other/far.inc", "link.inc", "LINK.INC", "door/far.inc", absolute};
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *line = format(".include \"%s\"", names[i]);
        assert_contains(try_include(line, ""), format("mod/main.s:1:10: \"%s\" leads outside", names[i]));
        assert_contains(try_include(line, "--include mod/lib"), "leads outside");
        ck_assert_str_eq(try_include(line, "--include mod-other"), "");
    }
    assert_contains(try_include(".include", ""), "a file's name in double quotes");
    ck_assert_str_eq(try_include(".include \"far.inc\"", "--include mod-other"), "");
    run("open mod/main.s --include mod-other");
    assert_contains(run_text("reload"), "the same as before");
}

TEST(text_with_no_folder_includes_nothing)
{
    write_text("here.inc", "yield\n");
    write_text("source", "");
    Error error;
    SCOPED Buffer bytes = {0};
    ck_assert(!load_assemble(&(OpenOptions){.file = "source", .source = ".include \"here.inc\""}, &bytes,
                             NULL, NULL, &error));
    assert_contains(error.message, "leads outside");
    open_source("yield\n");
    assert_contains(run_error("edit . --from %s", write_text("part.s", ".include \"here.inc\"\n")),
                    "works only in a whole source file");
}

TEST(includes_have_limits)
{
    make_project();
    mkfifo("mod/pipe", 0600);
    assert_contains(try_include(".include \"pipe\"", ""), "there is no plain file \"pipe\"");
    assert_contains(try_include(".include \"main.s\"", ""), "would include itself");
    for (int i = 0; i <= INCLUDE_DEPTH_LIMIT; i++)
        write_text(format("mod/%d.inc", i),
                   format(".include \"%d.inc\"\n.include \"%d.inc\"\n", i + 1, i + 1));
    assert_contains(try_include(".include \"0.inc\"", ""), "includes may nest 16 deep");
    write_text("mod/12.inc", "");
    assert_contains(try_include(".include \"0.inc\"", ""), "a source may have 1000 includes");

    SCOPED Text large = {0};
    memset(text_extend(&large, MIB), ';', MIB);
    write_text("mod/12.inc", text_string(&large));
    assert_contains(try_include(".include \"0.inc\"", ""), "64 MiB with all that it includes");
}

TEST(an_included_file_is_never_written)
{
    make_project();
    try_include(".include \"lib/times.inc\"", "");
    ck_assert_int_eq(run_program("asm mod/main.s -o mod/lib/more.inc --force").status, 1);
    ck_assert(BYTES_MATCH(read_file("mod/lib/more.inc"), 0, ".const"));
}

/* Text of other kinds. */

static const struct {
    const char *name, *text, *message;
} others[] = {
    {"disc", "REM ripped\nTRACK 01 MODE2/2352\n", "this is a cue sheet"},
    {"font.tbl", "21\n", "this is a character table, not source; give it with --table"},
    {"font", "41=A\n42=B\n", "this is a character table"},
    {"mine", "scenedbg notes 1\nname flag[1] a\n", "this is a file of notes"},
    {"fr.po", "# French\nmsgid \"\"\n", "this is a translation"},
    {"disc.bin", "<!DOCTYPE html>\n<p>Not found\n", "this is a web page"},
    {"disc.iso", "version https://git-lfs.github.com/spec/v1\n", "this is a pointer of Git LFS"},
    {"CDNAME.TXT", "#define town01 3\n", "this is the names of an archive"},
};

TEST_EACH(text_of_another_kind_is_never_assembled, COUNT(others))
{
    const char *name = write_text(others[index].name, others[index].text), *message = others[index].message;
    assert_contains(run_error("open %s", name), message);
    assert_contains(run_error("open %s --vm acc24", name), message);
    assert_contains(run_error("open \"%s\" %s", data_path("gb/marker.gb"), name), message);
    assert_contains(run_error("asm %s -o out.man", name), message);
    assert_contains(refusal("field", format(".include \"%s\"", name)), message);
    open_fixture_scene("harbor");
    assert_contains(run_error("patch harbor %s -o out.ppf", name), message);
}

TEST(unknown_text_is_not_blamed_for_being_bad_source)
{
    const char *message = run_error("open %s", write_text("readme.txt", "Thank you for downloading.\n"));
    assert_contains(message, "readme.txt: not a disc image, scene, save, state, ROM or source");
    assert_contains(run_error("open readme.txt --vm field"), "readme.txt:1:1: unknown instruction");
    assert_contains(run_error("open %s", write_text("town.txt", "yield\nyeild\n")), "town.txt:2:1:");
}
