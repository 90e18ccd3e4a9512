/* Character tables, and text that goes through them. */
#include "support/test.h"

#include "games/legaia/isa/codec.h"
#include "games/legaia/text/charset.h"

#include <stdio.h>

static const char *const sample = "41=А\n42=Б\n74=t\n68=h\n65=e\n80=th\n81=the\n82=e \n83=t\n84=\"{\n8586=…\n"
                                  "C100=<Vahn>\n$D0=<wait>,2\n/05=<next>\n/00\n*7E=<br>\n";

static Charset charset_with(const char *text, Region region)
{
    Error error;
    Tbl *table = tbl_parse("my.tbl", bytes_of_string(text), NULL, &error);
    ck_assert_msg(table, "%s", error.message);
    Charset charset;
    charset_open(&charset, region);
    charset_use_table(&charset, table);
    tbl_release(table);
    return charset;
}

/* The bytes in hex, or the error. */
static const char *assembled(const Charset *charset, const char *string, Framing framing)
{
    Error error;
    Lexer lexer = lexer_open(string, &error);
    Buffer bytes = {0};
    Text hex = {0};
    bool ok = charset_parse(charset, &lexer, framing, &bytes);
    text_add_bytes(&hex, buffer_bytes(&bytes), " ");
    const char *result = format("%s", ok ? text_string(&hex) : error.message);
    array_free(&bytes);
    array_free(&hex);
    return result;
}

static const char *quoted(const Charset *charset, Bytes line, Framing framing)
{
    Text text = {0};
    charset_quote(charset, line, framing, &text);
    const char *result = format("%s", text_string(&text));
    array_free(&text);
    return result;
}

static const struct {
    const char *source, *hex;
} lines[] = {
    {"\"АБ the\"", "41 42 20 81 00"},
    {"\"th{}e t{}h\"", "80 82 74 68 00"},
    {"\"{0x83}Z…\"", "83 5a 85 86 00"},
    {"\"\\\"\\{<br>|\"", "84 7e 7c 00"},
    {"\"<Vahn>{name 0x01}\"", "c1 00 c1 01 00"},
    {"\"<wait>{0x41 0x42}А<next>\"", "d0 41 42 41 05"},
    {"\"А{end 0x06}\"", "41 06"},
};

TEST_EACH(text_and_bytes_give_each_other, COUNT(lines))
{
    Charset charset = charset_with(sample, REGION_US);
    ck_assert_str_eq(assembled(&charset, lines[index].source, FRAMING_TERMINATED), lines[index].hex);
    Buffer bytes = {0};
    Error error;
    ck_assert(parse_hex_bytes(lines[index].hex, &bytes, &error));
    ck_assert_str_eq(quoted(&charset, buffer_bytes(&bytes), FRAMING_TERMINATED), lines[index].source);
    array_free(&bytes);
    charset_close(&charset);
}

TEST(spaces_after_an_entry_are_named_as_the_cause)
{
    Charset charset = charset_with("41=A  \n", REGION_US);
    assert_contains(assembled(&charset, "\"A\"", FRAMING_TERMINATED), "its line for that ends in a space");
    charset_close(&charset);
}

TEST(a_space_in_japanese_is_the_regions_own)
{
    Charset charset = charset_with("889F=가\n88A0=나\n", REGION_JAPAN);
    ck_assert_str_eq(assembled(&charset, "\"가 나\"", FRAMING_COUNTED), "03 88 9f 81 40 88 a0");
    charset_close(&charset);
}

TEST(a_table_replaces_only_its_own_characters_and_ends_lines)
{
    Charset charset = charset_with(sample, REGION_US);
    ck_assert_str_eq(assembled(&charset, "\"АZ’\"", FRAMING_TERMINATED), "41 5a 27 00");
    assert_contains(assembled(&charset, "\"B\"", FRAMING_TERMINATED), "my.tbl has no entry for `B`");
    ck_assert_str_eq(assembled(&charset, "\"А<end>\"", FRAMING_TERMINATED), "41 00");
    assert_contains(assembled(&charset, "\"А<end>Б\"", FRAMING_TERMINATED), "would move the end");
    ck_assert_str_eq(assembled(&charset, "\"Z\"", FRAMING_NAME), "5a");
    charset_close(&charset);
}

