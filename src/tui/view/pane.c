#include "tui/view/pane.h"

#include "base/match.h"
#include "base/utf8.h"
#include "expr/location.h"
#include "tui/view/terminal.h"

#include <ctype.h>

enum { FILTER_ROW_LIMIT = 20000, MARGIN = 3 };

void pane_open(Pane *pane, const PaneType *type)
{
    *pane = (Pane){type, allocate(1, type->state_size)};
}

void pane_close(Pane *pane)
{
    if (pane->type->close) pane->type->close(pane->state);
    free(pane->state);
    array_free(&pane->subtitle);
    array_free(&pane->filter);
    array_free(&pane->matches);
}

static int shown_count(const Pane *pane)
{
    return pane->filter.count ? (int)pane->matches.count : pane->row_count;
}

/* Whether the word that ends at `bracket` is the name of a bank of flags. */
static bool follows_bank(const MachineType *tables, const char *text, const char *bracket)
{
    const char *start = bracket;
    while (start > text && isalpha((uint8_t)start[-1]))
        start--;
    char name[32];
    FORMAT(name, "%.*s", (int)(bracket - start), start);
    const Variable *bank = variable_named(tables->variables, name);
    if (!bank) bank = variable_named(tables->structs->fields, name);
    return bank && variable_is_bank(bank);
}

/* A flag that a row merely mentions is a subject too. */
static void add_mentioned_flags(const MachineType *tables, Line *line)
{
    array_each (subject, &line->subjects)
        if (subject->about == ABOUT_FLAG) return;
    const char *text = text_string(&line->text);
    for (const char *at = text, *end; (at = strchr(at, '[')) && (end = strchr(at, ']')); at++) {
        if (!follows_bank(tables, text, at)) continue;
        while (at > text && (isalnum((uint8_t)at[-1]) || strchr("_[].", at[-1])))
            at--;
        Subject *flag = line_subject(line, ABOUT_FLAG, "%.*s", (int)(end + 1 - at), at);
        flag->first_column = line->width - utf8_width(at);
        flag->end_column = line->width - utf8_width(end + 1);
        at = end;
    }
}

static void fill(Pane *pane, const View *view, int shown, Line *line)
{
    line_clear(line);
    if (shown >= 0 && shown < shown_count(pane))
        pane->type->fill_row(pane, view, pane->filter.count ? pane->matches.items[shown] : shown, line);
    if (pane->focused && shown == pane->row) add_mentioned_flags(view->machine->type, line);
}

/* The first subject that is called so, in a row such as a grid, which does not spell it; or NOWHERE. */
static int find_subject(const Line *line, const char *words)
{
    array_each (subject, &line->subjects)
        if (subject->about == ABOUT_FLAG &&
            (find_any_case(subject->text, words) || find_any_case(subject->detail, words)))
            return (int)(subject - line->subjects.items);
    return NOWHERE;
}

static void apply_filter(Pane *pane, const View *view)
{
    SCOPED_BY(line_free) Line line = {0};
    pane->matches.count = 0;
    for (int row = 0; row < MIN(pane->row_count, FILTER_ROW_LIMIT); row++) {
        line_clear(&line);
        pane->type->fill_row(pane, view, row, &line);
        int item = find_subject(&line, text_string(&pane->filter));
        if (item != NOWHERE && !pane->browsing && pane->matches.count == 0) pane->item = item;
        if (item != NOWHERE || find_any_case(text_string(&line.text), text_string(&pane->filter)))
            array_push(&pane->matches, row);
    }
    pane->anchor = 0;
}

Need pane_measure(Pane *pane, const View *view)
{
    return pane->type->measure ? pane->type->measure(pane, view) : (Need){3, 10, true};
}

Need pane_fit_rows(Pane *pane, const View *view)
{
    enum { LEAST = 3 };
    Pane unbounded = {
        pane->type, pane->state, {.height = INT16_MAX, .width = pane->area.width}, .browsing = true};
    pane->type->prepare(&unbounded, view);
    array_free(&unbounded.subtitle);
    return (Need){CLAMP(unbounded.row_count, 1, LEAST), MAX(unbounded.row_count, 1), false};
}

