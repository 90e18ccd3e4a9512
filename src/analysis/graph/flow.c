/* The flow of a record or a subroutine, as blocks of its listing. */
#include "analysis/flowchart.h"
#include "analysis/graph/graph.h"

enum { BLOCK_ROWS = 40 };

#define START_KEY UINT64_MAX /* other nodes go by their pc */

typedef struct {
    Program *program;
    Location from;
    Flowchart chart;
    bool *drawn;    /* by vertex: flow gets there without entering another subroutine */
    IntList blocks; /* the first vertex of each */
    Graph graph;
} FlowDrawing;

static const Instruction *instruction_at(const FlowDrawing *flow, int vertex)
{
    return flow->chart.vertices.items[vertex].instruction;
}

static Code code_at(const FlowDrawing *flow, int vertex)
{
    return program_code(flow->program, flow->from.scene, flow->chart.vertices.items[vertex].record);
}

static bool is_call(const FlowDrawing *flow, const Edge *edge)
{
    return edge->way >= 0 && instruction_at(flow, edge->from)->calls;
}

/* Another subroutine, or one that is known only by its name. */
static bool is_elsewhere(const FlowDrawing *flow, int vertex)
{
    const Instruction *instruction = instruction_at(flow, vertex);
    Code code = code_at(flow, vertex);
    if (instruction->pc == flow->from.pc) return false;
    edges_each (edge, &flow->chart.in, vertex)
        if (is_call(flow, edge)) return true;
    return !instruction->mnemonic && code_label(&code, instruction->pc);
}

/* The labels of a choice lie in the way of its table but are never run, so they are on its arrows alone. */
static bool is_shown(const FlowDrawing *flow, const Edge *edge)
{
    bool passes_to_labels = edge->way == NOWHERE && instruction_at(flow, edge->from)->target_count &&
                            instruction_at(flow, edge->to)->passive;
    return edge->way != WAY_SPAWN && !is_call(flow, edge) && !passes_to_labels;
}

static void mark_drawn(FlowDrawing *flow, int first)
{
    SCOPED IntList queue = {0};
    for (array_push(&queue, first); queue.count;) {
        int vertex = queue.items[--queue.count];
        if (flow->drawn[vertex] || is_elsewhere(flow, vertex)) continue;
        flow->drawn[vertex] = true;
        edges_each (edge, &flow->chart.out, vertex)
            if (is_shown(flow, edge)) array_push(&queue, edge->to);
    }
}

/* The only edge that is shown to or from a vertex; NULL if it has none or several. */
static const Edge *only_edge(const FlowDrawing *flow, const Adjacency *edges, int vertex)
{
    const Edge *only = NULL;
    edges_each (edge, edges, vertex) {
        if (!flow->drawn[edge->from] || !is_shown(flow, edge)) continue;
        if (only) return NULL;
        only = edge;
    }
    return only;
}

/* The vertex that belongs in the same block after this one, or NOWHERE. */
static int next_in_block(const FlowDrawing *flow, int vertex)
{
    const Instruction *row = instruction_at(flow, vertex);
    const Edge *edge = only_edge(flow, &flow->chart.out, vertex);
    bool is_straight = edge && edge->way == NOWHERE && !row->ends_turn &&
                       (row->calls || (!row->target_count && !row->may_skip));
    return is_straight && flow->drawn[edge->to] && instruction_at(flow, edge->to)->pc != flow->from.pc &&
                   only_edge(flow, &flow->chart.in, edge->to)
               ? edge->to
               : NOWHERE;
}

/* The node of the block that starts at a vertex. A new one is empty, and joins `blocks`. */
static int block_node(FlowDrawing *flow, int vertex)
{
    uint32_t pc = (uint32_t)instruction_at(flow, vertex)->pc;
    int node = graph_find(&flow->graph, pc);
    if (node != NOWHERE) return node;
    array_push(&flow->blocks, vertex);
    return graph_add(&flow->graph, pc, flow->drawn[vertex] ? NODE_CODE : NODE_OUTSIDE);
}

static void say_at(FlowDrawing *flow, int node, int32_t pc, const char *text)
{
    if (flow->program->type->shares_space)
        graph_say(&flow->graph, node, "%04x  %s", (unsigned)pc, text);
    else
        graph_say(&flow->graph, node, "%c0x%02x  %s", pc < 0 ? '-' : '+', (unsigned)abs(pc), text);
}

static void say_row(FlowDrawing *flow, int node, int vertex)
{
    Code code = code_at(flow, vertex);
    const Instruction *row = instruction_at(flow, vertex);
    const char *label = code_label(&code, row->pc);
    SCOPED Text text = {0};
    if (label) graph_say(&flow->graph, node, "%s:", label);
    code_add_row(&code, row, &text);
    const char *callee = row->calls && row->target_count ? code_label(&code, row->targets[0]) : NULL;
    if (callee && !strstr(text_string(&text), callee)) text_printf(&text, " ; %s", callee);
    say_at(flow, node, row->pc, row->mnemonic ? text_string(&text) : "no instruction");
    if (row->invalid || !row->mnemonic) flow->graph.nodes.items[node].style = NODE_FAULT;
}

/* Where an edge is drawn to. A jump that a skip guards is only the arrow's way there. */
static int end_of(const FlowDrawing *flow, const Edge *edge)
{
    const Instruction *next = instruction_at(flow, edge->to);
    Code code = code_at(flow, edge->to);
    const Edge *onward = only_edge(flow, &flow->chart.out, edge->to);
    bool is_guarded_jump = instruction_at(flow, edge->from)->may_skip && edge->way == NOWHERE && onward &&
                           next->target_count && !next->falls_through && !code_label(&code, next->pc);
    return is_guarded_jump && only_edge(flow, &flow->chart.in, edge->to) ? onward->to : edge->to;
}

