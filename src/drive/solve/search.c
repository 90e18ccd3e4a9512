/* The rules give a plan, which is the facts that the goal needs. The solver fetches the nearest of them, and
 * then the next, and takes no risk while there is anything else to do. When the rules show that the goal has
 * been lost, it finds the move that lost it and puts that off. So it tries no subsets, and no orders but
 * those that a failure calls for. */
#include "drive/solve/solver.h"

/* What to go for, from the safest on. */
typedef struct {
    enum { SEEK_NEEDED, SEEK_SUPPLY, SEEK_NEWS } seeks;
    bool is_bold;   /* it may pass a one-way door */
    int misgivings; /* how often a rule may have gone wrong */
} Tactic;

static const Tactic tactics[] = {
    {SEEK_NEEDED, false, 0}, {SEEK_SUPPLY, false, 0},        {SEEK_NEEDED, true, 2},
    {SEEK_NEWS, false, 2},   {SEEK_NEEDED, true, INT16_MAX}, {SEEK_NEWS, true, INT16_MAX},
};

enum { TOLL_MISGIVING = 2000, TOLL_ONE_WAY = 1000 };

/* How often the same thing is tried with the same possessions; and the same where chance has a say. */
enum { ATTEMPTS = 2, LUCKY_ATTEMPTS = 24 };

/* It gives up after this many moves, and so many more for each fact; or after taking back this many moves on
 * a mere guess. */
enum { BASE_MOVES = 4000, MOVES_PER_FACT = 50, GUESSES_LIMIT = 48 };

typedef struct {
    Solver *solver;
    const Tactic *tactic;
    uint64_t possessions;
    Map attempts; /* by atom and possessions: how many, and above that the rule to blame */
    int guesses;
    Impasse *impasse;
    size_t farthest; /* the length of the trail that the impasse is about */
} Hunt;

static int misgivings_about(const Solver *solver, int rule)
{
    return solver->rules[rule].failures + solver->rules[rule].regrets;
}

/* Planning. */

static int toll_of_planning(void *data, int rule)
{
    return misgivings_about(data, rule) * TOLL_MISGIVING;
}

static bool is_goal(void *data, int atom, int rule)
{
    return atom == ((const Solver *)data)->goal;
}

static bool goal_is_in_reach(Solver *solver)
{
    reckoning_begin(&solver->reckoning, solver->sandbox->machine,
                    (Terms){TRUST_DOUBTFUL, LENIENCY_NONE, toll_of_planning, is_goal, solver});
    reckoning_seed_present(&solver->reckoning, true);
    return reckoning_run(&solver->reckoning) != NOWHERE;
}

/* The rules do not count, so whatever can be spent is worth having more of. */
static void wish_for_fact(Solver *solver, const Premise *fact)
{
    const Logic *logic = solver->logic;
    const Reference *subject = &fact->condition.subject;
    bool is_item = kind_class(subject->kind) == CLASS_ITEM;
    if (reckoning_rule(&solver->reckoning, fact->atom) && (is_item || reference_is_story_flag(subject))) {
        solver->atoms[fact->atom].wish = WISH_NEEDED;
        solver->needed++;
    }
    if (reference_is_flag(subject) || fact->condition.low <= 0) return;
    rules_each (rule, logic, by_to, fact->atom)
        if (!rule->trust && !solver->atoms[rule->from].wish) solver->atoms[rule->from].wish = WISH_SUPPLY;
}

/* False if the goal has been lost. */
static bool make_plan(Solver *solver)
{
    const Logic *logic = solver->logic;
    if (!goal_is_in_reach(solver)) return false;
    for (size_t atom = 0; atom < logic->atoms.count; atom++)
        solver->atoms[atom].wish = WISH_NONE;
    solver->atoms[solver->goal].wish = WISH_NEEDED;
    solver->needed = 1;

    SCOPED bool *is_ground = reckoning_grounds(&solver->reckoning, solver->goal);
    array_each (fact, &logic->facts)
        if (is_ground[fact->atom]) wish_for_fact(solver, fact);
    return true;
}

/* Going for something. */

