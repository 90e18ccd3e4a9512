/* Lines and labels of source as locations. */
#include "support/test.h"

#include <sys/stat.h>

static void open_town(void)
{
    mkdir("mod", 0700);
    run("open %s", write_file("mod/town.s", read_file(data_path("legaia/source/town.s"))));
}

static const char *place_of(const char *location)
{
    const char *text = strstr(run_text("tbreak %s", location), " at ") + strlen(" at ");
    return format("%.*s", (int)strcspn(text, "\n"), text);
}

TEST(a_line_is_its_instruction_or_the_next)
{
    open_town();
    const char *asked = place_of("elder.yes");
    assert_contains(asked, "text \"Elder: Ask the smith for a key.\"");
    static const char *const spellings[] = {"town.s:70", "town.s:71", "mod/town.s:71:5", "./mod/town.s:70:"};
    for (size_t i = 0; i < COUNT(spellings); i++)
        ck_assert_str_eq(place_of(spellings[i]), asked);
    assert_contains(run_error("break town.s:9000"), "town.s has no instruction in line 9000 or after it");
    assert_contains(run_error("break own.s:70"), "own.s is not among the open source files");
}

TEST(a_breakpoint_on_a_line_stops_there)
{
    open_town();
    run("set flag[0x300] = 1");
    run("break town.s:70");
    run("set choices auto");
    run_to("idle", "continue");
    run("talk elder");
    run_to("breakpoint", "continue");
    assert_contains(run_text("list . 1"), "Ask the smith");
}

TEST(a_label_of_two_records_is_known_in_each)
{
    run("open \"%s\"", data_path("legaia/source/dup_label.s"));
    ck_assert_str_eq(place_of("npc.top"), "P1[1]+0x05: text \"Hi\"");
    ck_assert_str_eq(place_of("P1[0].top+1"), "P1[0]+0x06: jump top");
    ck_assert_str_eq(place_of("system.top"), "P1[0]+0x05: yield");
    assert_contains(run_error("break top"), "write `system.top` or `npc.top`");
    assert_contains(run_error("break npc.tpo"), "did you mean `top`?");
    assert_lacks(run_text("disasm"), "at_05");

    run("edit npc.top text \"Hello\"");
    ck_assert_str_eq(place_of("npc.top"), "P1[1]+0x05: text \"Hello\"");
}

TEST(lines_follow_an_edit_and_its_undo)
{
    open_source(".record P1\ntop: text \"a\"\nwait 1 ; short\nwait 2\njump top\n");
    run("edit test.s:2 text \"longer\"");
    ck_assert_str_eq(place_of("test.s:4"), "P1[0]+0x10: wait 2");
    assert_contains(run_text("list test.s:3 1"), "wait 1  ; short");
    run("undo");
    ck_assert_str_eq(place_of("test.s:4"), "P1[0]+0x0b: wait 2");
}

TEST(reload_takes_the_new_lines_and_drops_the_old_names)
{
    open_source(".record P1\ntop: wait 1\nold: jump top\n.record P1 cat\nyield\n");
    write_text("test.s", "\n\n.record P1\nwait 1\ntop: jump top\n.record P1 dog\ntop: yield\n");
    run("reload");
    ck_assert_str_eq(place_of("test.s:4"), "P1[0]+0x05: wait 1");
    ck_assert_str_eq(place_of("system.top"), "P1[0]+0x08: jump top");
    assert_contains(run_error("break old"), "unknown location");
    assert_contains(run_error("break cat"), "unknown location");
    run("undo");
    ck_assert_str_eq(place_of("old"), "P1[0]+0x08: jump top");
    ck_assert_str_eq(place_of("test.s:5"), place_of("cat"));
}

TEST(a_line_that_is_included_twice_is_no_one_place)
{
    write_text("rest.inc", "top: yield\njump top\n");
    open_source(".record P1\n.include \"rest.inc\"\n.record P1 cat\n.include \"rest.inc\"\nwait 9\n");
    assert_contains(run_error("break rest.inc:1"), "included 2 times");
    ck_assert_str_eq(place_of("test.s:5"), "P1[1]+0x09: wait 9");
}

TEST(check_gives_each_finding_its_place)
{
    write_text("wait.inc", "; for ever\n\tlflag.wait_set 5\n");
    write_text("test.s",
               ".record P1\nidle: yield\njump idle\n.record P1\ntop:\n.include \"wait.inc\"\nyield\n"
               "jump top\n.record P2 if=[0x200]\nyield\n");
    const char *out = run_program("check test.s").out;
    ck_assert(starts_with(out, "wait.inc:2:2: error: "));
    assert_contains(out, "\ntest.s:9:9: warning: flag[0x200] is a gate");
    assert_contains(run_program("check test.s --csv").out, ",\"wait.inc\",2,2\n");
    run_program("check test.s --json");
    const json_t *first = json_array_get(json_object_get(read_json("stdout.txt"), "findings"), 0);
    ck_assert_str_eq(json_get_text(first, "file"), "wait.inc");
    ck_assert_int_eq(json_get_number(first, "line"), 2);
}

TEST(acc24_has_lines_too)
{
    write_text("tail.inc", "done:\n    return ; home\n");
    run("open %s", write_text("hack.s", ".org c100\nbyte[c900] = 1\n.byte 0xff\n.include \"tail.inc\"\n"));
    assert_contains(place_of("hack.s:1"), "c100: byte[c900] = 1");
    ck_assert_str_eq(place_of("tail.inc:1"), place_of("done"));
    assert_contains(run_text("list done 1"), "; home");

    write_text("hack.s", "byte[c900] = 1\n  goto 0xc101\n");
    assert_contains(run_program("check hack.s").out, "hack.s:2:3: error: ");
    run("open \"%s\" hack.s", data_path("gb/marker.gb"));
    assert_contains(place_of("hack.s:2"), "goto");
}

TEST(what_is_tied_to_an_actor_follows_it_when_reload_puts_another_before_it)
{
    run("open %s", write_text("inn.s", ".record P1\nidle: yield\njump idle\n"
                                       ".record P1 host label=\"HOST\" x=5 z=5\nnop.25\nyield\n"
                                       "top: flag.set 5\nyield\ngold.add 1\nyield\njump top\n"));
    run("continue");
    run("talk host");
    run("continue");
    run("break inn.s:9");
    run("comment host the innkeeper");
    change_file("inn.s", "s/^.record P1 host/.record P1 cat x=9 z=9\\nnop.25\\npurr: yield\\njump purr\\n&/");
    run("reload");
    ck_assert_int_eq(value_of("flag[5]"), 1);
    assert_contains(run_text("info breakpoints"), "P1[2]+");
    assert_contains(run_text("info notes"), "P1[2]");
}