static void draw_edge(FlowDrawing *flow, int node, const Edge *edge)
{
    const Instruction *last = instruction_at(flow, edge->from);
    Condition condition = {0};
    bool resumes = edge->way == NOWHERE && last->ends_turn;
    bool conditional = !last->waits && flowchart_condition(&flow->chart, edge, &condition);
    const char *words = resumes ? "next turn" : conditional ? condition.words : "";
    if (last->may_skip) words = edge->way == NOWHERE ? "true" : "false"; /* the row above says what is */
    graph_link(&flow->graph, node, block_node(flow, end_of(flow, edge)), resumes ? ARROW_DASHED : ARROW_PLAIN,
               words);
}

/* The chart has no edge for a way that leaves the record. */
static void draw_if_astray(FlowDrawing *flow, int node, int vertex, int32_t pc)
{
    if (flowchart_find(&flow->chart, flow->chart.vertices.items[vertex].record, pc) != NOWHERE) return;
    int end = graph_find(&flow->graph, (uint32_t)pc);
    if (end == NOWHERE)
        say_at(flow, end = graph_add(&flow->graph, (uint32_t)pc, NODE_FAULT), pc, "outside the record");
    graph_link(&flow->graph, node, end, ARROW_PLAIN, "");
}

static void draw_block(FlowDrawing *flow, int vertex)
{
    int node = block_node(flow, vertex);
    if (!flow->drawn[vertex]) {
        Code code = code_at(flow, vertex);
        int32_t pc = instruction_at(flow, vertex)->pc;
        say_at(flow, node, pc, code_label(&code, pc) ? code_label(&code, pc) : "a subroutine");
        return;
    }
    say_row(flow, node, vertex);
    for (int rows = 1, next; rows < BLOCK_ROWS && (next = next_in_block(flow, vertex)) != NOWHERE; rows++)
        say_row(flow, node, vertex = next);

    const Instruction *last = instruction_at(flow, vertex);
    edges_each (edge, &flow->chart.out, vertex)
        if (is_shown(flow, edge)) draw_edge(flow, node, edge);
    if (last->falls_through && !last->ends_turn) draw_if_astray(flow, node, vertex, instruction_end(last));
    for (size_t i = 0; i < last->target_count && !last->calls; i++)
        draw_if_astray(flow, node, vertex, last->targets[i]);
}

/* Says what starts or calls the code, and what its record's header demands. */
static void draw_start(FlowDrawing *flow, int first)
{
    const SceneIndex *indexed = flow->chart.indexed;
    bool shares_space = flow->program->type->shares_space;
    if (!shares_space && first != flowchart_entry(&flow->chart, flow->from.record)) return;
    StringList ways = graph_list_starts(indexed, flow->from.record,
                                        shares_space ? &(Start){START_ENGINE, .pc = flow->from.pc} : NULL);
    array_each (usage, &indexed->usages) {
        const Reference *reference = &usage->reference;
        bool calls =
            reference->kind == KIND_CODE && reference->use == USE_CALL && reference->id == flow->from.pc;
        if (!calls && (usage->dead || index_started_record(indexed, reference) != flow->from.record))
            continue;
        Text text = {0};
        text_add(&text, calls ? "called by " : "started by ");
        program_add_location(flow->program, &text, usage->at, flow->from.scene);
        array_push(&ways, text_take(&text));
    }
    if (shares_space && !ways.count) return;

    int node = graph_add(&flow->graph, START_KEY, NODE_OUTSIDE);
    if (!ways.count) graph_say(&flow->graph, node, "nothing starts it");
    graph_say_some(&flow->graph, node, &ways);
    array_each (usage, &indexed->usages)
        if (usage->at.record == flow->from.record && usage->reference.use == USE_GATE)
            graph_say(&flow->graph, node, "only if %s",
                      condition_of_flag(flow->program, indexed->scene, &usage->reference).words);
    graph_link(&flow->graph, node, block_node(flow, first), ARROW_PLAIN, "");
}

bool graph_of_flow(Program *program, Location from, Graph *graph, const Progress *progress, Error *error)
{
    SCOPED_BY(scene_index_free) SceneIndex indexed = scene_index_take_with(program, from, progress);
    if (!index_goes_on(&indexed, error)) return false;
    FlowDrawing flow = {program, from, flowchart_new(&indexed)};
    flow.drawn = allocate(flow.chart.vertices.count, sizeof *flow.drawn);
    int first = flowchart_find(&flow.chart, from.record, from.pc);
    mark_drawn(&flow, first);
    block_node(&flow, first);
    draw_start(&flow, first);
    for (size_t next = 0; next < flow.blocks.count && index_goes_on(&indexed, error); next++)
        draw_block(&flow, flow.blocks.items[next]);

    Code code = code_at(&flow, first);
    const char *name =
        program->type->shares_space ? code_label(&code, from.pc) : program_record_name(program, from);
    program_add_location(program, &flow.graph.title, from, NOWHERE);
    if (name) text_printf(&flow.graph.title, " %s", name);
    array_free(&flow.blocks);
    free(flow.drawn);
    flowchart_free(&flow.chart);
    *graph = flow.graph;
    return index_goes_on(&indexed, error);
}
