/* Input past a limit of docs/reference/limits.md is refused, by a program that has little memory and little
 * time. */
#include "support/test.h"

#include "games/legaia/formats/archive.h"
#include "games/legaia/formats/carrier.h"
#include "games/legaia/formats/man.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#if defined(__SANITIZE_ADDRESS__)
#define SANITIZED true
#elif defined(__has_feature)
#define SANITIZED __has_feature(address_sanitizer)
#else
#define SANITIZED false
#endif

enum { MEMORY_MIB = 512, PROCESSOR_SECONDS = 10, SANITIZER_COST = 4 };

/* ASan reserves terabytes of addresses, so under it the cap is on the memory in use. */
static Ran run_capped(const char *arguments)
{
    rlim_t seconds = (rlim_t)PROCESSOR_SECONDS * (SANITIZED ? SANITIZER_COST : 1), bytes = MEMORY_MIB * MIB;
    ck_assert(setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds}) == 0);
    if (SANITIZED)
        setenv("ASAN_OPTIONS",
               format("hard_rss_limit_mb=%d:quarantine_size_mb=16", MEMORY_MIB * SANITIZER_COST), true);
    else
        ck_assert(setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) == 0);
    return run_program("-b %s", arguments);
}

static void assert_says(const char *arguments, int status, const char *message)
{
    Ran ran = run_capped(arguments);
    assert_contains(format("%.4000s%.4000s", ran.err, ran.out), message);
    ck_assert_int_eq(ran.status, status);
}

static void write_buffer(const char *name, Buffer bytes)
{
    write_file(name, buffer_bytes(&bytes));
    array_free(&bytes);
}

/* The file `in` is the head, and then the part as often as asked, with its number in place of a conversion.
 */
static void write_repeated(const char *head, const char *part, int count)
{
    Text text = {0};
    text_add(&text, head);
    for (int i = 0; i < count; i++)
        text_printf(&text, part, i);
    write_file("in", text_bytes(&text));
    array_free(&text);
}

#define NOTES "scenedbg notes 1\n"

static const struct {
    const char *head, *part;
    int count;
    const char *arguments, *message;
} texts[] = {
    {"", "l%d:\n", 200001, "in --vm field", "in:200001:1: a source may have 200000 labels and names"},
    {"", "l%d:\n", 200001, "in --vm acc24", "a source may have 200000 labels and names"},
    {"", ".name flag 1 n%d\n", 200001, "in", "a source may have 200000 labels and names"},
    {"", ".variable n%d c900\n", 200001, "in --vm acc24", "a source may have 200000 labels and names"},
    {"", ".record P2\n", 4097, "in", "a scene may have 4096 records of P2"},
    {"", ".org 4%03x\nend\n", 1025, "in --vm acc24", "a source may have 1024 .org lines"},
    {"yield\njump ", "a", 80, "in", "a name may have 79 characters"},
    {"", "%06d=word\n", 200000, "--hex 24 --table in", "a table may have 2 MiB"},
    {NOTES, "\n", 100001, "--notes in", "notes may have 100000 lines"},
    {NOTES, "#", 4097, "--notes in", "a line may have 4096 bytes"},
    {NOTES, "catch text if gold == %d\n", 10001, "--notes in", "in:10002: notes may have 10000 points"},
    {"", "catch text\n", 10001, "-x in", "in:10001: a machine may have 10000 points"},
    {"", "watch u8[0x80000000..0x801fffff]\n", 3, "-x in", "the watches may cover 4194304 items in all"},
    {".record P1\n", ".byte 0x70, 1, 2, 0\n", 2100, "in -e 'reach P1[0]+0x20d1'",
     "a route may have 2000 steps"},
    {"print ", "(", 100000, "-x in", "an expression may nest 64 deep"},
    {"print ", "!", 100000, "-x in", "an expression may nest 64 deep"},
    {"print ", "u8[", 100000, "-x in", "an expression may nest 64 deep"},
    {"print 1", "+1", 100000, "-x in", "an expression may have 1024 parts"},
    {"print ", "1", 1 << 20, "-x - <in", "a command may have 1048576 characters"},
    {"", "QB", 3000001, "in --vm field -e disasm", "a listing may have 3000000 instructions"},
    {"", "QB", 262145, "in --vm field -e check", "over 512 KiB of raw bytecode"},
    {"", "$", 16 << 20, "in --vm field -e 'break +9' -e 'name +9 it' -e 'edit +9 yield'",
     "over 512 KiB of raw"},
    {"", "$", 16 << 20, "in --vm field -e 'info coverage'", "over 512 KiB of raw"},
    {"", "$", 16 << 20, "in --vm field -e 'export text out.po'", "over 512 KiB of raw"},
    {"", "read 0x80000000 0x200000\n", 12, "-e 'source in'", "the commands so far print over 64 MiB"},
    {"", "source in\n", 2, "-x in", "commands may run commands 16 deep"},
    {"", "", 0, "/dev/zero", "more than 64 MiB cannot be read from a stream"},
    {"", "", 0, "-e 'read 0x80000000 0x200001'", "LEN must be from 1 to 2097152"},
    {"", "", 0, "-e 'watch u8[0..0x200000]'", "a range may have 2097152 items"},
};

