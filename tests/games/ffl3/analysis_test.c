/* xref, check, reach, graph and diff, on acc24 source, on a made-up ROM and, if it is at hand, on the game's.
 */
#include "games/ffl3/analysis/analysis.h"
#include "support/ffl3_game.h"

/* The members `first` and `second` of each row of a reply's array, a row to a line. */
static const char *column_pairs(const json_t *data, const char *key, const char *first, const char *second)
{
    const char *lines = "";
    size_t index = 0;
    const json_t *row = NULL;
    json_array_foreach (json_object_get(data, key), index, row)
        lines = format("%s%s %s\n", lines, json_get_text(row, first), json_get_text(row, second));
    return lines;
}

static const char *sites_of(const char *query)
{
    return column_pairs(run("xref %s", query), "sites", "location", "kind");
}

/* `check` fails when it finds errors. */
static const char *findings_of(const char *options)
{
    Reply reply = session_execute_whole(the_session(), format("check %s", options));
    ck_assert_msg(json_object_get(reply.data, "findings"), "%s", reply.error.message);
    ck_assert(reply.ok == (json_get_number(reply.data, "errors") == 0));
    const char *lines = column_pairs(reply.data, "findings", "location", "rule");
    reply_free(&reply);
    return lines;
}

static void open_code(const char *source)
{
    open_acc24(format(".org c100\n%s\n", source));
}

/* `lines` are an offset in the file and the bytes for it, both in hex. Both of the game's scripts are `end`.
 */
static const char *write_game(const char *name, const char *lines)
{
    Buffer rom = made_up_rom();
    rom.items[acc24_rom_offset(ROM_BATTLE)] = rom.items[acc24_rom_offset(ROM_CLASS_CHANGE)] = CODE_END;
    for (char *rest = NULL; *lines; lines = strchr(rest, '\n') + 1) {
        size_t offset = strtoul(lines, &rest, 16);
        put_hex(&rom, offset, format("%.*s", (int)strcspn(rest, "\n"), rest));
    }
    return write_buffer(name, &rom);
}

/* A battle that calls by the short table, and then jumps through the game's table of classes. Its third class
 * has been moved to bank 00. */
static const char battle[] = "300ce 00 50\n"
                             "30a2d 0c 02 90 5a\n"
                             "31000 07 33 06\n"
                             "31a90 0a ca 00 51 00 51 10 51 00 51 00 51\n"
                             "31100 1f\n"
                             "31110 02 80 3f\n"
                             "03f80 01 10 cc 07 1f 07 11 1f\n";

/* xref. */

TEST(a_variable_is_found_by_any_of_its_bytes)
{
    open_code("word[c910] = 1\n"
              "byte[c920] = byte[c911] + byte[c911]\n"
              "if (0 == long[!c90f])\n"
              "inc u32[c90e]\n"
              "byte[c912] := 1\n"
              "byte[c921] = rand(byte[c911])\n"
              "end");
    ck_assert_str_eq(sites_of("variable c911"),
                     "ram:c100 write\nram:c105 read\nram:c10c test\nram:c112 write\nram:c117 read\n");
    ck_assert_str_eq(sites_of("rng"), "ram:c117 write\n");
}

TEST(a_pointer_is_read_and_its_target_is_written)
{
    open_code("word[c910] = &sprite_timer\nbyte[[c910]] = 3\nlong[c920] = 0xdc80\nend");
    ck_assert_str_eq(sites_of("variable c910"), "ram:c100 write\nram:c106 read\n");
    ck_assert_str_eq(sites_of("sprite_timer"), "ram:c100 address\nram:c106 write\n");
}

TEST(a_literal_is_no_variable)
{
    open_code("byte[c920] = 0x10 + rand(16)\nif (0x10 == 0x0010)\nnop 0x10\nend");
    ck_assert_str_eq(sites_of("variable c910"), "");
}

