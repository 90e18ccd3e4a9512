#include "analysis/logic/reckoning.h"

#include "analysis/route/route.h"

enum { COST_STEP = 1, COST_MOVE = 10, COST_SPENDING = 50, COST_DOUBT = 200, COST_BEYOND = 1 << 16 };

/* What leniency charges. It would sooner pass a fact than a barrier, which says less. */
#define COST_LACK (INT64_C(1) << 32)
#define UNREACHED INT64_MAX

Reckoning reckoning_new(const Logic *logic)
{
    return (Reckoning){logic, .marks = allocate(logic->atoms.count + 1, sizeof(AtomMark))};
}

void reckoning_free(Reckoning *reckoning)
{
    free(reckoning->marks);
    array_free(&reckoning->frontier);
    array_free(&reckoning->ready);
}

/* A context of another scene will start with its flags clear. */
static Truth fact_truth(const Premise *fact, const Machine *machine)
{
    const Reference *subject = &fact->condition.subject;
    Truth truth = condition_truth(machine, fact->scene, &fact->condition);
    return truth == TRUTH_UNKNOWN && subject->owner != NO_CONTEXT && !subject->value ? TRUTH_YES : truth;
}

bool fact_holds(const Premise *fact, const Machine *machine)
{
    return fact_truth(fact, machine) == TRUTH_YES;
}

static int64_t cost_of_trust(Trust trust)
{
    static const int64_t costs[] = {0, COST_DOUBT, COST_BEYOND, 4 * COST_LACK, 4096 * COST_LACK};
    return costs[trust];
}

static void enqueue(Reckoning *reckoning, int atom, int rule, int64_t cost)
{
    reckoning->marks[atom].cost = cost;
    reckoning->marks[atom].rule = rule;
    if (cost == reckoning->cost)
        array_push(&reckoning->ready, atom);
    else
        heap_push(&reckoning->frontier, cost, atom);
}

/* The machine is asked about a fact when the search first comes to it. */
static const AtomMark *look_at(Reckoning *reckoning, int atom)
{
    AtomMark *mark = &reckoning->marks[atom];
    if (mark->round == reckoning->round) return mark;
    *mark = (AtomMark){UNREACHED, BY_PRESENT, reckoning->round};
    const Premise *fact = logic_fact(reckoning->logic, atom);
    if (!fact) return mark;
    Truth truth = fact_truth(fact, reckoning->machine);
    Trust doubt = truth == TRUTH_UNKNOWN ? TRUST_DOUBTFUL : fact->doubt;
    if (truth == TRUTH_YES)
        *mark = (AtomMark){0, BY_PRESENT, reckoning->round, true};
    else if (doubt <= MIN(reckoning->terms.trust, TRUST_BEYOND))
        enqueue(reckoning, atom, BY_CHANCE, reckoning->cost + 4 * cost_of_trust(doubt));
    return mark;
}

static void offer(Reckoning *reckoning, int atom, int rule, int64_t cost)
{
    if (cost < look_at(reckoning, atom)->cost) enqueue(reckoning, atom, rule, cost);
}

/* What it costs to do without an atom, or FORBIDDEN. */
static int64_t cost_of_lacking(const Reckoning *reckoning, int atom)
{
    const Logic *logic = reckoning->logic;
    AtomKind kind = logic_atom(logic, atom)->kind;
    bool is_fixed = kind == ATOM_BARRIER && logic->by_to.first[atom] == logic->by_to.first[atom + 1];
    switch (reckoning->terms.leniency) {
    case LENIENCY_FULL: return kind == ATOM_BOX || is_fixed ? FORBIDDEN : 0;
    case LENIENCY_AT_A_PRICE:
        return kind == ATOM_FACT      ? COST_LACK
               : kind != ATOM_BARRIER ? FORBIDDEN
                                      : (is_fixed ? 1024 : 2) * COST_LACK;
    default: return FORBIDDEN;
    }
}

static void follow(Reckoning *reckoning, int number)
{
    const Terms *terms = &reckoning->terms;
    const Rule *rule = &reckoning->logic->rules.items[number];
    if (rule->trust > terms->trust) return;
    int64_t lack = look_at(reckoning, rule->needs)->reached ? 0 : cost_of_lacking(reckoning, rule->needs),
            toll = lack != FORBIDDEN && terms->toll ? terms->toll(terms->data, number) : 0;
    if (lack == FORBIDDEN || toll == FORBIDDEN) return;
    const Atom *to = logic_atom(reckoning->logic, rule->to);
    offer(reckoning, rule->to, number,
          reckoning->cost + lack + toll + cost_of_trust(rule->trust) + (rule->move ? COST_MOVE : 0) +
              (to->kind == ATOM_EDGE ? COST_STEP : 0) + (to->spends ? COST_SPENDING : 0));
}

void reckoning_begin(Reckoning *reckoning, const Machine *machine, Terms terms)
{
    reckoning->machine = machine;
    reckoning->terms = terms;
    reckoning->round++;
    reckoning->frontier.count = reckoning->ready.count = 0;
    reckoning->cost = 0;
    reckoning_seed(reckoning, ALWAYS);
    reckoning->marks[ALWAYS].reached = true;
}

