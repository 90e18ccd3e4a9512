#include "tui/screen.h"

#include "game/saves.h"
#include "live/live.h"
#include "tui/panes/panes.h"

enum { OUTPUT_LINE_LIMIT = 20000 };

const PaneType *const pane_types[] = {
    &bytecode_pane,
    &contexts_pane,
    &context_pane,
    &flags_pane,
    &accumulator_pane,
    &variables_pane,
    &combatants_pane,
    &dialogue_pane,
    &calls_pane,
    &stage_pane,
    &timeline_pane,
    &memory_pane,
    &points_pane,
    &scenes_pane,
    &saves_pane,
    &output_pane,
    NULL,
};

Pane *screen_pane(Screen *screen, const PaneType *type)
{
    Pane *pane = screen->panes.items;
    while (pane->type != type)
        pane++;
    return pane;
}

Debugger *screen_debugger_for(const Screen *screen, const PaneType *type)
{
    Debugger *selected = session_debugger(screen->session);
    if (!type->suits || type->suits(selected)) return selected;
    array_each (tab, &screen->session->tabs)
        if (type->suits((*tab)->debugger)) return (*tab)->debugger;
    return NULL;
}

View screen_view(Screen *screen, const Pane *pane)
{
    Debugger *debugger = screen_debugger_for(screen, pane->type);
    View view = {screen->session, debugger, debugger->machine, .output = &screen->output,
                 .hurried = screen->hurried};
    bool is_selected = debugger == session_debugger(screen->session);
    if (is_selected && screen->baselines_of == session_tab(screen->session)->serial) {
        view.before = screen->before.state;
        view.structs_before = screen->before_hit.state ? &screen->before_hit : &screen->before;
    }
    view.contexts = machine_contexts(view.machine);
    view.attention = attention_of(debugger, &view.contexts, is_selected && screen->at_stop);
    return view;
}

void screen_update_view(Screen *screen, const Pane *pane, View *view)
{
    if (view->debugger == screen_debugger_for(screen, pane->type)) return;
    view_free(view);
    *view = screen_view(screen, pane);
}

void view_free(View *view)
{
    array_free(&view->contexts);
    array_free(&view->attention.links);
}

const PaneType *screen_offer(const Screen *screen)
{
    const Machine *machine = session_debugger(screen->session)->machine;
    if (machine_awaits_save(machine)) return &saves_pane;
    bool has_none = machine_scene(machine) == NOWHERE && !debugger_is_live(session_debugger(screen->session));
    return has_none && machine->program->has_archive ? &scenes_pane : NULL;
}

bool screen_picks_scene(const Screen *screen)
{
    return screen_offer(screen) == &scenes_pane;
}

void screen_focus(Screen *screen, Pane *pane)
{
    if (screen->focus && screen->focus != pane && !screen->focus->pinned) screen->focus->browsing = false;
    screen->focus = pane;
    screen->searching = false;
    if (pane && screen->zoomed) screen->zoomed = pane;
    if (pane && pane->type != &output_pane) screen->reply_shown = false;
    array_each (each, &screen->panes)
        each->focused = each == pane;
    screen_lay_out(screen);
    if (!pane || pane->area.height > 0) return;
    screen_invite(screen, pane);
    screen_measure(screen, false);
}

typedef ARRAY(Pane *) Tour;

static void add_placed_panes(const Part *whole, Tour *tour)
{
    if (whole->pane && whole->frame.height && !whole->is_guest && whole->pane->type != &output_pane)
        array_push(tour, whole->pane);
    array_each (part, &whole->parts)
        add_placed_panes(part, tour);
}

static size_t position_in(const Tour *tour, const Pane *pane)
{
    size_t index = 0;
    while (index < tour->count && tour->items[index] != pane)
        index++;
    return index;
}

/* The way round is the layout's panes, then the others, then the prompt. A reply that covers them comes
 * first. */
void screen_focus_next(Screen *screen, int direction)
{
    if (screen->reply_shown && !screen->focus) {
        screen_focus(screen, screen_pane(screen, &output_pane));
        return;
    }
    if (screen->focus && screen->focus == screen->guest) screen_invite(screen, NULL);
    screen_measure(screen, false);
    SCOPED Tour tour = {0};
    add_placed_panes(screen_arrangement(screen), &tour);
    array_each (pane, &screen->panes)
        if (position_in(&tour, pane) == tour.count && screen_debugger_for(screen, pane->type))
            array_push(&tour, pane);
    array_push(&tour, NULL);
    size_t next = position_in(&tour, screen->focus) + (direction > 0 ? 1 : tour.count - 1);
    screen_focus(screen, tour.items[next % tour.count]);
}

/* Prose is folded at the screen's edge. A table, which has runs of spaces, is left to scroll sideways. */
static size_t fold_length(const char *text, size_t length, int indent)
{
    bool gap = false;
    for (size_t i = 4; i + 1 < length && !gap; i++)
        gap = text[i] == ' ' && text[i + 1] == ' ';
    size_t room = (size_t)MAX(COLS - indent, 20), cut = room;
    if (length <= room || gap) return length;
    while (cut > 0 && text[cut] != ' ')
        cut--;
    return cut ? cut : length;
}

/* Where the lines start that the Output pane has room for. */
static const char *kept_part(const char *text)
{
    const char *at = text + strlen(text);
    for (int lines = 0; at > text; at--)
        if (at[-1] == '\n' && lines++ == OUTPUT_LINE_LIMIT * 2 / 3) break;
    return at;
}

void screen_say(Screen *screen, Style style, const char *text)
{
    Transcript *output = &screen->output;
    if (kept_part(text) > text)
        screen_say(screen, STYLE_ALERT,
                   "Only the end of this reply fits here; `scenedbg -b` prints all of it.");
    text = kept_part(text);
    while (*text) {
        const char *end = text + strcspn(text, "\n");
        int hanging = (int)MIN(strspn(text, " "), 4), indent = 0;
        do {
            size_t length = fold_length(text, (size_t)(end - text), indent);
            char *row = copy_formatted("%*s%.*s", indent, "", (int)length, text);
            array_push(output, (OutputLine){style, row});
            text += length + (text[length] != '\0');
            indent = hanging;
        } while (text < end);
        text = MAX(text, end + (*end != '\0'));
    }
    if (output->count <= OUTPUT_LINE_LIMIT) return;
    size_t dropped = output->count - OUTPUT_LINE_LIMIT * 3 / 4;
    for (size_t i = 0; i < dropped; i++)
        free(output->items[i].text);
    output->count -= dropped;
    memmove(output->items, output->items + dropped, output->count * sizeof *output->items);
    screen->reply_start -= MIN(screen->reply_start, dropped);
}

void screen_reveal_output(Screen *screen, bool from_start)
{
    Pane *output = screen_pane(screen, &output_pane);
    screen->reply_shown = false;
    screen_lay_out(screen);
    int lines = (int)(screen->output.count - screen->reply_start);
    screen->reply_shown = lines - 1 > output->area.height && (from_start || lines < LINES / 2);
    screen_lay_out(screen);
    output->browsing = from_start && lines > output->area.height + 1;
    output->top = output->row = (int)screen->reply_start;
    output->pan = 0;
    text_truncate(&output->filter, 0);
}
