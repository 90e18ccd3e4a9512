/* Dijkstra's search over pairs of an instruction and what is known on arriving there. Only what the route can
 * meet twice is remembered, so branches that do not bear on each other do not multiply the pairs. */
#include "analysis/route/route.h"

#include "analysis/loops.h"
#include "analysis/route/knowledge.h"
#include "base/heap.h"

enum { VISITS_LIMIT = 48 }; /* to one instruction, each with different knowledge */

enum {
    COST_INSTRUCTION = 1,
    COST_CHOICE = 1000,
    COST_UNMET = 10000,
    COST_TURN = 1000000,
    COST_UNFORCIBLE = 3000000,
    COST_UNPINNED = 10000000,
    COST_DEVELOPER_MENU = 100000000,
    COST_CLASH = 1000000000,
};

/* What is known of something since a test or a write. Each points to the one before it on its route. */
typedef struct {
    uint64_t key;
    const Reference *write;
    Knowledge known;
    int pauses, previous;
} Fact;

/* The end of a partial route. */
typedef struct {
    int vertex, parent;
    const Edge *edge; /* from the parent; NULL at the beginning */
    Start start;
    int64_t cost;
    int fact;
    int pauses; /* how often other scripts have had the chance to change things */
    uint64_t knowledge;
} Trail;

typedef struct {
    Condition condition;
    Truth truth;
} Toll;

typedef struct {
    const Flowchart *chart;
    const Machine *machine;
    int target;
    const Edge *last; /* by which the target must be reached; NULL for any */
    bool *useful;     /* by vertex: it leads to the target */
    Toll **tolls;     /* by edge, for those between useful vertices that have a condition */
    Map mentions;     /* by key */
    ARRAY(Fact) facts;
    ARRAY(Trail) trails;
    Heap heap;
    Map pins;      /* by key, the value of a flag or item that a route has been seen to need late */
    bool gave_up;  /* on some trails, at VISITS_LIMIT */
    Route *route;  /* set only while the best trail is walked again */
    EdgeList path; /* of that trail, so far */
} RouteSearch;

static uint64_t key_of_reference(const Reference *reference)
{
    return (uint64_t)reference->kind << 56 | (uint64_t)(uint16_t)reference->owner << 32 |
           (uint32_t)reference->id;
}

/* 0 for a condition that cannot be remembered. */
static uint64_t key_of(const Condition *condition)
{
    if (condition->subject.kind != KIND_NUMBER &&
        (condition->type == CONDITION_RANGE || reference_is_switch(&condition->subject)))
        return key_of_reference(&condition->subject);
    const Span *place = &condition->place;
    const uint64_t parts[] = {(uintptr_t)place->variable, (uint64_t)place->id, place->first};
    return condition->type == CONDITION_RANGE ? bytes_hash((Bytes){(const uint8_t *)parts, sizeof parts}, 0)
                                              : 0;
}

static void mention(RouteSearch *search, uint64_t key)
{
    map_put(&search->mentions, key, map_find(&search->mentions, key) != NULL);
}

static bool is_contested(const RouteSearch *search, uint64_t key)
{
    const uint64_t *again = map_find(&search->mentions, key);
    return key && again && *again;
}

/* The newest fact about the subject, or one that says nothing. */
static Fact recall(const RouteSearch *search, const Trail *trail, uint64_t key, const Reference *subject)
{
    for (int i = trail->fact; i != NOWHERE; i = search->facts.items[i].previous) {
        Fact fact = search->facts.items[i];
        if (fact.key != key && !(fact.write && reference_touches(fact.write, subject))) continue;
        if (fact.pauses != trail->pauses) fact.known.certain = ANY_VALUE;
        return fact;
    }
    return (Fact){.known = knowledge_of_present()};
}

static void learn(RouteSearch *search, Trail *trail, const Fact *old, Fact fact)
{
    trail->knowledge += knowledge_hash(&fact.known, fact.key) -
                        (old->key == fact.key ? knowledge_hash(&old->known, old->key) : 0);
    fact.pauses = trail->pauses;
    fact.previous = trail->fact;
    trail->fact = (int)search->facts.count;
    array_push(&search->facts, fact);
}

/* Taking an item may leave more of it. */
static Knowledge after_write(const Flowchart *chart, int vertex, const Reference *write, const Knowledge *old)
{
    Shift shift;
    if (reference_is_flag(write) && !write->maybe)
        return knowledge_of_values((Interval){write->value, write->value});
    if (write->use == USE_GIVE) return knowledge_of_values((Interval){1, INT32_MAX});
    if (write->use == USE_WRITE && flowchart_shift(chart, vertex, &shift))
        return knowledge_after_shift(old, &shift);
    return knowledge_of_values(ANY_VALUE);
}

