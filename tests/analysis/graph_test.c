#include "support/generated.h"
#include "support/test.h"

static const char *label_of(const json_t *graph, const json_t *edge, const char *end)
{
    return json_string_value(
        json_array_get(json_object_get(graph, "nodes"), (size_t)json_get_number(edge, end)));
}

/* A line for each arrow, which names its nodes by their first lines. */
static const char *arrows_of(const char *arguments)
{
    const json_t *graph = run("graph %s", arguments), *edge = NULL;
    const char *lines = "";
    size_t index = 0;
    json_array_foreach (json_object_get(graph, "edges"), index, edge) {
        const char *from = label_of(graph, edge, "from"), *to = label_of(graph, edge, "to");
        lines = format("%s%.*s %s(%s)> %.*s\n", lines, (int)strcspn(from, "\n"), from,
                       json_is_true(json_object_get(edge, "both_ways")) ? "<" : "",
                       json_get_text(edge, "label"), (int)strcspn(to, "\n"), to);
    }
    return lines;
}

static void open_cutscene(const char *code)
{
    open_source(format(".record P1[0]\ntop: yield\njump top\n.record P2[0]\n%s\n", code));
}

TEST(a_record_is_drawn_as_blocks_with_conditions)
{
    open_fixture_scene("harbor");
    ck_assert_str_eq(
        arrows_of("P1[1]"),
        "started by the scene's load ()> +0x0f  nop.25\n"
        "+0x0f  nop.25 (next turn)> +0x13  flag.jump_if_set 0x2a4, 0x3e\n"
        "+0x13  flag.jump_if_set 0x2a4, 0x3e (flag[0x2a4] is clear)> +0x17  text \"Take this pass to the "
        "mill.\"\n"
        "+0x13  flag.jump_if_set 0x2a4, 0x3e (flag[0x2a4] is set)> +0x3e  text \"You have it already.\"\n"
        "+0x17  text \"Take this pass to the mill.\" (next turn)> +0x34  flag.set 0x2a4\n"
        "+0x3e  text \"You have it already.\" (next turn)> +0x55  jump 0x13\n"
        "+0x34  flag.set 0x2a4 (next turn)> +0x3b  jump 0x13\n"
        "+0x55  jump 0x13 ()> +0x13  flag.jump_if_set 0x2a4, 0x3e\n"
        "+0x3b  jump 0x13 ()> +0x13  flag.jump_if_set 0x2a4, 0x3e\n");
    assert_contains(run_text("graph P2[2]"),
                    "started by stepping on tile 41, 9\\lonly if flag[0x5ff] is clear\\l");
}

TEST(what_follows_the_end_of_a_cutscene_is_not_drawn)
{
    open_cutscene("wait 1\nyield\nwait 2\nyield");
    assert_contains(run_text("graph P2[0]"), "wait 1");
    assert_lacks(run_text("graph P2[0]"), "wait 2");
}

TEST(a_jump_out_of_the_record_is_a_fault)
{
    open_cutscene("flag.jump_if_set 0x700, 0x400\nyield");
    assert_contains(run_text("graph P2[0]"), "+0x400  outside the record\\l\" style=bold color=red");
}

TEST(a_long_block_is_cut_but_stays_joined)
{
    const char *waits = "";
    for (int i = 0; i < 50; i++)
        waits = format("%swait %d\n", waits, i + 1);
    open_cutscene(format("%syield", waits));
    assert_contains(arrows_of("P2[0]"), "+0x04  wait 1 ()> +0x7c  wait 41\n");
}

TEST(exits_are_mapped)
{
    open_fixture_scene("harbor");
    ck_assert_str_eq(arrows_of("scenes harbor"),
                     "harbor <()> mill01\nharbor ()> quarry\nopdawn ()> harbor\n");
    assert_contains(arrows_of("scenes"), "quarry ()> edbell\n");
    assert_contains(run_error("graph scenes harbour"), "harbor");
}

