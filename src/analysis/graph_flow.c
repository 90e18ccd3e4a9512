/* The flow of a record or a subroutine, as blocks of its listing. */
#include "analysis/graph.h"

enum { BLOCK_ROWS = 40 };

#define START_KEY UINT64_MAX /* other nodes go by their pc */

typedef struct {
    int32_t to;
    int edge; /* as the VM's `condition` takes it, or BY_TABLE */
} Way;

enum { BY_TABLE = NOWHERE - 1 };

typedef ARRAY(Way) WayList;

typedef struct {
    Program *program;
    Location from;
    InstructionList reached; /* where a pc is an address, of the whole scene */
    Map subroutines;
    Map ways_in; /* by pc, for what flow reaches: 1 where it only ever falls in, and else more */
    Graph graph;
} Flow;

/* The record that holds `pc`, among those that flow can pass to. */
static Code code_at(const Flow *flow, int32_t pc)
{
    const Scene *scene = program_scene(flow->program, flow->from.scene);
    for (int record = 0; flow->program->vm->flat_addresses && record < (int)scene->records.count; record++) {
        Code code = program_code(flow->program, scene->index, record);
        if (code_holds(&code, pc)) return code;
    }
    return program_code(flow->program, scene->index, flow->from.record);
}

/* Appends where an instruction calls or jumps to, as its references have it. */
static void add_code_references(const Code *code, const Instruction *instruction, Use use, WayList *ways)
{
    const Record *record = program_record(code->program, (Location){code->scene, code->record, 0});
    ReferenceList references = {0};
    if (instruction->mnemonic) code->program->vm->facts->references(code, instruction, &references);
    array_each (reference, &references)
        if (reference->kind == KIND_CODE && reference->use == use)
            array_push(ways, (Way){reference->id - (int32_t)record->offset + record->origin, BY_TABLE});
    array_free(&references);
}

static WayList ways_out(const Code *code, const Instruction *instruction)
{
    const Facts *facts = code->program->vm->facts;
    WayList ways = {0};
    bool is_over = instruction->ends_turn && facts->runs_once && facts->runs_once(code);
    if (instruction->falls_through && !is_over)
        array_push(&ways, (Way){instruction->pc + (int32_t)instruction->size, NOWHERE});
    for (int edge = 0; edge < instruction->target_count && !instruction->calls; edge++)
        array_push(&ways, (Way){instruction->targets[edge], edge});
    if (!instruction->target_count) add_code_references(code, instruction, USE_JUMP, &ways);
    return ways;
}

static void read_scene(Flow *flow)
{
    const Scene *scene = program_scene(flow->program, flow->from.scene);
    WayList calls = {0};
    for (int record = 0; record < (int)scene->records.count; record++) {
        if (record != flow->from.record && !flow->program->vm->flat_addresses) continue;
        Code code = program_code(flow->program, scene->index, record);
        InstructionList reached = flow_reach(&code, &flow->from.pc, 1);
        array_each (instruction, &reached) {
            array_push(&flow->reached, *instruction);
            add_code_references(&code, instruction, USE_CALL, &calls);
        }
        array_free(&reached);
    }
    array_each (call, &calls)
        if (call->to != flow->from.pc) map_put(&flow->subroutines, (uint32_t)call->to, true);
    array_free(&calls);
}

static bool is_straight(const Instruction *instruction, const WayList *ways)
{
    return ways->count == 1 && ways->items[0].edge == NOWHERE && !instruction->ends_turn;
}

/* The instruction that is drawn at `pc`; NULL if there is none, or it begins another subroutine. */
static const Instruction *drawn_at(const Flow *flow, int32_t pc)
{
    return map_find(&flow->subroutines, (uint32_t)pc) ? NULL : flow_find(&flow->reached, pc);
}

/* The labels of a choice lie in the way of its table but are never run, so they are on its arrows alone. */
static bool passes_to_labels(const Flow *flow, const Instruction *instruction, const Way *way)
{
    const Instruction *next = flow_find(&flow->reached, way->to);
    return way->edge == NOWHERE && instruction->target_count && next && next->passive;
}

static WayList drawn_ways(const Flow *flow, const Instruction *instruction)
{
    Code code = code_at(flow, instruction->pc);
    WayList ways = ways_out(&code, instruction);
    if (ways.count && passes_to_labels(flow, instruction, &ways.items[0])) array_remove(&ways, 0);
    return ways;
}

static void count_ways_in(Flow *flow)
{
    IntList queue = {0};
    array_push(&queue, flow->from.pc);
    map_put(&flow->ways_in, (uint32_t)flow->from.pc, 2);
    for (size_t next = 0; next < queue.count; next++) {
        const Instruction *instruction = drawn_at(flow, queue.items[next]);
        if (!instruction) continue;
        WayList ways = drawn_ways(flow, instruction);
        array_each (way, &ways) {
            bool seen = map_find(&flow->ways_in, (uint32_t)way->to);
            map_put(&flow->ways_in, (uint32_t)way->to, seen || !is_straight(instruction, &ways) ? 2 : 1);
            if (!seen) array_push(&queue, way->to);
        }
        array_free(&ways);
    }
    array_free(&queue);
}

