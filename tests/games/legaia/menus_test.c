/* Developers' flag menus: what is one, and what `xref` and `reach` make of it. */
#include "support/test.h"

#define SYSTEM ".record P1\nidle: yield\njump idle\n"
#define ASK "ask: text \"Flag?\"\nchoice.3 a, b, c\ntext \"A\"\ntext \"B\"\ntext \"C\"\n"
#define LEAVE "yield\njump top\n"

static const struct {
    const char *record, *top, *a, *b, *c;
    bool is_menu;
} shapes[] = {
    {"P1", "", "jump top", "flag.clear 0x700\njump top", LEAVE, true},
    {"P1", "", "flag.set 0x701\nnop.25\njump ask", "flag.clear_all\njump ask", "gold.add 1\n" LEAVE, true},
    {"P1", "", "jump top", "jump top", LEAVE, true},
    {"P1", "flag.jump_if_set 0x701, c", "jump top", "flag.clear 0x700\njump top", LEAVE, true},
    /* A refusal that is not accepted, an answer that ends the talk, and one that gets past the question. */
    {"P1", "", "jump top", "gold.add 1\n" LEAVE, LEAVE, false},
    {"P1", "", LEAVE, "flag.clear 0x700\n" LEAVE, LEAVE, false},
    {"P1", "flag.jump_if_set 0x700, c", "jump top", "jump top", LEAVE, false},
    /* Topics, a quiz, levers, and an option that never ends. */
    {"P1", "", "text \"So\"\nnop.25\njump top", "flag.set 0x701\ntext \"No\"\nnop.25\njump top", LEAVE,
     false},
    {"P1", "", "jump c", "flag.set 0x701", "text \"Next?\"\nchoice.2 d, d\ntext \"A\"\ntext \"B\"\nd: " LEAVE,
     false},
    {"P0", "", "jump top", "flag.clear 0x700\njump top", LEAVE, false},
    {"P2", "", "jump top", "flag.clear 0x700\njump top", LEAVE, false},
    {"P1", "", "jump a", "jump b", LEAVE, false},
};

TEST_EACH(a_menu_is_told_by_its_shape, COUNT(shapes))
{
    open_source(format(SYSTEM ".record %s\ntop:\n%s\n" ASK "a: flag.set 0x700\n%s\nb: %s\nc: %s\n",
                       shapes[index].record, shapes[index].top, shapes[index].a, shapes[index].b,
                       shapes[index].c));
    const json_t *site = json_array_get(json_object_get(run("xref bytes 57 00"), "sites"), 0);
    ck_assert_ptr_nonnull(site);
    ck_assert(json_is_true(json_object_get(site, "developer_menu")) == shapes[index].is_menu);
}

static void open_town(const char *story)
{
    open_source(format(SYSTEM ".record P1 tester\nflag.clear 0x700\ntop:\n" ASK
                              "a: flag.set 0x700\njump top\nb: flag.clear 0x700\njump top\n"
                              "c: script.spawn film\n" LEAVE ".record P1 elder\ntop: %s\n" LEAVE
                              ".record P2 film\nyield\n.record P2 sequel if=[0x700]\nyield\n",
                       story));
}

TEST(xref_lists_a_menu_last_but_not_what_comes_before_it)
{
    open_town("flag.set 0x700");
    assert_contains(run_text("xref flag 0x700"),
                    "P1[1]+0x05  clear  yes               flag.clear 0x700\n"
                    "P1[2]+0x05  set    yes               flag.set 0x700\n"
                    "P2[1]+0x06  gate   unknown           starts only if flag[0x700] is set\n"
                    "P1[1]+0x1e  set    developers' menu  flag.set 0x700\n"
                    "P1[1]+0x23  clear  developers' menu  flag.clear 0x700\n");
    assert_contains(run_text("xref flag 0x700 --csv"), "\"flag.set 0x700\",true\n");
}

TEST(reach_offers_the_story_first)
{
    open_town("flag.set 0x700");
    assert_contains(run_text("reach sequel"), "These make sure that flag[0x700] is set:\n"
                                              "location    can start         instruction\n"
                                              "P1[2]+0x05  yes               flag.set 0x700\n"
                                              "P1[1]+0x1e  developers' menu  flag.set 0x700\n");
    open_town("");
    assert_contains(run_text("reach sequel"), "No script makes sure that flag[0x700] is set. These would:");
}

TEST(a_route_goes_through_a_menu_only_if_it_must)
{
    open_town("yield\nyield\nscript.spawn film");
    const char *text = run_text("reach film");
    assert_contains(text, "the script at P1[1]+0x28, in a developers' menu");
    assert_contains(text, "talking to 0x02 elder");
    assert_lacks(text, "tester");
    open_town("");
    assert_contains(run_text("reach film"), "the answer is 3, \"C\", in a developers' menu");
}