static int toll_of_tactic(void *data, int number)
{
    const Hunt *hunt = data;
    const Solver *solver = hunt->solver;
    const Rule *rule = &solver->logic->rules.items[number];
    int misgivings = misgivings_about(solver, number);
    bool is_risky =
        rule->one_way || (hunt->tactic->seeks != SEEK_NEEDED && logic_atom(solver->logic, rule->to)->spends);
    if ((is_risky && !hunt->tactic->is_bold) || misgivings > hunt->tactic->misgivings ||
        is_banned(solver, number, hunt->possessions))
        return FORBIDDEN;
    return misgivings * TOLL_MISGIVING + rule->one_way * TOLL_ONE_WAY;
}

static bool suits_tactic(void *data, int atom, int rule)
{
    const Hunt *hunt = data;
    const Logic *logic = hunt->solver->logic;
    const AtomNote *note = &hunt->solver->atoms[atom];
    if (hunt->tactic->seeks == SEEK_NEEDED) return note->wish == WISH_NEEDED && rule != BY_CHANCE;
    if (note->is_done || rule < 0) return false;
    if (hunt->tactic->seeks == SEEK_SUPPLY) return note->wish == WISH_SUPPLY;
    const Premise *fact = logic_fact(logic, atom);
    return fact ? fact->condition.subject.owner == NO_CONTEXT : logic->rules.items[rule].move != MOVE_NONE;
}

/* The first thing that the player must see to before they can take a way; NOWHERE if there is none. `on_way`
 * has the atoms that come about as they take it. */
static int find_detour(const Reckoning *reckoning, const IntList *way, Map *on_way)
{
    const Logic *logic = reckoning->logic;
    array_each (number, way) {
        const Rule *rule = &logic->rules.items[*number];
        if (!map_find(on_way, (uint64_t)rule->needs) && reckoning_rule(reckoning, rule->needs)) {
            SCOPED IntList side = reckoning_way(reckoning, rule->needs);
            for (size_t i = 0; i < side.count; i++)
                if (is_players_move(logic, &side, i) &&
                    !map_find(on_way, (uint64_t)logic->rules.items[side.items[i]].to))
                    return rule->needs;
            int detour = find_detour(reckoning, &side, on_way);
            if (detour != NOWHERE) return detour;
        }
        map_put(on_way, (uint64_t)rule->to, true);
    }
    return NOWHERE;
}

/* Changes `atom` to the first thing that has to be done for it, and returns the way there. */
static IntList first_errand(const Reckoning *reckoning, int *atom)
{
    for (;;) {
        SCOPED_BY(map_free) Map on_way = {0};
        IntList way = reckoning_way(reckoning, *atom);
        int detour = find_detour(reckoning, &way, &on_way);
        if (detour == NOWHERE) return way;
        array_free(&way);
        *atom = detour;
    }
}

/* An errand that keeps coming up has not worked. */
static void attempt(Hunt *hunt, int atom, const IntList *way)
{
    Solver *solver = hunt->solver;
    uint64_t key = key_with(atom, hunt->possessions);
    const uint64_t *known = map_find(&hunt->attempts, key);
    uint32_t count = known ? (uint32_t)*known : 0;
    int culprit = known ? (int)(*known >> 32) : NOWHERE;
    if (culprit != NOWHERE &&
        count >= (solver->logic->rules.items[culprit].trust ? LUCKY_ATTEMPTS : ATTEMPTS)) {
        note_failure(solver, culprit, hunt->possessions);
        map_put(&hunt->attempts, key, (uint64_t)NOWHERE << 32 | (ATTEMPTS - 1));
        return;
    }
    culprit = errand_run(solver, way);
    if (culprit == NOWHERE) solver->atoms[atom].wish = WISH_NONE;
    map_put(&hunt->attempts, key, (uint64_t)culprit << 32 | (count + 1));
}

/* False if the tactic finds nothing to do. */
static bool pursue(Hunt *hunt, const Tactic *tactic)
{
    Solver *solver = hunt->solver;
    hunt->tactic = tactic;
    hunt->possessions = solver_possessions(solver);
    reckoning_begin(&solver->reckoning, solver->sandbox->machine,
                    (Terms){TRUST_DOUBTFUL, LENIENCY_NONE, toll_of_tactic, suits_tactic, hunt});
    reckoning_seed_present(&solver->reckoning, false);
    int sought = reckoning_run(&solver->reckoning), atom = sought;
    if (sought == NOWHERE) return false;

    SCOPED IntList way = first_errand(&solver->reckoning, &atom);
    size_t before = solver->trail.moves.count;
    Error failure = solver->last_failure;
    attempt(hunt, atom, &way);
    if (tactic->seeks != SEEK_NEEDED)
        solver->last_failure = failure; /* that of a side quest explains nothing */
    if (tactic->seeks != SEEK_NEEDED && atom == sought && solver->trail.moves.count > before) {
        solver->atoms[sought].is_done = true;
        array_push(&array_last(&solver->trail.moves)->gains, sought);
    }
    return true;
}