TEST_EACH(too_much_text_is_refused, COUNT(texts))
{
    write_repeated(texts[index].head, texts[index].part, texts[index].count);
    assert_says(texts[index].arguments, 1, texts[index].message);
}

TEST(a_symbol_file_is_read_up_to_the_limit)
{
    write_repeated("", "0c:4000 n%d\n", 200001);
    assert_says(format("\"%s\" in", data_path("gb/marker.gb")), 0, "200000 names, which is the limit");
}

TEST(notes_that_do_not_apply_cost_little)
{
    Text text = {0};
    text_add(&text, NOTES);
    for (int i = 0; i < 9000; i++)
        text_printf(&text, "name u8[0x8000%04x] known_%d\nbreak unknown%d\n", i, i, i);
    write_file("in", text_bytes(&text));
    array_free(&text);
    assert_says("--notes in", 0, "Nor do 8999 more");
}

static const struct {
    size_t size;
    const char *arguments, *message;
} sizes[] = {
    {FILE_SIZE_LIMIT + 1, "in", "larger than the limit of 2048 MiB"},
    {TEXT_FILE_LIMIT + 1, "-x in", "a text file may have at most 64 MiB"},
    {16 * MIB + 1, "in --vm field", "raw bytecode may have at most 16 MiB"},
};

TEST_EACH(too_large_a_file_is_refused, COUNT(sizes))
{
    ck_assert(truncate(write_text("in", ""), (off_t)sizes[index].size) == 0);
    assert_says(sizes[index].arguments, 1, sizes[index].message);
}

/* Replaces the bytes, which are taken `times` over. */
static void gzip(Buffer *bytes, size_t times)
{
    gzFile stream = gzopen("in", "wb1");
    while (times--)
        gzwrite(stream, bytes->items, (unsigned)bytes->count);
    gzclose(stream);
    bytes->count = 0;
    buffer_add(bytes, read_file("in"));
}

TEST_EACH(a_state_unpacks_only_so_far, 2)
{
    Buffer bytes = {0};
    buffer_extend(&bytes, MIB);
    gzip(&bytes, index ? 1 : 65);
    for (int i = 0; index && i < 4; i++)
        gzip(&bytes, 1);
    array_free(&bytes);
    assert_says("--state in", 1, index ? "packed more than 4 times over" : "it unpacks to more than 64 MiB");
}

TEST(a_chd_is_not_unpacked_past_the_size_of_any_file)
{
    enum { SIZE_FIELD = 32 };
    Buffer bytes = {0};
    buffer_add(&bytes, read_file(data_path("legaia/disc/disc.chd")));
    bytes.items[SIZE_FIELD + 3] = 1;
    write_buffer("in", bytes);
    assert_says("in", 1, "it unpacks to more than 2048 MiB");
}

TEST(a_patch_cannot_make_a_huge_rom)
{
    write_text("in", "PATCH\xFF\xFF\xFF\x01\x01");
    ck_assert(truncate("in", 512) == 0);
    assert_says(format("\"%s\" --patch in", data_path("gb/marker.gb")), 1, "a ROM of more than 8 MiB");
}

