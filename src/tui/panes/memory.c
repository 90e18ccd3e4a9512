/* Memory in hex, for 64 KiB around an address. */
#include "tui/panes/panes.h"

enum { WINDOW = 0x10000 };

static uint32_t bytes_per_row(const Pane *pane)
{
    return pane->area.width >= 76 ? 16 : pane->area.width >= 34 ? 8 : 4;
}

static uint32_t centre(const Pane *pane, const View *view)
{
    return pane->pinned ? pane->address : view->machine->type->memory_start;
}

static uint32_t window_start(const Pane *pane, const View *view)
{
    return view->machine->program->type->address_digits <= 4 ? 0 : (centre(pane, view) - WINDOW / 2) & ~15U;
}

static void prepare(Pane *pane, const View *view)
{
    uint32_t within = centre(pane, view) - window_start(pane, view);
    pane->row_count = (int)(WINDOW / bytes_per_row(pane));
    pane->anchor = (int)(within / bytes_per_row(pane));
    if (pane->pinned)
        text_printf(&pane->subtitle, "0x%0*x", view->machine->program->type->address_digits, pane->address);
    if (!pane->browsing) pane->item = (int)(within % bytes_per_row(pane));
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const Machine *machine = view->machine;
    uint32_t count = bytes_per_row(pane), address = window_start(pane, view) + (uint32_t)row * count;
    const Variable *bytes = span_of_memory(machine, 0, 1).variable;
    char characters[17] = "";
    line_printf(line, STYLE_QUIET, "%0*x", machine->program->type->address_digits, address);
    for (uint32_t i = 0; i < count; i++) {
        Place place;
        bool mapped = variable_place(machine, bytes, 0, address + i, &place),
             known = mapped && memory_known(machine, place.offset, 1);
        int value = known ? (int)memory_peek(machine, place) : 0;
        characters[i] = (char)(value >= ' ' && value < 0x7F ? value : '.');
        line_add(line, STYLE_STRONG,
                 pane->pinned && address + i == pane->address ? glyph(GLYPH_CURRENT) : " ");
        line_about_span(line, view, &(Span){bytes, NULL, 0, address + i, 1});
        if (known)
            line_printf(line, view_style(view, place, value ? STYLE_PLAIN : STYLE_QUIET), "%02x", value);
        else
            line_add(line, STYLE_QUIET, mapped ? "??" : "--");
        line_end_subject(line);
    }
    if (line->width + 1 + (int)count <= pane->area.width) line_printf(line, STYLE_QUIET, " %s", characters);
}

const PaneType memory_pane = {"memory", "Memory", "", 0, NULL, prepare, fill_row};
