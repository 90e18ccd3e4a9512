/* One scene's instructions as a graph that can be walked both ways. Vertices go by record and pc. */
#pragma once

#include "analysis/index.h"

/* An edge's `way` is the index of a target, NOWHERE for falling through, or this for starting a record. */
enum { WAY_SPAWN = -2 };

typedef struct {
    int from, to, way;
} Edge;

typedef ARRAY(Edge) EdgeList;

static inline bool edge_equal(const Edge *a, const Edge *b)
{
    return a->from == b->from && a->way == b->way;
}

typedef struct {
    const Instruction *instruction;
    int record;
    Ending dead; /* as in a Usage */
    const Usage *usages;
    size_t usage_count;
} Vertex;

/* The edges of vertex v are `edges[first[v]]` up to `edges[first[v + 1]]`. */
typedef struct {
    Edge *edges;
    int *first;
} Adjacency;

typedef struct {
    const SceneIndex *indexed;
    ARRAY(Vertex) vertices;
    IntList first_vertex; /* by record, and one more for the end */
    Adjacency out, in;
    size_t edge_count;
} Flowchart;

#define edges_each(edge, adjacency, vertex)                                                                  \
    for (const Edge *(edge) = (adjacency)->edges + (adjacency)->first[vertex];                               \
         (edge) < (adjacency)->edges + (adjacency)->first[(vertex) + 1]; (edge)++)

#define usages_each(usage, vertex)                                                                           \
    for (const Usage *(usage) = (vertex)->usages;                                                            \
         (usage) && (usage) < (vertex)->usages + (vertex)->usage_count; (usage)++)

/* The index must outlive the chart. */
Flowchart flowchart_new(const SceneIndex *indexed);
void flowchart_free(Flowchart *chart);

/* The vertex of the instruction that starts at `pc`, or NOWHERE. */
int flowchart_find(const Flowchart *chart, int record, int32_t pc);

/* The vertex of a record's first instruction, or NOWHERE. */
int flowchart_entry(const Flowchart *chart, int record);

static inline Location flowchart_location(const Flowchart *chart, int vertex)
{
    const Vertex *at = &chart->vertices.items[vertex];
    return (Location){chart->indexed->scene, at->record, at->instruction->pc};
}

static inline bool flowchart_in_menu(const Flowchart *chart, int vertex)
{
    const Vertex *at = &chart->vertices.items[vertex];
    return index_in_menu(chart->indexed, at->record, at->instruction);
}

static inline Code flowchart_code(const Flowchart *chart, int vertex)
{
    return program_code(chart->indexed->program, chart->indexed->scene, chart->vertices.items[vertex].record);
}

/* What a vertex does to the variable that it writes; false if that cannot be said. */
bool flowchart_shift(const Flowchart *chart, int vertex, Shift *shift);

/* What must hold for flow to take an edge; false if nothing. */
bool flowchart_condition(const Flowchart *chart, const Edge *edge, Condition *condition);

/* An edge, or else a whole record. */
typedef struct {
    const Edge *edge;
    int record;
} Barred;

/* Marks, beside the vertices already marked, all that they lead to; or with `backwards`, all that lead to
 * them. It keeps off what is `barred`, which may be null. */
void flowchart_flood(const Flowchart *chart, bool backwards, const Barred *barred, bool *marks);
