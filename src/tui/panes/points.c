/* The breakpoints, watchpoints and catchpoints, with their hit counts. */
#include "tui/panes/panes.h"

static void prepare(Pane *pane, const View *view)
{
    pane->row_count = (int)view->debugger->points.all.count;
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const Point *point = &view->debugger->points.all.items[row];
    bool was_hit = false;
    array_each (hit, &view->debugger->hits)
        was_hit |= hit->id == point->id;
    line_subject(line, ABOUT_POINT, "%d", point->id);
    line_add(line, STYLE_ALERT, glyph(point->enabled ? GLYPH_BREAKPOINT : GLYPH_DISABLED));
    line_printf(line, STYLE_STRONG, "%s", was_hit ? glyph(GLYPH_CURRENT) : " ");

    SCOPED Text subject = {0};
    point_add_subject(view->machine, point, &subject);
    line_printf(line, point->enabled ? STYLE_PLAIN : STYLE_QUIET, "%d %s %s", point->id,
                point->trace ? "trace" : point_kind_word(point), text_string(&subject));
    if (point->condition) line_printf(line, STYLE_NAME, " if %s", expr_text(point->condition));
    line_printf(line, STYLE_QUIET, "  %llu hit%s", (unsigned long long)point->hits,
                plural((int64_t)point->hits));
}

const PaneType points_pane = {
    "breakpoints", "Breakpoints",           "none; try `break`, `watch` or `catch`", 0, NULL, prepare,
    fill_row,      .measure = pane_fit_rows};
