/* Names, comments and points, and the file that keeps them. */
#include "games/legaia/isa/program.h"
#include "support/test.h"

#include <signal.h>
#include <sys/resource.h>

#define HEADING "scenedbg notes 1\n"

static const char *disc(void)
{
    return format("\"%s\"", data_path("legaia/disc/disc.cue"));
}

static const char *text_of(const char *path)
{
    return (const char *)read_file(path).data;
}

static void open_with_notes(const char *scene)
{
    run("open %s %s --notes my.notes", disc(), scene);
}

static size_t count_points(void)
{
    return json_array_size(json_object_get(run("info breakpoints"), "breakpoints"));
}

static const struct {
    const char *typed, *saved;
} subjects[] = {
    {"flag[322]", "flag[0x142]"},
    {"gflag[$3]", "gflag[3]"},
    {"ctx[0xf8].lflag[14]", "lflag[14]"},
    {"cflag[30]", "cflag[30]"},
    {"u16[0x80085758]", "u16[0x80085758]"},
    {"var[3]", "var[3]"},
    {"ctx[0xf8].x", "ctx[0xf8].x"},
    {"character[1].hp", "character[1].hp"},
    {"player", "ctx[0xf8]"},
    {"item[0x77]", "item[0x77]"},
    {"p2[0]", "harbor:P2[0]"},
    {"ctx[0]", "harbor:P0[0]"},
    {"mill01:P1[0]", "mill01:P1[0]"},
};

TEST_EACH(every_subject_is_saved_in_one_spelling_and_comes_back, COUNT(subjects))
{
    open_with_notes("harbor");
    run("name %s mine", subjects[index].typed);
    run("comment %s it's #1; \"really\"", subjects[index].typed);
    const char *saved = subjects[index].saved;
    const char *text = text_of("my.notes"), *print = strchr(saved, ':') ? strstr(text, "@.") : "";
    const char *subject = format("%s%.*s", saved, (int)strcspn(print, " "), print);
    ck_assert_str_eq(text,
                     format(HEADING "name    %s mine\ncomment %s it's #1; \"really\"\n", subject, subject));

    Ran ran = run_program("%s --notes my.notes -b -e 'name %s' -e 'comment %s'", disc(), saved, saved);
    ck_assert_str_eq(ran.err, "");
    ck_assert_str_eq(text_of("my.notes"), HEADING);
}

TEST(names_work_in_commands_until_they_are_removed)
{
    run("open");
    run("tick 2");
    run("name flag[0x142] crowned");
    run("name ctx[king].x kings_x");
    run("name P2[0]+0x15 cheer");
    assert_contains(run_text("list cheer 1"), "cheer:");
    assert_contains(run_text("list P2[0] 99"), "flag.set crowned");
    ck_assert_int_eq(value_of("kings_x + 1"), value_of("ctx[king].x") + 1);
    assert_contains(run_text("watch ctx[king].x"), ".x kings_x");
    run("name crowned");
    assert_contains(run_text("list P2[0] 99"), "flag.set king_crowned");
    assert_contains(run_error("print crowned"), "unknown name");
    assert_contains(run_error("name flag[0x142]"), "no name of yours");
}

TEST(a_name_that_would_be_misread_is_refused)
{
    run("open");
    assert_contains(run_error("name flag[1] gold"), "already means");
    assert_contains(run_error("name flag[1] king"), "already names context");
    assert_contains(run_error("name flag[1] 2nd"), "cannot be a name");
    assert_contains(run_error("name P2[0]+0x15 at_1f"), "labels");
    assert_contains(run_error("name P2[0]+0x16 inside"), "inside the instruction");
    assert_contains(run_error("name flag[1..2] both"), "one thing");
    assert_contains(run_error("name flag[0x99999] far"), "takes an index");
}

TEST(annotated_source_assembles_to_the_same_bytes)
{
    open_fixture_scene("harbor");
    const Scene *scene = program_scene(the_machine()->program, machine_scene(the_machine()));
    for (int flag = 0; flag < 0x600; flag++)
        run("name flag[%d] story_%d_", flag, flag);
    array_each (record, &scene->records) {
        int number = (int)(record - scene->records.items);
        run("name %s record_%d", record->label, number);
        run("comment %s about \"%d", record->label, number);
        Code code = program_code(the_machine()->program, scene->index, number);
        InstructionList rows = flow_rows(&code, NULL, 0);
        array_each (row, &rows) {
            run("name %s+%d row_%d_%d", record->label, row->pc, number, row->pc);
            run("comment %s+%d said %d", record->label, row->pc, row->pc);
        }
        array_free(&rows);
    }
    run("disasm -o out.s");
    run("asm out.s -o out.man");
    ck_assert(bytes_equal(read_file("out.man"), field_scripts_of(scene)));
    assert_contains(text_of("out.s"), "; about \"1\n.record P0[1] record_1");
    assert_contains(text_of("out.s"), " ; said ");
    assert_contains(text_of("out.s"), "jump row_");
}

