/* The newest engine calls, up to the present moment. */
#include "debug/recall.h"
#include "tui/panes/panes.h"

enum { ROW_LIMIT = CALL_LOG_WINDOW / 4, FRAME_WIDTH = 7, NAME_WIDTH = 12 };

static void ignore_call(void *data, const Call *call)
{
}

static void prepare(Pane *pane, const View *view)
{
    uint64_t total = view->machine->clock.calls;
    pane->row_count = (int)MIN(total, ROW_LIMIT);

    /* After a long way back, the log's window holds calls of the future. A replay fills it again. */
    if (!view->debugger->running)
        recall_calls(view->debugger, total - (uint64_t)pane->row_count + 1, total, ignore_call, NULL, NULL,
                     IGNORED);
    if (total > ROW_LIMIT)
        text_printf(&pane->subtitle, "last %d of %llu", ROW_LIMIT, (unsigned long long)total);
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const Machine *machine = view->machine;
    const Call *call =
        call_log_find(machine->log, machine->clock.calls - (uint64_t)(pane->row_count - 1 - row));
    if (!call) return;
    bool fresh = view->before && call->ordinal > view->before->clock.calls;
    line_about_location(line, view, call->site.at);
    line_printf(line, fresh ? STYLE_STRONG : STYLE_QUIET, "%s%5llu ", fresh ? "+" : " ",
                (unsigned long long)call->frame);

    SCOPED Text text = {0};
    if (call->site.context != NO_CONTEXT)
        line_add_within(line, STYLE_NAME, view_site_name(view, &call->site), NAME_WIDTH);
    line_pad(line, pane->area.width >= 56 ? FRAME_WIDTH + NAME_WIDTH + 1 : 0);
    call_add_text(call, &machine->program->symbols, &text);
    line_add_code(line, text_string(&text), STYLE_PLAIN);
}

static Need measure(Pane *pane, const View *view)
{
    return (Need){3, 6, true};
}

const PaneType calls_pane = {"calls",  "Engine calls",     "none yet",         0, NULL, prepare,
                             fill_row, .measure = measure, .follows_end = true};
