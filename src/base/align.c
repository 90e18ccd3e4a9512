/* This is the greedy algorithm of Eugene Myers, "An O(ND) Difference Algorithm and Its Variations".
 * A path has passed x items of `before` and y of `after`. After `edits` edits of which `cuts` are deletions,
 * x - y is 2 * cuts - edits, and a triangle of numbers holds the greatest x of each such path. */
#include "base/align.h"

typedef struct {
    const uint64_t *before, *after;
    int before_count, after_count;
    IntList triangle;
} Aligner;

static int farthest(const Aligner *search, int edits, int cuts)
{
    return search->triangle.items[edits * (edits + 1) / 2 + cuts];
}

static bool last_edit_is_cut(const Aligner *search, int edits, int cuts)
{
    return cuts == edits ||
           (cuts > 0 && farthest(search, edits - 1, cuts - 1) >= farthest(search, edits - 1, cuts));
}

/* The x just after a path's last edit. */
static int after_last_edit(const Aligner *search, int edits, int cuts)
{
    if (edits == 0) return 0;
    bool cut = last_edit_is_cut(search, edits, cuts);
    return farthest(search, edits - 1, cuts - cut) + cut;
}

/* Appends the matches of a path, the last first. */
static void trace_back(const Aligner *search, int edits, int cuts, size_t base, MatchList *matches)
{
    for (; edits >= 0; edits--) {
        for (int x = farthest(search, edits, cuts); x-- > after_last_edit(search, edits, cuts);)
            array_push(matches, (Match){base + (size_t)x, base + (size_t)(x - 2 * cuts + edits)});
        cuts -= last_edit_is_cut(search, edits, cuts);
    }
}

static void match_middle(Aligner *search, size_t base, MatchList *matches)
{
    for (int edits = 0; edits <= ALIGN_EDIT_LIMIT; edits++) {
        for (int cuts = 0; cuts <= edits; cuts++) {
            int x = after_last_edit(search, edits, cuts), y = x - 2 * cuts + edits;
            for (;
                 x < search->before_count && y < search->after_count && search->before[x] == search->after[y];
                 y++)
                x++;
            array_push(&search->triangle, x);
            if (x < search->before_count || y < search->after_count) continue;
            trace_back(search, edits, cuts, base, matches);
            return;
        }
    }
}

static int by_place(const void *a, const void *b)
{
    return ORDER(((const Match *)a)->before, ((const Match *)b)->before);
}

MatchList align(const HashList *before, const HashList *after)
{
    MatchList matches = {0};
    size_t start = 0;
    Match end = {before->count, after->count};
    for (; start < MIN(end.before, end.after) && before->items[start] == after->items[start]; start++)
        array_push(&matches, (Match){start, start});
    while (start < MIN(end.before, end.after) &&
           before->items[end.before - 1] == after->items[end.after - 1]) {
        end = (Match){end.before - 1, end.after - 1};
        array_push(&matches, end);
    }
    if (start < MIN(end.before, end.after)) {
        Aligner search = {before->items + start, after->items + start, (int)(end.before - start),
                          (int)(end.after - start)};
        match_middle(&search, start, &matches);
        array_free(&search.triangle);
    }
    array_sort(&matches, by_place);
    return matches;
}
