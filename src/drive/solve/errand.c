#include "drive/solve/solver.h"

enum { STOPS_LIMIT = 200, BUTTONS_LIMIT = 16 };

typedef struct {
    Solver *solver;
    const IntList *way;
    size_t next; /* the first of its rules that has not been played */

    /* The move that is being made. */
    PlayedMove *move;
    Text words;
    Map answers; /* how often each option of each page has been taken */
} Errand;

typedef enum { ENDS_FREE, ENDS_BLOCKED, ENDS_LOST } MoveEnd;

static const Rule *rule_at(const Logic *logic, const IntList *way, size_t index)
{
    return &logic->rules.items[way->items[index]];
}

static const Verb *verb_for(const Solver *solver, VerbRole role)
{
    return game_verb(solver->sandbox->machine->game, role);
}

/* Listening. */

static void note_news(Solver *solver, int atom)
{
    const Logic *logic = solver->logic;
    Happenings *happened = &solver->happened;
    happened->spent |= logic_atom(logic, atom)->spends;
    happened->trespassed |= logic_atom(logic, atom)->cheats;
    rules_each (rule, logic, by_from, atom) {
        const Premise *fact = logic_fact(logic, rule->to);
        if (fact && !fact_holds(fact, solver->sandbox->machine) && !ints_have(&happened->news, rule->to))
            array_push(&happened->news, rule->to);
    }
}

bool solver_hear(void *data, Location at)
{
    Solver *solver = data;
    int atom = logic_code_at(solver->logic, at);
    if (atom == NOWHERE) return false;
    if (!solver->is_trial) solver->atoms[atom].ran = (uint32_t)solver->moves;
    note_news(solver, atom);
    bool is_goal = !solver->objective.expr && location_equal(at, solver->objective.at);
    solver->happened.arrived |= is_goal;
    return is_goal;
}

bool objective_is_met(const Solver *solver)
{
    const Objective *objective = &solver->objective;
    Scope scope = debugger_scope(solver->sandbox->driver.debugger);
    int64_t value = 0;
    if (objective->expr) return expr_evaluate(objective->expr, &scope, &value, IGNORED) && value;
    return solver->happened.arrived ||
           (objective->is_scene && machine_scene(scope.machine) == objective->at.scene);
}

/* Answers. */

/* The next rule of the way, if it is an answer of this kind in the record that asks. */
static const Rule *planned_answer(Errand *errand, MoveKind kind, Location asker)
{
    const Logic *logic = errand->solver->logic;
    for (size_t index = errand->next; index < errand->way->count; index++) {
        const Rule *rule = rule_at(logic, errand->way, index);
        if (!rule->move) continue;
        if (rule->move != kind || logic_atom(logic, rule->from)->at.scene != asker.scene ||
            (kind == MOVE_CHOOSE &&
             (logic_atom(logic, rule->from)->at.record != asker.record || rule->b != asker.pc)))
            break;
        errand->next = index + 1;
        errand->move->last_rule = errand->way->items[index];
        return rule;
    }
    return NULL;
}

static int rule_of_option(const Logic *logic, Location page, int option)
{
    int atom = logic_code_at(logic, page);
    for (; atom != NOWHERE && logic_atom(logic, atom)->kind == ATOM_CODE &&
           logic_atom(logic, atom)->at.record == page.record;
         atom++)
        rules_each (rule, logic, by_from, atom)
            if (rule->move == MOVE_CHOOSE && (rule->b != page.pc || rule->a == option))
                return rule->b == page.pc ? *rule_number : NOWHERE;
    return NOWHERE;
}

static bool ends_game(StopReason reason)
{
    return reason == STOP_STUCK || reason == STOP_END || reason == STOP_FAULT || reason == STOP_SCENE;
}

enum {
    HARM_NEWS = 1,
    HARM_AGAIN = 4,
    HARM_LEAVING = 16,
    HARM_SPENDING = 32,
    HARM_REGRET = 256,
    HARM_LOSS = 1 << 16
};

