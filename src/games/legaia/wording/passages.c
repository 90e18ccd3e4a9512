/* Finds a scene's text. */
#include "games/legaia/isa/listing.h"
#include "games/legaia/text/charset_rules.h"
#include "games/legaia/wording/wording.h"

const PassageKind passage_kinds[] = {
    [PASSAGE_PAGE] = {"page", "A page. Long lines are wrapped, and the box scrolls after three rows."},
    [PASSAGE_OPTIONS] = {"options", "Options: one on each line, in this order. They are not wrapped."},
    [PASSAGE_CAPTION] = {"caption", "A caption: one line."},
    [PASSAGE_CRAWL] = {"crawl", "Text that rolls up the screen. More lines take more time."},
    [PASSAGE_SHOP] = {"shop", "The name of a shop: one line."},
};

Framing passage_framing(const Program *program, const Passage *passage)
{
    bool is_single = passage_sort(passage) == PASSAGE_CAPTION || passage_sort(passage) == PASSAGE_SHOP;
    return field_is_japanese(program) && !is_single ? FRAMING_COUNTED : FRAMING_TERMINATED;
}

Bytes take_line(Bytes *lines, Framing framing)
{
    size_t size = line_size(*lines, framing == FRAMING_COUNTED, true);
    if (size > lines->size) size = line_size(*lines, framing == FRAMING_COUNTED, false);
    Bytes line = bytes_slice(*lines, 0, size);
    *lines = bytes_from(*lines, size);
    return line;
}

static char *words_of(const Charset *charset, Bytes lines, Framing framing)
{
    Text words = {0};
    while (lines.size) {
        charset_add_words(charset, take_line(&lines, framing), framing, &words);
        if (lines.size) text_add_char(&words, '\n');
    }
    return text_take(&words);
}

/* Each is spelt one way, whatever the table or the form of its escape. */
static void add_inserts(const Charset *own, Bytes body, Framing framing, StringList *inserts)
{
    for (size_t size; body.size; body = bytes_from(body, size)) {
        uint8_t escape = 0, argument = (uint8_t)bytes_le(body, 1, 1);
        bool is_japanese = is_shift_jis(own, framing);
        size = is_japanese || escape_at(body, &escape, &argument) ? 2 : 1;
        for (const Escape *each = charset_escapes; size == 2 && each->name; each++) {
            bool is_it = is_japanese ? each->japanese && each->japanese == body.data[0]
                                     : each->western == (escape == ESCAPE_ITEM2 ? ESCAPE_ITEM : escape);
            if (is_it && escape_inserts(each->western, argument))
                strings_add_once(inserts, copy_formatted("{%s 0x%02x}", each->name, argument));
        }
    }
}

void passage_read(const Program *program, Passage *passage)
{
    const Charset *charset = &field_program(program)->charset;
    Charset own = *charset;
    own.table = NULL;
    Framing framing = passage_framing(program, passage);
    Bytes lines = buffer_bytes(&passage->lines);
    passage->words = words_of(charset, lines, framing);
    if (charset->table) passage->own_words = words_of(&own, lines, framing);
    while (lines.size)
        add_inserts(&own, line_body(take_line(&lines, framing), framing), framing, &passage->inserts);
}

bool field_explain_insert(const Program *program, const char *insert, Text *text)
{
    const FieldProgram *game = field_program(program);
    SCOPED Buffer escape = {0}, shown = {0};
    if (!charset_encode(&game->charset, insert, FRAMING_TERMINATED, &escape, IGNORED)) return false;
    Fillers fillers = fillers_of_new_game(game);
    escapes_expand(game, &fillers, buffer_bytes(&escape), &shown);
    charset_add_plain(&game->charset, buffer_bytes(&shown), FRAMING_TERMINATED, text);
    return !bytes_equal(buffer_bytes(&escape), buffer_bytes(&shown));
}

/* NOWHERE for a row that has no text to translate. */
static int sort_of(const Instruction *row)
{
    if (!row->mnemonic || form_of(row) == &field_forms[FORM_LEFTOVER_TEXT]) return NOWHERE;
    if (form_of(row)->flow == FLOW_TEXT) return is_option_row(row) ? PASSAGE_OPTIONS : PASSAGE_PAGE;
    const Shape *shape = row->form;
    const Operand *last = &shape->operands[shape->operand_count - 1];
    if (last->type != TYPE_TEXT) return NOWHERE;
    return last->repeats ? PASSAGE_CRAWL : shape->waits ? PASSAGE_SHOP : PASSAGE_CAPTION;
}

/* A jump into a page shows only the rest of it, so that is a passage of its own. */
static bool goes_on(const Passage *passage, const Instruction *row, int sort, const uint8_t *marks)
{
    return passage->end == row->pc && (int)passage_sort(passage) == sort &&
           (sort == PASSAGE_OPTIONS || (sort == PASSAGE_PAGE && !(marks[row->pc] & ROW_JUMPED_TO)));
}

static void add_passages(const Code *code, PassageList *passages)
{
    SCOPED InstructionList rows = flow_rows(code, NULL, 0);
    SCOPED uint8_t *marks = flow_mark(code, &rows);
    SCOPED PassageList found = {0};
    array_each (row, &rows) {
        int sort = sort_of(row);
        if (sort == NOWHERE) continue;
        if (!found.count || !goes_on(array_last(&found), row, sort, marks))
            array_push(&found, (Passage){&passage_kinds[sort], {code->scene, code->record, row->pc}});
        Decoded decoded = field_operands(code, row);
        buffer_add(&array_last(&found)->lines, decoded_bytes(&decoded, decoded.shape->operand_count - 1U));
        array_last(&found)->end = instruction_end(row);
    }
    bool follows_page = false;
    array_each (passage, &found) {
        passage_read(code->program, passage);
        passage->is_answer = follows_page && passage_sort(passage) == PASSAGE_OPTIONS;
        bool is_blank = !passage->words[strspn(passage->words, " \n")];
        follows_page = !is_blank && passage_sort(passage) == PASSAGE_PAGE;
        if (is_blank)
            passage_free(passage);
        else
            array_push(passages, *passage);
    }
}

void field_passages(const Program *program, int scene, PassageList *passages)
{
    const Scene *found = program_scene(program, scene);
    SCOPED_BY(map_free) Map starts = {0}; /* records may share their bytes */
    array_each (record, &found->records) {
        if (record->isa->in_background || record->problem || map_find(&starts, record->offset)) continue;
        map_put(&starts, record->offset, true);
        Code code = program_code(program, scene, (int)(record - found->records.items));
        add_passages(&code, passages);
    }
}
