/* Every bank of flags as a grid. Of a long bank, an unfocused pane shows the rows that matter most. */
#include "tui/panes/panes.h"

enum { GRID_COLUMN = 12, LONG_BANK = 64 };
typedef enum { EMPTY, NAMED, SET, WATCHED, CHANGED, ALWAYS } Interest;

typedef struct {
    Span flags;
    Interest interest;
} FlagRow;

typedef ARRAY(FlagRow) Grid;

static bool has_banks(const Debugger *debugger)
{
    const Variable *variable = debugger->machine->type->variables;
    while (variable->name && !variable_is_bank(variable))
        variable++;
    return variable->name;
}

static const Symbol *flag_name(const View *view, const Span *flag)
{
    return symbols_find(&view->machine->program->symbols, flag->variable->kind, flag->first, EVERY_SCENE);
}

static Interest flag_interest(const View *view, const Span *flag, Place place)
{
    Style style = view_style(view, place, STYLE_PLAIN);
    if (style != STYLE_PLAIN) return style == STYLE_CHANGED ? CHANGED : WATCHED;
    if (memory_peek(view->machine, place) && place_is_known(view->machine, place)) return SET;
    return flag_name(view, flag) && !flag_name(view, flag)->built_in ? NAMED : EMPTY;
}

static void add_bank(Grid *grid, const View *view, Span bank, uint32_t per_row)
{
    SCOPED PlaceList places = span_places(view->machine, &bank);
    for (uint32_t first = 0; first < places.count; first += per_row) {
        FlagRow row = {
            {bank.variable, bank.owner, bank.id, first, MIN(per_row, (uint32_t)places.count - first)},
            bank.count > LONG_BANK ? EMPTY : ALWAYS};
        for (uint32_t i = 0; i < row.flags.count && row.interest < CHANGED; i++) {
            Span flag = span_item(&row.flags, i);
            Interest interest = flag_interest(view, &flag, places.items[first + i]);
            row.interest = MAX(row.interest, interest);
        }
        array_push(grid, row);
    }
}

static void add_banks(Grid *grid, const View *view, const Variable *table, const StructType *owner,
                      uint32_t per_row, bool long_ones)
{
    int id = view->target != NO_CONTEXT ? view->target : view->debugger->context;
    for (; table->name; table++)
        if (variable_is_bank(table) && (table->count > LONG_BANK) == long_ones)
            add_bank(grid, view, (Span){table, owner, id, 0, table->count}, per_row);
}

/* Drops the least interesting rows, from the end, until the rest fit. One row of the long bank stays. */
static void keep_best(Grid *grid, size_t room, size_t fewest)
{
    for (Interest level = EMPTY; level < ALWAYS; level++)
        for (size_t i = grid->count; i-- && grid->count > (level == EMPTY ? fewest : MAX(room, fewest));)
            if (grid->items[i].interest == level) array_remove(grid, i);
}

static void prepare(Pane *pane, const View *view)
{
    Grid *grid = pane->state;
    const MachineType *tables = view->machine->type;
    uint32_t per_row = pane->area.width >= GRID_COLUMN + 39 + 10 ? 32 : 16;
    grid->count = 0;
    add_banks(grid, view, tables->variables, NULL, per_row, false);
    add_banks(grid, view, tables->structs->fields, tables->structs, per_row, false);
    size_t short_rows = grid->count;
    add_banks(grid, view, tables->variables, NULL, per_row, true);
    if (!pane->focused && !pane->filter.count) keep_best(grid, (size_t)pane->area.height, short_rows + 1);

    pane->row_count = (int)grid->count;
    Interest best = EMPTY;
    for (size_t i = short_rows; i < grid->count; i++) {
        if (grid->items[i].interest > best) pane->anchor = (int)i;
        best = MAX(best, grid->items[i].interest);
    }
    if (short_rows > 1 && grid->items[short_rows - 1].flags.owner)
        text_printf(&pane->subtitle, "with those of 0x%02x", (unsigned)grid->items[short_rows - 1].flags.id);
}

static void add_names(const View *view, const Span *flags, const PlaceList *places, Line *line)
{
    line_add(line, STYLE_PLAIN, " ");
    for (Interest level = CHANGED; level >= SET; level--) {
        for (uint32_t i = 0; i < places->count; i++) {
            Span flag = span_item(flags, i);
            const Symbol *name = flag_name(view, &flag);
            if (flag_interest(view, &flag, places->items[i]) != level || (!name && level == SET)) continue;
            SCOPED Text text = {0};
            symbols_add_name(&view->machine->program->symbols, &text, flag.variable->kind, flag.first,
                             EVERY_SCENE);
            line_add(line, STYLE_PLAIN, " ");
            line_add(line, view_style(view, places->items[i], STYLE_NAME), text_string(&text));
        }
    }
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const Span *flags = &((const Grid *)pane->state)->items[row].flags;
    SCOPED Text first = {0};
    kind_add_number(&first, flags->variable->kind, flags->first);
    line_printf(line, STYLE_PLAIN, "%-5s ", flags->variable->name);
    line_printf(line, STYLE_QUIET, "%5s", text_string(&first));

    SCOPED PlaceList places = span_places(view->machine, flags);
    for (uint32_t i = 0; i < places.count; i++) {
        Place place = places.items[i];
        Span flag = span_item(flags, i);
        bool on = memory_peek(view->machine, place), watched = place_is_watched(view->machine, place);
        if (i % 4 == 0) line_add(line, STYLE_PLAIN, " ");
        line_about_span(line, view, &flag);
        const char *cell = glyph(watched ? (on ? GLYPH_WATCHED_ON : GLYPH_WATCHED_OFF)
                                 : on    ? GLYPH_ON
                                         : GLYPH_OFF);
        line_add(line, view_style(view, place, on ? STYLE_PLAIN : STYLE_QUIET),
                 place_is_known(view->machine, place) ? cell : "?");
        line_end_subject(line);
    }
    add_names(view, flags, &places, line);
}

const PaneType flags_pane = {"flags", "Flags", "", sizeof(Grid), has_banks, prepare, fill_row, release_block};