/* Runs on from an answer to the next stop. What is wished for counts against the harm. */
static int64_t harm_of_running_on(Solver *solver)
{
    int scene = machine_scene(solver->sandbox->machine);
    const Happenings *happened = &solver->happened;
    StopReason reason = sandbox_run(solver->sandbox, act_run((Goal){GOAL_CONTINUE}));
    if (objective_is_met(solver) && !happened->trespassed) return INT32_MIN;
    int64_t harm = (ends_game(reason) || happened->trespassed) * HARM_LOSS + happened->spent * HARM_SPENDING +
                   (machine_scene(solver->sandbox->machine) != scene) * HARM_LEAVING;
    array_each (news, &happened->news) {
        bool holds = fact_holds(logic_fact(solver->logic, *news), solver->sandbox->machine);
        harm += holds * (solver->atoms[*news].wish == WISH_NEEDED ? -2 * HARM_SPENDING : HARM_NEWS);
    }
    return harm;
}

static uint64_t answer_key(Location page, int option)
{
    return key_with(option, bytes_hash((Bytes){(const uint8_t *)&page, sizeof page}, 0));
}

static int64_t harm_known(const Errand *errand, Location page, int option)
{
    const Solver *solver = errand->solver;
    const uint64_t *times = map_find(&errand->answers, answer_key(page, option));
    int rule = rule_of_option(solver->logic, page, option);
    int64_t harm = times ? (int64_t)(*times * *times) * HARM_AGAIN : 0;
    if (rule == NOWHERE) return harm;
    return harm + solver->rules[rule].regrets * HARM_REGRET +
           is_banned(solver, rule, errand->move->possessions) * HARM_LOSS;
}

/* For a question that the way does not foresee: tries each option. */
static int least_harmful_option(Errand *errand, Location page)
{
    Solver *solver = errand->solver;
    Happenings so_far = solver->happened;
    Checkpoint asked = sandbox_checkpoint(solver->sandbox, NULL);
    int best = 1;
    int64_t least = INT64_MAX;
    solver->is_trial = true;
    for (int option = 1; sandbox_do(solver->sandbox, act_verb(verb_for(solver, VERB_CHOOSE), option));
         option++) {
        solver->happened = (Happenings){0};
        int64_t harm = harm_of_running_on(solver) + harm_known(errand, page, option);
        if (harm < least) best = option;
        least = MIN(least, harm);
        array_free(&solver->happened.news);
        sandbox_go_back(solver->sandbox, &asked);
    }
    solver->is_trial = false;
    solver->happened = so_far;
    snapshot_free(asked.snapshot);
    return best;
}

static void answer_choice(Errand *errand)
{
    Solver *solver = errand->solver;
    Location page = debugger_site(solver->sandbox->driver.debugger).at;
    const Rule *planned = planned_answer(errand, MOVE_CHOOSE, page);
    int option = planned ? planned->a : least_harmful_option(errand, page),
        rule = rule_of_option(solver->logic, page, option);
    if (!planned && rule != NOWHERE) errand->move->last_rule = rule;
    map_count_up(&errand->answers, answer_key(page, option));
    errand->move->is_weighty = true;
    sandbox_do(solver->sandbox, act_verb(verb_for(solver, VERB_CHOOSE), option));
    text_printf(&errand->words, ", answer %d", option);
}

static void go_shopping(Errand *errand)
{
    Solver *solver = errand->solver;
    const Machine *machine = solver->sandbox->machine;
    const Rule *sale = planned_answer(errand, MOVE_BUY, (Location){machine_scene(machine)});
    if (!sale) return;
    note_news(solver, sale->to);
    if (!sandbox_do(solver->sandbox, act_verb(verb_for(solver, VERB_BUY), sale->a))) return;
    solver->atoms[sale->to].ran = (uint32_t)solver->moves;
    text_add(&errand->words, ", buy");
}

/* Moves. */

static bool player_is_free(const Machine *machine)
{
    SCOPED ContextList contexts = machine_contexts(machine);
    array_each (context, &contexts)
        if (context->state == CONTEXT_FREE) return true;
    return false;
}

static MoveEnd fail_move(Errand *errand, MoveEnd end, const char *why)
{
    Solver *solver = errand->solver;
    error_set(&solver->last_failure, "in %s, it tried to %s, but %.*s",
              program_scene(solver->logic->program, errand->move->scene)->name, text_string(&errand->words),
              (int)strcspn(why, "\n"), why);
    return end;
}

