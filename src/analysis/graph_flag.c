/* What a story flag depends on: the places that set it, and what each of those cannot be reached without. */
#include "analysis/graph.h"

enum { NODE_LIMIT = 300, SETTERS_SHOWN = 12 };

typedef ARRAY(Condition) ConditionList;

/* A node whose own needs are still to be drawn: a place in a script, or else a flag. */
typedef struct {
    int node, generation;
    Location place;
    int flag;
} Pending;

typedef struct {
    Program *program;
    Graph *graph;
    UsageList setters; /* of any story flag, anywhere */
    Census census;     /* of the scene that was last needed */
    ARRAY(Pending) pending;
} Lineage;

/* Necessary conditions. */

/* The way that flow leaves row `from` of a record's reachable instructions. */
typedef struct {
    int from, edge;
} Step;

/* Searches from the record's entry, never taking `barred`. Returns how each row was first reached; a `from`
 * of NOWHERE says that it was not. The caller frees the array. */
static Step *explore(const Code *code, const InstructionList *reached, int32_t entry, Step barred)
{
    const Facts *facts = code->program->vm->facts;
    bool runs_once = facts->runs_once && facts->runs_once(code);
    Step *came = allocate(reached->count, sizeof *came);
    for (size_t row = 0; row < reached->count; row++)
        came[row].from = NOWHERE;
    IntList queue = {0};
    array_push(&queue, flow_index_at(reached, entry));
    came[queue.items[0]].from = queue.items[0];
    for (size_t next = 0; next < queue.count; next++) {
        int row = queue.items[next];
        const Instruction *instruction = &reached->items[row];
        bool goes_on = instruction->falls_through && !(instruction->ends_turn && runs_once);
        for (int edge = goes_on ? NOWHERE : 0; edge < instruction->target_count; edge++) {
            const Instruction *to =
                flow_find(reached, edge == NOWHERE ? instruction->pc + (int32_t)instruction->size
                                                   : instruction->targets[edge]);
            if (!to || came[to - reached->items].from != NOWHERE ||
                (row == barred.from && edge == barred.edge))
                continue;
            came[to - reached->items] = (Step){row, edge};
            array_push(&queue, (int)(to - reached->items));
        }
    }
    array_free(&queue);
    return came;
}

/* A condition is necessary if it is on one way to the place, and no way is left without it. Appends them, the
 * last first. False if there is no way at all. */
static bool find_needs(const Census *census, Location place, ConditionList *needs)
{
    Code code = program_code(census->program, place.scene, place.record);
    const InstructionList *reached = &census->records.items[place.record].reached;
    int32_t entry = program_record(census->program, place)->entry;
    int goal = flow_index_at(reached, place.pc);
    Step *path = explore(&code, reached, entry, (Step){NOWHERE});
    bool arrives = path[goal].from != NOWHERE;
    for (int row = goal; arrives && path[row].from != row; row = path[row].from) {
        const Instruction *branch = &reached->items[path[row].from];
        Condition condition = {0};
        if (branch->waits || !code.program->vm->facts->condition(&code, branch, path[row].edge, &condition))
            continue;
        Step *detour = explore(&code, reached, entry, path[row]);
        if (detour[goal].from == NOWHERE) array_push(needs, condition);
        free(detour);
    }
    free(path);
    return arrives;
}

/* Drawing. */

static const Census *census_of(Lineage *lineage, int scene)
{
    if (lineage->census.program && lineage->census.scene == scene) return &lineage->census;
    census_free(&lineage->census);
    lineage->census = census_take(lineage->program, scene);
    return &lineage->census;
}

/* Only a flag that must be set is followed to its setters. */
static int flag_node(Lineage *lineage, int flag, bool follow, int generation)
{
    int node = graph_find(lineage->graph, (uint32_t)flag);
    if (node == NOWHERE) {
        Text name = {0};
        symbols_add_both(&lineage->program->symbols, &name, KIND_FLAG, flag, EVERY_SCENE);
        node = graph_add(lineage->graph, (uint32_t)flag, generation ? NODE_THING : NODE_SUBJECT);
        graph_say(lineage->graph, node, "flag %s", text_string(&name));
        array_free(&name);
    }
    array_each (earlier, &lineage->pending)
        follow &= earlier->node != node;
    if (follow) array_push(&lineage->pending, (Pending){node, generation, {NOWHERE, NOWHERE}, flag});
    return node;
}