TEST(points_come_back_without_their_commands_or_any_name)
{
    open_with_notes("harbor");
    run("name P1[1] keeper");
    run("name flag[0x142] paid");
    run("break keeper if paid && (keeper.x + 1) * 2 > 64");
    run("commands 1 set gold = 1");
    run("trace watch flag[0x140..0x14f] if new!=0x0");
    run("catch cross keeper");
    run("catch op 4c 51");
    run("tbreak keeper");
    run("rwatch gold");
    run("disable 3");
    run("delete 6");
    run("name keeper");
    run("name paid");
    const char *saved = text_of("my.notes");
    assert_contains(saved, "if flag[0x142] && (ctx[0x");
    assert_contains(saved, "\ntrace watch flag[0x140..0x14f] if new!=0x0\n");
    assert_contains(saved, "\ndisabled catch cross 0x");
    assert_lacks(saved, "gold");

    assert_lacks(json_get_text(run("open %s --notes my.notes", disc()), "message"), "does not apply");
    ck_assert_uint_eq(count_points(), 4);
    ck_assert_str_eq(text_of("my.notes"), saved);
    run("delete");
    ck_assert_str_eq(text_of("my.notes"), HEADING);
}

TEST(a_file_as_people_write_it_keeps_its_spelling_and_order)
{
    write_text("my.notes",
               "\xEF\xBB\xBFscenedbg notes 1\r\n\r\n# doors\r\nNAME\tflag[$1F]\tfront \r\n"
               "name\u00A0flag[14Fh] back # why\r\nname nowhere:P1[0] lost\r\nwatch  flag[0X1F]\r\n");
    assert_contains(json_get_text(run("open %s --notes my.notes", disc()), "message"), "my.notes:6: ");
    run("name flag[0x14f] rear");
    run("name flag[0x100]\u00A0side");
    run("delete 1");
    ck_assert_str_eq(text_of("my.notes"),
                     HEADING "\n# doors\nNAME\tflag[$1F]\tfront \nname    flag[0x100] side\n"
                             "name    flag[0x14f] rear\nname nowhere:P1[0] lost\n");
    assert_contains(run_text("print front"), "flag[0x01f] front");
}

static const char *const unreadable[] = {
    "scenedbg notes 2\n",     "name flag[1] one\n",       HEADING "name flag[1]\n",
    HEADING "set gold = 1\n", HEADING "trace source x\n", HEADING "commands 1 quit\n",
    HEADING "<<<<<<< HEAD\n",
};

TEST_EACH(a_file_that_cannot_be_parsed_is_never_written, COUNT(unreadable))
{
    open_with_notes("harbor");
    write_text("my.notes", unreadable[index]);
    assert_contains(run_error("name flag[2] two"), "my.notes:");
    assert_contains(run_error("open %s --notes my.notes", disc()), "my.notes:");
    assert_contains(run_error("notes save my.notes --force"), "my.notes:");
    ck_assert_str_eq(text_of("my.notes"), unreadable[index]);

    write_text("my.notes", HEADING "name flag[1] one\n");
    run("notes save");
    ck_assert_str_eq(text_of("my.notes"), HEADING "name flag[1] one\nname    flag[0x002] two\n");
}

TEST(a_full_disk_is_reported_and_loses_nothing)
{
    open_with_notes("harbor");
    run("name flag[1] one");
    const char *before = text_of("my.notes");
    struct rlimit roomy;
    getrlimit(RLIMIT_FSIZE, &roomy);
    signal(SIGXFSZ, SIG_IGN);
    Session *session = the_session();
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, roomy.rlim_max});
    Reply reply = session_execute(session, "name flag[2] two");
    setrlimit(RLIMIT_FSIZE, &roomy);
    ck_assert(!reply.ok);
    assert_contains(reply.error.message, "my.notes: cannot write");
    reply_free(&reply);
    ck_assert_str_eq(text_of("my.notes"), before);

    run("name flag[3] three");
    assert_contains(text_of("my.notes"), "one\nname    flag[0x002] two\nname    flag[0x003] three\n");
}

