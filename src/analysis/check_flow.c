/* Loops that never let the game go on, and waits that never end. */
#include "analysis/check.h"

/* Whether a loop through this vertex could keep the processor to itself. Where a script stalls by jumping to
 * the same instruction, that is a wait. */
static bool spins(const Flowchart *chart, const Edge *edge)
{
    const Vertex *from = &chart->vertices.items[edge->from];
    const Instruction *instruction = from->instruction;
    bool stalls = edge->from == edge->to && chart->census->program->vm->facts->runs_once;
    bool shows_text = instruction->passive || (edge->way == NOWHERE && instruction->next_mode &&
                                               chart->census->program->vm->facts->dialogue);
    return from->live && edge->way != WAY_SPAWN && !stalls && !shows_text && !instruction->waits &&
           !instruction->ends_turn && !instruction->calls;
}

/* The vertices in the order in which a depth-first walk along spinning edges finishes with them. */
static IntList finishing_order(const Flowchart *chart)
{
    IntList order = {0}, stack = {0};
    int *taken = allocate(chart->vertices.count + 1, sizeof *taken); /* 0 if unseen, else 1 + edges taken */
    for (int root = 0; root < (int)chart->vertices.count; root++) {
        if (taken[root]) continue;
        taken[root] = 1;
        for (array_push(&stack, root); stack.count;) {
            int vertex = *array_last(&stack), next = chart->out.first[vertex] + taken[vertex]++ - 1;
            const Edge *edge = &chart->out.edges[next];
            if (next == chart->out.first[vertex + 1]) {
                array_push(&order, vertex);
                stack.count--;
            } else if (spins(chart, edge) && !taken[edge->to]) {
                taken[edge->to] = 1;
                array_push(&stack, edge->to);
            }
        }
    }
    array_free(&stack);
    free(taken);
    return order;
}

static bool loop_changes(const Flowchart *chart, const IntList *loop, const Reference *subject)
{
    array_each (member, loop)
        usages_each (usage, &chart->vertices.items[*member])
            if (usage->reference.use != USE_TEST && reference_touches(&usage->reference, subject))
                return true;
    return false;
}

/* A way out is no help if it tests what only the engine or another script could change. */
static void judge_loop(const Flowchart *chart, const IntList *loop, const int *loop_of, FindingList *findings)
{
    int closing = NOWHERE, ways_out = 0;
    Condition condition;
    array_each (member, loop) {
        edges_each (edge, &chart->out, *member) {
            if (edge->way == WAY_SPAWN) continue;
            if (loop_of[edge->to] == loop_of[*member]) {
                if (spins(chart, edge)) closing = MAX(closing, *member);
                continue;
            }
            if (loop->count == 1 || !flowchart_condition(chart, edge, &condition) ||
                condition.subject.kind == KIND_VARIABLE ||
                !(reference_is_switch(&condition.subject) || condition.type == CONDITION_WORLD) ||
                (condition.subject.kind != KIND_NUMBER && loop_changes(chart, loop, &condition.subject)))
                return;
            ways_out++;
        }
    }
    if (closing == NOWHERE) return;
    Location at = flowchart_location(chart, closing);
    if (ways_out == 0)
        findings_add(findings, SEVERITY_ERROR, "endless-loop", at,
                     "this loop never yields or ends, so the game would freeze");
    else
        findings_add(findings, ways_out == 1 ? SEVERITY_ERROR : SEVERITY_WARNING, "endless-loop", at,
                     "this loop never yields, so the game would freeze unless %s%s already", condition.words,
                     ways_out == 1 ? "" : ", or another way out is open,");
}

/* Kosaraju's algorithm: against the finishing order, each backward walk gathers one strongly connected part.
 */
void check_loops(const Flowchart *chart, FindingList *findings)
{
    IntList order = finishing_order(chart), loop = {0};
    int *loop_of = allocate(chart->vertices.count + 1, sizeof *loop_of);
    for (size_t i = order.count; i--;) {
        if (loop_of[order.items[i]]) continue;
        loop_of[order.items[i]] = (int)i + 1;
        loop.count = 0;
        array_push(&loop, order.items[i]);
        for (size_t next = 0; next < loop.count; next++) {
            edges_each (edge, &chart->in, loop.items[next]) {
                if (loop_of[edge->from] || !spins(chart, edge)) continue;
                loop_of[edge->from] = (int)i + 1;
                array_push(&loop, edge->from);
            }
        }
        judge_loop(chart, &loop, loop_of, findings);
    }
    free(loop_of);
    array_free(&loop);
    array_free(&order);
}

/* What the script itself may have done to a flag by the time that it gets somewhere. */
enum { LEFT_ALONE = 1, MADE_RIGHT = 2, MADE_WRONG = 4 };

static unsigned own_effect(const Flowchart *chart, int wait, const Reference *flag)
{
    int record = chart->vertices.items[wait].record, first = chart->first_vertex.items[record];
    uint8_t *before = allocate((size_t)(chart->first_vertex.items[record + 1] - first), sizeof *before);
    IntList queue = {0};
    if (flowchart_entry(chart, record) != NOWHERE) array_push(&queue, flowchart_entry(chart, record));
    array_each (entry, &queue)
        before[*entry - first] = LEFT_ALONE;
    while (queue.count) {
        int vertex = queue.items[--queue.count];
        uint8_t after = before[vertex - first];
        usages_each (usage, &chart->vertices.items[vertex])
            if (reference_writes(&usage->reference) && reference_touches(&usage->reference, flag))
                after = usage->reference.value == flag->value ? MADE_RIGHT : MADE_WRONG;
        edges_each (edge, &chart->out, vertex) {
            if (vertex == wait || edge->way == WAY_SPAWN || !(after & ~before[edge->to - first])) continue;
            before[edge->to - first] |= after;
            array_push(&queue, edge->to);
        }
    }
    unsigned effect = before[wait - first];
    array_free(&queue);
    free(before);
    return effect;
}

Release wait_release(const Flowchart *chart, int vertex, const Reference *flag)
{
    UsageList writers = {0};
    census_find_writers(chart->census, flag, &writers);
    bool by_others = false;
    array_each (writer, &writers)
        by_others |= (writer->at.record != chart->vertices.items[vertex].record || writer->reference.maybe) &&
                     census_can_happen(chart->census, writer);
    array_free(&writers);
    if (by_others) return RELEASE_POSSIBLE;

    unsigned effect = own_effect(chart, vertex, flag);
    if (effect & MADE_RIGHT || (effect & LEFT_ALONE && !flag->value)) return RELEASE_POSSIBLE;
    return effect & LEFT_ALONE && flag->kind == KIND_FLAG ? RELEASE_FROM_AFAR : RELEASE_NEVER;
}
