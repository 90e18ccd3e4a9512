#include "analysis/loops.h"

bool edge_keeps_turn(const Flowchart *chart, const Edge *edge)
{
    const Vertex *from = &chart->vertices.items[edge->from];
    return !from->dead && edge->way != WAY_SPAWN && !from->instruction->ends_turn;
}

/* The vertices in the order in which a depth-first walk finishes with them. */
static IntList finishing_order(const Flowchart *chart, EdgeTest *follows)
{
    IntList order = {0}, stack = {0};
    SCOPED int *taken =
        allocate(chart->vertices.count + 1, sizeof *taken); /* 0 if unseen, else 1 + edges taken */
    for (int root = 0; root < (int)chart->vertices.count; root++) {
        if (taken[root]) continue;
        taken[root] = 1;
        for (array_push(&stack, root); stack.count;) {
            int vertex = *array_last(&stack), next = chart->out.first[vertex] + taken[vertex]++ - 1;
            const Edge *edge = &chart->out.edges[next];
            if (next == chart->out.first[vertex + 1]) {
                array_push(&order, vertex);
                stack.count--;
            } else if (!taken[edge->to] && follows(chart, edge)) {
                taken[edge->to] = 1;
                array_push(&stack, edge->to);
            }
        }
    }
    array_free(&stack);
    return order;
}

static Loop loop_of_part(const Flowchart *chart, EdgeTest *follows, const IntList *part, const int *part_of)
{
    Loop loop = {0};
    array_each (member, part) {
        array_push(&loop.members, *member);
        edges_each (edge, &chart->out, *member) {
            bool stays = part_of[edge->to] == part_of[*member];
            if (stays && follows(chart, edge)) loop.closing = MAX(loop.closing, *member);
            if (!stays && edge->way != WAY_SPAWN) array_push(&loop.exits, *edge);
        }
    }
    return loop;
}

/* Kosaraju's algorithm: against the finishing order, each walk back gathers a strongly connected part. */
LoopList loops_find(const Flowchart *chart, EdgeTest *follows)
{
    LoopList loops = {0};
    SCOPED IntList order = finishing_order(chart, follows), part = {0};
    SCOPED int *part_of = allocate(chart->vertices.count + 1, sizeof *part_of);
    for (size_t i = order.count; i--;) {
        int root = order.items[i];
        if (part_of[root]) continue;
        part_of[root] = (int)i + 1;
        part.count = 0;
        array_push(&part, root);
        bool returns = false;
        for (size_t next = 0; next < part.count; next++) {
            edges_each (edge, &chart->in, part.items[next]) {
                returns |= edge->from == root && follows(chart, edge);
                if (part_of[edge->from] || !follows(chart, edge)) continue;
                part_of[edge->from] = (int)i + 1;
                array_push(&part, edge->from);
            }
        }
        if (returns) array_push(&loops, loop_of_part(chart, follows, &part, part_of));
    }
    return loops;
}

void loops_free(LoopList *loops)
{
    array_each (loop, loops) {
        array_free(&loop->members);
        array_free(&loop->exits);
    }
    array_free(loops);
}

const Loop *loops_around(const LoopList *loops, int vertex)
{
    array_each (loop, loops)
        array_each (member, &loop->members)
            if (*member == vertex) return loop;
    return NULL;
}