/* A script that holds the player and watches the pad gets each button in turn, unless the way has one. */
static bool press_something(Errand *errand, int *presses)
{
    Solver *solver = errand->solver;
    const Rule *planned =
        planned_answer(errand, MOVE_PRESS, (Location){machine_scene(solver->sandbox->machine)});
    const Verb *press = verb_for(solver, VERB_PRESS);
    int buttons = 1;
    for (const char *at = press->usage; *at; at++)
        buttons += *at == '|';
    return ++*presses <= BUTTONS_LIMIT &&
           sandbox_do(solver->sandbox,
                      act_verb(press, planned ? planned->a : (buttons / 2 + *presses - 1) % buttons));
}

static MoveEnd play_out(Errand *errand, Act act)
{
    Solver *solver = errand->solver;
    Sandbox *sandbox = solver->sandbox;
    const Machine *machine = sandbox->machine;
    bool walks = act.kind == ACT_WALK;
    uint64_t began = machine->clock.frame;
    if (!act_runs(&act) && sandbox_do(sandbox, act)) act = act_run((Goal){GOAL_CONTINUE});
    for (int stops = 0, presses = 0; stops < STOPS_LIMIT; stops++, act = act_run((Goal){GOAL_CONTINUE})) {
        StopReason reason = sandbox_run(sandbox, act);
        if (reason == STOP_NONE) return fail_move(errand, ENDS_BLOCKED, sandbox->failure.message);
        if (solver->happened.trespassed) return fail_move(errand, ENDS_LOST, "that uses a developers' menu");
        if (objective_is_met(solver)) return ENDS_FREE;
        if (ends_game(reason)) return fail_move(errand, ENDS_LOST, sandbox->driver.debugger->stop.message);
        if (reason == STOP_CHOICE) answer_choice(errand);
        if (reason == STOP_SHOP) go_shopping(errand);
        if (reason == STOP_CHOICE || reason == STOP_SHOP) continue;

        Obstacle obstacle;
        WalkOutcome outcome = walks ? machine->game->play->walk_outcome(machine, &obstacle) : WALK_ARRIVED;
        if (player_is_free(machine) && outcome != WALK_UNDER_WAY)
            return outcome == WALK_ARRIVED ? ENDS_FREE : fail_move(errand, ENDS_BLOCKED, obstacle.words);
        if (reason == STOP_IDLE ? !press_something(errand, &presses)
                                : machine->clock.frame - began > WALK_FRAMES)
            break;
    }
    return fail_move(errand, ENDS_LOST, "the player was not free again");
}

static void keep_gains(Solver *solver, PlayedMove *move)
{
    array_each (news, &solver->happened.news) {
        AtomNote *note = &solver->atoms[*news];
        solver->needed -= note->wish == WISH_NEEDED;
        note->wish = WISH_NONE;
        if (!fact_holds(logic_fact(solver->logic, *news), solver->sandbox->machine)) continue;
        note->is_done = true;
        array_push(&move->gains, *news);
    }
}

/* `errand->words` say what it is. */
static MoveEnd make_move(Errand *errand, Act act, int rule)
{
    Solver *solver = errand->solver;
    solver->moves++;
    array_free(&solver->happened.news);
    solver->happened = (Happenings){0};
    PlayedMove *move = errand->move = trail_begin(&solver->trail);
    move->first_rule = move->last_rule = rule;

    MoveEnd end = play_out(errand, act);
    solver->is_solved = end == ENDS_FREE && objective_is_met(solver);
    move->is_weighty |= solver->happened.spent;
    move->words = text_take(&errand->words);
    map_free(&errand->answers);
    trail_end(&solver->trail);
    return end;
}

static void cut_trail(Solver *solver, size_t first)
{
    for (size_t move = first; move < solver->trail.moves.count; move++)
        array_each (gain, &solver->trail.moves.items[move].gains)
            solver->atoms[*gain].is_done = false;
    trail_cut(&solver->trail, first);
    solver->happened.arrived = false;
}

static void count_once_more(uint8_t *count)
{
    *count += *count < UINT8_MAX;
}

void note_failure(Solver *solver, int rule, uint64_t possessions)
{
    count_once_more(&solver->rules[rule].failures);
    map_put(&solver->bans, key_with(rule, possessions), true);
}

/* If its last answer was known to be bad, then there was no good one. */
void take_back(Solver *solver, size_t move)
{
    const PlayedMove *bad = &solver->trail.moves.items[move];
    bool had_choice = bad->last_rule != NOWHERE && !is_banned(solver, bad->last_rule, bad->possessions);
    int rule = had_choice ? bad->last_rule : bad->first_rule;
    if (rule != NOWHERE) {
        count_once_more(&solver->rules[rule].regrets);
        map_put(&solver->bans, key_with(rule, bad->possessions), true);
    }
    cut_trail(solver, move);
}

