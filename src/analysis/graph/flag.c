/* What a story flag depends on: the places that set it, and what each of those cannot be reached without. */
#include "analysis/graph/graph.h"
#include "analysis/route/route.h"

enum { NODE_LIMIT = 300, SETTERS_SHOWN = 12 };

/* A node whose own needs are still to be drawn: a place in a script, or else a flag. */
typedef struct {
    int node, generation;
    Location place;
    int flag;
} Pending;

typedef struct {
    const Machine *machine;
    Program *program;
    Graph *graph;
    UsageList setters;  /* of any story flag, anywhere */
    SceneIndex indexed; /* of the scene that was last needed */
    Flowchart chart;    /* of the same */
    ARRAY(Pending) pending;
} Lineage;

static void forget_scene(Lineage *lineage)
{
    flowchart_free(&lineage->chart);
    scene_index_free(&lineage->indexed);
}

static const Flowchart *chart_of(Lineage *lineage, int scene)
{
    if (lineage->indexed.program && lineage->indexed.scene == scene) return &lineage->chart;
    forget_scene(lineage);
    lineage->indexed = scene_index_take(lineage->program, scene);
    lineage->chart = flowchart_new(&lineage->indexed);
    return &lineage->chart;
}

/* Only a flag that must be set is followed to its setters. */
static int flag_node(Lineage *lineage, int flag, bool follow, int generation)
{
    int node = graph_find(lineage->graph, (uint32_t)flag);
    if (node == NOWHERE) {
        SCOPED Text name = {0};
        symbols_add_both(&lineage->program->symbols, &name,
                         span_of_story_flags(lineage->machine).variable->kind, flag, EVERY_SCENE);
        node = graph_add(lineage->graph, (uint32_t)flag, generation ? NODE_THING : NODE_SUBJECT);
        graph_say(lineage->graph, node, "flag %s", text_string(&name));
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
    SCOPED Text text = {0};
    const char *name = program_record_name(lineage->program, place);
    program_add_location(lineage->program, &text, place, NOWHERE);
    node = graph_add(lineage->graph, key, NODE_CODE);
    graph_say(lineage->graph, node, "%s%s%s", text_string(&text), name ? " " : "", name ? name : "");
    array_push(&lineage->pending, (Pending){node, generation, place});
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
    graph_say(lineage->graph, flag.node,
              lineage->program->has_archive ? "nothing sets it" : "nothing in this scene sets it");
    if (flag.generation) lineage->graph->nodes.items[flag.node].style = NODE_FAULT;
}

static void draw_need(Lineage *lineage, Pending place, const Reference *flag)
{
    int node = flag_node(lineage, flag->id, flag->value, place.generation + 1);
    graph_link(lineage->graph, node, place.node, flag->value ? ARROW_PLAIN : ARROW_DASHED,
               flag->value ? "must be set" : "must be clear");
}

/* An actor is started by the scene's load and then by each talk, and only the last start bears on a place. */
static void say_starts(Lineage *lineage, Pending place, const Route *route)
{
    const Start *last = NULL;
    array_each (step, route)
        if (step->kind == STEP_START && step->start.record == place.place.record) last = &step->start;
    StringList starts = graph_list_starts(&lineage->indexed, place.place.record, last);
    graph_say_some(lineage->graph, place.node, &starts);
}

/* Those of the place's own record, as `reach` finds them. Whoever starts the record has a node for theirs. */
static void draw_tests(Lineage *lineage, Pending place, const Flowchart *chart)
{
    int target = flowchart_find(chart, place.place.record, place.place.pc);
    SCOPED Route route = route_find(chart, lineage->machine, target, false);
    route_mark_needs(chart, target, &route);
    say_starts(lineage, place, &route);
    bool arrives = route.count && chart->indexed->records.items[place.place.record].startable != STARTABLE_NO;
    array_each (step, &route) {
        bool is_flag = reference_is_story_flag(&step->condition.subject);
        arrives &= !step->clashes;
        if (!step->always || step->given || step->kind == STEP_GATE || step->at.record != place.place.record)
            continue;
        if (is_flag)
            draw_need(lineage, place, &step->condition.subject);
        else if (step->kind == STEP_BRANCH)
            graph_say(lineage->graph, place.node, "if %s", step->condition.words);
    }
    if (!arrives) {
        graph_say(lineage->graph, place.node, "it never runs");
        lineage->graph->nodes.items[place.node].style = NODE_FAULT;
    }
}

static void draw_needs(Lineage *lineage, Pending place)
{
    const Flowchart *chart = chart_of(lineage, place.place.scene);
    const SceneIndex *indexed = chart->indexed;

    array_each (usage, &indexed->usages) {
        if (usage->at.record == place.place.record && usage->reference.use == USE_GATE)
            draw_need(lineage, place, &usage->reference);
        if (usage->at.record != NOWHERE && usage->at.record != place.place.record &&
            index_started_record(indexed, &usage->reference) == place.place.record)
            graph_link(lineage->graph, place_node(lineage, usage->at, place.generation), place.node,
                       ARROW_PLAIN, "starts");
    }
    draw_tests(lineage, place, chart);
}

static void keep_setters(Lineage *lineage, const UsageList *usages)
{
    array_each (usage, usages)
        if (reference_is_story_flag(&usage->reference) && reference_writes(&usage->reference) &&
            usage->reference.value)
            array_push(&lineage->setters, *usage);
}

static void collect_setters(void *lineage, const SceneIndex *indexed)
{
    keep_setters(lineage, &indexed->usages);
}

bool graph_of_flag(const Machine *machine, int flag, int depth, const Progress *progress, Graph *graph,
                   Error *error)
{
    Program *program = machine->program;
    Lineage lineage = {machine, program, graph};
    SCOPED UsageList engine = engine_usages(program, NOWHERE);
    keep_setters(&lineage, &engine);
    bool finished = index_visit(program, NOWHERE, collect_setters, &lineage, progress, error);
    if (finished) flag_node(&lineage, flag, true, 0);
    for (size_t next = 0; finished && next < lineage.pending.count; next++) {
        finished = progress_report(progress, "drawing", next, lineage.pending.count, error);
        Pending each = lineage.pending.items[next];
        if (each.place.record != NOWHERE)
            draw_needs(&lineage, each);
        else
            draw_setters(&lineage, each, each.generation < depth && graph->nodes.count < NODE_LIMIT);
    }

    graph->left_to_right = true;
    text_add(&graph->title, "What flag ");
    symbols_add_both(&program->symbols, &graph->title, span_of_story_flags(machine).variable->kind, flag,
                     EVERY_SCENE);
    text_add(&graph->title, " depends on");
    array_free(&lineage.setters);
    array_free(&lineage.pending);
    forget_scene(&lineage);
    return finished;
}
