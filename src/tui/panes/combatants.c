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

/* The ids of those that are in use. The caller frees the list. */
static IntList present(const Machine *machine)
{
    const StructType *type = array_of(machine);
    IntList ids = {0};
    for (int id = 0; id < (int)type->count; id++)
        if (!type->has || type->has(machine, id, NULL)) array_push(&ids, id);
    return ids;
}

static void prepare(Pane *pane, const View *view)
{
    SCOPED IntList ids = present(view->machine);
    pane->row_count = 1 + (int)ids.count;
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

static bool has_field(const Machine *machine, int id, const Variable *field)
{
    const StructType *type = array_of(machine);
    return !type->has || type->has(machine, id, field);
}

static void add_name(const Machine *machine, int id, Line *line)
{
    enum { NAME_WIDTH = 9 };
    const StructType *type = array_of(machine);
    if (!type->add_name) return;
    SCOPED Text name = {0};
    int end = line->width + NAME_WIDTH;
    if (id != NOWHERE) type->add_name(machine, id, &name);
    line_printf(line, id == NOWHERE ? STYLE_NAME : STYLE_PLAIN, " %s",
                id == NOWHERE ? "name" : text_string(&name));
    line_pad(line, end);
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const Machine *machine = view->machine;
    const StructType *type = array_of(machine);
    SCOPED IntList ids = present(machine);
    if (!ids.count) {
        line_printf(line, STYLE_QUIET, "%s", type->if_none);
        return;
    }
    int id = row && row <= (int)ids.count ? ids.items[row - 1] : NOWHERE;
    line_printf(line, STYLE_QUIET, row ? "%2d" : "  ", id);
    add_name(machine, id, line);
    for (const Variable *field = type->fields; field->name; field++) {
        if (!has_field(machine, ids.items[0], field)) continue;
        uint32_t items = MAX(field->count, 1);
        int rest = (int)(items - 1) * (digits_of(field) + 1);
        int width = MAX(digits_of(field) + rest, (int)strlen(field->name)), end = line->width + 1 + width;
        if (row == 0) line_printf(line, STYLE_NAME, " %*s", width, field->name);
        for (uint32_t i = 0; row && i < items && has_field(machine, id, field); i++)
            add_item(view, &(Span){field, type, id, i, 1}, i ? digits_of(field) : width - rest, line);
        line_pad(line, end);
    }
}

const PaneType combatants_pane = {"combatants", "Combatants", "",       0,
                                  suits,        prepare,      fill_row, .measure = pane_fit_rows};
