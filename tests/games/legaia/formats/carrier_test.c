/* Which of a block's files the game ends up with. */
#include "games/legaia/formats/clips.h"
#include "games/legaia/isa/program.h"
#include "support/made_archive.h"
#include "support/test.h"

static const MadeAsset marker = {ASSET_STREAM_FOLLOWS}, mesh = {9, {(const uint8_t *)"mesh", 4}};

static MadeAsset man_that_sets(int flag)
{
    return (MadeAsset){ASSET_MAN,
                       made_man(format(".record P1\nflag.set %d\nidle: yield\njump idle\n", flag))};
}

static MadeAsset clips(size_t count)
{
    return (MadeAsset){ASSET_CLIPS, made_clips(count, 10)};
}

static const Archive *open_cave(const MadeAsset *bundle, size_t stream_entry, const MadeAsset *stream)
{
    MadeArchive entries = {0};
    made_block(&entries, "cave");
    made_filler(&entries, 3);
    made_bundle(made_entry(&entries), bundle);
    made_filler(&entries, stream_entry);
    made_stream(made_entry(&entries), stream);
    return made_archive_open(&entries);
}

TEST_EACH(the_stream_is_the_default_where_the_game_loads_it, 4)
{
    static const struct {
        bool marked;
        size_t stream_entry;
        bool two_in_stream;
        int flag;
    } cases[] = {
        {false, 4, false, 0x700}, {true, 4, false, 0x701}, {true, 4, true, 0x702}, {true, 5, false, 0x700}};
    open_cave(
        (MadeAsset[]){man_that_sets(0x700), cases[index].marked ? marker : mesh, {0}},
        cases[index].stream_entry,
        (MadeAsset[]){man_that_sets(0x701), cases[index].two_in_stream ? man_that_sets(0x702) : mesh, {0}});
    run("scene cave");
    run_to("idle", "continue");
    ck_assert_int_eq(value_of("flag[%d]", cases[index].flag), 1);
    ck_assert_int_eq(value_of("flag[0x700] + flag[0x701] + flag[0x702]"), 1);
    ck_assert_int_ne(program_find_scene(the_machine()->program, "cave.3"), NOWHERE);
}

static size_t clips_of_cave(MadeAsset in_bundle, MadeAsset in_stream)
{
    const Archive *archive =
        open_cave((MadeAsset[]){man_that_sets(1), in_bundle, {0}}, 4, (MadeAsset[]){mesh, in_stream, {0}});
    Buffer bank = {0};
    array_push(&bank, 0xAA);
    bool found = block_read_clips(archive, archive_block(archive, "cave"), &bank);
    Bytes added = bytes_from(buffer_bytes(&bank), 1);
    size_t count = clip_bank_count(added);
    ck_assert(found ? bytes_equal(added, clips(count).bytes) : added.size == 0);
    array_free(&bank);
    return count;
}

TEST(clips_come_from_the_bundle_or_else_the_stream)
{
    MadeAsset cut = {ASSET_CLIPS, bytes_slice(clips(2).bytes, 0, 100)};
    ck_assert_uint_eq(clips_of_cave(clips(2), clips(3)), 2);
    ck_assert_uint_eq(clips_of_cave(mesh, clips(3)), 3);
    ck_assert_uint_eq(clips_of_cave(cut, clips(3)), 3);
    ck_assert_uint_eq(clips_of_cave(mesh, cut), 0);
}

TEST(the_party_has_a_bank_of_its_own)
{
    Buffer bank = {0};
    ck_assert(!archive_read_party_clips(
        open_cave((MadeAsset[]){man_that_sets(1), clips(2), {0}}, 4, (MadeAsset[]){{0}}), &bank));

    MadeArchive entries = {0};
    made_block(&entries, "cave");
    made_stream(made_entry(&entries), (MadeAsset[]){man_that_sets(1), {0}});
    made_block(&entries, "rest");
    made_filler(&entries, 876);
    made_bundle(made_entry(&entries), (MadeAsset[]){clips(1), clips(23), mesh, {0}});
    ck_assert(archive_read_party_clips(made_archive_open(&entries), &bank));
    ck_assert(bytes_equal(buffer_bytes(&bank), clips(23).bytes));
    array_free(&bank);
}

TEST(a_bank_is_told_by_its_markers_and_sizes)
{
    enum { FIRST = 12, SECOND = FIRST + 16 + 8 * 120, END = SECOND + 16 + 8 * 120 };
    Buffer bank = {0};
    buffer_add(&bank, made_clips(2, 120));
    buffer_extend(&bank, 50);
    Bytes bytes = buffer_bytes(&bank);
    ck_assert_uint_eq(clip_bank_size(bytes), END);
    ck_assert_uint_eq(clip_bank_size(bytes_slice(bytes, 0, END - 1)), 0);
    ck_assert_uint_eq(clip_bank_offset(bytes, 2), SECOND);
    ck_assert_uint_eq(clip_bank_offset(bytes, 0) + clip_bank_offset(bytes, 3), 0);

    static const size_t telling[] = {0, 3, 8, FIRST + CLIP_BONES, FIRST + CLIP_POSES, SECOND + CLIP_MARKER};
    for (size_t i = 0; i < COUNT(telling); i++) {
        bank.items[telling[i]] ^= 2;
        ck_assert_uint_eq(clip_bank_size(bytes), 0);
        bank.items[telling[i]] ^= 2;
    }
    array_free(&bank);
}
