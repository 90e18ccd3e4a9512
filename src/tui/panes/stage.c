/* The tile grid from above, with +z upward: the ground, the actors and where they face and walk, and a line
 * from each script to those that it drives. All but the ground is drawn first on a sheet of cells laid over
 * it. */
#include "game/stage.h"
#include "tui/panes/panes.h"

enum { RULER_WIDTH = 4, CELL_WIDTH = 2, COLUMNS = STAGE_TILES * CELL_WIDTH, NAME_WIDTH = 8, MARGIN = 1 };

typedef struct {
    char text[4]; /* one character, or none */
    uint8_t style, edges;
} SheetCell;

typedef struct {
    int left, right, near, far;
} TileBox;

typedef struct {
    uint8_t tiles[STAGE_TILES * STAGE_TILES];
    SheetCell cells[STAGE_TILES][COLUMNS]; /* by z */
    int x, z, scene;                       /* the camera's middle */
    bool is_aimed;
    TileBox window;
} StageView;

static bool has_stage(const Debugger *debugger)
{
    return debugger->machine->game->stage && !debugger->machine->bare;
}

/* The camera. */

#define NO_TILES ((TileBox){STAGE_TILES, -1, STAGE_TILES, -1})

static TileBox widened(TileBox bounds, int x, int z)
{
    return (TileBox){MIN(bounds.left, x), MAX(bounds.right, x), MIN(bounds.near, z), MAX(bounds.far, z)};
}

static bool contains(TileBox outer, TileBox inner)
{
    return inner.left >= outer.left && inner.right <= outer.right && inner.near >= outer.near &&
           inner.far <= outer.far;
}

static int tiles_across(const Pane *pane)
{
    return CLAMP((pane->area.width - RULER_WIDTH) / CELL_WIDTH, 1, STAGE_TILES);
}

static TileBox window_around(const Pane *pane, int x, int z)
{
    int across = tiles_across(pane), down = CLAMP(pane->area.height, 1, STAGE_TILES);
    int left = CLAMP(x - across / 2, 0, STAGE_TILES - across),
        near = CLAMP(z - (down - 1) / 2, 0, STAGE_TILES - down);
    return (TileBox){left, left + across - 1, near, near + down - 1};
}

/* Takes in a tile, with its margin and room for a name, unless the pane would then be too small. */
static void take_in(TileBox *bounds, const Pane *pane, int x, int z)
{
    TileBox more =
        widened(widened(*bounds, MAX(x - MARGIN, 0), MAX(z - MARGIN, 0)),
                MIN(x + NAME_WIDTH / CELL_WIDTH, STAGE_TILES - 1), MIN(z + MARGIN, STAGE_TILES - 1));
    bool fits = more.right - more.left < tiles_across(pane) && more.far - more.near < pane->area.height;
    *bounds = fits ? more : bounds->right < 0 ? widened(*bounds, x, z) : *bounds;
}

typedef enum { ROLE_LEAD, ROLE_PARTNER, ROLE_LINKED, ROLE_PLAYER, ROLE_BYSTANDER } Role;

static Role role_of(const Pane *pane, const View *view, const Context *context)
{
    const Attention *attention = &view->attention;
    if (context_is_player(context) && pane->focused) return ROLE_LEAD;
    if (context->id == attention->target) return pane->focused ? ROLE_PARTNER : ROLE_LEAD;
    if (context->id == attention->context && context_is_engaged(context)) return ROLE_PARTNER;
    if (attention_link_to(attention, context->id)) return ROLE_LINKED;
    return context_is_player(context) ? ROLE_PLAYER : ROLE_BYSTANDER;
}

static void take_in_role(TileBox *bounds, const Pane *pane, const View *view, Role role)
{
    array_each (context, &view->contexts) {
        if (!context->on_stage || role_of(pane, view, context) != role) continue;
        take_in(bounds, pane, context->x, context->z);
        if (context->has_goal) take_in(bounds, pane, context->goal_x, context->goal_z);
    }
}

