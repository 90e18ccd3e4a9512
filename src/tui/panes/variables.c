/* The page where scripts keep their variables: a row for each name, and plain bytes between them. */
#include "game/datapath.h"
#include "tui/panes/panes.h"

enum { BYTES_IN_A_ROW = 8, WIDEST_NUMBER = 3, VALUE_COLUMN = 23 };

typedef struct {
    uint32_t address, size;
    const Symbol *symbol; /* NULL for bytes with no name */
} VariableRow;

typedef ARRAY(VariableRow) VariableRows;

typedef struct {
    VariableRows rows;
    int last_changed;
} Page;

static const Symbol *name_at(const View *view, uint32_t address)
{
    return symbols_find(&view->machine->program->symbols, KIND_VARIABLE, address, EVERY_SCENE);
}

/* The user's variable may lie over some of the game's. */
static bool starts_another(const View *view, const Symbol *current, uint32_t address)
{
    const Symbol *symbol = name_at(view, address);
    return symbol && (!current || current->built_in || !symbol->built_in);
}

static VariableRow row_at(const View *view, uint32_t address, uint32_t end)
{
    VariableRow row = {address, 1, name_at(view, address)};
    uint32_t most = row.symbol ? (uint32_t)row.symbol->size : BYTES_IN_A_ROW;
    while (row.size < most && address + row.size < end &&
           !starts_another(view, row.symbol, address + row.size))
        row.size++;
    return row;
}

static Place add_value(const View *view, uint32_t address, uint32_t size, Line *line)
{
    Span span = span_of_memory(view->machine, address, size);
    Place place;
    variable_place(view->machine, span.variable, 0, address, &place);
    int64_t value = memory_peek(view->machine, place);
    line_about_span(line, view, &span);
    line_printf(line, view_style(view, place, value ? STYLE_PLAIN : STYLE_QUIET), "%0*llx", 2 * (int)size,
                (unsigned long long)value);
    line_end_subject(line);
    line_add(line, STYLE_PLAIN, " ");
    return place;
}

static bool has_changed(const View *view, VariableRow row)
{
    Place place = {0, 1, UINT8_MAX};
    int64_t old = 0;
    for (uint32_t i = 0; i < row.size; i++)
        if (machine_translate(view->machine, row.address + i, 1, &place.offset) &&
            view_changed(view, place, &old))
            return true;
    return false;
}

/* It moves to what the last command changed, and otherwise stays. */
static void prepare(Pane *pane, const View *view)
{
    Page *page = pane->state;
    VariableRows *rows = &page->rows;
    const Datapath *datapath = view->machine->game->datapath;
    uint32_t end = datapath->page + datapath->page_size;
    rows->count = 0;
    for (uint32_t address = datapath->page; address < end; address += array_last(rows)->size)
        array_push(rows, row_at(view, address, end));
    pane->row_count = (int)rows->count;
    for (int i = pane->row_count; i--;)
        if (has_changed(view, rows->items[i])) page->last_changed = i;
    pane->anchor = MIN(page->last_changed, pane->row_count - 1);
    text_printf(&pane->subtitle, "%04x-%04x", datapath->page, end - 1);
}

static void fill_row(Pane *pane, const View *view, int index, Line *line)
{
    VariableRow row = ((const Page *)pane->state)->rows.items[index];
    line_printf(line, STYLE_QUIET, "%04x ", row.address);
    if (row.symbol) line_add(line, STYLE_NAME, row.symbol->name);
    if (row.symbol || pane->area.width >= VALUE_COLUMN + 3 * BYTES_IN_A_ROW) line_pad(line, VALUE_COLUMN);
    if (!row.symbol || row.size > WIDEST_NUMBER) {
        for (uint32_t i = 0; i < row.size; i++)
            add_value(view, row.address + i, 1, line);
        return;
    }
    Place place = add_value(view, row.address, row.size, line);
    int64_t old = 0;
    line_pad(line, VALUE_COLUMN + 2 * WIDEST_NUMBER + 2);
    line_printf(line, STYLE_QUIET, "%lld", (long long)memory_peek(view->machine, place));
    if (view_changed(view, place, &old)) line_printf(line, STYLE_QUIET, " (was %lld)", (long long)old);
}

const PaneType variables_pane = {"variables",  "Variables", "",       sizeof(Page),
                                 has_datapath, prepare,     fill_row, release_block};
