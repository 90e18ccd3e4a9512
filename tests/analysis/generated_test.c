/* The analyses, against a disc whose truth is known. */
#include "support/generated.h"
#include "support/test.h"

static Generated open_generated(Recipe recipe)
{
    Generated disc = generate_disc(recipe);
    run("open %s zone000", write_file("disc.bin", buffer_bytes(&disc.image)));
    return disc;
}

TEST(the_disc_has_the_size_of_the_real_one)
{
    Generated disc = open_generated((Recipe){.seed = 1, .scenes = RETAIL_SCENES});
    ck_assert_uint_eq(json_array_size(json_object_get(run("info scenes"), "scenes")), disc.files);
    ck_assert_uint_gt(disc.files, RETAIL_SCENES);
    ck_assert_uint_ge(disc.records, 10000);
    ck_assert_uint_ge(disc.script_size, 6000000);
    generated_free(&disc);
}
