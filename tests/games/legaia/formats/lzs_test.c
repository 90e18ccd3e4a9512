#include "games/legaia/formats/lzs.h"
#include "games/legaia/isa/program.h"
#include "support/test.h"

/* Packs, checks that the stream obeys the game's rules and unpacks again, and returns its size. */
static size_t packed_size(Bytes input)
{
    Buffer packed = {0}, again = {0};
    lzs_pack(input, &packed);
    size_t used = 0, size = packed.count, out = 0;
    ck_assert(lzs_unpack(buffer_bytes(&packed), buffer_extend(&again, input.size), input.size, &used));
    ck_assert(used == size && bytes_equal(buffer_bytes(&again), input));

    Reader reader = {buffer_bytes(&packed)};
    for (uint32_t flags = 1; reader.at < size; flags >>= 1) {
        if (flags == 1) flags = 0x100 | read_le(&reader, 1);
        uint32_t item = read_le(&reader, flags & 1 ? 1 : 2);
        size_t distance = (LZS_RING_START + out - ((item & 0xFF) | (item >> 4 & 0xF00))) % LZS_RING_SIZE;
        if (!(flags & 1) && (distance == 0 || distance > MIN(out, LZS_FARTHEST)))
            ck_abort_msg("distance %zu at %zu", distance, out);
        out += flags & 1 ? 1 : (item >> 8 & 0x0F) + LZS_SHORTEST;
    }
    ck_assert_int_eq(out, input.size);
    array_free(&packed);
    array_free(&again);
    return size;
}

/* By trying every copy from every place. */
static size_t least_size(Bytes input)
{
    size_t *bits = allocate(input.size + 1, sizeof *bits);
    for (size_t at = input.size; at--;) {
        bits[at] = 9 + bits[at + 1];
        for (size_t from = 0; from < at; from++)
            for (size_t length = 3; length <= 18 && bytes_match(input, at, input.data + from, length);
                 length++)
                bits[at] = MIN(bits[at], 17 + bits[at + length]);
    }
    size_t size = (bits[0] + 7) / 8;
    free(bits);
    return size;
}

TEST_EACH(no_stream_is_shorter, 8)
{
    Random random = {(uint64_t)index};
    for (size_t size = 0; size < 400; size += 1 + size / 4) {
        uint8_t input[400];
        for (size_t i = 0; i < size; i++)
            input[i] = (uint8_t)random_below(&random, (uint32_t)index + 1);
        ck_assert_int_eq(packed_size((Bytes){input, size}), least_size((Bytes){input, size}));
    }
}

TEST(a_copy_reaches_as_far_as_the_game_allows)
{
    Random random = {1};
    uint8_t input[LZS_FARTHEST + 1 + 180];
    size_t sizes[2];
    for (size_t beyond = 0; beyond < 2; beyond++) {
        size_t period = LZS_FARTHEST + beyond;
        for (size_t i = 0; i < sizeof input; i++)
            input[i] = i < period ? (uint8_t)random_below(&random, 256) : input[i - period];
        sizes[beyond] = packed_size((Bytes){input, sizeof input});
    }
    ck_assert_int_lt(sizes[0] + 150, sizes[1]);
}

TEST(it_is_never_larger_than_the_fixtures_streams)
{
    open_fixture_scene("harbor");
    Program *program = the_machine()->program;
    IntList scenes = program_all_scenes(program);
    int compared = 0;
    array_each (each, &scenes) {
        const Scene *scene = program_scene(program, *each);
        const Carrier *carrier = &field_scene(program, *each)->carrier;
        size_t size = packed_size(field_scripts_of(scene));
        if (!carrier->packed || same(scene->name, "mill01")) continue; /* whose stream breaks the rules */
        ck_assert_int_le(size, carrier->stored_size);
        compared++;
    }
    ck_assert_int_eq(compared, 7);
    array_free(&scenes);
}