/* The camera stands still while it has the action in view. When it moves, it takes in all that it can. */
static TileBox aim(StageView *stage, const Pane *pane, const View *view)
{
    TileBox action = NO_TILES;
    Role role = ROLE_LEAD;
    for (; role <= ROLE_LINKED || (role <= ROLE_BYSTANDER && action.right < 0); role++)
        take_in_role(&action, pane, view, role);
    bool is_aimed = stage->is_aimed && stage->scene == machine_scene(view->machine);
    if (is_aimed && (pane->browsing || contains(window_around(pane, stage->x, stage->z), action)))
        return window_around(pane, stage->x + pane->pan, stage->z);

    for (; role <= ROLE_BYSTANDER; role++)
        take_in_role(&action, pane, view, role);
    int x = (action.left + action.right + 1) / 2, z = (action.near + action.far) / 2;
    if (!view->hurried) {
        stage->x = x;
        stage->z = z;
        stage->scene = machine_scene(view->machine);
        stage->is_aimed = action.right >= 0;
    }
    return window_around(pane, x, z);
}

/* The sheet. */

static SheetCell *cell_at(StageView *stage, int column, int z)
{
    return column >= 0 && column < COLUMNS && z >= 0 && z < STAGE_TILES ? &stage->cells[z][column] : NULL;
}

static void put(StageView *stage, int column, int z, const char *character, Style style)
{
    SheetCell *cell = cell_at(stage, column, z);
    if (!cell) return;
    *cell = (SheetCell){.style = (uint8_t)style};
    FORMAT(cell->text, "%s", character);
}

/* The words are ASCII. */
static void put_words(StageView *stage, int column, int z, const char *words, Style style)
{
    for (; *words; words++)
        put(stage, column++, z, (char[]){*words, '\0'}, style);
}

static void put_edges(StageView *stage, int column, int z, unsigned edges)
{
    SheetCell *cell = cell_at(stage, column, z);
    if (cell) *cell = (SheetCell){.edges = (uint8_t)(cell->edges | edges)};
}

typedef struct {
    char chars[NAME_WIDTH + 1];
} Tag;

/* It ends where the next actor in the row begins. */
static Tag tag_of(const View *view, const Context *context)
{
    const char *name = context_name(view->machine, context);
    Tag tag;
    if (name == context->role)
        FORMAT(tag.chars, "%02x", context->id);
    else
        FORMAT(tag.chars, "%s", context_is_player(context) ? "@" : name);
    array_each (other, &view->contexts) {
        int room = (other->x - context->x) * CELL_WIDTH - 1;
        if (other->on_stage && other->z == context->z && room > 0 && room < NAME_WIDTH)
            tag.chars[room] = '\0';
    }
    return tag;
}

/* The first column after an actor's arrow and name. */
static int end_column(const View *view, const Context *context)
{
    return context->x * CELL_WIDTH + 1 + (int)strlen(tag_of(view, context).chars);
}

/* It goes diagonally first. The true route may differ. */
static void draw_route(StageView *stage, const Context *walker)
{
    for (int x = walker->x, z = walker->z;
         walker->has_goal && (x != walker->goal_x || z != walker->goal_z);) {
        x += ORDER(walker->goal_x, x);
        z += ORDER(walker->goal_z, z);
        put_words(stage, x * CELL_WIDTH, z, x == walker->goal_x && z == walker->goal_z ? "x " : ": ",
                  STYLE_CROSS);
    }
}

