/* Whatever is listed is written, or else the patch is refused. */
#include "commands/table.h"
#include "edit/edits.h"
#include "support/made_rom.h"

/* Random edits, forks, undos, acts and patches. */

enum { ROUNDS = 60, MOST_MACHINES = 3 };

typedef struct {
    const char *file, *outputs[3];
    const char *instructions[7], *acts[6];
} Subject;

static const Subject subjects[] = {
    {"game.cue",
     {"out.ppf", "out.cue", "out.bin"},
     {"nop.24", "gold.add %d", "wait %d", "text \"Line %d, and more.\"", "flag.set %d", "yield",
      "fx.wait %d"},
     {"continue", "step %d", "tick %d", "set gold = %d", "talk 3", "scene quarry"}},
    {"game.gb",
     {"out.ips", "out.bps", "out.gb"},
     {"inc byte[c904]", "byte[c905] := %d", "long[c910] = long[c910] + %d + 1 + 2", "nop %d", "return",
      "word[c920] = %d", "dec byte[c901]"},
     {"continue", "step %d", "stepi %d", "set byte[c930] = %d", "call 4a49", "step"}},
};

#define PICK(random, choices) (choices)[random_below(random, COUNT(choices))]

/* Many random commands make no sense where they are tried. */
static bool attempt(const char *command)
{
    SCOPED_BY(reply_free) Reply reply = session_execute_whole(the_session(), command);
    return reply.ok && !json_is_false(json_object_get(reply.data, "changed"));
}

static InstructionList instructions_of(const Code *code)
{
    InstructionList rows = flow_rows(code, NULL, 0);
    array_keep(row, &rows, row->mnemonic);
    return rows;
}

/* Every instruction that `list` would show on this machine, as its place and its bytes. */
static const char *listed_game(const Machine *machine)
{
    SCOPED Text text = {0};
    SCOPED IntList scenes = program_all_scenes(machine->program);
    array_each (scene, &scenes) {
        for (int record = 0; record < (int)program_scene(machine->program, *scene)->records.count; record++) {
            Code code = machine_code(machine, *scene, record);
            SCOPED InstructionList rows = instructions_of(&code);
            array_each (row, &rows) {
                text_printf(&text, "\n%d %d %x ", program_scene(machine->program, *scene)->entry, record,
                            row->pc);
                text_add_bytes(&text, code_bytes(&code, row->pc, row->size), "");
            }
        }
    }
    return format("%s", text_string(&text));
}

static bool edit_at_random(const Subject *subject, Random *random)
{
    static const char *const names[] = {"harbor", "harbor", "quarry", "quarry2.24", "quarry2.25"};
    Program *program = the_machine()->program;
    int scene = program->has_archive ? program_find_scene(program, PICK(random, names)) : 0;
    int record = program->has_archive
                     ? (int)random_below(random, (uint32_t)program_scene(program, scene)->records.count)
                     : 1;
    Code code = program_code(program, scene, record);
    SCOPED InstructionList rows = instructions_of(&code);
    if (!rows.count) return false;
    SCOPED Text place = {0};
    program_add_location(program, &place,
                         (Location){scene, record, rows.items[random_below(random, (uint32_t)rows.count)].pc},
                         NOWHERE);
    return attempt(format("edit %s %s", text_string(&place),
                          format(PICK(random, subject->instructions), 1 + random_below(random, 99))));
}

/* The inputs and bookmarks of all the machines, replayed or waiting. */
static size_t users_work(void)
{
    size_t count = 0;
    array_each (tab, &the_session()->tabs) {
        const History *history = &(*tab)->debugger->history;
        const Recording *waiting = &(*tab)->waiting;
        bool is_due = waiting->due && waiting->inputs_seen == history->inputs.count &&
                      waiting->branches_seen == history->branches.count;
        count += history->bookmarks.count + waiting->marks.count - !!recording_mark(waiting, NULL) +
                 recording_input_count(waiting) + (is_due ? waiting->inputs : history->inputs.count);
    }
    return count;
}

static void assert_written_as_listed(const Subject *subject, const char *output)
{
    SCOPED_BY(reply_free) Reply reply = session_execute(the_session(), format("patch -o %s --force", output));
    if (!reply.ok) {
        ck_assert_msg(strstr(reply.error.message, "nothing to write") ||
                          strstr(reply.error.message, "a PPF cannot"),
                      "%s", reply.error.message);
        return;
    }
    bool is_patch = strstr(".ppf.ips.bps", strrchr(output, '.'));
    Session *other = session_new(command_groups);
    SCOPED_BY(reply_free)
    Reply opened = session_execute(other, is_patch ? format("open %s --patch %s", subject->file, output)
                                                   : format("open %s", output));
    ck_assert_msg(opened.ok, "%s", opened.error.message);
    const Machine *written = session_machine(other);
    array_each (tab, &the_session()->tabs) {
        const Machine *machine = (*tab)->debugger->machine;
        if (machine->program->has_archive) {
            ck_assert(same(listed_game(machine), listed_game(written)));
            continue;
        }
        /* Code that an edit has cut off is listed only where the edit is known. */
        Code code = machine_code(machine, 0, 1), there = machine_code(written, 0, 1);
        SCOPED InstructionList rows = instructions_of(&code);
        array_each (row, &rows)
            ck_assert(
                bytes_equal(code_bytes(&code, row->pc, row->size), code_bytes(&there, row->pc, row->size)));
    }
    session_free(other);
}

