/* Text files as people save them give what clean ones do, or say why they cannot. */
#include "support/ffl3_game.h"

static const char *const encodings[] = {"UTF-16LE", "UTF-16BE", "UTF-8"};

/* With a byte-order mark and CRLF, as Notepad saves it. */
static const char *write_as(const char *encoding, const char *name, const char *text)
{
    write_text("plain", format("\uFEFF%s", text));
    ck_assert_int_eq(system(format("sed 's/$/\r/' plain | iconv -f UTF-8 -t %s > %s", encoding, name)), 0);
    return name;
}

static void copy_disc(const char *name)
{
    write_file(name, read_file(data_path("legaia/disc/disc.bin")));
}

#define TRACK "  TRACK 01 MODE2/2352\n    INDEX 01 00:00:00\n"

TEST_EACH(source_tables_commands_and_notes_are_read_in_any_unicode, COUNT(encodings))
{
    const char *encoding = encodings[index];
    write_as(encoding, "my.tbl", "41=é\n42=b\n");
    write_as(encoding, "yard.s", ".record P1\nidle: text \"éb\"\njump idle\n");
    run("open yard.s --table my.tbl");
    assert_contains(run_text("list idle 1"), "1f 41 42 00");
    run("source %s", write_as(encoding, "commands", "set gold = 7\nset coins = 8\n"));
    ck_assert_int_eq(value_of("gold + coins"), 15);
    ck_assert_int_eq(run_program("asm yard.s --table my.tbl -o yard.man").status, 0);

    run("open yard.man --notes plain.notes");
    run("name flag[0x200] permit");
    write_as(encoding, "my.notes", (const char *)read_file("plain.notes").data);
    run("open yard.man --notes my.notes");
    assert_contains(run_text("print permit"), "flag[0x200]");
}

TEST_EACH(cue_sheets_names_and_symbols_are_read_in_any_unicode, COUNT(encodings))
{
    const char *encoding = encodings[index];
    copy_disc("Légende.bin");
    run("open %s harbor", write_as(encoding, "game.cue", "FILE \"Légende.bin\" BINARY\n" TRACK));

    write_as(encoding, "CDNAME.TXT", (const char *)read_file(data_path("legaia/disc/CDNAME.TXT")).data);
    run("open %s harbor", write_file("PROT.DAT.xz", read_file(data_path("legaia/disc/PROT.DAT.xz"))));
    ck_assert_int_eq(value_of("gold"), 500);

    Buffer rom = made_up_rom();
    write_as(encoding, "game.sym", "00:c910 wCounter\n");
    run("open %s", write_rom("game.gb", &rom));
    ck_assert_int_eq(value_of("&wCounter"), 0xC910);
}

TEST(other_encodings_are_refused_as_such)
{
    write_text("plain", ".record P1\nyield\n");
    ck_assert_int_eq(system("iconv -t UTF-16BE plain > bare.s && iconv -t UTF-32 plain > wide.s"), 0);
    assert_contains(run_error("open bare.s"), "save it again as UTF-8");
    assert_contains(run_error("open wide.s"), "save it again as UTF-8");
    assert_contains(run_program("-b -x - < %s", write_as("UTF-16LE", "commands", "print 1\n")).err,
                    "UTF-16 is read only from a file");
    assert_contains(run_program("-b -x %s", write_text("latin", "xref text caf\xE9\n")).err, "not UTF-8");
}

TEST(a_bad_cue_sheet_is_refused_as_one)
{
    copy_disc("Légende.bin");
    assert_contains(run_error("open %s", write_text("a.cue", "FILE \"L\xE9gende.bin\" BINARY\n" TRACK)),
                    "is not UTF-8; save the sheet again");
    copy_disc("a.bin");
    run("open a.cue harbor");
    assert_contains(run_error("open %s", write_text("b.cue", TRACK)), "has no FILE line");
    assert_contains(run_error("open %s", write_text("sheet", "FILE \"a.bin\" BINARY\n")),
                    "has no TRACK line");
}
