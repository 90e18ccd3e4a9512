/* From a game to a PO file, and back. */
#include "support/generated.h"
#include "support/legaia_game.h"
#include "support/translating.h"

#include <ctype.h>

#define DISC data_path("legaia/disc/disc.cue")

static const char inn[] =
    ".scene \"inn\"\n"
    ".record P1\nidle: yield\njump idle\n"
    ".record P1 host label=\"HOST\" x=5 z=5\nnop.25\nyield\n"
    "top: text \"A room,\"\ntext \"{name 0}?\"\nchoice.2 yes, no\ntext \"Yes\"\ntext \"No\"\n"
    "yes: text \"Say \\\"night\\\".\"\nnop.25\nflag.set 5\n"
    "no: caption \"Later\"\nmenu.shop [1, 2], \"Wares\"\ncrawl.start [\"One\", \"Two\"]\n"
    "yield\njump top\n";

static const char *entry(const char *kind, const char *original, const char *translation)
{
    return format("msgctxt \"inn/ＨＯＳＴ/%s\"\nmsgid \"%s\"\nmsgstr \"%s\"\n\n", kind, original,
                  translation);
}

static const char *question(const char *translation)
{
    return entry("page", "A room,\\n{name 0x00}?", translation);
}

/* Returns what opening it says. */
static const char *open_translated(const char *po)
{
    write_text("inn.s", inn);
    write_text("fr.po", po);
    return run_text("open inn.s --text fr.po --force");
}

static const char *listing(void)
{
    return json_get_text(run("disasm"), "source");
}

static const char *text_of(const char *path)
{
    return (const char *)read_file(path).data;
}

static void copy_words(const char *words, Text *translation)
{
    text_add(translation, words);
}

TEST(an_entry_has_its_speaker_its_place_and_its_question)
{
    open_source(inn);
    ck_assert_int_eq(json_get_number(run("export text inn.po"), "entries"), 6);
    const char *po = text_of("inn.po");
    assert_contains(po, "#. Speaker: actor host\n#. Answers: A room, {name 0x00}?\n#. Options: ");
    assert_contains(po,
                    "#: inn:P1[1]+0x22\nmsgctxt \"inn/ＨＯＳＴ/options\"\nmsgid \"\"\n\"Yes\\n\"\n\"No\"\n");
    assert_contains(po, "msgid \"Say \\\"night\\\".\"\n");
    assert_contains(po, "/caption\"\nmsgid \"Later\"");
    assert_contains(po, "/shop\"\nmsgid \"Wares\"");
}

TEST(only_a_blank_template_is_replaced_unasked)
{
    open_source(inn);
    run("export text inn.pot");
    run("export text inn.pot");
    translate_file("inn.pot", "inn.pot", copy_words);
    assert_contains(run_error("export text inn.pot"), "--force");
}

TEST(every_kind_of_passage_is_translated_and_plays)
{
    open_translated(format(
        "%s%s%s%s%s%s", question("Une chambre, {name 0} ?"), entry("options", "Yes\\nNo", "Oui\\nNon"),
        entry("page", "Say \\\"night\\\".", "“Nuit”…\\nEt – voila."), entry("caption", "Later", "Plus tard"),
        entry("shop", "Wares", "Objets"), entry("crawl", "One\\nTwo", "Un\\n\\nDeux")));
    assert_contains(listing(), "text \"\\\"Nuit\\\"...\"");
    assert_contains(listing(), "text \"Et - voila.\"");
    assert_contains(listing(), "caption \"Plus tard\"");
    assert_contains(listing(), "menu.shop [0x01, 0x02], \"Objets\"");
    assert_contains(listing(), "crawl.start [\"Un\", \"\", \"Deux\"]");
    run("continue");
    run("talk host");
    assert_contains(json_get_text(run_to("choice", "continue"), "message"), "2  Non");
    run("choose 1");
    run("tick 20");
    ck_assert_int_eq(value_of("flag[5]"), 1);
}

TEST(empty_fuzzy_and_obsolete_entries_keep_the_original)
{
    const char *said =
        open_translated(format("%s#, fuzzy\n%s#, fuzzy\n#~ msgid \"x\"\n#~ msgstr \"y\"\n\n%s", question(""),
                               entry("shop", "Wares", "Objets"), entry("caption", "Later", "Tard")));
    assert_contains(said, "translates 1 of the game's 6 entries.");
    assert_contains(listing(), "\"Wares\"");
    assert_contains(listing(), "\"Tard\"");
    ck_assert_int_eq(json_get_number(json_object_get(run("info text"), "total"), "fuzzy"), 1);
}