TEST(subroutines_and_native_routines_are_found)
{
    open_code("call work\nword[vector] = &work\ngoto work\nwork: native mul32\nreturn");
    ck_assert_str_eq(sites_of("subroutine work"), "ram:c100 call\nram:c103 address\nram:c109 jump\n");
    ck_assert_str_eq(sites_of("native mul32"), "ram:c10c call\n");
    ck_assert_str_eq(sites_of("variable cd49"), "ram:c10c write\n");
    ck_assert_str_eq(sites_of("op return"), "ram:c10f use\n");
    ck_assert_str_eq(sites_of("bytes 02 ?? c1"), "ram:c109 use\n");
}

TEST(tables_and_other_banks_are_followed)
{
    run("open %s", write_game("game.gb", format("%s%s", battle, "24100 fa 11 c9\n")));
    ck_assert_str_eq(sites_of("subroutine 5000"), "0c:4a2d call\n");
    ck_assert_str_eq(sites_of("subroutine 5100"), "0c:5a90 jump\n");
    ck_assert_str_eq(column_pairs(run("xref variable c911"), "sites", "location", "can_start"),
                     "00:3f85 yes\n");
    assert_contains(run_text("xref variable c911 --bytewise"), "raw bytes at 0x101 of bank 09");
    ck_assert_str_eq(findings_of(""), "");
}

/* check. */

static const struct {
    const char *source, *finding;
} faults[] = {
    {"if (byte[c910] == 1)\nbyte[c906] := 6\nend", "ram:c100 bad-skip\n"},
    {"if (byte[c910] == 1)\nresume acc + 5\nend", "ram:c100 bad-skip\n"},
    {"if (byte[c910] == 1)\nbyte[c911] = {f2} rand(byte[c912])\nend\nend\nend", "ram:c100 bad-skip\n"},
    {"if (word[c910] > word[c910])\nreturn\nend", "ram:c100 never-true\n"},
    {"if (byte[c910] + 1)\nreturn\nend", "ram:c100 never-true\n"},
    {"nop 0\n.byte 0x00, 0x10, 0xec, 0x05, 0x1f, 0x00, 0x11, 0xcc, 0x06, 0x1f\nend", "ram:c102 swallowed\n"},
    {"nop 0\n.byte 0x00, 0x10, 0xcc, 0x05, 0x00, 0x11, 0xcc, 0x06, 0x1f\nend", "ram:c102 swallowed\n"},
    {"nop 0\n.byte 0x01, 0x10, 0xec, 0x05, 0x1f, 0x07, 0x11, 0x01, 0x12, 0xcd, 0x06, 0x1f\nreturn\nend",
     "ram:c102 swallowed\n"},
    {"nop 0\n.byte 0x00, 0x10, 0xcc, 0x05", "ram:c102 undecodable\n"},
    {"goto c104\nbyte[c906] = 1\nend", "ram:c100 bad-jump\n"},
    {"call d000\nend", "ram:c100 bad-jump\n"},
    {"goto table[6]", "ram:c100 bad-jump\n"},
    {"inc byte[c910]", "ram:c100 runs-off\n"},
    {"if (byte[c910] == 1)\nend", "ram:c100 runs-off\n"},
    {"top: inc byte[c910]\ngoto top", "ram:c102 endless-loop\n"},
};

TEST_EACH(each_fault_is_found_once, COUNT(faults))
{
    open_code(faults[index].source);
    ck_assert_str_eq(findings_of(""), faults[index].finding);
}

static const char *const sound_code[] = {
    "word[c910] = 0x1f40\nend",
    "if (rand(9) < rand(9))\nreturn\nend",
    "word[c910] = 0x1f40 * byte[c912] + word[c914]\nend",
    "if (word[c910] < 0x1f40)\nreturn\nend",
    "if (0 == word[d900] & 0x1f00 == 0)\nreturn\nend",
    "if (byte[c910] == 1)\nbyte[c911] = 2\nbyte[c912] := 3\nend",
    "top: if (0 == byte[sprite_timer])\ngoto top\nend",
    "call field_ptr\ncall table[0]\ncall word[vector]\ngoto show_message",
};

TEST_EACH(sound_code_has_no_findings, COUNT(sound_code))
{
    open_code(sound_code[index]);
    ck_assert_str_eq(findings_of(""), "");
}