/* Its objects all start at the same byte. */
static Buffer man_of(uint32_t objects, uint32_t record_size)
{
    Buffer man = {0};
    buffer_extend(&man, MAN_TABLE + 3 * (size_t)(objects + MAN_SECTION_COUNT) + record_size);
    store_le(man.items + MAN_COUNTS, 2, objects);
    store_le(man.items + MAN_SECTIONS_OFFSET, 3, record_size);
    return man;
}

static const struct {
    uint32_t objects, record_size;
    const char *message;
} scenes[] = {
    {4097, 2, "a partition may have 4096 records"},
    {4096, 100000, "records that share their bytes may have 1617920 in all"},
    {1, MAN_SIZE_LIMIT, "the game has room for a scene of 404480"},
};

TEST_EACH(too_large_a_scene_is_refused, COUNT(scenes))
{
    write_buffer("in.man", man_of(scenes[index].objects, scenes[index].record_size));
    assert_says("in.man -e check", 1, scenes[index].message);
}

/* Every second one of its entries is the same stream of large scenes. */
static void write_archive(uint32_t entries, int mans)
{
    Buffer man = man_of(1, 400000), archive = {0};
    buffer_extend(&man, -man.count % 4);
    buffer_extend(&archive, SECTOR_SIZE);
    while (mans--) {
        buffer_add_le(&archive, 4, ASSET_MAN << 24 | (uint32_t)man.count);
        buffer_add(&archive, buffer_bytes(&man));
    }
    buffer_extend(&archive, SECTOR_SIZE - archive.count % SECTOR_SIZE);
    store_le(archive.items + 4, 4, entries);
    for (size_t i = 0; i <= entries; i++)
        store_le(archive.items + ARCHIVE_FIRST_ENTRY_WORD + 4 * i, 4,
                 i % 2 ? (uint32_t)(archive.count / SECTOR_SIZE) : 1);
    write_buffer("PROT.DAT", archive);
    array_free(&man);
}

TEST(an_archive_cannot_hold_more_than_its_size_suggests)
{
    write_text("CDNAME.TXT", "#define many 0\n");
    write_archive(400, 1);
    assert_says("PROT.DAT", 1, "its entries cover it more than 8 times over");

    write_archive(1, 8);
    run("open PROT.DAT");
    ck_assert_int_eq(json_array_size(json_object_get(run("info scenes"), "scenes")), 4);
    assert_contains(json_get_text(run("info scenes"), "warning"), "more scene files than the limit");

    write_repeated("", "#define scene %d\n", 2049);
    ck_assert(rename("in", "CDNAME.TXT") == 0);
    assert_says("PROT.DAT", 1, "CDNAME.TXT may have 2048 names");
    write_repeated("", "// remark %d\n", 100000);
    ck_assert(rename("in", "CDNAME.TXT") == 0);
    assert_says("PROT.DAT", 1, "CDNAME.TXT may have 1048576 bytes");
}

TEST(a_file_cannot_make_us_wait_on_a_pipe)
{
    ck_assert(mkfifo("pipe", 0600) == 0);
    assert_says(write_text("in.s", ".table \"pipe\"\nnop.24\n"), 1, "pipe is not a plain file");
    assert_says(write_text("in.cue", "FILE \"pipe\" BINARY\nTRACK 01 MODE2/2352\n"), 1,
                "is not in its folder");
}

TEST(the_longest_history_fits_in_memory)
{
    Ran ran =
        run_capped("--bare --hex '51 42 26 fd ff' -e 'step 2000002' -e 'history flag[0x142] --last 1000000'");
    ck_assert_int_eq(ran.status, 0);
    ck_assert(strstr(ran.out, "These are the last 1000000 of 1000001 writes"));
}

TEST(a_run_that_never_rests_is_stopped)
{
    assert_says("--hex '24 26 fe ff' -e continue", 0, "a runaway: 100000 instructions");
    assert_says("--bare --hex '48 26 fe ff' -e 'set limit units 1000000' -e 'continue --expect limit'", 0,
                "limit");
}
