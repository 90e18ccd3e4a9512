#include "games/legaia/formats/ppf.h"
#include "games/legaia/isa/program.h"
#include "support/test.h"

static Buffer copy_of(Bytes bytes)
{
    Buffer copy = {0};
    buffer_add(&copy, bytes);
    return copy;
}

TEST(the_references_patch_gives_its_scene)
{
    run("open \"%s\" harbor --patch \"%s\"", data_path("legaia/disc/disc.cue"),
        data_path("legaia/patch/door.ppf"));
    const Scene *scene = program_scene(the_machine()->program, machine_scene(the_machine()));
    ck_assert(bytes_equal(field_scripts_of(scene), read_file(data_path("legaia/patch/door.man"))));
}

TEST_EACH(what_is_written_applies, 6)
{
    Random random = {(uint64_t)index};
    Bytes before = bytes_slice(read_file(data_path("legaia/disc/disc.bin")), 0, index ? 50000 : 700);
    Buffer after = copy_of(before), image = copy_of(before), patch = {0};
    for (int change = 0; change < 10; change++)
        for (size_t at = random_below(&random, (uint32_t)before.size), left = random_below(&random, 600);
             left-- && at < before.size; at++)
            after.items[at] ^= (uint8_t)random_below(&random, 3);
    *array_last(&after) ^= 1;
    ppf_write(&(File){.data = (uint8_t *)before.data, before.size}, buffer_bytes(&after),
              "A description that is longer than the fifty bytes that it may have", index % 2, &patch, NULL,
              IGNORED);
    Error error;
    ck_assert(ppf_apply(buffer_bytes(&patch), image.items, image.count, &error));
    ck_assert(bytes_equal(buffer_bytes(&image), buffer_bytes(&after)));
    array_free(&after);
    array_free(&image);
    array_free(&patch);
}

#define TITLE "                                                  "
#define LITERAL(text)                                                                                        \
    {                                                                                                        \
        (const uint8_t *)(text), sizeof(text) - 1                                                            \
    }

static const struct {
    Bytes patch;
    const char *result;
} cases[] = {
    {LITERAL("PPF10\0" TITLE "\1\0\0\0\2XY"), "aXYdef"},
    {LITERAL("PPF30\2" TITLE "\0\0\1\0"
             "\1\0\0\0\0\0\0\0\2XYbc"
             "\5\0\0\0\0\0\0\0\1Zf"),
     "aXYdeZ"},
    {LITERAL("PPF30\2" TITLE "\0\0\0\0"
             "\0\0\0\0\0\0\0\0\1X"
             "@BEGIN_FILE_ID.DIZhi@END_FILE_ID.DIZ\2\0"),
     "Xbcdef"},
    {LITERAL("PPF30\2" TITLE "\0\0\0\0"
             "\0\0\0\0\0\0\0\0\1X"
             "\1\0\0\0\0\0\0\0\3Y"),
     "cut short"},
    {LITERAL("PPF30\2" TITLE "\0\0\0\0"
             "\0\0\0\0\0\0\0\0\1X"
             "\5\0\0\0\0\0\0\0\2YZ"),
     "past the end"},
    {LITERAL("PPF30\2" TITLE "\0\0\0\0"
             "\0\0\0\0\1\0\0\0\1X"),
     "past the end"},
    {LITERAL("PPF30\2" TITLE "\0\1\0\0"), "cut short"},
    {LITERAL("PPF30"), "cut short"},
    {LITERAL("PATCH"), "not a PPF"},
};

TEST_EACH(a_patch_applies_whole_or_not_at_all, COUNT(cases))
{
    char image[] = "abcdef";
    Error error;
    bool ok = ppf_apply(cases[index].patch, (uint8_t *)image, strlen(image), &error);
    assert_contains(ok ? image : error.message, cases[index].result);
    if (!ok) ck_assert_str_eq(image, "abcdef");
}

static const char *disc_in_layout(size_t index)
{
    static const size_t layouts[][2] = {{2048, 0}, {2352, 16}, {2336, 8}, {2448, 24}};
    Bytes iso = read_file(data_path("legaia/disc/disc.iso"));
    Buffer image = {0};
    for (size_t at = 0; at < iso.size; at += SECTOR_SIZE)
        memcpy(buffer_extend(&image, layouts[index][0]) + layouts[index][1], iso.data + at, SECTOR_SIZE);
    const char *path = write_file(format("%zu.img", index), buffer_bytes(&image));
    array_free(&image);
    return path;
}

TEST_EACH(a_patch_applies_only_to_the_layout_that_it_was_made_for, 4)
{
    const char *own = disc_in_layout((size_t)index);
    assert_contains(run_error("open %s --patch \"%s\"", own, data_path("legaia/patch/door.ppf")),
                    "another layout");
    run("open \"%s\"", data_path("legaia/patch/door.man"));
    run("disasm -o door.s");
    run("open %s", own);
    run("patch harbor door.s -o own.ppf");
    run("open %s harbor --patch own.ppf", own);
    assert_contains(run_error("open \"%s\" --patch own.ppf", data_path("legaia/disc/disc.bin")), "another");
    for (size_t other = 0; other < 4; other++)
        if (other != (size_t)index)
            assert_contains(run_error("open %s --patch own.ppf", disc_in_layout(other)), "another");
}

TEST(no_patch_changes_the_header_of_a_sector)
{
    write_file("sync.ppf", (Bytes)LITERAL("PPF10\0" TITLE "\1\0\0\0\2XY"));
    assert_contains(run_error("open \"%s\" --patch sync.ppf", data_path("legaia/disc/disc.bin")),
                    "another image");
}