void pane_prepare(Pane *pane, const View *view)
{
    pane->anchor = 0;
    text_truncate(&pane->subtitle, 0);
    pane->type->prepare(pane, view);
    if (pane->filter.count) apply_filter(pane, view);

    int count = shown_count(pane), height = MAX(pane->area.height, 1);
    if (!pane->browsing) pane->row = pane->type->follows_end ? count - 1 : pane->anchor;
    pane->row = CLAMP(pane->row, 0, count - 1);
    int margin = pane->browsing || pane->type->scrolls_itself ? 0 : MIN(MARGIN, (height - 1) / 2);
    bool far_away = pane->row < pane->top - margin || pane->row >= pane->top + height + margin;
    if (far_away && !pane->browsing) pane->top = pane->row - height / 3;
    pane->top = CLAMP(pane->top, pane->row + margin - height + 1, pane->row - margin);
    pane->top = CLAMP(pane->top, 0, count - height);
}

static const Subject *subject_at_cursor(Pane *pane, const Line *line)
{
    if (line->subjects.count == 0) return NULL;
    return &line->subjects.items[CLAMP(pane->item, 0, (int)line->subjects.count - 1)];
}

void pane_draw(Pane *pane, const View *view)
{
    SCOPED_BY(line_free) Line line = {0};
    const Rectangle *area = &pane->area;
    for (int i = 0; i < area->height; i++) {
        fill(pane, view, pane->top + i, &line);
        if (i == 0 && shown_count(pane) == 0)
            line_printf(&line, STYLE_QUIET, " %s",
                        pane->filter.count ? "nothing matches" : pane->type->when_empty);
        Placement placement = {area->y + i, area->x, area->width, pane->type->pans_itself ? 0 : pane->pan};
        if (pane->focused && pane->top + i == pane->row && shown_count(pane)) {
            const Subject *subject = line.subjects.count > 1 ? subject_at_cursor(pane, &line) : NULL;
            placement.cursor_from = subject ? subject->first_column : 0;
            placement.cursor_to = subject ? subject->end_column : INT16_MAX;
        }
        line_draw(&line, placement);
    }
}

bool pane_subject(Pane *pane, const View *view, Subject *subject)
{
    SCOPED_BY(line_free) Line line = {0};
    fill(pane, view, pane->row, &line);
    const Subject *found = subject_at_cursor(pane, &line);
    if (found) *subject = *found;
    return found;
}

void pane_move(Pane *pane, int rows)
{
    pane->browsing = true;
    pane->row = CLAMP(pane->row + rows, 0, shown_count(pane) - 1);
}

void pane_scroll(Pane *pane, int rows)
{
    pane->browsing = true;
    pane->top = CLAMP(pane->top + rows, 0, shown_count(pane) - pane->area.height);
    pane->row = CLAMP(pane->row, pane->top, pane->top + pane->area.height - 1);
}

int pane_overhang(Pane *pane, const View *view)
{
    SCOPED_BY(line_free) Line line = {0};
    int widest = 0;
    for (int i = 0; i < pane->area.height; i++) {
        fill(pane, view, pane->top + i, &line);
        widest = MAX(widest, line.width);
    }
    return MAX(widest - pane->area.width - pane->pan, 0);
}

void pane_move_sideways(Pane *pane, const View *view, int direction)
{
    SCOPED_BY(line_free) Line line = {0};
    fill(pane, view, pane->row, &line);
    int count = (int)line.subjects.count, item = MIN(pane->item, count - 1) + direction;
    pane->browsing = true;
    if (item >= 0 && item < count)
        pane->item = item;
    else if (pane->type->pans_itself)
        pane->pan += direction;
    else
        pane->pan = CLAMP(pane->pan + direction * MAX(pane->area.width / 4, 1), 0,
                          pane->pan + pane_overhang(pane, view));
}

