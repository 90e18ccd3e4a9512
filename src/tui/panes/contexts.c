/* Every context, with what it waits for. The caller and the target of a prefixed instruction are marked. */
#include "expr/location.h"
#include "tui/panes/panes.h"

typedef struct {
    IntList order; /* those that are doing something come first, as a town has ninety */
    int name_width;
} Roster;

static bool is_prominent(const View *view, const Context *context)
{
    return context->state != CONTEXT_IDLE || context->doing[0] || context->id == view->debugger->context ||
           context->id == view->target;
}

static void prepare(Pane *pane, const View *view)
{
    Roster *roster = pane->state;
    bool crowded = (int)view->contexts.count > pane->area.height;
    roster->order.count = 0;
    roster->name_width = 0;
    for (int pass = 0; pass < 2; pass++) {
        array_each (context, &view->contexts) {
            if ((crowded && !is_prominent(view, context)) != pass) continue;
            if (context->id == view->debugger->context) pane->anchor = (int)roster->order.count;
            roster->name_width = MAX(roster->name_width, (int)strlen(context_name(view->machine, context)));
            array_push(&roster->order, (int)(context - view->contexts.items));
        }
    }
    pane->row_count = (int)roster->order.count;
    if (crowded) text_printf(&pane->subtitle, "%d", pane->row_count);
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const Roster *roster = pane->state;
    const Context *context = &view->contexts.items[roster->order.items[row]];
    bool selected = context->id == view->debugger->context, targeted = context->id == view->target;
    line_subject(line, ABOUT_CONTEXT, "0x%02x", context->id);
    line_printf(line, targeted ? STYLE_CROSS : STYLE_STRONG, "%s ",
                selected   ? glyph(GLYPH_CURRENT)
                : targeted ? glyph(GLYPH_TARGET)
                           : " ");
    line_printf(line, selected ? STYLE_STRONG : STYLE_PLAIN, "0x%02x ", context->id);
    line_add(line, targeted ? STYLE_CROSS : STYLE_NAME, context_name(view->machine, context));
    line_pad(line, 8 + MIN(roster->name_width, 16));

    SCOPED Text location = {0};
    int state_column = line->width + 12;
    if (context->at.record != NOWHERE) location_add_text(view->machine, context->at, &location);
    line_add(line, STYLE_PLAIN, text_string(&location));
    line_pad(line, state_column);

    bool idle = context->state == CONTEXT_IDLE;
    if (context->waits_for[0] && !idle)
        line_printf(line, STYLE_PLAIN, "waits for %s", context->waits_for);
    else if (!idle || !context->doing[0])
        line_add(line, idle ? STYLE_QUIET : STYLE_PLAIN, context_state_word(context->state));
    if (context->doing[0]) line_printf(line, STYLE_CROSS, "%s%s", idle ? "" : "; ", context->doing);
}

const PaneType contexts_pane = {"contexts", "Contexts", "no script is running", sizeof(Roster), NULL,
                                prepare,    fill_row,   release_block};
