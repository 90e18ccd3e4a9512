/* How a split's rows or columns are shared among its parts. Sizes here include the rule before each. */
#include "tui/layout/arrangement.h"

enum { FEWEST_ROWS = 2, FEWEST_COLUMNS = 12 };

typedef struct {
    Part *part;
    Need need;
    int complete; /* the least with which none of its panes is left out */
    int size;
} Claim;

typedef ARRAY(Claim) Claims;

/* A stack can do with its first part alone. */
static Need need_of(const Part *whole)
{
    if (whole->pane) {
        Need need = whole->pane->need;
        return need.wanted ? (Need){need.least + 1, need.wanted + 1, need.grows} : (Need){0};
    }
    Need sum = {0};
    array_each (part, &whole->parts) {
        Need need = need_of(part);
        sum.least = whole->side_by_side || !sum.least ? MAX(sum.least, need.least) : sum.least;
        sum.wanted = whole->side_by_side ? MAX(sum.wanted, need.wanted) : sum.wanted + need.wanted;
        sum.grows |= need.grows;
    }
    return sum;
}

static int complete_size(const Part *whole)
{
    int size = whole->pane ? need_of(whole).least : 0;
    array_each (part, &whole->parts)
        size = whole->side_by_side ? MAX(size, complete_size(part)) : size + complete_size(part);
    return size;
}

static int total_size(const Claims *claims)
{
    int total = 0;
    array_each (claim, claims)
        total += claim->size;
    return total;
}

/* Those with no share have what they need, or else as much as any other; the rest divide what is left. */
static void divide_by_shares(Claims *claims, int room, bool side_by_side)
{
    int shares = 0, fewest = side_by_side ? FEWEST_COLUMNS : FEWEST_ROWS, even = room / (int)claims->count;
    array_each (claim, claims) {
        shares += claim->part->share;
        claim->size = claim->part->share ? 0
                      : side_by_side     ? even
                                         : MIN(claim->need.wanted, MAX(even, claim->need.least));
    }
    room = MAX(room - total_size(claims), 0);
    int later = (int)claims->count;
    array_each (claim, claims) {
        later--;
        if (!claim->part->share || !shares) continue;
        int fair = (room * claim->part->share + shares / 2) / shares;
        claim->size = fair == room ? room : MIN(MAX(MIN(fair, room - later * fewest), fewest), room);
        room -= claim->size;
        shares -= claim->part->share;
    }
}

/* Who gets another row, in order. */
typedef enum { LACKS_A_PANE, WANTS_MORE, CAN_USE_MORE, HAS_ENOUGH } Urgency;

static Urgency urgency(const Claim *claim)
{
    return claim->size < claim->complete      ? LACKS_A_PANE
           : claim->size < claim->need.wanted ? WANTS_MORE
           : claim->need.grows                ? CAN_USE_MORE
                                              : HAS_ENOUGH;
}

/* Of the most urgent, the one that has the smallest part of what it wants. */
static Claim *neediest(const Claims *claims)
{
    Claim *best = NULL;
    array_each (claim, claims) {
        int order = best ? ORDER(urgency(claim), urgency(best)) : -1;
        if (!order) order = ORDER(claim->size * best->need.wanted, best->size * claim->need.wanted);
        if (claim->size && order < 0) best = claim;
    }
    return best;
}

static void divide_by_need(Claims *claims, int room)
{
    array_each (claim, claims)
        claim->size = claim->need.least;
    for (size_t i = claims->count; --i && total_size(claims) > room;)
        if (!claims->items[i].part->pane || !claims->items[i].part->pane->stays) claims->items[i].size = 0;
    for (Claim *largest; total_size(claims) > room; largest->size--) {
        largest = claims->items;
        array_each (claim, claims)
            if (claim->size >= largest->size) largest = claim;
    }
    for (int left = room - total_size(claims); left > 0; left--)
        neediest(claims)->size++;
}

static void leave_out(Part *whole)
{
    whole->frame = (Rectangle){0};
    array_each (part, &whole->parts)
        leave_out(part);
}

void arrangement_place(Part *root, Rectangle space)
{
    leave_out(root);
    int rule = space.x > 0;
    if (space.height < FEWEST_ROWS || space.width <= rule) return;
    root->frame = space;
    if (root->pane)
        root->pane->area = (Rectangle){space.y + 1, space.x + rule, space.height - 1, space.width - rule};

    SCOPED Claims claims = {0};
    bool has_shares = false;
    array_each (part, &root->parts) {
        Need need = need_of(part);
        if (need.wanted) array_push(&claims, (Claim){part, need, complete_size(part)});
        has_shares |= need.wanted && part->share;
    }
    if (!claims.count) return;
    int room = root->side_by_side ? space.width : space.height, start = 0;
    if (has_shares || root->side_by_side)
        divide_by_shares(&claims, room, root->side_by_side);
    else
        divide_by_need(&claims, room);
    array_each (claim, &claims) {
        int size =
            claim == array_last(&claims) && claim->size ? room - start : MIN(claim->size, room - start);
        arrangement_place(claim->part, root->side_by_side
                                           ? (Rectangle){space.y, space.x + start, space.height, size}
                                           : (Rectangle){space.y + start, space.x, size, space.width});
        start += size;
    }
}

/* From then on the split keeps its proportions, whatever its panes need. */
static void trade(Part *split, Part *gainer, Part *loser, int cells)
{
    int fewest = split->side_by_side ? FEWEST_COLUMNS : FEWEST_ROWS;
    array_each (part, &split->parts)
        part->share = split->side_by_side ? part->frame.width : part->frame.height;
    cells = CLAMP(cells, MIN(fewest - gainer->share, 0), MAX(loser->share - fewest, 0));
    gainer->share += cells;
    loser->share -= cells;
}

static bool holds(Rectangle frame, int y, int x)
{
    return y >= frame.y && y < frame.y + frame.height && x >= frame.x && x < frame.x + frame.width;
}

bool arrangement_drag(Part *root, int from_y, int from_x, int to_y, int to_x)
{
    Part *before = NULL;
    array_each (part, &root->parts) {
        if (!holds(part->frame, from_y, from_x)) {
            if (part->frame.height) before = part;
            continue;
        }
        int cells = root->side_by_side ? to_x - from_x : to_y - from_y;
        bool on_rule = before && (root->side_by_side ? from_x == part->frame.x : from_y == part->frame.y);
        if (!on_rule || !cells) return arrangement_drag(part, from_y, from_x, to_y, to_x);
        trade(root, before, part, cells);
        return true;
    }
    return false;
}

bool arrangement_stretch(Part *root, const Pane *pane, bool sideways, int cells)
{
    Part *own = NULL, *neighbour = NULL;
    array_each (part, &root->parts) {
        if (arrangement_find(part, pane))
            own = part;
        else if (part->frame.height && (!own || !neighbour || neighbour < own))
            neighbour = part;
    }
    if (!own || !own->frame.height) return false;
    if (arrangement_stretch(own, pane, sideways, cells)) return true;
    if (!neighbour || root->side_by_side != sideways) return false;
    trade(root, own, neighbour, cells);
    return true;
}
