#include "support/generated.h"
#include "support/test.h"

/* A line of `change what where: text` for each change. */
static const char *diff_files(const char *before, const char *after, bool code_only)
{
    const json_t *reply = run("diff \"%s\" \"%s\"%s", before, after, code_only ? " --code-only" : ""),
                 *row = NULL;
    Text text = {0};
    size_t index = 0;
    json_array_foreach (json_object_get(reply, "changes"), index, row)
        text_printf(&text, "%s %s %s: %s\n", json_get_text(row, "change"), json_get_text(row, "what"),
                    json_get_text(row, "where"), json_get_text(row, "text"));
    const char *lines = format("%s", text_string(&text));
    array_free(&text);
    return lines;
}

static const char *diff_cutscenes(const char *before, const char *after, bool code_only)
{
    static const char frame[] = ".record P1[0]\ntop: yield\njump top\n.record P2[0]\n%s\n";
    return diff_files(write_text("before.field", format(frame, before)),
                      write_text("after.field", format(frame, after)), code_only);
}

TEST(an_insertion_does_not_change_the_jumps_over_it)
{
    ck_assert_str_eq(
        diff_cutscenes("flag.jump_if_set 0x700, out\nwait 1\nwait 2\nout: yield\njump out",
                       "flag.jump_if_set 0x700, out\nwait 1\nwait 9\nwait 2\nout: yield\njump out", false),
        "changed record P2[0]: cutscene, 18 -> 21 bytes\n"
        "added instruction P2[0]+0x0b: wait 9\n");
}

TEST(a_jump_that_leads_elsewhere_has_changed)
{
    const char *lines =
        diff_cutscenes("flag.jump_if_set 0x700, out\nwait 1\nwait 2\nout: yield\njump out",
                       "flag.jump_if_set 0x700, two\nwait 1\ntwo: wait 2\nout: yield\njump out", true);
    assert_contains(lines, "removed instruction P2[0]+0x04: flag.jump_if_set 0x700, ");
    assert_contains(lines, "added instruction P2[0]+0x04: flag.jump_if_set 0x700, ");
    assert_lacks(lines, "wait");
}

TEST(a_translation_may_split_lines_and_pages)
{
    const char *before = "top: text \"Hello.\"\nnop.25\ncaption \"Dawn\"\ntext \"Bye.\"\njump top";
    const char *after =
        "top: text \"Guten\"\ntext \"Tag,\"\nnop.25\ntext \"Freund.\"\nnop.24\ncaption \"Morgen\"\n"
        "text \"Auf\"\ntext \"bald.\"\njump top";
    ck_assert_str_eq(diff_cutscenes(before, after, true), "");
    assert_contains(diff_cutscenes(before, after, false),
                    "removed instruction P2[0]+0x04: text \"Hello.\"\n");
    assert_lacks(diff_cutscenes(before, after, false), "jump");
}

TEST(a_lost_box_control_is_more_than_wording)
{
    assert_contains(diff_cutscenes("top: text \"A\"\nnop.25\nwait 1\nyield\njump top",
                                   "top: text \"A\"\nwait 1\nyield\njump top", true),
                    "added instruction P2[0]+0x04: text \"A\"");
}

TEST(the_name_of_a_scene_is_more_than_wording)
{
    assert_contains(diff_cutscenes("scene.change 0, \"attic\", 1, 1, 0\nend: jump end",
                                   "scene.change 0, \"cellar\", 1, 1, 0\nend: jump end", true),
                    "\"cellar\"");
}

TEST(data_is_shown_where_it_differs)
{
    const char *before = "end: jump end\n.byte 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12";
    const char *after = "end: jump end\n.byte 1, 2, 3, 4, 5, 6, 7, 8, 9, 99, 11, 12";
    assert_contains(diff_cutscenes(before, after, false),
                    "removed data P2[0]+0x10: .byte 0x0a\nadded data P2[0]+0x10: .byte 0x63\n");
    ck_assert_str_eq(diff_cutscenes(before, after, true), "");
}

TEST(a_new_record_is_listed_with_its_code)
{
    assert_contains(
        diff_cutscenes("end: jump end", "end: jump end\n.record P2[1]\nflag.set 0x700\nyield", true),
        "added record P2[1]: cutscene, 0 -> 7 bytes\nadded instruction P2[1]+0x04: flag.set 0x700\n");
}

TEST(one_disc_in_two_images_is_the_same)
{
    ck_assert_str_eq(diff_files(data_path("legaia/disc/disc.cue"), data_path("legaia/disc/disc.chd"), false),
                     "");
}

TEST(a_scene_is_compared_with_its_namesake_on_a_disc)
{
    const char *disc = data_path("legaia/disc/disc.cue");
    run("open \"%s\"", disc);
    run("disasm harbor -o harbor.field");
    ck_assert_str_eq(diff_files(disc, "harbor.field", false), "");
    assert_contains(run_error("diff \"%s\" %s", disc, write_text("nowhere.field", ".record P1[0]\nyield\n")),
                    "has no scene `nowhere`");
}

