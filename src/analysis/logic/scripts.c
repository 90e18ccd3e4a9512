/* The rules of one scene's scripts. */
#include "analysis/logic/reading.h"

static int code_atom(const LogicReader *reader, int vertex)
{
    return reader->scene->first_code + vertex;
}

static const Vertex *vertex_numbered(const LogicReader *reader, int vertex)
{
    return &reader->chart->vertices.items[vertex];
}

/* The page that asks a choice. */
static int32_t asking_pc(const LogicReader *reader, int choice)
{
    int page = MAX(choice - 1, 0);
    while (page > 0 && vertex_numbered(reader, page)->instruction->passive)
        page--;
    return vertex_numbered(reader, page)->instruction->pc;
}

static void apply_condition(LogicReader *reader, const Edge *edge, const Condition *condition, Rule *rule)
{
    const uint64_t *box = map_find(&reader->boxes, (uint64_t)rule->from);
    if (box && logic_atom(reader->logic, (int)*box)->index == edge->way) {
        rule->needs = (int)*box;
    } else if (condition->type == CONDITION_CHOICE) {
        rule->move = MOVE_CHOOSE;
        rule->a = (int32_t)condition->low;
        rule->b = asking_pc(reader, edge->from);
    } else if (condition->type == CONDITION_RANGE || reference_is_switch(&condition->subject)) {
        rule->needs = fact_atom(reader, reader->chart->indexed->scene, condition);
    } else if (condition->button) {
        rule->move = MOVE_PRESS;
        rule->a = condition->button - 1;
    } else if (!box && (condition->type == CONDITION_OTHER || condition->subject.value)) {
        rule->trust = TRUST_DOUBTFUL;
    }
}

void add_edge_rule(LogicReader *reader, const Edge *edge, int to)
{
    const Instruction *instruction = vertex_numbered(reader, edge->from)->instruction;
    Rule rule = {code_atom(reader, edge->from), ALWAYS, to};
    Condition condition;
    if ((instruction->target_count || instruction->waits) &&
        flowchart_condition(reader->chart, edge, &condition))
        apply_condition(reader, edge, &condition, &rule);
    if (flowchart_in_menu(reader->chart, edge->to) && !flowchart_in_menu(reader->chart, edge->from))
        rule.trust = TRUST_NEVER;
    add_rule(reader, rule);
}

/* The atom of a script that waits at a vertex to be engaged. */
static int resting_atom(LogicReader *reader, int vertex)
{
    int code = code_atom(reader, vertex), resting = logic_atom(reader->logic, code)->index;
    if (resting != NOWHERE) return resting;
    resting = add_atom(reader, ATOM_PLAIN, flowchart_location(reader->chart, vertex), 0);
    reader->logic->atoms.items[code].index = resting;
    add_rule(reader,
             (Rule){reader->scene->first_record + vertex_numbered(reader, vertex)->record, resting, code});
    return resting;
}

static void add_gift(LogicReader *reader, int vertex, int atom, const Reference *reference)
{
    Gift gift = {atom, *reference};
    gift.has_shift = reference->use == USE_WRITE && flowchart_shift(reader->chart, vertex, &gift.shift);
    Atom *giver = &reader->logic->atoms.items[atom];
    giver->spends |= reference->use == USE_TAKE || (gift.has_shift && gift.shift.amount < 0);
    giver->equips |= reference->worn;
    giver->cheats |= reference_is_story_flag(reference) && flowchart_in_menu(reader->chart, vertex);
    array_push(&reader->gifts, gift);
}

static void add_sale(LogicReader *reader, int vertex, const Reference *item)
{
    Condition money;
    int32_t price = reader->play->price(reader->logic->program, item->id, &money);
    if (price == NOWHERE) return;
    int needs = price ? fact_atom(reader, reader->chart->indexed->scene, &money) : ALWAYS,
        sale = add_atom(reader, ATOM_PLAIN, flowchart_location(reader->chart, vertex), 0);
    reader->logic->atoms.items[sale].spends = price > 0;
    add_rule(reader, (Rule){code_atom(reader, vertex), needs, sale, .move = MOVE_BUY, .a = item->id});
    add_gift(reader, vertex, sale, item);
}

static void add_departure(LogicReader *reader, int vertex, const Reference *exit)
{
    Departure departure = {code_atom(reader, vertex), exit->id};
    Code code = flowchart_code(reader->chart, vertex);
    departure.is_placed =
        reader->play->arrival(&code, vertex_numbered(reader, vertex)->instruction, &departure.area);
    reader->logic->atoms.items[departure.atom].leaves = true;
    array_push(&reader->departures, departure);
}