void reckoning_seed(Reckoning *reckoning, int atom)
{
    if (atom != NOWHERE) offer(reckoning, atom, BY_PRESENT, 0);
}

void reckoning_seed_alone(Reckoning *reckoning, int atom)
{
    reckoning->ready.count = 0;
    reckoning_seed(reckoning, atom);
}

/* A program in the background may start again at any time. */
static void seed_context(Reckoning *reckoning, const Context *context)
{
    const Logic *logic = reckoning->logic;
    int code = logic_code_at(logic, context->at);
    if (code == NOWHERE) return;
    int resting = logic_atom(logic, code)->index;
    reckoning_seed(reckoning, context->state == CONTEXT_IDLE && resting != NOWHERE ? resting : code);
    Location top = {context->at.scene, context->at.record,
                    program_record(logic->program, context->at)->entry};
    if (context->in_background) reckoning_seed(reckoning, logic_code_at(logic, top));
}

static bool is_at_home(const Terrain *terrain, const Context *context)
{
    array_each (link, &terrain->links)
        if (link->kind == LINK_NEAR && link->other == context->at.record && link->at.record == NOWHERE &&
            link->zone != ANY_ZONE && context->x == link->x && context->z == link->z)
            return true;
    return false;
}

/* Someone who stands where an instruction puts them needs it no more. */
static void seed_stations(Reckoning *reckoning, const SceneLogic *scene, const ContextList *contexts)
{
    array_each (station, &scene->stations) {
        const ZoneLink *link = &scene->terrain.links.items[logic_atom(reckoning->logic, *station)->index];
        array_each (context, contexts)
            if (context->at.record == link->other &&
                (link->zone == ANY_ZONE ? !is_at_home(&scene->terrain, context)
                                        : context->x == link->x && context->z == link->z))
                reckoning_seed(reckoning, *station);
    }
}

void reckoning_seed_present(Reckoning *reckoning, bool reloads)
{
    const Machine *machine = reckoning->machine;
    const Play *play = machine->game->play;
    if (machine_scene(machine) == NOWHERE) return;
    const SceneLogic *scene = &reckoning->logic->scenes.items[machine_scene(machine)];
    if (reloads) reckoning_seed(reckoning, scene->loaded);

    SCOPED IntList zones = terrain_landing(&scene->terrain, play->whereabouts(machine));
    array_each (zone, &zones) {
        reckoning_seed(reckoning, zone_atom(scene, *zone, ZONE_STANDING));
        if (reloads) reckoning_seed(reckoning, zone_atom(scene, *zone, ZONE_FIRED));
    }
    array_each (barrier, &scene->terrain.barriers)
        if ((barrier->kind == OBSTACLE_WALL || barrier->kind == OBSTACLE_CONTEXT) &&
            !play->is_in_way(machine, barrier))
            reckoning_seed(reckoning, scene->first_barrier + (int)(barrier - scene->terrain.barriers.items));
    SCOPED ContextList contexts = machine_contexts(machine);
    array_each (context, &contexts)
        seed_context(reckoning, context);
    seed_stations(reckoning, scene, &contexts);
}

int reckoning_run(Reckoning *reckoning)
{
    const Logic *logic = reckoning->logic;
    const Terms *terms = &reckoning->terms;
    while (reckoning->ready.count || reckoning->frontier.count) {
        bool is_ready = reckoning->ready.count;
        int atom =
            is_ready ? reckoning->ready.items[--reckoning->ready.count] : heap_pop(&reckoning->frontier).item;
        AtomMark *mark = &reckoning->marks[atom];
        if (mark->reached && !is_ready) continue;
        mark->reached = true;
        reckoning->cost = mark->cost;
        if (terms->is_sought && terms->is_sought(terms->data, atom, mark->rule)) return atom;
        rules_each (rule, logic, by_from, atom)
            follow(reckoning, *rule_number);
        if (atom == ALWAYS) continue;
        rules_each (rule, logic, by_need, atom)
            if (reckoning_has(reckoning, rule->from)) follow(reckoning, *rule_number);
    }
    return NOWHERE;
}

IntList reckoning_way(const Reckoning *reckoning, int atom)
{
    IntList way = {0};
    for (const Rule *rule; (rule = reckoning_rule(reckoning, atom)); atom = rule->from)
        array_push(&way, reckoning->marks[atom].rule);
    array_reverse(&way);
    return way;
}

bool *reckoning_grounds(const Reckoning *reckoning, int goal)
{
    bool *is_ground = allocate(reckoning->logic->atoms.count, sizeof *is_ground);
    SCOPED IntList queue = {0};
    for (array_push(&queue, goal); queue.count;) {
        int atom = queue.items[--queue.count];
        const Rule *rule = is_ground[atom] ? NULL : reckoning_rule(reckoning, atom);
        is_ground[atom] = true;
        if (!rule) continue;
        array_push(&queue, rule->from);
        array_push(&queue, rule->needs);
    }
    return is_ground;
}
