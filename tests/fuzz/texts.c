/* Targets for what people write: source, tables, notes, commands and expressions. */
#include "base/lines.h"
#include "expr/location.h"
#include "formats/tbl.h"
#include "fuzz/fuzz.h"
#include "notes/notes_file.h"
#include "shell/complete.h"
#include "source/reading.h"

#include "embedded.h"

static Error ignored;

static bool assembles(const char *vm, Bytes input)
{
    Buffer bytes = {0};
    put_file("input.s", input);
    bool ok = load_assemble(&(OpenOptions){.file = "input.s", .vm = vm}, &bytes, NULL, NULL, &ignored);
    array_free(&bytes);
    return ok;
}

static void fuzz_field_source(Bytes input)
{
    if (!assembles("field", input) || !try_line("open input.s --vm field")) return;
    require_round_trip();
    try_lines("info records\nlist\ncheck\nbreak input.s:3\nedit input.s:5 wait 1\nreload --force\nundo");
    if (!try_line("open disc.iso input.s --force")) return;
    require_round_trip();
    try_lines("check harbor\ncontinue\npatch -o out.ppf --force");
}

static void seed_field_source(Seeds *seeds)
{
    seeds_add_text(seeds, embedded_throne_field);
    seeds_add_fixtures(seeds, "legaia/source/*.s");
    seeds_add_text(seeds,
                   ".scene harbor\n.const X (1 << 2) + 1\n.record P1[0]\nscript.spawn b\n.record P2 a\n"
                   "effect.spawn c\n.record P2[0] b\ntext \"{item X}\"\n.record FX c\nfx.halt\n.map\n"
                   ".trigger 1..X, 2, a\n.object 3, 3, 0 unused\n.teleport 4, 4, X.5, 6\n");
    seeds_add_text(seeds,
                   ".region japan\nagain: text \"\xE3\x81\x82{name 1}|{0x8f}\"\n.byte 1, 2\njump again\n");
}

/* A file beside a ROM may be symbols too. */
static void fuzz_acc24_source(Bytes input)
{
    if (assembles("acc24", input) ? try_line("open input.s --vm acc24") : try_line("open marker.gb input.s"))
        try_lines("list\ndisasm");
}

static void seed_acc24_source(Seeds *seeds)
{
    seeds_add_text(seeds, embedded_robot_acc24);
    seeds_add_text(seeds, "; symbols\n0c:6e97 marker\n00:c900 wCount.low\n");
}

/* Form feeds part the input into three files. A fourth lies outside their folder. */
static void fuzz_include(Bytes input)
{
    static const char *const names[] = {"mod/main.s", "mod/a.inc", "mod/lib/b.inc"};
    path_make_folders(names[2]);
    put_file("outside.inc", bytes_of_string("yield\n"));
    Bytes rest = input, main = {0};
    for (size_t i = 0; i < COUNT(names); i++) {
        const uint8_t *end = rest.size ? memchr(rest.data, '\f', rest.size) : NULL;
        Bytes part = bytes_slice(rest, 0, end ? (size_t)(end - rest.data) : rest.size);
        put_file(names[i], part);
        if (!i) main = part;
        rest = bytes_from(rest, part.size + 1);
    }
    SourceMap *map = looks_like_text(main) ? source_read((Source){names[0], main}, NULL, &ignored) : NULL;
    if (!map) return;
    array_each (path, &map->paths) {
        bool is_own = false;
        for (size_t i = 0; i < COUNT(names); i++)
            is_own |= path_same_file(*path, names[i]);
        require(is_own, "%s was included", *path);
    }
    source_map_release(map);
    if (try_line("open mod/main.s")) try_lines("check\nbreak a.inc:2\nbreak b.inc:1\nlist\ndisasm\nreload");
}

static void seed_includes(Seeds *seeds)
{
    seeds_add_text(seeds,
                   ".record P1\n.include \"a.inc\"\njump top\n\f.include \"lib/b.inc\"\ntop: wait N ; x\n"
                   "\f.const N 3\n");
    seeds_add_text(seeds, ".org c100\n.include \"lib\\b.inc\"\n\freturn\n\f.include \"../a.inc\"\n");
    seeds_add_text(seeds, ".include \"../mod/a.inc\"\n\f.include \"lib/../../outside.inc\"\n");
}