TEST(the_map_of_a_generated_disc_is_its_ring)
{
    enum { SCENES = 5 };
    Generated disc = generate_disc((Recipe){.seed = 4, .scenes = SCENES});
    run("open %s", write_file("disc.bin", buffer_bytes(&disc.image)));
    const char *arrows = arrows_of("scenes");
    for (int i = 0; i + 1 < SCENES; i++)
        ck_assert(strstr(arrows, format("zone%03d <()> zone%03d\n", i, i + 1)) ||
                  strstr(arrows, format("zone%03d <()> zone%03d\n", i + 1, i)));
    generated_free(&disc);
}

TEST(a_flag_depends_on_flags_of_other_scenes)
{
    open_fixture_scene("harbor");
    ck_assert_str_eq(arrows_of("flag 0x5ff"), "mill01:P1[1]+0x55 keeper (sets)> flag 0x5ff\n"
                                              "flag 0x2a4 (must be set)> mill01:P1[1]+0x55 keeper\n"
                                              "harbor:P1[1]+0x34 ferry (sets)> flag 0x2a4\n"
                                              "flag 0x2a4 (must be clear)> harbor:P1[1]+0x34 ferry\n");
    assert_contains(run_text("graph flag 0x5ff --depth 1"), "(1 setter not drawn)");
    assert_contains(run_text("graph flag 0x140"), "it never runs");
    assert_contains(arrows_of("flag 0x035"), "a battle (sets)> flag 0x035\n");
    assert_contains(run_text("graph flag 0x777"), "nothing sets it");
    assert_contains(run_error("graph flag 0x1000"), "0xfff");
}

TEST(only_what_every_way_needs_is_drawn)
{
    open_source(".record P1[0]\n"
                "top: flag.jump_if_set 0x701, joined\nwait 1\n"
                "joined: flag.jump_if_set 0x702, prize\nyield\njump top\n"
                "prize: flag.set 0x700\nyield\njump top\n");
    assert_contains(arrows_of("flag 0x700"), "flag 0x702 (must be set)>");
    assert_lacks(arrows_of("flag 0x700"), "0x701");
}

/* What would end a label, or be read as an escape or an entity. */
static const char hostile_text[] = "text \"\\\"]; evil [label=\\\"\\\\N &lt;<b>\"\nnop.25\nyield";

TEST(dialogue_stays_inside_its_label)
{
    open_cutscene(hostile_text);
    assert_contains(run_text("graph P2[0]"),
                    "text \\\"\\\\\\\"]; evil [label=\\\\\\\"\\\\\\\\N &amp;lt;<b>\\\"\\l");
}

TEST(a_file_name_stays_inside_the_title)
{
    write_text("a\"b\\.field", ".record P1[0]\nyield\n");
    Ran ran = run_program("graph 'a\"b\\.field' scenes");
    assert_contains(ran.out, "label=\"The exits of a\\\"b\\\\.field\" ");
}

TEST(graphviz_draws_the_dialogue_as_it_is_listed)
{
    enum { COMMAND_NOT_FOUND = 127 };
    open_cutscene(hostile_text);
    Ran ran = run_program("graph test.s 'P2[0]' -o flow.dot && dot -Tsvg -O flow.dot");
    if (ran.status == COMMAND_NOT_FOUND) test_skip("Graphviz is not installed");
    ck_assert_int_eq(ran.status, 0);
    Bytes file = read_file("flow.dot.svg");
    const char *svg = format("%.*s", (int)file.size, (const char *)file.data);
    assert_contains(svg, "text &quot;\\&quot;]; evil [label=\\&quot;\\\\N &amp;lt;&lt;b&gt;&quot;</text>");
    assert_lacks(svg, "<title>evil");
}

TEST(only_a_graph_is_overwritten)
{
    open_cutscene("yield");
    run("graph P2[0] -o flow.dot");
    run("graph P1[0] -o flow.dot");
    ck_assert(bytes_equal(read_file("flow.dot"), bytes_of_string(run_text("graph P1[0]"))));
    assert_contains(run_error("graph P2[0] -o %s", write_text("plan.txt", "mine")), "not a graph");
    ck_assert(BYTES_MATCH(read_file("test.s"), 0, ".record"));
}
