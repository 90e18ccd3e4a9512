/* The game's array of structs as a table: a row for each struct, and a column for each field. */
#include "tui/panes/panes.h"

static const StructType *array_of(const Machine *machine)
{
    for (const StructType *type = machine->type->structs; type->name; type++)
        if (type->is_roster) return type;
    return NULL;
}

static bool suits(const Debugger *debugger)
{
    return array_of(debugger->machine);
}

static void prepare(Pane *pane, const View *view)
{
    pane->row_count = 1 + (int)array_of(view->machine)->count;
}

static int digits_of(const Variable *field)
{
    static const int decimal[] = {0, 3, 5, 8, 10};
    return field->kind == KIND_NUMBER ? decimal[field->size] : 2 * field->size;
}

static void add_item(const View *view, const Span *span, int width, Line *line)
{
    Place place;
    if (!span_place(view->machine, span, 0, &place, IGNORED)) return;
    long long value = memory_peek(view->machine, place);
    int digits = digits_of(span->variable);
    bool blank = value == 0 || value == place.mask;
    Style style = view_style(view, place, blank ? STYLE_QUIET : STYLE_PLAIN);
    line_pad(line, line->width + 1 + width - digits);
    line_about_span(line, view, span);
    line_printf(line, style, span->variable->kind == KIND_NUMBER ? "%*lld" : "%0*llx", digits, value);
    line_end_subject(line);
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const StructType *type = array_of(view->machine);
    line_printf(line, STYLE_QUIET, row ? "%2d" : "  ", row - 1);
    for (const Variable *field = type->fields; field->name; field++) {
        uint32_t items = MAX(field->count, 1);
        int rest = (int)(items - 1) * (digits_of(field) + 1);
        int width = MAX(digits_of(field) + rest, (int)strlen(field->name));
        if (row == 0) line_printf(line, STYLE_NAME, " %*s", width, field->name);
        for (uint32_t i = 0; row && i < items; i++)
            add_item(view, &(Span){field, type, row - 1, i, 1}, i ? digits_of(field) : width - rest, line);
    }
}

const PaneType combatants_pane = {"combatants", "Combatants", "", 0, suits, prepare, fill_row};
