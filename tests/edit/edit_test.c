/* Editing: relocation, replay, the editor and unsaved work. */
#include "game/editing.h"
#include "support/generated.h"
#include "support/terminal.h"

#include <sys/stat.h>

static const char gate[] = ".record P1\n"
                           "idle: yield\n"
                           "      jump idle\n"
                           ".record P1 keeper\n"
                           "ask:  text \"Ten gold?\"\n"
                           "      choice.2 pay, leave\n"
                           "      text \"Pay\"\n"
                           "      text \"Leave\"\n"
                           "pay:  gold.add -10\n"
                           "paid: flag.set 0x200\n"
                           "leave: yield\n"
                           "      jump ask\n";

static void open_gate_and_pay(void)
{
    run("open %s", write_text("gate.s", gate));
    run("continue");
    run("talk keeper");
    run_to("choice", "continue");
    run("choose 1");
    run_to("idle", "continue");
    ck_assert_int_eq(value_of("gold"), 490);
}

TEST(the_inputs_are_replayed_on_the_new_code)
{
    open_gate_and_pay();
    run("edit ask text \"It will be fifty gold, I am afraid.\"");
    const json_t *reply = run("edit pay gold.add -50");
    ck_assert_int_eq(json_get_number(reply, "replayed"), 5);
    ck_assert_int_eq(value_of("gold"), 450);
    ck_assert_int_eq(value_of("flag[0x200]"), 1);
}

TEST(the_replay_stops_at_the_first_input_that_does_not_fit)
{
    open_gate_and_pay();
    change_file("gate.s", "/choice/d; /\"Pay/d; /\"Leave/d");
    assert_contains(run_text("reload"),
                    "Replayed 2 of 5 commands. `continue --expect choice` no longer fits");
}

TEST(reload_keeps_breakpoints_on_their_instructions)
{
    open_gate_and_pay();
    run("break paid if gold < 495");
    run("watch flag[0x201]");
    change_file("gate.s",
                "s/^pay: /pay: wait 3\\n/; s/^idle:/wait 1\\nidle:/; s/^leave:/flag.set 0x201\\nleave:/");
    run("reload");
    run("talk keeper");
    run("continue");
    run("choose 1");
    ck_assert_str_eq(json_get_text(run_to("breakpoint", "continue"), "instruction"), "flag.set 0x200");
    run_to("watch", "continue");
}

TEST(a_failed_edit_changes_nothing)
{
    open_gate_and_pay();
    int64_t step = value_of("step");
    ck_assert_str_eq(run_error("edit pay gold.ad 1"),
                     "unknown instruction `gold.ad`; did you mean `gold.add`?");
    assert_contains(run_error("edit pay jump 0x400"), "jumps out of its record");
    assert_contains(run_error("edit pay .byte 0x26"), "cannot change its size");
    assert_contains(run_error("edit pay --from %s", write_text("part.s", "yield\n")),
                    "`.record` line must stay");
    change_file("gate.s", "s/yield/yeild/");
    assert_contains(run_error("reload"), "gate.s:2:");
    ck_assert_int_eq(value_of("step"), step);
    assert_contains(run_text("list pay 1"), "gold.add -10");
}

TEST(a_jump_into_a_record_that_would_move_is_refused)
{
    open_source(".record P1\n jump 0x11\n.record P1\n wait 1\n yield\n.record P1\n yield\n");
    assert_contains(run_error("edit P1[1] yield"), "P1[0]+0x05 jumps into P1[2]");
}

TEST(code_that_is_cut_off_and_brought_back_has_its_jumps_moved)
{
    open_source(".record P1\ntop: yield\ngate: nop.24\n gold.add 1\n jump top\n");
    run("edit gate jump top");
    run("edit top wait 1");
    run("edit gate nop.24");
    assert_contains(run_text("list top 4"), "jump top");
    assert_contains(run_text("list top 4"), "26 f7 ff");
}