/* Going back. */

static void note_impasse(Hunt *hunt, bool is_lost)
{
    Solver *solver = hunt->solver;
    Impasse *impasse = hunt->impasse;
    const char *failure = solver->last_failure.message;
    if (impasse->words && (solver->trail.moves.count <= hunt->farthest || (!is_lost && !*failure))) return;
    hunt->farthest = solver->trail.moves.count;
    impasse_free(impasse);
    *impasse = is_lost ? solver_explain(solver) : (Impasse){.cause = CAUSE_BEYOND};
    SCOPED char *words = impasse->words;
    impasse->words =
        is_lost ? copy_formatted("%s%s", words, hunt->farthest ? " So it was when it had got farthest." : "")
        : *failure ? copy_formatted("Last, %s.", failure)
                   : copy_string("The scripts seem to allow it, but nothing that it tried got there.");
}

static bool was_in_reach_before(Solver *solver, size_t move)
{
    trail_seek(&solver->trail, move);
    return goal_is_in_reach(solver);
}

/* The move is usually a late one, so it looks back by growing steps and then halves the gap. */
static size_t find_fatal_move(Solver *solver)
{
    size_t lost = solver->trail.moves.count, fine = lost;
    for (size_t stride = 1; fine; stride *= 2, lost = fine) {
        fine -= MIN(stride, fine);
        if (was_in_reach_before(solver, fine)) break;
    }
    while (lost - fine > 1) {
        size_t middle = (fine + lost) / 2;
        *(was_in_reach_before(solver, middle) ? &fine : &lost) = middle;
    }
    return fine;
}

/* False if there is no move left to take back. */
static bool go_back(Hunt *hunt, bool is_lost)
{
    Solver *solver = hunt->solver;
    note_impasse(hunt, is_lost);
    size_t move = solver->trail.moves.count;
    if (!move) return false;
    if (is_lost) {
        move = find_fatal_move(solver);
    } else {
        while (move-- && !solver->trail.moves.items[move].is_weighty)
            if (!move) return false;
        if (++hunt->guesses > GUESSES_LIMIT) return false;
    }
    const PlayedMove *bad = &solver->trail.moves.items[move];
    bool has_alternative =
        bad->first_rule != NOWHERE ||
        (bad->last_rule != NOWHERE && !is_banned(solver, bad->last_rule, bad->possessions));
    if (!has_alternative && !move) return false;
    take_back(solver, has_alternative ? move : move - 1);
    map_free(&hunt->attempts);
    return true;
}

/* False if there is nothing left to try. */
static bool plan_and_pursue(Hunt *hunt, bool *plan_stands)
{
    Solver *solver = hunt->solver;
    *plan_stands = false;
    if (!make_plan(solver)) return go_back(hunt, true);
    if (!solver->trail.moves.count) {
        size_t bans = solver->bans.count;
        *plan_stands = errand_wait(solver);
        if (!*plan_stands) note_impasse(hunt, false);
        return *plan_stands || solver->bans.count > bans;
    }
    for (const Tactic *tactic = tactics; tactic < tactics + COUNT(tactics); tactic++) {
        if (!pursue(hunt, tactic)) continue;
        while (tactic->seeks == SEEK_SUPPLY && !solver->is_solved && !solver->sandbox->cancelled &&
               pursue(hunt, tactic))
            continue;
        *plan_stands = tactic == tactics;
        return true;
    }
    return go_back(hunt, false);
}

void solver_search(Solver *solver, Impasse *impasse)
{
    Hunt hunt = {solver, .impasse = impasse};
    size_t limit = BASE_MOVES + MOVES_PER_FACT * solver->logic->facts.count;
    for (bool plan_stands = false; !solver->is_solved && !solver->sandbox->cancelled;) {
        if (solver->moves > limit) {
            impasse_free(impasse);
            *impasse = (Impasse){.cause = CAUSE_BEYOND,
                                 .words = copy_formatted("It has made its %zu moves.", limit)};
            break;
        }
        if (!(plan_stands && pursue(&hunt, tactics)) && !plan_and_pursue(&hunt, &plan_stands)) break;
    }
    map_free(&hunt.attempts);
}
