/* The banks of flags. With the keys, the pane has every row of every bank as a grid. Without them it has the
 * rows that matter most; or, if it is too narrow for a grid with names beside it, a list of names for each
 * bank. */
#include "tui/panes/panes.h"

enum { BANK_WIDTH = 6, LIST_BELOW = 50, LONG_ROWS_FROM = 84, LONG_BANK = 64, LONG_BANK_ROWS = 3 };
typedef enum { EMPTY, SET, WATCHED, CHANGED, OF_STOP } Interest;

typedef struct {
    Span span;
    Place place;
    Interest interest;
    bool is_named;
} Flag;

typedef struct {
    size_t first, count; /* of the sheet's flags */
    size_t left_out;     /* from a list */
    Interest interest;
    bool is_best; /* of its bank */
} FlagRow;

typedef struct {
    ARRAY(Flag) flags;
    ARRAY(FlagRow) rows;
    bool is_list;
} Sheet;

static bool has_banks(const Debugger *debugger)
{
    const Variable *variable = debugger->machine->type->variables;
    while (variable->name && !variable_is_bank(variable))
        variable++;
    return variable->name;
}

static const Symbol *flag_name(const View *view, const Flag *flag)
{
    return symbols_find(&view->machine->program->symbols, flag->span.variable->kind, flag->span.first,
                        EVERY_SCENE);
}

static Interest flag_interest(const View *view, const Flag *flag)
{
    if (span_equal(&flag->span, &view->attention.flag)) return OF_STOP;
    Style style = view_item_style(view, &flag->span, flag->place, STYLE_PLAIN);
    bool is_on = memory_peek(view->machine, flag->place) && place_is_known(view->machine, flag->place);
    return style == STYLE_CHANGED ? CHANGED : style == STYLE_WATCHED ? WATCHED : is_on ? SET : EMPTY;
}

/* A flag that is merely set goes by its name alone, if it has one. */
static void add_label(const View *view, const Flag *flag, Text *text)
{
    const Symbol *name = flag_name(view, flag);
    if (!name || (flag->interest > SET && flag->span.variable->count > LONG_BANK))
        kind_add_number(text, flag->span.variable->kind, flag->span.first);
    if (name) text_printf(text, "%s%s", text->count ? " " : "", name->name);
}

static int most_interesting_first(const void *a, const void *b)
{
    const Flag *first = a, *second = b;
    if (first->interest != second->interest) return ORDER(second->interest, first->interest);
    return first->is_named != second->is_named ? ORDER(second->is_named, first->is_named)
                                               : ORDER(first->span.first, second->span.first);
}

static void add_grid_rows(Sheet *sheet, size_t first, size_t per_row)
{
    for (; first < sheet->flags.count; first += per_row)
        array_push(&sheet->rows, (FlagRow){first, MIN(per_row, sheet->flags.count - first)});
}

static void add_list_rows(Sheet *sheet, const View *view, size_t first, int width, int most_rows)
{
    enum { ROOM_FOR_COUNT = 4 };
    size_t end = first;
    for (size_t i = first; i < sheet->flags.count; i++)
        if (sheet->flags.items[i].interest >= SET) sheet->flags.items[end++] = sheet->flags.items[i];
    sheet->flags.count = end;
    if (end > first) qsort(sheet->flags.items + first, end - first, sizeof(Flag), most_interesting_first);
    for (int rows = 0; first < end && rows < most_rows; rows++) {
        FlagRow row = {first};
        for (int column = BANK_WIDTH - 1; first < end; first++, row.count++) {
            SCOPED Text label = {0};
            add_label(view, &sheet->flags.items[first], &label);
            column += 2 + (int)label.count;
            if (row.count && column + (first + 1 < end ? ROOM_FOR_COUNT : 0) > width) break;
        }
        array_push(&sheet->rows, row);
    }
    if (first < end) array_last(&sheet->rows)->left_out = end - first;
}