TEST(what_was_not_followed_is_said)
{
    open_code("call field_ptr\ncall table[0]\ncall word[vector]\nend");
    assert_contains(run_text("check"), "Not followed: 1 call or jump through a variable.\n"
                                       "Not followed: 2 calls or jumps into the ROM, which is not open.\n");
}

TEST(only_a_hacks_own_faults_count_against_it)
{
    const char *flawed = format("%s%s", battle, "31100 01 10 cc 01 1f 0b 06 06 1f\n");
    write_game("original.gb", flawed);
    run("open %s",
        write_game("hack.gb", format("%s%s", flawed, "31000 01 10 cc 01 1f d1 05 1f 06\n24000 77\n")));
    ck_assert_str_eq(findings_of(""), "0c:5000 bad-skip\n0c:5100 bad-skip\n");
    ck_assert_str_eq(findings_of("--against original.gb"), "0c:5000 bad-skip\n changed-entry\n");

    run("open %s", write_game("text.gb", format("%s%s", flawed, "24000 77\n")));
    assert_contains(run_text("check --against original.gb"), "bank 09 has changed");
}

TEST(playing_the_games_scripts_asks_for_a_state_and_playing_ones_own_does_not)
{
    run("open %s", write_game("game.gb", "30a2d 01 10 cc 00 1f 02 2d 4a 1f\n"));
    ck_assert_str_eq(findings_of("--run"), "");
    assert_contains(run_text("check --run"), "add --state");
    open_code("top: if (byte[c910] == 0)\ngoto top\nend");
    assert_contains(findings_of("--run"), " limit\n");
}

/* reach. */

static void assert_arrives(const char *location, int32_t pc)
{
    const json_t *reply = run("reach %s --go", location);
    ck_assert(json_is_true(json_object_get(reply, "arrived")));
    ck_assert_int_eq(value_of("pc"), pc);
}

TEST(a_route_passes_through_calls)
{
    open_code("if (byte[round] < 3)\nend\ncall work\nend\n"
              "work: if ((word[actor_hp] & 0x0300) == 0x0200)\nprize: return\nreturn");
    ck_assert_str_eq(column_pairs(run("reach prize"), "route", "what", "now"),
                     "running your code \n"
                     "not (byte[round] < 3) fails\n"
                     "call work \n"
                     "(word[actor_hp] & 0x0300) == 0x0200 fails\n"
                     "return \n");
    assert_arrives("prize", 0xC113);
    ck_assert_int_eq(value_of("word[actor_hp] & 0x0300"), 0x200);
    ck_assert_int_eq(value_of("sp"), SCRIPT_STACK + 2);
}

static const struct {
    const char *before, *test, *now;
} changes[] = {
    {"byte[c911] = 1", "byte[c910]", "holds"},
    {"inc byte[c911]", "word[c910]", "may change first"},
    {"call work", "byte[c912]", "may change first"},
    {"call work", "byte[c910]", "holds"},
    {"byte[[c920]] = 1", "byte[c910]", "may change first"},
    {"byte[c911] = 1", "byte[[c920]]", "may change first"},
};

TEST_EACH(a_test_is_not_said_to_hold_if_the_route_may_change_what_it_reads, COUNT(changes))
{
    open_code(format("%s\nif (0 == %s)\nprize: nop 0\nend\nwork: inc byte[c912]\nreturn",
                     changes[index].before, changes[index].test));
    run("set word[c920] = 0xc930");
    assert_contains(column_pairs(run("reach prize"), "route", "kind", "now"),
                    format("test %s\n", changes[index].now));
    ck_assert(json_is_true(json_object_get(run("reach prize --go"), "arrived")));
}

TEST(a_route_passes_through_a_table_and_into_another_bank)
{
    run("open %s", write_game("game.gb", battle));
    assert_contains(run_text("reach 3f85"), "word[vector] == 0x5110");
    assert_arrives("3f85", 0x3F85);
    ck_assert_int_eq(value_of("byte[c910]"), 7);
}

TEST(a_route_goes_on_from_where_a_call_returns)
{
    open_code("inc byte[round]\ncall work\nafter: end\nwork: nop 0\nreturn");
    run("step 2");
    assert_arrives("after", 0xC105);
    ck_assert_int_eq(value_of("byte[round]"), 1);
}

