/* Editing acc24 scripts: in a ROM, in source, and under a save state. */
#include "support/made_rom.h"

#include "games/ffl3/gameboy/state.h"

static const char longer[] = "word[c902] = 0x0100 + 4 + 4 + 4";

static int64_t free_rom(void)
{
    return json_get_number(json_array_get(json_object_get(run("info free"), "free"), 0), "size");
}

static const char *excerpt_at(uint16_t pc)
{
    const Program *program = the_machine()->program;
    Excerpt excerpt = {0};
    Error error;
    ck_assert_msg(acc24_editing.extract(program, acc24_locate(program, pc), NULL, &excerpt, &error), "%s",
                  error.message);
    const char *text = format("%s", text_string(&excerpt.text));
    array_free(&excerpt.text);
    return text;
}

static const char *edit_fails(const char *location, const char *source)
{
    return run_error("edit %s --from %s", location, write_text("part.s", source));
}

TEST(an_instruction_of_the_same_size_changes_only_its_bytes)
{
    open_made_rom(made_battle);
    ck_assert_int_eq(results(), 0x01090603);
    assert_contains(run_text("edit 4a45 byte[c902] := 7"), "Replayed 1 command");
    ck_assert_int_eq(value_of("u32[0xc900]"), 0x01070603);
    ck_assert_int_eq(free_rom(), 256);
}

TEST(what_does_not_fit_goes_behind_a_goto_and_comes_back)
{
    open_made_rom(made_battle);

    assert_contains(run_text("edit 4a45 %s", longer), "free space at 7f00-7f0c, behind the `goto` at 4a45");
    ck_assert_int_eq(results(), 0x020c0603);
    ck_assert_int_eq(free_rom(), 243);
    assert_contains(excerpt_at(0x7F00), "sub_4a34:\n    inc byte[c900]");
    assert_lacks(excerpt_at(0x4A34), "goto at_7f00");

    run("edit 7f00 byte[c902] := 9");
    ck_assert_int_eq(free_rom(), 256);
    assert_contains(run_text("patch -o none.ips"), "8 bytes, and read it back. Changed: no scene");
}

TEST(a_call_is_replayed_to_its_return)
{
    open_made_rom(made_battle);
    run("call 4a34");
    run("call 4a49");
    run("step");
    assert_contains(run_text("edit 4a3d if (byte[c900] < 5)"), "Replayed 3 commands");
    ck_assert_int_eq(value_of("u32[0xc900]"), 0x01090a05);
    ck_assert_int_eq(value_of("pc"), 0x4a34);
}

TEST(too_much_is_refused_with_the_shortfall)
{
    open_made_rom(made_battle);
    assert_contains(edit_fails("4a49", format("%s goto 4a48\n", repeated("inc byte[c903]\n", 129))),
                    "is 3 bytes too large: it needs 259 of free space, and the largest has 256");
    run("edit 4a49 --from %s",
        write_text("part.s", format("%s return\n", repeated("inc byte[c903]\n", 128))));
    ck_assert_int_eq(results(), 0x80090603);
}

TEST(the_same_file_can_be_taken_again_and_again)
{
    open_made_rom(made_battle);
    write_text("part.s", excerpt_at(0x4A34));
    for (int i = 1; i <= 12; i++) {
        change_file("part.s", "s/^at_4a48:/ inc byte[c902]\\nat_4a48:/");
        run("edit 4a34 --from part.s");
        ck_assert_int_eq(results(), 0x01090603 + (i << 16));
    }
    ck_assert_int_eq(free_rom(), 256 - 28);
}

TEST(a_jump_from_the_prompt_goes_where_list_shows)
{
    open_made_rom(made_battle);
    run("edit 4a36 goto 4a45");
    ck_assert_int_eq(results(), 0x01090001);
    assert_contains(excerpt_at(0x4A34), "if (byte[c900] < 3)");
}

