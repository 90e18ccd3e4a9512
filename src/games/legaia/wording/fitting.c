/* Text that the game would draw wrongly: too wide, in glyphs that it lacks, or in the wrong row of a menu. */
#include "games/legaia/isa/listing.h"
#include "games/legaia/wording/wording.h"

/* A line of a passage, and the instruction that holds it. */
typedef struct {
    Location at;
    Bytes bytes;
    Framing framing;
} Row;

static void check_width(const Font *font, PassageSort sort, Row row, FindingList *findings)
{
    const char *holder = sort == PASSAGE_PAGE      ? "a row"
                         : sort == PASSAGE_OPTIONS ? "an option"
                                                   : "the screen";
    int room = sort == PASSAGE_PAGE ? ROW_WIDTH : sort == PASSAGE_OPTIONS ? OPTION_WIDTH : SCREEN_WIDTH;
    int width = font_width(font, line_body(row.bytes, row.framing), row.framing);
    if (width <= room) return;
    SCOPED Text words = {0};
    charset_quote(&font->program->charset, row.bytes, row.framing, &words);
    findings_add(findings, SEVERITY_WARNING, "too-wide", row.at, "%s is %s%d pixels wide, and %s has %d",
                 text_string(&words), font->glyphs.size ? "" : "an estimated ", width, holder, room);
}

static void check_glyphs(const Font *font, Row row, FindingList *findings)
{
    const uint8_t *missing = font_find_missing(font, line_body(row.bytes, row.framing));
    if (!missing) return;
    SCOPED Text character = {0};
    charset_add_plain(&font->program->charset, (Bytes){(const uint8_t[]){*missing, 0}, 2}, FRAMING_TERMINATED,
                      &character);
    findings_add(findings, SEVERITY_WARNING, "no-glyph", row.at,
                 "the font gives `%s` (byte 0x%02x) no width, so the next glyph is drawn over it",
                 text_string(&character), *missing);
}

void field_check_passage(const Program *program, const Passage *passage, FindingList *findings)
{
    Font font = font_of(field_program(program));
    Code code = program_code(program, passage->at.scene, passage->at.record);
    bool is_in_box = passage_sort(passage) <= PASSAGE_OPTIONS; /* where each row is an instruction */
    if (!is_in_box) font.spacing = MENU_SPACING;               /* the least that it can be */
    Row row = {passage->at, .framing = passage_framing(program, passage)};
    for (Bytes lines = buffer_bytes(&passage->lines); lines.size;) {
        row.bytes = take_line(&lines, row.framing);
        check_width(&font, passage_sort(passage), row, findings);
        check_glyphs(&font, row, findings);
        if (is_in_box) row.at.pc += (int32_t)field_decode(&code, row.at.pc, 0).size;
    }
}

const char *field_measure(const Program *program)
{
    return font_of(field_program(program)).glyphs.size
               ? "with the game's own font"
               : "by an estimate, since no USA disc or state is open to give the font";
}

static bool is_last_option(const Instruction *row)
{
    return is_option_row(row) && !row->falls_through;
}

static int count_unshown_lines(const Code *code, const InstructionList *reached, int32_t pc)
{
    int count = 0;
    for (; code_holds(code, pc) && !flow_find(reached, pc); count++) {
        Instruction line = field_decode(code, pc, 0);
        if (!line.mnemonic || form_of(&line)->flow != FLOW_TEXT ||
            form_of(&line) == &field_forms[FORM_LEFTOVER_TEXT] || line.size == 1)
            break;
        pc = instruction_end(&line);
    }
    return count;
}

int lines_past_options(const Code *code, const Instruction *row)
{
    if (!is_last_option(row) || !count_unshown_lines(code, &(InstructionList){0}, instruction_end(row)))
        return 0;
    SCOPED InstructionList reached = flow_reach(code, NULL, 0);
    return count_unshown_lines(code, &reached, instruction_end(row));
}

/* The game takes as many lines as the choice has targets, whatever they were meant to be. */
static void check_choice(const Code *code, const InstructionList *reached, const Instruction *choice,
                         FindingList *findings)
{
    int32_t pc = instruction_end(choice),
            first = pc + (int32_t)box_control_size(code_bytes(code, pc, SIZE_MAX));
    int own = 0, options = choice->target_count;
    for (pc = first; own < options; own++) {
        const Instruction *row = flow_find(reached, pc);
        bool is_answer = false;
        for (int i = 0; i < options; i++)
            is_answer |= choice->targets[i] == pc;
        if (!row || !row->mnemonic || form_of(row)->flow != FLOW_TEXT || is_answer) break;
        pc = instruction_end(row);
    }
    int lines = own + (own == options ? count_unshown_lines(code, reached, pc) : 0);
    if (lines != options)
        findings_add(findings, SEVERITY_WARNING, "shifted-options",
                     (Location){code->scene, code->record, choice->pc},
                     "the menu has %d options, and %d line%s for them; each option must be one line", options,
                     lines, plural(lines));
}

void check_options(const Code *code, const InstructionList *live, FindingList *findings)
{
    SCOPED InstructionList reached = {0};
    array_each (row, live) {
        if (!row->mnemonic || form_of(row)->flow != FLOW_CHOICE) continue;
        if (!reached.count) reached = flow_reach(code, NULL, 0);
        check_choice(code, &reached, row, findings);
    }
}