static void apply_writes(RouteSearch *search, Trail *trail, int vertex, bool surely)
{
    usages_each (usage, &search->chart->vertices.items[vertex]) {
        const Reference *write = &usage->reference;
        uint64_t key = key_of_reference(write);
        if (!reference_changes(write) ||
            !(is_contested(search, key) || (write->more && reference_is_story_flag(write))))
            continue;
        Fact old = recall(search, trail, key, write);
        learn(search, trail, &old,
              (Fact){key, write,
                     surely ? after_write(search->chart, vertex, write, &old.known)
                            : knowledge_of_values(ANY_VALUE)});
    }
}

/* A script that starts another runs on first. What it does after a branch or a wait may or may not be done by
 * the time that the other looks. */
static void finish_turn(RouteSearch *search, Trail *trail, int spawn)
{
    const Flowchart *chart = search->chart;
    SCOPED IntList queue = {0};
    SCOPED_BY(map_free) Map seen = {0};
    bool surely = true;
    array_push(&queue, spawn);
    map_put(&seen, (uint32_t)spawn, true);
    for (size_t next = 0; next < queue.count; next++) {
        const Instruction *instruction = chart->vertices.items[queue.items[next]].instruction;
        if (next) apply_writes(search, trail, queue.items[next], surely);
        surely &= !instruction->waits && !instruction->next_mode &&
                  instruction->target_count + instruction->falls_through <= 1;
        edges_each (edge, &chart->out, queue.items[next]) {
            if (!edge_keeps_turn(chart, edge) || map_find(&seen, (uint32_t)edge->to)) continue;
            map_put(&seen, (uint32_t)edge->to, true);
            array_push(&queue, edge->to);
        }
    }
}

static void add_step(const RouteSearch *search, RouteStep step)
{
    step.distance = search->path.count;
    if (search->route) array_push(search->route, step);
}

/* Judges a test by what the route will have made of the present value, and says which value that takes. */
static void allow_for_changes(const RouteSearch *search, const Knowledge *known, RouteStep *step)
{
    Condition *condition = &step->condition;
    int64_t present = 0, value = 0;
    if (!known->adrift && !known->shifts) return;
    step->changed = known->adrift || !condition_value(search->machine, condition, &present) ||
                    !knowledge_predict(known, present, &value);
    step->truth = step->changed                                         ? TRUTH_UNKNOWN
                  : value >= condition->low && value <= condition->high ? TRUTH_YES
                                                                        : TRUTH_NO;
    if (step->changed || !known->shift.amount) return;
    Interval origin = knowledge_origin(known, (Interval){condition->low, condition->high});
    bool at_most = origin.low == INT32_MIN;
    const Condition plain = *condition;
    FORMAT(condition->words, "%.100s by then, so at %s %lld now", plain.words, at_most ? "most" : "least",
           (long long)(at_most ? origin.high : origin.low));
}

static void weigh_test(RouteSearch *search, Trail *trail, uint64_t key, RouteStep *step)
{
    Condition *condition = &step->condition;
    Fact old = recall(search, trail, key, &condition->subject);
    Interval wanted = {condition->low, condition->high}, values = knowledge_values(&old.known),
             both = interval_meet(values, wanted);
    step->given = interval_is_within(values, wanted);
    step->clashes = interval_is_empty(interval_meet(old.known.certain, wanted)) && step->kind != STEP_WAIT &&
                    (reference_is_switch(&condition->subject) || !(search->route && search->gave_up));
    if (interval_is_empty(both)) {
        step->truth = TRUTH_NO;
    } else {
        if (!step->given) allow_for_changes(search, &old.known, step);
        condition->low = both.low;
        condition->high = both.high;
    }
    if (is_contested(search, key))
        learn(search, trail, &old, (Fact){key, NULL, knowledge_after_test(&old.known, wanted)});
}

static void assume(RouteSearch *search, Trail *trail, RouteStep step)
{
    uint64_t key = key_of(&step.condition);
    if (is_contested(search, key) || (key && trail->fact != NOWHERE)) weigh_test(search, trail, key, &step);
    const uint64_t *pin = key ? map_find(&search->pins, key) : NULL;
    if (pin && *pin != step.condition.subject.value) trail->cost += COST_UNPINNED;
    trail->cost += step.clashes                              ? COST_CLASH
                   : step.condition.type == CONDITION_CHOICE ? COST_CHOICE
                   : step.condition.type == CONDITION_OTHER  ? COST_UNFORCIBLE
                   : step.given || step.truth == TRUTH_YES   ? 0
                                                             : COST_UNMET;
    add_step(search, step);
}

