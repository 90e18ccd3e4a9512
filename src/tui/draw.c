/* The whole screen: the title bar, the panes in their frames, the prompt and the hints. */
#include "game/engine.h"
#include "tui/screen.h"

static void draw_title(const Screen *screen, Line *line)
{
    const Session *session = screen->session;
    const Debugger *debugger = session_debugger(session);
    const Clock *now = &debugger->machine->clock;
    char clock[96];
    bool in_past = debugger->target->has_history && now->moment < debugger->history.end.moment;
    FORMAT(clock, "  frame %llu  step %llu", (unsigned long long)now->frame, (unsigned long long)now->step);
    if (in_past)
        format_into(clock + strlen(clock), sizeof clock - strlen(clock), " of %llu",
                    (unsigned long long)debugger->history.end.step);

    line_add(line, STYLE_BAR, COLS >= 100 ? " scenedbg " : "");
    for (size_t i = 0; i < session->tabs.count; i++) {
        const Machine *machine = session->tabs.items[i]->debugger->machine;
        int scene = machine_scene(machine);
        bool selected = i == session->selected;
        if (!selected && COLS < 100) continue;
        EngineStatus engine = machine_engine(machine);
        line_printf(line, STYLE_BAR, " %s%zu %s: %s%s%s", selected ? "[" : "", i + 1, machine->game->name,
                    scene == NOWHERE ? path_name(machine->program->title)
                                     : program_scene(machine->program, scene)->name,
                    engine.is_game                          ? " on the game's code"
                    : machine->from_state || engine.left_at ? " on the stub"
                                                            : "",
                    selected ? "]" : "");
    }
    line_printf(line, STYLE_BAR, "  %.*s", (int)strcspn(text_string(&screen->status), "\n"),
                text_string(&screen->status));
    int clock_width = COLS >= 60 ? (int)strlen(clock) + 1 : 0;
    line_draw(line, (Placement){0, 0, COLS - clock_width, .fill = STYLE_BAR});
    line_clear(line);
    line_add(line, STYLE_BAR, clock);
    line_draw(line, (Placement){0, COLS - clock_width, clock_width, .fill = STYLE_BAR});
}

/* Each pane has a rule above it and one on its left. Where they meet is worked out on a grid of edges. */
static void draw_rules(const Screen *screen, Line *line)
{
    SCOPED uint8_t *edges = allocate((size_t)LINES + 1, (size_t)COLS + 1);
    size_t pitch = (size_t)COLS + 1;
    array_each (pane, &screen->panes) {
        const Rectangle *area = &pane->area;
        if (area->height == 0) continue;
        uint8_t *corner = edges + (size_t)(area->y - 1) * pitch + area->x;
        for (int x = area->x ? -1 : 0; x < area->width; x++) {
            corner[x] |= EDGE_RIGHT;
            corner[x + 1] |= EDGE_LEFT;
        }
        for (int y = 0; area->x && y <= area->height; y++) {
            (corner - 1)[(size_t)y * pitch] |= EDGE_DOWN;
            (corner - 1)[(size_t)(y + 1) * pitch] |= EDGE_UP;
        }
    }
    for (int y = 1; y < LINES - 2; y++) {
        for (int x = 0; x < COLS; x++) {
            line_clear(line);
            int start = x;
            for (; x < COLS && edges[(size_t)y * pitch + (size_t)x]; x++)
                line_add(line, STYLE_QUIET, box_glyph(edges[(size_t)y * pitch + (size_t)x]));
            line_draw(line, (Placement){y, start, x - start});
        }
    }
}

static void draw_heading(const Screen *screen, const Pane *pane, const View *view, Line *line)
{
    line_clear(line);
    line_printf(line, pane->focused ? STYLE_BAR : STYLE_STRONG, pane->focused ? "[%s]" : " %s ",
                pane->type->title);
    for (size_t i = 0; view->debugger != session_debugger(screen->session) && i < screen->session->tabs.count;
         i++)
        if (screen->session->tabs.items[i]->debugger == view->debugger)
            line_printf(line, STYLE_PLAIN, "(machine %zu) ", i + 1);
    if (pane->subtitle.count)
        line_printf(line, STYLE_PLAIN, "%s%s ", pane->focused ? " " : "", text_string(&pane->subtitle));
    if (pane->filter.count || (pane->focused && screen->searching))
        line_printf(line, STYLE_WATCHED, " /%s ", text_string(&pane->filter));
    line_draw(line, (Placement){pane->area.y - 1, pane->area.x + 1, MIN(line->width, pane->area.width - 1)});
}

static void draw_panes(Screen *screen, Line *line)
{
    View view = {0};
    array_each (pane, &screen->panes) {
        if (pane->area.height == 0) continue;
        screen_update_view(screen, pane, &view);
        pane_prepare(pane, &view);
        pane_draw(pane, &view);
        draw_heading(screen, pane, &view, line);
    }
    view_free(&view);
}

/* Returns the cursor's column. */
static int draw_prompt(const Screen *screen, int y, Line *line)
{
    SCOPED_BY(prompt_line_free) PromptLine typed = prompt_line(screen->prompt);
    line_clear(line);
    if (typed.search.count)
        line_printf(line, STYLE_WATCHED, "(%s) ", text_string(&typed.search));
    else
        line_add(line, screen->focus ? STYLE_QUIET : STYLE_STRONG,
                 screen->question              ? screen->question
                 : screen->session->collecting ? "> "
                                               : PROMPT_TEXT);
    line_add(line, STYLE_PLAIN, text_string(&typed.before));
    int cursor = line->width, scroll = MAX(cursor - COLS + 2, 0);
    line_add(line, STYLE_PLAIN, text_string(&typed.after));
    if (screen->focus && !screen->busy && !screen_picks_scene(screen) && prompt_is_empty(screen->prompt))
        line_printf(line, STYLE_QUIET, "keys go to the %s pane; Esc or : to type a command",
                    screen->focus->type->title);
    line_draw(line, (Placement){y, 0, COLS, COLS > 1 ? scroll : cursor});
    return cursor - scroll;
}

void screen_draw(Screen *screen)
{
    SCOPED_BY(line_free) Line line = {0};
    attr_set(A_NORMAL, 0, NULL);
    erase();
    if (screen->measured_rows != LINES || screen->measured_columns != COLS) screen_measure(screen, true);
    screen_lay_out(screen);
    if (LINES > 1) draw_title(screen, &line);
    draw_rules(screen, &line);
    draw_panes(screen, &line);

    int prompt_row = LINES > 2 ? LINES - 2 : LINES - 1;
    line_clear(&line);
    screen_add_hints(screen, &line);
    if (LINES > 2) line_draw(&line, (Placement){LINES - 1, 0, COLS});
    move(prompt_row, MIN(draw_prompt(screen, prompt_row, &line), COLS - 1));
    curs_set(!screen->focus || screen_picks_scene(screen));
    refresh();
    screen->drawn_at = milliseconds_now();
}