TEST(pasted_bytes_can_be_edited)
{
    run("open --vm field --hex \"51 42 26 fd ff\" --bare");
    run("step 2");
    run("edit code+0 gold.add 7");
    ck_assert_int_eq(value_of("gold"), 7);
    ck_assert_int_eq(value_of("flag[0x142]"), 0);
    ck_assert_int_eq(value_of("pc"), 0);
}

/* Random edits of a record in which each jump names a `wait` by its number. */

enum { WAITS = 24 };

static const char *random_filler(Random *random)
{
    static const char *const fillers[] = {"nop.24", "flag.set 9", "gold.add 1",
                                          "scene.change 1, \"somewhere\", 1, 1, 0", "yield"};
    uint32_t pick = random_below(random, COUNT(fillers) + 1);
    return pick < COUNT(fillers) ? fillers[pick] : format("text \"%0*d\"", (int)random_below(random, 200), 0);
}

static Instruction decode_at(const Code *code, int32_t pc)
{
    return code_decode(code, pc, 0);
}

/* The numbers of the waits that the jumps lead to, in order. */
static const char *jump_destinations(const Code *code, const InstructionList *rows)
{
    const char *numbers = "";
    array_each (row, rows) {
        for (size_t i = 0; i < row->target_count; i++) {
            ck_assert_str_eq(decode_at(code, row->targets[i]).mnemonic, "wait");
            numbers = format("%s %u", numbers, bytes_le(code_bytes(code, row->targets[i], 3), 1, 2));
        }
    }
    return numbers;
}

TEST_EACH(random_edits_keep_every_jump_on_its_instruction, 12)
{
    Random random = {(uint64_t)index};
    const char *source = ".record P1\n yield\n.record P2\n", *destinations = "";
    for (int i = 0; i < WAITS; i++) {
        uint32_t kind = random_below(&random, 3), first = random_below(&random, WAITS),
                 second = random_below(&random, WAITS);
        const char *jump =
            kind == 0   ? format("jump w%u", first)
            : kind == 1 ? format("flag.jump_if_set 1, w%u", first)
                        : format("text \"?\"\n choice.2 w%u, w%u\n text \"a\"\n text \"b\"", first, second);
        source =
            format("%sw%d: wait %d\nf%d: %s\n nop.25\n %s\n", source, i, i, i, random_filler(&random), jump);
        destinations = kind == 2 ? format("%s %u %u", destinations, first, second)
                                 : format("%s %u", destinations, first);
    }
    open_source(format("%s jump w0\n.record P2\n wait 99\n.section 2\n.string \"Here\"\n", source));
    for (int edit = 0; edit < 8; edit++) {
        run("edit f%u %s", random_below(&random, WAITS), random_filler(&random));
        Code code = program_code(the_machine()->program, 0, 1);
        InstructionList rows =
            flow_linear(&code, program_record(code.program, (Location){0, 1, 0})->entry, SIZE_MAX);
        ck_assert_str_eq(jump_destinations(&code, &rows), format("%s 0", destinations));
        array_free(&rows);
    }
    assert_contains(run_text("list w17 1"), "wait 17");
    assert_contains(run_text("list P2[1] 1"), "wait 99");
    ck_assert_str_eq(program_scene(the_machine()->program, 0)->title, "Here");
}

/* These scenes have data, dead code and faults, all of which an edit elsewhere passes through the assembler.
 */
TEST(an_excerpt_that_is_left_alone_gives_the_same_scene)
{
    Generated disc = generate_disc((Recipe){.seed = 3, .scenes = 12, .faults = true});
    run("open %s", write_file("game.bin", buffer_bytes(&disc.image)));
    Program *program = the_machine()->program;
    IntList scenes = program_all_scenes(program);
    array_each (scene, &scenes) {
        Location at = {*scene, *scene, 0};
        Excerpt excerpt = {0};
        Revision revision = {*scene};
        Error error;
        ck_assert(program->game->editing->extract(program, at, NULL, &excerpt, &error));
        ck_assert_msg(program->game->editing->splice(
                          program, at, (Source){"excerpt", text_bytes(&excerpt.text)}, &revision, &error),
                      "%s", error.message);
        ck_assert(
            bytes_equal(buffer_bytes(&revision.bytes), buffer_bytes(&program_scene(program, *scene)->bytes)));
        revision_free(&revision);
        array_free(&excerpt.text);
    }
    array_free(&scenes);
    generated_free(&disc);
}

