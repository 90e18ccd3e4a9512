/* What commands have said. A line that names a location can be followed to it. */
#include "expr/location.h"
#include "tui/panes/panes.h"
#include "tui/view/terminal.h"

static void prepare(Pane *pane, const View *view)
{
    pane->row_count = (int)view->output->count;
}

static void find_location(const View *view, const char *text, Line *line)
{
    Scope scope = debugger_scope(view->debugger);
    for (size_t length; *(text += strspn(text, " ")); text += length) {
        length = strcspn(text, " ");
        char word[64];
        FORMAT(word, "%.*s", (int)length - (strchr(":,.;", text[length - 1]) != NULL), text);
        Location location;
        if (!strpbrk(word, "[:") || !location_parse(&scope, NO_LOCATION, word, &location, IGNORED)) continue;
        line_about_location(line, view, location);
        return;
    }
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const OutputLine *said = &view->output->items[row];
    if (pane->focused && (row == pane->row || pane->filter.count)) find_location(view, said->text, line);
    line_add(line, said->style, said->text);
}

/* A command and its stop take three rows. A longer reply covers the other panes for a while. */
static Need measure(Pane *pane, const View *view)
{
    int rows = CLAMP(LINES / 8 - (LINES > 32), 1, 8);
    return (Need){rows, rows, false};
}

const PaneType output_pane = {"output",           "Output",           "", 0, NULL, prepare, fill_row,
                              .measure = measure, .follows_end = true};
