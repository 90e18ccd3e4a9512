/* PO files as tools and people save them. */
#include "formats/po.h"
#include "support/test.h"

/* Each entry as context|original|translation, or else the error. */
static const char *parsed(const char *file)
{
    Error error;
    SCOPED_BY(po_free) PoEntries entries = {0};
    if (!po_parse("my.po", bytes_of_string(file), &entries, NULL, &error)) return format("%s", error.message);
    const char *all = "";
    array_each (entry, &entries)
        all = format("%s%s|%s|%s%s;", all, entry->context, entry->original, entry->translation,
                     entry->is_fuzzy ? "?" : "");
    return all;
}

static const struct {
    const char *file, *result;
} files[] = {
    {"msgid \"a\"\nmsgstr \"b\"\nmsgctxt \"c\"\nmsgid \"\"\n\"d\\n\"\n\"e\"\nmsgstr \"\\\"\\\\\"",
     "|a|b;c|d\ne|\"\\;"},
    {"\xEF\xBB\xBF#, c-format, fuzzy\r\n#| msgid \"z\"\r\n  msgid\t\"a\" \r\nmsgstr\"b\" \"c\" # mine\r\n",
     "|a|bc?;"},
    {"msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=CP1252\\n\"\nmsgid \"a\"\nmsgstr \"\xE9\"",
     "|a|é;"},
    {"msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=CP1252\\n\"\nmsgid \"a\"\nmsgstr \"é\"",
     "|a|é;"},
    {"msgid \"a\"\nmsgstr \"\xE9\"", "my.po:2: not UTF-8"},
    {"msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=SHIFT_JIS\\n\"\nmsgid \"a\"\nmsgstr "
     "\"\x95\x5C\\n\"",
     "|a|表\n;"},
    {"msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=UTF-8\\n\"\nmsgid \"a\"\nmsgstr \"\xE9\"",
     "my.po:4: not UTF-8"},
    {"msgid \"a\"\nmsgstr \"\\303\\251\\x411\"", "|a|éA1;"},
    {"msgid \"a\"\nmsgstr \"\\0\"", "my.po:2: a backslash"},
    {"msgid \"a\"\nmsgstr \"b", "my.po:2: the closing quote is missing"},
    {"msgid \"a\"\nmsgstr \"b\\", "my.po:2: a backslash"},
    {"msgid \"a\"\nmsgstr \"say \"b\"\"", "my.po:2: there is more after the closing quote"},
    {"msgid \"a\"\nmsgstr “b”", "my.po:2: expected text in straight double quotes"},
    {"msgid \"a\"\n\nmsgid \"b\"\nmsgstr \"\"", "my.po:3: expected msgstr"},
    {"msgid \"a\"\nmsgstr \"\"\nmsgstr \"b\"", "my.po:3: expected msgid"},
    {"\nmsgid \"a\"\n", "my.po:2: the file ends inside this entry"},
    {"msgid \"a\"\nmsgid_plural \"b\"", "my.po:2: the game's text has no plural forms"},
    {"41=A\n", "my.po:1: expected msgctxt, msgid or msgstr"},
};

TEST_EACH(a_file_is_read_or_refused_with_its_line, COUNT(files))
{
    const char *result = parsed(files[index].file);
    ck_assert_msg(starts_with(result, files[index].result), "%s", result);
}

TEST(a_string_has_a_limit)
{
    assert_contains(parsed(format("msgid \"%*s\"", PO_STRING_LIMIT + 1, "")),
                    "a string may have 32768 bytes");
}

TEST(what_is_written_reads_back)
{
    SCOPED Text text = {0};
    po_add_header(&text, "game");
    po_add_comment(&text, '.', "one\nmsgid \"two\"");
    po_add_entry(&text, "c", "\n\"a\"\t\\\nb\n", "é");
    ck_assert_str_eq(parsed(text_string(&text)), "c|\n\"a\"\t\\\nb\n|é;");
}