/* Up or down from a cell, and then across to the target, at which it points. */
static void draw_line(StageView *stage, const View *view, int column, int z, const Context *target)
{
    int step = ORDER(target->z, z), start = target->x * CELL_WIDTH, end = end_column(view, target);
    for (; z != target->z; z += step) {
        put_edges(stage, column, z, step > 0 ? EDGE_UP : EDGE_DOWN);
        put_edges(stage, column, z + step, step > 0 ? EDGE_DOWN : EDGE_UP);
    }
    if (column >= start - 1 && column <= end) {
        if (step)
            put(stage, column, z - step, glyph(step > 0 ? GLYPH_POINTS_UP : GLYPH_POINTS_DOWN), STYLE_CROSS);
        return;
    }
    int head = column < start ? start - 1 : end;
    for (step = ORDER(head, column); column != head; column += step) {
        put_edges(stage, column, z, step > 0 ? EDGE_RIGHT : EDGE_LEFT);
        put_edges(stage, column + step, z, step > 0 ? EDGE_LEFT : EDGE_RIGHT);
    }
    put(stage, head, z, glyph(step > 0 ? GLYPH_CURRENT : GLYPH_POINTS_LEFT), STYLE_CROSS);
}

static const Context *staged_target(const View *view, const ContextLink *link, const Context *caller)
{
    const Context *target = link->from == caller->id ? contexts_find(&view->contexts, link->to) : NULL;
    return target && target->on_stage ? target : NULL;
}

static bool has_actor(const View *view, int z, int first_column, int end)
{
    array_each (context, &view->contexts)
        if (context->on_stage && context->z == z && context->x * CELL_WIDTH < end &&
            end_column(view, context) > first_column)
            return true;
    return false;
}

/* A script with no body, such as a cutscene, is a name in the wings, above and to the right of its targets.
 */
static void draw_from_wings(StageView *stage, const View *view, const Context *caller)
{
    enum { GAP = 3, ROOM_FOR_WORDS = 12 };
    int column = 0, z = -1;
    array_each (link, &view->attention.links) {
        const Context *target = staged_target(view, link, caller);
        if (target) column = MAX(column, end_column(view, target) + GAP);
        if (target) z = MAX(z, target->z + 1);
    }
    if (z < 0) return;
    column = MIN(column, (stage->window.right + 1) * CELL_WIDTH - ROOM_FOR_WORDS);
    SCOPED char *name =
        copy_formatted("[%s]", site_name(view->machine, &(Site){.context = caller->id, caller->at}));
    while (z < stage->window.far && has_actor(view, z, column - 1, column + (int)strlen(name)))
        z++;
    z = CLAMP(z, stage->window.near, stage->window.far);
    array_each (link, &view->attention.links) {
        const Context *target = staged_target(view, link, caller);
        if (!target) continue;
        draw_line(stage, view, column, z, target);
        SCOPED Text words = {0};
        text_add_char(&words, ' ');
        link_add_instruction(view->machine, link, &words);
        text_truncate(&words, 1 + strcspn(words.items + 1, " "));
        text_add_char(&words, ' ');
        if (column > end_column(view, target) && link->by.record != NOWHERE && target->z != z &&
            !has_actor(view, target->z, column + 1, column + 1 + (int)words.count))
            put_words(stage, column + 1, target->z, words.items,
                      link->when == LINK_PAST ? STYLE_QUIET : STYLE_CROSS);
    }
    put_words(stage, column - 1, z, name, STYLE_WATCHED);
}

static void draw_links(StageView *stage, const View *view, const Context *caller)
{
    if (!caller->on_stage) {
        draw_from_wings(stage, view, caller);
        return;
    }
    array_each (link, &view->attention.links)
        if (staged_target(view, link, caller))
            draw_line(stage, view, caller->x * CELL_WIDTH, caller->z, staged_target(view, link, caller));
}

static bool is_involved(const View *view, const Context *actor)
{
    return context_is_player(actor) || context_is_engaged(actor) ||
           attention_link_to(&view->attention, actor->id);
}

static void draw_actor(StageView *stage, const View *view, const Context *actor, bool own_tile_only)
{
    Style style = actor->id == view->attention.target    ? STYLE_WATCHED
                  : actor->id == view->attention.context ? STYLE_ALERT
                  : is_involved(view, actor)             ? STYLE_STRONG
                                                         : STYLE_NAME;
    Tag tag = tag_of(view, actor);
    if (own_tile_only) tag.chars[CELL_WIDTH - 1] = '\0';
    put(stage, actor->x * CELL_WIDTH, actor->z, heading_glyph(actor->facing), style);
    put_words(stage, actor->x * CELL_WIDTH + 1, actor->z, tag.chars, style);
}