/* The node of the block that starts at `pc`. A new one is empty, and joins `blocks`. */
static int block_node(Flow *flow, int32_t pc, IntList *blocks)
{
    int node = graph_find(&flow->graph, (uint32_t)pc);
    if (node != NOWHERE) return node;
    array_push(blocks, pc);
    return graph_add(&flow->graph, (uint32_t)pc, NODE_CODE);
}

static void say_row(Flow *flow, int node, int32_t pc, const char *text)
{
    graph_say(&flow->graph, node, flow->program->vm->flat_addresses ? "%04x  %s" : "+0x%02x  %s",
              (unsigned)pc, text);
}

static void draw_end(Flow *flow, int node, int32_t pc)
{
    Code code = code_at(flow, pc);
    const char *name = code_label(&code, pc);
    bool is_subroutine = map_find(&flow->subroutines, (uint32_t)pc);
    flow->graph.nodes.items[node].style = is_subroutine ? NODE_OUTSIDE : NODE_FAULT;
    say_row(flow, node, pc, !is_subroutine ? "outside the record" : name ? name : "a subroutine");
}

static void draw_way(Flow *flow, int node, const Instruction *last, const Way *way, IntList *blocks)
{
    Code code = code_at(flow, last->pc);
    Condition condition = {0};
    bool resumes = way->edge == NOWHERE && last->ends_turn;
    bool conditional = !last->waits && way->edge != BY_TABLE &&
                       flow->program->vm->facts->condition(&code, last, way->edge, &condition);
    const char *words = resumes ? "next turn" : conditional ? condition.words : "";
    if (last->may_skip) words = way->edge == NOWHERE ? "true" : "false"; /* the row above says what is */
    graph_link(&flow->graph, node, block_node(flow, way->to, blocks), resumes ? ARROW_DASHED : ARROW_PLAIN,
               words);
}

static void draw_block(Flow *flow, int32_t pc, IntList *blocks)
{
    int node = graph_find(&flow->graph, (uint32_t)pc);
    const Instruction *row = drawn_at(flow, pc);
    if (!row) draw_end(flow, node, pc);
    for (int rows = 1; row; rows++) {
        Code code = code_at(flow, row->pc);
        Text text = {0};
        const char *label = code_label(&code, row->pc);
        if (label) graph_say(&flow->graph, node, "%s:", label);
        code_add_row(&code, row, &text);
        say_row(flow, node, row->pc, text_string(&text));
        if (row->invalid || !row->mnemonic) flow->graph.nodes.items[node].style = NODE_FAULT;
        array_free(&text);

        WayList ways = drawn_ways(flow, row);
        bool goes_on = is_straight(row, &ways) && rows < BLOCK_ROWS &&
                       *map_find(&flow->ways_in, (uint32_t)ways.items[0].to) == 1;
        const Instruction *next = goes_on ? drawn_at(flow, ways.items[0].to) : NULL;
        for (size_t i = 0; !next && i < ways.count; i++)
            draw_way(flow, node, row, &ways.items[i], blocks);
        array_free(&ways);
        row = next;
    }
}

/* Says what starts the record, and what its header demands. */
static void draw_start(Flow *flow, int first_block)
{
    Census census = census_take(flow->program, flow->from.scene);
    int node = graph_add(&flow->graph, START_KEY, NODE_OUTSIDE);
    graph_say_starts(&flow->graph, node, &census, flow->from.record);
    array_each (usage, &census.usages) {
        Text text = {0};
        if (census_started_record(&census, &usage->reference) == flow->from.record) {
            program_add_location(flow->program, &text, usage->at, flow->from.scene);
            graph_say(&flow->graph, node, "%s starts it", text_string(&text));
        }
        array_free(&text);
    }
    if (!flow->graph.nodes.items[node].label.count) graph_say(&flow->graph, node, "nothing starts it");
    array_each (usage, &census.usages) {
        if (usage->at.record != flow->from.record || usage->reference.use != USE_GATE) continue;
        Text flag = {0};
        symbols_add_both(&flow->program->symbols, &flag, usage->reference.kind, usage->reference.id,
                         census.scene);
        graph_say(&flow->graph, node, "only if flag %s is %s", text_string(&flag),
                  usage->reference.value ? "set" : "clear");
        array_free(&flag);
    }
    graph_link(&flow->graph, node, first_block, ARROW_PLAIN, "");
    census_free(&census);
}

Graph graph_of_flow(Program *program, Location from)
{
    Flow flow = {program, from};
    read_scene(&flow);
    count_ways_in(&flow);

    IntList blocks = {0};
    int first = block_node(&flow, from.pc, &blocks);
    if (!program->vm->flat_addresses && from.pc == program_record(program, from)->entry)
        draw_start(&flow, first);
    for (size_t next = 0; next < blocks.count; next++)
        draw_block(&flow, blocks.items[next], &blocks);

    const char *name = program_record_name(program, from);
    program_add_location(program, &flow.graph.title, from, NOWHERE);
    if (name) text_printf(&flow.graph.title, " %s", name);
    array_free(&blocks);
    array_free(&flow.reached);
    map_free(&flow.subroutines);
    map_free(&flow.ways_in);
    return flow.graph;
}
