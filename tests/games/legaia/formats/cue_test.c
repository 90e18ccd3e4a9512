/* Every track of a cue sheet is kept, and none is ever written. */
#include "support/test.h"

enum { SECTOR = 2352 };

static Bytes music(void)
{
    static uint8_t samples[3 * SECTOR];
    for (size_t i = 0; i < sizeof samples; i++)
        samples[i] = (uint8_t)(i * 7 + 1);
    return (Bytes){samples, sizeof samples};
}

static const char *text_of(const char *path)
{
    return (const char *)read_file(path).data;
}

static void open_with_a_second_file(void)
{
    write_file("track1.bin", read_file(data_path("legaia/disc/disc.bin")));
    write_file("track2.bin", music());
    run("open %s harbor",
        write_text("game.cue", "REM made up\nFILE \"track1.bin\" BINARY\n TRACK 01 MODE2/2352\n"
                               "  INDEX 01 00:00:00\nFILE C:\\rips\\Track2.BIN BINARY\n"
                               " TRACK 02 AUDIO\n  INDEX 00 00:00:00\n  INDEX 01 00:00:01\n"));
    run("edit P1[1]+0x36 gold.add 1");
}

TEST(a_track_in_another_file_is_copied_and_protected)
{
    open_with_a_second_file();
    assert_contains(run_error("patch -o track2.bin --force"), "being read");
    assert_contains(run_error("patch -o track2.cue --force"), "being read");
    run("patch -o out.cue");
    ck_assert_str_eq(text_of("out.cue"), "REM made up\r\nFILE \"out.bin\" BINARY\r\n TRACK 01 MODE2/2352\r\n"
                                         "  INDEX 01 00:00:00\r\nFILE \"out (Track 2).bin\" BINARY\r\n"
                                         " TRACK 02 AUDIO\r\n  INDEX 00 00:00:00\r\n  INDEX 01 00:00:01\r\n");
    ck_assert(bytes_equal(read_file("out (Track 2).bin"), music()));
    ck_assert(bytes_equal(read_file("track2.bin"), music()));
}

TEST(a_track_that_is_missing_is_not_dropped)
{
    open_with_a_second_file();
    remove("track2.bin");
    assert_contains(run_error("patch -o out.cue"), "another track: track2.bin");
    ck_assert(!path_exists("out.bin"));
}

TEST(a_track_in_the_same_file_moves_when_the_game_grows)
{
    SCOPED Buffer image = {0};
    buffer_add(&image, read_file(data_path("legaia/disc/disc.bin")));
    ck_assert_uint_eq(image.count, (size_t)350 * SECTOR);
    buffer_add(&image, music());
    write_file("game.bin", buffer_bytes(&image));
    run("open %s", write_text("game.cue", "FILE \"game.bin\" BINARY\nTRACK 01 MODE2/2352\nINDEX 01 00:00:00\n"
                                          "TRACK 02 AUDIO\nINDEX 01 00:04:50\n"));
    run("disasm mill01 -o long.s");
    ck_assert_int_eq(system("seq 1000 | sed 's/.*/.string \"Line &\"/' >> long.s"), 0);
    assert_contains(run_error("patch mill01 long.s -o out.bin"), "write it as .cue");
    run("patch mill01 long.s -o out.cue");
    assert_contains(text_of("out.cue"), "INDEX 01 00:00:00\r\nTRACK 02 AUDIO\r\n    INDEX 01 00:04:51\r\n");
    ck_assert(bytes_equal(bytes_from(read_file("out.bin"), (size_t)351 * SECTOR), music()));
}
