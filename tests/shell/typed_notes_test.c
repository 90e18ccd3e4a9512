/* What is typed in the editor beside the code is kept. */
#include "support/made_rom.h"

#include <sys/stat.h>

#define HARBOR "disc.cue harbor --notes my.notes -b"

static Ran edit_with(const char *script, const char *arguments)
{
    write_file("disc.cue", read_file(data_path("legaia/disc/disc.cue")));
    write_file("disc.bin", read_file(data_path("legaia/disc/disc.bin")));
    chmod(write_text("editor", format("#!/bin/sh\nsed -i '%s' \"$1\"\n", script)), 0700);
    setenv("VISUAL", "./editor", true);
    setenv("TMPDIR", ".", true);
    Ran ran = run_program("%s", arguments);
    ck_assert_msg(ran.status == 0, "%s", ran.err);
    return ran;
}

TEST(comments_and_labels_come_back_in_the_patched_game)
{
    Ran ran =
        edit_with("s/^.record P1.1. ferry/; Rows us over.\\n.record P1[1] rower/; s/at_3e/has_pass/; "
                  "s/+0x34.*/& ; once/;"
                  "s/^ *gold.add.*/; Too much\\n; before.\\nreward: gold.add 9 ; really\\n text \"a;b\"/;"
                  "s/+0x0f/& wakes/",
                  HARBOR " -e 'edit P1[1]' -e 'patch -o new.ppf'");
    assert_contains(ran.out, "Kept 7 notes");
    ck_assert_int_ne(system("ls scenedbg-* 2> /dev/null"), 0);
    run("open disc.cue harbor --notes my.notes --patch new.ppf");
    assert_contains(run_text("list reward 1"), "gold.add 9  ; Too much before. really\n");
    assert_contains(run_text("list has_pass 1"), "already");
    assert_contains(run_text("list rower 1"), "nop.25  ; wakes\n");
    assert_contains(run_text("list P1[1]+0x34 1"), "; once\n");
    assert_contains(run_text("disasm"), "; Rows us over.\n.record P1[1] rower");
}

TEST(a_comment_can_be_changed_or_deleted_there)
{
    Ran ran = edit_with("s/first/1st/; s/ ; second//",
                        HARBOR " -e 'comment P1[1]+0x0f first' -e 'comment P1[1]+0x10 second'"
                               " -e 'comment P1[1]+0x13 third' -e 'edit P1[1]'");
    assert_contains(ran.out, "Kept 1 note ");
    const char *notes = (const char *)read_file("my.notes").data;
    assert_contains(notes, " 1st\n");
    assert_contains(notes, " third\n");
    assert_lacks(notes, "second");
}

TEST(text_that_cannot_be_a_note_stays_in_its_file)
{
    assert_contains(edit_with("s/at_3e/gold/", HARBOR " -e 'edit P1[1]'").out, "Your text is kept in");
    ck_assert_int_eq(system("grep -q ^gold: scenedbg-*.s"), 0);
}

TEST(the_remarks_of_an_older_listing_are_not_the_users)
{
    open_fixture_scene("harbor");
    write_text("old.s",
               ".record P1[2]\nat_77: wait 1 ; +0x77 the next turn starts here\n yield ; +0x7a ; mine\n");
    assert_contains(run_text("edit P1[2] --from old.s"), "Kept 1 note ");
    assert_contains(run_text("list P1[2] 2"), "yield  ; mine\n");
}

TEST(so_they_do_in_a_subroutine_that_goes_on_in_free_space)
{
    open_made_rom(made_battle);
    edit_with("s/^ *return.*/tail: word[c904] = word[c904] + 0x1234 ; 1000 more\\n&/",
              "game.gb --notes my.notes -b -e 'edit 4a34' -e 'patch -o new.gb'");
    run("open new.gb --notes my.notes");
    assert_contains(run_text("list tail 1"), "1234  ; 1000 more\n");
    ck_assert_uint_eq(json_array_size(json_object_get(run("info notes"), "notes")), 2);
}
