/* Every context, with who drives it and what it waits for. A line in the margin joins a script to those that
 * it drives. Programs in the background come after the scripts. */
#include "base/utf8.h"
#include "expr/location.h"
#include "tui/panes/panes.h"

enum { NAME_COLUMN = 9, WIDEST_NAME = 14, LOCATION_WIDTH = 12, ROOM_FOR_LOCATIONS = 45 };
typedef enum { RANK_BUSY, RANK_IDLE, RANK_BACKGROUND, RANK_COUNT } Rank;

typedef struct {
    IntList order;
    int name_width;
    int driver, first_joined,
        last_joined; /* the context that the line starts from, and the rows that it spans */
} Roster;

static Rank rank_of(const View *view, const Context *context)
{
    const Attention *attention = &view->attention;
    if (context->id == attention->context || attention_link_to(attention, context->id)) return RANK_BUSY;
    if (context->in_background) return RANK_BACKGROUND;
    return context_is_engaged(context) || context->doing[0] ? RANK_BUSY : RANK_IDLE;
}

static void count_ranks(const View *view, int *counts)
{
    array_each (context, &view->contexts)
        counts[rank_of(view, context)]++;
}

/* Scripts come and go all the time in a game with a player, so there it keeps room for a few. */
static Need measure(Pane *pane, const View *view)
{
    enum { USUAL = 5, MOST = 12, BACKGROUND_SHOWN = 2 };
    int counts[RANK_COUNT] = {0};
    count_ranks(view, counts);
    int all = counts[RANK_BUSY] + counts[RANK_IDLE] + MIN(counts[RANK_BACKGROUND], BACKGROUND_SHOWN);
    all = MAX(all, view->machine->game->has_player ? USUAL : 1);
    return (Need){MIN(all, USUAL), MIN(all, MOST), false};
}

static void join(Roster *roster, const View *view)
{
    const Attention *attention = &view->attention;
    roster->driver = attention->links.count ? attention->links.items->from : NO_CONTEXT;
    array_each (link, &attention->links)
        if (link->from == attention->context) roster->driver = link->from;
    roster->first_joined = roster->last_joined = NOWHERE;
    for (int row = 0; row < (int)roster->order.count; row++) {
        int id = view->contexts.items[roster->order.items[row]].id;
        const ContextLink *link = attention_link_to(attention, id);
        if (id != roster->driver && !(link && link->from == roster->driver)) continue;
        if (roster->first_joined == NOWHERE) roster->first_joined = row;
        roster->last_joined = row;
    }
}

/* A town has ninety scripts. If they do not all fit, those that are doing something come first. */
static void prepare(Pane *pane, const View *view)
{
    Roster *roster = pane->state;
    int counts[RANK_COUNT] = {0};
    count_ranks(view, counts);
    bool crowded = counts[RANK_BUSY] + counts[RANK_IDLE] > pane->area.height;
    roster->order.count = 0;
    roster->name_width = 0;
    for (Rank rank = RANK_BUSY; rank < RANK_COUNT; rank++) {
        array_each (context, &view->contexts) {
            Rank own = rank_of(view, context);
            if ((own == RANK_IDLE && !crowded ? RANK_BUSY : own) != rank) continue;
            if (context->id == view->attention.context) pane->anchor = (int)roster->order.count;
            roster->name_width =
                MAX(roster->name_width, MIN(utf8_width(view_context_name(view, context)), WIDEST_NAME));
            array_push(&roster->order, (int)(context - view->contexts.items));
        }
    }
    join(roster, view);
    pane->row_count = (int)roster->order.count;
    if (!pane->browsing) pane->top = MAX(pane->anchor - pane->area.height + 1, 0);
    if (pane->row_count <= pane->area.height) return;
    text_printf(&pane->subtitle, "%d", pane->row_count - counts[RANK_BACKGROUND]);
    if (counts[RANK_BACKGROUND])
        text_printf(&pane->subtitle, ", and %d in the background", counts[RANK_BACKGROUND]);
}

