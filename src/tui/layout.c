/* Where the panes go. A layout is a list of slots, in hundredths of the space above the Output pane. */
#include "tui/panes/panes.h"
#include "tui/screen.h"

typedef struct {
    const char *panes; /* the first of these that has something to show and is not yet placed */
    int left, top, right, bottom;
    bool spare; /* where a pane with no slot of its own appears */
} Slot;

typedef struct {
    int columns, rows; /* the least that it needs */
    int output_rows;
    Slot slots[12];
    const PaneType *around; /* if set, it is only for a machine that this pane suits */
} Plan;

/* clang-format off */
static const Plan layouts[] = {
    {170, 50, 10, {
        {"bytecode",                 0,  0,  47,  67},
        {"combatants",               0, 67,  75, 100, true},
        {"accumulator",             47,  0,  75,  30},
        {"contexts",                47, 30,  75,  35},
        {"calls",                   47, 35,  75,  67},
        {"variables",               75,  0, 100,  80},
        {"breakpoints",             75, 80, 100, 100},
    }, &accumulator_pane},
    {170, 50, 10, {
        {"bytecode",                 0,  0,  39,  62},
        {"flags memory",             0, 62,  39,  84},
        {"contexts",                39,  0,  76,  24},
        {"context",                 39, 24,  76,  52},
        {"calls",                   39, 52,  76,  84},
        {"stage scenes", 76,  0, 100,  40, true},
        {"accumulator memory",      76, 40, 100,  68},
        {"breakpoints",             76, 68, 100,  84},
        {"timeline scenes",          0, 84, 100, 100},
    }},
    {110, 32, 7, {
        {"bytecode",                 0,  0,  57,  64},
        {"combatants",               0, 64,  57, 100, true},
        {"accumulator",             57,  0, 100,  42},
        {"contexts",                57, 42, 100,  50},
        {"variables",               57, 50, 100,  80},
        {"calls",                   57, 80, 100, 100},
    }, &accumulator_pane},
    {110, 32, 7, {
        {"bytecode",                 0,  0,  52,  66},
        {"flags memory",             0, 66,  52, 100},
        {"contexts",                52,  0, 100,  24},
        {"accumulator context",     52, 24, 100,  47},
        {"stage context",52, 47, 100,  80, true},
        {"calls",                   52, 80, 100, 100},
    }},
    {72, 20, 5, {
        {"bytecode",                 0,  0,  58,  63},
        {"flags accumulator memory",58,  0, 100,  63},
        {"variables contexts",       0, 63, 100, 100, true},
    }},
    {0, 0, 4, {
        {"bytecode",                 0,  0, 100, 100, true},
    }},
};
/* clang-format on */

enum { TITLE_ROWS = 1, PROMPT_ROWS = 2 };

/* `frame` includes the rule above the pane and, unless it is at the screen's edge, the one on its left. */
static void place(Pane *pane, Rectangle frame)
{
    int rule = frame.x > 0;
    if (frame.height > 1 && frame.width > rule)
        pane->area = (Rectangle){frame.y + 1, frame.x + rule, frame.height - 1, frame.width - rule};
}

static Pane *choose(Screen *screen, const char *names)
{
    for (size_t length; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        array_each (pane, &screen->panes) {
            if (strlen(pane->type->name) != length || !starts_with(names, pane->type->name) ||
                pane->area.height)
                continue;
            const Debugger *shown = screen_debugger_for(screen, pane->type);
            if (shown == session_debugger(screen->session) || (shown && pane->type->visits)) return pane;
        }
    }
    return NULL;
}

static void fill_slots(Screen *screen, const Plan *layout, Rectangle space)
{
    for (int spares = 0; spares < 2; spares++) {
        for (const Slot *slot = layout->slots; slot->panes; slot++) {
            if (slot->spare != spares) continue;
            int top = space.height * slot->top / 100, left = space.width * slot->left / 100;
            Rectangle frame = {space.y + top, left, space.height * slot->bottom / 100 - top,
                               space.width * slot->right / 100 - left};
            bool hosts_guest = slot->spare && screen->guest && !screen->guest->area.height &&
                               screen_debugger_for(screen, screen->guest->type);
            Pane *pane = hosts_guest ? screen->guest : choose(screen, slot->panes);
            if (pane) place(pane, frame);
        }
    }
}

static bool fits(const Screen *screen, const Plan *layout)
{
    return COLS >= layout->columns && LINES >= layout->rows &&
           (!layout->around || layout->around->suits(session_debugger(screen->session)));
}

void screen_lay_out(Screen *screen)
{
    array_each (pane, &screen->panes)
        pane->area = (Rectangle){0};
    if (screen->zoomed && !screen_debugger_for(screen, screen->zoomed->type)) screen->zoomed = NULL;
    const Plan *layout = layouts;
    while (!fits(screen, layout))
        layout++;

    Pane *output = screen_pane(screen, &output_pane);
    int rows = LINES - TITLE_ROWS - PROMPT_ROWS, usual = MIN(layout->output_rows, rows / 2);
    int wanted = screen->zoomed == output ? rows
                 : screen->reply_shown    ? (int)(screen->output.count - screen->reply_start) + 1
                                          : 0;
    int output_rows = CLAMP(wanted, usual, rows);
    place(output, (Rectangle){TITLE_ROWS + rows - output_rows, 0, output_rows, COLS});

    /* A long reply covers the panes instead of squeezing them, so that they stay where the eye left them. */
    Rectangle space = {TITLE_ROWS, 0, rows - usual, COLS};
    Pane *only = screen->zoomed ? screen->zoomed
                 : screen_offer(screen) && screen->guest != screen_pane(screen, &bytecode_pane)
                     ? screen_pane(screen, screen_offer(screen))
                     : NULL;
    if (!only) fill_slots(screen, layout, space);
    if (only && only != output) place(only, space);
    array_each (pane, &screen->panes)
        if (pane != output)
            pane->area.height = CLAMP(TITLE_ROWS + rows - output_rows - pane->area.y, 0, pane->area.height);
}