TEST(mistakes_are_refused_and_change_nothing)
{
    open_made_rom(made_battle);
    assert_contains(edit_fails("4a34", "return\n"),
                    "`at_4a48` must stay, since the `goto` at 4a4b goes there");
    assert_contains(edit_fails("4a34", "nop 0\nsub_4a34:\nat_4a48: return\n"), "`sub_4a34` must stay first");
    assert_contains(edit_fails("4a34", "goto 4a45\nat_4a48: return\n"),
                    "`goto 4a45` goes to a command that can move");
    assert_contains(edit_fails("4a49", "x: word[c900] = &x\nreturn\n"), "only `goto` and `call` may name it");
    assert_contains(edit_fails("4a49", ".org 7f00\nreturn\n"), "cannot have an `.org`");
    assert_contains(edit_fails("4a49", "return\n.byte 2\n"), "from +0x01 do not decode");
    assert_contains(edit_fails("4a49", "return\n goto x\nx:\n"), "not at a command");
    assert_contains(edit_fails("4a49", "return\nif (1 == 1)\n"), "ends with an `if`");
    assert_contains(edit_fails("4a49", "return\nretrun\n"), "part.s:2:1: ");
    assert_contains(run_error("edit 4a4b nop 0"), "would run on into the data at 4a4e");
    assert_contains(run_error("edit 4a42 byte[c905] := 1"), "cannot follow an `if`");
    assert_contains(run_error("edit 4a4b goto 4a37"), "goes into the middle of a command");
    assert_contains(run_error("edit 4a37 return"), "inside the instruction");
    assert_contains(run_error("edit 7f80 return"), "no command starts at 7f80");
    assert_contains(run_text("reload"), "No file has changed");
    ck_assert_int_eq(results(), 0x01090603);
    assert_contains(run_text("edit 4a48 nop 0"), "Careful: sub_4a34 now runs on into the script at 4a49");

    open_made_rom("call short\n end\nshort: return\n");
    assert_contains(run_error("edit 4a31 goto 4a30"),
                    "has room for 1 byte, and a `goto` to free space takes 3");
}

TEST(points_and_names_follow_their_commands_but_an_entry_stays)
{
    open_made_rom(made_battle);
    run("name 4a34 count");
    run("name 4a45 ninth");
    run("comment 4a45 the answer");
    run("break count");
    run("break ninth");
    write_text("part.s", excerpt_at(0x4A34));
    change_file("part.s", "s/^count:/&\\n nop 1\\n nop 2\\n nop 3/");
    run("edit count --from part.s");
    ck_assert_str_eq(json_get_text(run_to("breakpoint", "continue"), "instruction"), "nop 1");
    run("delete 1");
    ck_assert_str_eq(json_get_text(run_to("breakpoint", "continue"), "instruction"), "byte[c902] := 9");
    assert_contains(run_text("list ninth 1"), "; the answer");
}

TEST(a_name_stays_with_its_label_when_a_line_is_put_after_that)
{
    open_made_rom(made_battle);
    run("name 4a48 done");
    write_text("part.s", excerpt_at(0x4A34));
    change_file("part.s", "s/^done:/&\\n inc byte[c902]/");
    run("edit done --from part.s");
    assert_contains(run_text("list done 1"), "inc byte[c902]");
    assert_lacks(run_text("info notes"), "already");
    ck_assert_int_eq(results(), 0x010b0603);
}

/* Random programs, in which lines that do nothing come and go. */

enum { BLOCKS = 30 };

static const char *random_filler(Random *random)
{
    static const char *const fillers[] = {"nop 1", "byte[c9f0] := 1", "word[d000] := 2", "byte[c9f0] = 1",
                                          "word[c9f0] = 0x0102 + 3"};
    return fillers[random_below(random, COUNT(fillers))];
}

/* Each block mixes its number into a sum. Forward jumps and calls may enter any block, and so may the
 * backward ones while c904 lasts. */