TEST(debuggers_that_save_at_once_keep_each_others_notes)
{
    enum { DEBUGGERS = 4, EACH = 25 };
    Text shell = {0};
    text_add(&shell, "--version");
    for (int debugger = 0; debugger < DEBUGGERS; debugger++) {
        text_add(&shell, " & \"$SCENEDBG\" --hex 00 --vm field --notes my.notes -b >/dev/null");
        for (int i = debugger; i < DEBUGGERS * EACH; i += DEBUGGERS)
            text_printf(&shell, " -e 'name flag[%d] f%d'", i, i);
    }
    run_program("%s & wait", text_string(&shell));
    array_free(&shell);
    const char *at = text_of("my.notes");
    for (int i = 0; i < DEBUGGERS * EACH; i++)
        ck_assert_msg((at = strstr(at, format("name    flag[0x%03x] f%d\n", i, i))), "f%d is lost", i);
}

TEST(a_batch_run_reads_names_and_keeps_nothing_unless_asked)
{
    run_program("%s harbor -b -e 'name flag[1] unsaved'", disc());
    ck_assert(!path_exists(".local"));
    run_program("%s harbor -b --keep-notes -e 'name flag[1] one' -e 'watch gold'", disc());

    write_file("copy.iso", read_file(data_path("legaia/disc/disc.iso")));
    const char *commands = "copy.iso -b -e 'print flag[1]' -e 'info breakpoints'";
    assert_contains(run_program("%s", commands).out, "flag[0x001] one = 0\nNo breakpoints");
    assert_contains(run_program("%s --keep-notes", commands).out, "watch  gold");
    assert_lacks(run_program("%s --no-notes", commands).out, "one");
    assert_lacks(run_program("-b -e 'print flag[1]'").out, "one");
}

TEST(each_rom_and_each_acc24_source_has_notes_of_its_own)
{
    the_session()->notes_use = NOTES_KEPT;
    const char *const ways[] = {format("\"%s\"", data_path("gb/marker.gb")), write_text("one.acc24", "end\n"),
                                write_text("two.acc24", "end\n"), "--vm acc24 --hex 1f"};
    for (size_t i = 0; i < COUNT(ways); i++) {
        run("open %s", ways[i]);
        assert_contains(run_text("info notes"), "No notes");
        run("name byte[C910h] mine");
    }
    ck_assert(path_exists(".local/share/scenedbg/notes/acc24-ACC24MARKER.notes"));
    run("open one.acc24");
    assert_contains(run_text("info notes"), "byte[c910]  mine");
    run("open --vm acc24 --hex 1f");
    assert_contains(run_text("info notes"), "No notes");
}

TEST(pasted_bytes_have_no_file)
{
    the_session()->notes_use = NOTES_KEPT;
    run("open --vm field --hex 5142");
    run("name flag[0x142] pasted");
    assert_contains(run_text("list"), "flag.set pasted");
    ck_assert(!path_exists(".local"));
    run("notes save out.notes");
    ck_assert_str_eq(text_of("out.notes"), HEADING "name    flag[0x142] pasted\n");
}

TEST(a_comment_holds_no_control_character)
{
    write_text("my.notes", HEADING "comment harbor:P2[0] \x1B[2Jgone\n");
    open_with_notes("harbor");
    run("disasm -o out.s");
    assert_lacks(text_of("out.s"), "\x1B");
    assert_contains(text_of("out.s"), "[2Jgone");
}

TEST(notes_follow_an_edit_and_the_file_stays_true_to_the_disc)
{
    run("open --notes my.notes");
    run("name P2[0]+0x15 cheer");
    run("comment cheer long live");
    run("name ctx[0xf8].x my_x");
    run("name flag[0x777] mine");
    run("break cheer");
    const char *saved = text_of("my.notes");
    run("edit P2[0]+0x06 flag.set mine");
    const char *listing = run_text("list cheer 1");
    assert_contains(listing, "cheer:\n*  P2[0]+0x13");
    assert_contains(listing, "; long live");
    ck_assert_int_eq(value_of("my_x"), value_of("player.x"));
    ck_assert_str_eq(text_of("my.notes"), saved);

    run("name cheer");
    run("name mine");
    assert_lacks(run_text("list P2[0] 99"), "cheer");
    assert_lacks(run_text("list P2[0] 99"), "mine");
    assert_lacks(text_of("my.notes"), "cheer");
}

TEST(an_address_in_ram_names_a_variable_unless_a_script_is_there)
{
    run("open \"%s\" %s", data_path("gb/marker.gb"), write_text("own.acc24", ".org c800\nnop 1\nend\n"));
    assert_contains(run_text("name c900 bar"), "byte[c900] is bar");
    run("set bar = 7");
    ck_assert_int_eq(value_of("byte[c900]"), 7);
    run("watch bar");
    assert_contains(run_text("name %x harm", (unsigned)value_of("&damage")), "word[");
    assert_contains(run_text("name c802 last"), "ram:c802 is last");
}
