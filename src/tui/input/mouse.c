/* The mouse: the wheel scrolls, a click focuses and a second one acts, and a divider can be dragged. */
#include "tui/input/input.h"
#include "tui/panes/panes.h"

enum { WHEEL_ROWS = 3, BREAKPOINT_MARGIN = 2, EVENTS_LIMIT = 8 };

/* Its heading counts as part of it. */
static Pane *pane_at(Screen *screen, int y, int x)
{
    array_each (pane, &screen->panes) {
        Rectangle area = pane->area;
        if (area.height && y >= area.y - 1 && y < area.y + area.height && x >= area.x &&
            x < area.x + area.width)
            return pane;
    }
    return NULL;
}

static void click(Screen *screen, int y, int x)
{
    Pane *pane = pane_at(screen, y, x);
    if (y >= LINES - 2) screen_focus(screen, NULL);
    if (!pane) return;
    SCOPED_BY(view_free) View view = screen_view(screen, pane);
    pane_prepare(pane, &view);
    bool in_margin =
        pane->type == &bytecode_pane && x < pane->area.x + BREAKPOINT_MARGIN && y >= pane->area.y;
    bool again = pane_point(pane, &view, y, x);
    screen_focus(screen, pane);
    if (in_margin)
        act_on_subject(screen, pane, 'b');
    else if (again && !act_on_subject(screen, pane, ENTER))
        act_on_subject(screen, pane, ' ');
}

static void turn_wheel(Screen *screen, int y, int x, int rows)
{
    Pane *pane = pane_at(screen, y, x);
    if (!pane) return;
    SCOPED_BY(view_free) View view = screen_view(screen, pane);
    pane_prepare(pane, &view);
    pane_scroll(pane, rows);
}

static void take_event(Screen *screen, MEVENT event)
{
    screen_lay_out(screen);
    Grip *grip = &screen->grip;
    if (event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED)) {
        turn_wheel(screen, event.y, event.x, event.bstate & BUTTON4_PRESSED ? -WHEEL_ROWS : WHEEL_ROWS);
    } else if (event.bstate & BUTTON1_PRESSED) {
        /* On a rule, it is a click only if the button comes up in the same place. */
        const Pane *pane = pane_at(screen, event.y, event.x);
        bool on_rule = event.y < LINES - 2 && (!pane || event.y < pane->area.y);
        *grip = (Grip){on_rule, event.y, event.x};
        if (!on_rule) click(screen, event.y, event.x);
    } else if (event.bstate & BUTTON1_RELEASED && grip->is_held) {
        grip->is_held = false;
        if (screen->zoomed || screen->reply_shown ||
            !arrangement_drag(screen_arrangement(screen), grip->y, grip->x, event.y, event.x))
            click(screen, grip->y, grip->x);
    }
}

/* Events that come close together share one key, and curses gives the newest first. */
void take_mouse(Screen *screen)
{
    MEVENT events[EVENTS_LIMIT];
    size_t count = 0;
    while (count < EVENTS_LIMIT && getmouse(&events[count]) == OK)
        count++;
    while (count)
        take_event(screen, events[--count]);
}
