/* The accumulator, the registers around it, the stack, and the instruction under way term by term. */
#include "game/datapath.h"
#include "tui/panes/panes.h"

enum { ROW_VALUE, ROW_BITS, ROW_REGISTERS, REGISTERS_IN_A_ROW = 3, NARROW = 44 };

typedef struct {
    DatapathTerms terms;
    int register_rows,
        first_term; /* a pane too short for every term shows those around the one that is due */
} Shown;

static int registers_in_a_row(const Pane *pane)
{
    return pane->area.width < NARROW ? REGISTERS_IN_A_ROW - 1 : REGISTERS_IN_A_ROW;
}

static void prepare(Pane *pane, const View *view)
{
    Shown *shown = pane->state;
    const Datapath *datapath = view->machine->game->datapath;
    shown->terms.count = 0;
    datapath->terms(view->machine, &shown->terms);
    int registers = 0, due = 0, terms = (int)shown->terms.count;
    while (datapath->registers[registers].variable)
        registers++;
    while (due < terms && !shown->terms.items[due].due)
        due++;

    shown->register_rows = (registers - 1) / registers_in_a_row(pane) + 1;
    int fixed = ROW_REGISTERS + shown->register_rows + 1, room = MAX(pane->area.height - fixed, 1);
    shown->first_term = pane->focused ? 0 : CLAMP(due - (room - 1) / 2, 0, terms - room);
    pane->row_count = fixed + terms - shown->first_term;
}

static Place place_of(const View *view, const char *name)
{
    Place place;
    variable_place(view->machine, variable_named(view->machine->type->variables, name), 0, 0, &place);
    return place;
}

static int64_t add_register(const View *view, const char *name, Style style, Line *line)
{
    Place place = place_of(view, name);
    int64_t value = memory_peek(view->machine, place);
    line_printf(line, STYLE_QUIET, "%-4s ", name);
    if (view->debugger == session_debugger(view->session))
        line_about_span(line, view,
                        &(Span){variable_named(view->machine->type->variables, name), .count = 1});
    line_printf(line, view_style(view, place, style), "%0*llx", 2 * (int)place.size,
                (unsigned long long)value);
    line_end_subject(line);
    return value;
}

static void add_value(const Pane *pane, const View *view, const char *name, Line *line)
{
    int64_t value = add_register(view, name, STYLE_STRONG, line);
    int32_t with_sign = sign_extend((uint32_t)value, place_of(view, name).size);
    line_printf(line, STYLE_PLAIN, pane->area.width < NARROW ? "  %lld  %+d" : "  unsigned %lld  signed %+d",
                (long long)value, with_sign);
}

static void add_bits(const View *view, const char *name, Line *line)
{
    Place place = place_of(view, name);
    line_pad(line, 4);
    for (int bit = 8 * (int)place.size; bit--;) {
        Place one = {place.offset, place.size, 1U << bit};
        int64_t set = memory_peek(view->machine, one), old = 0;
        if (bit % 8 == 7) line_add(line, STYLE_PLAIN, " ");
        line_add(line,
                 view_changed(view, one, &old) ? STYLE_CHANGED
                 : set                         ? STYLE_STRONG
                                               : STYLE_QUIET,
                 set ? "1" : "0");
    }
}

static void add_registers(const Pane *pane, const View *view, int row, Line *line)
{
    enum { COLUMN = 14 };
    const DatapathRegister *registers = view->machine->game->datapath->registers;
    int across = registers_in_a_row(pane);
    for (int i = row * across; i < (row + 1) * across && registers[i].variable; i++) {
        if (i % across) line_pad(line, i % across * COLUMN);
        int64_t value = add_register(view, registers[i].variable, STYLE_PLAIN, line);
        const char *word = registers[i].explain ? registers[i].explain(value) : NULL;
        if (word) line_printf(line, STYLE_NAME, " %s", word);
    }
}

static void add_stack(const View *view, Line *line)
{
    SCOPED SiteList frames = {0};
    view->machine->type->backtrace(view->machine, &frames);
    line_add(line, STYLE_QUIET, frames.count > 1 ? "stack" : "stack empty");
    for (size_t i = 1; i < frames.count; i++) {
        line_add(line, STYLE_PLAIN, " ");
        if (view->debugger == session_debugger(view->session))
            line_about_location(line, view, frames.items[i].at);
        line_printf(line, STYLE_PLAIN, "%04x", frames.items[i].at.pc);
        line_end_subject(line);
    }
}

static void add_term(const View *view, const DatapathTerm *term, Line *line)
{
    int code_bits = 8 - view->machine->game->datapath->type_bits;
    Style style = term->due ? STYLE_STRONG : STYLE_PLAIN;
    line_printf(line, style, "%s %02x ", term->due ? glyph(GLYPH_CURRENT) : " ", term->opcode);
    for (int bit = 8; bit--;) {
        line_add(line, STYLE_QUIET, term->opcode >> bit & 1 ? "1" : "0");
        if (bit == code_bits) line_add(line, STYLE_PLAIN, " ");
    }
    line_printf(line, STYLE_NAME, " %-5s ", term->mnemonic);
    line_add(line, style, term->argument);
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const Shown *shown = pane->state;
    const char *accumulator = view->machine->game->datapath->accumulator;
    int stack_row = ROW_REGISTERS + shown->register_rows;
    if (row == ROW_VALUE)
        add_value(pane, view, accumulator, line);
    else if (row == ROW_BITS)
        add_bits(view, accumulator, line);
    else if (row < stack_row)
        add_registers(pane, view, row - ROW_REGISTERS, line);
    else if (row == stack_row)
        add_stack(view, line);
    else
        add_term(view, &shown->terms.items[shown->first_term + row - stack_row - 1], line);
}

/* Of a machine that is not selected, the value and the registers are enough. */
static Need measure(Pane *pane, const View *view)
{
    enum { USUAL_TERMS = 6, MOST_TERMS = 12 };
    int all = pane_fit_rows(pane, view).wanted;
    int fixed = ROW_REGISTERS + ((const Shown *)pane->state)->register_rows;
    if (view->debugger != session_debugger(view->session)) return (Need){ROW_REGISTERS, fixed, false};
    return (Need){fixed + 2, CLAMP(all, fixed + 1 + USUAL_TERMS, fixed + 1 + MOST_TERMS), false};
}

const PaneType accumulator_pane = {"accumulator", "Accumulator", "",       sizeof(Shown),
                                   has_datapath,  prepare,       fill_row, release_block,
                                   measure,       .visits = true};