static void pass_gates(RouteSearch *search, Trail *trail, int record)
{
    const SceneIndex *indexed = search->chart->indexed;
    Code code = program_code(indexed->program, indexed->scene, record);
    SCOPED ReferenceList gates = {0};
    if (indexed->program->game->analysis->gates) indexed->program->game->analysis->gates(&code, &gates);
    array_each (gate, &gates) {
        RouteStep step = {STEP_GATE,
                          flowchart_location(search->chart, flowchart_entry(search->chart, record)),
                          .condition = condition_of_flag(indexed->program, indexed->scene, gate)};
        step.truth = condition_truth(search->machine, indexed->scene, &step.condition);
        assume(search, trail, step);
    }
}

/* Where the pc rests for a vertex: the first line of its page, if it is a later one. */
static Location resting_place(const Flowchart *chart, int vertex)
{
    while (vertex > 0 && chart->vertices.items[vertex].instruction->passive)
        vertex--;
    return flowchart_location(chart, vertex);
}

static void add_start(const RouteSearch *search, const Start *start, int vertex)
{
    add_step(search, (RouteStep){STEP_START, flowchart_location(search->chart, vertex), *start});
}

/* Takes the trail along its `edge`, or through its `start`. */
static void advance(RouteSearch *search, Trail *trail)
{
    const Flowchart *chart = search->chart;
    const Edge *edge = trail->edge;
    if (!edge) {
        add_start(search, &trail->start, trail->vertex);
        if (trail->start.kind == START_TILE || trail->start.kind == START_UNKNOWN)
            pass_gates(search, trail, trail->start.record);
        return;
    }
    const Vertex *from = &chart->vertices.items[edge->from];
    const Toll *toll = search->tolls[edge - chart->out.edges];
    trail->cost += COST_INSTRUCTION;
    if (flowchart_in_menu(chart, edge->to) && !flowchart_in_menu(chart, edge->from) && toll)
        trail->cost += COST_DEVELOPER_MENU;
    if (toll) {
        int asker = edge->from - (toll->condition.type == CONDITION_CHOICE && edge->from > 0);
        assume(search, trail,
               (RouteStep){from->instruction->waits ? STEP_WAIT : STEP_BRANCH, resting_place(chart, asker),
                           .condition = toll->condition, .truth = toll->truth, .edge = *edge});
    }
    if (!toll && from->instruction->calls && edge->way >= 0)
        add_step(search, (RouteStep){STEP_CALL, flowchart_location(chart, edge->from), .edge = *edge});
    apply_writes(search, trail, edge->from, true);
    trail->pauses += from->instruction->waits || from->instruction->ends_turn || from->instruction->calls;
    if (edge->way == WAY_SPAWN) {
        add_step(search, (RouteStep){STEP_SPAWN,
                                     flowchart_location(chart, edge->from),
                                     {.record = chart->vertices.items[edge->to].record}});
        pass_gates(search, trail, chart->vertices.items[edge->to].record);
        finish_turn(search, trail, edge->from);
    } else if (from->instruction->ends_turn) {
        const Start *talk = index_start(chart->indexed, from->record, START_TALK);
        trail->cost += talk ? COST_TURN : COST_INSTRUCTION;
        if (talk) add_start(search, talk, edge->to);
    }
}

static void push_trail(RouteSearch *search, Trail trail)
{
    advance(search, &trail);
    heap_push(&search->heap, trail.cost, (int)search->trails.count);
    array_push(&search->trails, trail);
}

/* The index of the best trail to the target, or NOWHERE. */
static int explore(RouteSearch *search)
{
    const Flowchart *chart = search->chart;
    SCOPED uint8_t *visits = allocate(chart->vertices.count, sizeof *visits);
    SCOPED_BY(map_free) Map seen = {0};
    int found = NOWHERE;
    while (search->heap.count && found == NOWHERE) {
        int index = heap_pop(&search->heap).item;
        Trail trail = search->trails.items[index];
        if (search->last ? trail.edge && edge_equal(trail.edge, search->last)
                         : trail.vertex == search->target)
            found = index;
        uint64_t state = trail.knowledge + (uint64_t)trail.vertex;
        if (map_find(&seen, state)) continue;
        search->gave_up |= visits[trail.vertex] == VISITS_LIMIT;
        if (visits[trail.vertex] == VISITS_LIMIT) continue;
        visits[trail.vertex]++;
        map_put(&seen, state, true);
        edges_each (edge, &chart->out, trail.vertex)
            if (search->useful[edge->to])
                push_trail(
                    search,
                    (Trail){
                        edge->to, index, edge, {0}, trail.cost, trail.fact, trail.pauses, trail.knowledge});
    }
    return found;
}