static void open_subject(const Subject *subject)
{
    if (subject != subjects) {
        open_made_rom(made_battle);
        return;
    }
    write_file("disc.bin", read_file(data_path("legaia/disc/disc.bin")));
    run("open %s harbor", write_file("game.cue", read_file(data_path("legaia/disc/disc.cue"))));
}

TEST_EACH(the_written_game_is_always_the_one_that_was_listed, 24)
{
    const Subject *subject = &subjects[index % 2];
    Random random = {(uint64_t)index};
    open_subject(subject);
    run("set limit units 20000");
    SCOPED ARRAY(const char *) earlier = {0};
    size_t edits = 0;
    for (int round = 0; round < ROUNDS; round++) {
        size_t machines = the_session()->tabs.count, work = users_work();
        const char *listed = listed_game(the_machine());
        switch (random_below(&random, 12)) {
        case 0:
        case 1:
        case 2:
        case 3:
            if (edit_at_random(subject, &random)) {
                array_push(&earlier, listed);
                edits++;
            } else {
                ck_assert(same(listed_game(the_machine()), listed));
            }
            ck_assert_uint_eq(users_work(), work);
            break;
        case 4:
            ck_assert_int_eq(attempt("undo"), earlier.count > 0);
            if (earlier.count) ck_assert(same(listed_game(the_machine()), earlier.items[--earlier.count]));
            ck_assert_uint_eq(users_work(), work);
            break;
        case 5:
            run(machines < MOST_MACHINES ? "fork" : "close %u", 1 + random_below(&random, MOST_MACHINES));
            run("set limit units 20000");
            break;
        case 6: run("machine %u", 1 + random_below(&random, (uint32_t)machines)); break;
        case 7:
            attempt(round % 3 ? format("bookmark m%d", round) : round % 2 ? "reverse-step 3" : "replay");
            break;
        case 8: assert_written_as_listed(subject, PICK(&random, subject->outputs)); break;
        default: attempt(format(PICK(&random, subject->acts), 1 + random_below(&random, 20)));
        }
    }
    ck_assert_uint_gt(edits, 3);
    assert_written_as_listed(subject, subject->outputs[2]);
}

/* What a file cannot hold. */

static const char with_effect[] =
    ".record P1\ntop: gold.add 1\n yield\n.record FX[1]\nspark: fx.wait 1\n fx.halt\n";

TEST(a_scene_file_is_refused_an_edit_that_it_cannot_hold)
{
    open_source(with_effect);
    run("edit spark fx.wait 2");
    assert_contains(run_error("patch -o x.man"), "x.man cannot hold; write x.fx");
    run("edit top gold.add 2");
    assert_contains(run_text("patch -o x.man"), "The effect programs are in x.fx.");
    ck_assert(path_exists("x.fx"));
    run("edit spark fx.wait 1");
    assert_contains(run_error("patch -o y.fx"), "y.fx cannot hold; write y.man");
    ck_assert(!path_exists("y.fx"));
}

TEST(nor_can_it_hold_a_change_of_the_map)
{
    open_fixture_scene("harbor");
    run("disasm -o new.s");
    change_file("new.s", "s/gold.add 250/gold.add 2/; $a.teleport 22, 23, 1, 2");
    assert_contains(run_error("patch harbor new.s -o x.man"), "write a patch of the disc");
}

TEST(code_that_was_written_into_memory_is_refused)
{
    open_fixture_scene("harbor");
    run("continue");
    run("edit P0[0]+0x0a nop.25");
    run("bookmark clean");
    run("set u8[ctx[3].script + 0x37] = 7");
    assert_contains(run_text("list P1[1]+0x36 1"), "gold.add 7");
    assert_contains(run_error("patch -o x.ppf"), "written over the script at P1[1]+0x37");
    run("seek clean");
    run("patch -o x.ppf");
}

TEST(source_does_not_take_the_place_of_unwritten_edits)
{
    open_fixture_scene("harbor");
    run("disasm -o old.s");
    run("edit P1[1]+0x36 gold.add 1");
    assert_contains(run_error("patch harbor old.s -o x.ppf"), "take the place of your edits");
    run("disasm -o new.s");
    change_file("new.s", "s/gold.add 1 /gold.add 2 /");
    run("patch harbor new.s -o x.ppf");
}