/* A game in progress. */

static void open_frozen_game(void)
{
    run("open \"%s\" --state \"%s\"", data_path("legaia/disc/disc.cue"),
        data_path("legaia/states/frozen.mc0"));
}

TEST(a_states_contexts_move_with_their_instructions)
{
    open_frozen_game();
    int64_t script = value_of("ctx[6].script"), ferry = value_of("ctx[3].pc");
    run("edit P1[1]+0x10 gold.add 0");
    run("edit P2[1]+0x12 wait 1");
    ck_assert_int_eq(value_of("ctx[3].pc"), ferry + 2);
    ck_assert_int_eq(value_of("ctx[6].script"), script + 2);
    assert_contains(run_text("continue"), "P2[1]+0x15 waits for gflag[5]");
    run("edit . nop.24");
    assert_contains(run_text("calls"), "The tide is out.");
    for (int page = 0; page < 2; page++) {
        run("talk 3");
        run_to("idle", "continue");
    }
    ck_assert_int_eq(value_of("gold"), 750);
}

TEST(a_context_moves_in_code_that_an_edit_cuts_off)
{
    open_frozen_game();
    run("edit P2[1]+0x12 jump 0x2f");
    assert_contains(run_text("continue"), "P2[1]+0x15 waits for gflag[5]");
}

TEST(a_scene_that_outgrows_its_memory_moves)
{
    open_frozen_game();
    int64_t man = value_of("u32[0x8007b898]");
    run("set u32[0x1f8003ec] = %lld", (long long)man + 480); /* the map, right behind it */
    run("set u8[%lld] = 0x5a", (long long)man + 481);
    Machine *copy = machine_clone(the_machine());
    session_add(the_session(), debugger_new(copy, false), true);
    run("edit P1[1]+0x17 text \"Take this pass to the mill, and be quick about it.\"");
    ck_assert_int_ne(value_of("u32[0x8007b898]"), man);
    ck_assert_int_eq(value_of("u8[%lld]", (long long)man + 481), 0x5a);
    assert_contains(run_text("continue"), "P2[1]+0x14 waits for gflag[5]");
}

/* The editor. */

static void use_editor(const char *script)
{
    write_text("gate.s", gate);
    chmod(write_text("editor", format("#!/bin/sh\ncat \"$1\" >> seen\n%s\n", script)), 0700);
    setenv("EDITOR", "./editor", true);
    setenv("TMPDIR", ".", true);
    unsetenv("VISUAL");
}

static const char *seen_by_editor(void)
{
    Bytes seen = read_file("seen");
    return format("%.*s", (int)seen.size, seen.data);
}

TEST(an_error_goes_back_to_the_editor_with_nothing_lost)
{
    use_editor("sed -i 's/gold.ad /gold.add /; s/gold.add -10/gold.ad -25/; s/$/\\r/' \"$1\"");
    Ran ran = run_program("gate.s -b -e 'edit pay' -e 'list pay 1'");
    assert_contains(ran.out, "gold.add -25");
    assert_contains(seen_by_editor(), "; scenedbg: error in line 9: unknown instruction `gold.ad`");
    ck_assert_int_ne(system("ls scenedbg-* 2> /dev/null"), 0);
}

TEST(giving_up_keeps_the_text_for_the_next_try)
{
    use_editor("if [ $(grep -c scenedbg: seen) = 3 ]; then sed -i s/oops/-7/ \"$1\"; else sed -i s/-10/oops/ "
               "\"$1\"; fi");
    Ran ran = run_program("gate.s -b --keep-going -e 'edit pay' -e 'edit ask' -e 'list pay 1'");
    assert_contains(ran.err, "Your text is kept in ./scenedbg-");
    assert_contains(ran.out, "gold.add -7");
}