static void survey_vertex(RouteSearch *search, int vertex)
{
    const Flowchart *chart = search->chart;
    bool mentioned = false;
    edges_each (edge, &chart->out, vertex) {
        Toll toll;
        if (!search->useful[edge->to] || !flowchart_condition(chart, edge, &toll.condition)) continue;
        toll.truth = condition_truth(search->machine, chart->indexed->scene, &toll.condition);
        search->tolls[edge - chart->out.edges] = memcpy(allocate(1, sizeof toll), &toll, sizeof toll);
        if (!mentioned) mention(search, key_of(&toll.condition));
        mentioned = true;
    }
}

static void survey(RouteSearch *search)
{
    const Flowchart *chart = search->chart;
    SCOPED bool *on_route = allocate(chart->indexed->records.count, sizeof *on_route); /* by record */
    for (int vertex = 0; vertex < (int)chart->vertices.count; vertex++) {
        if (!search->useful[vertex]) continue;
        survey_vertex(search, vertex);
        on_route[chart->vertices.items[vertex].record] = true;
    }
    array_each (usage, &chart->indexed->usages) {
        int entry = usage->reference.use == USE_GATE ? flowchart_entry(chart, usage->at.record) : NOWHERE;
        if (entry != NOWHERE && search->useful[entry]) mention(search, key_of_reference(&usage->reference));
    }
    array_each (usage, &chart->indexed->usages) {
        uint64_t key = key_of_reference(&usage->reference);
        if (usage->at.record != NOWHERE && reference_changes(&usage->reference) &&
            map_find(&search->mentions, key) && on_route[usage->at.record])
            mention(search, key);
    }
}

/* Moves a start to where its context stands. A script under way needs none, like one at the load. */
static void take_present(const SceneIndex *indexed, const ContextList *contexts, Start *start)
{
    array_each (context, contexts) {
        if (context->at.scene != indexed->scene || context->at.record != start->record) continue;
        const Start *talk = index_start(indexed, start->record, START_TALK);
        if (talk && context->state == CONTEXT_IDLE)
            *start = *talk;
        else
            start->kind = START_LOAD;
        start->pc = context->at.pc;
    }
}

/* A record with a prologue always begins with that. */
static StartList beginnings(const SceneIndex *indexed, const ContextList *contexts)
{
    StartList starts = {0};
    array_each (start, &indexed->starts) {
        bool after_prologue = (start->kind == START_TALK || start->kind == START_LOOP) &&
                              index_start(indexed, start->record, START_LOAD);
        if (after_prologue || start->kind == START_UNKNOWN) continue;
        array_push(&starts, *start);
        if (start->kind != START_TILE && start->kind != START_ENGINE)
            take_present(indexed, contexts, array_last(&starts));
    }
    return starts;
}

static void begin_at(RouteSearch *search, const Start *start)
{
    int vertex = flowchart_find(search->chart, start->record, start->pc);
    if (vertex != NOWHERE && search->useful[vertex])
        push_trail(search, (Trail){vertex, NOWHERE, NULL, *start, start->kind == START_TALK ? COST_TURN : 0,
                                   NOWHERE, 0, 0});
}

static void begin(RouteSearch *search, int record, bool from_present)
{
    const SceneIndex *indexed = search->chart->indexed;
    SCOPED ContextList contexts = {0};
    if (from_present) contexts = machine_contexts(search->machine);
    SCOPED StartList starts = beginnings(indexed, &contexts);
    array_each (start, &starts)
        begin_at(search, start);

    Start own = {START_UNKNOWN,
                 record,
                 program_record(indexed->program, (Location){indexed->scene, record, 0})->entry,
                 NOWHERE,
                 NOWHERE,
                 "nothing"};
    if (index_start(indexed, record, START_UNKNOWN)) own = *index_start(indexed, record, START_UNKNOWN);
    Start running = own;
    take_present(indexed, &contexts, &running);
    if (running.kind != START_UNKNOWN) begin_at(search, &running);
    if (search->heap.count == 0) begin_at(search, &own);
}

/* One script runs at a time. It goes on from where it stands or from where its calls return, or else has to
 * be entered anew. */
