/* Every target, on its seeds and on mutations of them that are the same each time. */
#include "fuzz/fuzz.h"
#include "support/confine.h"
#include "support/test.h"

enum { TARGET_COUNT = 23, MUTANTS = 40 };

static void mutate(Buffer *input, const Seeds *seeds, Random *random)
{
    static const uint8_t edges[] = {0, 1, 0x1B, '"', '\n', 0x7F, 0x80, 0xFF};
    size_t at = random_below(random, (uint32_t)input->count);
    const Buffer *other = &seeds->items[random_below(random, (uint32_t)seeds->count)];
    Bytes piece = bytes_slice(buffer_bytes(other), random_below(random, (uint32_t)other->count),
                              MIN(16, input->count - at));
    switch (random_below(random, 8)) {
    case 0: input->count = at + 1; break;
    case 1: memcpy(input->items + at, piece.data, piece.size); break;
    case 2:
    case 3: input->items[at] = edges[random_below(random, COUNT(edges))]; break;
    case 4:
    case 5: input->items[at] ^= 1 << random_below(random, 8); break;
    default: input->items[at] = (uint8_t)random_below(random, 256);
    }
}

TEST_EACH(targets_survive_mutations_of_their_seeds, TARGET_COUNT)
{
    if (!can_confine()) test_skip("the kernel has no Landlock");
    ck_assert(fuzz_target(TARGET_COUNT - 1) && !fuzz_target(TARGET_COUNT));
    const FuzzTarget *target = fuzz_target((size_t)index);
    Seeds seeds = fuzz_begin(target);
    array_each (seed, &seeds)
        fuzz_one(target, buffer_bytes(seed));

    Random random = {(uint64_t)index};
    for (int i = 0; i < MUTANTS; i++) {
        Buffer input = {0};
        buffer_add(&input, buffer_bytes(&seeds.items[random_below(&random, (uint32_t)seeds.count)]));
        for (uint32_t changes = 1U << random_below(&random, 4); changes--;)
            mutate(&input, &seeds, &random);
        fuzz_one(target, buffer_bytes(&input));
        array_free(&input);
    }
    seeds_free(&seeds);
}