static void add_bank(Sheet *sheet, const Pane *pane, const View *view, Span bank)
{
    SCOPED PlaceList places = span_places(view->machine, &bank);
    size_t first = sheet->flags.count, first_row = sheet->rows.count;
    for (uint32_t i = 0; i < places.count; i++) {
        Flag flag = {span_item(&bank, i), places.items[i]};
        flag.interest = flag_interest(view, &flag);
        flag.is_named = flag.interest >= SET && flag_name(view, &flag);
        array_push(&sheet->flags, flag);
    }
    if (sheet->is_list)
        add_list_rows(sheet, view, first, pane->area.width, bank.count > LONG_BANK ? LONG_BANK_ROWS : 1);
    else
        add_grid_rows(sheet, first, pane->area.width >= LONG_ROWS_FROM ? 32 : 16);

    FlagRow *best = NULL;
    for (size_t i = first_row; i < sheet->rows.count; i++) {
        FlagRow *row = &sheet->rows.items[i];
        for (size_t j = row->first; j < row->first + row->count; j++)
            row->interest = MAX(row->interest, sheet->flags.items[j].interest);
        if (!best || row->interest > best->interest) best = row;
    }
    if (best) best->is_best = true;
}

static int flags_owner(const View *view)
{
    const Attention *attention = &view->attention;
    bool is_of_context = attention->item.owner == view->machine->type->structs;
    return is_of_context                     ? (int)attention->item.id
           : attention->target != NO_CONTEXT ? attention->target
                                             : attention->context;
}

/* The long bank comes last, since it goes on and on. */
static void read_banks(Sheet *sheet, const Pane *pane, const View *view, bool whole)
{
    const MachineType *tables = view->machine->type;
    SCOPED SpanList banks = {0};
    spans_of_table(tables->variables, NULL, 0, &banks);
    spans_of_table(tables->structs->fields, tables->structs, flags_owner(view), &banks);
    sheet->flags.count = sheet->rows.count = 0;
    sheet->is_list = !whole && pane->area.width < LIST_BELOW;
    for (int long_ones = 0; long_ones < 2; long_ones++)
        array_each (bank, &banks)
            if (variable_is_bank(bank->variable) && (bank->count > LONG_BANK) == long_ones)
                add_bank(sheet, pane, view, *bank);
    if (!whole) array_keep(row, &sheet->rows, row->interest > EMPTY || row->is_best);
}

/* Each bank keeps its best row before any has a second, unless that one is watched or has changed. */
static int worth(const FlagRow *row)
{
    return row->interest >= WATCHED ? 2 * (int)row->interest + row->is_best
                                    : (int)row->interest + 2 * row->is_best;
}

static void keep_best(Sheet *sheet, size_t room)
{
    while (sheet->rows.count > room) {
        FlagRow *worst = sheet->rows.items;
        array_each (row, &sheet->rows)
            if (worth(row) < worth(worst) || (worth(row) == worth(worst) && !row->is_best)) worst = row;
        if (sheet->is_list && !worst->is_best) worst[-1].left_out = worst->count + worst->left_out;
        array_remove(&sheet->rows, (size_t)(worst - sheet->rows.items));
    }
}

static Need measure(Pane *pane, const View *view)
{
    enum { LEAST = 4, BESIDE_OTHERS = 8, IN_A_BAND = 24, BAND_WIDTH = 72 };
    Sheet *sheet = pane->state;
    read_banks(sheet, pane, view, false);
    int rows = MAX((int)sheet->rows.count, 1),
        most = pane->area.width < BAND_WIDTH ? BESIDE_OTHERS : IN_A_BAND;
    return (Need){MIN(rows, LEAST), MIN(rows, most), rows > most};
}