static const char *random_program(Random *random)
{
    const char *source = "byte[c904] := 9\n call b0\n end\n";
    for (uint32_t i = 0; i < BLOCKS; i++) {
        uint32_t ahead = i + 1 + random_below(random, MIN(BLOCKS - i, 5)), kind = random_below(random, 6);
        const char *way = kind == 0   ? format("call b%u", BLOCKS - random_below(random, MIN(BLOCKS - i, 8)))
                          : kind == 1 ? format("if ((byte[c900] & 2) == 2)\n goto b%u", ahead)
                          : kind == 2
                              ? format("byte[c904] = byte[c904] -| 1\n if (byte[c904] > 0)\n goto b%u",
                                       i - random_below(random, MIN(i + 1, 4)))
                          : kind == 3 ? format("goto b%u", ahead)
                          : kind == 4 ? format("if (byte[c904] == 99)\n call b%u", ahead)
                                      : "";
        source = format("%sb%u: %s\n long[c900] = ((word[c900] * 3) ^ byte[c902]) + %u\n %s\n", source, i,
                        random_filler(random), i, way);
    }
    return format("%sb%d: nop 1\n return\n", source, BLOCKS);
}

static int32_t random_filler_pc(Random *random)
{
    const Program *program = the_machine()->program;
    Code space = acc24_whole_space(program, acc24_space(program));
    InstructionList commands = acc24_walk(space.bytes.data, &acc24_program(program)->entries, true);
    for (;;) {
        Instruction command = commands.items[random_below(random, (uint32_t)commands.count)];
        Text text = {0};
        acc24_format(&space, &command, NULL, &text);
        bool is_filler =
            strstr(text.items, "nop 1") || strstr(text.items, "c9f0") || strstr(text.items, "word[comb");
        array_free(&text);
        if (!is_filler) continue;
        array_free(&commands);
        return command.pc;
    }
}

TEST_EACH(random_edits_keep_every_jump_on_its_command, 16)
{
    Random random = {(uint64_t)index};
    open_made_rom(random_program(&random));
    int64_t expected = results();
    for (int edit = 0; edit < 10; edit++) {
        run("edit 0c:%04x %s", random_filler_pc(&random), random_filler(&random));
        ck_assert_int_eq(results(), expected);
    }
    run("patch -o out.bps");
    run("open game.gb --patch out.bps");
    ck_assert_int_eq(results(), expected);
}

/* The user's own code. */

TEST(pasted_bytes_grow_where_they_are_and_still_end)
{
    run("open --vm acc24 --hex \"07 00 07 01\"");
    run("edit c100 byte[c900] = 5");
    ck_assert_int_eq(results(), 0x0105);
    run("edit c100 inc byte[c900]");
    ck_assert_int_eq(results(), 0x0101);
    assert_contains(run_error("patch -o out.ips"), "needs the game's ROM");
}

TEST(edited_source_is_written_with_its_spill)
{
    run("open --vm acc24 %s", write_text("own.s", made_battle));
    run("edit count+0x11 %s", longer);
    ck_assert_int_eq(results(), 0x020c0603);
    run("disasm -o out.s");
    run("open --vm acc24 out.s");
    ck_assert_int_eq(results(), 0x020c0603);
}

TEST_EACH(reload_keeps_breakpoints_and_starts_at_the_top, 3)
{
    static const char *const ways[] = {"--vm acc24 own.s", "--vm acc24 own.s --bare", "game.gb own.s"};
    open_made_rom("end\n");
    write_text("own.s", format("%s; as at first\n", made_battle));
    run("open %s", ways[index]);
    run("break count+0x11");
    change_file("own.s", "1s/^/byte[c903] := 4\\n/; s/^again:/ nop 0\\nagain:/");
    run("reload");
    ck_assert_str_eq(json_get_text(run_to("breakpoint", "continue"), "instruction"), "byte[c902] := 9");
    ck_assert_int_eq(results(), 0x05090603);
    change_file("own.s", "s/^done://");
    assert_contains(run_error("reload"), "unknown label `done`");
}

/* A game in progress. */

TEST(a_states_pc_and_stack_move_with_their_commands)
{
    run("open \"%s\" --state \"%s\"", data_path("gb/marker.gb"), data_path("gb/marker-dmg.s0"));
    run("edit 6e9b byte[c900] = 1 + 2 + 3");
    run("edit 6e97 --from %s", write_text("part.s", "nop 1\n nop 2\n call 6e9b\n inc byte[c913]\n end\n"));
    run("set byte[c913] = 0");
    run_to("end", "continue");
    ck_assert_int_eq(value_of("u32[0xc910]"), 0x014710e4);
}