TEST(code_that_nothing_leads_to_is_entered)
{
    open_code("end\nhook: if (byte[round] == 9)\nprize: return\ngoto hook");
    assert_contains(run_text("reach prize"), "nothing in the open files");
    assert_contains(run_text("reach prize --go"), "enter 0xc101");
    ck_assert_int_eq(value_of("pc"), 0xC106);
}

TEST(a_subroutine_is_entered_if_the_way_to_its_call_never_ends)
{
    open_code("call spin\ncall work\nend\nspin: goto spin\nwork: nop 0\nprize: return");
    assert_contains(run_text("reach prize --go"), "enter 0xc10a");
}

TEST(a_test_that_cannot_hold_is_not_forced)
{
    open_code("if (byte[round] > 0xff)\nprize: return\nend");
    assert_contains(run_error("reach prize --go"), "does not arrive");
    ck_assert_int_eq(value_of("pc"), 0xC100);
}

static const char *random_operand(Random *random)
{
    static const char *const operands[] = {"byte[c910]", "word[c912]", "long[c914]", "byte[[c918]]",
                                           "rand(100)",  "3",          "0x80",       "0x0123"};
    return operands[random_below(random, COUNT(operands))];
}

static const char *random_side(Random *random)
{
    static const char *const operators[] = {"+", "-", "&", "|", "*", "/", ">>", "-|"};
    const char *side = random_operand(random);
    for (uint32_t more = random_below(random, 3); more; more--) {
        const char *symbol = operators[random_below(random, COUNT(operators))];
        side = format("(%s %s %s)", side, symbol, random_operand(random));
    }
    return side;
}

TEST(a_test_is_said_to_hold_exactly_when_it_runs_true)
{
    static const char *const comparers[] = {"==", "<", ">", "<=", ">="};
    Random random = {6};
    for (int trial = 0; trial < 150; trial++) {
        const char *left = random_side(&random), *right = random_side(&random);
        open_code(
            format("if (%s %s %s)\nyes: return\nend", left, comparers[trial % COUNT(comparers)], right));
        run("write 0xc910 %08x%08x10c9", random_below(&random, UINT32_MAX),
            random_below(&random, UINT32_MAX));
        run("set rng = %u", random_below(&random, 256));
        const json_t *route = json_object_get(run("reach yes"), "route");
        run("step");
        ck_assert_int_eq(json_is_true(json_object_get(json_array_get(route, 1), "holds")),
                         value_of("pc") == json_get_number(json_array_get(route, 2), "pc"));
    }
}

/* graph. */

TEST(a_subroutine_is_drawn_without_those_that_it_calls)
{
    open_code("call work\ncall other\nend\n"
              "work: if (byte[round] == 1)\ngoto other\ncall other\ngoto show_message\n"
              "other: inc byte[round]\nreturn");
    const json_t *graph = run("graph work");
    const char *dot = json_get_text(graph, "dot");
    ck_assert_uint_eq(json_array_size(json_object_get(graph, "nodes")), 5);
    assert_contains(dot, "called by ram:c100");
    assert_contains(dot, "c115  other\\l\" style=\"rounded,dashed\"");
    assert_contains(dot, "5f4a  show_message\\l\" style=\"rounded,dashed\"");
    assert_lacks(dot, "inc ");
    assert_contains(run_error("graph scenes"), "no scenes");
    assert_contains(run_error("graph flag 1"), "no story flags");
}

TEST(a_table_of_jumps_is_drawn_with_its_values)
{
    run("open %s", write_game("game.gb", format("%s%s", battle, "32000 07 33 06\n")));
    const char *dot = run_text("graph");
    assert_contains(dot, "started by a battle");
    assert_contains(dot, "[label=\"word[vector] == 0x5110\"]");
    assert_contains(dot, "3f85  inc byte[c911]");
    assert_contains(run_text("graph 6000"), "6002  return");
}

/* diff. */