static const char *write_disc(const char *name, Recipe recipe)
{
    Generated disc = generate_disc(recipe);
    write_file(name, buffer_bytes(&disc.image));
    generated_free(&disc);
    return name;
}

TEST(a_reworded_disc_has_the_same_code)
{
    const char *before = write_disc("before.bin", (Recipe){.seed = 2, .scenes = 3});
    const char *after = write_disc("after.bin", (Recipe){.seed = 2, .scenes = 3, .wording = 1});
    ck_assert_str_eq(diff_files(before, after, true), "");
    const char *lines = diff_files(before, after, false);
    assert_contains(lines, "file PROT.DAT");
    assert_contains(lines, "changed entry 3 zone000");
    assert_contains(lines, "changed record zone001.9:P2[0]");
}

TEST(only_the_faulty_records_of_a_reworded_disc_differ)
{
    Generated disc =
        generate_disc((Recipe){.seed = 3, .scenes = 2 * PLANTED_KINDS, .wording = 1, .faults = true});
    const char *lines = diff_files(write_disc("before.bin", (Recipe){.seed = 3, .scenes = 2 * PLANTED_KINDS}),
                                   write_file("after.bin", buffer_bytes(&disc.image)), true);
    size_t records = 0;
    for (const char *at = lines; (at = strstr(at, " record ")); at++)
        records++;
    ck_assert_uint_eq(records, disc.faults.count);
    array_each (fault, &disc.faults)
        assert_contains(
            lines, format("added instruction %s:%s+0x%02x", fault->at.scene, fault->at.record, fault->at.pc));
    generated_free(&disc);
}

TEST(triggers_and_other_entries_are_compared)
{
    Generated disc = generate_disc((Recipe){.seed = 2, .scenes = 2});
    write_file("before.bin", buffer_bytes(&disc.image));
    uint8_t *row = memmem(disc.image.items, disc.image.count, "\x0C\x0C\x01\x01", 4);
    uint8_t *filler = memmem(disc.image.items, disc.image.count, "pochi", 5);
    ck_assert(row && filler);
    row[2] = 7;
    filler[1] = 'a';
    const char *lines = diff_files("before.bin", write_file("after.bin", buffer_bytes(&disc.image)), true);
    assert_contains(lines, "removed trigger zone000 tile 12, 12: starts P2[1]\n"
                           "added trigger zone000 tile 12, 12: starts P2[7]\n");
    assert_contains(lines, "changed entry 4 zone000: 1 byte differs, from +0x1\n");
    generated_free(&disc);
}

TEST(a_scene_that_only_one_disc_has_is_named)
{
    const char *two = write_disc("two.bin", (Recipe){.seed = 2, .scenes = 2});
    const char *three = write_disc("three.bin", (Recipe){.seed = 2, .scenes = 3});
    assert_contains(diff_files(two, three, true), "added scene zone002: ");
    assert_contains(diff_files(three, two, true), "removed scene zone002: ");
    assert_contains(diff_files(three, two, true), "file CDNAME.TXT");
}

TEST(csv_keeps_a_files_text_in_its_cell)
{
    static const char frame[] = ".record P1[0]\nyield\n.record P2[0]\n%s\nyield\n";
    write_text("before.field", format(frame, "wait 1"));
    write_text("=1+1.field", format(frame, "@0x01 face 2\ntext \"a\\\",b\"\nnop.25"));
    Ran ran = run_program("diff before.field =1+1.field --csv");
    ck_assert_int_eq(ran.status, 0);
    assert_contains(ran.out, "change,what,where,text,name,scene,entry,record,pc\n");
    assert_contains(ran.out, ",\"'@0x01 face 2\",,\"'=1+1\",,\"P2[0]\",4\n");
    assert_contains(ran.out, ",\"text \"\"a\\\"\",b\"\"\",");
    ck_assert_str_eq(run_program("diff before.field before.field --csv").out,
                     "change,what,where,text,name,scene,entry,record,pc\n");
    ck_assert_str_eq(run_program("diff before.field before.field").out, "No difference.\n");
}

static bool refuse_to_compare(void *reports, const char *task, uint64_t done, uint64_t total)
{
    if (!starts_with(task, "comparing")) return true;
    ++*(int *)reports;
    ck_assert_uint_lt(done, total);
    return !same(task, "comparing scenes");
}

TEST(a_comparison_shows_progress_and_can_be_cancelled)
{
    int reports = 0;
    const char *disc = data_path("legaia/disc/disc.cue");
    the_session()->progress = (Progress){refuse_to_compare, &reports};
    ck_assert_str_eq(run_error("diff \"%s\" \"%s\"", disc, disc), "interrupted");
    ck_assert_int_gt(reports, 1);
}
