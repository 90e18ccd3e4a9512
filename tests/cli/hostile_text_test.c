/* Text from a file reaches the terminal, JSON, CSV and Graphviz only as text. */
#include "support/terminal.h"

#include "base/lines.h"
#include "base/utf8.h"

#include <unistd.h>

/* It sets a terminal's title, in seven bits and in eight, and closes the quotes of each format. */
#define CONTROLS                                                                                             \
    "\033]0;owned\a\xC2\x9D"                                                                                 \
    "0;owned\xC2\x9C\x9B"                                                                                    \
    "2J\b"
#define QUOTES "=1\"];x->y;//\\\",\"ok\":false,\\"
#define HOSTILE QUOTES CONTROLS

static void assert_printable(const char *text)
{
    Text printable = {0};
    utf8_add_printable(&printable, text);
    ck_assert_str_eq(text, text_string(&printable));
    ck_assert(!strpbrk(text, "\033\a\b\r") && !strstr(text, "\xC2\x9D"));
    array_free(&printable);
}

/* The file's name becomes the scene's, and a table puts the quotes in its dialogue. */
static const char *hostile_scene(void)
{
    write_text("plain.s", ".record P1\nyield\n.record P1\ntext \"A\"\n.byte 0x3f, 0, 0, 4, 0x1b, 0x5d, 0x22, "
                          "7, 0, 0, 0\nyield\n");
    run("asm plain.s -o plain.man");
    ck_assert(rename("plain.man", "=1\"];x->y;\\\",\n" CONTROLS ".man") == 0);
    write_text("hostile.tbl", "41=" QUOTES "0;owned\n");
    return "=1*.man --table hostile.tbl";
}

#define EVERY_VIEW                                                                                           \
    "--keep-going -e 'talk 1' -e continue -e calls -e 'list P1[1]' -e disasm -e machine -e 'info scenes' "   \
    "-e 'info records' -e 'xref text owned' -e check -e graph -e 'graph P1[1]' -e 'info notes'"

TEST(a_scene_sends_no_control_in_a_batch)
{
    Ran ran = run_program("-b %s " EVERY_VIEW, hostile_scene());
    assert_contains(ran.out, "0;owned");
    assert_printable(ran.out);
    assert_printable(ran.err);
}

static const char *const refused[][2] = {
    {"in.s", ".scene \"" HOSTILE "\"\n" HOSTILE "\n"},
    {"in.cue", "FILE \"" CONTROLS "\" BINARY\nTRACK 01 MODE2/2352\n"},
    {"-x in", HOSTILE "\n"},
    {"--notes in", "scenedbg notes 1\nname " CONTROLS " x\ncomment P1[1] " HOSTILE "\n"},
    {"--notes in", "scenedbg notes 1\ncatch call " CONTROLS "\nbreak " CONTROLS "\n"},
    {"--hex 24 --table in", HOSTILE "\n"},
};

TEST_EACH(a_complaint_sends_no_control, COUNT(refused))
{
    const char *last_word = strrchr(refused[index][0], ' ');
    write_text(last_word ? last_word + 1 : refused[index][0], refused[index][1]);
    Ran ran = run_program("-b %s -e 'info notes' -e 'info breakpoints'", refused[index][0]);
    assert_contains(ran.err, "scenedbg: in");
    assert_printable(ran.out);
    assert_printable(ran.err);
}

TEST(a_scene_sends_no_control_on_the_screen)
{
    Terminal terminal =
        terminal_start(200, 60, format("%s -e 'talk 1' -e continue -e disasm", hostile_scene()));
    terminal_expect(&terminal, "0;owned");
    terminal_type(&terminal, "open =\t\t\003pane scenes\rpane calls\rprint 6 * 7\r");
    terminal_expect(&terminal, "= 42");
    const char *raw = text_string(&terminal.raw);
    ck_assert(!strstr(raw, "\033]") && !strstr(raw, "\xC2\x9D") &&
              !strstr(raw, "\x9B"
                           "2J"));
    terminal_type(&terminal, "quit\r");
    ck_assert_int_eq(terminal_finish(&terminal), 0);
}

/* Returns how many lines hold the hostile text. */
static int count_json_lines(const char *output)
{
    int count = 0;
    Lines lines = lines_open(bytes_of_string(output));
    for (const char *line; (line = lines_next(&lines));) {
        json_t *object = json_loads(line, JSON_REJECT_DUPLICATES, NULL);
        ck_assert_msg(json_is_object(object), "not one object: %s", line);
        for (const char *c = line; *c; c++)
            ck_assert((int8_t)*c >= ' ');
        count += strstr(line, "owned") != NULL;
        json_decref(object);
    }
    lines_close(&lines);
    return count;
}

TEST(json_keeps_it_in_strings)
{
    ck_assert_int_ge(count_json_lines(run_program("--json --log log %s " EVERY_VIEW, hostile_scene()).out),
                     8);
    ck_assert_int_ge(count_json_lines((const char *)read_file("log").data), 1);
}

static const char *const tables[] = {"info scenes", "xref text owned", "check"};

TEST_EACH(csv_keeps_it_in_one_cell_that_is_no_formula, COUNT(tables))
{
    const char *csv = run_program("-b %s -e '%s --csv'", hostile_scene(), tables[index]).out;
    assert_contains(csv, "owned");
    assert_printable(csv);
    int columns = 0, column = 0;
    bool quoted = false;
    for (const char *c = csv; *c; c++) {
        if (column == 0 && !quoted && c > csv && c[-1] == '\n') ck_assert(*c != '=');
        if (*c == '"' && !quoted && c[-1] != '"') ck_assert(strchr(",\n", c[-1]) && c[1] != '=');
        quoted ^= *c == '"';
        column += !quoted && strchr(",\n", *c);
        if (quoted || *c != '\n') continue;
        if (!columns) columns = column;
        ck_assert_int_eq(column, columns);
        column = 0;
    }
    ck_assert(!quoted);
}

static const char *const graphs[] = {"graph P1[1]", "graph scenes"};

TEST_EACH(graphviz_keeps_it_in_labels, COUNT(graphs))
{
    if (system("command -v dot >/dev/null") != 0) test_skip("Graphviz is not installed");
    ck_assert_int_eq(run_program("-b %s -e '%s -o out.dot'", hostile_scene(), graphs[index]).status, 0);
    assert_printable((const char *)read_file("out.dot").data);
    ck_assert_int_eq(system("dot -Tjson0 out.dot >out.json"), 0);
    assert_contains((const char *)read_file("out.json").data, "x->y");
    size_t i = 0;
    const json_t *node = NULL;
    json_array_foreach (json_object_get(read_json("out.json"), "objects"), i, node)
        ck_assert_str_eq(json_get_text(node, "name"), format("n%zu", i));
    ck_assert_int_gt(i, 0);
}