static const char *changes_between(const char *before, const char *after)
{
    return column_pairs(run("diff %s %s", before, after), "changes", "where", "text");
}

TEST(code_that_has_moved_is_the_same)
{
    static const char frame[] =
        ".org c100\ncall work\n%stop: if (byte[round] < 3)\ngoto top\nend\nwork: return\n";
    ck_assert_str_eq(changes_between(write_text("a.acc24", format(frame, "")),
                                     write_text("b.acc24", format(frame, "nop 1\n"))),
                     "ram script, 13 -> 15 bytes\nram:c103 nop 1\n");
}

TEST(a_hack_is_listed_without_the_padding_around_it)
{
    const char *hack =
        format("%s%s", battle, "31100 02 00 30\n03000 07 20 1f\n01200 aa\n01300 bb 00 cc\n24010 77\n");
    ck_assert_str_eq(changes_between(write_game("a.gb", battle), write_game("b.gb", hack)),
                     "09 1 byte differs, from +0x10\n"
                     "00 ROM bank, 16384 bytes\n"
                     "00:1200 .byte 0x00\n00:1200 .byte 0xaa\n"
                     "00:1300 .byte 0x00, 0x00, 0x00\n00:1300 .byte 0xbb, 0x00, 0xcc\n"
                     "00:3000 .byte 0x00, 0x00, 0x00\n00:3000 inc byte[actor_hp]\n00:3002 end\n"
                     "0c ROM bank, 16384 bytes\n"
                     "0c:5100 end\n0c:5101 .byte 0x00, 0x00\n0c:5100 goto 3000\n");
    ck_assert_str_eq(changes_between("a.gb", "a.gb"), "");
}

TEST(code_is_compared_in_its_place_in_a_rom)
{
    write_text("hook.acc24", ".org 5100\nreturn\n");
    assert_contains(run_error("diff %s hook.acc24", write_game("game.gb", battle)),
                    "only one side has a ROM");
    run("open game.gb hook.acc24");
    ck_assert_str_eq(changes_between("game.gb", "now"),
                     "0c ROM bank, 16384 bytes\n0c:5100 end\n0c:5100 return\n");
}

/* The game. */

TEST(the_games_own_slips_are_found)
{
    run("open \"%s\"", real_ffl3_rom());
    ck_assert_str_eq(findings_of(""), "0c:692a swallowed\n0c:6e33 never-true\n");
    assert_contains(run_text("check --against \"%s\"", real_ffl3_rom()),
                    "3690 commands, which call 246 subroutines and 49 native routines");
    ck_assert_uint_eq(json_array_size(json_object_get(run("xref native"), "sites")), 95);
    assert_arrives("692a", 0x692A);
}

TEST(each_other_test_of_the_game_can_be_made_to_go_either_way)
{
    run("open \"%s\"", real_ffl3_rom());
    Code code =
        program_code(the_machine()->program, 0, acc24_locate(the_machine()->program, ROM_BATTLE).record);
    InstructionList commands = flow_reach(&code, NULL, 0);
    const char *stubborn = "";
    array_each (command, &commands) {
        for (int edge = NOWHERE; command->may_skip && edge <= 0; edge++) {
            Condition condition;
            ActList remedy = {0};
            ck_assert(acc24_condition(&code, command, edge, &condition));
            if (!acc24_holds(the_machine(), &condition)) acc24_remedy(the_machine(), &condition, &remedy);
            array_each (act, &remedy)
                ck_assert(act_perform(act, the_machine(), &(Error){0}));
            if (!acc24_holds(the_machine(), &condition))
                stubborn = format("%s%04x %s\n", stubborn, command->pc, condition.words);
            acts_free(&remedy);
        }
    }
    ck_assert_str_eq(stubborn, "6e33 byte[hit_chance] < byte[hit_chance]\n");
    array_free(&commands);
}

TEST(a_route_answers_the_battle_menu)
{
    open_acc24("native 1d69\nlast: byte[!c910] = 5\nend\n");
    run("set menu ask");
    assert_contains(run_text("check --run"), "0 errors and 0 warnings");
    run("reach last --go");
    ck_assert_int_eq(value_of("pc"), 0xC103);
}