bool pane_point(Pane *pane, const View *view, int y, int x)
{
    int row = pane->top + y - pane->area.y, item = 0;
    if (row < pane->top || row >= shown_count(pane)) return false;
    SCOPED_BY(line_free) Line line = {0};
    fill(pane, view, row, &line);
    array_each (subject, &line.subjects)
        if (subject->first_column <= x - pane->area.x) item = (int)(subject - line.subjects.items);
    bool again = pane->focused && row == pane->row && item == pane->item;
    pane->browsing = true;
    pane->row = row;
    pane->item = item;
    return again;
}

bool view_changed(const View *view, Place place, int64_t *old)
{
    *old = view->before ? snapshot_peek(view->before, place) : 0;
    return view->before && *old != memory_peek(view->machine, place);
}

Style view_style(const View *view, Place place, Style otherwise)
{
    return view_item_style(view, &(Span){0}, place, otherwise);
}

bool view_item_changed(const View *view, const Span *item, Place place, int64_t *old)
{
    if (item->owner != view->machine->type->structs) return view_changed(view, place, old);
    const Baseline *before = view->structs_before;
    if (!before || !baseline_had_context(before, view->machine, (int)item->id)) return false;
    *old = snapshot_peek(before->state, place);
    return *old != memory_peek(view->machine, place);
}

Style view_item_style(const View *view, const Span *item, Place place, Style otherwise)
{
    int64_t old = 0;
    return view_item_changed(view, item, place, &old) ? STYLE_CHANGED
           : place_is_watched(view->machine, place)   ? STYLE_WATCHED
                                                      : otherwise;
}

void line_about_span(Line *line, const View *view, const Span *span)
{
    const Variable *variable = span->variable;
    bool is_flag = variable_is_bank(variable);
    SCOPED Text text = {0};
    span_add_expression(span, &text);
    Subject *subject = line_subject(line, is_flag ? ABOUT_FLAG : ABOUT_VALUE, "%s", text_string(&text));

    const Symbols *symbols = &view->machine->program->symbols;
    int64_t id = 0;
    Kind kind = span_symbol_id(span, &id);
    int scene = machine_scene(view->machine);
    const Symbol *symbol = symbols_find(symbols, kind, id, scene);
    const char *meaning = symbols_comment(symbols, kind, id, scene);
    if (!meaning) meaning = symbol ? symbol->meaning : !is_flag && variable->meaning ? variable->meaning : "";
    FORMAT(subject->detail, "%s%s%s", symbol ? symbol->name : "", symbol && *meaning ? ": " : "", meaning);
}

void line_about_location(Line *line, const View *view, Location location)
{
    if (location.record == NOWHERE) return;
    SCOPED Text text = {0};
    location_add_text(view->machine, location, &text);
    line_subject(line, ABOUT_LOCATION, "%s", text_string(&text));
}

void line_add_code(Line *line, const char *code, Style style)
{
    for (size_t length; *code; code += length) {
        length = strcspn(code, *code == '@' ? " " : "\"");
        if (*code == '"') {
            for (length = 1; code[length] && code[length] != '"';)
                length += code[length] == '\\' && code[length + 1] ? 2 : 1;
            length += code[length] != '\0';
        }
        line_printf(line,
                    *code == '"'   ? STYLE_STRING
                    : *code == '@' ? STYLE_CROSS
                                   : style,
                    "%.*s", (int)length, code);
    }
}

static const char *title_or(const View *view, Location at, const char *name)
{
    const Program *program = view->machine->program;
    const Record *record = program_record(program, at);
    return record && record->title && *record->title && !program_record_name(program, at) &&
                   terminal_is_utf8()
               ? record->title
               : name;
}

const char *view_site_name(const View *view, const Site *site)
{
    return title_or(view, site->at, site_name(view->machine, site));
}

const char *view_context_name(const View *view, const Context *context)
{
    const char *name = context_name(view->machine, context);
    return name == context->role ? title_or(view, context->at, name) : name;
}
