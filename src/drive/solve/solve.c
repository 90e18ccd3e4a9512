#include "drive/solve/solver.h"

#include "analysis/logic/tally.h"
#include "game/engine.h"

Objective objective_of_scene(const Program *program, int scene)
{
    int record = scene_find_record(program_scene(program, scene), program->type->main_record);
    return (Objective){
        .at = {scene, record, record == NOWHERE ? 0 : program_record_at(program, scene, record)->entry},
        .is_scene = true};
}

Impasse solver_explain(const Solver *solver)
{
    SCOPED_BY(reckoning_free) Reckoning lenient = reckoning_new(solver->logic);
    reckoning_begin(&lenient, solver->sandbox->machine, LENIENT_TERMS);
    reckoning_seed_present(&lenient, true);
    reckoning_run(&lenient);
    return impasse_explain(&solver->reckoning, &lenient, solver->goal);
}

static int goal_atom(const Logic *logic, const Objective *objective)
{
    return objective->expr       ? logic->wish
           : objective->is_scene ? logic->scenes.items[objective->at.scene].loaded
                                 : logic_code_at(logic, objective->at);
}

static bool report_progress(void *data, const char *task, uint64_t done, uint64_t total)
{
    Solver *solver = data;
    solver->most_needed = MAX(solver->most_needed, solver->needed);
    return progress_report(solver->progress, "solving", solver->most_needed - solver->needed,
                           solver->most_needed + 1, IGNORED);
}

/* The sandbox runs on the stub, so the route must too. */
static bool get_ready(Solver *solver, const Machine *original, Error *error)
{
    const Machine *machine = solver->sandbox->machine;
    const Play *play = machine->game->play;
    SCOPED_BY(acts_free) ActList acts = {0};
    if (machine_engine(original).is_game)
        array_push(&solver->trail.acts, act_verb(game_verb(machine->game, VERB_USE_STUB), 0));
    play->get_ready(machine, &acts);
    if (machine_scene(machine) == NOWHERE) {
        Area area;
        int opening = play->opening(machine->program, &area);
        if (opening == NOWHERE)
            return fail(error, "it is not known where this game begins; load a scene or a save first");
        array_push(&acts, act_verb(game_verb(machine->game, VERB_LOAD_SCENE), opening));
    }
    array_each (act, &acts)
        if (!sandbox_do(solver->sandbox, *act)) return fail(error, "%s", solver->sandbox->failure.message);
    return true;
}

static void admit_ignorance(const Solver *solver, Impasse *impasse)
{
    const Logic *logic = solver->logic;
    Location exit = logic_atom(logic, reckoning_rule(&solver->reckoning, OUTSIDE)->from)->at;
    Text words = {0};
    text_printf(&words, "%s But the open files do not say what follows ", impasse->words);
    impasse_add_place(logic->program, exit, &words);
    text_add_char(&words, '.');
    free(impasse->words);
    impasse->words = text_take(&words);
}

/* False if the goal may be within reach. */
static bool judge_present(Solver *solver, Solution *solution)
{
    Reckoning *proof = &solver->reckoning;
    reckoning_begin(proof, solver->sandbox->machine, (Terms){TRUST_BEYOND});
    reckoning_seed_present(proof, true);
    reckoning_run(proof);
    if (reckoning_has(proof, solver->goal)) {
        if (!tally_finds_shortage(proof, solver->goal, &solution->impasse)) return false;
    } else {
        solution->impasse = solver_explain(solver);
        if (reckoning_has(proof, OUTSIDE)) {
            admit_ignorance(solver, &solution->impasse);
            return true;
        }
    }
    solution->answer = ANSWER_IMPOSSIBLE;
    return true;
}

/* A change of scene that has been asked for shows in no script, so two ticks come first. */
static bool rule_out(Solver *solver, Solution *solution)
{
    Sandbox *sandbox = solver->sandbox;
    Checkpoint start = sandbox_checkpoint(sandbox, NULL);
    bool is_open = sandbox_run(sandbox, act_run((Goal){GOAL_TICK, 2})) == STOP_SCENE ||
                   objective_is_met(solver) || !judge_present(solver, solution);
    sandbox_go_back(sandbox, &start);
    snapshot_free(start.snapshot);
    solver->happened.arrived = false;
    return !is_open;
}

static char *gains_in_words(const Logic *logic, const PlayedMove *move)
{
    Text words = {0};
    array_each (gain, &move->gains) {
        const Premise *fact = logic_fact(logic, *gain);
        if (!fact || !fact->condition.subject.value || strstr(text_string(&words), fact->condition.words))
            continue;
        if (reference_is_story_flag(&fact->condition.subject) ||
            kind_class(fact->condition.subject.kind) == CLASS_ITEM)
            text_printf(&words, "%s%s", words.count ? "; " : "", fact->condition.words);
    }
    return text_take(&words);
}

/* Mere travel is left out. */
static void write_account(const Solver *solver, Solution *solution)
{
    array_each (move, &solver->trail.moves) {
        char *gains = gains_in_words(solver->logic, move);
        if (*gains || move->is_weighty || starts_with(move->words, "visit") ||
            move == array_last(&solver->trail.moves))
            array_push(&solution->account, (AccountLine){move->scene, copy_string(move->words), gains});
        else
            free(gains);
    }
}

static bool stands_at_goal(const Solver *solver)
{
    Site site;
    return objective_is_met(solver) ||
           (!solver->objective.expr && machine_next_site(solver->sandbox->machine, &site) &&
            location_equal(site.at, solver->objective.at));
}

static void find_answer(Solver *solver, Solution *solution)
{
    solver->is_solved = stands_at_goal(solver);
    if (!solver->is_solved && !rule_out(solver, solution)) solver_search(solver, &solution->impasse);
    solution->moves = solver->moves;
    if (!solver->is_solved) return;
    trail_end(&solver->trail);
    write_account(solver, solution);
    impasse_free(&solution->impasse);
    solution->answer = ANSWER_SOLVED;
    solution->route = solver->trail.acts;
    solver->trail.acts = (ActList){0};
}

bool solve(const Logic *logic, const Machine *machine, Objective objective, Solution *solution,
           const Progress *progress, Error *error)
{
    Solver solver = {logic, objective, goal_atom(logic, &objective), .progress = progress};
    if (solver.goal == NOWHERE) return fail(error, "no script is there");
    Progress own = {report_progress, &solver};
    solver.trail.sandbox = solver.sandbox = sandbox_new(machine, &own);
    solver.sandbox->on_arrive = solver_hear;
    solver.sandbox->data = &solver;
    solver.reckoning = reckoning_new(logic);
    solver.atoms = allocate(logic->atoms.count, sizeof *solver.atoms);
    solver.rules = allocate(logic->rules.count + 1, sizeof *solver.rules);

    bool ok = get_ready(&solver, machine, error);
    if (ok) find_answer(&solver, solution);
    if (solver.sandbox->cancelled) ok = fail_as(error, ERROR_INTERRUPTED, "interrupted");

    trail_free(&solver.trail);
    sandbox_free(solver.sandbox);
    reckoning_free(&solver.reckoning);
    array_free(&solver.happened.news);
    map_free(&solver.bans);
    free(solver.atoms);
    free(solver.rules);
    return ok;
}

void solution_free(Solution *solution)
{
    array_each (line, &solution->account) {
        free(line->act);
        free(line->gains);
    }
    array_free(&solution->account);
    acts_free(&solution->route);
    impasse_free(&solution->impasse);
}