TEST(a_table_as_people_save_it_reads_the_same)
{
    Charset charset =
        charset_with("\xEF\xBB\xBF# mine\r\n@main\r\n\r\n\t4a=a\t\r\n$4B=b\r\n0x4C=c\r\n4Dh=d\r\n"
                     "4E = e\r\n4F 50==\r\n51=\r\n(1234h)start\r\n52=;\\n\r\n\x1A",
                     REGION_US);
    ck_assert_str_eq(assembled(&charset, "\"abcde=;\"", FRAMING_TERMINATED), "4a 4b 4c 4d 4e 4f 50 52 00");
    charset_close(&charset);
}

static const struct {
    const char *text, *message;
} bad_tables[] = {
    {"41=A\n4=B\n", "my.tbl:2: expected pairs"}, {"A=41\n", "my.tbl:1: expected pairs"},
    {"41=\x82\xA0\n", "my.tbl:1: not UTF-8"},    {"41=\x1B[2J\n", "control character"},
    {"!F0=kana,1\n", "not supported"},           {"# nothing\n", "no entries"},
};

TEST_EACH(a_bad_table_is_refused_with_its_line, COUNT(bad_tables))
{
    Error error;
    ck_assert(!tbl_parse("my.tbl", bytes_of_string(bad_tables[index].text), NULL, &error));
    assert_contains(error.message, bad_tables[index].message);
}

/* Few bytes and few letters, so that entries overlap in every way. */
static const uint8_t some_bytes[] = {0x00, 0x05, 0x20, 0x41, 0x42, 0x7C, 0x82, 0xC1};

static const char *random_table(Random *random)
{
    static const char *const letters[] = {"a", "b", "é", " ", "\"", "{", "}", "\\", "|"};
    Text text = {0};
    text_add(&text, "FF=z\n");
    for (uint32_t entries = random_below(random, 14); entries--;) {
        uint32_t kind = random_below(random, 8);
        text_add(&text, kind == 0 ? "/" : kind == 1 ? "$" : "");
        for (uint32_t i = 1 + random_below(random, 2); i--;)
            text_add_hex(&text, some_bytes[random_below(random, COUNT(some_bytes))], 2);
        text_add_char(&text, '=');
        for (uint32_t i = 1 + random_below(random, 3); i--;)
            text_add(&text, letters[random_below(random, random_below(random, 2) ? 2 : COUNT(letters))]);
        text_add(&text, kind == 1 ? ",1\n" : "\n");
    }
    const char *table = format("%s", text_string(&text));
    array_free(&text);
    return table;
}

TEST_EACH(any_line_survives_any_table, 2)
{
    Random random = {(uint64_t)index};
    Framing framing = index ? FRAMING_COUNTED : FRAMING_TERMINATED;
    for (int round = 0; round < 300; round++) {
        const char *table = random_table(&random);
        Charset charset = charset_with(table, index ? REGION_JAPAN : REGION_US);
        for (int i = 0; i < 20; i++) {
            uint8_t bytes[16] = {0};
            for (size_t at = 0; at < 13; at++)
                bytes[at] = some_bytes[random_below(&random, COUNT(some_bytes))];
            if (index) bytes[0] = 6;
            Bytes line = {bytes, line_size((Bytes){bytes, sizeof bytes}, index, false)};
            Text hex = {0};
            text_add_bytes(&hex, line, " ");
            const char *source = quoted(&charset, line, framing),
                       *again = assembled(&charset, source, framing);
            ck_assert_msg(same(again, text_string(&hex)), "%s is %s, which gives %s with\n%s",
                          text_string(&hex), source, again, table);
            array_free(&hex);
        }
        charset_close(&charset);
    }
}

TEST(a_scene_goes_through_disasm_asm_and_patch_with_a_table)
{
    const char *disc = data_path("legaia/disc/disc.cue");
    write_text("my.tbl", "47=Г\n75=у\n6C=л\n6C6C=лл\n61=а\n");
    run("open \"%s\" harbor --table my.tbl", disc);
    run("disasm -o harbor.s");
    const char *source = (const char *)read_file("harbor.s").data;
    assert_contains(source, ".string \"Гулл Hа");
    run("asm harbor.s -o harbor.man");
    ck_assert(bytes_equal(read_file("harbor.man"), read_file(data_path("legaia/man/harbor.6.man"))));
    assert_contains(run_program("patch \"%s\" harbor harbor.s -o a.ppf", disc).out, "no scene");

    ck_assert(rename("my.tbl", "moved.tbl") == 0);
    assert_contains(run_error("asm harbor.s -o other.man"), "harbor.s:2:8: my.tbl: ");
    assert_contains(run_program("patch \"%s\" harbor harbor.s --table moved.tbl -o b.ppf", disc).out,
                    "no scene");
    run("edit P0[0] wait 1");
}