TEST(an_id_survives_a_new_actor_and_new_text_before_it)
{
    write_text("fr.po", entry("caption", "Later", "Tard"));
    write_text("inn.s", inn);
    change_file("inn.s", "s/^.record P1 host/.record P1 cat\\ncaption \"Later\"\\nyield\\n&/; s/^top:/& text "
                         "\"Hi\"\\nnop.25\\n/");
    run("open inn.s --text fr.po");
    assert_contains(run_text("list host 20"), "caption \"Tard\"");
    assert_contains(run_text("list cat 1"), "caption \"Later\"");
}

TEST(a_page_is_wrapped_at_its_spaces)
{
    open_translated(
        question("Host:\\nWould you perhaps care for one of our very finest rooms tonight, {name 0}?"));
    assert_contains(listing(), "text \"Host:\"");
    assert_contains(listing(), "text \"Would you perhaps care for one of\"");
    assert_contains(listing(), "text \"{name 0x00}?\"");
    assert_lacks(run_text("check"), "too-wide");
}

static const struct {
    const char *kind, *original, *translation, *finding;
} faults[] = {
    {"options", "Yes\\nNo", "Oui, bien\\nsur\\nNon", "error: the menu has 2 options, and this has 3 lines"},
    {"options", "Yes\\nNo", "Oui\\nNon merci, pas ce soir, peut-etre demain matin",
     "and an option has 228 [too-wide]"},
    {"shop", "Wares", "Ob\\njets", "error: this must be one line"},
    {"shop", "Wares", "Épées", "error: the game's us text cannot show `É` (U+00C9)"},
    {"shop", "Wares", "{nmae 0}", "did you mean `name`"},
    {"shop", "Wares", "a{0x00}b", "would move the end of the line"},
    {"page", "A room,\\n{name 0x00}?", "Une chambre ?",
     "has {name 0x00}, and this does not [dropped-insert]"},
    {"page", "A room,\\n{name 0x00}?", "{name 0} Donaudampfschifffahrtsgesellschaftskapitaenszimmer",
     "a row has 244"},
};

TEST_EACH(check_finds_a_fault_at_its_line_of_the_file, COUNT(faults))
{
    open_translated(entry(faults[index].kind, faults[index].original, faults[index].translation));
    const char *report = run_program("check inn.s --text fr.po").out;
    assert_contains(report, "fr.po:3:1: ");
    assert_contains(report, faults[index].finding);
}

TEST(an_entry_for_words_that_are_gone_is_reported)
{
    assert_contains(open_translated(entry("shop", "Goods", "Objets")), "It has 1 that does not fit");
    assert_contains(run_text("info text"), "fr.po:1: the game has no such words");
}

TEST(patch_does_not_leave_out_a_refused_entry)
{
    open_translated(format("%s%s", entry("shop", "Wares", "Épées"), entry("caption", "Later", "Tard")));
    assert_contains(run_error("patch -o inn.man"), "fr.po:3: ");
}

TEST(a_record_that_cannot_change_size_leaves_the_others_translated)
{
    write_text("inn.s", format("%s.record P2\ncaption \"Odd\"\njump 2\n", inn));
    write_text("fr.po", format("%smsgctxt \"inn/cutscene/caption\"\nmsgid \"Odd\"\nmsgstr \"Bizarre\"\n",
                               entry("caption", "Later", "Tard")));
    assert_contains(run_text("open inn.s --text fr.po"), "fr.po:7: P2[0] cannot change its size");
    assert_contains(listing(), "\"Tard\"");
}

TEST(a_table_for_the_new_font_does_not_hide_the_old_words)
{
    write_text("ko.tbl", "88A0=나\n889F=가\n");
    write_text("inn.s", ".scene \"inn\"\n.region japan\n.record P1\ntext \"亜唖\"\nyield\n");
    run("asm inn.s -o inn.man");
    run("open inn.man --region japan");
    run("export text ko.po");
    change_file("ko.po", "$s/.*/msgstr \"가 나가가가가가가가가가가 나나나나나나나나나나나나\"/");
    run("open inn.man --region japan --table ko.tbl --text ko.po");
    assert_contains(listing(), "text \"가　나가가가가가가가가가가\"");
    assert_contains(listing(), "text \"나나나나나나나나나나나나\"");
}