static void prepare(Pane *pane, const View *view)
{
    Sheet *sheet = pane->state;
    bool whole = pane->focused || pane->filter.count;
    read_banks(sheet, pane, view, whole);
    if (!whole) keep_best(sheet, (size_t)pane->area.height);
    pane->row_count = (int)sheet->rows.count;

    /* The cursor starts on the stop's flag, or else on the best of the last bank. */
    const FlagRow *anchor = sheet->rows.items;
    array_each (row, &sheet->rows)
        if (row->is_best && anchor->interest < OF_STOP) anchor = row;
    if (sheet->rows.count) pane->anchor = (int)(anchor - sheet->rows.items);
    const Context *owner = contexts_find(&view->contexts, flags_owner(view));
    if (!owner || owner->in_background) return;
    const char *name = view_context_name(view, owner);
    if (name == owner->role)
        text_printf(&pane->subtitle, "with those of 0x%02x", owner->id);
    else
        text_printf(&pane->subtitle, "with those of %s", name);
}

static void add_cell(const View *view, const Flag *flag, Line *line)
{
    bool on = memory_peek(view->machine, flag->place), watched = place_is_watched(view->machine, flag->place);
    const char *cell = glyph(watched ? (on ? GLYPH_WATCHED_ON : GLYPH_WATCHED_OFF)
                             : on    ? GLYPH_ON
                                     : GLYPH_OFF);
    line_about_span(line, view, &flag->span);
    line_add(line, view_item_style(view, &flag->span, flag->place, on ? STYLE_PLAIN : STYLE_QUIET),
             place_is_known(view->machine, flag->place) ? cell : "?");
}

static Style label_style(const View *view, const Flag *flag)
{
    return view_item_style(view, &flag->span, flag->place,
                           flag->interest == OF_STOP ? STYLE_ALERT : STYLE_NAME);
}

static void fill_list(const View *view, const FlagRow *row, const Flag *flags, Line *line)
{
    for (const Flag *flag = flags; flag < flags + row->count; flag++) {
        SCOPED Text label = {0};
        add_label(view, flag, &label);
        line_pad(line, BANK_WIDTH);
        add_cell(view, flag, line);
        line_add(line, label_style(view, flag), text_string(&label));
        line_end_subject(line);
    }
    if (row->left_out) line_printf(line, STYLE_QUIET, " +%zu", row->left_out);
}

static void fill_grid(const View *view, const FlagRow *row, const Flag *flags, Line *line)
{
    SCOPED Text text = {0};
    kind_add_number(&text, flags->span.variable->kind, flags->span.first);
    line_pad(line, BANK_WIDTH);
    line_printf(line, STYLE_QUIET, "%5s", text_string(&text));
    for (size_t i = 0; i < row->count; i++) {
        if (i % 4 == 0) line_add(line, STYLE_PLAIN, " ");
        add_cell(view, &flags[i], line);
        line_end_subject(line);
    }
    line_add(line, STYLE_PLAIN, " ");
    for (Interest level = OF_STOP; level >= SET; level--) {
        for (const Flag *flag = flags; flag < flags + row->count; flag++) {
            if (flag->interest != level || (level == SET && !flag->is_named)) continue;
            text_truncate(&text, 0);
            symbols_add_name(&view->machine->program->symbols, &text, flag->span.variable->kind,
                             flag->span.first, EVERY_SCENE);
            line_add(line, STYLE_PLAIN, " ");
            line_add(line, label_style(view, flag), text_string(&text));
        }
    }
}

static void fill_row(Pane *pane, const View *view, int index, Line *line)
{
    const Sheet *sheet = pane->state;
    const FlagRow *row = &sheet->rows.items[index];
    const Flag *flags = &sheet->flags.items[row->first];
    if (!sheet->is_list || row->is_best) line_add(line, STYLE_PLAIN, flags->span.variable->name);
    (sheet->is_list ? fill_list : fill_grid)(view, row, flags, line);
}

static void close_sheet(void *state)
{
    Sheet *sheet = state;
    array_free(&sheet->flags);
    array_free(&sheet->rows);
}

const PaneType flags_pane = {"flags", "Flags",  "none is set", sizeof(Sheet), has_banks,
                             prepare, fill_row, close_sheet,   measure};