static void begin_lone_script(RouteSearch *search, bool from_present)
{
    SCOPED SiteList frames = {0};
    if (from_present) search->machine->type->backtrace(search->machine, &frames);
    array_each (frame, &frames)
        begin_at(search, &(Start){START_LOAD, frame->at.record, frame->at.pc, NOWHERE, NOWHERE});
    for (StartKind kind = START_ENGINE; kind <= START_UNKNOWN && !search->heap.count; kind++)
        array_each (start, &search->chart->indexed->starts)
            if (start->kind == kind) begin_at(search, start);
}

static void retrace(RouteSearch *search, int last)
{
    SCOPED IntList path = {0};
    for (int index = last; index != NOWHERE; index = search->trails.items[index].parent)
        array_push(&path, index);
    for (size_t i = path.count; i--;) {
        Trail trail = search->trails.items[path.items[i]];
        Trail before =
            trail.parent == NOWHERE ? (Trail){.fact = NOWHERE} : search->trails.items[trail.parent];
        trail.fact = before.fact;
        trail.pauses = before.pauses;
        advance(search, &trail);
        if (trail.edge) array_push(&search->path, *trail.edge);
    }
    route_invalidate(search->chart, &search->path, search->route);
    add_step(search,
             (RouteStep){STEP_ARRIVE, resting_place(search->chart, search->trails.items[last].vertex)});
}

static Route search_once(RouteSearch *search, bool from_present)
{
    search->facts.count = search->trails.count = search->heap.count = search->path.count = 0;
    search->route = NULL;
    search->gave_up = false;
    if (!search->machine->game->has_player)
        begin_lone_script(search, from_present);
    else
        begin(search, search->chart->vertices.items[search->target].record, from_present);

    Route route = {0};
    int best = explore(search);
    search->route = &route;
    if (best != NOWHERE) retrace(search, best);
    search->route = NULL;
    return route;
}

/* With too many combinations to try, the route may have taken an early test the way that a later one rules
 * out. The next search then keeps to what the later one needs. False if there is nothing new to learn. */
static bool pin_clashes(RouteSearch *search, const Route *route)
{
    size_t before = search->pins.count;
    array_each (step, route) {
        uint64_t key =
            step->clashes && reference_is_switch(&step->condition.subject) ? key_of(&step->condition) : 0;
        if (key && !map_find(&search->pins, key)) map_put(&search->pins, key, step->condition.subject.value);
    }
    return search->pins.count > before;
}

static Route find(const Flowchart *chart, const Machine *machine, int target, const Edge *last,
                  bool from_present)
{
    RouteSearch search = {chart,
                          machine,
                          target,
                          last,
                          allocate(chart->vertices.count, sizeof(bool)),
                          allocate(chart->edge_count + 1, sizeof(Toll *))};
    search.useful[target] = true;
    flowchart_flood(chart, true, NULL, search.useful);
    survey(&search);
    Route route = search_once(&search, from_present);
    while (search.gave_up && pin_clashes(&search, &route)) {
        array_free(&route);
        route = search_once(&search, from_present);
    }

    for (size_t i = 0; i < chart->edge_count; i++)
        free(search.tolls[i]);
    free((void *)search.tolls);
    free(search.useful);
    map_free(&search.mentions);
    map_free(&search.pins);
    array_free(&search.facts);
    array_free(&search.trails);
    array_free(&search.heap);
    array_free(&search.path);
    return route;
}

Route route_find(const Flowchart *chart, const Machine *machine, int target, bool from_present)
{
    return find(chart, machine, target, NULL, from_present);
}

Route route_find_along(const Flowchart *chart, const Machine *machine, const Edge *last, bool from_present)
{
    return find(chart, machine, last->to, last, from_present);
}

static bool can_do_without(const Flowchart *chart, int target, const Start *first, const Barred *barred)
{
    SCOPED bool *marks = allocate(chart->vertices.count, sizeof *marks);
    SCOPED StartList starts = beginnings(chart->indexed, &(ContextList){0});
    array_push(&starts, *first);
    array_each (start, &starts) {
        int vertex = flowchart_find(chart, start->record, start->pc);
        if (vertex != NOWHERE && (barred->edge || start->record != barred->record)) marks[vertex] = true;
    }
    flowchart_flood(chart, false, barred, marks);
    return marks[target];
}

void route_mark_needs(const Flowchart *chart, int target, Route *route)
{
    array_each (step, route) {
        if (!step_has_condition(step)) continue;
        Barred barred = {step->kind == STEP_GATE ? NULL : &step->edge, step->at.record};
        step->always = !can_do_without(chart, target, &route->items[0].start, &barred);
        for (RouteStep *earlier = route->items; earlier < step && step->given && step->always; earlier++)
            earlier->always |= same(earlier->condition.words, step->condition.words);
    }
}
