/* Notes on instructions, in other versions of their scripts. */
#include "notes/fingerprint.h"
#include "support/made_rom.h"

static const char *text_of(const char *path)
{
    return (const char *)read_file(path).data;
}

static const char *open_harbor(const char *options)
{
    return run_text("open \"%s\" harbor --notes my.notes %s", data_path("legaia/disc/disc.cue"), options);
}

static void annotate(const char *place)
{
    run("name %s mine", place);
    run("comment %s remark", place);
    run("break %s", place);
}

static void assert_annotated(const char *place)
{
    const char *listing = run_text("list %s 1", place);
    assert_contains(listing, "mine:\n*");
    assert_contains(listing, "; remark");
    assert_contains(run_text("info notes break"), place);
}

TEST_EACH(notes_come_back_in_the_original_and_in_the_patched_game, 2)
{
    open_harbor("");
    if (index) annotate("P2[1]+0x2d");
    run("edit P2[1]+0x14 wait 2");
    if (!index) annotate("P2[1]+0x2e");
    run("patch -o fix.ppf");
    const char *saved = text_of("my.notes");
    assert_lacks(open_harbor("--patch fix.ppf"), "note");
    assert_annotated("P2[1]+0x2e");
    assert_lacks(open_harbor(""), "note");
    assert_annotated("P2[1]+0x2d");
    ck_assert_str_eq(text_of("my.notes"), saved);

    open_harbor("--patch fix.ppf");
    run("comment mine");
    run("name mine");
    run("delete");
    ck_assert_str_eq(text_of("my.notes"), "scenedbg notes 1\n");
}

TEST(a_note_on_a_changed_instruction_applies_and_says_so)
{
    open_harbor("");
    annotate("P2[1]+0x19");
    run("edit mine text \"Ebbe.\"");
    assert_contains(run_text("info notes remark"), "has changed");
    run("patch -o fix.ppf");
    assert_contains(open_harbor("--patch fix.ppf"), "changed under 3 notes");
    assert_annotated("P2[1]+0x19");
    assert_lacks(text_of("my.notes"), "tide");
}

TEST(a_note_whose_instruction_is_gone_is_reported_and_kept)
{
    open_harbor("");
    annotate("P2[1]+0x14");
    run("edit mine flag.set 7");
    run("patch -o fix.ppf");
    assert_contains(open_harbor("--patch fix.ppf"), "Nor do 2 more");
    assert_lacks(run_text("list P2[1] 99"), "remark");
    assert_contains(run_text("info notes remark"), "not found");
    run("comment P2[1]+0x14 another");
    run("break P2[1]+0x14");
    run("delete");
    assert_contains(open_harbor(""), "does not apply");
    assert_annotated("P2[1]+0x14");
    assert_contains(text_of("my.notes"), "another");
}

TEST(a_written_offset_inside_an_instruction_is_reported)
{
    write_text("my.notes", "scenedbg notes 1\ncomment harbor:P2[1]+0x15 astray\n");
    assert_contains(open_harbor(""), "inside the instruction at 0x14");
}

TEST_EACH(notes_follow_a_command_into_free_space_and_back, 2)
{
    open_made_rom(made_battle);
    run("open game.gb --notes my.notes");
    run("name 4a34 counter");
    if (index) annotate("4a45");
    run("edit 4a34 word[c904] = word[c904] + 0x1234 + 0x1234 + 0x1234");
    const char *moved = "7f0f";
    assert_contains(run_text("list %s 1", moved), ":= 9");
    if (!index) annotate(moved);
    run("patch -o out.gb");
    assert_lacks(run_text("open out.gb --notes my.notes"), "note");
    assert_annotated(moved);
    assert_contains(run_text("list 4a34 1"), "counter:");
    assert_lacks(run_text("open game.gb --notes my.notes"), "note");
    assert_annotated("4a45");
}

TEST(a_note_follows_a_command_that_only_a_jump_leads_to)
{
    open_made_rom("call pick\n end\n pick: nop 1\n if (byte[c900] < 3)\n goto other\n return\n"
                  "other: inc byte[c901]\n return\n");
    run("open game.gb --notes my.notes");
    run("comment 4a3c remark");
    run("edit 4a3c word[c904] = word[c904] + 0x1234");
    run("comment 7f08 last");
    run("patch -o out.gb");
    run("open game.gb --notes my.notes");
    assert_contains(run_text("list 4a3e 1"), "return  ; last");
}