static void read_usages(LogicReader *reader, int vertex)
{
    const SceneIndex *indexed = reader->chart->indexed;
    usages_each (usage, vertex_numbered(reader, vertex)) {
        const Reference *reference = &usage->reference;
        int started = index_started_record(indexed, reference);
        if (started != NOWHERE)
            add_step(reader, code_atom(reader, vertex), reader->scene->first_record + started, TRUST_SURE);
        if (reference_changes(reference)) add_gift(reader, vertex, code_atom(reader, vertex), reference);
        if (reference->use == USE_SELL) add_sale(reader, vertex, reference);
        if (reference->use == USE_EXIT) add_departure(reader, vertex, reference);
    }
}

static void read_vertex(LogicReader *reader, int vertex, bool loops)
{
    const Instruction *instruction = vertex_numbered(reader, vertex)->instruction;
    if (!instruction->mnemonic) add_step(reader, code_atom(reader, vertex), OUTSIDE, TRUST_BEYOND);
    edges_each (edge, &reader->chart->out, vertex)
        if (edge->way != WAY_SPAWN)
            add_edge_rule(reader, edge,
                          instruction->ends_turn && !loops ? resting_atom(reader, edge->to)
                                                           : code_atom(reader, edge->to));
    read_usages(reader, vertex);
}

/* A script may be found resting wherever its prologue can stop. */
static void read_prologue(LogicReader *reader, int entry)
{
    SCOPED IntList queue = {0};
    SCOPED_BY(map_free) Map seen = {0};
    for (array_push(&queue, entry); queue.count;) {
        int vertex = queue.items[--queue.count];
        if (map_find(&seen, (uint64_t)vertex)) continue;
        map_put(&seen, (uint64_t)vertex, true);
        if (vertex_stalls(vertex_numbered(reader, vertex))) {
            resting_atom(reader, vertex);
            continue;
        }
        edges_each (edge, &reader->chart->out, vertex)
            if (edge->way != WAY_SPAWN && !vertex_numbered(reader, vertex)->instruction->ends_turn)
                array_push(&queue, edge->to);
    }
}

static void read_gates(LogicReader *reader, int record, int entry)
{
    const SceneIndex *indexed = reader->chart->indexed;
    const Analysis *analysis = indexed->program->game->analysis;
    Code code = program_code(indexed->program, indexed->scene, record);
    SCOPED ReferenceList gates = {0};
    if (analysis->gates) analysis->gates(&code, &gates);
    int passed = reader->scene->first_record + record;
    array_each (gate, &gates) {
        Rule rule = {passed, flag_atom(reader, indexed->scene, *gate)};
        passed = rule.to = add_atom(reader, ATOM_PLAIN, flowchart_location(reader->chart, entry), 0);
        add_rule(reader, rule);
        gate->value = !gate->value;
        flag_atom(reader, indexed->scene, *gate); /* so that it is known what shuts the gate */
    }
    add_step(reader, passed, code_atom(reader, entry), TRUST_SURE);
}

/* `starts` has a bit for each StartKind that the record has. */
static void read_record(LogicReader *reader, int record, unsigned starts, bool is_spawned)
{
    const Flowchart *chart = reader->chart;
    int entry = flowchart_entry(chart, record), loaded = reader->scene->loaded;
    if (entry == NOWHERE) return;
    if (chart->indexed->records.items[record].runs_once)
        read_gates(reader, record, entry);
    else if (starts & (1 << START_LOAD | 1 << START_LOOP))
        add_step(reader, loaded, code_atom(reader, entry), TRUST_SURE);
    else
        add_step(reader, loaded, resting_atom(reader, entry), TRUST_SURE);
    if (starts & 1 << START_LOAD && !(starts & 1 << START_LOOP)) read_prologue(reader, entry);
    if (starts & 1 << START_UNKNOWN && !is_spawned)
        add_step(reader, loaded, reader->scene->first_record + record, TRUST_BEYOND);

    for (int vertex = chart->first_vertex.items[record]; vertex < chart->first_vertex.items[record + 1];
         vertex++)
        if (!vertex_numbered(reader, vertex)->dead) read_vertex(reader, vertex, starts & 1 << START_LOOP);
}

void read_scripts(LogicReader *reader)
{
    const SceneIndex *indexed = reader->chart->indexed;
    SCOPED unsigned *starts = allocate(indexed->records.count + 1, sizeof *starts);
    SCOPED bool *is_spawned = allocate(indexed->records.count + 1, sizeof *is_spawned);
    array_each (start, &indexed->starts)
        starts[start->record] |= 1U << start->kind;
    array_each (usage, &indexed->usages) {
        int started = index_started_record(indexed, &usage->reference);
        if (started != NOWHERE) is_spawned[started] = true;
    }
    for (int record = 0; record < (int)indexed->records.count; record++)
        read_record(reader, record, starts[record], is_spawned[record]);
}