static void add_margin(const Roster *roster, const View *view, int row, const Context *context, Line *line)
{
    const ContextLink *link = attention_link_to(&view->attention, context->id);
    bool is_driver = context->id == roster->driver,
         is_joined = is_driver || (link && link->from == roster->driver);
    unsigned edges = (row > roster->first_joined && row <= roster->last_joined ? EDGE_UP : 0) |
                     (row >= roster->first_joined && row < roster->last_joined ? EDGE_DOWN : 0) |
                     (is_joined ? EDGE_RIGHT : 0);
    line_add(line, STYLE_STRONG, context->id == view->attention.context ? glyph(GLYPH_CURRENT) : " ");
    line_add(line, STYLE_CROSS, box_glyph(edges));
    line_add(line, STYLE_CROSS,
             link ? glyph(link->waits ? GLYPH_AWAITED : GLYPH_TARGET)
                  : box_glyph(is_driver ? EDGE_RIGHT : 0));
    line_add(line, STYLE_PLAIN, " ");
}

static void add_drive(const Roster *roster, const View *view, const ContextLink *link, Line *line)
{
    SCOPED Text text = {0};
    text_add(&text, link->when == LINK_NEXT ? "next: " : link->when == LINK_PAST ? "did " : "");
    link_add_instruction(view->machine, link, &text);
    if (link->from != roster->driver)
        text_printf(&text, " by %s", view_context_name(view, contexts_find(&view->contexts, link->from)));
    line_add(line,
             link->when == LINK_PAST              ? STYLE_QUIET
             : link->to == view->attention.target ? STYLE_WATCHED
                                                  : STYLE_CROSS,
             text_string(&text));
}

/* A wait on another context has a short form, since that one's row says the rest. */
static void add_wait(const Pane *pane, const View *view, const Context *context, Line *line)
{
    const Context *holder = contexts_find(&view->contexts, context->held_by);
    bool fits = line->width + utf8_width("waits for ") + utf8_width(context->waits_for) <= pane->area.width;
    line_printf(line, context->is_hopeless ? STYLE_ALERT : STYLE_PLAIN, "waits for %s",
                holder && !fits && !pane->focused ? view_context_name(view, holder) : context->waits_for);
}

static void fill_row(Pane *pane, const View *view, int row, Line *line)
{
    const Roster *roster = pane->state;
    const Context *context = &view->contexts.items[roster->order.items[row]];
    bool leads = context->id == view->attention.context, targeted = context->id == view->attention.target;
    line_subject(line, ABOUT_CONTEXT, "0x%02x", context->id);
    add_margin(roster, view, row, context, line);
    line_printf(line, leads || targeted ? STYLE_STRONG : STYLE_QUIET, "0x%02x ", context->id);
    line_add_within(line, targeted ? STYLE_WATCHED : STYLE_NAME, view_context_name(view, context),
                    WIDEST_NAME);
    line_pad(line, NAME_COLUMN + roster->name_width + 1);

    if (pane->area.width - roster->name_width >= ROOM_FOR_LOCATIONS || pane->focused) {
        SCOPED Text location = {0};
        if (context->at.record != NOWHERE) location_add_text(view->machine, context->at, &location);
        line_add(line, STYLE_PLAIN, text_string(&location));
        line_pad(line, NAME_COLUMN + roster->name_width + 1 + LOCATION_WIDTH);
    }
    const ContextLink *link = attention_link_to(&view->attention, context->id);
    bool is_driven = link && link->by.record != NOWHERE, is_engaged = context_is_engaged(context);
    if (is_driven) add_drive(roster, view, link, line);
    if (!is_driven && context->doing[0]) line_add(line, STYLE_CROSS, context->doing);
    if ((is_driven || context->doing[0]) && !is_engaged) return;
    line_add(line, STYLE_PLAIN, is_driven || context->doing[0] ? "; " : "");
    if (context->waits_for[0] && context->state != CONTEXT_IDLE)
        add_wait(pane, view, context, line);
    else
        line_add(line, context->state == CONTEXT_IDLE ? STYLE_QUIET : STYLE_PLAIN,
                 context_state_word(context->state));
}

const PaneType contexts_pane = {
    "contexts", "Contexts", "no script is running", sizeof(Roster), NULL,
    prepare,    fill_row,   release_block,          measure,        .scrolls_itself = true};