TEST(a_note_whose_instruction_is_deleted_hides_no_other)
{
    open_harbor("");
    run("comment P2[1]+0x14 kept");
    run("comment P2[1]+0x12 deleted");
    run("edit P2[1]+0x12 ;");
    assert_contains(run_text("list P2[1] 1"), "; kept");
    run("comment P2[1]+0x12 changed");
    assert_contains(run_text("info notes deleted"), "not found");
}

TEST(a_note_stays_on_code_that_an_edit_cuts_off)
{
    open_made_rom(made_battle);
    run("open game.gb --notes my.notes");
    run("comment 4a45 remark");
    run("edit 4a3d goto 4a48");
    run("patch -o out.gb");
    assert_lacks(run_text("open out.gb --notes my.notes"), "note");
    assert_contains(run_text("info notes"), "0c:4a43");
}

/* Seeded edits of scripts that have few different lines, where the truth is known. */

enum { LINES = 24, ROUNDS = 150 };

static int random_line(Random *random)
{
    return (int)random_below(random, 12);
}

/* Returns the pc of each line, and of the end. */
static IntList open_lines(const IntList *lines)
{
    static const char *const mnemonics[] = {"wait", "flag.set", "gold.add"};
    Text source = {0};
    array_each (line, lines)
        text_printf(&source, "%s %d\n", mnemonics[*line % 3], *line / 3);
    run("open %s --vm field", write_text("lines.s", text_string(&source)));
    array_free(&source);
    Code code = program_code(the_machine()->program, 0, 0);
    InstructionList rows = flow_rows(&code, NULL, 0);
    IntList pcs = {0};
    array_each (row, &rows)
        array_push(&pcs, row->pc);
    array_free(&rows);
    return pcs;
}

/* Equal lines that stand together cannot be told apart. */
static bool are_interchangeable(const IntList *lines, size_t a, size_t b)
{
    for (size_t i = MIN(a, b); i < MAX(a, b); i++)
        if (lines->items[i] != lines->items[i + 1]) return false;
    return true;
}

TEST(a_line_more_or_less_misplaces_no_note_and_loses_few)
{
    Random random = {7};
    int lost = 0;
    for (int round = 0; round < ROUNDS; round++) {
        IntList old = {0}, new = {0};
        size_t edited = random_below(&random, LINES);
        bool deletes = round % 2;
        for (size_t i = 0; i < LINES; i++) {
            array_push(&old, random_line(&random));
            if (i == edited && !deletes) array_push(&new, random_line(&random));
            if (i != edited || !deletes) array_push(&new, old.items[i]);
        }
        IntList old_pcs = open_lines(&old);
        Finder finder = {the_machine()->program};
        Fingerprint fingerprints[LINES];
        for (size_t i = 0; i < LINES; i++)
            fingerprints[i] = fingerprint_take(&finder, (Location){0, 0, old_pcs.items[i]});
        finder_free(&finder);

        IntList new_pcs = open_lines(&new);
        finder.program = the_machine()->program;
        for (size_t i = 0; i < LINES; i++) {
            Location at = {0, 0, old_pcs.items[i]};
            if (fingerprint_find(&finder, &fingerprints[i], &at) != FOUND_SAME) {
                lost += !deletes || i != edited;
                continue;
            }
            size_t found = 0;
            while (new_pcs.items[found] != at.pc)
                found++;
            ck_assert_msg(deletes ? are_interchangeable(&old, i, found + (found >= edited))
                                  : are_interchangeable(&new, i + (i >= edited), found),
                          "round %d: line %zu is found at %zu, after an edit at %zu", round, i, found,
                          edited);
        }
        finder_free(&finder);
        array_free(&old);
        array_free(&new);
        array_free(&old_pcs);
        array_free(&new_pcs);
    }
    ck_assert_int_lt(lost, ROUNDS * LINES / 100);
}