/* What matters more is drawn later. An actor's own tile always shows. */
static void draw_sheet(StageView *stage, const View *view)
{
    memset(stage->cells, 0, sizeof stage->cells);
    array_each (context, &view->contexts)
        if (context->on_stage) draw_route(stage, context);
    array_each (context, &view->contexts)
        if (context->on_stage && !is_involved(view, context)) draw_actor(stage, view, context, false);
    array_each (context, &view->contexts)
        draw_links(stage, view, context);
    array_each (context, &view->contexts)
        if (context->on_stage && is_involved(view, context)) draw_actor(stage, view, context, false);
    array_each (context, &view->contexts)
        if (context->on_stage) draw_actor(stage, view, context, true);
}

/* The pane. */

static void prepare(Pane *pane, const View *view)
{
    StageView *stage = pane->state;
    view->machine->game->stage->tiles(view->machine, stage->tiles);
    stage->window = aim(stage, pane, view);
    draw_sheet(stage, view);
    pane->row_count = STAGE_TILES;
    text_printf(&pane->subtitle, "x %d-%d", stage->window.left, stage->window.right);
    if (pane->browsing) return;

    /* The cursor waits on the player. */
    const Context *player = contexts_player(&view->contexts);
    pane->top = STAGE_TILES - 1 - stage->window.far;
    pane->anchor =
        STAGE_TILES - 1 - CLAMP(player ? player->z : stage->z, stage->window.near, stage->window.far);
    pane->item = (player ? player->x : stage->x) - stage->window.left;
}

static void add_subject(const View *view, const TileSort *tile, int x, int z, Line *line)
{
    const Context *actor = NULL;
    array_each (context, &view->contexts)
        if (context->on_stage && context->x == x && context->z == z) actor = context;
    if (actor)
        FORMAT(line_subject(line, ABOUT_CONTEXT, "0x%02x", actor->id)->detail, "%s on (%d,%d) %s",
               context_name(view->machine, actor), x, z, actor->doing);
    else
        FORMAT(line_subject(line, ABOUT_TILE, "%d %d", x, z)->detail, "%s", tile->meaning);
}

static void add_cell(const SheetCell *cell, const TileSort *tile, bool is_first, Line *line)
{
    if (cell->text[0])
        line_add(line, cell->style, cell->text);
    else if (cell->edges)
        line_add(line, STYLE_CROSS, box_glyph(cell->edges));
    else if (tile->look == LOOK_SOLID || tile->look == LOOK_SHADED)
        line_add(line, STYLE_QUIET, glyph(tile->look == LOOK_SOLID ? GLYPH_SOLID : GLYPH_SHADED));
    else if (tile->look == LOOK_MARKED && is_first)
        line_add(line, STYLE_STRING, (char[]){tile->mark, '\0'});
    else
        line_add(line, STYLE_QUIET, is_first ? glyph(GLYPH_OFF) : " ");
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const StageView *stage = pane->state;
    int z = STAGE_TILES - 1 - row;
    line_printf(line, STYLE_QUIET, "%3d ", z);
    for (int x = stage->window.left; x <= stage->window.right; x++) {
        const TileSort *tile = &view->machine->game->stage->sorts[stage->tiles[z * STAGE_TILES + x]];
        add_subject(view, tile, x, z, line);
        for (int half = 0; half < CELL_WIDTH; half++)
            add_cell(&stage->cells[z][x * CELL_WIDTH + half], tile, half == 0, line);
    }
}

static Need measure(Pane *pane, const View *view)
{
    return (Need){5, 13, true};
}

const PaneType stage_pane = {"stage",
                             "Stage",
                             "",
                             sizeof(StageView),
                             has_stage,
                             prepare,
                             fill_row,
                             NULL,
                             measure,
                             .pans_itself = true,
                             .scrolls_itself = true};
