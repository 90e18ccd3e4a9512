/* The rules do not count. Where every copy of an item can be counted, this shows that there are too few. */
#include "analysis/logic/tally.h"

typedef struct {
    const Reckoning *proof;
    const bool *is_ground; /* of the proof's way to the goal; any other atom can be avoided */
    const Reference *item;
    IntList gifts,
        takes; /* the atoms that a player can get to, and those of them that the way to the goal has */
} Stock;

static bool is_about(const Premise *fact, const Reference *subject, bool value)
{
    return fact && reference_touches(&fact->condition.subject, subject) &&
           fact->condition.subject.value == value;
}

static void gather(Stock *tally)
{
    const Logic *logic = tally->proof->logic;
    array_each (fact, &logic->facts) {
        if (!reference_touches(&fact->condition.subject, tally->item)) continue;
        IntList *atoms = fact->condition.subject.value ? &tally->gifts : &tally->takes;
        rules_each (rule, logic, by_to, fact->atom)
            if ((atoms == &tally->takes ? tally->is_ground[rule->from]
                                        : reckoning_has(tally->proof, rule->from)) &&
                !ints_have(atoms, rule->from))
                array_push(atoms, rule->from);
    }
}

/* The one rule that leads to an atom within the same turn of the same script; or NULL. */
static const Rule *only_way_in(const Logic *logic, int atom)
{
    const int *first = &logic->by_to.first[atom];
    const Rule *rule = first[1] - first[0] == 1 ? &logic->rules.items[logic->by_to.rules[first[0]]] : NULL;
    bool is_flow =
        rule && (rule->needs == ALWAYS || logic_fact(logic, rule->needs)) && rule->move != MOVE_BUY;
    return is_flow && logic_atom(logic, rule->from)->at.record == logic_atom(logic, atom)->at.record ? rule
                                                                                                     : NULL;
}

/* The instruction that is sure to follow, or NOWHERE. */
static int sure_successor(const Logic *logic, int atom)
{
    int next = NOWHERE;
    rules_each (rule, logic, by_from, atom) {
        if (logic_fact(logic, rule->to)) continue;
        if (next != NOWHERE || rule->needs != ALWAYS || logic_atom(logic, rule->to)->kind != ATOM_CODE)
            return NOWHERE;
        next = rule->to;
    }
    return next;
}

static bool undoes(const Logic *logic, int atom, const Reference *flag)
{
    rules_each (rule, logic, by_from, atom) {
        const Premise *fact = logic_fact(logic, rule->to);
        if (is_about(fact, flag, !flag->value) && fact->doubt == TRUST_NEVER) return true;
    }
    return false;
}

enum { STRAIGHT_LIMIT = 256 }; /* instructions to follow, since they may go round */

/* The instructions that start the record of an atom. The caller frees the list. */
static IntList starters_of(const Logic *logic, int atom)
{
    Location at = logic_atom(logic, atom)->at;
    IntList starters = {0};
    rules_each (rule, logic, by_to, logic->scenes.items[at.scene].first_record + at.record)
        if (logic_atom(logic, rule->from)->kind == ATOM_CODE) array_push(&starters, rule->from);
    return starters;
}

/* The player starts one script at a time, but one that a script starts runs beside it. */
static bool runs_alone(const Logic *logic, int atom)
{
    SCOPED IntList starters = starters_of(logic, atom);
    return !starters.count;
}

static bool can_recur_in_turn(const Logic *logic, int atom)
{
    SCOPED IntList passed = {0};
    array_push(&passed, atom);
    for (size_t next = 0; next < passed.count; next++)
        rules_each (rule, logic, by_from, passed.items[next]) {
            if (rule->to == atom || passed.count > STRAIGHT_LIMIT) return true;
            if (logic_atom(logic, rule->to)->kind == ATOM_CODE && !ints_have(&passed, rule->to))
                array_push(&passed, rule->to);
        }
    return false;
}

/* Two copies of a cutscene may both be past a test before either changes its flag. */
static bool may_run_twice_at_once(const Logic *logic, int atom)
{
    SCOPED IntList starters = starters_of(logic, atom);
    array_each (starter, &starters)
        if (starters.count > 1 || !runs_alone(logic, *starter) || can_recur_in_turn(logic, *starter))
            return true;
    return false;
}