static int place_node(Lineage *lineage, Location place, int generation)
{
    uint64_t key = bytes_hash((Bytes){(const uint8_t *)&place, sizeof place}, 0);
    int node = graph_find(lineage->graph, key);
    if (node != NOWHERE) return node;
    Text text = {0};
    const char *name = program_record_name(lineage->program, place);
    program_add_location(lineage->program, &text, place, NOWHERE);
    node = graph_add(lineage->graph, key, NODE_CODE);
    graph_say(lineage->graph, node, "%s%s%s", text_string(&text), name ? " " : "", name ? name : "");
    array_push(&lineage->pending, (Pending){node, generation, place});
    array_free(&text);
    return node;
}

static int engine_node(Lineage *lineage, const char *writer)
{
    uint64_t key = bytes_hash(bytes_of_string(writer), 0);
    int node = graph_find(lineage->graph, key);
    if (node == NOWHERE)
        graph_say(lineage->graph, node = graph_add(lineage->graph, key, NODE_OUTSIDE), "%s", writer);
    return node;
}

static void draw_setters(Lineage *lineage, Pending flag, bool has_room)
{
    int count = 0, shown = !has_room ? 0 : flag.generation ? SETTERS_SHOWN : NODE_LIMIT;
    array_each (setter, &lineage->setters) {
        if (!reference_covers(&setter->reference, flag.flag, flag.flag) || count++ >= shown) continue;
        int node = setter->writer ? engine_node(lineage, setter->writer)
                                  : place_node(lineage, setter->at, flag.generation);
        graph_link(lineage->graph, node, flag.node, ARROW_PLAIN, "sets");
    }
    if (count > shown)
        graph_say(lineage->graph, flag.node, "(%d setter%s not drawn)", count - shown, plural(count - shown));
    if (count) return;
    graph_say(lineage->graph, flag.node, "nothing sets it");
    if (flag.generation) lineage->graph->nodes.items[flag.node].style = NODE_FAULT;
}

static void draw_need(Lineage *lineage, Pending place, const Reference *flag)
{
    int node = flag_node(lineage, flag->id, flag->value, place.generation + 1);
    graph_link(lineage->graph, node, place.node, flag->value ? ARROW_PLAIN : ARROW_DASHED,
               flag->value ? "must be set" : "must be clear");
}

static void draw_needs(Lineage *lineage, Pending place)
{
    const Census *census = census_of(lineage, place.place.scene);
    graph_say_starts(lineage->graph, place.node, census, place.place.record);
    array_each (usage, &census->usages) {
        if (usage->at.record == place.place.record && usage->reference.use == USE_GATE)
            draw_need(lineage, place, &usage->reference);
        if (usage->at.record != NOWHERE &&
            census_started_record(census, &usage->reference) == place.place.record)
            graph_link(lineage->graph, place_node(lineage, usage->at, place.generation), place.node,
                       ARROW_PLAIN, "starts");
    }

    ConditionList needs = {0};
    if (!find_needs(census, place.place, &needs) ||
        census->records.items[place.place.record].startable == STARTABLE_NO) {
        graph_say(lineage->graph, place.node, "nothing leads here");
        lineage->graph->nodes.items[place.node].style = NODE_FAULT;
    }
    for (size_t i = needs.count; i--;) {
        if (needs.items[i].subject.kind == KIND_FLAG)
            draw_need(lineage, place, &needs.items[i].subject);
        else
            graph_say(lineage->graph, place.node, "%s", needs.items[i].words);
    }
    array_free(&needs);
}

static void keep_setters(Lineage *lineage, const UsageList *usages)
{
    array_each (usage, usages)
        if (usage->reference.kind == KIND_FLAG && reference_writes(&usage->reference) &&
            usage->reference.value)
            array_push(&lineage->setters, *usage);
}

static void collect_setters(void *lineage, const Census *census)
{
    keep_setters(lineage, &census->usages);
}

bool graph_of_flag(Program *program, int flag, int depth, const Progress *progress, Graph *graph,
                   Error *error)
{
    Lineage lineage = {program, graph};
    UsageList engine = {0};
    engine_usages(program, NOWHERE, &engine);
    keep_setters(&lineage, &engine);
    bool finished = census_each(program, collect_setters, &lineage, progress, error);
    if (finished) flag_node(&lineage, flag, true, 0);
    for (size_t next = 0; next < lineage.pending.count; next++) {
        Pending each = lineage.pending.items[next];
        if (each.place.record != NOWHERE)
            draw_needs(&lineage, each);
        else
            draw_setters(&lineage, each, each.generation < depth && graph->nodes.count < NODE_LIMIT);
    }

    graph->left_to_right = true;
    text_add(&graph->title, "What flag ");
    symbols_add_both(&program->symbols, &graph->title, KIND_FLAG, flag, EVERY_SCENE);
    text_add(&graph->title, " depends on");
    array_free(&engine);
    array_free(&lineage.setters);
    array_free(&lineage.pending);
    census_free(&lineage.census);
    return finished;
}
