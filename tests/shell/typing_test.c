/* What is typed means what it looks like: quotes, # and numbers with no 0x. */
#include "support/made_rom.h"

#include "shell/words.h"

static const struct {
    const char *typed, *words;
} lines[] = {
    {"a \"b c\" 'd e' f\\ g", "a|b c|d e|f g"},
    {"“long live” ‘the king’ „so“", "long live|the king|so"},
    {"“it’s \\\"so\\\"” ‘Vahn’s house’ 'Vahn's house'", "it’s \"so\"|Vahn’s house|Vahn's house"},
    {"Vahn’s a“b”.cue \"“x y”\"", "Vahn’s|a“b”.cue|“x y”"},
    {"'tis Vahn's 'em --csv", "'tis|Vahn's|'em|--csv"},
    {"u8[a + 1] a(1.txt --force", "u8[a + 1]|a(1.txt|--force"},
    {"--table=\"my file\" \"\"", "--table=my file|"},
};

TEST_EACH(quotes_group_words_only_where_they_look_so, COUNT(lines))
{
    SCOPED_BY(strings_free) StringList words = split_words(lines[index].typed);
    SCOPED Text joined = {0};
    array_each (word, &words)
        text_printf(&joined, "%s%s", word > words.items ? "|" : "", *word);
    ck_assert_str_eq(text_string(&joined), lines[index].words);
}

TEST(any_word_comes_back_from_its_quoted_form)
{
    static const char *const parts[] = {"a", " ", "\"", "'", "\\", "#", "“", "”",
                                        "‘", "’", "(",  ")", "[",  "]", "~/"};
    Random random = {1};
    for (int round = 0; round < 5000; round++) {
        SCOPED Text word = {0}, line = {0};
        for (uint32_t count = random_below(&random, 6); count--;)
            text_add(&word, parts[random_below(&random, COUNT(parts))]);
        add_quoted_word(&line, text_string(&word));
        text_add(&line, " next");
        SCOPED char *command = without_comment(text_string(&line), false);
        SCOPED_BY(strings_free) StringList words = split_words(command);
        ck_assert_msg(words.count == 2 && same(words.items[0], text_string(&word)), "%s", line.items);
    }
}

TEST(a_hash_that_looks_like_part_of_a_name_is_no_comment)
{
    run("open");
    assert_contains(run_error("record save run #3.txt"), "put a name that has spaces in quotes");
    ck_assert(!path_exists("run"));
    run("record save “run #3.txt” # the third");
    run("record save #4.txt #mine");
    run("record save run#5.txt");
    ck_assert(path_exists("run #3.txt") && path_exists("#4.txt") && path_exists("run#5.txt"));
    run("step #1st");
    run("set gold = 5 #2nd");
    assert_contains(run_error("record save \"run 6.txt"), "a quote is not closed");
    run("comment gold 6\" of “it” #7");
    assert_contains(run_text("info notes"), "6\" of “it” #7");
}

TEST(dialogue_is_found_however_it_is_typed)
{
    write_text("accents.s",
               ".region pal\n.record P1\ntext \"Élan! Don't  go...\"\ntext \"Room #3\"\nyield\n");
    run("open accents.s");
    static const char *const typings[] = {"“don’t go…”", "élan", "'DON'T GO'", "\"go... room\"",
                                          "room #3 # why"};
    for (size_t i = 0; i < COUNT(typings); i++)
        ck_assert_msg(json_get_number(run("xref text %s", typings[i]), "count") == 1, "%s", typings[i]);
    ck_assert_int_eq(json_get_number(run("xref text room #4"), "count"), 0);
    assert_contains(run_program("xref accents.s text “don’t go”").out, ": 1 site.");
    assert_contains(run_program("xref accents.s text '#3'").out, ": 1 site.");
}

TEST(four_digits_are_hex_wherever_acc24_wants_an_address)
{
    open_acc24(".org 5320\ninc byte[c900]\n.org 5327\ninc byte[c901]\ninc byte[c902]\nend\n");
    static const char *const spellings[] = {"5327", "0x5327", "21287", "5320+7", "0c:5327"};
    for (size_t i = 0; i < COUNT(spellings); i++) {
        const char *address = spellings[i];
        run("set pc = 0x5320");
        run("set pc = %s", address);
        ck_assert_int_eq(value_of("pc"), 0x5327);
        ck_assert_int_eq(json_get_number(run("read %s 1", address), "address"), 0x5327);
        assert_contains(run_text("list %s 1", address), "0c:5327");
        if (strchr(address, ':')) continue;
        assert_contains(run_text("list *%s 1", address), "0c:5327");
        run("assert pc == %s && %s == pc && &u8[%s] == pc && &byte[%s] == pc", address, address, address,
            address);
    }
    run("assert &*5327 == 0x5327 && pc < 532a && &byte[c900 + 10] == 0xc90a");
}

TEST(other_numbers_are_decimal_or_refused)
{
    open_acc24("end\n");
    run("set word[c900] = 5327");
    run("assert word[c900] == 5327 && 5327 == 0x14cf && pc - 1000 == 0xc100 - 1000");
    assert_contains(run_error("print c900"), "write 0xc900 for the number, or byte[c900]");
    static const char *const commands[] = {"read 100", "list 100", "print byte[100]", "print u8[100]",
                                           "set pc = 100"};
    for (size_t i = 0; i < COUNT(commands); i++)
        assert_contains(run_error("%s", commands[i]), "could be hex or decimal; write 0x100, or 0x64");

    run("open --hex 24");
    assert_contains(run_error("read 5327 1"), "0x14cf");
}
