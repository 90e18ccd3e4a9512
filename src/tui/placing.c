/* Where the panes go: the layout's arrangement, with a guest, a zoomed pane or a long reply over it. */
#include "tui/panes/panes.h"
#include "tui/screen.h"

enum { TITLE_ROWS = 1, PROMPT_ROWS = 2 };

Part *screen_arrangement(Screen *screen)
{
    return layout_arrangement(&screen->layout, &screen->panes, session_debugger(screen->session));
}

void screen_invite(Screen *screen, Pane *pane)
{
    array_each (each, &screen->layout.used)
        array_keep(part, &each->root.parts, !part->is_guest);
    screen->guest = pane;
}

/* A guest has a band of its own, above the last one. */
static void seat_guest(const Screen *screen, Part *root)
{
    if (!screen->guest || arrangement_find(root, screen->guest)) return;
    Part last = *array_last(&root->parts);
    *array_last(&root->parts) = (Part){screen->guest, .is_guest = true};
    array_push(&root->parts, last);
}

static bool has_something_to_show(const Screen *screen, const Pane *pane)
{
    const Debugger *shown = screen_debugger_for(screen, pane->type);
    return shown == session_debugger(screen->session) ||
           (shown && (pane->type->visits || pane == screen->guest));
}

/* A pane that the user has asked for is shown even if it is empty. Beyond a few rows, it takes its turn with
 * the others. */
static Need need_of_guest(Need need)
{
    enum { USUAL_ROWS = 8 };
    int most = (LINES - TITLE_ROWS - PROMPT_ROWS) * 2 / 5, rows = CLAMP(need.wanted, 1, most);
    return (Need){MIN(rows, USUAL_ROWS), rows, false};
}

void screen_measure(Screen *screen, bool afresh)
{
    screen->measured_rows = LINES;
    screen->measured_columns = COLS;

    /* A first, rough layout tells each pane its width. */
    array_each (pane, &screen->panes)
        pane->need = (Need){1, has_something_to_show(screen, pane), true};
    screen_lay_out(screen);
    SCOPED_BY(view_free) View view = {0};
    array_each (pane, &screen->panes) {
        const Part *part = arrangement_find(screen_arrangement(screen), pane);
        if (afresh) pane->most_needed = (Need){0};
        if (!part) pane->need = (Need){0};
        if (!pane->need.wanted) continue;
        screen_update_view(screen, pane, &view);
        Need now = pane_measure(pane, &view), *most = &pane->most_needed;
        *most = (Need){MAX(most->least, now.least), MAX(most->wanted, now.wanted), most->grows || now.grows};
        pane->need = *most;
        if (pane == screen->guest)
            pane->need = part->is_guest ? need_of_guest(*most)
                                        : (Need){MAX(most->least, 1), MAX(most->wanted, 1), most->grows};
    }
    screen_lay_out(screen);
}

/* It covers the panes instead of squeezing them, so that they stay where the eye left them. */
static void cover(Screen *screen, Pane *top, Rectangle frame)
{
    array_each (pane, &screen->panes)
        pane->area.height = CLAMP(frame.y - pane->area.y, 0, pane->area.height);
    if (frame.height > 1) top->area = (Rectangle){frame.y + 1, 0, frame.height - 1, frame.width};
}

void screen_lay_out(Screen *screen)
{
    Pane *output = screen_pane(screen, &output_pane);
    array_each (pane, &screen->panes) {
        pane->area = (Rectangle){0};
        pane->stays = pane == output || pane == screen->guest || pane->type == &dialogue_pane;
    }
    if (screen->zoomed && !screen_debugger_for(screen, screen->zoomed->type)) screen->zoomed = NULL;
    Part *root = screen_arrangement(screen);
    int rows = LINES - TITLE_ROWS - PROMPT_ROWS;
    seat_guest(screen, root);
    arrangement_place(root, (Rectangle){TITLE_ROWS, 0, rows, COLS});

    const PaneType *offer =
        screen->guest == screen_pane(screen, &bytecode_pane) ? NULL : screen_offer(screen);
    Pane *only = screen->zoomed ? screen->zoomed : offer ? screen_pane(screen, offer) : NULL;
    int output_rows = MIN(output->area.height + 1, rows / 2);
    if (screen->reply_shown)
        output_rows = MAX(output_rows, (int)(screen->output.count - screen->reply_start) + 1);
    output_rows = MIN(output_rows, rows);
    if (only) cover(screen, only, (Rectangle){TITLE_ROWS, 0, rows, COLS});
    if (only != output && (only || screen->reply_shown))
        cover(screen, output, (Rectangle){TITLE_ROWS + rows - output_rows, 0, output_rows, COLS});
}

bool screen_shows_dialogue(Screen *screen)
{
    Pane *dialogue = screen_pane(screen, &dialogue_pane);
    const Part *part = arrangement_find(screen_arrangement(screen), dialogue);
    if (screen->zoomed) return screen->zoomed == dialogue;
    return part && (part->frame.height || !dialogue->need.wanted);
}