static void fuzz_table(Bytes input)
{
    Tbl *table = tbl_parse("input.tbl", input, NULL, &ignored);
    if (!table) return;
    tbl_release(table);
    put_file("input.tbl", input);
    if (try_line("open --vm field --table input.tbl --hex '1f 41 42 80 20 c1 00 7c d0 01 43 81 40 7e 05'"))
        require_round_trip();
}

static void seed_table(Seeds *seeds)
{
    seeds_add_text(
        seeds,
        "# a table\n41=\xCE\x91\n42=a\n8140=the \n80=aa\nC100=<Vahn>\n/05=<next>\n*7E=<br>\n$D0=<wait>,2\n");
}

static void fuzz_translation(Bytes input)
{
    put_file("input.po", input);
    if (!try_line("open disc.iso harbor --text input.po --force")) return;
    require_round_trip();
    try_lines("info text\ncheck harbor\ncontinue\ntalk 3\ncontinue\npatch -o out.ppf --force");
}

static void seed_translation(Seeds *seeds)
{
    seeds_add_text(seeds,
                   "msgid \"\"\nmsgstr \"charset=CP1252\\n\"\n\n#, fuzzy\nmsgid \"a\"\nmsgstr \"b\"\n\n"
                   "msgctxt \"harbor/ＦＥＲＲＹ/page\"\nmsgid \"Take this pass to the mill.\"\n"
                   "msgstr \"“Prends” {item 0x77}, {name 0}… et porte-le au moulin\\n\"\n\"a|b^8 \\\\{\"\n");
}

static void fuzz_notes(Bytes input)
{
    NoteList notes = {0};
    if (!notes_file_parse("input.notes", input, &notes, &ignored)) return;
    note_list_free(&notes);
    put_file("input.notes", input);
    if (!try_line(input.size % 2 ? "open --vm acc24 --notes input.notes"
                                 : "open disc.iso harbor --notes input.notes"))
        return;
    try_lines("info notes\ninfo breakpoints\nlist\ndisasm\ngraph\ncontinue\ncomment . seen");
    File saved;
    Error error;
    require(file_open(&saved, "input.notes", &error) &&
                notes_file_parse("input.notes", file_bytes(&saved), &notes, &error),
            "the saved notes cannot be read: %s", error.message);
    note_list_free(&notes);
    file_close(&saved);
}

static void seed_notes(Seeds *seeds)
{
    seeds_add_text(
        seeds,
        "scenedbg notes 1\n# a remark\nname flag[0x140] met\nname harbor:P0[0] door\nname item[0x77] leaf\n"
        "comment harbor:P0[0]+0x0a here\nbreak harbor:P0[0]+0x0a if met\ntrace catch call bgm_*\n");
    seeds_add_text(seeds, "scenedbg notes 1\r\nname byte[c947] hp\r\ncomment 0c:5dcf here\r\ndisabled watch "
                          "acc if new > old\r\n");
}

static void fuzz_command(Bytes input)
{
    enum { LINES_LIMIT = 24 };
    try_line("open");
    Lines lines = lines_open(input);
    for (const char *line; lines.number < LINES_LIMIT && (line = lines_next(&lines));) {
        Completion completion = session_complete(fuzz_session(), line);
        strings_free(&completion.candidates);
        if (!line_is_blank(line)) try_line(line);
    }
    lines_close(&lines);
}

/* The command with all that its usage allows, and a likely value for each word in capitals. */
static void add_example(const Command *command, Text *script)
{
    static const char *const values[][2] = {{"LOC", "."},       {"EXPR", "step > 2"}, {"PLACE", "u8[0xc900]"},
                                            {"OUT", "out.s"},   {"FILE", "out.s"},    {"SCENE", "throne"},
                                            {"ADDR", "0xc900"}, {"NAME", "mine"},     {"SUBJECT", "."}};
    text_add(script, command->name);
    for (const char *at = command->usage; *(at += strspn(at, "[]. ")); at += strcspn(at, " ")) {
        int length = (int)strcspn(at, "]|. ");
        const char *value = *at >= 'A' && *at <= 'Z' ? "1" : NULL;
        for (size_t i = 0; i < COUNT(values); i++)
            if (starts_with(at, values[i][0])) value = values[i][1];
        text_printf(script, " %.*s", value ? (int)strlen(value) : length, value ? value : at);
    }
    text_add_char(script, '\n');
}