TEST(an_editor_that_fails_or_does_nothing_changes_nothing)
{
    use_editor("exit 1");
    assert_contains(run_program("gate.s -b -e 'edit pay'").err, "failed; nothing has changed");
    unsetenv("EDITOR");
    assert_contains(run_program("gate.s -b -e 'edit pay' < /dev/null").err, "no terminal for an editor");
    ck_assert_int_ne(system("ls scenedbg-* 2> /dev/null"), 0);
    use_editor("echo noise");
    assert_lacks(run_program("gate.s --json -e 'edit pay'").out, "noise");
    assert_contains(run_program("gate.s -b -e 'edit pay'").out, "Nothing has changed");
}

TEST(an_editor_that_comes_back_at_once_keeps_its_file)
{
    use_editor("true");
    assert_contains(run_program("gate.s -b -e 'edit pay'").out, "If your editor is still open");
    ck_assert_int_eq(system("grep -q gold.add scenedbg-*.s && rm scenedbg-*.s"), 0);

    Terminal terminal = terminal_start(100, 30, "gate.s -e 'edit pay'");
    terminal_expect(&terminal, "Nothing has changed.");
    ck_assert_int_eq(system("sed -i s/-10/-44/ scenedbg-*.s"), 0);
    terminal_type(&terminal, "edit pay\rlist pay 1\r");
    terminal_expect(&terminal, "gold.add -44");
    terminal_type(&terminal, "quit --force\r");
    ck_assert_int_eq(terminal_finish(&terminal), 0);
    ck_assert_int_eq(system("grep -q -- -44 scenedbg-*.s"), 0);
}

TEST(the_screen_lends_the_terminal_and_asks_before_losing_edits)
{
    use_editor("echo How much; read price; sed -i s/-10/-$price/ \"$1\"");
    Terminal terminal = terminal_start(100, 30, "gate.s -e 'edit pay'");
    terminal_expect(&terminal, "How much");
    terminal_type(&terminal, "33\r");
    terminal_expect(&terminal, "Changed gate.");
    terminal_type(&terminal, "quit\r");
    terminal_expect(&terminal, "Discard them?");
    terminal_type(&terminal, "nlist pay 1\r");
    terminal_expect(&terminal, "gold.add -33");
    terminal_type(&terminal, "quit\r");
    terminal_expect(&terminal, "y or n?");
    terminal_type(&terminal, "y");
    ck_assert_int_eq(terminal_finish(&terminal), 0);
}

TEST(only_unwritten_edits_need_consent)
{
    open_fixture_scene("harbor");
    the_session()->interactive = true;
    run("open --add %s", write_text("gate.s", gate));
    run("machine 1");
    run("edit P1[1]+0x36 gold.add 1");
    static const char *const commands[] = {"quit", "close 1", "open gate.s"};
    for (size_t i = 0; i < COUNT(commands); i++)
        assert_contains(run_error("%s", commands[i]), "harbor has edits");
    run("edit P1[1]+0x36 gold.add 250");
    run("quit");
    run("edit P1[1]+0x36 gold.add 2");
    run("patch -o out.ppf");
    run("close 1");
}

TEST(a_set_of_the_pc_and_a_bookmark_follow_an_edit)
{
    run("open --vm field");
    run("until coronation");
    run("set pc = 0x85");
    run("bookmark crowning");
    run("edit P2[0]+0x06 nop.25");
    ck_assert_int_eq(value_of("pc"), 0x82);
    run_to("step", "step");
    ck_assert_int_eq(value_of("king_crowned"), 1);
    run("seek crowning");
    ck_assert_int_eq(value_of("king_crowned"), 0);
}

TEST(a_scene_file_is_written_with_its_edit)
{
    run("open --vm field");
    run("edit P2[0]+0x1c wait 77");
    run("patch -o throne.man");
    run("open throne.man");
    assert_contains(run_text("list P2[0]+0x1c 1"), "wait 77");
}
