#include "analysis/flowchart.h"

int flowchart_find(const Flowchart *chart, int record, int32_t pc)
{
    record = index_record_at(chart->indexed, record, pc);
    const InstructionList *reached = &chart->indexed->records.items[record].reached;
    const Instruction *found = flow_find(reached, pc);
    return found ? chart->first_vertex.items[record] + (int)(found - reached->items) : NOWHERE;
}

int flowchart_entry(const Flowchart *chart, int record)
{
    return flowchart_find(
        chart, record,
        program_record(chart->indexed->program, (Location){chart->indexed->scene, record, 0})->entry);
}

static void add_vertices(Flowchart *chart)
{
    const SceneIndex *indexed = chart->indexed;
    for (int record = 0; record < (int)indexed->records.count; record++) {
        array_push(&chart->first_vertex, (int)chart->vertices.count);
        const RecordIndex *own = &indexed->records.items[record];
        for (size_t i = 0; i < own->reached.count; i++)
            array_push(&chart->vertices, (Vertex){&own->reached.items[i], record, own->dead[i], NULL, 0});
    }
    array_push(&chart->first_vertex, (int)chart->vertices.count);

    /* Both are in the order of record and pc, so one pass pairs them. */
    Vertex *vertex = chart->vertices.items;
    array_each (usage, &indexed->usages) {
        const Instruction *instruction = index_instruction(indexed, usage);
        if (!instruction || !vertex) continue;
        while (vertex->instruction != instruction)
            vertex++;
        if (vertex->usage_count++ == 0) vertex->usages = usage;
    }
}

static void add_edge(EdgeList *edges, int from, int to, int way)
{
    if (to != NOWHERE) array_push(edges, (Edge){from, to, way});
}

/* Only a record that runs once is sure to start at its top. */
static void add_edges(const Flowchart *chart, int from, EdgeList *edges)
{
    const Vertex *vertex = &chart->vertices.items[from];
    const Instruction *instruction = vertex->instruction;
    const RecordIndex *records = chart->indexed->records.items;
    if (instruction->falls_through && !(instruction->ends_turn && records[vertex->record].runs_once))
        add_edge(edges, from, flowchart_find(chart, vertex->record, instruction_end(instruction)), NOWHERE);
    for (int way = 0; way < instruction->target_count; way++)
        add_edge(edges, from, flowchart_find(chart, vertex->record, instruction->targets[way]), way);
    int slot = 0; /* of a table of places to go */
    usages_each (usage, vertex) {
        if (!instruction->target_count && reference_leads_on(&usage->reference))
            add_edge(edges, from, flowchart_find(chart, vertex->record, usage->reference.id), slot++);
        int started = index_started_record(chart->indexed, &usage->reference);
        if (started != NOWHERE && instruction->prefix != usage->reference.id && records[started].runs_once)
            add_edge(edges, from, flowchart_entry(chart, started), WAY_SPAWN);
    }
}

static Adjacency group_edges(const EdgeList *edges, size_t vertex_count, bool by_end)
{
    Adjacency grouped = {allocate(edges->count + 1, sizeof(Edge)), allocate(vertex_count + 2, sizeof(int))};
    array_each (edge, edges)
        grouped.first[(by_end ? edge->to : edge->from) + 2]++;
    for (size_t i = 2; i < vertex_count + 2; i++)
        grouped.first[i] += grouped.first[i - 1];
    array_each (edge, edges)
        grouped.edges[grouped.first[(by_end ? edge->to : edge->from) + 1]++] = *edge;
    return grouped;
}

static bool is_barred(const Flowchart *chart, const Barred *barred, const Edge *edge)
{
    if (barred && barred->edge) return edge_equal(edge, barred->edge);
    return barred && chart->vertices.items[edge->to].record == barred->record;
}

void flowchart_flood(const Flowchart *chart, bool backwards, const Barred *barred, bool *marks)
{
    SCOPED IntList queue = {0};
    for (int vertex = 0; vertex < (int)chart->vertices.count; vertex++)
        if (marks[vertex]) array_push(&queue, vertex);
    while (queue.count) {
        int vertex = queue.items[--queue.count];
        edges_each (edge, backwards ? &chart->in : &chart->out, vertex) {
            int next = backwards ? edge->from : edge->to;
            if (marks[next] || is_barred(chart, barred, edge)) continue;
            marks[next] = true;
            array_push(&queue, next);
        }
    }
}

Flowchart flowchart_new(const SceneIndex *indexed)
{
    Flowchart chart = {.indexed = indexed};
    add_vertices(&chart);
    SCOPED EdgeList edges = {0};
    for (int vertex = 0; vertex < (int)chart.vertices.count; vertex++)
        add_edges(&chart, vertex, &edges);
    chart.out = group_edges(&edges, chart.vertices.count, false);
    chart.in = group_edges(&edges, chart.vertices.count, true);
    chart.edge_count = edges.count;
    return chart;
}

void flowchart_free(Flowchart *chart)
{
    array_free(&chart->vertices);
    array_free(&chart->first_vertex);
    free(chart->out.edges);
    free(chart->out.first);
    free(chart->in.edges);
    free(chart->in.first);
}

bool flowchart_condition(const Flowchart *chart, const Edge *edge, Condition *condition)
{
    Code code = flowchart_code(chart, edge->from);
    return edge->way != WAY_SPAWN &&
           code.program->game->analysis->condition(&code, chart->vertices.items[edge->from].instruction,
                                                   edge->way, condition);
}

bool flowchart_shift(const Flowchart *chart, int vertex, Shift *shift)
{
    Code code = flowchart_code(chart, vertex);
    const Analysis *analysis = code.program->game->analysis;
    return analysis->shift && analysis->shift(&code, chart->vertices.items[vertex].instruction, shift);
}