/* Each line of the manual that is typed at the prompt, with the others of its example. */
static void seed_commands(Seeds *seeds)
{
    static const char prompt[] = "(scenedbg) ";
    Seeds pages = {0};
    seeds_add_fixtures(&pages, "../../docs/*/*.md");
    Text script = {0};
    array_each (page, &pages) {
        Lines lines = lines_open(buffer_bytes(page));
        for (const char *line; (line = lines_next(&lines));) {
            if (starts_with(line, prompt)) text_printf(&script, "%s\n", line + strlen(prompt));
            if (starts_with(line, "$ scenedbg game.cue ")) text_add(&script, "open disc.iso harbor\n");
            if (!same(line, "```") || !script.count) continue;
            seeds_add(seeds, text_bytes(&script));
            array_free(&script);
        }
        lines_close(&lines);
    }
    seeds_free(&pages);
    seeds_add_text(seeds, "open disc.iso --save card.mcr:1\ninfo saves\nopen --add frozen.mc0\ndiff machine "
                          "1 machine 2\nclose\n");
    seeds_add_text(seeds,
                   "open marker.gb --state marker-dmg.s0\ncall 6e9b for byte[c900] in 0..3\nstepi 4\nfork\n");
    array_each (command, &fuzz_session()->commands) {
        text_add(&script, "step 9\nwatch gold\n");
        add_example(command, &script);
        text_add(&script, "machine 2\nstep 9\n");
        add_example(command, &script);
        seeds_add(seeds, text_bytes(&script));
        array_free(&script);
    }
    fuzz_session_close();
}

/* Nothing here changes a machine, so the same ones serve every input. */
static void fuzz_expression(Bytes input)
{
    static Opened demos[2];
    char *text = copy_chars((const char *)input.data, input.size);
    for (size_t i = 0; i < COUNT(demos); i++) {
        if (!demos[i].machine) load_demo(loaders[i], &demos[i], &ignored);
        Expr *expr = expr_parse(demos[i].machine, text, &ignored);
        Scope scope = {demos[i].machine, .has_change = true, .old = INT64_MIN, .new = -1};
        if (expr) expr_evaluate(expr, &scope, &(int64_t){0}, &ignored);
        if (expr && expr_is_span(expr)) expr_span(expr, &scope, &(Span){0}, &ignored);
        expr_free(expr);
        location_parse(&scope, (Location){0}, text, &(Location){0}, &ignored);
    }
    free(text);
}

static void seed_expressions(Seeds *seeds)
{
    static const char *const texts[] = {"flag[0x140..0x14f]",
                                        "ctx[0x02].x + gold * -3 >> $1f",
                                        "old / new % (1 << 63) ? !pc : ~step",
                                        "u24[0x80085758] >= character[1].hp && lflag[3] || frame",
                                        "byte[c947] ^ acc - arg",
                                        "throne:P2[0]+0x17",
                                        "0c:5dcf",
                                        "*0x80110040"};
    for (size_t i = 0; i < COUNT(texts); i++)
        seeds_add_text(seeds, texts[i]);
}

const FuzzTarget text_targets[] = {
    {"field-source", fuzz_field_source, "guest/mill.field", seed_field_source},
    {"acc24-source", fuzz_acc24_source, NULL, seed_acc24_source},
    {"include", fuzz_include, NULL, seed_includes},
    {"table", fuzz_table, NULL, seed_table},
    {"translation", fuzz_translation, NULL, seed_translation},
    {"notes", fuzz_notes, NULL, seed_notes},
    {"command", fuzz_command, NULL, seed_commands},
    {"expression", fuzz_expression, NULL, seed_expressions},
    {0},
};