TEST(reload_takes_up_the_changed_file)
{
    open_translated(entry("caption", "Later", "Tard"));
    write_text("fr.po", entry("caption", "Later", "Plus tard"));
    run("reload");
    assert_contains(listing(), "\"Plus tard\"");
}

TEST(reload_of_the_source_keeps_the_translation)
{
    open_translated(entry("caption", "Later", "Tard"));
    change_file("inn.s", "s/flag.set 5/flag.set 1000/");
    run("reload");
    assert_contains(listing(), "flag.set 0x3e8");
    assert_contains(listing(), "\"Tard\"");
}

TEST(the_labels_of_the_source_follow_a_translation)
{
    open_translated(question("Une chambre pour la nuit, {name 0} ?"));
    assert_contains(run_text("break host.no"), "caption \"Later\"");
}

#define WHISTLE "msgctxt \"harbor/箱/page\"\nmsgid \"Found a tin whistle.\"\nmsgstr \"Un sifflet…\"\n"

TEST(a_record_keeps_the_name_that_the_template_has)
{
    run("open \"%s\" harbor --text %s", DISC, write_text("fr.po", WHISTLE));
    run("edit ferry+0x36 gold.add 1");
    assert_contains(run_text("list found_a_tin 8"), "Un sifflet...");
}

TEST(patch_does_not_let_source_undo_a_translation)
{
    run("open \"%s\" harbor", DISC);
    run("disasm -o harbor.s");
    change_file("harbor.s", "s/gold.add 250/gold.add 900/");
    run("open \"%s\" --text %s", DISC, write_text("fr.po", WHISTLE));
    assert_contains(run_error("patch harbor harbor.s -o both.cue"), "the translation of harbor");
    run("open \"%s\" --source harbor.s --text fr.po", DISC);
    run("patch -o both.cue");
    run("open both.cue harbor");
    assert_contains(listing(), "gold.add 900");
    assert_contains(listing(), "Un sifflet...");
}

TEST(a_second_round_knows_what_the_first_has_translated)
{
    const char *first = format("%s%s", question("Voulez-vous une de nos plus belles chambres, {name 0} ?"),
                               entry("options", "Yes\\nNo", "Oui\\nNon"));
    open_translated(format("%s%s", first, entry("caption", "Later", "Tard")));
    run("patch -o inn.man");
    write_text("fr.po", format("%s%s%s", first, entry("caption", "Later", "Plus tard"),
                               entry("shop", "Wares", "Objets")));
    const char *said = run_text("open inn.man --text fr.po");
    assert_contains(said, "translates 3 of the game's 6 entries. It has 1 that does not fit");
    assert_contains(said, "had 2 of its translations already");
}

TEST(no_row_starts_with_closing_punctuation)
{
    for (int width = 0; width < 40; width++) {
        open_translated(question(
            format("{name 0} %.*s a b c d e f g !", width, "iiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiii")));
        assert_lacks(listing(), "text \"!");
    }
}

TEST(japanese_with_a_space_in_it_is_wrapped_too)
{
    write_text("inn.s", ".scene \"inn\"\n.region japan\n.record P1 label=\"HOST\"\ntext \"亜\"\nyield\n");
    run("open inn.s");
    run("export text ja.po");
    change_file(
        "ja.po",
        "$s/.*/msgstr \"あいうえおかきくけこさしすせそたちつてと。なにぬねのはひふへほまみむめも や\"/");
    run("open inn.s --text ja.po");
    assert_contains(listing(), "text \"あいうえおかきくけこさしすせそたちつて\"");
    assert_contains(listing(), "text \"と。なにぬねのはひふへほまみむめも　や\"");
}

TEST(plain_quotes_in_japanese_do_not_become_escapes)
{
    open_source(".region japan\n.record P1\ntext \"It's \\\"a\\\"\"\nyield\n");
    assert_contains(listing(), "text \"Ｉｔ’ｓ　”ａ”\"");
    write_text("rare.s", ".region japan\n.record P1\ntext \"髙\"\nyield\n");
    assert_contains(run_error("open rare.s"), "cannot show `髙`");
}