/* The state is at the `inc`. Returns the command that opens it with a listing in which that has moved. */
static const char *move_the_states_command(void)
{
    const char *opening = format("open game.gb battle.s --state \"%s\"", data_path("gb/marker-dmg.s0"));
    open_made_rom("goto 6e97\n.org 6e97\n call 6e9b\n end\n byte[c900] := 0x6c\n inc byte[c902]\n return\n");
    run("disasm -o battle.s");
    run("%s", opening);
    change_file("battle.s", "s/^sub_6e9b:/&\\n nop 1/");
    return opening;
}

TEST(reload_moves_a_state_through_a_listing)
{
    move_the_states_command();
    ck_assert_str_eq(json_get_text(json_object_get(run("reload"), "stop"), "instruction"), "inc byte[c902]");
}

TEST(a_state_of_the_plain_rom_follows_its_command_into_a_listing)
{
    const char *opening = move_the_states_command();
    run("%s", opening);
    ck_assert_int_eq(value_of("pc"), 0x6e9e); /* it is of another ROM so far */

    SCOPED Buffer rom = {0}, marker = copy_of_data("gb/marker.gb");
    buffer_add(&rom, read_file("game.gb"));
    memcpy(rom.items + ROM_CHECKSUM, marker.items + ROM_CHECKSUM, 2);
    write_buffer("game.gb", &rom);
    assert_lacks(run_text("%s", opening), "another version");
    assert_contains(run_text("list . 1"), "inc byte[c902]");
    run_to("end", "continue");
}

TEST(a_routine_that_is_under_way_returns_to_the_moved_command)
{
    open_made_rom(
        "nop 0\n native 0200\n inc byte[c901]\n end\n.org 0200\n.byte 0, 0, 0x3e, 7, 0xea, 0, 0xc9, 0xc9\n");
    run("step");
    run("stepi 2");
    ck_assert_int_eq(acc24_phase(the_machine()), PHASE_NATIVE);
    session_add(the_session(), debugger_new(machine_clone(the_machine()), true), true);
    run("edit 4a2d word[c902] = 0x0505 + 1");
    ck_assert_int_eq(results(), 0x0107);
}

TEST(only_variables_that_nothing_names_are_free)
{
    open_made_rom("word[c910] = 0xc9e8\n byte[c914] := 1\n end\n.org 0200\n.byte 0xfa, 0x16, 0xc9\n");
    const char *text = run_text("info free");
    assert_contains(text, "0c:7f00  256");
    assert_contains(text, "c912     2");
    assert_contains(text, "c915     1");
    assert_contains(text, "c917");
    assert_lacks(text, "c9e8");
    assert_lacks(text, "c9e9");
}

/* The game itself. */

TEST(every_subroutine_of_the_game_comes_back_the_same_and_can_grow)
{
    run("open \"%s\"", real_ffl3_rom());
    const Program *program = the_machine()->program;
    Survey survey = survey_new(acc24_program(program), NOWHERE);
    int all = 0, refused = 0;
    array_each (command, &survey.commands) {
        Subroutine subroutine;
        ck_assert(survey_subroutine(&survey, command->pc, &subroutine));
        if (subroutine.room.start != command->pc) continue;
        const char *text = excerpt_at((uint16_t)command->pc), *body = strchr(text, '\n');
        const char *grown = format("%.*s nop 0%s", (int)(body - text), text, body);
        Location at = acc24_locate(program, (uint16_t)command->pc);
        Revision same = {0}, larger = {0};
        Error error;
        ck_assert_msg(
            acc24_editing.splice(program, at, (Source){"same", bytes_of_string(text)}, &same, &error), "%s",
            error.message);
        ck_assert(bytes_equal(buffer_bytes(&same.bytes), buffer_bytes(&program_scene(program, 0)->bytes)));
        all++;
        if (acc24_editing.splice(program, at, (Source){"larger", bytes_of_string(grown)}, &larger, &error))
            ck_assert_msg(acc24_program(larger.draft)->entries.count == 2, "%04x cuts off code", command->pc);
        else
            refused += strstr(error.message, "has room for 1 byte") ? 1 : all;
        revision_free(&same);
        revision_free(&larger);
    }
    survey_free(&survey);
    ck_assert_int_eq(all, 273);
    ck_assert_int_eq(refused, 3);
}