/* Errands. */

/* The last rule before `index` by which the way comes to the edge of a zone, if it has walked since it was
 * last put anywhere; else NOWHERE. */
static int border_before(const Logic *logic, const IntList *way, size_t index)
{
    while (index--) {
        const Atom *to = logic_atom(logic, rule_at(logic, way, index)->to);
        if (to->kind == ATOM_EDGE) return (int)index;
        if (to->kind == ATOM_CODE || rule_at(logic, way, index)->move) break;
    }
    return NOWHERE;
}

bool is_players_move(const Logic *logic, const IntList *way, size_t index)
{
    MoveKind kind = rule_at(logic, way, index)->move;
    return kind && (kind != MOVE_WALK || border_before(logic, way, index) != NOWHERE);
}

static MoveEnd walk_over(Errand *errand, const Rule *border, int rule)
{
    Act walk = act_verb(verb_for(errand->solver, VERB_WALK), border->a);
    walk.kind = ACT_WALK;
    walk.args.values[walk.args.count++] = border->b;
    text_printf(&errand->words, "walk to %d, %d", border->a, border->b);
    return make_move(errand, walk, rule);
}

/* To set off the tile that they stand on, the player steps off it first. */
static MoveEnd walk_in(Errand *errand, size_t index)
{
    const Logic *logic = errand->solver->logic;
    const Machine *machine = errand->solver->sandbox->machine;
    int border = border_before(logic, errand->way, index),
        earlier = border_before(logic, errand->way, (size_t)border);
    const Rule *last = rule_at(logic, errand->way, (size_t)border);
    Area here = machine->game->play->whereabouts(machine);
    if (earlier != NOWHERE && area_holds(area_of_tile(last->a, last->b), here.x0, here.z0)) {
        MoveEnd end =
            walk_over(errand, rule_at(logic, errand->way, (size_t)earlier), errand->way->items[index]);
        if (end != ENDS_FREE || errand->solver->is_solved) return end;
    }
    return walk_over(errand, last, errand->way->items[index]);
}

static MoveEnd play_rule(Errand *errand, size_t index)
{
    const Solver *solver = errand->solver;
    const Rule *rule = rule_at(solver->logic, errand->way, index);
    errand->next = index + 1;
    if (rule->move == MOVE_WALK) return walk_in(errand, index);

    Act act = act_verb(verb_for(solver, rule->move == MOVE_VISIT ? VERB_VISIT : VERB_PRESS), rule->a);
    if (rule->move == MOVE_VISIT) {
        act.kind = ACT_WALK;
        text_add(&errand->words, "visit ");
        symbols_add_both(&solver->logic->program->symbols, &errand->words, KIND_CONTEXT, rule->a,
                         machine_scene(solver->sandbox->machine));
    } else {
        act_add_command(solver->logic->program, &act, &errand->words);
    }
    return make_move(errand, act, errand->way->items[index]);
}

/* A walk to one tile of a trigger may well be ended by another. */
static bool has_set_off(const Errand *errand, size_t index)
{
    const Solver *solver = errand->solver;
    while (++index < errand->way->count && !rule_at(solver->logic, errand->way, index)->move) {
        int atom = rule_at(solver->logic, errand->way, index)->to;
        if (logic_atom(solver->logic, atom)->kind == ATOM_CODE)
            return solver->atoms[atom].ran == solver->moves;
    }
    return false;
}

static bool passes_one_way(const Errand *errand, size_t index)
{
    const Logic *logic = errand->solver->logic;
    while (++index < errand->way->count && !rule_at(logic, errand->way, index)->move)
        if (rule_at(logic, errand->way, index)->one_way) return true;
    return false;
}

/* The first rule that could have gone otherwise, after the last instruction of the way that ran. */
static int find_culprit(const Solver *solver, const IntList *way, size_t since)
{
    size_t index = way->count;
    while (index && solver->atoms[rule_at(solver->logic, way, index - 1)->to].ran <= since)
        index--;
    for (; index < way->count; index++) {
        const Rule *rule = rule_at(solver->logic, way, index);
        if (rule->move || rule->needs != ALWAYS || rule->trust) return way->items[index];
    }
    return way->count ? *array_last(way) : NOWHERE;
}

