/* The tile grid from above, with +z upward: actors, where they are walking, and the ground. */
#include "game/stage.h"
#include "tui/panes/panes.h"

enum { RULER_WIDTH = 4, CELL_WIDTH = 2 };

typedef struct {
    uint8_t tiles[STAGE_TILES * STAGE_TILES];
    int left;
} StageView;

static bool has_stage(const Debugger *debugger)
{
    return debugger->machine->game->stage && !debugger->machine->bare;
}

static int tiles_across(const Pane *pane)
{
    return CLAMP((pane->area.width - RULER_WIDTH) / CELL_WIDTH, 1, STAGE_TILES);
}

/* The middle of everyone if they all fit, and otherwise whoever matters most. */
static void find_centre(const Pane *pane, const View *view, int *x, int *z)
{
    int left = STAGE_TILES, right = -1, near = STAGE_TILES, far = -1, best = -1;
    *x = *z = STAGE_TILES / 2;
    array_each (context, &view->contexts) {
        if (!context->on_stage) continue;
        left = MIN(left, context->x);
        right = MAX(right, context->x);
        near = MIN(near, context->z);
        far = MAX(far, context->z);
        int rank = context->id == view->target              ? 4
                   : context->doing[0]                      ? 3
                   : context->id == view->debugger->context ? 2
                                                            : context->at.record == NOWHERE;
        if (rank <= best) continue;
        best = rank;
        *x = context->x;
        *z = context->z;
    }
    if (right >= 0 && right - left < tiles_across(pane)) *x = (left + right + 1) / 2;
    if (far >= 0 && far - near < pane->area.height) *z = (near + far) / 2;
}

static void prepare(Pane *pane, const View *view)
{
    StageView *stage = pane->state;
    view->machine->game->stage->tiles(view->machine, stage->tiles);
    int x = 0, z = 0, across = tiles_across(pane);
    find_centre(pane, view, &x, &z);
    stage->left = CLAMP(x - across / 2 + pane->pan, 0, STAGE_TILES - across);
    pane->row_count = STAGE_TILES;
    pane->anchor = STAGE_TILES - 1 - z;
    if (!pane->browsing) {
        pane->top = pane->anchor - pane->area.height / 2;
        pane->item = x - stage->left;
    }
    text_printf(&pane->subtitle, "x %d-%d", stage->left, stage->left + across - 1);
}

/* Whether a tile is on the way to a walker's goal, going diagonally first. The true route may differ. */
static bool is_on_route(const Context *context, int x, int z)
{
    for (int at_x = context->x, at_z = context->z;
         context->has_goal && (at_x != context->goal_x || at_z != context->goal_z);) {
        at_x += ORDER(context->goal_x, at_x);
        at_z += ORDER(context->goal_z, at_z);
        if (at_x == x && at_z == z) return true;
    }
    return false;
}

static void add_actor(const View *view, const Context *context, Line *line)
{
    const char *name = context_name(view->machine, context);
    Style style = context->id == view->target              ? STYLE_CROSS
                  : context->id == view->debugger->context ? STYLE_ALERT
                                                           : STYLE_STRONG;
    Subject *subject = line_subject(line, ABOUT_CONTEXT, "0x%02x", context->id);
    FORMAT(subject->detail, "%s on (%d,%d) %s", name, context->x, context->z, context->doing);
    if (context->at.record == NOWHERE)
        line_add(line, style, "@ ");
    else if (name != context->role)
        line_printf(line, style, "%-2.2s", name);
    else
        line_printf(line, style, "%02x", context->id & 0xFF);
}

static void add_tile(const StageView *stage, const View *view, int x, int z, Line *line)
{
    const Context *actor = NULL, *walker = NULL;
    array_each (context, &view->contexts) {
        if (context->on_stage && context->x == x && context->z == z) actor = context;
        if (context->on_stage && is_on_route(context, x, z)) walker = context;
    }
    if (actor) {
        add_actor(view, actor, line);
        return;
    }
    const TileSort *tile = &view->machine->game->stage->sorts[stage->tiles[z * STAGE_TILES + x]];
    FORMAT(line_subject(line, ABOUT_TILE, "%d %d", x, z)->detail, "%s", tile->meaning);
    const char *fill = glyph(tile->look == LOOK_SOLID ? GLYPH_SOLID : GLYPH_SHADED);
    if (walker)
        line_add(line, STYLE_CROSS, x == walker->goal_x && z == walker->goal_z ? "x " : ": ");
    else if (tile->look == LOOK_OPEN)
        line_printf(line, STYLE_QUIET, "%s ", glyph(GLYPH_OFF));
    else if (tile->look == LOOK_MARKED)
        line_printf(line, STYLE_STRING, "%c ", tile->mark);
    else
        line_printf(line, STYLE_QUIET, "%s%s", fill, fill);
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const StageView *stage = pane->state;
    int z = STAGE_TILES - 1 - row;
    line_printf(line, STYLE_QUIET, "%3d ", z);
    for (int x = stage->left; x < stage->left + tiles_across(pane); x++)
        add_tile(stage, view, x, z, line);
}

const PaneType stage_pane = {"stage",   "Stage", "",       sizeof(StageView),
                             has_stage, prepare, fill_row, .pans_itself = true};