/* Whether it comes after a test of a flag that the same turn changes for good. */
static bool runs_only_once(const Logic *logic, int gift)
{
    if (logic_atom(logic, gift)->equips || may_run_twice_at_once(logic, gift)) return false;
    int steps = 0;
    for (const Rule *rule = only_way_in(logic, gift); rule && steps++ < STRAIGHT_LIMIT;
         rule = only_way_in(logic, rule->from)) {
        const Premise *guard = logic_fact(logic, rule->needs);
        if (!guard || guard->doubt != TRUST_NEVER || !reference_is_story_flag(&guard->condition.subject) ||
            logic->by_to.first[guard->atom] < logic->by_to.first[guard->atom + 1])
            continue;
        const Reference *flag = &guard->condition.subject;
        for (int atom = gift; atom != rule->from; atom = only_way_in(logic, atom)->from)
            if (undoes(logic, atom, flag)) return true;
        for (int atom = gift, ahead = 0; atom != NOWHERE && ahead++ < STRAIGHT_LIMIT;
             atom = sure_successor(logic, atom))
            if (undoes(logic, atom, flag)) return true;
    }
    return false;
}

/* Whether the script has just made sure that there is one to take. */
static bool surely_takes(const Stock *tally, int take)
{
    const Logic *logic = tally->proof->logic;
    if (!runs_alone(logic, take)) return false;
    int steps = 0;
    for (const Rule *rule = only_way_in(logic, take); rule && steps++ < STRAIGHT_LIMIT;
         rule = only_way_in(logic, rule->from)) {
        if (is_about(logic_fact(logic, rule->needs), tally->item, true)) return true;
        if (ints_have(&tally->takes, rule->from)) break;
    }
    return false;
}

typedef struct {
    const Logic *logic;
    int atom;
} Shunned;

static int forbid_atom(void *data, int rule)
{
    const Shunned *shunned = data;
    return shunned->logic->rules.items[rule].to == shunned->atom ? FORBIDDEN : 0;
}

static bool cannot_be_avoided(const Reckoning *proof, int atom, int goal)
{
    SCOPED_BY(reckoning_free) Reckoning without = reckoning_new(proof->logic);
    reckoning_begin(&without, proof->machine,
                    (Terms){TRUST_BEYOND, LENIENCY_NONE, forbid_atom, NULL, &(Shunned){proof->logic, atom}});
    reckoning_seed_present(&without, true);
    reckoning_run(&without);
    return atom != goal && !reckoning_has(&without, goal) && !reckoning_has(&without, OUTSIDE);
}

static int64_t count_held(const Machine *machine, const Reference *item)
{
    const Function *function = machine->game->functions;
    while (function->kind != item->kind)
        function++;
    return function->evaluate(machine, item->id);
}

static Impasse shortage(const Stock *tally, const Premise *fact, int64_t supply)
{
    const Logic *logic = tally->proof->logic;
    Impasse impasse = {.cause = CAUSE_TOO_FEW};
    array_each (take, &tally->takes) {
        Lack lack = {fact->atom, false, logic_atom(logic, *take)->at, copy_string(fact->condition.words)};
        array_each (gift, &tally->gifts)
            array_push(&lack.givers, logic_atom(logic, *gift)->at);
        array_push(&impasse.lacks, lack);
    }
    SCOPED Text name = {0};
    reference_add_name(logic->program, EVERY_SCENE, tally->item, &name);
    impasse.words = copy_formatted("Every way there spends %zu of %s, and a player can come by only %lld.",
                                   tally->takes.count, text_string(&name), (long long)supply);
    return impasse;
}

static bool is_short(const Reckoning *proof, const bool *is_ground, const Premise *fact, int goal,
                     Impasse *impasse)
{
    Stock tally = {proof, is_ground, &fact->condition.subject};
    gather(&tally);
    int64_t supply = count_held(proof->machine, tally.item) + (int64_t)tally.gifts.count;
    bool is_counted = (int64_t)tally.takes.count > supply;
    array_each (gift, &tally.gifts)
        is_counted = is_counted && runs_only_once(proof->logic, *gift);

    IntList needed = {0};
    array_each (take, &tally.takes)
        if (is_counted && surely_takes(&tally, *take) && cannot_be_avoided(proof, *take, goal))
            array_push(&needed, *take);
    array_free(&tally.takes);
    tally.takes = needed;
    bool is_too_few = (int64_t)needed.count > supply;
    if (is_too_few) *impasse = shortage(&tally, fact, supply);
    array_free(&tally.takes);
    array_free(&tally.gifts);
    return is_too_few;
}

bool tally_finds_shortage(const Reckoning *proof, int goal, Impasse *impasse)
{
    SCOPED IntList counted = {0};
    SCOPED bool *is_ground = reckoning_grounds(proof, goal);
    array_each (fact, &proof->logic->facts) {
        const Reference *item = &fact->condition.subject;
        if (kind_class(item->kind) != CLASS_ITEM || !item->value || ints_have(&counted, item->id)) continue;
        array_push(&counted, item->id);
        if (is_short(proof, is_ground, fact, goal, impasse)) return true;
    }
    return false;
}