static bool wait_for_scripts(Errand *errand)
{
    Solver *solver = errand->solver;
    text_add(&errand->words, "wait");
    if (make_move(errand, act_run((Goal){GOAL_CONTINUE}), NOWHERE) == ENDS_FREE) {
        keep_gains(solver, errand->move);
        return true;
    }
    take_back(solver, solver->trail.moves.count - 1);
    return false;
}

bool errand_wait(Solver *solver)
{
    return wait_for_scripts(&(Errand){solver, &(IntList){0}});
}

/* Whether the last instruction of the way before its next move has run. */
static bool has_run_as_planned(const Errand *errand, size_t index)
{
    const Solver *solver = errand->solver;
    bool has_run = true;
    for (index++; index < errand->way->count; index++) {
        const Rule *rule = rule_at(solver->logic, errand->way, index);
        if (rule->move && index >= errand->next) break;
        if (logic_atom(solver->logic, rule->to)->kind == ATOM_CODE)
            has_run = solver->atoms[rule->to].ran == solver->moves;
    }
    return has_run;
}

/* Has the givers of a fact's item visited once more. */
static void wish_for_more(Solver *solver, const Premise *spent)
{
    const Logic *logic = solver->logic;
    array_each (fact, &logic->facts)
        if (fact->condition.subject.value &&
            reference_touches(&fact->condition.subject, &spent->condition.subject))
            rules_each (rule, logic, by_to, fact->atom)
                solver->atoms[rule->from].is_done = false;
}

/* The rules do not count. A script that has taken an item and then gone another way may want several. */
static bool has_run_short(const Errand *errand, size_t index)
{
    Solver *solver = errand->solver;
    bool is_short = false;
    if (solver->is_solved || has_run_as_planned(errand, index)) return false;
    array_each (news, &solver->happened.news) {
        const Premise *fact = logic_fact(solver->logic, *news);
        if (kind_class(fact->condition.subject.kind) != CLASS_ITEM || fact->condition.subject.value) continue;
        wish_for_more(solver, fact);
        is_short = true;
    }
    return is_short;
}

/* False if the errand cannot go on. A later move that is blocked may only be out of place by now. */
static bool follow_rule(Errand *errand, size_t index, bool is_first)
{
    Solver *solver = errand->solver;
    int rule = errand->way->items[index];
    MoveEnd end = play_rule(errand, index);
    size_t move = solver->trail.moves.count - 1;
    if (end == ENDS_LOST) {
        take_back(solver, move);
        return false;
    }
    if (end == ENDS_BLOCKED && !has_set_off(errand, index)) {
        if (is_first) note_failure(solver, rule, errand->move->possessions);
        cut_trail(solver, move);
        return false;
    }
    solver->rules[rule].failures = 0;
    if (has_run_short(errand, index)) {
        note_failure(solver, rule, errand->move->possessions);
        cut_trail(solver, move);
        return false;
    }
    errand->move->is_weighty |= passes_one_way(errand, index);
    keep_gains(solver, errand->move);
    return !solver->is_solved;
}

/* Whether the last move has ordered the way's flag, as from a timer, and it has not come yet. */
static bool is_on_its_way(const Solver *solver, const IntList *way)
{
    const Rule *last = rule_at(solver->logic, way, way->count - 1);
    const Premise *fact = logic_fact(solver->logic, last->to);
    return !solver->is_solved && fact && reference_is_story_flag(&fact->condition.subject) &&
           fact->doubt == TRUST_BEYOND && solver->atoms[last->from].ran == solver->moves &&
           !fact_holds(fact, solver->sandbox->machine);
}

int errand_run(Solver *solver, const IntList *way)
{
    Errand errand = {solver, way};
    size_t since = solver->moves;
    for (size_t index = 0; index < way->count; index = MAX(index + 1, errand.next)) {
        const Rule *rule = rule_at(solver->logic, way, index);
        if (!is_players_move(solver->logic, way, index)) continue;
        bool is_due =
            rule->move != MOVE_CHOOSE && rule->move != MOVE_BUY &&
            logic_atom(solver->logic, rule->from)->at.scene == machine_scene(solver->sandbox->machine);
        if (!is_due || !follow_rule(&errand, index, solver->moves == since)) break;
    }
    if (solver->moves == since || is_on_its_way(solver, way)) wait_for_scripts(&errand);
    return find_culprit(solver, way, since);
}