/* The same code, but for how many rows each page has. */
TEST(notes_stay_on_their_pages)
{
    enum { PAGES = 12 };
    const char *source = ".scene \"inn\"\n.record P1\nyield\n.record P1 host label=\"HOST\"\n", *po = "";
    for (int i = 0; i < PAGES; i++) {
        source =
            format("%spage%d: text \"Page %d\"\n%snop.25\n", source, i, i, i % 2 ? "text \"more\"\n" : "");
        po = format("%s%s", po,
                    entry("page", format("Page %d%s", i, i % 2 ? "\\nmore" : ""),
                          format("Feuille %d%s", i, i % 3 ? "\\nun\\ndeux" : "")));
    }
    run("open %s --notes my.notes", write_text("inn.s", format("%syield\n", source)));
    for (int i = 0; i < PAGES; i++)
        run("comment page%d note %d.", i, i);
    run("open inn.s --notes my.notes --text %s", write_text("fr.po", po));
    for (int i = 0; i < PAGES; i++)
        assert_contains(run_text("list page%d 1", i), format("\"Feuille %d\"  ; note %d.", i, i));
}

TEST(a_disc_goes_through_gettext_to_a_patch)
{
    run("open \"%s\"", DISC);
    run("export text game.pot");
    translate_file("game.pot", "old.po", translate_to_shouting);
    Ran gettext =
        run_program("--version && msgmerge -q old.po game.pot -o fr.po && msgfmt --check -o fr.mo fr.po");
    ck_assert_msg(gettext.status == 0, "%s", gettext.err);
    assert_contains(run_error("open \"%s\" --text fr.mo", DISC), "compiled MO file");

    run("open \"%s\" --text fr.po", DISC);
    ck_assert_int_eq(json_get_number(json_object_get(run("info text"), "total"), "percent"), 100);
    run("patch -o fr.cue");
    run("open fr.cue");
    assert_contains(run_text("xref text \"iT IS EMPTY. oh\""), "harbor:P0[1]");
    Ran diff = run_program("diff \"%s\" fr.cue --code-only", DISC);
    assert_contains(diff.out, "No difference");
}

static void assert_no_byte_changes(const char *game)
{
    run("export text same.po");
    translate_file("same.po", "copied.po", copy_words);
    const char *files[] = {"same.po", "copied.po"};
    for (size_t i = 0; i < COUNT(files); i++) {
        run("open \"%s\" --text %s", game, files[i]);
        array_each (scene, &the_machine()->program->scenes)
            ck_assert_int_eq((*scene)->original.count, 0);
    }
    ck_assert_int_eq(json_get_number(json_object_get(run("info text"), "total"), "percent"), 100);
}

TEST(an_untouched_file_changes_no_byte)
{
    run("open \"%s\"", DISC);
    assert_no_byte_changes(DISC);
}

/* Words that do not repeat do not pack. */
static void scramble_case(const char *words, Text *translation)
{
    static Random random = {18};
    bool in_escape = false;
    for (const char *c = words; *c; c++) {
        in_escape = *c == '{' || (in_escape && *c != '}');
        text_add_char(translation, (char)(!in_escape && random_below(&random, 2) ? toupper(*c) : *c));
    }
}

TEST(a_generated_disc_keeps_its_code_and_each_overflow_is_listed)
{
    Generated disc = generate_disc((Recipe){.seed = 18, .scenes = 8});
    run("open %s", write_file("game.bin", buffer_bytes(&disc.image)));
    generated_free(&disc);
    run("export text game.pot");
    translate_file("game.pot", "fr.po", scramble_case);
    run("open game.bin --text fr.po");
    ck_assert_int_eq(json_get_number(json_object_get(run("info text"), "total"), "percent"), 100);

    Ran ppf = run_program("patch game.bin --text fr.po -o fr.ppf");
    int overflows = 0;
    json_each (scene, json_object_get(run("info scenes"), "scenes")) {
        int64_t spare = json_get_number(scene, "spare");
        const char *listed = format("%s is %d bytes too large", json_get_text(scene, "name"), (int)-spare);
        ck_assert_msg(!strstr(ppf.out, listed) == (spare >= 0), "%s", listed);
        overflows += spare < 0;
    }
    ck_assert_int_ge(overflows, 2);
    run("patch -o fr.bin");
    assert_contains(run_program("diff game.bin fr.bin --code-only").out, "No difference");
}
