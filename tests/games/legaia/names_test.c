/* Nicknames, glosses and suggestions. */
#include "support/test.h"

static const struct {
    const char *record, *name;
} nicknames[] = {
    {"label=\"ＫＥＥＰＥＲ\"\nyield", "keeper"},
    {"label=\"ＯＬＤ　ＭＡＮ２\"\nyield", "old_man2"},
    {"label=\"ヴァン\"\nyield", "van"},
    {"label=\"しょっぴんぐ・カー\"\nyield", "shoppingu_ka"},
    {"label=\"宝箱\"\nnop.25\nyield\ntext \"It's an empty old chest.\"", "its_an_empty"},
    {"\ntext \"{colour 0x04}Val{colour 0x07}: Hello.\"", "val"},
    {"\ntext \"{name 0x01}: Who is it?\"", "who_is_it"},
    {"label=\"ＰＬＡＹＥＲ\"\nyield", "player_1"},
    {"label=\"宝箱\"\nyield", "actor"},
    {"\ntext \"100 gold.\"", "actor"},
};

TEST_EACH(an_actor_takes_its_label_or_its_first_words, COUNT(nicknames))
{
    open_source(format(".record P1\nyield\n.record P1 %s\n", nicknames[index].record));
    Context actor;
    ck_assert(machine_context(the_machine(), 1, &actor) ||
              (run("tick"), machine_context(the_machine(), 1, &actor)));
    ck_assert_str_eq(context_name(the_machine(), &actor), nicknames[index].name);
}

#define TWINS                                                                                                \
    ".record P1\n@1 face 2\nyield\n.record P1 label=\"ＣＡＴ\"\nyield\n.record P1 label=\"ＣＡＴ\"\nyield\n"

TEST(a_nickname_can_be_typed_and_is_listed)
{
    open_source(TWINS);
    assert_contains(run_text("list P1[0]"), "@cat face 2");
    assert_contains(run_text("break cat_2"), "P1[2]");
    run("continue");
    run("talk cat");
}

TEST(a_nickname_gives_way_to_any_other_name)
{
    open_source(TWINS ".record P2\nwait 1\ncat_2: yield\n");
    assert_contains(run_text("break cat_2"), "P2[0]");
    run("name ctx[2] cat");
    ck_assert_int_eq(value_of("cat"), 2);
    assert_contains(run_text("list P1[0]"), "@0x01 face 2");

    open_source(TWINS);
    run("name item[7] cat_2");
    ck_assert_int_eq(value_of("cat_2"), 7);
}

static const struct {
    const char *code, *gloss;
} glosses[] = {
    {"nop.25", "; opens the prologue"},
    {"text \"Hi.\"\nnop.25", "nop.25  ; clears the box"},
    {"text \"Hi.\"\nnop.24", "; keeps the box open"},
    {"text \"Hi.\"\nnop.48", "; closes the box and opens"},
    {"wait 1\nnop.25", "; does nothing here"},
    {"camera.shot 0x03, 0x01, 0, [40, 200, 512]", "; cuts; sets pitch yaw distance\n"},
    {"camera.shot 0x00, 0x40, 30, [9]", "; glides; sets eye_x\n"},
    {"turn 132, 8", "; toward +z\n"},
    {"face 1", "; toward -x -z\n"},
    {"walk.step_half 6, 0x43", "; 1.5 tiles toward +x\n"},
    {"walk.step 0, 0xc1", "; 1 tile toward -z\n"},
    {"teleport 127, 127", "; off the stage"},
    {"hop 0, 0, 40, 16", "; on the spot"},
};

TEST_EACH(an_obscure_instruction_has_a_gloss, COUNT(glosses))
{
    open_source(format(".record P1\n%s\nyield\n", glosses[index].code));
    assert_contains(run_text("list P1[0]"), glosses[index].gloss);
}

TEST(a_suggestion_is_never_the_opposite_test)
{
    static const char *const opposites[] = {
        "flag.jump_if_clear",   "flag.jump_if_claer", "flag.jump_if_unset",    "flag.jump_if_not_set",
        "flag.jump_unless_set", "box.jump_if_inside", "actor.jump_if_present", "art.jump_if_unknown",
        "lflag.wait_clear",     "region.jump_if_out", "item.jump_if_not_held", "cflag.wait_set",
    };
    run("open --vm field");
    for (size_t i = 0; i < COUNT(opposites); i++) {
        const char *error = run_error("catch op %s", opposites[i]), *suggested = strstr(error, "mean `");
        const char *test = strrchr(opposites[i], '_');
        ck_assert_msg(!suggested || strstr(suggested, test), "%s", error);
    }
    assert_contains(run_error("catch op flag.jump_if_ste"), "`flag.jump_if_set`");
    assert_contains(run_error("catch op flga.jmp_if_set"), "`flag.jump_if_set`");
}
